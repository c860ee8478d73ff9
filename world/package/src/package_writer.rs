//! Writing a new package, or appending to an existing one.

mod revision;

use rustc_hash::FxHashMap;

use self::revision::Revision;
use crate::package::MAGIC;
use crate::{
    Encoding, Export, Import, NameIndex, ObjectFlags, ObjectRef, Package, PackageSize, Terminated, Writer,
};

const VERSION: u16 = 76;
/// The flags that every entry of the name table is written with.
const NAME_FLAGS: u32 = 0x0007_0010;
/// The package flag `PKG_AllowDownload`.
const ALLOW_DOWNLOAD: u32 = 1;
/// The bytes of the header that hold the counts and offsets of the three tables.
const TABLES: std::ops::Range<usize> = 12..36;

/// Builds a package. Names and imports are deduplicated. An export is numbered first and given its body
/// later, so bodies can refer to each other in any order.
#[derive(Clone, Debug)]
pub struct PackageWriter {
    version: u16,
    flags: u32,
    names: Vec<String>,
    name_indices: FxHashMap<String, NameIndex>,
    none: NameIndex,
    imports: Vec<Import>,
    import_indices: FxHashMap<Import, ObjectRef>,
    exports: Vec<(Export, Option<Writer>)>,
    /// How many bytes of an existing package come before this writer's own. It is zero for a new package.
    kept_bytes: usize,
    /// The package that is being [revised](Self::revising), if one is.
    revision: Option<Revision>,
}

/// The bytes that are appended to a package, followed by the header's new counts and offsets of the tables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Addition(pub Vec<u8>);

impl Addition {
    /// Builds the whole file from the [bytes that this was added to](Package::base_bytes).
    pub fn after(&self, base: &[u8]) -> Vec<u8> {
        let (tail, tables) = self.0.split_at(self.0.len().saturating_sub(TABLES.len()));
        // The capacity leaves room for a checksum, since growing the vector later would copy the whole file.
        let mut file = Vec::with_capacity(base.len() + self.0.len());
        file.extend_from_slice(base);
        file.extend_from_slice(tail);
        for (byte, &new) in file.iter_mut().skip(TABLES.start).zip(tables) {
            *byte = new;
        }
        file
    }
}

impl Package {
    /// The start of the file that an [`Addition`] keeps. `base` is the size of the package before anything
    /// was added.
    pub fn base_bytes(&self, base: PackageSize) -> &[u8] {
        &self.bytes()[..base.bytes.max(TABLES.end).min(self.bytes().len())]
    }

    /// Like [`base_bytes`](Self::base_bytes), with the header's counts and offsets of the tables zeroed. The
    /// result is the same for a map and for every save of that map.
    pub fn bare_base(&self, base: PackageSize) -> Vec<u8> {
        Addition(vec![0; TABLES.len()]).after(self.base_bytes(base))
    }
}

impl Default for PackageWriter {
    fn default() -> Self {
        Self::with_tables(VERSION, ALLOW_DOWNLOAD, &[], &[], &[])
    }
}

impl PackageWriter {
    /// An empty version-76 package.
    pub fn new() -> Self {
        Self::default()
    }

    /// A writer with the version and tables of `package` but no bodies, so that the indices of `package` stay
    /// valid.
    pub fn like(package: &Package) -> Self {
        Self::with_tables(
            package.version(),
            package.flags(),
            package.names(),
            package.imports(),
            package.exports(),
        )
    }

    /// A writer that appends to the bytes of `package`, so that the bodies there need not be decoded or
    /// moved. End it with [`finish_addition`](Self::finish_addition).
    ///
    /// `base` says how much of `package` is kept. If it is the [size](Package::size) of the original file,
    /// earlier additions are dropped, and an export whose body lay in one is left vacant unless it gets a new
    /// body.
    pub fn adding_to(package: &Package, base: PackageSize) -> Self {
        fn first<T>(items: &[T], count: usize) -> &[T] {
            &items[..count.min(items.len())]
        }
        let (names, imports) = (first(package.names(), base.names), first(package.imports(), base.imports));
        let mut writer = Self::with_tables(
            package.version(),
            package.flags(),
            names,
            imports,
            first(package.exports(), base.exports),
        );
        writer.kept_bytes = package.base_bytes(base).len();
        for (export, _) in &mut writer.exports {
            if export.offset + export.size > writer.kept_bytes {
                export.size = 0;
                export.offset = 0;
            }
        }
        writer
    }

    /// Empties an export's slot, so that references to it read as None. Panics if `export` is not one of this
    /// writer's.
    pub fn vacate(&mut self, export: ObjectRef) {
        let (export, body) = self.entry(export);
        export.class = ObjectRef::NONE;
        export.size = 0;
        *body = None;
    }

    /// Sets whether an export's body starts with a state frame. Panics if `export` is not one of this
    /// writer's.
    pub fn set_has_frame(&mut self, export: ObjectRef, has_frame: bool) {
        self.entry(export).0.flags.set(ObjectFlags::HAS_FRAME, has_frame);
    }

    fn with_tables(
        version: u16,
        flags: u32,
        names: &[String],
        imports: &[Import],
        exports: &[Export],
    ) -> Self {
        let mut writer = Self {
            version,
            flags,
            names: names.to_vec(),
            name_indices: names
                .iter()
                .map(|name| name.to_ascii_lowercase())
                .zip((0..).map(NameIndex))
                .collect(),
            none: NameIndex(0),
            imports: imports.to_vec(),
            import_indices: imports.iter().copied().zip((0..).map(ObjectRef::from_import)).collect(),
            exports: exports.iter().map(|&export| (export, None)).collect(),
            kept_bytes: 0,
            revision: None,
        };
        // An old package with no exports may lack the name `None`, and a copy of it must not gain a name.
        if version == VERSION || !exports.is_empty() {
            writer.none = writer.name("None");
        }
        writer
    }

    /// The index of a name, which is added if it is new. A name keeps the spelling that it was first given.
    pub fn name(&mut self, text: &str) -> NameIndex {
        *self.name_indices.entry(text.to_ascii_lowercase()).or_insert_with(|| {
            self.names.push(text.to_owned());
            NameIndex(self.names.len() as u32 - 1)
        })
    }

    /// Imports the object `name` inside `outer`, which is itself an import.
    pub fn import(&mut self, class_package: &str, class: &str, outer: ObjectRef, name: &str) -> ObjectRef {
        let [class_package, class, name] = [class_package, class, name].map(|text| self.name(text));
        let import = Import { class_package, class, outer, name };
        *self.import_indices.entry(import).or_insert_with(|| {
            self.imports.push(import);
            ObjectRef::from_import(self.imports.len() - 1)
        })
    }

    /// Imports a package, or a group by its dotted path.
    pub fn import_package(&mut self, path: &str) -> ObjectRef {
        path.split('.').fold(ObjectRef::NONE, |outer, name| self.import("Core", "Package", outer, name))
    }

    /// Imports a class.
    pub fn import_class(&mut self, package: &str, name: &str) -> ObjectRef {
        let outer = self.import_package(package);
        self.import("Core", "Class", outer, name)
    }

    /// Imports the object that a reference of another package means, along with its outers.
    pub fn import_from(&mut self, package: &Package, object: ObjectRef) -> ObjectRef {
        if object.is_none() {
            return object;
        }
        let outer = match package.outer(object) {
            ObjectRef::NONE if object.export().is_some() => self.import_package(package.name()),
            outer => self.import_from(package, outer),
        };
        self.import(
            package.class_package(object),
            package.class_name(object),
            outer,
            package.object_name(object),
        )
    }

    /// Adds an export with no body yet. `class` is None if the export is itself a class.
    pub fn export(
        &mut self,
        class: ObjectRef,
        outer: ObjectRef,
        name: &str,
        flags: ObjectFlags,
    ) -> ObjectRef {
        let name = self.name(name);
        let export = Export { class, parent: ObjectRef::NONE, outer, name, flags, size: 0, offset: 0 };
        if let Some(earlier) = self.claim_slot(&export) {
            *self.entry(earlier) = (export, None);
            return earlier;
        }
        self.exports.push((export, None));
        ObjectRef::from_export(self.exports.len() - 1)
    }

    /// Records what a field extends or overrides. Panics if `export` is not one of this writer's.
    pub fn set_parent(&mut self, export: ObjectRef, parent: ObjectRef) {
        self.entry(export).0.parent = parent;
    }

    /// An empty body.
    pub fn body(&self) -> Writer {
        Writer::new(self.version, self.none)
    }

    /// Gives an export its body. Panics if `export` is not one of this writer's.
    pub fn set_body(&mut self, export: ObjectRef, body: Writer) {
        self.entry(export).1 = Some(body);
    }

    fn entry(&mut self, export: ObjectRef) -> &mut (Export, Option<Writer>) {
        &mut self.exports[export.export().expect("a reference returned by `export`")]
    }

    /// Lays out the file: header, names, bodies, imports, exports.
    pub fn finish(mut self) -> Vec<u8> {
        if let Some(revision) = self.revision.clone() {
            return self.finish_addition().after(revision.base_bytes());
        }
        let mut file = self.header([0; 3]);
        let header = self.lay_out(&mut file);
        file.bytes[TABLES].copy_from_slice(&header.bytes[TABLES]);
        file.bytes
    }

    /// Lays out only what was [added](Self::adding_to), without copying the package that it was added to.
    pub fn finish_addition(mut self) -> Addition {
        let mut tail = self.body();
        let header = self.lay_out(&mut tail);
        tail.bytes(&header.bytes[TABLES]);
        Addition(tail.bytes)
    }

    /// Writes the tables and the bodies, and returns the header that points to them.
    fn lay_out(&mut self, file: &mut Writer) -> Writer {
        let start = self.kept_bytes;
        let names_at = start + file.bytes.len();
        for name in &self.names {
            Terminated::write(name, file);
            file.write(&NAME_FLAGS);
        }
        for (export, body) in &mut self.exports {
            if start > 0 && body.is_none() {
                // The export keeps its body in the base. With no body there, its slot is vacant, except
                // in a revision, where as in a new package an export can be found before it has a body.
                if export.size == 0 && self.revision.is_none() {
                    export.class = ObjectRef::NONE;
                }
                continue;
            }
            export.offset = start + file.bytes.len();
            if let Some(body) = body {
                file.place(body, export.offset);
            }
            export.size = start + file.bytes.len() - export.offset;
        }
        let imports_at = start + file.bytes.len();
        for import in &self.imports {
            file.write(&[import.class_package, import.class]);
            file.write(&import.outer.0);
            file.write(&import.name);
        }
        let exports_at = start + file.bytes.len();
        for (export, _) in &self.exports {
            write_export(export, file);
        }
        self.header([names_at, exports_at, imports_at])
    }

    fn header(&self, [names_at, exports_at, imports_at]: [usize; 3]) -> Writer {
        let (names, exports) = (self.names.len(), self.exports.len());
        let mut header = self.body();
        header.write(&[MAGIC, self.version.into(), self.flags]);
        header
            .write(&[names, names_at, exports, exports_at, self.imports.len(), imports_at].map(|n| n as u32));
        if self.version < 68 {
            // The count and offset of the heritage table, whose one entry is the GUID that follows.
            header.write(&[1u32, 44]);
        }
        // The GUID matters only to network play. Zero keeps the output a function of the input.
        header.write(&[0u8; 16]);
        if self.version >= 68 {
            // The generation table has one entry, with the counts of exports and names.
            header.write(&[1, exports as u32, names as u32]);
        }
        header
    }
}

fn write_export(export: &Export, file: &mut Writer) {
    file.write(&[export.class, export.parent]);
    file.write(&export.outer.0);
    file.write(&export.name);
    file.write(&export.flags.bits());
    file.compact(export.size as i32);
    if export.size > 0 {
        file.compact(export.offset as i32);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Lazy;

    #[test]
    fn a_lazy_array_holds_the_file_offset_of_its_end() {
        let mut writer = PackageWriter::new();
        let class = writer.import_class("Engine", "Sound");
        let sound = writer.export(class, ObjectRef::NONE, "Bell", ObjectFlags::LOADED);
        let mut body = writer.body();
        Lazy::write(&vec![1u8, 2, 3], &mut body);
        writer.set_body(sound, body);
        let package = Package::parse("A.uax", writer.finish()).unwrap();
        let export = package.exports()[0];
        assert_eq!(package.decode(0, |reader| reader.read()), Ok((export.offset + export.size) as u32));
    }

    #[test]
    fn every_cut_of_a_package_is_an_error_that_names_the_file() {
        let mut writer = PackageWriter::new();
        let class = writer.import_class("Core", "Package");
        writer.export(class, ObjectRef::NONE, "Group", ObjectFlags::LOADED);
        let bytes = writer.finish();
        for length in 0..bytes.len() {
            let error = Package::parse("Cut.u", bytes[..length].to_vec()).unwrap_err();
            assert!(error.to_string().starts_with("Cut.u: "), "{error}");
        }
    }

    #[test]
    fn an_import_from_another_package_keeps_its_groups_and_its_class() {
        let mut sounds = PackageWriter::new();
        let [group_class, sound_class] = [("Core", "Package"), ("Engine", "Sound")]
            .map(|(package, name)| sounds.import_class(package, name));
        let group = sounds.export(group_class, ObjectRef::NONE, "Doors", ObjectFlags::LOADED);
        let creak = sounds.export(sound_class, group, "Creak", ObjectFlags::LOADED);
        let sounds = Package::parse("Noise.uax", sounds.finish()).unwrap();

        let mut writer = PackageWriter::new();
        let found = [creak, sound_class, ObjectRef::NONE].map(|object| writer.import_from(&sounds, object));
        let group = writer.import_package("Noise.Doors");
        let creak = writer.import("Engine", "Sound", group, "Creak");
        assert_eq!(found, [creak, writer.import_class("Engine", "Sound"), ObjectRef::NONE]);
    }

    #[test]
    fn an_object_inside_itself_is_refused() {
        let mut writer = PackageWriter::new();
        writer.export(ObjectRef::NONE, ObjectRef::from_export(0), "Knot", ObjectFlags::LOADED);
        let error = Package::parse("A.u", writer.finish()).unwrap_err();
        assert_eq!(error.to_string(), "A.u: Knot is nested more than 64 deep");
    }
}
