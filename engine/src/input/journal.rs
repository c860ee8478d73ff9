//! What the slots' files gave a game, and what it wrote over. With the input, that is all that a tick depends on.

use std::collections::BTreeMap;
use std::sync::Arc;

/// A file that was looked for, and is there.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Found {
    /// For people.
    pub(crate) path: String,
    /// The error is a whole message.
    pub(crate) contents: Result<Arc<[u8]>, String>,
}

/// Each names a file of the `Save` folder.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FileEvent {
    Read { name: String, found: Option<Found> },
    Refused { name: String, cause: String },
}

impl FileEvent {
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

#[derive(Default)]
pub(crate) struct Journal {
    pub(crate) events: Vec<FileEvent>,
    /// As the game saw them.
    pub(crate) replaced: Vec<Replaced>,
    /// As they really were, which differs after a rewind.
    pub(crate) overwritten: Vec<Replaced>,
}
