//! Writes only the changes into `settings.toml`, so that hand-written lines and another process's changes survive.

use toml::{Table, Value};
use toml_edit::{ArrayOfTables, DocumentMut, Item, TableLike};
use wandwork_package::{FolderLock, write_file};

use super::error::SettingsError;
use super::reading::{normalize_line_ends, parse_table, read_text};
use super::{FILE, GameChoice, Settings, VERSION};
use crate::{Error, Home};

fn table(value: &impl serde::Serialize) -> Result<Table, SettingsError> {
    Ok(Table::try_from(value)?)
}

/// Applies to `file` the differences between `old` and `new`. A changed value keeps the comments around it.
fn apply_changes(file: &mut dyn TableLike, old: &Table, new: &Table) {
    for key in old.keys().filter(|key| !new.contains_key(*key)) {
        file.remove(key);
    }
    for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
        let item = file.entry(key).or_insert(Item::None);
        if let Value::Table(inner) = value {
            if !item.is_table_like() {
                let mut section = toml_edit::Table::new();
                section.set_implicit(true);
                *item = section.into();
            }
            if let Some(section) = item.as_table_like_mut() {
                apply_changes(
                    section,
                    &old.get(key).and_then(Value::as_table).cloned().unwrap_or_default(),
                    inner,
                );
            }
        } else if let Ok(mut value) = value.to_string().parse::<toml_edit::Value>() {
            *value.decor_mut() = item.as_value().map(|old| old.decor().clone()).unwrap_or_default();
            *item = value.into();
        }
    }
}

/// Applies the differences in the list of games. Games are matched by path and not by index, since choosing one moves
/// it to the front.
fn apply_game_changes(
    file: &mut DocumentMut,
    old: &[GameChoice],
    new: &[GameChoice],
) -> Result<(), SettingsError> {
    let (key, listed) = file.remove_entry("games").unzip();
    let listed = listed.and_then(|games| games.into_array_of_tables().ok());
    let mut games: Vec<toml_edit::Table> = listed.into_iter().flatten().collect();
    let first_position = games.first().and_then(toml_edit::Table::position);
    let describes = |table: &toml_edit::Table, game: &GameChoice| {
        table.get("path").and_then(Item::as_str) == game.path.as_ref().and_then(|path| path.to_str())
    };
    // A game in neither list was added by another process, and stays.
    games.retain(|table| {
        new.iter().any(|game| describes(table, game)) || !old.iter().any(|game| describes(table, game))
    });
    for game in new {
        let known = games.iter().position(|table| describes(table, game));
        let before = old.iter().find(|old| old.path == game.path).filter(|_| known.is_some());
        let index = known.unwrap_or(games.len());
        if known.is_none() {
            games.push(toml_edit::Table::new());
        }
        apply_changes(&mut games[index], &table(before.unwrap_or(&GameChoice::default()))?, &table(game)?);
    }
    // The chosen game moves to the front, and takes its comments with it.
    if let Some(index) =
        new.first().and_then(|chosen| games.iter().position(|table| describes(table, chosen)))
    {
        games[..=index].rotate_right(1);
    }
    // The first release wrote `games = []`, and a comment above that belongs to its key.
    let comment =
        key.as_ref().and_then(|key| key.leaf_decor().prefix()?.as_str()).filter(|text| text.contains('#'));
    if let Some((comment, first)) = comment.zip(games.first_mut()) {
        first.decor_mut().set_prefix(format!("\n{comment}"));
    }
    for table in &mut games {
        table.set_position(first_position.or(Some(isize::MAX)));
    }
    file.insert("games", ArrayOfTables::from_iter(games).into());
    Ok(())
}

impl Settings {
    /// Saves what differs from `old`. The file is read again first, since a person or another process may have changed
    /// it.
    pub(crate) fn save_changes(&self, old: &Self, home: &Home) -> Result<(), Error> {
        let _lock = FolderLock::acquire(&home.join(""))?;
        let path = home.join(FILE);
        let text = read_text(&path).and_then(|text| self.edited_text(&text, old));
        let text = text.map_err(|cause| wandwork_package::Error::file(path.display(), cause))?;
        Ok(write_file(&path, text.as_bytes())?)
    }

    fn edited_text(&self, original: &str, old: &Self) -> Result<String, SettingsError> {
        let text = normalize_line_ends(original);
        // A file that is broken, or of a later release, is never written over.
        parse_table(&text)?;
        let mut file: DocumentMut = text.parse()?;
        file.entry("version").or_insert(toml_edit::value(i64::from(VERSION)));
        let without_games = |settings: &Self| table(&Self { games: Vec::new(), ..settings.clone() });
        apply_changes(file.as_table_mut(), &without_games(old)?, &without_games(self)?);
        if old.games != self.games {
            apply_game_changes(&mut file, &old.games, &self.games)?;
        }
        Ok(file.to_string().replace('\n', if original.contains("\r\n") { "\r\n" } else { "\n" }))
    }
}
