//! Settings and translations: the variables that ini and localisation files fill in.

mod changes;
mod spelling;

use rustc_hash::FxHashMap;
use wandwork_package::{Ini, Install};
use wandwork_script_format::{ClassFlags, PropertyFlags};

pub use self::changes::{Changes, NewerSettings};
pub use self::spelling::did_you_mean;
use crate::model::{ExportKey, Property, Type};
use crate::saving::LocalizedText;
use crate::text::{Reading, name_and_index};
use crate::{ClassId, Name, Obj, Vm};

/// The work of finding a key in an ini file, or of parsing one of its lines.
const WORK_PER_KEY: usize = 500;
/// The work of passing one line on the way to a key.
const WORK_PER_LINE: usize = 10;

/// The ini and localisation files read so far, by lower-case name. Changes are made to these copies.
pub(crate) struct Config {
    files: FxHashMap<String, Ini>,
    changes: Changes,
    /// The number of changes so far.
    revision: u64,
    pub(crate) language: String,
    pub(crate) localized_texts: FxHashMap<ExportKey, Vec<LocalizedText>>,
}

impl Config {
    pub(crate) fn new(install: &Install) -> Self {
        Self {
            files: FxHashMap::default(),
            changes: Changes::default(),
            revision: 0,
            language: install.language().to_owned(),
            localized_texts: FxHashMap::default(),
        }
    }
}

/// Identifies a section of an ini file.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Section {
    /// The file as a class's `config(...)` names it: `System`, `User`, or a file's stem.
    pub(crate) file: String,
    pub(crate) name: String,
}

/// The shipped file that a class's settings start from.
fn shipped_file(config_name: &str) -> String {
    match config_name.to_ascii_lowercase().as_str() {
        "system" | "none" => "default.ini".to_owned(),
        "user" => "defuser.ini".to_owned(),
        other => format!("{other}.ini"),
    }
}

impl Vm {
    /// An ini or localisation file with the user's changes applied. It is read on first use.
    fn text_file(&mut self, name: String) -> &mut Ini {
        self.charge(WORK_PER_KEY);
        if !self.config.files.contains_key(&name) {
            let mut ini = self.install.ini(&name).unwrap_or_else(|error| {
                self.report(&error);
                Ini::default()
            });
            self.config.changes.apply(&name, &mut ini);
            self.count_permanent_bytes(name.len());
            self.config.files.insert(name.clone(), ini);
        }
        self.config.files.entry(name).or_default()
    }

    /// The ini file that classes call `System`, `User` or another name, with the user's changes applied.
    pub fn settings(&mut self, name: &str) -> &Ini {
        self.text_file(shipped_file(name))
    }

    /// Like [`settings`](Self::settings), but it never reads the file, and gives `None` until that has been done.
    pub fn known_settings(&self, name: &str) -> Option<&Ini> {
        self.config.files.get(&shipped_file(name))
    }

    /// Replaces every value of a key in one of the [`settings`](Self::settings) files. No values removes the
    /// key.
    pub fn change_setting(
        &mut self,
        name: &str,
        section: &str,
        key: &str,
        values: impl IntoIterator<Item = String>,
    ) {
        let (file, values) = (shipped_file(name), values.into_iter().collect::<Vec<_>>());
        let lines = self.text_file(file.clone()).section(section).count();
        self.charge(WORK_PER_LINE * lines);
        if !self.text_file(file.clone()).all(section, key).eq(&values) {
            let lines = values.iter().map(|value| key.len() + value.len());
            self.count_permanent_bytes(2 * (section.len() + lines.sum::<usize>()));
            self.config.revision += u64::from(self.config.changes.set(&file, section, key, &values));
            self.text_file(file).set(section, key, values);
        }
    }

    /// The settings that have been changed, and a revision number that grows with each change.
    pub fn setting_changes(&self) -> (&Changes, u64) {
        (&self.config.changes, self.config.revision)
    }

    /// Applies the changes of an earlier run to the game's files, and updates class defaults to match.
    pub fn adopt_setting_changes(&mut self, changes: Changes) {
        if changes != self.config.changes {
            for (name, ini) in &mut self.config.files {
                changes.apply(name, ini);
            }
            self.config.changes = changes;
            for class in self.classes.ids() {
                self.refresh_own_defaults(class);
            }
        }
    }

    /// The names of a package's localisation files: the one in the game's language, then the English one.
    fn translations(&self, package: &str) -> [String; 2] {
        [&self.config.language, "int"].map(|language| format!("{package}.{language}").to_lowercase())
    }

    /// A text in the game's language, or failing that in English.
    pub(crate) fn localized(&mut self, package: &str, section: &str, key: &str) -> Option<&str> {
        let mut files = self.translations(package).into_iter();
        let file = files.find(|file| self.text_file(file.clone()).get(section, key).is_some())?;
        self.text_file(file).get(section, key)
    }

    /// Fills the `localized` variables in `words`. English is read first, so that the game's language
    /// overrides it.
    pub(crate) fn read_localized(&mut self, class: ClassId, package: Name, section: Name, words: &mut [u32]) {
        if !self.classes[class].flags.contains(ClassFlags::HAS_LOCALIZED) {
            return;
        }
        let section = self.name_text(section).to_owned();
        for file in self.translations(self.name_text(package)).into_iter().rev() {
            let lines = owned_lines(self.text_file(file.clone()), &section);
            self.apply_lines(class, (&file, &section), &lines, words, |property| {
                property.flags.contains(PropertyFlags::LOCALIZED)
            });
        }
    }

    /// The section that holds a variable of a class, or of one named object of a `perobjectconfig` class.
    pub(crate) fn config_section(
        &self,
        class: ClassId,
        object: Option<&str>,
        property: &Property,
    ) -> Section {
        let is_global = property.flags.contains(PropertyFlags::GLOBAL_CONFIG);
        let class = &self.classes[if is_global { property.owner } else { class }];
        let name = match object.filter(|_| class.flags.contains(ClassFlags::PER_OBJECT_CONFIG)) {
            Some(object) => object.to_owned(),
            None => format!("{}.{}", self.name_text(class.package), self.name_text(class.name)),
        };
        Section { file: self.name_text(class.config_name).to_owned(), name }
    }

    /// A class's `config` variables, or just the one named `only` if that is not empty.
    pub(crate) fn config_properties(&self, class: ClassId, only: &str) -> Vec<Property> {
        let is_wanted = |property: &&Property| {
            property.flags.contains(PropertyFlags::CONFIG)
                && (only.is_empty() || self.name_text(property.name).eq_ignore_ascii_case(only))
        };
        self.all_properties(class)
            .inspect(|_| self.charge(WORK_PER_LINE))
            .filter(is_wanted)
            .copied()
            .collect()
    }

    /// Fills the `config` variables in `words` from the settings.
    pub(crate) fn read_config(&mut self, class: ClassId, object: Option<&str>, words: &mut [u32]) {
        let mut sections: Vec<(Section, Vec<Name>)> = Vec::new();
        for property in self.config_properties(class, "") {
            let section = self.config_section(class, object, &property);
            match sections.iter_mut().find(|(known, _)| *known == section) {
                Some((_, names)) => names.push(property.name),
                None => sections.push((section, vec![property.name])),
            }
        }
        for (section, names) in sections {
            let lines = owned_lines(self.settings(&section.file), &section.name);
            self.apply_lines(
                class,
                (&shipped_file(&section.file), &section.name),
                &lines,
                words,
                |property| names.contains(&property.name),
            );
        }
    }

    /// Reads the settings again for a class default object or a `perobjectconfig` object. The host must not
    /// have taken the object over.
    pub(crate) fn read_own_config(&mut self, handle: Obj) {
        let (class, name) = (self.class_of(handle), self.object_name(handle));
        let is_defaults = self.classes[class].defaults == handle;
        if !is_defaults && !self.classes[class].flags.contains(ClassFlags::PER_OBJECT_CONFIG) {
            return;
        }
        let mut words = self.objects.get(handle).words.clone();
        self.read_config(class, (!is_defaults).then_some(&name), &mut words);
        if let Some(object) = self.objects.get_mut(handle) {
            object.words = words;
        }
    }

    /// Reads the settings again for the defaults of a class and of its subclasses.
    pub(crate) fn refresh_defaults(&mut self, ancestor: ClassId) {
        for class in self.classes.ids() {
            if self.derives(class, ancestor) {
                self.refresh_own_defaults(class);
            }
        }
    }

    fn refresh_own_defaults(&mut self, class: ClassId) {
        if !self.classes[class].defaults.is_none() {
            self.read_own_config(self.classes[class].defaults);
        }
    }

    /// Parses ini lines into the variables that `wanted` accepts.
    fn apply_lines(
        &mut self,
        class: ClassId,
        (file, section): (&str, &str),
        lines: &[(String, String)],
        words: &mut [u32],
        wanted: impl Fn(&Property) -> bool,
    ) {
        self.charge(WORK_PER_KEY * lines.len());
        for (at, (key, value)) in lines.iter().enumerate() {
            let (name, index) = name_and_index(key);
            let property = self.names.find(name).and_then(|name| self.find_property(class, name));
            let Some(property) = property.map(|id| self.properties[id]).filter(&wanted) else { continue };
            let Some(element) =
                self.element_range(class, &property, index).and_then(|range| words.get_mut(range))
            else {
                continue;
            };
            let same_key = |line: &&(String, String)| line.0.eq_ignore_ascii_case(key);
            let reading = match property.ty {
                // A dynamic array has a line for each element, and is parsed whole at the last of them.
                Type::Array(_) if lines[at + 1..].iter().any(|line| same_key(&line)) => continue,
                Type::Array(id) => {
                    let ty = self.array_types[id].element;
                    let texts = lines.iter().filter(same_key).map(|line| setting_text(ty, &line.1));
                    self.parse_elements(property.ty, texts, element)
                }
                ty => self.parse_value(ty, setting_text(ty, value), element),
            };
            // An object that is absent is reported as such, and a key with no value is a way to write zero.
            let is_simple = matches!(property.ty, Type::Byte(_) | Type::Int | Type::Float | Type::Bool);
            if reading == Reading::Partial || reading == Reading::Refused && is_simple && !value.is_empty() {
                self.note_misread(&format!("{file}, [{section}] {key}"), value, property.ty, element);
            }
        }
    }

    /// The ini keys of a variable's elements.
    pub(crate) fn config_keys(&self, property: &Property) -> Vec<String> {
        let name = self.name_text(property.name);
        match property.length {
            1 => vec![name.to_owned()],
            length => (0..length).map(|index| format!("{name}[{index}]")).collect(),
        }
    }

    /// Script's `ResetConfig`: goes back to the values that the game shipped with.
    pub(crate) fn reset_config(&mut self, class: ClassId, only: &str) {
        for property in self.config_properties(class, only) {
            let section = self.config_section(class, None, &property);
            let shipped = self.install.ini(&shipped_file(&section.file)).unwrap_or_default();
            for key in self.config_keys(&property) {
                let values = shipped.all(&section.name, &key).map(str::to_owned);
                self.change_setting(&section.file, &section.name, &key, values);
            }
        }
        self.refresh_defaults(class);
    }

    /// Script's `ClearConfig`: removes an object's keys from the settings.
    pub(crate) fn clear_config(&mut self, object: Obj, only: &str) {
        let (class, name) = (self.class_of(object), self.object_name(object));
        for property in self.config_properties(class, only) {
            let section = self.config_section(class, Some(&name), &property);
            for key in self.config_keys(&property) {
                self.change_setting(&section.file, &section.name, &key, []);
            }
        }
    }
}

/// A setting's value without a comment, where its type shows that a semicolon can be no part of it.
fn setting_text(ty: Type, value: &str) -> &str {
    match ty {
        Type::String | Type::Struct(_) | Type::Array(_) => value,
        _ => value.split(';').next().unwrap_or(value),
    }
}

fn owned_lines(ini: &Ini, section: &str) -> Vec<(String, String)> {
    ini.section(section).map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
}
