//! The text of a replay. `docs/replays.md` describes it.

use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use super::event::InputEvent;
use super::journal::{FileEvent, Found};
use super::text::{first_word, parse_event};
use crate::options::Options;

/// The first words of a replay, which its version follows.
pub(crate) const TITLE: &str = "wandwork replay";
/// Version 2 adds the lines `rules`, `language` and `history`, and the entries `pointer none`, `back`, `undo` and `file`.
pub(crate) const VERSION: u32 = 2;
/// Numbers the rules that a game is played by. It goes up with any change, to the engine or to the built-in game,
/// after which the same input gives other hashes.
pub(crate) const RULES: u32 = 2;

/// One thing that happened in a recorded game. Its line starts with the count of ticks before it.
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
    /// The game's state hash at this point.
    Hash(u64),
    End,
}

/// Adds a line. Line breaks in it are escaped, so that a command's text cannot pass for another entry.
pub(super) fn write_line(text: &mut String, line: std::fmt::Arguments) {
    let line = line.to_string().replace('\\', r"\\").replace('\n', r"\n").replace('\r', r"\r");
    _ = writeln!(text, "{line}");
}

/// Undoes the escapes of [`write_line`].
pub(crate) fn unescaped(line: &str) -> String {
    let parts: Vec<_> =
        line.split(r"\\").map(|part| part.replace(r"\n", "\n").replace(r"\r", "\r")).collect();
    parts.join(r"\")
}

pub(crate) fn write_head(text: &mut String, options: &Options, language: &str) {
    let mut line = |line: std::fmt::Arguments| write_line(text, line);
    line(format_args!("{TITLE} {VERSION}"));
    line(format_args!("rules {RULES}"));
    if let Some(map) = &options.map {
        line(format_args!("map {map}"));
    }
    line(format_args!("language {language}"));
    line(format_args!("seed {}", options.seed));
    line(format_args!("scheduler {}", options.scheduler));
    line(format_args!("movement {}", options.movement));
    line(format_args!("long-first-ticks {}", options.long_first_ticks));
}

pub(crate) fn write_entry(text: &mut String, tick: u64, entry: &Entry) {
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
    let name = name.to_owned();
    let (outcome, rest) = first_word(rest);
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

pub(crate) fn read_entry(text: &str) -> Result<Entry, String> {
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
        // A replay may hold an empty command, since a player can enter one. `parse_event` would refuse it.
        "command" => Entry::Input(InputEvent::Command(rest.to_owned())),
        _ => Entry::Input(parse_event(text)?),
    })
}
