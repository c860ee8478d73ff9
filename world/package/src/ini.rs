//! Unreal's ini format, which localisation files share.

use rustc_hash::FxHashMap;

/// An ini or localisation file. Sections and keys ignore case; a repeated key keeps every value.
#[derive(Clone, Debug, Default)]
pub struct Ini {
    /// Each section's lines, by its lower-case name.
    sections: FxHashMap<String, Vec<(String, String)>>,
    revision: u64,
}

impl PartialEq for Ini {
    fn eq(&self, other: &Self) -> bool {
        self.sections == other.sections
    }
}

impl Ini {
    /// Parses a file of settings. A comment may stand on its own line, or follow a heading or a value.
    pub fn parse(bytes: &[u8]) -> Self {
        Self::parse_with(bytes, |_, value| unquoted(without_comment(value).trim()))
    }

    /// Parses a file of translated texts. A text keeps its blanks, and may hold a comment's marks as prose does.
    pub fn parse_texts(bytes: &[u8]) -> Self {
        Self::parse_with(bytes, |key, value| {
            let text = before_spaced_comment(value);
            match text.trim_ascii() {
                quoted if unquoted(quoted) != quoted => unquoted(quoted),
                // The form `Key = value` shows that a person typed the blanks.
                trimmed if key.ends_with([' ', '\t']) => trimmed,
                _ => text,
            }
        })
    }

    fn parse_with(bytes: &[u8], read_value: for<'a> fn(&str, &'a str) -> &'a str) -> Self {
        let mut ini = Self::default();
        let mut section = None;
        for line in crate::decode_text(bytes).split(['\r', '\n']).filter(|line| !is_comment(line)) {
            if let Some(name) = heading(line) {
                section = Some(ini.sections.entry(name.to_ascii_lowercase()).or_default());
            } else if let (Some(section), Some((key, value))) = (&mut section, line.split_once('=')) {
                section.push((key.trim().to_owned(), read_value(key, value).to_owned()));
            }
        }
        ini
    }

    /// A section's keys and values, in file order.
    pub fn section(&self, section: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> + use<'_> {
        let lines = self.sections.get(&section.to_ascii_lowercase()).into_iter().flatten();
        lines.map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The sections' names, in lower case and in no order.
    pub fn section_names(&self) -> impl Iterator<Item = &str> {
        self.sections.keys().map(String::as_str)
    }

    /// Every value of a key, in file order.
    pub fn all<'a, 'k>(
        &'a self,
        section: &str,
        key: &'k str,
    ) -> impl DoubleEndedIterator<Item = &'a str> + use<'a, 'k> {
        self.section(section).filter(move |(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value)
    }

    /// A key's last value.
    pub fn get(&self, section: &str, key: &str) -> Option<&str> {
        self.all(section, key).next_back()
    }

    /// A number that grows with every change, so that a caller can cache what it has read.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// A CRC-32 of the keys and values. It does not depend on formatting or on the order of the sections.
    pub fn checksum(&self) -> u32 {
        let mut sections: Vec<_> = self.sections.iter().collect();
        sections.sort();
        let lines = sections.iter().flat_map(|(name, lines)| lines.iter().map(move |line| (name, line)));
        let text: String = lines.map(|(name, (key, value))| format!("[{name}]{key}={value}\n")).collect();
        crc32fast::hash(text.as_bytes())
    }

    /// Replaces every value of a key. With no values, removes it.
    pub fn set(&mut self, section: &str, key: &str, values: impl IntoIterator<Item = String>) {
        self.revision += 1;
        let lines = self.sections.entry(section.to_ascii_lowercase()).or_default();
        lines.retain(|(name, _)| !name.eq_ignore_ascii_case(key));
        lines.extend(values.into_iter().map(|value| (key.to_owned(), value)));
    }
}

fn is_comment(text: &str) -> bool {
    [";", "#", "//"].iter().any(|mark| text.trim_start().starts_with(mark))
}

fn heading(line: &str) -> Option<&str> {
    // A name may hold brackets, as the names of maps do.
    let inner = line.trim().strip_prefix('[')?;
    let ends = |&(end, _): &(usize, &str)| inner[end + 1..].is_empty() || is_comment(&inner[end + 1..]);
    inner.match_indices(']').find(ends).map(|(end, _)| inner[..end].trim())
}

/// Cuts a value where a comment starts outside quotes. A mark must stand apart from the value, since values hold
/// addresses, lists and labels: a semicolon has a blank before it, and the other marks have one on each side.
fn without_comment(value: &str) -> &str {
    let mut is_quoted = false;
    let starts_comment = |&(at, character): &(usize, char)| {
        is_quoted ^= character == '"';
        let rest = &value[at + character.len_utf8()..];
        !is_quoted
            && character.is_whitespace()
            && [";", "# ", "// "].iter().any(|mark| rest.starts_with(mark))
    };
    value.char_indices().find(starts_comment).map_or(value, |(at, _)| &value[..at])
}

/// Cuts a translated text at a comment that is set off by a tab or by two blanks. French puts one before a semicolon.
fn before_spaced_comment(value: &str) -> &str {
    let kept = without_comment(value);
    let is_set_off =
        kept.len() < value.len() && (kept.ends_with([' ', '\t']) || value[kept.len()..].starts_with('\t'));
    if is_set_off { kept.trim_ascii_end() } else { value }
}

fn unquoted(value: &str) -> &str {
    value.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(value)
}

#[test]
fn settings_as_people_type_them_are_those_of_a_clean_file() {
    let clean =
        "[A]\nOne=1\nMap=Hall.unr#Door\nWeb=http://x/\nList=a;b\nSay=\" a ; b\"\nNone=\n[DM-Deck][]\nTwo=2";
    let typed = "; mine\n [ A ] ; first\n\tOne =\u{a0}1 ;was 2\n# One=3\n// One=4\nMap= Hall.unr#Door  # start\n\
        Web=http://x/ // site\nList=a;b \nSay = \" a ; b\" ; said\nNone= ; empty\n;[B]\n[DM-Deck][]# map\nTwo=2";
    let ini = Ini::parse(typed.as_bytes());
    assert_eq!(ini, Ini::parse(clean.as_bytes()));
    let values: Vec<_> = ini.section("a").chain(ini.section("DM-Deck][")).map(|(_, value)| value).collect();
    assert_eq!(values, ["1", "Hall.unr#Door", "http://x/", "a;b", " a ; b", "", "2"]);
}

#[test]
fn sections_continue_and_the_last_value_wins() {
    let ini = Ini::parse_texts(
        b"Stray=1\n[A]\r\nPath=x\nno equals\n[B]\rText=\" a=b; \"\n [a] \nPATH = y \n;Off=1\nNoted=x  # checked\nTail=z ; y ",
    );
    assert_eq!(ini.all("a", "path").collect::<Vec<_>>(), ["x", "y"]);
    assert_eq!(ini.get("A", "Path"), Some("y"));
    assert_eq!(ini.get("b", "text"), Some(" a=b; "));
    assert_eq!(ini.get("A", "Tail"), Some("z ; y "));
    assert_eq!([ini.get("A", "Off"), ini.get("A", "Noted")], [None, Some("x")]);
}
