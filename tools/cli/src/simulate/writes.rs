//! `--writes`: every change of some fields, and who made it.

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use wandwork_engine::Game;
use wandwork_engine::debug::{Debugger, Write};

use super::watch::Field;
use crate::flags::Flags;

/// Bounds the list's memory, at about a gigabyte once it is JSON.
const MAX_WRITES: usize = 500_000;

pub(super) struct Writes {
    debugger: Debugger,
    fields: Vec<Field>,
    all: Vec<Write>,
}

impl Writes {
    /// Has the game that the flags will start log these fields. With no fields, that game is not debugged.
    pub(super) fn attach(paths: &[String], flags: &mut Flags) -> Self {
        let debugger = Debugger::default();
        for path in paths {
            debugger.log_writes(path);
            flags.debugger = Some(debugger.clone());
        }
        Self { debugger, fields: paths.iter().map(|path| Field::new(path)).collect(), all: Vec::new() }
    }

    pub(super) fn collect(&mut self, game: &mut Game) -> Result<()> {
        // Reading a field shows whether it is misspelt.
        for field in self.fields.iter_mut().filter(|field| field.unseen().is_some()) {
            field.read(game)?;
        }
        self.all.extend(self.debugger.take_writes());
        ensure!(
            self.all.len() <= MAX_WRITES,
            "--writes has over {MAX_WRITES} changes: name fewer actors or seconds"
        );
        Ok(())
    }

    pub(super) fn unseen(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().filter_map(Field::unseen)
    }

    /// The list. A table for people has the offset in place of a line that is not known, and leaves out what is absent.
    pub(super) fn rows(&self, as_json: bool) -> Value {
        let row = |write: &Write| {
            let Write { tick, field, by, function, line, offset, old, new, .. } = write;
            if as_json {
                return json!({
                    "tick": tick, "field": field, "old": old, "new": new,
                    "by": by, "function": function, "line": line, "offset": offset,
                });
            }
            let place = line.map(|line| line.to_string()).or(offset.map(|offset| format!("{offset:#06x}")));
            json!({
                "tick": tick, "field": field, "by": by.as_deref().unwrap_or_default(), "function": function,
                "line": place.unwrap_or_default(), "old": old, "new": new,
            })
        };
        self.all.iter().map(row).collect()
    }
}
