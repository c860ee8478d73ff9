//! Writing into `settings.toml` only what has changed, so that a person's lines and another process's stay.

use toml::{Table, Value};
use toml_edit::{ArrayOfTables, DocumentMut, Item, TableLike};
use wandwork_package::{FolderLock, write_file};

use super::reading::{read_text, table_of, with_line_feeds};
use super::{FILE, GameChoice, Settings, VERSION};
use crate::{Error, Home};

fn table(value: &impl serde::Serialize) -> Result<Table, String> {
    Table::try_from(value).map_err(|error| error.to_string())
}

/// Makes the changes from `old` to `new`. A value keeps the comments around it.
fn edit(file: &mut dyn TableLike, old: &Table, new: &Table) {
    old.keys().filter(|key| !new.contains_key(*key)).for_each(|key| _ = file.remove(key));
    for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
        let item = file.entry(key).or_insert(Item::None);
        if let Value::Table(inner) = value {
            if !item.is_table_like() {
                let mut section = toml_edit::Table::new();
                section.set_implicit(true);
                *item = section.into();
            }
            if let Some(section) = item.as_table_like_mut() {
                edit(section, &old.get(key).and_then(Value::as_table).cloned().unwrap_or_default(), inner);
            }
        } else if let Ok(mut value) = value.to_string().parse::<toml_edit::Value>() {
            *value.decor_mut() = item.as_value().map(|old| old.decor().clone()).unwrap_or_default();
            *item = value.into();
        }
    }
}

/// Games go by their paths, since choosing one moves it to the front.
fn edit_games(file: &mut DocumentMut, old: &[GameChoice], new: &[GameChoice]) -> Result<(), String> {
    let (key, listed) = file.remove_entry("games").unzip();
    let listed = listed.and_then(|games| games.into_array_of_tables().ok());
    let mut games: Vec<toml_edit::Table> = listed.into_iter().flatten().collect();
    let first_place = games.first().and_then(toml_edit::Table::position);
    let is_of = |table: &toml_edit::Table, game: &GameChoice| {
        table.get("path").and_then(Item::as_str) == game.path.as_ref().and_then(|path| path.to_str())
    };
    games.retain(|table| {
        new.iter().any(|game| is_of(table, game)) || !old.iter().any(|game| is_of(table, game))
    });
    for game in new {
        let known = games.iter().position(|table| is_of(table, game));
        let before = old.iter().find(|old| old.path == game.path).filter(|_| known.is_some());
        let place = known.unwrap_or(games.len());
        games.resize_with(games.len().max(place + 1), toml_edit::Table::new);
        edit(&mut games[place], &table(before.unwrap_or(&GameChoice::default()))?, &table(game)?);
    }
    if let Some(place) = new.first().and_then(|chosen| games.iter().position(|table| is_of(table, chosen))) {
        games[..=place].rotate_right(1);
    }
    // The first release wrote `games = []`, and a comment above that belongs to its key.
    let comment =
        key.as_ref().and_then(|key| key.leaf_decor().prefix()?.as_str()).filter(|text| text.contains('#'));
    if let Some((comment, first)) = comment.zip(games.first_mut()) {
        first.decor_mut().set_prefix(format!("\n{comment}"));
    }
    games.iter_mut().for_each(|table| table.set_position(first_place.or(Some(isize::MAX))));
    file.insert("games", ArrayOfTables::from_iter(games).into());
    Ok(())
}

impl Settings {
    /// The file is read again first, since a person or another process may have changed it.
    pub(crate) fn save_changes(&self, old: &Self, home: &Home) -> Result<(), Error> {
        let (_lock, path) = (FolderLock::acquire(&home.join(""))?, home.join(FILE));
        let text = read_text(&path).and_then(|text| self.written_into(&text, old));
        Ok(write_file(
            &path,
            text.map_err(|cause| wandwork_package::Error::file(path.display(), cause))?.as_bytes(),
        )?)
    }

    fn written_into(&self, typed: &str, old: &Self) -> Result<String, String> {
        let text = with_line_feeds(typed);
        table_of(&text)?;
        let mut file: DocumentMut =
            text.parse().map_err(|error: toml_edit::TomlError| error.message().to_owned())?;
        file.entry("version").or_insert(toml_edit::value(i64::from(VERSION)));
        let without_games = |settings: &Self| table(&Self { games: Vec::new(), ..settings.clone() });
        edit(file.as_table_mut(), &without_games(old)?, &without_games(self)?);
        if old.games != self.games {
            edit_games(&mut file, &old.games, &self.games)?;
        }
        Ok(file.to_string().replace('\n', if typed.contains("\r\n") { "\r\n" } else { "\n" }))
    }
}
