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
    /// Parses a file's bytes. As in the games, there are no comments, and lines without `=` are dropped.
    pub fn parse(bytes: &[u8]) -> Self {
        let mut ini = Self::default();
        let mut section = None;
        for line in crate::decode_text(bytes).split(['\r', '\n']) {
            if let Some(name) = line.trim().strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
                section = Some(ini.sections.entry(name.trim().to_ascii_lowercase()).or_default());
            } else if let (Some(section), Some((key, value))) = (&mut section, line.split_once('=')) {
                // Blanks can matter in a translated text, so they are trimmed only where `Key = value` shows
                // that a person typed them.
                let value = if key.ends_with([' ', '\t']) { value.trim_ascii() } else { value };
                let unquoted = value.trim_ascii().strip_prefix('"').and_then(|value| value.strip_suffix('"'));
                section.push((key.trim().to_owned(), unquoted.unwrap_or(value).to_owned()));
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

#[test]
fn sections_continue_and_the_last_value_wins() {
    let ini = Ini::parse(
        b"Stray=1\n[A]\r\nPath=x\nno equals\n[B]\rText=\" a=b; \"\n [a] \nPATH = y \n;Off=1\nTail=z ",
    );
    assert_eq!(ini.all("a", "path").collect::<Vec<_>>(), ["x", "y"]);
    assert_eq!(ini.get("A", "Path"), Some("y"));
    assert_eq!(ini.get("b", "text"), Some(" a=b; "));
    assert_eq!(ini.get("A", "Tail"), Some("z "));
    assert_eq!(ini.get("A", "Off"), None);
}
