//! Which languages an install has, by its numbered folders and its text files.

use std::collections::BTreeSet;

use super::Install;
use super::listing::Listing;
use crate::{Error, Ini};

/// English goes by either code.
pub(super) const ENGLISH: [&str; 2] = ["int", "eng"];

impl Install {
    /// The code of the language in use, such as `int` or `ger`.
    pub fn language(&self) -> &str {
        self.defaults.get("Engine.Engine", "Language").unwrap_or(ENGLISH[0])
    }

    /// The codes of the languages that the install has folders or text files for, in alphabetical order.
    pub fn languages(&self) -> Vec<String> {
        const OTHER_EXTENSIONS: [&str; 10] =
            ["ini", "dll", "exe", "ico", "log", "txt", "bmp", "lib", "pdb", "ucl"];
        let translations = self.files.keys().filter_map(|path| {
            let (stem, code) = path.strip_prefix("system/")?.rsplit_once('.')?;
            let has_original =
                ENGLISH.iter().any(|it| self.files.contains_key(&format!("system/{stem}.{it}")));
            // On a disc, `int` is what every language falls back on.
            let is_fallback = code == ENGLISH[0] && !self.folder_languages.is_empty();
            let is_code = code.len() == 3 && code.bytes().all(|letter| letter.is_ascii_lowercase());
            (is_code && has_original && !is_fallback && !OTHER_EXTENSIONS.contains(&code)).then_some(code)
        });
        let all = translations.chain(self.folder_languages.iter().map(String::as_str));
        let own = language_of(&self.defaults);
        all.chain([&*own]).map(str::to_owned).collect::<BTreeSet<_>>().into_iter().collect()
    }
}

/// Finds the item with this language code. Either code for English also matches the other.
pub(super) fn find_language<'a, T>(items: &'a [T], code: &str, code_of: fn(&T) -> &str) -> Option<&'a T> {
    let english = || items.iter().find(|item| ENGLISH.contains(&code) && ENGLISH.contains(&code_of(item)));
    items.iter().find(|item| code_of(item) == code).or_else(english)
}

pub(super) fn language_of(defaults: &Ini) -> String {
    let code = defaults.get("Engine.Engine", "Language").map(str::trim).filter(|code| !code.is_empty());
    code.unwrap_or(ENGLISH[0]).to_lowercase()
}

/// Lists each numbered folder of a disc's `System`, with the language code in its `Default.ini`. The number
/// itself does not tell the language.
pub(super) fn language_folders(all: &Listing) -> Result<Vec<(String, String)>, Error> {
    let inis = all.iter().filter_map(|(path, source)| {
        let number = path.strip_prefix("system/")?.strip_suffix("/default.ini")?;
        Some(source.read().map(|bytes| (number.to_owned(), language_of(&Ini::parse(&bytes)))))
    });
    inis.collect()
}
