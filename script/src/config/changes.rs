//! The settings that differ from those that a game ships with.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wandwork_package::{Ini, decode_text};

const VERSION: u32 = 1;
/// Far above a real game's few hundred.
const MOST_CHANGES: usize = 65_536;
/// Before a key, it says that the key has been removed.
const REMOVED: char = '-';
const HEAD: &str = "Wandwork";
const SETTINGS: &str = "Settings";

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

    /// Each key's file, section and name, with its values.
    pub fn entries(&self) -> impl Iterator<Item = ([&str; 3], &[String])> {
        self.values.values().filter_map(|(path, values)| Some((parts(path)?, &values[..])))
    }

    /// Reads the user's file, with a note for each line that has no effect. It fails if a later release wrote it.
    pub fn parse(bytes: &[u8]) -> Result<(Self, Vec<String>), String> {
        let (text, mut changes, mut notes) = (text_of(bytes), Self::default(), Vec::new());
        for (line, number) in lines(&text).zip(1..) {
            let Some((key, value)) = line.setting() else {
                notes.extend(line.is_meant().then(|| format!("line {number} has no `=`, and does nothing")));
                continue;
            };
            let bare = key.strip_prefix(REMOVED).unwrap_or(&key);
            if line.is_in(HEAD) && key.eq_ignore_ascii_case("Version") {
                if crate::leading_int(&value) > VERSION as i32 {
                    return Err(format!(
                        "its format is version {value}, and this release reads up to {VERSION}"
                    ));
                }
            } else if let Some(parts) = parts(bare).filter(|_| line.is_in(SETTINGS)) {
                let path = parts.join("|");
                if changes.values.len() < MOST_CHANGES {
                    let entry = changes.values.entry(path.to_ascii_lowercase()).or_insert((path, Vec::new()));
                    entry.1.extend((bare == key).then_some(value));
                }
            } else {
                let section = if line.is_in(SETTINGS) || line.is_in(HEAD) { "SECTION" } else { line.section };
                let key = bare.rsplit('|').next().unwrap_or_default();
                notes.push(format!(
                    "line {number} does nothing: a setting goes under [{SETTINGS}], as FILE.ini|{section}|{key}={value}"
                ));
            }
        }
        Ok((changes, notes))
    }

    /// The user's file, in UTF-8, with what differs from `before` written into it. Every other line stays as it is, so
    /// that neither a person's lines nor another process's are lost.
    pub fn written_into(&self, file: &[u8], before: &Self) -> String {
        let mut text = text_of(file);
        if !lines(&text).any(|line| line.is_in(HEAD)) {
            text = format!("[{HEAD}]\nVersion={VERSION}\n\n{text}");
        }
        if !lines(&text).any(|line| line.is_in(SETTINGS)) {
            text = format!("{}\n\n[{SETTINGS}]\n", text.trim_end());
        }
        // Each changed key's new lines, until they have been placed.
        let changed = self.values.iter().filter(|(folded, entry)| before.values.get(*folded) != Some(entry));
        let mut changed: BTreeMap<&String, Vec<String>> =
            changed.map(|(folded, (path, values))| (folded, lines_for(path, values))).collect();
        let (mut written, mut end_of_settings) = (Vec::new(), 0);
        for line in lines(&text) {
            let key = line.setting().filter(|_| line.is_in(SETTINGS)).map(|(key, _)| key);
            let folded = key
                .and_then(|key| Some(parts(key.trim_start_matches(REMOVED))?.join("|").to_ascii_lowercase()));
            match folded.and_then(|folded| changed.get_mut(&folded)) {
                Some(new) => written.append(new),
                None => written.push(line.text.to_owned()),
            }
            if line.is_in(SETTINGS) && !line.text.trim().is_empty() {
                end_of_settings = written.len();
            }
        }
        written.splice(end_of_settings..end_of_settings, changed.into_values().flatten());
        let end = if decode_text(file).contains("\r\n") { "\r\n" } else { "\n" };
        format!("\u{feff}{}{end}", written.join(end))
    }
}

fn text_of(bytes: &[u8]) -> String {
    decode_text(bytes).replace("\r\n", "\n").replace('\r', "\n")
}

fn parts(path: &str) -> Option<[&str; 3]> {
    path.split('|').map(str::trim).collect::<Vec<_>>().try_into().ok()
}

fn lines_for(path: &str, values: &[String]) -> Vec<String> {
    let line = |value: &String| {
        let quote = if value.trim().len() < value.len() || value.starts_with('"') { "\"" } else { "" };
        format!("{path}={quote}{}{quote}", value.replace(['\r', '\n'], " "))
    };
    if values.is_empty() { vec![format!("{REMOVED}{path}=")] } else { values.iter().map(line).collect() }
}

struct Line<'a> {
    text: &'a str,
    /// A heading is in its own section.
    section: &'a str,
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    text.lines().scan("SECTION", |section, text| {
        *section = heading(text).unwrap_or(section);
        Some(Line { text, section })
    })
}

fn heading(line: &str) -> Option<&str> {
    Some(line.trim().strip_prefix('[')?.split_once(']')?.0.trim())
}

impl Line<'_> {
    fn is_in(&self, section: &str) -> bool {
        self.section.eq_ignore_ascii_case(section)
    }

    /// Whether it is no blank, heading or comment.
    fn is_meant(&self) -> bool {
        let text = self.text.trim();
        !(text.is_empty()
            || heading(text).is_some()
            || text.starts_with([';', '#'])
            || text.starts_with("//"))
    }

    /// A value whose blanks matter is in quotes, so any others were typed by a person.
    fn setting(&self) -> Option<(String, String)> {
        let (key, value) = self.text.split_once('=').filter(|_| self.is_meant())?;
        let unquoted = value.trim().strip_prefix('"').and_then(|value| value.strip_suffix('"'));
        Some((key.trim().to_owned(), unquoted.unwrap_or(value.trim()).to_owned()))
    }
}

#[test]
fn version_1_is_read_and_written() {
    let sample = "\u{feff}[Wandwork]\nVersion=1\n\n[Settings]\ndefault.ini|A.B|List=one\ndefault.ini|A.B|List=\" tw\u{f6} \"\n\
        -default.ini|A.B|Old=\ndefuser.ini|Engine.Input|W=Jump | Fire\n";
    let (changes, notes) = Changes::parse(sample.as_bytes()).unwrap();
    assert_eq!((changes.written_into(b"", &Changes::default()), notes), (sample.to_owned(), vec![]));
    let mut ini = Ini::parse(b"[a.b]\nOld=1\nKept=2\nList=zero");
    changes.apply("Default.ini", &mut ini);
    assert_eq!(
        ini.section("A.B").collect::<Vec<_>>(),
        [("Kept", "2"), ("List", "one"), ("List", " tw\u{f6} ")]
    );
    assert!(Changes::parse(b"[Wandwork]\nVersion=2").unwrap_err().contains("version 2"));
}

#[test]
fn a_write_changes_only_its_own_lines() {
    let typed = "; mine\r\n[Wandwork]\r\nVersion=1\r\n[Settings]\r\n# jump\r\n  a.ini | S | One = 1\r\na.ini|S|Two=2 \r\n\r\n\
        [Engine.PlayerPawn]\r\nSpeed=9\r\noops\r\n";
    let (before, notes) = Changes::parse(typed.as_bytes()).unwrap();
    assert_eq!(
        notes,
        [
            "line 10 does nothing: a setting goes under [Settings], as FILE.ini|Engine.PlayerPawn|Speed=9",
            "line 11 has no `=`, and does nothing"
        ]
    );
    let mut after = before.clone();
    after.set("a.ini", "S", "One", &["5".to_owned()]);
    after.set("a.ini", "S", "New", &["6".to_owned()]);
    let expected =
        typed.replace("  a.ini | S | One = 1", "a.ini|S|One=5").replace("2 \r\n", "2 \r\na.ini|S|New=6\r\n");
    assert_eq!(after.written_into(typed.as_bytes(), &before), format!("\u{feff}{expected}"));
}
