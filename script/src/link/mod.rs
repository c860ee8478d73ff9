//! The linker, which turns the exports of packages into definitions and objects, each on first use.

mod classes;
mod functions;
mod objects;
mod properties;
mod values;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wandwork_package::{Asset, Error, Export, Malformed, NameIndex, ObjectRef, Package, Reader};
use wandwork_script_format::{Definition, DefinitionKind, Links, PROBES};

use crate::heap::{Names, Object, Origin};
use crate::model::{Class, ExportKey, FunctionId, PackageId, PropertyId, StateId, StructId, Table};
use crate::native::{NativeId, native_ids};
use crate::saving::SavedLayouts;
use crate::{ClassId, Host, HostField, MessageKind, Name, Obj, Vm};

/// The limit on recursive linking. It is far deeper than any real hierarchy of classes, states or structs.
const MAX_LINK_DEPTH: u32 = 128;

/// What an export has become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Linked {
    Not,
    /// Linking is under way or has failed. Treating both as unavailable also ends any cycle.
    Unavailable,
    Object(Obj),
    Struct(StructId),
    State(StateId),
    Function(FunctionId),
    Property(PropertyId),
}

/// What an object reference resolves to.
#[derive(Clone, Copy, Debug)]
enum Target {
    Nothing,
    Export(ExportKey),
    /// A package, or an intrinsic class. Neither is an export.
    Intrinsic(Obj),
}

/// A package with the results of linking its names, imports and exports so far, as in Unreal's `ULinkerLoad`.
pub(crate) struct LinkedPackage {
    pub(crate) package: Arc<Package>,
    pub(crate) object: Obj,
    names: Vec<Option<Name>>,
    imports: Vec<Option<Target>>,
    exports: Vec<Linked>,
    /// Whether the package's functions have been added to the table of native indices.
    indexed: bool,
    /// How variables were laid out when the package was written. Empty unless the package is a save.
    pub(crate) layouts: SavedLayouts,
}

pub(crate) struct Linker {
    pub(crate) packages: Table<LinkedPackage>,
    host_fields: Vec<HostField>,
    /// The offset of each staged host field after an object's inline variables. The last entry is their total
    /// size.
    staged_offsets: Vec<usize>,
    /// Host fields by package, class and name.
    host_field_names: FxHashMap<[Name; 3], u16>,
    /// Natives by class and function name.
    natives: FxHashMap<[Name; 2], NativeId>,
    native_indices: FxHashMap<u16, ExportKey>,
    probes: FxHashMap<Name, u64>,
    /// The path of each intrinsic class, with the path of its parent.
    intrinsic_parents: Vec<(&'static str, &'static str)>,
    /// The intrinsic classes that have been linked, by lower-case path.
    intrinsic_classes: FxHashMap<String, ClassId>,
    depth: u32,
}

impl Linker {
    pub(crate) fn new<H: Host>(names: &mut Names) -> Self {
        let host_fields = H::fields();
        let ends = host_fields.iter().scan(0, |end, field| {
            *end += field.words;
            Some(*end)
        });
        let host_field_names = host_fields.iter().zip(0..).map(|(field, index)| {
            let (package, class) = field.class.split_once('.').unwrap_or_default();
            ([package, class, field.name].map(|text| names.intern(text)), index)
        });
        Self {
            packages: Table::default(),
            host_field_names: host_field_names.collect(),
            staged_offsets: std::iter::once(0).chain(ends).collect(),
            host_fields,
            natives: native_ids::<H>().map(|(path, id)| (path.map(|text| names.intern(text)), id)).collect(),
            native_indices: FxHashMap::default(),
            probes: PROBES.iter().zip(0..).map(|(probe, bit)| (names.intern(probe), 1 << bit)).collect(),
            intrinsic_parents: [classes::INTRINSIC_CLASSES, H::CLASSES].concat(),
            intrinsic_classes: FxHashMap::default(),
            depth: 0,
        }
    }

    /// The words in which an object of this class has its staged copy of a host field.
    pub(crate) fn staged_range(&self, class: &Class, field: usize) -> Range<usize> {
        let start = class.shape.words as usize;
        start + self.staged_offsets[field]..start + self.staged_offsets[field + 1]
    }

    pub(crate) fn host_field_count(&self) -> usize {
        self.host_fields.len()
    }

    fn host_field_words(&self, field: u16) -> usize {
        self.host_fields[usize::from(field)].words
    }

    /// An event's bit in a probe mask, or 0.
    pub(crate) fn probe(&self, event: Name) -> u64 {
        self.probes.get(&event).copied().unwrap_or(0)
    }
}

impl Vm {
    pub(crate) fn package_id(&mut self, package: &Arc<Package>) -> PackageId {
        let known = self.linker.packages.0.iter().position(|linked| Arc::ptr_eq(&linked.package, package));
        if let Some(index) = known {
            return PackageId(index as u32);
        }
        let name = self.name(package.name());
        let object = self.add_permanent(ClassId::PACKAGE, name, Obj::NONE);
        self.linker.packages.add(LinkedPackage {
            package: package.clone(),
            object,
            names: vec![None; package.names().len()],
            imports: vec![None; package.imports().len()],
            exports: vec![Linked::Not; package.exports().len()],
            indexed: false,
            layouts: SavedLayouts::default(),
        })
    }

    fn add_permanent(&mut self, class: ClassId, name: Name, outer: Obj) -> Obj {
        let dispatch = self.classes[class].dispatch;
        self.objects.add(Object {
            class,
            dispatch,
            name,
            outer,
            origin: Origin::Permanent,
            ..Object::default()
        })
    }

    /// The object that represents a package. It is the `Outer` of what the package holds.
    pub fn package_object(&mut self, package: &Arc<Package>) -> Obj {
        let id = self.package_id(package);
        self.linker.packages[id].object
    }

    pub(crate) fn package(&self, id: PackageId) -> &Arc<Package> {
        &self.linker.packages[id].package
    }

    pub(crate) fn export(&self, key: ExportKey) -> &Export {
        &self.package(key.package).exports()[key.export as usize]
    }

    pub(crate) fn key_path(&self, key: ExportKey) -> String {
        self.package(key.package).path(key.reference())
    }

    fn linked(&mut self, key: ExportKey) -> &mut Linked {
        &mut self.linker.packages[key.package].exports[key.export as usize]
    }

    pub(crate) fn link_name(&mut self, package: PackageId, index: NameIndex) -> Name {
        let linked = &mut self.linker.packages[package];
        let Some(known) = linked.names.get_mut(index.0 as usize) else { return Name::NONE };
        *known.get_or_insert_with(|| self.names.intern(linked.package.text(index)))
    }

    fn target(&mut self, package: PackageId, reference: ObjectRef) -> Target {
        let linked = &self.linker.packages[package];
        if let Some(export) = reference.export().filter(|&export| export < linked.exports.len()) {
            return Target::Export(ExportKey { package, export: export as u32 });
        }
        let Some(import) = reference.import().filter(|&import| import < linked.imports.len()) else {
            return Target::Nothing;
        };
        if let Some(known) = linked.imports[import] {
            return known;
        }
        let target = self.resolve_import(&linked.package.clone(), reference);
        self.linker.packages[package].imports[import] = Some(target);
        target
    }

    fn resolve_import(&mut self, package: &Arc<Package>, import: ObjectRef) -> Target {
        if package.outer(import).is_none() {
            let found = self.install.package(package.object_name(import));
            return found.map_or(Target::Nothing, |found| Target::Intrinsic(self.package_object(&found)));
        }
        match self.install.resolve(package, import) {
            Ok(asset) => Target::Export(self.key_of(&asset)),
            Err(error) => match self.intrinsic_class(&package.path(import)) {
                Some(class) => Target::Intrinsic(self.classes[class].object),
                None => {
                    self.report(&error);
                    Target::Nothing
                }
            },
        }
    }

    /// Logs, once, that a package or object is absent or unreadable.
    pub fn report(&mut self, error: &Error) {
        match error {
            Error::AbsentPackage(name) | Error::AbsentObject(name) => {
                self.diagnostics.missing_asset(name, error)
            }
            Error::Part { file, part, .. } => {
                self.diagnostics.missing_asset(&format!("{file}: {part}"), error)
            }
            _ => self.diagnostics.missing_asset(&error.to_string(), error),
        }
    }

    /// Logs, once, why a definition cannot be linked.
    fn refuse(&mut self, key: ExportKey, why: &str) {
        let text = format!("{}: {} {why}", self.package(key.package).file(), self.key_path(key));
        self.diagnostics.say_once(MessageKind::Notice, text);
    }

    fn key_of(&mut self, asset: &Asset) -> ExportKey {
        ExportKey { package: self.package_id(asset.package()), export: asset.index() as u32 }
    }

    pub(crate) fn link_key(&mut self, package: PackageId, reference: ObjectRef) -> Option<ExportKey> {
        match self.target(package, reference) {
            Target::Export(key) => Some(key),
            Target::Nothing | Target::Intrinsic(_) => None,
        }
    }

    /// Runs `link` the first time that an export is asked for, and remembers the result.
    fn link_once(&mut self, key: ExportKey, link: impl FnOnce(&mut Self) -> Option<Linked>) -> Linked {
        if *self.linked(key) == Linked::Not {
            *self.linked(key) = Linked::Unavailable;
            if let Some(linked) = self.nested(key, link) {
                *self.linked(key) = linked;
            }
        }
        *self.linked(key)
    }

    /// Runs `link` one level deeper, unless the limit on depth has been reached.
    fn nested<T>(&mut self, key: ExportKey, link: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.linker.depth == MAX_LINK_DEPTH {
            self.refuse(key, &format!("is nested in or derived from more than {MAX_LINK_DEPTH} others"));
            return None;
        }
        self.linker.depth += 1;
        let linked = link(self);
        self.linker.depth -= 1;
        linked
    }

    /// Reads an export's body, and reports a damaged one.
    fn decode<T>(
        &mut self,
        key: ExportKey,
        read: impl FnOnce(&mut Reader) -> Result<T, Malformed>,
    ) -> Option<T> {
        let result = self.package(key.package).decode(key.export as usize, read);
        result.inspect_err(|error| self.report(error)).ok()
    }

    fn kind(&self, key: ExportKey) -> Option<DefinitionKind> {
        DefinitionKind::of(self.package(key.package).class_name(key.reference()))
    }

    pub(crate) fn definition(&mut self, key: ExportKey) -> Option<Definition> {
        let (kind, flags) = (self.kind(key)?, self.export(key).flags);
        self.decode(key, |reader| Definition::read_export(kind, flags, reader))
    }

    /// The definitions in a scope, in stored order, following Unreal's `Children` and `Next`. Only their
    /// links are decoded.
    fn children(&mut self, scope: ExportKey, first: ObjectRef) -> Vec<(ExportKey, DefinitionKind)> {
        let exports = self.package(scope.package).exports().len();
        let (mut children, mut next) = (Vec::new(), first);
        while let Some(export) = next.export().filter(|&export| export < exports && children.len() < exports)
        {
            let key = ExportKey { export: export as u32, ..scope };
            let Export { flags, outer, .. } = *self.export(key);
            let Some(kind) = self.kind(key).filter(|_| outer.export() == Some(scope.export as usize)) else {
                break;
            };
            children.push((key, kind));
            let links =
                self.decode(key, |reader| reader.object_header(flags).and_then(|_| reader.read::<Links>()));
            next = links.map_or(ObjectRef::NONE, |links| links.next);
        }
        children
    }

    /// The definition that encloses another.
    fn scope_of(&self, key: ExportKey) -> Option<ExportKey> {
        Some(ExportKey { export: self.export(key).outer.export()? as u32, ..key })
    }
}
