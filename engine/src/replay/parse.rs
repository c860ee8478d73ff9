//! Reading a replay's text. `input/entry.rs` writes it, and `docs/replays.md` describes it.

use std::collections::VecDeque;

use super::Replay;
use crate::error::{Error, ReplayError};
use crate::input::{RULES, TITLE, VERSION, first_word, read_entry, unescaped};
use crate::options::Options;

/// The highest tick that a line may name, which is a week at 200 ticks a second.
const MAX_TICKS: u64 = 7 * 86_400 * 200;

impl Replay {
    /// Reads a recording. A recording that a crash cut short plays as far as its last whole line, and then fails.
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
        // A last line with no line break may have been cut anywhere, unless it is the `end` line.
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
                if !(earliest..=MAX_TICKS).contains(&tick) {
                    return Err(format!("tick {tick} is not between {earliest} and {MAX_TICKS}"));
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
    use crate::input::{Entry, FileEvent, Found, InputEvent, Key, write_entry, write_head};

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
        for entry in &entries {
            write_entry(&mut text, 3, entry);
        }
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
