//! Replays: all that enters a game, as text, with hashes by which to tell that it goes the same way again.

use std::collections::VecDeque;
use std::sync::Arc;

use wandwork_package::Install;

use crate::error::{Error, ReplayError};
use crate::game::Game;
use crate::input::{Entry, RULES, TITLE, VERSION, checksum, first_word, read_entry, unescaped};
use crate::options::Options;

/// A week, at the highest rate.
const MOST_TICKS: u64 = 7 * 86_400 * 200;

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
    pub(crate) options: Options,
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

    /// Reads a recording. One that was cut short by a crash plays as far as its last whole line, and then fails.
    pub fn parse(file_name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let mut replay = Self {
            file: file_name.to_owned(),
            options: Options::default(),
            rules: 1,
            language: None,
            keeps_history: false,
            checks_hashes: true,
            has_ended: false,
            data: Vec::new(),
            entries: VecDeque::new(),
            ticks: 0,
            step: 1.0 / 60.0,
            agreed: None,
        };
        let text = wandwork_package::decode_text(bytes);
        // A last line with no end may have been cut anywhere, unless it is the one that ends a replay.
        let whole =
            if text.trim_end().ends_with(" end") { text.len() } else { text.rfind('\n').unwrap_or(0) };
        let mut lines = text[..whole].lines().zip(1..);
        match lines.next().and_then(|(line, _)| line.strip_prefix(TITLE)?.trim().parse::<u32>().ok()) {
            Some(1..=VERSION) => {}
            Some(other) => {
                return Err(replay.error(ReplayError::UnknownVersion { found: other, newest: VERSION }));
            }
            None => return Err(replay.error(ReplayError::NotAReplay { expected: TITLE })),
        }
        for (line, number) in lines.filter(|(line, _)| !line.trim().is_empty() && !line.starts_with('#')) {
            let read = replay.read_line(&unescaped(line));
            read.map_err(|cause| Error::Replay {
                file: file_name.to_owned(),
                line: Some(number),
                cause: ReplayError::Syntax(cause),
            })?;
        }
        if replay.rules != RULES {
            replay.ignore_hashes();
        }
        Ok(replay)
    }

    fn read_line(&mut self, line: &str) -> Result<(), String> {
        let (key, value) = first_word(line);
        let bad = || format!("`{key}` cannot be {value:?}");
        match key {
            "map" => self.options.map = Some(value.to_owned()),
            "rules" => self.rules = value.parse().map_err(|_| bad())?,
            "language" => self.language = Some(value.to_owned()),
            "history" => self.keeps_history = value.parse().map_err(|_| bad())?,
            "seed" => self.options.seed = value.parse().map_err(|_| bad())?,
            "scheduler" => self.options.scheduler = value.to_owned(),
            "movement" => self.options.movement = value.parse()?,
            "long-first-ticks" => self.options.long_first_ticks = value.parse().map_err(|_| bad())?,
            "data" => {
                let (checksum, name) = first_word(value);
                self.data.push((name.to_owned(), u32::from_str_radix(checksum, 16).map_err(|_| bad())?));
            }
            _ => {
                let tick =
                    key.parse().map_err(|_| format!("expected a setting or a tick's number, not {key:?}"))?;
                let earliest = self.entries.back().map_or(0, |(tick, _)| *tick);
                if !(earliest..=MOST_TICKS).contains(&tick) {
                    return Err(format!("tick {tick} is not between {earliest} and {MOST_TICKS}"));
                }
                self.entries.push_back((tick, read_entry(value)?));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::{FileEvent, Found, InputEvent, Key, write_entry, write_head};

    #[test]
    fn every_kind_of_entry_comes_back_exactly() {
        let found = |path: &str, contents| Some(Found { path: path.into(), contents });
        let entries = [
            Entry::Input(InputEvent::Press(Key::from_code(38))),
            Entry::Input(InputEvent::Release(Key::from_code(0))),
            Entry::Input(InputEvent::Mouse { dx: 0.1 + 0.2, dy: -1e-20 }),
            Entry::Input(InputEvent::Command("Say # é \\n\\\n7 hash 0\r".into())),
            Entry::Input(InputEvent::Command(String::new())),
            Entry::Input(InputEvent::Typed(' ')),
            Entry::Input(InputEvent::Pointer { x: 0.1, y: 479.5 }),
            Entry::Input(InputEvent::NoPointer),
            Entry::Input(InputEvent::Screen { width: 1920, height: 1080 }),
            Entry::Restore(vec![0, 10, 255, 92]),
            Entry::Now("set Door.Tag Gate".into()),
            Entry::Step(1.0 / 62.0),
            Entry::Hash(u64::MAX),
            Entry::Back(90),
            Entry::Undo,
            Entry::File(FileEvent::Read { name: "A".into(), found: None }),
            Entry::File(FileEvent::Read { name: "A".into(), found: found("my saves/A", Ok([].into())) }),
            Entry::File(FileEvent::Read { name: "A".into(), found: found("A", Ok([1, 2].into())) }),
            Entry::File(FileEvent::Read { name: "A".into(), found: found("A", Err("A: not a file".into())) }),
            Entry::File(FileEvent::Refused { name: "A".into(), cause: "the disk is full".into() }),
            Entry::End,
        ];
        let options = Options { map: Some(r"C:\new maps\a.unr".into()), seed: 7, ..Options::default() };
        let mut text = String::new();
        write_head(&mut text, &options, "ger");
        entries.iter().for_each(|entry| write_entry(&mut text, 3, entry));
        let replay = Replay::parse("a", (text + "4 pre").as_bytes()).unwrap();
        assert_eq!(
            (replay.options, Vec::from(replay.entries)),
            (options, entries.map(|entry| (3, entry)).into())
        );
    }

    #[test]
    fn errors_give_file_line_and_cause() {
        for (text, error) in [
            ("", "a: not a replay"),
            ("wandwork replay 3\n", "a: it is of version 3"),
            ("wandwork replay 1\nseed -1\n", "a:2: `seed` cannot be"),
            ("wandwork replay 1\ncolour red\n", "a:2: expected a setting"),
            ("wandwork replay 1\n5 end\n4 end\n", "a:3: tick 4 is not between 5 and"),
            ("wandwork replay 1\n99999999999 end\n", "a:2: tick 99999999999 is not between"),
            ("wandwork replay 1\n1 press Upp\n", "a:2: no key is called"),
        ] {
            let found = Replay::parse("a", text.as_bytes()).unwrap_err().to_string();
            assert!(found.starts_with(error), "{found}");
        }
    }
}
