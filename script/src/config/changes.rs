//! The settings that differ from those that a game ships with.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wandwork_package::{Ini, decode_text};

const VERSION: u32 = 1;
/// The limit on changed keys. A real game has a few hundred.
const MAX_CHANGES: usize = 65_536;
/// The prefix that marks a key as removed in the user's file.
const REMOVED: char = '-';
const HEADER_SECTION: &str = "Wandwork";
const SETTINGS_SECTION: &str = "Settings";

/// What scripts and the console have changed in the ini files, which themselves are never written.
///
/// The serialized form is a stored format: renaming the field would lose data.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changes {
    /// Maps `file|section|key` in lower case to that path as it was spelled, and to the key's values.
    values: BTreeMap<String, (String, Vec<String>)>,
}

/// The error for a settings file that a later release wrote.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("its format is version {version}, and this release reads up to {}", VERSION)]
#[non_exhaustive]
pub struct NewerSettings {
    /// The file's `Version`, as it is written there.
    pub version: String,
}

impl Changes {
    /// Records a key's values, and returns whether that changed anything.
    pub(super) fn set(&mut self, file: &str, section: &str, key: &str, values: &[String]) -> bool {
        let path = format!("{file}|{section}|{key}");
        let is_storable = path.matches('|').count() == 2
            && !path.contains(['=', '\r', '\n'])
            && !path.starts_with([REMOVED, '[']);
        let folded = path.to_ascii_lowercase();
        let has_room = self.values.len() < MAX_CHANGES || self.values.contains_key(&folded);
        is_storable
            && has_room
            && self.values.insert(folded, (path, values.to_vec())).is_none_or(|old| old.1 != values)
    }

    /// Applies the changes to one file. `file` is its shipped name, such as `default.ini`.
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

    /// Parses the user's file, with a note for each line that has no effect. Fails if a later release wrote
    /// the file.
    pub fn parse(bytes: &[u8]) -> Result<(Self, Vec<String>), NewerSettings> {
        let (text, mut changes, mut notes) = (text_of(bytes), Self::default(), Vec::new());
        for (line, number) in lines(&text).zip(1..) {
            let Some((key, value)) = line.setting() else {
                notes.extend(
                    line.has_content().then(|| format!("line {number} has no `=`, and does nothing")),
                );
                continue;
            };
            let bare = key.strip_prefix(REMOVED).unwrap_or(&key);
            if line.is_in(HEADER_SECTION) && key.eq_ignore_ascii_case("Version") {
                if crate::leading_int(&value) > VERSION as i32 {
                    return Err(NewerSettings { version: value });
                }
            } else if let Some(parts) = parts(bare).filter(|_| line.is_in(SETTINGS_SECTION)) {
                let path = parts.join("|");
                if changes.values.len() < MAX_CHANGES {
                    let entry = changes.values.entry(path.to_ascii_lowercase()).or_insert((path, Vec::new()));
                    if bare == key {
                        entry.1.push(value);
                    }
                }
            } else {
                let section = if line.is_in(SETTINGS_SECTION) || line.is_in(HEADER_SECTION) {
                    "SECTION"
                } else {
                    line.section
                };
                let key = bare.rsplit('|').next().unwrap_or_default();
                notes.push(format!(
                    "line {number} does nothing: a setting goes under [{SETTINGS_SECTION}], as FILE.ini|{section}|{key}={value}"
                ));
            }
        }
        Ok((changes, notes))
    }

    /// Returns the user's file, in UTF-8, with the changes since `before` written into it. Every other line
    /// stays as it is, so that lines added by a person or by another process are not lost.
    pub fn written_into(&self, file: &[u8], before: &Self) -> String {
        let mut text = text_of(file);
        if !lines(&text).any(|line| line.is_in(HEADER_SECTION)) {
            text = format!("[{HEADER_SECTION}]\nVersion={VERSION}\n\n{text}");
        }
        if !lines(&text).any(|line| line.is_in(SETTINGS_SECTION)) {
            text = format!("{}\n\n[{SETTINGS_SECTION}]\n", text.trim_end());
        }
        // The new lines of each changed key. They move to `written` where the key's first old line stood.
        let changed = self.values.iter().filter(|(folded, entry)| before.values.get(*folded) != Some(entry));
        let mut changed: BTreeMap<&String, Vec<String>> =
            changed.map(|(folded, (path, values))| (folded, lines_for(path, values))).collect();
        let (mut written, mut end_of_settings) = (Vec::new(), 0);
        for line in lines(&text) {
            let key = line.setting().filter(|_| line.is_in(SETTINGS_SECTION)).map(|(key, _)| key);
            let folded = key
                .and_then(|key| Some(parts(key.trim_start_matches(REMOVED))?.join("|").to_ascii_lowercase()));
            match folded.and_then(|folded| changed.get_mut(&folded)) {
                Some(new) => written.append(new),
                None => written.push(line.text.to_owned()),
            }
            if line.is_in(SETTINGS_SECTION) && !line.text.trim().is_empty() {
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

/// A line of the user's file.
struct Line<'a> {
    text: &'a str,
    /// The section that the line is in. A heading counts as part of the section that it opens.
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

    /// Whether the line is meant as a setting, being neither blank nor a heading nor a comment.
    fn has_content(&self) -> bool {
        let text = self.text.trim();
        !(text.is_empty()
            || heading(text).is_some()
            || text.starts_with([';', '#'])
            || text.starts_with("//"))
    }

    /// The line's key and value. Blanks outside quotes are dropped, since a value whose blanks matter is
    /// written in quotes.
    fn setting(&self) -> Option<(String, String)> {
        let (key, value) = self.text.split_once('=').filter(|_| self.has_content())?;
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
    let error = Changes::parse(b"[Wandwork]\nVersion=2").unwrap_err();
    assert_eq!(error.to_string(), "its format is version 2, and this release reads up to 1");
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
