//! Replays: all that enters a game, as text, with hashes by which to tell that it goes the same way again.

mod format;
mod recorder;

use std::collections::VecDeque;
use std::sync::Arc;

use wandwork_package::Install;

pub(crate) use self::format::Entry;
pub(crate) use self::recorder::Recorder;
use crate::{Error, Game, Options};

/// Numbers the rules that a game is played by. It goes up with any change, to the engine or to the built-in game,
/// after which the same input gives other hashes.
const RULES: u32 = 2;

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
/// (0..10).for_each(|_| game.tick(0.02));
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
    options: Options,
    /// The [`RULES`] of the program that recorded it.
    rules: u32,
    language: Option<String>,
    /// Whether it goes back in time.
    keeps_history: bool,
    checks_hashes: bool,
    has_ended: bool,
    /// The game's files that the recording had read, each with its checksum.
    data: Vec<(String, u32)>,
    /// Each with the number of ticks that come before it.
    entries: VecDeque<(u64, Entry)>,
    ticks: u64,
    step: f32,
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

    /// Whether it tells if the game goes otherwise than it did.
    pub fn checks_hashes(&self) -> bool {
        self.checks_hashes
    }

    /// The code of the language that the game must be opened in. Version 1 does not say.
    pub fn language(&self) -> Option<&str> {
        self.language.as_deref()
    }

    /// Starts the game as the recorded one started. It fails if the install's data is not the same. One that was
    /// recorded under other rules plays only its input, on any data, and the game's first message says so.
    pub fn start(&self, install: impl Into<Arc<Install>>) -> Result<Game, Error> {
        let install = install.into();
        // First, since a map that is named by its path joins the install then.
        self.vouch(Game::start(install.clone(), &self.options), &install)
    }

    /// As [`start`](Self::start), for a recording that began as this [snapshot](Game::snapshot) was taken.
    pub fn resume(&self, install: impl Into<Arc<Install>>, snapshot: Vec<u8>) -> Result<Game, Error> {
        let install = install.into();
        self.vouch(Game::resume(install.clone(), &self.options, &self.file, snapshot), &install)
    }

    fn vouch(&self, mut game: Result<Game, Error>, install: &Install) -> Result<Game, Error> {
        if let (Ok(game), true) = (&mut game, self.keeps_history) {
            game.keep_history();
        }
        if self.rules != RULES {
            let mut game = game?;
            game.engine.notice(format!(
                "{} was recorded by another release, and the rules have changed; its input is played, and its hashes \
                 are not checked",
                self.file
            ));
            return Ok(game);
        }
        if let Some(language) = self.language().filter(|&language| language != install.language()) {
            let cause = format!(
                "it was recorded in the language {language}, and the game is in {}",
                install.language()
            );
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
        Err(self.error(format!("it was recorded with other game data: {}", differences.join(", "))))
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
                Entry::File(event) => game.engine.files.expect(event),
                Entry::Step(seconds) => self.step = seconds,
                Entry::Hash(hash) if self.checks_hashes => self.check(hash, game.state_hash())?,
                Entry::Hash(_) => {}
                Entry::End => self.has_ended = true,
            }
        }
        if self.entries.is_empty() && !self.has_ended {
            return Err(
                self.error(format!("it has no end: the recording stops short after tick {}", self.ticks))
            );
        }
        self.ticks += 1;
        Ok((!self.entries.is_empty()).then_some(self.step))
    }

    fn check(&mut self, recorded: u64, found: u64) -> Result<(), Error> {
        if recorded == found {
            self.agreed = Some(self.ticks);
            return Ok(());
        }
        let since = self.agreed.map(|tick| format!("; it still agreed at tick {tick}")).unwrap_or_default();
        let tick = self.ticks;
        Err(self.error(format!(
            "the game diverges at tick {tick}, with hash {found:016x} for {recorded:016x}{since}"
        )))
    }

    fn error(&self, cause: String) -> Error {
        Error::Replay { file: self.file.clone(), cause }
    }
}

/// Of a package, or of an ini file's lines.
fn checksum(install: &Install, name: &str) -> Option<u32> {
    if name.to_ascii_lowercase().ends_with(".ini") {
        return install.ini(name).ok().map(|ini| ini.checksum());
    }
    install.package(name).ok().map(|package| package.checksum())
}
