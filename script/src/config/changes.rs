//! The settings that differ from those that a game ships with.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::{Deserialize, Serialize};
use wandwork_package::Ini;

const VERSION: u32 = 1;
/// Far above a real game's few hundred.
const MOST_CHANGES: usize = 65_536;
/// Before a key, it says that the key has been removed.
const REMOVED: char = '-';

/// What scripts and the console have changed in the ini files, which themselves are never written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changes {
    /// By `file|section|key` in lower case, with that as it was spelled.
    values: BTreeMap<String, (String, Vec<String>)>,
}

impl Changes {
    /// Returns whether anything is different now.
    pub(super) fn set(&mut self, file: &str, section: &str, key: &str, values: &[String]) -> bool {
        let path = format!("{file}|{section}|{key}");
        let is_storable = path.matches('|').count() == 2
            && !path.contains(['=', '\r', '\n'])
            && !path.starts_with([REMOVED, '[']);
        let folded = path.to_ascii_lowercase();
        let has_room = self.values.len() < MOST_CHANGES || self.values.contains_key(&folded);
        is_storable
            && has_room
            && self.values.insert(folded, (path, values.to_vec())).is_none_or(|old| old.1 != values)
    }

    /// Makes the changes to one file, which is named as it is shipped.
    pub(super) fn apply(&self, file: &str, ini: &mut Ini) {
        for (path, values) in self.values.values() {
            if let [own, section, key] = path.split('|').collect::<Vec<_>>()[..]
                && own.eq_ignore_ascii_case(file)
            {
                ini.set(section, key, values.iter().cloned());
            }
        }
    }

    /// Reads what [`to_text`](Self::to_text) wrote. It fails if a later release wrote it.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let (ini, mut changes) = (Ini::parse(bytes), Self::default());
        if let Some(version) =
            ini.get("Wandwork", "Version").filter(|text| crate::leading_int(text) > VERSION as i32)
        {
            return Err(format!("its format is version {version}, and this release reads up to {VERSION}"));
        }
        for (path, value) in ini.section("Settings").take(MOST_CHANGES) {
            let (bare, is_removed) = path.strip_prefix(REMOVED).map_or((path, false), |bare| (bare, true));
            let entry = changes
                .values
                .entry(bare.to_ascii_lowercase())
                .or_insert_with(|| (bare.to_owned(), Vec::new()));
            entry.1.extend((!is_removed).then(|| value.to_owned()));
        }
        Ok(changes)
    }

    /// An ini file in UTF-8.
    pub fn to_text(&self) -> String {
        let mut text = format!("\u{feff}[Wandwork]\nVersion={VERSION}\n\n[Settings]\n");
        for (path, values) in self.values.values() {
            if values.is_empty() {
                _ = writeln!(text, "{REMOVED}{path}=");
            }
            for value in values {
                let quote =
                    if value.trim().len() < value.len() || value.starts_with('"') { "\"" } else { "" };
                _ = writeln!(text, "{path}={quote}{}{quote}", value.replace(['\r', '\n'], " "));
            }
        }
        text
    }
}

#[test]
fn version_1_is_read_and_written() {
    let sample = "\u{feff}[Wandwork]\nVersion=1\n\n[Settings]\ndefault.ini|A.B|List=one\ndefault.ini|A.B|List=\" tw\u{f6} \"\n\
        -default.ini|A.B|Old=\ndefuser.ini|Engine.Input|W=Jump | Fire\n";
    let changes = Changes::parse(sample.as_bytes()).unwrap();
    assert_eq!(changes.to_text(), sample);
    let mut ini = Ini::parse(b"[a.b]\nOld=1\nKept=2\nList=zero");
    changes.apply("Default.ini", &mut ini);
    assert_eq!(
        ini.section("A.B").collect::<Vec<_>>(),
        [("Kept", "2"), ("List", "one"), ("List", " tw\u{f6} ")]
    );
    assert!(Changes::parse(b"[Wandwork]\nVersion=2").unwrap_err().contains("version 2"));
}
