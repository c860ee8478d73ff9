//! The text of a replay. `docs/replays.md` describes it.

use std::collections::VecDeque;
use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use super::{RULES, Replay};
use crate::input::text::{first_word, parse_event};
use crate::saving::{FileEvent, Found};
use crate::{Error, InputEvent, Options};

const TITLE: &str = "wandwork replay";
/// Version 2 adds the lines `rules`, `language` and `history`, and the entries `pointer none`, `back`, `undo` and `file`.
const VERSION: u32 = 2;
/// A week, at the highest rate.
const MOST_TICKS: u64 = 7 * 86_400 * 200;

/// A line that starts with a count of ticks.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Entry {
    Input(InputEvent),
    /// A console command that ran between ticks.
    Now(String),
    /// A snapshot that the game went back to.
    Restore(Vec<u8>),
    /// The game went back by so many ticks.
    Back(u64),
    Undo,
    /// What a slot's file gave in the tick that follows.
    File(FileEvent),
    /// The seconds of each tick from here on.
    Step(f32),
    Hash(u64),
    End,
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

pub(super) fn write_head(text: &mut String, options: &Options, language: &str) {
    let mut line = |line: std::fmt::Arguments| write_line(text, line);
    line(format_args!("{TITLE} {VERSION}"));
    line(format_args!("rules {RULES}"));
    options.map.iter().for_each(|map| line(format_args!("map {map}")));
    line(format_args!("language {language}"));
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
        Entry::Back(ticks) => write_line(text, format_args!("{tick} back {ticks}")),
        Entry::Undo => write_line(text, format_args!("{tick} undo")),
        Entry::File(event) => write_line(text, format_args!("{tick} file {}", file_text(event))),
        Entry::Step(seconds) => write_line(text, format_args!("{tick} step {seconds}")),
        Entry::Hash(hash) => write_line(text, format_args!("{tick} hash {hash:016x}")),
        Entry::End => write_line(text, format_args!("{tick} end")),
    }
}

fn file_text(event: &FileEvent) -> String {
    match event {
        FileEvent::Read { name, found: None } => format!("{name} absent"),
        FileEvent::Read { name, found: Some(Found { contents: Err(cause), .. }) } => {
            format!("{name} unreadable {cause}")
        }
        FileEvent::Read { name, found: Some(Found { path, contents: Ok(bytes) }) } => {
            format!("{name} holds :{} {path}", BASE64.encode(bytes))
        }
        FileEvent::Refused { name, cause } => format!("{name} refused {cause}"),
    }
}

fn read_file_event(text: &str) -> Option<FileEvent> {
    let (name, rest) = first_word(text);
    let (name, (outcome, rest)) = (name.to_owned(), first_word(rest));
    let found = match outcome {
        "refused" => return Some(FileEvent::Refused { name, cause: rest.to_owned() }),
        "absent" => None,
        "unreadable" => Some(Found { path: name.clone(), contents: Err(rest.to_owned()) }),
        "holds" => {
            let (bytes, path) = first_word(rest);
            Some(Found {
                path: path.to_owned(),
                contents: Ok(BASE64.decode(bytes.strip_prefix(':')?).ok()?.into()),
            })
        }
        _ => return None,
    };
    Some(FileEvent::Read { name, found })
}

impl Replay {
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

fn read_entry(text: &str) -> Result<Entry, String> {
    let (verb, rest) = first_word(text);
    let bad = || format!("`{verb}` cannot be {rest:?}");
    Ok(match verb {
        "now" => Entry::Now(rest.to_owned()),
        "restore" => {
            Entry::Restore(BASE64.decode(rest).map_err(|cause| format!("the snapshot is damaged: {cause}"))?)
        }
        "back" => Entry::Back(rest.parse().map_err(|_| bad())?),
        "undo" => Entry::Undo,
        "file" => {
            Entry::File(read_file_event(rest).ok_or("`file` needs a name, and what became of that file")?)
        }
        "step" => Entry::Step(rest.parse().map_err(|_| bad())?),
        "hash" => Entry::Hash(u64::from_str_radix(rest, 16).map_err(|_| bad())?),
        "end" => Entry::End,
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
