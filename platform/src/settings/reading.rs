//! Reading `settings.toml` as a person may have typed it: a line that is wrong gets a note, and the rest applies.

use std::path::{Path, PathBuf};

use toml::{Table, Value};
use wandwork_engine::Key;
use wandwork_package::{decode_text, read_file};
use wandwork_script::did_you_mean;

use super::error::SettingsError;
use super::{FILE, Settings, VERSION};
use crate::Home;
use crate::controls::bindable_targets;

const MAX_FILE_BYTES: u64 = 1 << 20;
/// This many notes show that a file is wrong, without burying the window in them.
const MAX_NOTES: usize = 20;

/// Reads the file in any encoding. An absent file gives an empty text.
pub(super) fn read_text(path: &Path) -> Result<String, SettingsError> {
    match path.metadata() {
        Err(_) => Ok(String::new()),
        Ok(file) if !file.is_file() || file.len() > MAX_FILE_BYTES => Err(SettingsError::NotASmallFile),
        Ok(_) => Ok(decode_text(&read_file(path)?)),
    }
}

pub(super) fn normalize_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Fails if the text is not TOML, or was written by a later release.
pub(super) fn parse_table(text: &str) -> Result<Table, SettingsError> {
    let table: Table = text.parse().map_err(|error: toml::de::Error| {
        let line = error.span().map_or(1, |span| text[..span.start].split('\n').count());
        SettingsError::Syntax { line, error }
    })?;
    match table.get("version").and_then(Value::as_integer) {
        Some(version) if version > VERSION.into() => Err(SettingsError::LaterVersion(version)),
        _ => Ok(table),
    }
}

/// Returns `table` without its invalid values, and adds a note for each. A value is checked by parsing a settings file
/// that holds nothing else: `nest` wraps a table in the sections that enclose this one, and `path` is their dotted
/// name.
fn keep_valid(table: Table, path: &str, nest: &dyn Fn(Table) -> Table, notes: &mut Vec<String>) -> Table {
    let mut kept = Table::new();
    for (key, value) in table {
        let name = format!("{path}{key}");
        let file_with_only = |value: Value| nest(Table::from_iter([(key.clone(), value)]));
        // An unknown section gets one note as a whole, so only a known one is looked into.
        let is_section =
            value.is_table() && Settings::from_table(file_with_only(Table::new().into())).is_ok();
        let value = match value {
            Value::Table(inner) if is_section => {
                keep_valid(inner, &format!("{name}."), &|inner| file_with_only(inner.into()), notes).into()
            }
            Value::Array(items) if items.iter().all(Value::is_table) => {
                let nest = |inner: Table| file_with_only(vec![inner].into());
                let items = items.into_iter().filter_map(|item| item.try_into().ok());
                items
                    .map(|item| keep_valid(item, &format!("{name}."), &nest, notes))
                    .collect::<Vec<_>>()
                    .into()
            }
            other => other,
        };
        match Settings::from_table(file_with_only(value.clone())) {
            Ok(_) => _ = kept.insert(key, value),
            Err(cause) => notes.push(format!("{name} does nothing: {cause}")),
        }
    }
    kept
}

/// Renames an unusable file to a free name, and returns that name if the rename worked.
fn set_aside(path: &Path, home: &Home) -> Option<PathBuf> {
    let aside = home.new_file("", "settings-set-aside", "toml").ok()?;
    if std::fs::rename(path, &aside).is_err() {
        _ = std::fs::remove_file(aside);
        return None;
    }
    Some(aside)
}

impl Settings {
    /// Reads the settings, and returns a note for each line that has no effect. A file that cannot be used at all is
    /// renamed, so that it is not overwritten, and the defaults are returned.
    pub fn load(home: &Home) -> (Self, Vec<String>) {
        let path = home.join(FILE);
        let cause = match read_text(&path).and_then(|text| Self::parse(&text)) {
            Ok((settings, notes)) => {
                let notes = notes.iter().take(MAX_NOTES).map(|note| format!("{}: {note}", path.display()));
                return (settings, notes.collect());
            }
            Err(cause) => cause,
        };
        let outcome = match set_aside(&path, home) {
            Some(aside) => format!("It is kept as {}, and the usual settings are used", aside.display()),
            None => "The usual settings are used".to_owned(),
        };
        (Self::default(), vec![format!("{}: {cause}. {outcome}", path.display())])
    }

    pub(super) fn parse(text: &str) -> Result<(Self, Vec<String>), SettingsError> {
        let mut notes = Vec::new();
        let table = parse_table(&normalize_line_ends(text))?;
        let settings = Self::from_table(keep_valid(table, "", &|table| table, &mut notes))?;
        notes.extend(settings.notes_on_unknown_targets());
        Ok((settings, notes))
    }

    fn from_table(table: Table) -> Result<Self, SettingsError> {
        let settings: Self = table.try_into().map_err(SettingsError::Mismatch)?;
        let Self { display, sound, controls, .. } = &settings;
        // The renderer clamps these values. But NaN differs from itself, so the settings would seem changed, and be
        // saved, in every frame.
        if [display.field_of_view, display.brightness.unwrap_or_default(), display.render_scale]
            .iter()
            .any(|it| it.is_nan())
        {
            return Err(SettingsError::NotANumber);
        }
        let numbers = [(sound.volume, 1.0), (controls.mouse_speed, 10.0), (controls.stick_speed, 10.0)];
        if let Some(&(_, max)) = numbers.iter().find(|(value, max)| !(0.0..=*max).contains(value)) {
            return Err(SettingsError::OutOfRange { max });
        }
        if let Some(name) = controls.keys.keys().find(|name| Key::from_name(name).is_none()) {
            let hint = did_you_mean(name, key_names()).unwrap_or_default();
            return Err(SettingsError::UnknownKey { name: name.clone(), hint });
        }
        Ok(settings)
    }

    /// Returns a note for each binding whose target is unknown. The binding stays in force, since the target may be one
    /// of a game's own aliases.
    fn notes_on_unknown_targets(&self) -> Vec<String> {
        let keys = self.controls.keys.iter().map(|(key, target)| (format!("keys.{key}"), target));
        let buttons = self.controls.pad.iter().map(|(button, target)| (format!("pad.{button:?}"), target));
        let known = || bindable_targets().chain(key_names());
        let is_unknown =
            |target: &str| !target.is_empty() && !known().any(|name| name.eq_ignore_ascii_case(target));
        let notes = keys.chain(buttons).filter(|(_, target)| is_unknown(target)).map(|(name, target)| {
            let hint = did_you_mean(target, known()).unwrap_or_default();
            format!("controls.{name} does nothing unless the game has an alias {target}{hint}")
        });
        notes.collect()
    }
}

fn key_names() -> impl Iterator<Item = &'static str> {
    (0..=u8::MAX).map(|code| Key::from_code(code).name())
}
