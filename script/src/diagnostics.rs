//! What a run has to say: script's own log, and everything that went wrong.

use std::collections::BTreeSet;
use std::fmt;

use rustc_hash::FxHashSet;

/// Beyond this many uncollected messages, more are only counted.
const MOST_WAITING: usize = 100_000;
/// For the uncollected messages, and again for those remembered as said. One text may be megabytes long.
const MOST_BYTES: usize = 64 << 20;

/// One entry of the log.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// Where it comes from.
    pub kind: MessageKind,
    /// One line, but for an error's call stack.
    pub text: String,
}

/// Where a [`Message`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MessageKind {
    /// Script called `Log`.
    Log,
    /// Something happened to an actor that is being followed.
    Event,
    /// The engine did without something, or chose a stand-in.
    Notice,
    /// Script did something that games routinely do, such as reading through None, or called `Warn`.
    Warning,
    /// Script could not go on.
    Error,
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let prefix = match self.kind {
            MessageKind::Log | MessageKind::Event => "",
            MessageKind::Notice => "note: ",
            MessageKind::Warning => "warning: ",
            MessageKind::Error => "script error: ",
        };
        write!(formatter, "{prefix}{}", self.text)
    }
}

/// The messages not yet collected, and totals for the whole run.
#[derive(Debug, Default)]
pub struct Diagnostics {
    waiting: Vec<Message>,
    waiting_bytes: usize,
    dropped: usize,
    said: FxHashSet<String>,
    /// Of `said` and `missing_assets`.
    remembered_bytes: usize,
    /// The instructions that have warned, by code and position. Each warns once.
    pub(crate) warned: FxHashSet<(u32, u32)>,
    errors: usize,
    first_error: Option<String>,
    missing_natives: BTreeSet<String>,
    missing_assets: BTreeSet<String>,
}

impl Diagnostics {
    /// Adds a message.
    pub fn say(&mut self, kind: MessageKind, text: String) {
        if self.waiting.len() < MOST_WAITING && self.waiting_bytes < MOST_BYTES {
            self.waiting_bytes += text.len();
            self.waiting.push(Message { kind, text });
        } else {
            self.dropped += 1;
        }
    }

    /// Adds a message unless it has been said before.
    pub fn say_once(&mut self, kind: MessageKind, text: String) {
        if self.can_remember(self.said.len()) && self.said.insert(text.clone()) {
            self.remembered_bytes += text.len();
            self.say(kind, text);
        }
    }

    fn can_remember(&self, count: usize) -> bool {
        count < MOST_WAITING && self.remembered_bytes < MOST_BYTES
    }

    /// Counts a script error. One that recurs every tick is told once.
    pub fn error(&mut self, text: String) {
        self.errors += 1;
        self.first_error.get_or_insert_with(|| text.clone());
        self.say_once(MessageKind::Error, text);
    }

    /// Notes that a package or object is absent or unreadable.
    pub fn missing_asset(&mut self, name: &str, why: impl fmt::Display) {
        if self.can_remember(self.missing_assets.len()) && self.missing_assets.insert(name.to_owned()) {
            self.remembered_bytes += name.len();
            self.say_once(MessageKind::Notice, why.to_string());
        }
    }

    pub(crate) fn missing_native(&mut self, name: &str) {
        if !self.missing_natives.contains(name) {
            self.say(MessageKind::Notice, format!("the native {name} is missing, and gives zero"));
            self.missing_natives.insert(name.to_owned());
        }
    }

    /// Goes on from those of the VM that ran the level before.
    pub fn continue_from(&mut self, mut earlier: Self) {
        let is_repeated =
            |message: &Message| message.kind == MessageKind::Notice && earlier.said.contains(&message.text);
        self.waiting.retain(|message| !is_repeated(message));
        earlier.waiting.append(&mut self.waiting);
        self.waiting = earlier.waiting;
        self.dropped += earlier.dropped;
        self.errors += earlier.errors;
        self.first_error = earlier.first_error.or(self.first_error.take());
        self.said.extend(earlier.said);
        self.missing_natives.append(&mut earlier.missing_natives);
        self.missing_assets.append(&mut earlier.missing_assets);
        self.waiting_bytes = self.waiting.iter().map(|message| message.text.len()).sum();
        self.remembered_bytes = self.said.iter().chain(&self.missing_assets).map(String::len).sum();
    }

    /// Removes and returns the messages so far.
    pub fn take(&mut self) -> Vec<Message> {
        if let dropped @ 1.. = std::mem::take(&mut self.dropped) {
            let text = format!("{dropped} more messages were dropped");
            self.waiting.push(Message { kind: MessageKind::Notice, text });
        }
        self.waiting_bytes = 0;
        std::mem::take(&mut self.waiting)
    }

    /// How many script errors there have been.
    pub fn errors(&self) -> usize {
        self.errors
    }

    /// The first of them, with its call stack.
    pub fn first_error(&self) -> Option<&str> {
        self.first_error.as_deref()
    }

    /// The natives that were called and that nobody supplies, in alphabetical order.
    pub fn missing_natives(&self) -> impl Iterator<Item = &str> {
        self.missing_natives.iter().map(String::as_str)
    }

    /// The packages and objects that were wanted and could not be had, in alphabetical order.
    pub fn missing_assets(&self) -> impl Iterator<Item = &str> {
        self.missing_assets.iter().map(String::as_str)
    }
}

#[test]
fn long_texts_are_bounded_by_their_bytes() {
    let (mut diagnostics, long) = (Diagnostics::default(), "x".repeat(1 << 20));
    (0..70).for_each(|_| diagnostics.say(MessageKind::Log, long.clone()));
    let messages = diagnostics.take();
    assert_eq!((messages.len(), &*messages[64].text), (65, "6 more messages were dropped"));

    (0..70).for_each(|number| diagnostics.missing_asset(&format!("{long}{number}"), "absent"));
    assert_eq!((diagnostics.missing_assets().count(), diagnostics.take().len()), (64, 1));
}
