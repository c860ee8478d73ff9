//! All that enters a game from outside: input events, the contents of the slots' files, and their recording as text.

mod entry;
mod event;
mod journal;
mod recorder;
mod script;
mod text;

pub(crate) use self::entry::{Entry, RULES, TITLE, VERSION, read_entry, unescaped};
#[cfg(test)]
pub(crate) use self::entry::{write_entry, write_head};
pub use self::event::{InputEvent, Key};
pub(crate) use self::journal::{EarlierFiles, FileEvent, Found, Journal, Replaced};
pub(crate) use self::recorder::{Recorder, checksum};
pub use self::script::{InputScript, InputScriptError};
pub(crate) use self::text::first_word;
