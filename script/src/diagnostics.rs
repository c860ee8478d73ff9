//! The log of a run: script's own lines, notices, warnings and errors.

use std::collections::BTreeSet;
use std::fmt;

use rustc_hash::FxHashSet;

/// Messages beyond this many uncollected ones are counted and dropped. It also caps the texts remembered for
/// `say_once`.
const MAX_MESSAGES: usize = 100_000;
/// The byte limit for the uncollected messages, and separately for the remembered ones. A count alone would
/// not bound memory, since one text may be megabytes long.
const MAX_TEXT_BYTES: usize = 64 << 20;

/// One entry of the log.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// The message's source and severity.
    pub kind: MessageKind,
    /// The text. It is one line, except that an error also has its call stack.
    pub text: String,
}

/// The source and severity of a [`Message`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MessageKind {
    /// Script called `Log`.
    Log,
    /// The host's tracer recorded an event on an actor that it follows.
    Event,
    /// The engine went on without something, or used a placeholder.
    Notice,
    /// Script did something that games routinely do, such as reading through None, or called `Warn`.
    Warning,
    /// A script error, which ended the current event.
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
    seen: FxHashSet<String>,
    /// The total length of the texts in `seen` and `missing_assets`.
    remembered_bytes: usize,
    /// The instructions that have warned, as `Code::number` and position. Each instruction warns only once.
    pub(crate) warned: FxHashSet<(u32, u32)>,
    errors: usize,
    first_error: Option<String>,
    first_bad_input: Option<String>,
    missing_natives: BTreeSet<String>,
    missing_assets: BTreeSet<String>,
}

impl Diagnostics {
    /// Adds a message, or counts it as dropped if too many are waiting.
    pub fn say(&mut self, kind: MessageKind, text: String) {
        // The error that ends a flood of lines must not be lost in it. Errors are told once each, which bounds them.
        let has_room = self.waiting.len() < MAX_MESSAGES && self.waiting_bytes < MAX_TEXT_BYTES;
        if has_room || kind == MessageKind::Error {
            self.waiting_bytes += text.len();
            self.waiting.push(Message { kind, text });
        } else {
            self.dropped += 1;
        }
    }

    /// Adds a message unless the same text has been added in this way before.
    pub fn say_once(&mut self, kind: MessageKind, text: String) {
        if self.can_remember(self.seen.len()) && self.seen.insert(text.clone()) {
            self.remembered_bytes += text.len();
            self.say(kind, text);
        }
    }

    fn can_remember(&self, count: usize) -> bool {
        count < MAX_MESSAGES && self.remembered_bytes < MAX_TEXT_BYTES
    }

    /// Counts a script error. An error that recurs every tick is counted each time but logged once.
    pub fn error(&mut self, text: String) {
        self.errors += 1;
        self.first_error.get_or_insert_with(|| text.clone());
        self.say_once(MessageKind::Error, text);
    }

    /// Records that a setting or a command could not be taken as it was written, and logs it the first time.
    pub fn bad_input(&mut self, text: String) {
        self.first_bad_input.get_or_insert_with(|| text.clone());
        self.say_once(MessageKind::Notice, text);
    }

    /// Like [`bad_input`](Self::bad_input), but it is logged every time, since someone awaits an answer.
    pub fn failed_command(&mut self, text: String) {
        self.first_bad_input.get_or_insert_with(|| text.clone());
        self.say(MessageKind::Notice, text);
    }

    /// Records that a package or object is absent or unreadable, and logs `why` the first time.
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

    /// Merges in the diagnostics of the previous level's VM, so that totals and once-only messages span the
    /// run.
    pub fn continue_from(&mut self, mut earlier: Self) {
        let is_repeated =
            |message: &Message| message.kind == MessageKind::Notice && earlier.seen.contains(&message.text);
        self.waiting.retain(|message| !is_repeated(message));
        earlier.waiting.append(&mut self.waiting);
        self.waiting = earlier.waiting;
        self.dropped += earlier.dropped;
        self.errors += earlier.errors;
        self.first_error = earlier.first_error.or(self.first_error.take());
        self.first_bad_input = earlier.first_bad_input.or(self.first_bad_input.take());
        self.seen.extend(earlier.seen);
        self.missing_natives.append(&mut earlier.missing_natives);
        self.missing_assets.append(&mut earlier.missing_assets);
        self.waiting_bytes = self.waiting.iter().map(|message| message.text.len()).sum();
        self.remembered_bytes = self.seen.iter().chain(&self.missing_assets).map(String::len).sum();
    }

    /// Removes and returns the messages so far.
    pub fn take(&mut self) -> Vec<Message> {
        let dropped = std::mem::take(&mut self.dropped);
        if dropped > 0 {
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

    /// The text of the first script error, with its call stack.
    pub fn first_error(&self) -> Option<&str> {
        self.first_error.as_deref()
    }

    /// The first setting or command that could not be taken as it was written.
    pub fn first_bad_input(&self) -> Option<&str> {
        self.first_bad_input.as_deref()
    }

    /// The natives that were called but have no implementation, in alphabetical order.
    pub fn missing_natives(&self) -> impl Iterator<Item = &str> {
        self.missing_natives.iter().map(String::as_str)
    }

    /// The packages and objects that could not be loaded, in alphabetical order.
    pub fn missing_assets(&self) -> impl Iterator<Item = &str> {
        self.missing_assets.iter().map(String::as_str)
    }
}

#[test]
fn long_texts_are_bounded_by_their_bytes() {
    let (mut diagnostics, long) = (Diagnostics::default(), "x".repeat(1 << 20));
    for _ in 0..70 {
        diagnostics.say(MessageKind::Log, long.clone());
    }
    let messages = diagnostics.take();
    assert_eq!((messages.len(), &*messages[64].text), (65, "6 more messages were dropped"));

    for number in 0..70 {
        diagnostics.missing_asset(&format!("{long}{number}"), "absent");
    }
    assert_eq!((diagnostics.missing_assets().count(), diagnostics.take().len()), (64, 1));
}
