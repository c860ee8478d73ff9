//! `--watch`: fields, tick by tick. Actors come and go, so the columns are known only at the end.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use wandwork_engine::{Error, Game};

/// Bounds the table's memory, at about a gigabyte.
const MAX_CELLS: usize = 5_000_000;

/// An `Actor.Field` from the command line, whose actors may come and go.
pub(super) struct Field {
    path: String,
    /// Whether it has had a value.
    is_seen: bool,
    /// Whether its first part is known not to be misspelt.
    is_awaited: bool,
}

impl Field {
    pub(super) fn new(path: &str) -> Self {
        Self { path: path.trim().to_owned(), is_seen: false, is_awaited: false }
    }

    /// Each actor's full path and value. Fails on a name that no actor can come to have, or a field that the first lacks.
    pub(super) fn read(&mut self, game: &mut Game) -> Result<Vec<(String, String)>> {
        match game.watch(&self.path) {
            Ok(values) => {
                self.is_seen = true;
                Ok(values)
            }
            Err(_) if self.is_seen => Ok(Vec::new()),
            Err(Error::UnknownActor(name)) if self.is_awaited || game.may_come_to_exist(&name) => {
                self.is_awaited = true;
                Ok(Vec::new())
            }
            Err(error) => Err(error.into()),
        }
    }

    /// The path, if it has never had a value.
    pub(super) fn unseen(&self) -> Option<&str> {
        (!self.is_seen).then_some(&self.path)
    }
}

#[derive(Default)]
pub(super) struct Watch {
    fields: Vec<Field>,
    /// Each `Actor.Field` that has been seen, with its place in a row.
    columns: HashMap<String, usize>,
    /// The time and the values at the start, and then after each tick.
    rows: Vec<(f64, Vec<Option<String>>)>,
}

impl Watch {
    pub(super) fn new(paths: &[String]) -> Self {
        Self { fields: paths.iter().map(|path| Field::new(path)).collect(), ..Self::default() }
    }

    pub(super) fn unseen(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().filter_map(Field::unseen)
    }

    pub(super) fn sample(&mut self, game: &mut Game, time: f64) -> Result<()> {
        if self.fields.is_empty() {
            return Ok(());
        }
        let mut row = Vec::new();
        for field in &mut self.fields {
            for (name, value) in field.read(game)? {
                let next = self.columns.len();
                let column = *self.columns.entry(name).or_insert(next);
                row.resize(self.columns.len(), None);
                row[column] = Some(value);
            }
        }
        self.rows.push(((time * 1e6).round() / 1e6, row));
        let cells = self.rows.len() * self.columns.len();
        ensure!(cells <= MAX_CELLS, "--watch has over {MAX_CELLS} values: watch fewer actors or seconds");
        Ok(())
    }

    fn names(&self) -> Vec<&str> {
        let mut names = vec![""; self.columns.len()];
        for (name, &column) in &self.columns {
            names[column] = name;
        }
        names
    }

    pub(super) fn rows(&self) -> Value {
        let names = self.names();
        let rows = self.rows.iter().enumerate().map(|(tick, (time, values))| {
            let mut row = json!({ "tick": tick, "time": time });
            for (&name, value) in names.iter().zip(values).filter(|(_, value)| value.is_some()) {
                row[name] = json!(value);
            }
            row
        });
        rows.collect()
    }

    pub(super) fn csv(&self) -> String {
        let heading: String = self.names().into_iter().map(cell).collect();
        let rows = self.rows.iter().enumerate().map(|(tick, (time, values))| {
            let value = |column| values.get(column).and_then(Option::as_deref).unwrap_or("");
            format!("{tick},{time}{}\n", (0..self.columns.len()).map(value).map(cell).collect::<String>())
        });
        format!("tick,time{heading}\n{}", rows.collect::<String>())
    }
}

/// A CSV cell, with the comma that goes before it.
fn cell(text: &str) -> String {
    if text.contains([',', '"', '\r', '\n']) {
        format!(",\"{}\"", text.replace('"', "\"\""))
    } else {
        format!(",{text}")
    }
}
