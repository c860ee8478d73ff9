//! Where the user's saves and settings are. `persistence` reads and writes them.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use wandwork_script::Changes;

use crate::input::{EarlierFiles, FileEvent, Journal};

/// The user's files. Script can choose only a slot's number, and never a file's name.
#[derive(Clone, Default)]
pub(crate) struct UserFiles {
    pub(crate) folder: Option<PathBuf>,
    pub(crate) retail_folders: Vec<PathBuf>,
    pub(crate) shared: Rc<RefCell<Shared>>,
    pub(crate) settings: SettingsFile,
    /// The slot of the last save, if that could not be written.
    pub(crate) failed_slot: Option<u32>,
}

/// What the engines of one run have in common.
#[derive(Default)]
pub(crate) struct Shared {
    /// The files that have been written, if there is no user folder.
    pub(crate) memory: BTreeMap<String, Arc<[u8]>>,
    /// The files as the game must see them after a rewind.
    pub(crate) earlier: EarlierFiles,
    /// The outcomes that the next reads and writes had when they were recorded, and so must have again.
    pub(crate) expected: VecDeque<FileEvent>,
    /// The log of reads and writes. It is `None` unless a recording or the history wants it.
    pub(crate) journal: Option<Journal>,
}

/// The user's `Game.ini`.
#[derive(Clone, Default)]
pub(crate) struct SettingsFile {
    /// The file's folder. It is `None` if there is no user folder, or if the file could not be read and so must be left
    /// alone.
    pub(crate) folder: Option<PathBuf>,
    /// The settings as this process last read or wrote them.
    pub(crate) kept: Changes,
    /// The revision of the VM's settings when they were last compared with `kept`.
    pub(crate) revision: Option<u64>,
}
