//! The snapshots that are kept for a player, beside the game's own saves.

use std::path::PathBuf;

use anyhow::{Context, Result};
use wandwork_engine::Game;
use wandwork_platform::replace_file;

#[derive(Clone, Copy)]
pub(super) enum Moment {
    Quick,
    /// On entering a level.
    Auto,
    /// On leaving the game.
    Left,
}

/// In a game's own folder.
pub(super) struct Moments(pub PathBuf);

impl Moments {
    /// The latest of its kind, and the one before.
    fn paths(&self, moment: Moment) -> [PathBuf; 2] {
        let name = ["quick", "auto", "left"][moment as usize];
        ["", ".previous"].map(|age| self.0.join(format!("{name}{age}.snapshot")))
    }

    /// Whatever fails, and whenever, the last one that was whole stays.
    pub(super) fn keep(&self, moment: Moment, game: &mut Game) -> Result<()> {
        let (snapshot, [latest, previous]) = (game.snapshot()?, self.paths(moment));
        if latest.exists() {
            std::fs::rename(&latest, &previous).with_context(|| previous.display().to_string())?;
        }
        Ok(replace_file(&latest, &snapshot)?)
    }

    pub(super) fn of_kind(&self, moment: Moment) -> Vec<PathBuf> {
        self.paths(moment).into_iter().filter(|path| path.is_file()).collect()
    }

    pub(super) fn latest_first(&self) -> Vec<PathBuf> {
        let mut all = [Moment::Left, Moment::Quick, Moment::Auto].map(|moment| self.of_kind(moment)).concat();
        all.sort_by_cached_key(|path| {
            std::cmp::Reverse(path.metadata().and_then(|file| file.modified()).ok())
        });
        all
    }
}

/// Tries each file in turn. It fails as the first did, or with `none` if there are none. Those that were passed over
/// are told of.
pub(super) fn first_usable<T>(
    files: Vec<PathBuf>,
    none: &str,
    mut load: impl FnMut(PathBuf) -> Result<T>,
) -> Result<(T, Option<String>)> {
    let mut failure = None;
    for file in files {
        match load(file) {
            Ok(loaded) => {
                return Ok((loaded, failure.map(|why| format!("{why:#}. An earlier one was loaded"))));
            }
            Err(error) => _ = failure.get_or_insert(error),
        }
    }
    Err(failure.unwrap_or_else(|| anyhow::anyhow!("{none}")))
}
