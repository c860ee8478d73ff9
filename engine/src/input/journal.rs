//! What the slots' files gave a game, and what it wrote over. With the input, that is all that a tick depends on.

use std::collections::BTreeMap;
use std::sync::Arc;

/// A file that was looked for, and is there.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Found {
    /// The file's path, for messages.
    pub(crate) path: String,
    /// The file's bytes, or a whole message that says why it cannot be read.
    pub(crate) contents: Result<Arc<[u8]>, String>,
}

/// A read of a file in the `Save` folder, or a write to one that failed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FileEvent {
    Read { name: String, found: Option<Found> },
    Refused { name: String, cause: String },
}

impl FileEvent {
    /// The memory that the event's contents take, which counts toward the history's limit.
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Read { found: Some(Found { contents: Ok(bytes), .. }), .. } => bytes.len(),
            _ => 0,
        }
    }
}

/// A file's name, and what it held before it was written.
pub(crate) type Replaced = (String, Option<Arc<[u8]>>);

/// Files as they were at the time that the game has gone back to. They hide the real ones, which are left alone.
pub(crate) type EarlierFiles = BTreeMap<String, Option<Arc<[u8]>>>;

/// What has happened to the slots' files since the journal was last taken.
#[derive(Default)]
pub(crate) struct Journal {
    pub(crate) events: Vec<FileEvent>,
    /// What each written file held before, as the game saw it.
    pub(crate) replaced: Vec<Replaced>,
    /// What each written file really held before, which differs from `replaced` after a rewind.
    pub(crate) overwritten: Vec<Replaced>,
}
