//! Finds in an install the classes and assets that a text names, often without their packages.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use wandwork_package::{Asset, Install};

/// The paths of exports by their lower-case name, in the order of their packages.
type Index = FxHashMap<String, Vec<String>>;

pub(super) struct Catalogue<'a> {
    install: &'a Install,
    classes: OnceCell<Index>,
    assets: OnceCell<Index>,
}

impl<'a> Catalogue<'a> {
    pub(super) fn new(install: &'a Install) -> Self {
        Self { install, classes: OnceCell::new(), assets: OnceCell::new() }
    }

    pub(super) fn class(&self, path: &str) -> Option<Asset> {
        let is_class = |asset: &Asset| asset.export().is_class();
        let index = || self.classes.get_or_init(|| self.index(self.script_packages(), is_class));
        self.find(path, index, is_class)
    }

    /// Finds an object of the class `kind` or of a subclass. With no `kind`, any class will do.
    pub(super) fn asset(&self, kind: Option<&str>, path: &str) -> Option<Asset> {
        if kind.is_some_and(|kind| kind.eq_ignore_ascii_case("Class")) {
            return self.class(path);
        }
        let is_of_kind = |asset: &Asset| kind.is_none_or(|kind| self.is_a(asset, kind));
        let index = || {
            self.assets.get_or_init(|| {
                let (mut packages, maps) =
                    (self.install.package_names(), self.install.names_with_extension("unr"));
                packages.retain(|package| !maps.contains(package));
                self.index(packages, |asset| !asset.class_name().ends_with("Property"))
            })
        };
        self.find(path, index, is_of_kind)
    }

    fn is_a(&self, asset: &Asset, kind: &str) -> bool {
        // No package defines the classes of meshes, and a game may lack those of procedural textures.
        let is_alike = ["Mesh", "Texture"].iter().any(|family| {
            asset.class_name().ends_with(family)
                && kind.to_ascii_lowercase().ends_with(&family.to_ascii_lowercase())
        });
        is_alike || self.install.ancestry(asset).iter().any(|class| class.eq_ignore_ascii_case(kind))
    }

    fn find<'i>(
        &self,
        path: &str,
        index: impl FnOnce() -> &'i Index,
        accept: impl Fn(&Asset) -> bool,
    ) -> Option<Asset> {
        if path.contains('.') {
            return self.install.find(path, accept).ok();
        }
        index().get(&path.to_ascii_lowercase())?.iter().find_map(|path| self.install.find(path, &accept).ok())
    }

    /// The script packages, in the order in which the editor would have loaded them.
    fn script_packages(&self) -> Vec<String> {
        let listed = self.install.defaults().all("Editor.EditorEngine", "EditPackages").map(str::trim);
        let first = ["Engine"].into_iter().chain(listed).map(str::to_owned);
        first.chain(self.install.names_with_extension("u")).chain(self.install.names_in_use()).collect()
    }

    fn index(&self, packages: Vec<String>, accept: impl Fn(&Asset) -> bool) -> Index {
        let mut index = Index::default();
        for package in packages.iter().filter_map(|name| self.install.package(name).ok()) {
            let assets = (0..package.exports().len()).filter_map(|number| Asset::new(&package, number));
            for asset in assets.filter(&accept) {
                index.entry(asset.name().to_ascii_lowercase()).or_default().push(asset.path());
            }
        }
        index
    }
}
