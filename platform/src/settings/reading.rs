//! Reading `settings.toml` as a person may have typed it: a line that is wrong gets a note, and the rest applies.

use std::path::Path;

use toml::{Table, Value};
use wandwork_engine::Key;
use wandwork_package::{decode_text, read_file};
use wandwork_script::did_you_mean;

use super::{FILE, Settings, VERSION};
use crate::Home;
use crate::controls::offered;

const LARGEST: u64 = 1 << 20;
/// Enough to show that a file is wrong, without burying the window in notes.
const MOST_NOTES: usize = 20;

/// It is empty if there is no such file.
pub(super) fn read_text(path: &Path) -> Result<String, String> {
    match path.metadata() {
        Err(_) => Ok(String::new()),
        Ok(file) if !file.is_file() || file.len() > LARGEST => Err("not a file of at most 1 MiB".into()),
        Ok(_) => Ok(decode_text(&read_file(path).map_err(|error| error.to_string())?)),
    }
}

pub(super) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// It fails for what is no TOML, or is of a later release.
pub(super) fn table_of(text: &str) -> Result<Table, String> {
    let table: Table = text.parse().map_err(|error: toml::de::Error| {
        let line = error.span().map_or(1, |span| text[..span.start].split('\n').count());
        format!("line {line}: {}", error.message())
    })?;
    match table.get("version").and_then(Value::as_integer) {
        Some(version) if version > VERSION.into() => {
            Err(format!("it is of version {version}, and this program reads {VERSION}"))
        }
        _ => Ok(table),
    }
}

/// Leaves out each value that is wrong, with a note. `nest` puts a table where this one lies in the file.
fn sift(table: Table, path: &str, nest: &dyn Fn(Table) -> Table, notes: &mut Vec<String>) -> Table {
    let mut kept = Table::new();
    for (key, value) in table {
        let (name, alone) =
            (format!("{path}{key}"), |value: Value| nest(Table::from_iter([(key.clone(), value)])));
        let value = match value {
            Value::Table(inner) if Settings::from_table(alone(Table::new().into())).is_ok() => {
                sift(inner, &format!("{name}."), &|inner| alone(inner.into()), notes).into()
            }
            Value::Array(items) if items.iter().all(Value::is_table) => {
                let nest = |inner: Table| alone(vec![inner].into());
                let items = items.into_iter().filter_map(|item| item.try_into().ok());
                items.map(|item| sift(item, &format!("{name}."), &nest, notes)).collect::<Vec<_>>().into()
            }
            other => other,
        };
        match Settings::from_table(alone(value.clone())) {
            Ok(_) => _ = kept.insert(key, value),
            Err(cause) => notes.push(format!("{name} does nothing: {cause}")),
        }
    }
    kept
}

impl Settings {
    /// Never fails. It also gives a note for each line that has no effect. A file that cannot be used at all is set
    /// aside.
    pub fn load(home: &Home) -> (Self, Vec<String>) {
        let path = home.join(FILE);
        let cause = match read_text(&path).and_then(|text| Self::parse(&text)) {
            Ok((settings, notes)) => {
                return (
                    settings,
                    notes.iter().take(MOST_NOTES).map(|note| format!("{}: {note}", path.display())).collect(),
                );
            }
            Err(cause) => cause,
        };
        let moved = home.new_file("", "settings-set-aside", "toml").ok().filter(|aside| {
            std::fs::rename(&path, aside).inspect_err(|_| _ = std::fs::remove_file(aside)).is_ok()
        });
        let fate =
            moved.map(|aside| format!("It is kept as {}, and t", aside.display())).unwrap_or("T".into());
        (Self::default(), vec![format!("{}: {cause}. {fate}he usual settings are used", path.display())])
    }

    pub(super) fn parse(text: &str) -> Result<(Self, Vec<String>), String> {
        let mut notes = Vec::new();
        let settings =
            Self::from_table(sift(table_of(&with_line_feeds(text))?, "", &|table| table, &mut notes))?;
        notes.extend(settings.doubtful_targets());
        Ok((settings, notes))
    }

    fn from_table(table: Table) -> Result<Self, String> {
        let settings: Self = table.try_into().map_err(|error: toml::de::Error| error.message().to_owned())?;
        let Self { display, sound, controls, .. } = &settings;
        // The renderer bounds these, but NaN differs from itself and would be saved anew in every frame.
        if [display.field_of_view, display.brightness.unwrap_or_default(), display.render_scale]
            .iter()
            .any(|it| it.is_nan())
        {
            return Err("it must be a number".to_owned());
        }
        let numbers = [(sound.volume, 1.0), (controls.mouse_speed, 10.0), (controls.stick_speed, 10.0)];
        if let Some((_, most)) = numbers.iter().find(|(value, most)| !(0.0..=*most).contains(value)) {
            return Err(format!("it must be from 0 to {most}"));
        }
        if let Some(name) = controls.keys.keys().find(|name| Key::from_name(name).is_none()) {
            return Err(format!(
                "there is no key {name}{}",
                did_you_mean(name, key_names()).unwrap_or_default()
            ));
        }
        Ok(settings)
    }

    /// Such a word may be one of a game's own aliases, so it stays in force.
    fn doubtful_targets(&self) -> Vec<String> {
        let keys = self.controls.keys.iter().map(|(key, target)| (format!("keys.{key}"), target));
        let buttons = self.controls.pad.iter().map(|(button, target)| (format!("pad.{button:?}"), target));
        let known = || offered().chain(key_names());
        let is_doubtful =
            |target: &str| !target.is_empty() && !known().any(|name| name.eq_ignore_ascii_case(target));
        let notes = keys.chain(buttons).filter(|(_, target)| is_doubtful(target)).map(|(name, target)| {
            let hint = did_you_mean(target, known()).unwrap_or_default();
            format!("controls.{name} does nothing unless the game has an alias {target}{hint}")
        });
        notes.collect()
    }
}

fn key_names() -> impl Iterator<Item = &'static str> {
    (0..=u8::MAX).map(|code| Key::from_code(code).name())
}
