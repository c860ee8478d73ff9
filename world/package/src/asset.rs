//! Following references from one package into another.

use std::sync::Arc;

use crate::{Error, Export, Install, Malformed, ObjectHeader, ObjectRef, Package, Reader};

/// The limit on a class's ancestors. It is far above any real hierarchy, and stops at a class that extends
/// itself.
const MAX_ANCESTRY: usize = 256;

/// One export of one package.
#[derive(Clone, Debug)]
pub struct Asset {
    package: Arc<Package>,
    index: usize,
}

impl PartialEq for Asset {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.package, &other.package) && self.index == other.index
    }
}

impl Eq for Asset {}

impl std::hash::Hash for Asset {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (Arc::as_ptr(&self.package), self.index).hash(state);
    }
}

impl Asset {
    /// The export with this index, if there is one.
    pub fn new(package: &Arc<Package>, index: usize) -> Option<Self> {
        (index < package.exports().len()).then(|| Self { package: package.clone(), index })
    }

    /// The package that holds the export.
    pub fn package(&self) -> &Arc<Package> {
        &self.package
    }

    /// The index in the export table.
    pub fn index(&self) -> usize {
        self.index
    }

    /// The reference by which the export's own package refers to it.
    pub fn reference(&self) -> ObjectRef {
        ObjectRef::from_export(self.index)
    }

    /// The entry in the export table.
    pub fn export(&self) -> &Export {
        &self.package.exports()[self.index]
    }

    /// The object's name, without its package or groups.
    pub fn name(&self) -> &str {
        self.package.text(self.export().name)
    }

    /// The name of the object's class.
    pub fn class_name(&self) -> &str {
        self.package.class_name(self.reference())
    }

    /// The object's full dotted path.
    pub fn path(&self) -> String {
        self.package.path(self.reference())
    }

    /// See [`Package::decode`].
    pub fn decode<'a, T>(
        &'a self,
        read: impl FnOnce(&mut Reader<'a>) -> Result<T, Malformed>,
    ) -> Result<T, Error> {
        self.package.decode(self.index, read)
    }

    /// Reads the object's state frame and property tags. A class has neither.
    pub fn object_header(&self) -> Result<ObjectHeader, Error> {
        self.decode(|reader| reader.object_header(self.export().flags))
    }
}

impl Install {
    /// Resolves a reference of `package` to an export, opening another package if it is an import.
    pub fn resolve(&self, package: &Arc<Package>, object: ObjectRef) -> Result<Asset, Error> {
        let absent = || Error::AbsentObject(package.path(object));
        if let Some(index) = object.export() {
            return Asset::new(package, index).ok_or_else(absent);
        }
        let mut path: Vec<&str> = package.enclosing(object).map(|part| package.object_name(part)).collect();
        let target = self.package(path.pop().ok_or_else(absent)?)?;
        path.reverse();
        let class = package.class_name(object);
        let is_of_class = |asset: &Asset| {
            // A package made before a mesh became a `LodMesh` still imports it as a `Mesh`.
            let is_upgraded = class.eq_ignore_ascii_case("Mesh") && asset.class_name() == "LodMesh";
            asset.class_name().eq_ignore_ascii_case(class) || is_upgraded
        };
        self.find_in(&target, &path, is_of_class).ok_or_else(absent)
    }

    /// Finds the export named `Package.[Group.]Name` for which `accept` is true. The group may be left out.
    pub fn find(&self, path: &str, accept: impl Fn(&Asset) -> bool) -> Result<Asset, Error> {
        let absent = || Error::AbsentObject(path.to_owned());
        let (package, inner) = path.split_once('.').ok_or_else(absent)?;
        let package = self.package(package)?;
        let inner: Vec<&str> = inner.split('.').collect();
        self.find_in(&package, &inner, accept).ok_or_else(absent)
    }

    /// Finds an export in a package. What a translated package lacks is taken from the untranslated one.
    fn find_in(
        &self,
        package: &Arc<Package>,
        path: &[&str],
        accept: impl Fn(&Asset) -> bool,
    ) -> Option<Asset> {
        let find = |package: &Arc<Package>| {
            let index =
                package.find(path, |index| Asset::new(package, index).is_some_and(|asset| accept(&asset)));
            Asset::new(package, index?)
        };
        find(package).or_else(|| find(&self.untranslated(package)?))
    }

    /// The names of an export's class and of that class's ancestors, most derived first. The list ends early
    /// at a class that no package holds, because it is absent or intrinsic.
    pub fn ancestry(&self, asset: &Asset) -> Vec<String> {
        let mut names = vec![asset.class_name().to_owned()];
        let mut class = self.resolve(&asset.package, asset.export().class);
        while let Ok(Asset { package, index }) = class {
            let parent = package.exports()[index].parent;
            if parent.is_none() || names.len() == MAX_ANCESTRY {
                break;
            }
            names.push(package.object_name(parent).to_owned());
            class = self.resolve(&package, parent);
        }
        names
    }
}

#[test]
fn an_import_may_list_groups_that_its_target_lacks() {
    use crate::{ObjectFlags, PackageWriter};
    let mut sounds = PackageWriter::new();
    let (group_class, sound_class) =
        (sounds.import_class("Core", "Package"), sounds.import_class("Engine", "Sound"));
    let group = sounds.export(group_class, ObjectRef::NONE, "Doors", ObjectFlags::LOADED);
    sounds.export(sound_class, group, "Creak", ObjectFlags::LOADED);

    let mut map = PackageWriter::new();
    let imports = ["Noise.Doors", "NOISE.Old.Doors", "Noise.Bells", "Silence"].map(|group| {
        let outer = map.import_package(group);
        map.import("Engine", "Sound", outer, "creak")
    });
    let install =
        Install::from_files([("Sounds/Noise.uax", sounds.finish()), ("Maps/Hall.unr", map.finish())]);
    let map = install.package("hall").unwrap();
    let found =
        imports.map(|import| install.resolve(&map, import).map_or_else(|e| e.to_string(), |a| a.path()));
    let expected = [
        "Noise.Doors.Creak",
        "Noise.Doors.Creak",
        "Noise.Bells.creak is absent",
        "package Silence is absent",
    ];
    assert_eq!(found, expected);
    assert_eq!(install.find("noise.creak", |_| true).unwrap().path(), "Noise.Doors.Creak");
}
