//! The slots' files in the user's folder. The game's own folder, and retail's saves, are only ever read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use wandwork_package::{Error, FolderLock, Install, read_file, write_file};
use wandwork_script::Changes;

use super::read::{Save, is_damaged};
use crate::engine::Engine;
use crate::input::{EarlierFiles, FileEvent, Found};
use crate::level::Url;
use crate::options::Options;
use crate::state::{SettingsFile, UserFiles};

pub(super) const SAVES: &str = "Save";
/// The start of the name of a slot's description. The slot's number follows.
pub(super) const INFO_FILE: &str = "GameSaveInfo";
/// The valid slots. HP1 uses up to 99, and the limit keeps a script from filling the disk.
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
    /// Opens the user's files. It also returns the user's settings, and notes about their mistakes.
    pub(crate) fn open(options: &Options, install: &Arc<Install>) -> (Self, Changes, Vec<String>) {
        let (settings, changes, notes) = SettingsFile::read(options.user_folder.as_ref(), install);
        let files = Self {
            folder: options.user_folder.clone(),
            retail_folders: options.retail_saves.clone(),
            settings,
            ..Self::default()
        };
        (files, changes, notes)
    }

    /// The slot that a URL names, as `SaveN.usa` or as `?load=N`.
    pub(crate) fn slot_of(url: &Url) -> Option<u32> {
        let file = url.map.rsplit(['/', '\\']).next()?.to_ascii_lowercase();
        url.option("Load").or_else(|| file.strip_prefix("save")?.strip_suffix(".usa"))?.trim().parse().ok()
    }

    /// Whether a new game with no user folder would find the same files.
    pub(crate) fn is_blank(&self) -> bool {
        self.folder.is_none() && self.retail_folders.is_empty() && self.shared.borrow().memory.is_empty()
    }

    /// Reads a file as it really is, whatever time the game has gone back to.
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

    /// Reads a file as the game must see it, which after a rewind is as it was then.
    fn read_own(&self, name: &str) -> Option<Found> {
        let earlier = self.shared.borrow().earlier.get(name).cloned();
        match earlier {
            Some(Some(bytes)) => Some(self.found(name, bytes)),
            // A slot's first save can still be loaded from before it was made.
            Some(None) if !name.ends_with(".usa") => None,
            _ => self.read_latest(name),
        }
    }

    /// Reads up to `max_bytes` of a slot's file, from the user's folder or else from retail's, and notes the read in
    /// the journal.
    pub(crate) fn slot_file(&self, install: &Install, name: &str, max_bytes: usize) -> Option<Found> {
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
            && bytes.len() > max_bytes
        {
            *bytes = bytes[..max_bytes].into();
        }
        self.note(FileEvent::Read { name: name.to_owned(), found: found.clone() });
        found
    }

    /// Gives a slot's save, and then the save that it replaced. The second file is read only if it is asked for.
    pub(crate) fn saves(&self, install: &Install, slot: u32) -> impl Iterator<Item = Found> {
        [save_name(slot), previous_name(slot)]
            .into_iter()
            .filter_map(|name| self.slot_file(install, &name, usize::MAX))
    }

    pub(super) fn write_slot_file(&self, name: &str, bytes: &[u8]) -> Result<(), String> {
        self.replace(name, || self.write(name, bytes))
    }

    /// Writes a save, after copying the slot's present save to the previous file. The slot has a whole save at every
    /// moment, and a damaged save never replaces the previous one.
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

    /// Puts back each of these saves, with its description, if its slot now holds less time played. An undo needs this,
    /// because a game that was rewound to before a level's entry has saved again on arrival.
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

    /// Runs `write` to replace a file, and notes the outcome in the journal. A write that failed when it was recorded
    /// fails again without being tried.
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
        if let Err(cause) = outcome {
            self.note(FileEvent::Refused { name: name.to_owned(), cause: cause.clone() });
            return Err(cause);
        }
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

/// Reads a file, or returns `None` if there is no such file.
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

/// Gives the user's files to a new engine. The settings must be compared again, since each VM counts its own revisions.
pub(crate) fn use_files(engine: &mut Engine, files: UserFiles) {
    engine.session.files = files;
    engine.session.files.settings.revision = None;
}
