//! Each class's source, with its defaults.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use wandwork_package::{Asset, ObjectRef};

use super::{Unpacker, option};
use crate::inspect::{self, ClassSource};

impl Unpacker<'_> {
    pub(super) fn add_classes(&mut self) {
        let mut all_text = String::new();
        for class in inspect::exports(self.package).filter(|asset| asset.export().is_class()) {
            let outcome = self.add_class(&class).map(|text| all_text += &text.to_lowercase());
            self.record(&class, outcome);
        }
        self.load_packages_named_by(&all_text);
        self.note_stale_source();
    }

    /// Adds a class's file, and returns its text.
    fn add_class(&mut self, class: &Asset) -> Result<String> {
        let ClassSource { text, lost } = self.text.class_source(class)?;
        // Some tools put a notice in place of the source.
        let mut words = text.split(|letter: char| !letter.is_ascii_alphanumeric());
        let has_parent =
            words.any(|word| ["extends", "expands"].iter().any(|own| word.eq_ignore_ascii_case(own)));
        ensure!(has_parent || class.export().parent.is_none(), "its source was stripped");
        for cause in lost {
            self.note_missing(class, format!("the default {cause}"));
        }
        // The class's own `#exec` lines name files that only its author has.
        let disabled = |line: &str| {
            let start = line.trim_start().get(.."#exec".len());
            if start.is_some_and(|start| start.eq_ignore_ascii_case("#exec")) {
                format!("//{line}")
            } else {
                line.into()
            }
        };
        let text: String = text.split_inclusive('\n').map(disabled).collect();
        self.folder.add("Classes", class.name(), ".uc", inspect::source_file(&text));
        Ok(text)
    }

    /// Adds an `OBJ LOAD` for each package with an asset that the text, in lower case, names without that package.
    fn load_packages_named_by(&mut self, text: &str) {
        let package = self.package;
        // An object's literal has a class before its quote, and a name's has not.
        let pieces = text.split('\'').zip(text.split('\'').skip(1));
        let follows_word = |(before, _): &(&str, &str)| before.ends_with(char::is_alphanumeric);
        let literals: BTreeSet<&str> = pieces.filter(follows_word).map(|(_, path)| path).collect();
        let mut homes = BTreeSet::new();
        for import in (0..package.imports().len()).map(ObjectRef::from_import) {
            let path = package.path(import);
            let Some((home, inner)) = path.split_once('.') else { continue };
            let is_named = [inner, package.object_name(import)]
                .iter()
                .any(|name| literals.contains(&*name.to_lowercase()));
            // The compiler searches the script packages without being told.
            let is_searched =
                || self.install.package(home).is_ok_and(|home| home.file().to_lowercase().ends_with(".u"));
            if is_named && !["Class", "Package"].contains(&package.class_name(import)) && !is_searched() {
                homes.insert(home.to_owned());
            }
        }
        self.lines
            .extend(homes.iter().filter_map(|home| Some(format!("OBJ LOAD {}", option("FILE", home).ok()?))));
    }

    fn note_stale_source(&mut self) {
        let Ok(report) = inspect::stale_calls(self.install, self.package, None) else { return };
        let rows = report
            .as_object()
            .into_iter()
            .flat_map(|report| report.values())
            .filter_map(|rows| rows.as_array());
        let functions: BTreeSet<&str> = rows.flatten().filter_map(|row| row["name"].as_str()).collect();
        for path in functions {
            let found = self.package.find(&path.split('.').collect::<Vec<_>>(), |_| true);
            if let Some(function) = found.and_then(|index| Asset::new(self.package, index)) {
                self.note_changed(
                    &function,
                    "its source seems to make calls that its bytecode does not; see inspect --stale",
                );
            }
        }
    }
}
