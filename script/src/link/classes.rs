//! Linking classes and their states, and making their defaults.

use rustc_hash::FxHashMap;
use wandwork_package::{Error, ObjectRef};
use wandwork_script_format::{Definition, DefinitionKind, Expr};

use super::Linked;
use crate::heap::Origin;
use crate::model::{
    ArrayType, Class, ExportKey, HeaderField, PackageId, Shape, State, StateId, StaticClass, Storage, Type,
};
use crate::{ClassId, Name, Obj, Vm};

/// The intrinsic classes of `Core`, which its package does not declare, each with its parent.
pub(super) const INTRINSIC_CLASSES: &[(&str, &str)] = &[
    ("Core.Field", "Core.Object"),
    ("Core.Const", "Core.Field"),
    ("Core.Enum", "Core.Field"),
    ("Core.Property", "Core.Field"),
    ("Core.Struct", "Core.Field"),
    ("Core.Function", "Core.Struct"),
    ("Core.State", "Core.Struct"),
    ("Core.TextBuffer", "Core.Object"),
    ("Core.Language", "Core.Object"),
    ("Core.System", "Core.Subsystem"),
];

impl Vm {
    /// Links `Object`, `Class` and `Package`. The object of the class `Object` is a `Class`, which in turn
    /// derives from `Object`. To break that cycle, `Class` gets its id first and is filled in afterwards.
    pub(crate) fn link_root_classes(&mut self) -> Result<(), Error> {
        // This becomes `ArrayTypeId::WORDS`.
        self.array_types.add(ArrayType { element: Type::Int, shape: Shape { words: 1, ..Shape::default() } });
        for class in [ClassId::NONE, ClassId::CLASS, ClassId::PACKAGE] {
            let dispatch = self.selectors.new_dispatch(class, None);
            self.classes.add(Class { dispatch, ..Class::default() });
        }
        let root = self.install.find("Core.Object", |asset| asset.export().is_class())?;
        let key = self.key_of(&root);
        root.decode(|reader| Definition::read(DefinitionKind::Class, reader))?;
        let damaged = || Error::file(root.package().file(), "its class Object is damaged");
        let object = self.link_class(key.package, root.reference()).ok_or_else(damaged)?;
        for (class, path) in [(ClassId::CLASS, "Core.Class"), (ClassId::PACKAGE, "Core.Package")] {
            self.define_intrinsic_class(class, path, object);
        }
        Ok(())
    }

    /// The intrinsic class with this path, created on first use. Returns `None` if a package declares the
    /// class.
    pub(super) fn intrinsic_class(&mut self, path: &str) -> Option<ClassId> {
        if let Some(&known) = self.linker.intrinsic_classes.get(&path.to_ascii_lowercase()) {
            return Some(known);
        }
        let mut supplied = self.linker.intrinsic_parents.iter().copied();
        let (path, parent) = supplied.find(|(supplied, _)| supplied.eq_ignore_ascii_case(path))?;
        if self.install.find(path, |asset| asset.export().is_class()).is_ok() {
            return None;
        }
        let parent = self.find_class(parent).ok()?;
        let class = self.add_class();
        self.define_intrinsic_class(class, path, parent);
        Some(class)
    }

    fn define_intrinsic_class(&mut self, class: ClassId, path: &str, parent: ClassId) {
        let (package, name) = path.split_once('.').unwrap_or_default();
        let outer = self.install.package(package).map_or(Obj::NONE, |package| self.package_object(&package));
        let (package, name) = (self.name(package), self.name(name));
        let object = self.add_permanent(ClassId::CLASS, name, outer);
        self.classes[class] = Class { name, package, object, ..self.inherit(class, Some(parent)) };
        self.set_defines(object, class);
        self.linker.intrinsic_classes.insert(path.to_ascii_lowercase(), class);
    }

    fn add_class(&mut self) -> ClassId {
        let class = self.classes.add(Class::default());
        self.classes[class].dispatch = self.selectors.new_dispatch(class, None);
        class
    }

    fn inherit(&self, class: ClassId, parent: Option<ClassId>) -> Class {
        let parent = &self.classes[parent.unwrap_or(ClassId::NONE)];
        Class {
            lineage: [&parent.lineage[..], &[class]].concat(),
            shape: parent.shape.clone(),
            has_host_fields: parent.has_host_fields,
            staged_objects: parent.staged_objects.clone(),
            probe_mask: parent.probe_mask,
            config_name: parent.config_name,
            dispatch: self.classes[class].dispatch,
            ..Class::default()
        }
    }

    fn set_defines(&mut self, object: Obj, class: ClassId) {
        if let Some(object) = self.objects.get_mut(object) {
            object.defines = class;
        }
    }

    /// The class named `Package.Class`.
    pub fn find_class(&mut self, path: &str) -> Result<ClassId, Error> {
        let object = self.find_object(path, ClassId::CLASS)?;
        self.as_class(object).ok_or_else(|| Error::AbsentObject(path.to_owned()))
    }

    pub(crate) fn link_class(&mut self, package: PackageId, reference: ObjectRef) -> Option<ClassId> {
        let object = self.link_object(package, reference);
        self.as_class(object)
    }

    pub(crate) fn static_class(&mut self, class: StaticClass) -> Option<ClassId> {
        match class {
            StaticClass::Unknown => None,
            StaticClass::Stored(link) => self.link_class(link.0, link.1),
            StaticClass::Linked(class) => Some(class),
        }
    }

    /// The class that an object represents. Returns `None` if the object is not a class, or if an ancestor of
    /// the class is absent.
    #[inline]
    pub fn as_class(&mut self, object: Obj) -> Option<ClassId> {
        match self.objects.get(object).defines {
            ClassId::NONE => self.link_class_object(object),
            class => Some(class),
        }
    }

    fn link_class_object(&mut self, object: Obj) -> Option<ClassId> {
        let found = self.objects.get(object);
        let (Origin::Stored { key, .. }, ClassId::CLASS) = (found.origin, found.class) else { return None };
        // References to the class resolve to None while it is being linked, and for good if linking fails.
        if std::mem::replace(self.linked(key), Linked::Unavailable) == Linked::Unavailable {
            return None;
        }
        let class = self.nested(key, |vm| vm.link_stored_class(key, object))?;
        *self.linked(key) = Linked::Object(object);
        self.set_defines(object, class);
        Some(class)
    }

    fn link_stored_class(&mut self, key: ExportKey, object: Obj) -> Option<ClassId> {
        let Definition::Class(stored) = self.definition(key)? else { return None };
        let parent = match stored.state.body.links.parent {
            ObjectRef::NONE => None,
            parent => Some(self.link_class(key.package, parent)?),
        };
        let id = self.add_class();
        let mut class = Class {
            name: self.objects.get(object).name,
            package: self.objects.get(self.linker.packages[key.package].object).name,
            object,
            source: Some(key),
            flags: stored.flags,
            probe_mask: stored.state.probe_mask
                | self.probes_from_mods(parent.map(|parent| self.classes[parent].probe_mask)),
            ..self.inherit(id, parent)
        };
        class.config_name =
            stored.config_name.map_or(class.config_name, |name| self.link_name(key.package, name));
        for (child, kind) in self.children(key, stored.state.body.children) {
            let name = self.link_name(key.package, self.export(child).name);
            match kind {
                DefinitionKind::Function => {
                    class.functions.insert(name, child);
                }
                DefinitionKind::State => class.states.push((name, child)),
                DefinitionKind::Property(_) => self.add_variable(id, &mut class, child)?,
                _ => {}
            }
        }
        self.classes[id] = class;
        Some(id)
    }

    /// A stored probe mask includes the parent's as it was at compile time, and a mod may have replaced that parent with
    /// one that handles more events. Without mods the stored mask stands, as in retail.
    fn probes_from_mods(&self, of_parent: Option<u64>) -> u64 {
        of_parent.filter(|_| !self.install.mods().is_empty()).unwrap_or(0)
    }

    fn add_variable(&mut self, id: ClassId, class: &mut Class, key: ExportKey) -> Option<()> {
        let mut property = self.read_property(key)?;
        let words = property.total_words() as usize;
        let host_field =
            self.linker.host_field_names.get(&[class.package, class.name, property.name]).copied();
        let header_field = match self.names.text(property.name).to_ascii_lowercase().as_str() {
            _ if class.lineage.len() > 1 || words != 1 => None,
            "name" => Some(HeaderField::Name),
            "class" => Some(HeaderField::Class),
            "outer" => Some(HeaderField::Outer),
            _ => None,
        };
        property.owner = id;
        property.storage = match (header_field, host_field) {
            (Some(field), _) => Storage::Header(field),
            (_, Some(field)) if self.linker.host_field_words(field) == words => Storage::Host(field),
            _ => self.place_inline(key, &property, &mut class.shape)?,
        };
        if let Storage::Host(field) = property.storage {
            class.has_host_fields = true;
            let (start, shape) =
                (self.linker.staged_offsets[usize::from(field)] as u32, self.shape_of(property.ty));
            for element in 0..property.length {
                class
                    .staged_objects
                    .extend(shape.objects.iter().map(|at| start + element * shape.words + at));
            }
        }
        let added = self.add_property(key, property);
        class.properties.push(added);
        class.property_names.insert(property.name, added);
        Some(())
    }

    /// The class default object, which script reaches as `default.`.
    #[inline]
    pub fn defaults(&mut self, class: ClassId) -> Obj {
        match self.classes[class].defaults {
            Obj::NONE if class != ClassId::NONE => self.make_defaults(class),
            known => known,
        }
    }

    fn make_defaults(&mut self, id: ClassId) -> Obj {
        // Ancestors are made first, in a loop, so that a long hierarchy needs no deep recursion.
        for class in self.classes[id].lineage.clone() {
            if self.classes[class].defaults.is_none() {
                self.derive_defaults(class);
            }
        }
        self.classes[id].defaults
    }

    fn derive_defaults(&mut self, id: ClassId) {
        let defaults = self.add_permanent(id, self.classes[id].name, self.classes[id].object);
        self.classes[id].defaults = defaults;
        let words = self.derived_words(id);
        if let Some(object) = self.objects.get_mut(defaults) {
            object.words = words.into();
        }
    }

    /// Computes a class's defaults from those of its parent, its stored `defaultproperties`, and the current
    /// settings and language.
    pub(crate) fn derived_words(&mut self, id: ClassId) -> Vec<u32> {
        let class = &self.classes[id];
        let (source, parent) = (class.source, class.parent());
        let inline = class.shape.words as usize;
        let staged =
            self.linker.staged_offsets.last().filter(|_| class.has_host_fields).map_or(0, |&all| all);
        let mut words = vec![0; inline + staged];
        if let Some(parent) = parent {
            let inherited = self.default_words(parent, usize::MAX);
            let (their_inline, their_staged) = inherited.split_at(self.classes[parent].shape.words as usize);
            words[..their_inline.len()].copy_from_slice(their_inline);
            words[inline..][..their_staged.len()].copy_from_slice(their_staged);
        }
        if let Some(key) = source
            && let Some(Definition::Class(stored)) = self.definition(key)
        {
            self.apply_tags(id, &mut words, key, &stored.defaults);
        }
        self.read_config(id, None, &mut words);
        let class = &self.classes[id];
        self.read_localized(id, class.package, class.name, &mut words);
        words
    }

    pub(crate) fn link_state(&mut self, key: ExportKey) -> Option<StateId> {
        let linked = self.link_once(key, |vm| {
            let Definition::State(stored) = vm.definition(key)? else { return None };
            let parent =
                vm.link_key(key.package, stored.body.links.parent).and_then(|key| vm.link_state(key));
            let mut functions = FxHashMap::default();
            for (child, kind) in vm.children(key, stored.body.children) {
                if kind == DefinitionKind::Function {
                    functions.insert(vm.link_name(key.package, vm.export(child).name), child);
                }
            }
            let (mut labels, mut layout) = (Vec::new(), 0_u32);
            for statement in stored.body.script.statements() {
                layout = layout.wrapping_mul(31).wrapping_add(statement.offset);
                if let Expr::LabelTable(table) = &statement.expr {
                    labels.extend(
                        table.iter().map(|label| (vm.link_name(key.package, label.name), label.offset)),
                    );
                }
            }
            labels.retain(|&(name, _)| name != Name::NONE);
            let name = vm.link_name(key.package, vm.export(key).name);
            Some(Linked::State(vm.states.add(State {
                name,
                source: key,
                parent,
                flags: stored.flags,
                functions,
                probe_mask: stored.probe_mask
                    | vm.probes_from_mods(parent.map(|parent| vm.states[parent].probe_mask)),
                ignore_mask: stored.ignore_mask,
                labels,
                layout,
                script: stored.body.script,
                code: None,
            })))
        });
        if let Linked::State(state) = linked { Some(state) } else { None }
    }

    /// The class and the state that a function or state is declared in.
    pub(crate) fn owners(&mut self, key: ExportKey) -> (ClassId, Option<StateId>) {
        let mut state = None;
        let mut scope = Some(key);
        while let Some(key) = scope {
            match self.kind(key) {
                Some(DefinitionKind::State) => state = self.link_state(key),
                Some(DefinitionKind::Class) => {
                    let class = self.link_class(key.package, key.reference());
                    return (class.unwrap_or(ClassId::NONE), state);
                }
                _ => {}
            }
            scope = self.scope_of(key);
        }
        (ClassId::NONE, state)
    }
}
