//! Where the user's saves and settings are. `persistence` reads and writes them.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use wandwork_script::Changes;

use crate::input::{EarlierFiles, FileEvent, Journal};

/// No name here comes from script: a slot is only a number.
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
    /// What has been written, if there is no folder.
    pub(crate) memory: BTreeMap<String, Arc<[u8]>>,
    pub(crate) earlier: EarlierFiles,
    /// What the next reads and writes are to give, since they did so when they were recorded.
    pub(crate) expected: VecDeque<FileEvent>,
    /// `None` while nobody takes it.
    pub(crate) journal: Option<Journal>,
}

#[derive(Clone, Default)]
pub(crate) struct SettingsFile {
    /// `None` if there is no user folder, or if the file could not be read and so must be left alone.
    pub(crate) folder: Option<PathBuf>,
    /// As this process last read or wrote them.
    pub(crate) kept: Changes,
    /// That of the VM's changes, when they were last compared with those.
    pub(crate) revision: Option<u64>,
}
