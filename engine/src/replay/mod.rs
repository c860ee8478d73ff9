//! Replays: all that enters a game, as text, with hashes by which to tell that it goes the same way again.

mod parse;

use std::collections::VecDeque;
use std::sync::Arc;

use wandwork_package::Install;

use crate::error::{Error, ReplayError};
use crate::game::Game;
use crate::input::{Entry, RULES, checksum};
use crate::options::Options;

/// A recorded game, being played again.
///
/// ```
/// use wandwork_engine::{Game, InputEvent, Options, Replay};
/// use wandwork_package::Install;
///
/// let install = std::sync::Arc::new(Install::from_files(wandwork_demo::files()));
/// let mut game = Game::start(install.clone(), &Options::default())?;
/// game.start_recording()?;
/// game.input(InputEvent::Command("Jump".into()));
/// for _ in 0..10 {
///     game.tick(0.02);
/// }
///
/// let mut replay = Replay::parse("jump.replay", game.finish_recording().as_bytes())?;
/// let mut again = replay.start(install)?;
/// while let Some(seconds) = replay.feed(&mut again)? {
///     again.tick(seconds);
/// }
/// assert_eq!(again.state_hash(), game.state_hash());
/// # Ok::<(), wandwork_engine::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Replay {
    file: String,
    pub(crate) options: Options,
    /// The [`RULES`] of the program that recorded it.
    rules: u32,
    language: Option<String>,
    /// Whether the replay goes back in time, and so needs the game's history.
    keeps_history: bool,
    checks_hashes: bool,
    has_ended: bool,
    /// The game's files that the recording had read, each with its checksum.
    data: Vec<(String, u32)>,
    /// The entries that are still to be played, each with the count of ticks that come before it.
    entries: VecDeque<(u64, Entry)>,
    pub(crate) ticks: u64,
    pub(crate) step: f32,
    /// The last tick whose hash was the recorded one.
    agreed: Option<u64>,
}

impl Replay {
    /// How the recorded game was started. After a change, call [`ignore_hashes`](Self::ignore_hashes).
    pub fn options(&mut self) -> &mut Options {
        &mut self.options
    }

    /// Keeps only the input, to see where it leads under other options.
    pub fn ignore_hashes(&mut self) {
        self.checks_hashes = false;
    }

    /// Whether the replay fails when the game diverges from the recording.
    pub fn checks_hashes(&self) -> bool {
        self.checks_hashes
    }

    /// The code of the language that the game must be opened in. Version 1 does not say.
    pub fn language(&self) -> Option<&str> {
        self.language.as_deref()
    }

    /// Starts the game as the recorded game started. It fails if the install's data is not the same. A replay that was
    /// recorded under other rules plays only its input, on any data, and the game's first message says so.
    pub fn start(&self, install: impl Into<Arc<Install>>) -> Result<Game, Error> {
        let install = install.into();
        // The game starts before the data is checked, since a map that is named by its path joins the install only
        // then.
        self.check_start(Game::start(install.clone(), &self.options), &install)
    }

    /// Does as [`start`](Self::start) does, for a recording that began as this [snapshot](Game::snapshot) was taken.
    pub fn resume(&self, install: impl Into<Arc<Install>>, snapshot: Vec<u8>) -> Result<Game, Error> {
        let install = install.into();
        self.check_start(Game::resume(install.clone(), &self.options, &self.file, snapshot), &install)
    }

    /// Checks the rules, the language and the data against the recording. Other data is reported in preference to a
    /// failed start, which it may have caused.
    fn check_start(&self, mut game: Result<Game, Error>, install: &Install) -> Result<Game, Error> {
        if self.keeps_history
            && let Ok(game) = &mut game
        {
            game.keep_history();
        }
        if self.rules != RULES {
            let mut game = game?;
            game.engine.level.notice(format!(
                "{} was recorded by another release, and the rules have changed; its input is played, and its hashes \
                 are not checked",
                self.file
            ));
            return Ok(game);
        }
        if let Some(language) = self.language().filter(|&language| language != install.language()) {
            let cause = ReplayError::OtherLanguage {
                recorded: language.to_owned(),
                found: install.language().to_owned(),
            };
            return Err(self.error(cause));
        }
        let differences = self.data.iter().filter_map(|(name, recorded)| match checksum(install, name) {
            None => Some(format!("{name} is absent")),
            Some(found) => (found != *recorded).then(|| format!("{name} differs")),
        });
        let differences: Vec<_> = differences.collect();
        if differences.is_empty() {
            return game;
        }
        Err(self.error(ReplayError::OtherData(differences)))
    }

    /// Checks the game against the recording, and gives it the input for its next tick. Returns that
    /// tick's seconds, or `None` at the end. It fails if the recording stops short of that.
    pub fn feed(&mut self, game: &mut Game) -> Result<Option<f32>, Error> {
        while let Some((_, entry)) = self.entries.pop_front_if(|(tick, _)| *tick <= self.ticks) {
            match entry {
                Entry::Input(event) => game.input(event),
                Entry::Now(line) => _ = game.command(&line),
                Entry::Restore(snapshot) => game.restore(&self.file, snapshot)?,
                Entry::Back(ticks) => game.rewind(ticks)?,
                Entry::Undo => game.undo()?,
                Entry::File(event) => game.engine.session.files.expect(event),
                Entry::Step(seconds) => self.step = seconds,
                Entry::Hash(hash) if self.checks_hashes => self.check(hash, game.state_hash())?,
                Entry::Hash(_) => {}
                Entry::End => self.has_ended = true,
            }
        }
        if self.entries.is_empty() && !self.has_ended {
            return Err(self.error(ReplayError::CutShort { tick: self.ticks }));
        }
        self.ticks += 1;
        Ok((!self.entries.is_empty()).then_some(self.step))
    }

    fn check(&mut self, recorded: u64, found: u64) -> Result<(), Error> {
        if recorded == found {
            self.agreed = Some(self.ticks);
            return Ok(());
        }
        Err(self.error(ReplayError::Diverged { tick: self.ticks, found, recorded, last_agreed: self.agreed }))
    }

    fn error(&self, cause: ReplayError) -> Error {
        Error::Replay { file: self.file.clone(), line: None, cause }
    }
}
