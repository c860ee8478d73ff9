//! `--record` and `--replay`.

use std::io::Write;
use std::path::Path;
use std::sync::{Arc, Once};

use anyhow::{Error, Result};
use tempfile::TempDir;
use wandwork_engine::{Game, Options, Replay};
use wandwork_package::{Draft, Install};

use crate::bug_report::BugReport;
use crate::flags::Flags;
use crate::{output, timeline};

/// What a run does with a replay.
pub(crate) enum ReplayState {
    None,
    Recording(Draft),
    /// A replay is playing. The number is the length, in seconds, of the tick whose input has just been fed to the
    /// game.
    Playing(Box<Replay>, f32),
    Ended,
    /// A replay has diverged, or a recording cannot be written.
    Failed(Error),
}

impl ReplayState {
    /// Starts the game as the flags say. Also returns the folder of a bug report's saves, which must outlive the game.
    pub(crate) fn start(install: Arc<Install>, flags: &Flags) -> Result<(Game, Self, Option<TempDir>)> {
        let (mut game, mut state, saves) = match flags.replay()?.cloned() {
            Some(mut replay) => {
                let map = &mut replay.options().map;
                // `--map` may give the map's place on this computer. The replay's checksums show if it is a different
                // map.
                *map = flags.map.clone().or(map.take());
                apply_flags(&mut replay, flags);
                (replay.start(install)?, Self::Playing(Box::new(replay), 0.0), None)
            }
            None => match &flags.resume {
                Some(file) => Self::resume(install, file, flags)?,
                None => {
                    let mut options = Options::default();
                    flags.apply(&mut options);
                    (Game::start(install, &options)?, Self::None, None)
                }
            },
        };
        if let Some(path) = &flags.record {
            state = Self::Recording(Draft::create_growing(path)?);
            game.start_recording()?;
        }
        state.advance(&mut game);
        Ok((game, state, saves))
    }

    /// Starts from a moment or a snapshot, or from a bug report's snapshot with the replay that follows it.
    fn resume(install: Arc<Install>, file: &Path, flags: &Flags) -> Result<(Game, Self, Option<TempDir>)> {
        let name = file.display().to_string();
        let mut options = Options::default();
        flags.apply(&mut options);
        if !BugReport::is_report_file(file) {
            let (snapshot, note) = timeline::read_snapshot(file, &install)?;
            let mut game = Game::resume(install, &options, &name, snapshot)?;
            if let Some(note) = note {
                game.tell(note);
            }
            return Ok((game, Self::None, None));
        }
        let BugReport { snapshot, replay, saves, .. } = BugReport::read(file)?;
        let unpacked = saves.as_ref().map(|folder| folder.path().to_owned());
        if replay.is_empty() {
            options.retail_saves.extend(unpacked);
            return Ok((Game::resume(install, &options, &name, snapshot)?, Self::Ended, saves));
        }
        let mut replay = Replay::parse(&name, replay.as_bytes())?;
        apply_flags(&mut replay, flags);
        replay.options().retail_saves.extend(unpacked);
        Ok((replay.resume(install, snapshot)?, Self::Playing(Box::new(replay), 0.0), saves))
    }

    /// The length of the next tick in seconds, if a replay is playing.
    pub(crate) fn next_step(&self) -> Option<f64> {
        if let Self::Playing(_, seconds) = *self { Some(seconds.into()) } else { None }
    }

    pub(crate) fn is_over(&self) -> bool {
        matches!(self, Self::Ended | Self::Failed(_))
    }

    /// Writes the last tick to a recording, or feeds the next tick's input from a replay. Call this between ticks.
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

/// Applies the flags to a replay. If they change the recorded rules, the input is still played but the hashes are not
/// checked.
fn apply_flags(replay: &mut Replay, flags: &Flags) {
    let mut recorded = replay.options().clone();
    recorded.strict = flags.strict;
    flags.apply_rules(replay.options());
    recorded.debugger = replay.options().debugger.clone();
    if recorded != *replay.options() {
        // `compare` starts the same replay many times.
        static NOTE: Once = Once::new();
        NOTE.call_once(|| {
            output::note("note: the flags differ from the replay's, so its hashes are not checked")
        });
        replay.ignore_hashes();
    }
}
