//! What the game's packages import and the game lacks, by which an error can name an absent package as its cause.

use rustc_hash::FxHashMap;
use wandwork_package::{Error, Install, ObjectRef};

use crate::symbols::{SymbolId, Symbols};

/// An error suggests at most so many packages.
const MAX_SUGGESTED: usize = 5;

#[derive(Default)]
pub(crate) struct Absent {
    /// The package of each absent class, by the class's name in lower case.
    classes: FxHashMap<String, String>,
    /// The absent packages from which classes are imported, the most used first.
    packages: Vec<String>,
}

impl Absent {
    /// Looks through the imports of every script package. `own` is the package being compiled.
    pub(crate) fn find(install: &Install, own: &str) -> Self {
        let (mut classes, mut uses) = (FxHashMap::default(), FxHashMap::<String, (usize, String)>::default());
        for package in install.names_with_extension("u").iter().filter_map(|name| install.package(name).ok())
        {
            let mut is_absent = FxHashMap::default();
            for import in (0..package.imports().len()).map(ObjectRef::from_import) {
                let (outer, home) = (package.outer(import), package.object_name(package.outer(import)));
                let lacks = || {
                    !home.eq_ignore_ascii_case(own)
                        && matches!(install.package(home), Err(Error::AbsentPackage(_)))
                };
                if package.class_name(import) == "Class" && *is_absent.entry(outer).or_insert_with(lacks) {
                    classes
                        .entry(package.object_name(import).to_ascii_lowercase())
                        .or_insert(home.to_owned());
                    uses.entry(home.to_ascii_lowercase()).or_insert((0, home.to_owned())).0 += 1;
                }
            }
        }
        let mut uses: Vec<_> = uses.into_values().collect();
        uses.sort_by(|a, b| b.0.cmp(&a.0).then(a.1.cmp(&b.1)));
        Self { classes, packages: uses.into_iter().map(|(_, name)| name).collect() }
    }
}

impl Symbols {
    /// The message for a class or another type that is not found.
    pub(crate) fn no_such(&self, what: &str, path: &str) -> String {
        let (message, absent) = (format!("there is no {what} `{path}`"), &self.absent);
        let first = path.split('.').next().unwrap_or(path);
        let named = absent.packages.iter().find(|package| package.eq_ignore_ascii_case(first));
        match absent.classes.get(&first.to_ascii_lowercase()).or(named) {
            Some(package) => format!("{message}: it needs the package {package}, which is absent"),
            None if absent.packages.is_empty() => message,
            None => {
                let some = absent.packages[..absent.packages.len().min(MAX_SUGGESTED)].join(", ");
                format!("{message}; it may be in a package that is absent, such as {some}")
            }
        }
    }

    /// The end of a message about a class or one of its members, which names an absent package if that may be the
    /// cause. `member` may be a cast to an absent class.
    pub(crate) fn absent_cause(&self, class: SymbolId, member: Option<&str>) -> String {
        let cast = member.and_then(|name| self.absent.classes.get(&name.to_ascii_lowercase()));
        let cast =
            cast.map(|package| format!("a class of that name is of the package {package}, which is absent"));
        self.absent_ancestor(class).or(cast).map(|cause| format!(": {cause}")).unwrap_or_default()
    }

    /// Says which of a class and its ancestors is of an absent package, if one is. Such a class is known only by
    /// its name.
    pub(crate) fn absent_ancestor(&self, class: SymbolId) -> Option<String> {
        let is_absent = |&id: &SymbolId| {
            let package = &self[self.package_of(id)].name;
            self.absent.packages.iter().any(|absent| absent.eq_ignore_ascii_case(package))
        };
        let found = self.lineage(class).find(is_absent)?;
        let (name, package) = (&self[found].name, &self[self.package_of(found)].name);
        let subject =
            if found == class { String::new() } else { format!("{} extends {name}, and ", self[class].name) };
        Some(format!("{subject}{name} is of the package {package}, which is absent"))
    }
}
