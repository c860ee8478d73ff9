//! The notes on what an import had to leave out, grouped into few lines.

use std::collections::BTreeMap;

/// The limit on the names that one note lists.
const MAX_LISTED: usize = 8;

/// Names in alphabetical order, each once, as it was first spelled.
#[derive(Default)]
struct Names(BTreeMap<String, String>);

impl Names {
    fn add(&mut self, name: &str) {
        self.0.entry(name.to_ascii_lowercase()).or_insert_with(|| name.to_owned());
    }

    fn listed(&self) -> String {
        let first = self.0.values().take(MAX_LISTED).cloned().collect::<Vec<_>>().join(", ");
        match self.0.len().saturating_sub(MAX_LISTED) {
            0 => first,
            more => format!("{first} and {more} more"),
        }
    }
}

#[derive(Default)]
pub(super) struct Notes {
    classes: Names,
    /// The absent assets, by the lower-case name of their package.
    assets: BTreeMap<String, Names>,
    /// The absent properties, by class or struct.
    properties: BTreeMap<String, Names>,
    others: Vec<String>,
}

impl Notes {
    pub(super) fn absent_class(&mut self, name: &str) {
        self.classes.add(name);
    }

    pub(super) fn absent_asset(&mut self, path: &str) {
        let package = path.split_once('.').map_or("", |(package, _)| package);
        self.assets.entry(package.to_ascii_lowercase()).or_default().add(path);
    }

    pub(super) fn absent_property(&mut self, owner: &str, name: &str) {
        self.properties.entry(owner.to_owned()).or_default().add(name);
    }

    pub(super) fn at(&mut self, line: usize, note: String) {
        self.add(format!("line {line}: {note}"));
    }

    pub(super) fn add(&mut self, note: String) {
        self.others.push(note);
    }

    pub(super) fn absent_classes(&self) -> Vec<String> {
        self.classes.0.values().cloned().collect()
    }

    pub(super) fn into_lines(self) -> Vec<String> {
        let classes =
            self.classes.0.values().map(|name| format!("class {name} is absent, so its actors are left out"));
        let assets = self.assets.values().map(|names| format!("absent: {}", names.listed()));
        let properties =
            self.properties.iter().map(|(owner, names)| format!("{owner} has no {}", names.listed()));
        classes.chain(assets).chain(properties).chain(self.others).collect()
    }
}
