//! Reading a package: its header, its name, import and export tables, and the bodies of its exports.

use std::path::Path;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::file::read_file;
use crate::reader::TableSizes;
use crate::{
    Encoding, Error, Export, Import, Malformed, NameIndex, ObjectFlags, ObjectRef, Reader, Terminated,
};

/// The first four bytes of every package.
pub(crate) const MAGIC: u32 = 0x9e2a_83c1;
const VERSIONS: std::ops::RangeInclusive<u16> = 61..=76;
/// The limit on an object's outers. Real files nest five deep. The limit also catches an object that encloses
/// itself.
const MAX_NESTING: usize = 64;

/// One package file, with its tables checked. Bodies are decoded on demand.
pub struct Package {
    file: String,
    name: String,
    version: u16,
    flags: u32,
    names: Vec<String>,
    imports: Vec<Import>,
    exports: Vec<Export>,
    bytes: Vec<u8>,
    /// Export indices by lower-case name, built on the first search.
    by_name: OnceLock<FxHashMap<String, Vec<usize>>>,
}

/// The lengths of a package and of its tables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "the type's text covers them")]
pub struct PackageSize {
    pub bytes: usize,
    pub names: usize,
    pub imports: usize,
    pub exports: usize,
}

impl std::fmt::Debug for Package {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Package({})", self.file)
    }
}

impl Package {
    /// Reads a package from disk.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::parse(&path.display().to_string(), read_file(path)?)
    }

    /// Reads a package from memory. `file` names it in errors, and its stem is the package's name.
    pub fn parse(file: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        if !bytes.starts_with(&MAGIC.to_le_bytes()) {
            return Err(Error::file(file, "not an Unreal package (it does not start with C1 83 2A 9E)"));
        }
        let in_part =
            |part: &'static str| move |cause| Error::Part { file: file.into(), part: part.into(), cause };
        let header = Header::read(&bytes).map_err(in_part("the header"))?;
        if !VERSIONS.contains(&header.version) {
            let cause = format!("package version {} is not supported (61 to 76 are)", header.version);
            return Err(Error::file(file, cause));
        }
        let package = Self {
            file: file.to_owned(),
            name: Path::new(file).file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            version: header.version,
            flags: header.flags,
            names: header.table(&bytes, header.names, read_name).map_err(in_part("the name table"))?,
            imports: header
                .table(&bytes, header.imports, read_import)
                .map_err(in_part("the import table"))?,
            exports: header
                .table(&bytes, header.exports, read_export)
                .map_err(in_part("the export table"))?,
            bytes,
            by_name: OnceLock::new(),
        };
        package.check_nesting()?;
        Ok(package)
    }

    fn check_nesting(&self) -> Result<(), Error> {
        let imports = (0..self.imports.len()).map(ObjectRef::from_import);
        let mut objects = imports.chain((0..self.exports.len()).map(ObjectRef::from_export));
        match objects.find(|&object| self.enclosing(object).nth(MAX_NESTING).is_some()) {
            Some(object) => {
                let cause = format!("{} is nested more than {MAX_NESTING} deep", self.object_name(object));
                Err(Error::file(&self.file, cause))
            }
            None => Ok(()),
        }
    }

    /// Renames the package. A saved level needs this, since it must have the name of its map.
    pub fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    /// The lengths of the file and of its tables.
    pub fn size(&self) -> PackageSize {
        PackageSize {
            bytes: self.bytes.len(),
            names: self.names.len(),
            imports: self.imports.len(),
            exports: self.exports.len(),
        }
    }

    /// The whole file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The path that the package was read from.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The file's name without its extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The CRC-32 of the whole file.
    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&self.bytes)
    }

    /// The format version, 61 to 76.
    pub fn version(&self) -> u16 {
        self.version
    }

    /// The header's flags, which concern only network play.
    pub fn flags(&self) -> u32 {
        self.flags
    }

    /// The name table.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The import table.
    pub fn imports(&self) -> &[Import] {
        &self.imports
    }

    /// The export table.
    pub fn exports(&self) -> &[Export] {
        &self.exports
    }

    /// A name's text.
    pub fn text(&self, name: NameIndex) -> &str {
        self.names.get(name.0 as usize).map_or("None", String::as_str)
    }

    fn entry(&self, object: ObjectRef) -> Option<(NameIndex, ObjectRef)> {
        match object.export() {
            Some(index) => self.exports.get(index).map(|export| (export.name, export.outer)),
            None => self.imports.get(object.import()?).map(|import| (import.name, import.outer)),
        }
    }

    /// An object's own name.
    pub fn object_name(&self, object: ObjectRef) -> &str {
        self.entry(object).map_or("None", |(name, _)| self.text(name))
    }

    /// An object's `Outer`, which encloses it.
    pub fn outer(&self, object: ObjectRef) -> ObjectRef {
        self.entry(object).map_or(ObjectRef::NONE, |(_, outer)| outer)
    }

    /// The object, followed by its outers from the inside out. An import's chain ends with its package.
    pub fn enclosing(&self, object: ObjectRef) -> impl Iterator<Item = ObjectRef> {
        std::iter::successors(Some(object), |&inner| Some(self.outer(inner)))
            .take_while(|next| !next.is_none())
    }

    /// The name of an object's class.
    pub fn class_name(&self, object: ObjectRef) -> &str {
        match object.export().and_then(|index| self.exports.get(index)) {
            Some(export) if export.is_class() => "Class",
            Some(export) => self.object_name(export.class),
            None => {
                let import = object.import().and_then(|index| self.imports.get(index));
                import.map_or("None", |import| self.text(import.class))
            }
        }
    }

    /// The name of the package that holds an object's class.
    pub(crate) fn class_package(&self, object: ObjectRef) -> &str {
        if let Some(import) = object.import().and_then(|index| self.imports.get(index)) {
            return self.text(import.class_package);
        }
        match object.export().and_then(|index| self.exports.get(index)).map(|export| export.class) {
            None | Some(ObjectRef::NONE) => "Core",
            Some(class) if class.export().is_some() => &self.name,
            Some(class) => self.object_name(self.outer(class)),
        }
    }

    /// An object's full dotted path, from its package's name.
    pub fn path(&self, object: ObjectRef) -> String {
        let mut parts: Vec<&str> = self.enclosing(object).map(|part| self.object_name(part)).collect();
        match self.enclosing(object).last() {
            None => parts.push("None"),
            Some(outermost) if outermost.export().is_some() => parts.push(&self.name),
            Some(_) => {}
        }
        parts.reverse();
        parts.join(".")
    }

    /// The indices of the exports with this name, in any case.
    pub fn exports_named(&self, name: &str) -> &[usize] {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            for (index, export) in self.exports.iter().enumerate().filter(|(_, export)| !export.is_vacant()) {
                by_name.entry(self.text(export.name).to_ascii_lowercase()).or_default().push(index);
            }
            by_name
        });
        by_name.get(&name.to_ascii_lowercase()).map_or(&[], Vec::as_slice)
    }

    /// Finds an export by its groups and name, outermost first and without the package's name.
    ///
    /// Without an exact match, it takes an export whose groups agree as far as both paths go. Some imports
    /// list outer groups that their target lacks, and scripts may leave the group out.
    pub fn find(&self, path: &[&str], accept: impl Fn(usize) -> bool) -> Option<usize> {
        let agrees = |&index: &usize| {
            let mut pairs = self.enclosing(ObjectRef::from_export(index)).zip(path.iter().rev());
            pairs.all(|(part, name)| self.object_name(part).eq_ignore_ascii_case(name)) && accept(index)
        };
        let depth = |index| self.enclosing(ObjectRef::from_export(index)).count();
        let candidates = self.exports_named(path.last()?).iter().copied().filter(agrees);
        candidates.min_by_key(|&index| depth(index).abs_diff(path.len()))
    }

    /// Runs `read` over an export's body, and puts the file and object into any error.
    /// Bytes left over are no error unless `read` calls [`Reader::expect_end`].
    pub fn decode<'a, T>(
        &'a self,
        export: usize,
        read: impl FnOnce(&mut Reader<'a>) -> Result<T, Malformed>,
    ) -> Result<T, Error> {
        let absent = || Error::file(&self.file, format!("there is no export {export}"));
        let Export { offset, size, name, .. } = *self.exports.get(export).ok_or_else(absent)?;
        let result = match self.bytes.get(offset..offset + size) {
            Some(body) => read(&mut self.reader_at(body, offset)),
            None => {
                Err(Malformed { offset, cause: format!("its {size} bytes run past the end of the file") })
            }
        };
        result.map_err(|cause| Error::Part {
            file: self.file.clone(),
            part: self.text(name).to_owned(),
            cause,
        })
    }

    /// A reader over bytes taken from this package, such as a struct tag's payload.
    pub fn reader_over<'a>(&'a self, bytes: &'a [u8]) -> Reader<'a> {
        self.reader_at(bytes, 0)
    }

    fn reader_at<'a>(&'a self, bytes: &'a [u8], offset: usize) -> Reader<'a> {
        let bounds =
            TableSizes { names: self.names.len(), imports: self.imports.len(), exports: self.exports.len() };
        let mut reader = Reader::new(bytes, offset, self.version, bounds);
        reader.names = &self.names;
        reader
    }
}

/// The start of Unreal's `FPackageFileSummary`. Each table is given as its count and its file offset.
struct Header {
    version: u16,
    flags: u32,
    names: [u32; 2],
    exports: [u32; 2],
    imports: [u32; 2],
}

impl Header {
    fn read(bytes: &[u8]) -> Result<Self, Malformed> {
        let reader = &mut Reader::new(bytes, 0, 0, TableSizes::default());
        let (_magic, [version, _licensee]) = (reader.read::<u32>()?, reader.read::<[u16; 2]>()?);
        Ok(Self {
            version,
            flags: reader.read()?,
            names: reader.read()?,
            exports: reader.read()?,
            imports: reader.read()?,
        })
    }

    fn table<T>(
        &self,
        bytes: &[u8],
        [count, offset]: [u32; 2],
        entry: fn(&mut Reader) -> Result<T, Malformed>,
    ) -> Result<Vec<T>, Malformed> {
        let offset = offset as usize;
        let cut_off = || Malformed { offset, cause: format!("the file ends after {} bytes", bytes.len()) };
        let [names, imports, exports] =
            [self.names, self.imports, self.exports].map(|[count, _]| count as usize);
        let table = bytes.get(offset..).ok_or_else(cut_off)?;
        let mut reader = Reader::new(table, offset, self.version, TableSizes { names, imports, exports });
        reader.repeat(reader.checked_count(count as i32)?, entry)
    }
}

fn read_name(reader: &mut Reader) -> Result<String, Malformed> {
    let text = Terminated::read(reader)?;
    let _flags: u32 = reader.read()?;
    Ok(text)
}

fn read_outer(reader: &mut Reader) -> Result<ObjectRef, Malformed> {
    let outer = reader.read()?;
    reader.checked_reference(outer)
}

fn read_import(reader: &mut Reader) -> Result<Import, Malformed> {
    let [class_package, class] = reader.read()?;
    Ok(Import { class_package, class, outer: read_outer(reader)?, name: reader.read()? })
}

fn read_export(reader: &mut Reader) -> Result<Export, Malformed> {
    let [class, parent] = reader.read()?;
    let (outer, name) = (read_outer(reader)?, reader.read()?);
    let flags = ObjectFlags::from_bits_retain(reader.read()?);
    let size = reader.compact()?;
    let offset = if size > 0 { reader.compact()? } else { 0 };
    match (usize::try_from(size), usize::try_from(offset)) {
        (Ok(size), Ok(offset)) => Ok(Export { class, parent, outer, name, flags, size, offset }),
        _ => Err(reader.malformed(format!("an export has {size} bytes at offset {offset}"))),
    }
}
