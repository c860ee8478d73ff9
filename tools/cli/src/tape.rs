//! `--record` and `--replay`.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Error, Result};
use tempfile::TempDir;
use wandwork_engine::{Game, Options, Replay};
use wandwork_package::{Draft, Install};

use crate::bug_report::BugReport;
use crate::flags::Flags;
use crate::{output, timeline};

/// What a run does with a replay.
pub(crate) enum Tape {
    None,
    Recording(Draft),
    /// With the seconds of the tick whose input has been fed.
    Playing(Box<Replay>, f32),
    Ended,
    /// A replay has diverged, or a recording cannot be written.
    Failed(Error),
}

impl Tape {
    /// Also returns the folder of a bug report's saves, which must outlive the game.
    pub(crate) fn start(install: Arc<Install>, flags: &Flags) -> Result<(Game, Self, Option<TempDir>)> {
        let (mut game, mut tape, saves) = match flags.replay()?.cloned() {
            Some(mut replay) => {
                let map = &mut replay.options().map;
                // The same map may lie elsewhere here, and the data's checksums tell if it is another.
                *map = flags.map.clone().or(map.take());
                follow_flags(&mut replay, flags);
                (replay.start(install)?, Self::Playing(Box::new(replay), 0.0), None)
            }
            None if let Some(file) = &flags.resume => Self::resume(install, file, flags)?,
            None => {
                let mut options = Options::default();
                flags.apply(&mut options);
                (Game::start(install, &options)?, Self::None, None)
            }
        };
        if let Some(path) = &flags.record {
            tape = Self::Recording(Draft::create_growing(path)?);
            game.start_recording()?;
        }
        tape.advance(&mut game);
        Ok((game, tape, saves))
    }

    /// From a moment or a snapshot, or from a bug report's with the replay since.
    fn resume(install: Arc<Install>, file: &Path, flags: &Flags) -> Result<(Game, Self, Option<TempDir>)> {
        let (name, mut options) = (file.display().to_string(), Options::default());
        flags.apply(&mut options);
        if !BugReport::is_one(file) {
            let (snapshot, note) = timeline::read_snapshot(file, &install)?;
            let mut game = Game::resume(install, &options, &name, snapshot)?;
            note.into_iter().for_each(|note| game.tell(note));
            return Ok((game, Self::None, None));
        }
        let BugReport { snapshot, replay, saves, .. } = BugReport::read(file)?;
        let unpacked = saves.as_ref().map(|folder| folder.path().to_owned());
        if replay.is_empty() {
            options.retail_saves.extend(unpacked);
            return Ok((Game::resume(install, &options, &name, snapshot)?, Self::Ended, saves));
        }
        let mut replay = Replay::parse(&name, replay.as_bytes())?;
        follow_flags(&mut replay, flags);
        replay.options().retail_saves.extend(unpacked);
        Ok((replay.resume(install, snapshot)?, Self::Playing(Box::new(replay), 0.0), saves))
    }

    pub(crate) fn next_step(&self) -> Option<f64> {
        if let Self::Playing(_, seconds) = *self { Some(seconds.into()) } else { None }
    }

    pub(crate) fn is_over(&self) -> bool {
        matches!(self, Self::Ended | Self::Failed(_))
    }

    /// Between two ticks.
    pub(crate) fn advance(&mut self, game: &mut Game) {
        match self {
            Self::Recording(..) => self.write(&game.take_recording()),
            Self::Playing(replay, next) => match replay.feed(game) {
                Ok(Some(seconds)) => *next = seconds,
                Ok(None) => *self = Self::Ended,
                Err(error) => *self = Self::Failed(error.into()),
            },
            Self::None | Self::Ended | Self::Failed(_) => {}
        }
    }

    /// Whether a replay has hashes left to check.
    pub(crate) fn is_checking(&self) -> bool {
        matches!(self, Self::Playing(replay, _) if replay.checks_hashes())
    }

    fn write(&mut self, text: &str) {
        if let Self::Recording(draft) = self
            && let Err(error) = draft.write_all(text.as_bytes())
        {
            *self = Self::Failed(Error::new(error).context(draft.path().display().to_string()));
        }
    }

    pub(crate) fn finish(&mut self, game: &mut Game) -> Result<()> {
        self.write(&game.finish_recording());
        match std::mem::replace(self, Self::Ended) {
            Self::Recording(draft) => Ok(draft.finish()?),
            Self::Failed(error) => Err(error),
            _ => Ok(()),
        }
    }
}

/// Under other rules than the recorded ones, only the input is kept.
fn follow_flags(replay: &mut Replay, flags: &Flags) {
    let mut recorded = replay.options().clone();
    recorded.strict = flags.strict;
    flags.apply_rules(replay.options());
    if recorded != *replay.options() {
        output::note("note: the flags differ from the replay's, so its hashes are not checked");
        replay.ignore_hashes();
    }
}
