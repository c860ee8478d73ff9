//! The slots' files in the user's folder. The game's own folder, and retail's saves, are only ever read.

use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use wandwork_package::{Error, FolderLock, Install, read_file, write_file};
use wandwork_script::Changes;

use super::save::{Save, is_damaged};
use super::snapshot::Summary;
use crate::engine::Engine;
use crate::input::{EarlierFiles, FileEvent, Found, Journal};
use crate::level::Url;
use crate::options::Options;
use crate::state::{SettingsFile, UserFiles};

const SAVES: &str = "Save";
pub(super) const INFO_FILE: &str = "GameSaveInfo";
/// HP1 uses up to 99. The limit keeps a script from filling the disk.
pub(super) const SLOTS: std::ops::Range<u32> = 0..1000;

pub(crate) fn save_name(slot: u32) -> String {
    format!("Save{slot}.usa")
}

pub(super) fn info_name(slot: u32) -> String {
    format!("{INFO_FILE}{slot}")
}

fn previous_name(slot: u32) -> String {
    format!("Save{slot}.previous.usa")
}

impl UserFiles {
    /// With the user's settings, and what to tell the user of them.
    pub(crate) fn open(options: &Options, install: &Arc<Install>) -> (Self, Changes, Vec<String>) {
        let (settings, changes, notes) = SettingsFile::read(options.user_folder.as_ref(), install);
        let (folder, retail_folders) = (options.user_folder.clone(), options.retail_saves.clone());
        (Self { folder, retail_folders, settings, ..Self::default() }, changes, notes)
    }

    /// `SaveN.usa` or `?load=N`.
    pub(crate) fn slot_of(url: &Url) -> Option<u32> {
        let file = url.map.rsplit(['/', '\\']).next()?.to_ascii_lowercase();
        url.option("Load").or_else(|| file.strip_prefix("save")?.strip_suffix(".usa"))?.trim().parse().ok()
    }

    /// Whether a new game with no user folder would find the same files.
    pub(crate) fn is_blank(&self) -> bool {
        self.folder.is_none() && self.retail_folders.is_empty() && self.shared.borrow().memory.is_empty()
    }

    /// Removes and returns what has happened since the last call. Nothing is noted before the first.
    pub(crate) fn take_journal(&self) -> Journal {
        self.shared.borrow_mut().journal.replace(Journal::default()).unwrap_or_default()
    }

    pub(crate) fn stop_journal(&self) {
        self.shared.borrow_mut().journal = None;
    }

    pub(crate) fn expect(&self, event: FileEvent) {
        self.shared.borrow_mut().expected.push_back(event);
    }

    pub(crate) fn earlier(&self) -> EarlierFiles {
        self.shared.borrow().earlier.clone()
    }

    pub(crate) fn set_earlier(&self, earlier: EarlierFiles) {
        self.shared.borrow_mut().earlier = earlier;
    }

    fn take_expected(&self, is_meant: impl Fn(&FileEvent) -> bool) -> Option<FileEvent> {
        let expected = &mut self.shared.borrow_mut().expected;
        expected.remove(expected.iter().position(is_meant)?)
    }

    fn note(&self, event: FileEvent) {
        if let Some(journal) = &mut self.shared.borrow_mut().journal {
            journal.events.push(event);
        }
    }

    /// What is really there, whatever time the game has gone back to.
    fn read_latest(&self, name: &str) -> Option<Found> {
        match &self.folder {
            Some(folder) => find(&folder.join(SAVES).join(name)),
            None => self.shared.borrow().memory.get(name).map(|bytes| self.found(name, bytes.clone())),
        }
    }

    fn found(&self, name: &str, bytes: Arc<[u8]>) -> Found {
        let path = self.folder.clone().unwrap_or_default().join(SAVES).join(name);
        Found { path: path.display().to_string(), contents: Ok(bytes) }
    }

    fn read_own(&self, name: &str) -> Option<Found> {
        let earlier = self.shared.borrow().earlier.get(name).cloned();
        match earlier {
            Some(Some(bytes)) => Some(self.found(name, bytes)),
            // A slot's first save can still be loaded from before it was made.
            Some(None) if !name.ends_with(".usa") => None,
            _ => self.read_latest(name),
        }
    }

    /// The first bytes of a slot's file: ours, or else retail's.
    pub(crate) fn slot_file(&self, install: &Install, name: &str, most: usize) -> Option<Found> {
        let in_folder = |folder: &PathBuf| {
            let mut entries = folder.read_dir().ok()?.flatten();
            find(&entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name))?.path())
        };
        let in_install = || {
            let path = format!("{SAVES}/{name}");
            install.read(&path).map(|read| Found { path, contents: shared(read) })
        };
        let is_meant =
            |event: &FileEvent| matches!(event, FileEvent::Read { name: read, .. } if read == name);
        let mut found = match self.take_expected(is_meant) {
            Some(FileEvent::Read { found, .. }) => found,
            _ => self
                .read_own(name)
                .or_else(|| self.retail_folders.iter().find_map(in_folder))
                .or_else(in_install),
        };
        if let Some(Found { contents: Ok(bytes), .. }) = &mut found
            && bytes.len() > most
        {
            *bytes = bytes[..most].into();
        }
        self.note(FileEvent::Read { name: name.to_owned(), found: found.clone() });
        found
    }

    /// A slot's save, and then the one that it replaced.
    pub(crate) fn saves(&self, install: &Install, slot: u32) -> impl Iterator<Item = Found> {
        [save_name(slot), previous_name(slot)]
            .into_iter()
            .filter_map(|name| self.slot_file(install, &name, usize::MAX))
    }

    pub(super) fn write_slot_file(&self, name: &str, bytes: &[u8]) -> Result<(), String> {
        self.replace(name, || self.write(name, bytes))
    }

    /// At every moment the slot has a whole save. A damaged one never takes the place of the previous one.
    pub(super) fn write_save(&self, slot: u32, bytes: &[u8]) -> Result<(), String> {
        let name = save_name(slot);
        self.replace(&name, || {
            let _lock = self.folder.as_deref().map(FolderLock::acquire).transpose()?;
            if let Some(Found { contents: Ok(old), .. }) = self.read_latest(&name)
                && !is_damaged(&old)
            {
                self.write(&previous_name(slot), &old)?;
            }
            self.write(&name, bytes)
        })
    }

    /// Puts back each of these saves, with its description, if its slot now holds less play. A game that was rewound to
    /// before a level's entry has saved again as it arrived.
    pub(crate) fn put_back(&self, overwritten: &EarlierFiles) -> Result<(), String> {
        let played = |bytes: &[u8]| Some(Save::parse("", bytes.to_vec()).ok()?.state.playthrough().seconds);
        for (name, old) in overwritten {
            let (Some(slot), Some(old)) = (Self::slot_of(&Url::parse(name)), old) else { continue };
            if played(old) > self.read_latest(name).and_then(|found| played(&found.contents.ok()?)) {
                self.write_save(slot, old)?;
                if let Some(Some(info)) = overwritten.get(&info_name(slot)) {
                    self.write_slot_file(&info_name(slot), info)?;
                }
            }
        }
        Ok(())
    }

    /// Has a file written, and notes how that went.
    fn replace(&self, name: &str, write: impl FnOnce() -> Result<(), Error>) -> Result<(), String> {
        let is_noted = self.shared.borrow().journal.is_some();
        let latest = is_noted.then(|| self.read_latest(name)?.contents.ok()).flatten();
        let is_hidden = self.shared.borrow().earlier.contains_key(name);
        let before = if is_hidden {
            self.read_own(name).and_then(|found| found.contents.ok())
        } else {
            latest.clone()
        };
        let is_meant =
            |event: &FileEvent| matches!(event, FileEvent::Refused { name: refused, .. } if refused == name);
        let outcome = match self.take_expected(is_meant) {
            Some(FileEvent::Refused { cause, .. }) => Err(cause),
            _ => write().map_err(|error| error.to_string()),
        };
        outcome.inspect_err(|cause| {
            self.note(FileEvent::Refused { name: name.to_owned(), cause: cause.clone() })
        })?;
        let shared = &mut *self.shared.borrow_mut();
        shared.earlier.remove(name);
        if let Some(journal) = &mut shared.journal {
            journal.replaced.push((name.to_owned(), before));
            journal.overwritten.push((name.to_owned(), latest));
        }
        Ok(())
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        match &self.folder {
            Some(folder) => write_file(&folder.join(SAVES).join(name), bytes)?,
            None => _ = self.shared.borrow_mut().memory.insert(name.to_owned(), bytes.into()),
        }
        Ok(())
    }
}

/// `None` if there is no such file.
pub(super) fn read_if_there(path: &Path) -> Option<Result<Vec<u8>, Error>> {
    let is_absent = path.metadata().is_err_and(|cause| cause.kind() == std::io::ErrorKind::NotFound);
    (!is_absent).then(|| read_file(path))
}

fn shared(read: Result<Vec<u8>, Error>) -> Result<Arc<[u8]>, String> {
    read.map(Arc::from).map_err(|error| error.to_string())
}

fn find(path: &Path) -> Option<Found> {
    read_if_there(path).map(|read| Found { path: path.display().to_string(), contents: shared(read) })
}

/// A slot's saved game in a user folder.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SlotFile {
    /// Its number.
    pub slot: u32,
    /// Where it is.
    pub path: PathBuf,
    /// Its length and its checksum, which tell one save from another without reading it.
    pub stamp: u64,
    /// When it was written, or last copied.
    pub modified: SystemTime,
}

impl SlotFile {
    fn of(user_folder: &Path, slot: u32) -> Option<Self> {
        let (path, mut end) = (user_folder.join(SAVES).join(save_name(slot)), [0; 4]);
        let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
        let mut file = std::fs::File::open(&path).ok()?;
        file.seek(SeekFrom::End(-4)).and_then(|_| file.read_exact(&mut end)).ok()?;
        let stamp = metadata.len() << 32 | u64::from(u32::from_le_bytes(end));
        Some(Self { slot, path, stamp, modified: metadata.modified().ok()? })
    }

    /// Those of every slot that has one.
    pub fn all(user_folder: &Path) -> Vec<Self> {
        let names =
            user_folder.join(SAVES).read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
        let slots =
            names.filter_map(|name| name.to_str()?.strip_prefix("Save")?.strip_suffix(".usa")?.parse().ok());
        let mut all: Vec<Self> = slots.filter_map(|slot| Self::of(user_folder, slot)).collect();
        all.sort_by_key(|file| file.slot);
        all
    }

    /// It fails if the save is damaged.
    pub fn summary(&self) -> Result<Summary, Error> {
        Ok(Summary::of(&Save::parse(&self.path.display().to_string(), read_file(&self.path)?)?))
    }
}

/// For an engine with a new VM, whose count of changes starts afresh.
pub(crate) fn use_files(engine: &mut Engine, files: UserFiles) {
    engine.session.files = files;
    engine.session.files.settings.revision = None;
}
