//! The text of a replay. `docs/replays.md` describes it.

use std::collections::VecDeque;
use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use super::{RULES, Replay};
use crate::input::text::{first_word, parse_event};
use crate::{Error, InputEvent, Options};

const TITLE: &str = "wandwork replay";
/// Version 2 adds the line `rules` and the event `pointer none`.
const VERSION: u32 = 2;
/// A week, at the highest rate.
const MOST_TICKS: u64 = 7 * 86_400 * 200;

/// A line that starts with a count of ticks.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Entry {
    Input(InputEvent),
    /// A console command that ran between ticks.
    Now(String),
    /// A snapshot that the game went back to.
    Restore(Vec<u8>),
    /// The seconds of each tick from here on.
    Step(f32),
    Hash(u64),
    Nothing,
}

/// Adds a line, in which nothing can pass for the end of one.
pub(super) fn write_line(text: &mut String, line: std::fmt::Arguments) {
    let line = line.to_string().replace('\\', r"\\").replace('\n', r"\n").replace('\r', r"\r");
    _ = writeln!(text, "{line}");
}

fn unescaped(line: &str) -> String {
    let parts: Vec<_> =
        line.split(r"\\").map(|part| part.replace(r"\n", "\n").replace(r"\r", "\r")).collect();
    parts.join(r"\")
}

pub(super) fn write_head(text: &mut String, options: &Options) {
    let mut line = |line: std::fmt::Arguments| write_line(text, line);
    line(format_args!("{TITLE} {VERSION}"));
    line(format_args!("rules {RULES}"));
    options.map.iter().for_each(|map| line(format_args!("map {map}")));
    line(format_args!("seed {}", options.seed));
    line(format_args!("scheduler {}", options.scheduler));
    line(format_args!("movement {}", options.movement));
    line(format_args!("long-first-ticks {}", options.long_first_ticks));
}

pub(super) fn write_entry(text: &mut String, tick: u64, entry: &Entry) {
    match entry {
        Entry::Input(event) => write_line(text, format_args!("{tick} {event}")),
        Entry::Now(line) => write_line(text, format_args!("{tick} now {line}")),
        Entry::Restore(snapshot) => {
            write_line(text, format_args!("{tick} restore {}", BASE64.encode(snapshot)))
        }
        Entry::Step(seconds) => write_line(text, format_args!("{tick} step {seconds}")),
        Entry::Hash(hash) => write_line(text, format_args!("{tick} hash {hash:016x}")),
        Entry::Nothing => write_line(text, format_args!("{tick} end")),
    }
}

impl Replay {
    /// Reads a recording. One that was cut short by a crash plays as far as its last whole line.
    pub fn parse(file_name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let mut replay = Self {
            file: file_name.to_owned(),
            options: Options::default(),
            rules: 1,
            data: Vec::new(),
            entries: VecDeque::new(),
            ticks: 0,
            step: 1.0 / 60.0,
            agreed: None,
        };
        let text = String::from_utf8_lossy(bytes);
        let mut lines = text[..text.rfind('\n').unwrap_or(0)].trim_start_matches('\u{feff}').lines().zip(1..);
        match lines.next().and_then(|(line, _)| line.strip_prefix(TITLE)?.trim().parse::<u32>().ok()) {
            Some(1..=VERSION) => {}
            Some(other) => {
                return Err(
                    replay.error(format!("it is of version {other}, and this program reads up to {VERSION}"))
                );
            }
            None => return Err(replay.error(format!("not a replay (it does not start with `{TITLE}`)"))),
        }
        for (line, number) in lines.filter(|(line, _)| !line.trim().is_empty() && !line.starts_with('#')) {
            let read = replay.read_line(&unescaped(line));
            read.map_err(|cause| Error::Replay { file: format!("{file_name}:{number}"), cause })?;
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

fn read_entry(text: &str) -> Result<Entry, String> {
    let (verb, rest) = first_word(text);
    let bad = || format!("`{verb}` cannot be {rest:?}");
    Ok(match verb {
        "now" => Entry::Now(rest.to_owned()),
        "restore" => {
            Entry::Restore(BASE64.decode(rest).map_err(|cause| format!("the snapshot is damaged: {cause}"))?)
        }
        "step" => Entry::Step(rest.parse().map_err(|_| bad())?),
        "hash" => Entry::Hash(u64::from_str_radix(rest, 16).map_err(|_| bad())?),
        "end" => Entry::Nothing,
        // An input file may not hold an empty one, but a player can enter it.
        "command" => Entry::Input(InputEvent::Command(rest.to_owned())),
        _ => Entry::Input(parse_event(text)?),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Key;

    #[test]
    fn every_kind_of_entry_comes_back_exactly() {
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
            Entry::Nothing,
        ];
        let options = Options { map: Some(r"C:\new maps\a.unr".into()), seed: 7, ..Options::default() };
        let mut text = String::new();
        write_head(&mut text, &options);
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
