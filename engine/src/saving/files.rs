//! The user's folder: saves and settings. The game's own folder, and retail's saves, are only ever read.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use wandwork_package::{Error, Install, Package, read_file};
use wandwork_script::Changes;

use super::level::has_damaged_state;
use crate::Options;
use crate::engine::Engine;
use crate::level::Url;

const SETTINGS: &str = "Game.ini";
const SAVES: &str = "Save";
/// HP1 uses up to 99. The limit keeps a script from filling the disk.
pub(super) const SLOTS: std::ops::Range<u32> = 0..1000;

type Contents = Result<Vec<u8>, Error>;

/// No name here comes from script: a slot is only a number.
#[derive(Clone, Default)]
pub(crate) struct UserFiles {
    folder: Option<PathBuf>,
    /// What has been written, if there is no folder.
    memory: Rc<RefCell<BTreeMap<String, Vec<u8>>>>,
    retail_folders: Vec<PathBuf>,
    /// The settings as last read or written. `None` if their file could not be read, and so must be left alone.
    settings: Option<Changes>,
    /// That of the VM's changes, when they were last compared with those.
    settings_revision: Option<u64>,
    /// The slot of the last save, if that could not be written.
    pub(super) failed_slot: Option<u32>,
}

impl UserFiles {
    pub(crate) fn new(options: &Options) -> Self {
        Self {
            folder: options.user_folder.clone(),
            retail_folders: options.retail_saves.clone(),
            ..Self::default()
        }
    }

    /// `SaveN.usa` or `?load=N`.
    pub(crate) fn slot_of(url: &Url) -> Option<u32> {
        let file = url.map.rsplit(['/', '\\']).next()?.to_ascii_lowercase();
        url.option("Load").or_else(|| file.strip_prefix("save")?.strip_suffix(".usa"))?.trim().parse().ok()
    }

    fn read_own(&self, name: &str) -> Option<(String, Contents)> {
        match &self.folder {
            Some(folder) => read(&folder.join(name)),
            None => self.memory.borrow().get(name).map(|bytes| (name.to_owned(), Ok(bytes.clone()))),
        }
    }

    /// A slot's file, with its path: ours, or else retail's.
    pub(super) fn slot_file(&self, install: &Install, name: &str) -> Option<(String, Contents)> {
        let in_folder = |folder: &PathBuf| {
            let mut entries = folder.read_dir().ok()?.flatten();
            read(&entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name))?.path())
        };
        let path = format!("{SAVES}/{name}");
        self.read_own(&path)
            .or_else(|| self.retail_folders.iter().find_map(in_folder))
            .or_else(|| install.read(&path).map(|bytes| (path, bytes)))
    }

    /// A slot's save, and then the one that it replaced.
    pub(crate) fn saves(&self, install: &Install, slot: u32) -> impl Iterator<Item = (String, Contents)> {
        let previous =
            std::iter::once_with(move || self.read_own(&format!("{SAVES}/Save{slot}.previous.usa")));
        self.slot_file(install, &format!("Save{slot}.usa")).into_iter().chain(previous.flatten())
    }

    pub(super) fn write_slot_file(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.write(&format!("{SAVES}/{name}"), bytes)
    }

    /// At every moment the slot has a whole save. A damaged one never takes the place of the previous one.
    pub(super) fn write_save(&self, slot: u32, bytes: &[u8]) -> Result<(), Error> {
        let name = format!("Save{slot}.usa");
        if let Some((path, Ok(old))) = self.read_own(&format!("{SAVES}/{name}"))
            && let Ok(old) = Package::parse(&path, old)
            && !has_damaged_state(&old)
        {
            self.write_slot_file(&format!("Save{slot}.previous.usa"), old.bytes())?;
        }
        self.write_slot_file(&name, bytes)
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let Some(folder) = &self.folder else {
            self.memory.borrow_mut().insert(name.to_owned(), bytes.to_vec());
            return Ok(());
        };
        replace(&folder.join(name), bytes).map_err(|cause| Error::file(folder.join(name).display(), cause))
    }

    /// With what to tell the user, if they could not be read.
    pub(crate) fn read_settings(&mut self) -> (Changes, Option<String>) {
        let parse = |(path, bytes): (String, Contents)| {
            Changes::parse(&bytes?).map_err(|cause| Error::file(path, cause))
        };
        let read = self.read_own(SETTINGS).map_or_else(|| Ok(Changes::default()), parse);
        self.settings = read.clone().ok();
        let notice = read
            .as_ref()
            .err()
            .map(|error| format!("{error}; it is left as it is, and no setting will be kept"));
        (read.unwrap_or_default(), notice)
    }
}

/// `None` if there is no such file.
fn read(path: &Path) -> Option<(String, Contents)> {
    let is_absent = path.metadata().is_err_and(|cause| cause.kind() == std::io::ErrorKind::NotFound);
    (!is_absent).then(|| (path.display().to_string(), read_file(path)))
}

/// Through a temporary file that is synced and renamed, so that a crash or a full disk leaves the old contents.
fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let (folder, temporary) = (path.parent().unwrap_or(Path::new(".")), path.with_added_extension("part"));
    std::fs::create_dir_all(folder)?;
    let written = std::fs::File::create(&temporary)
        .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
    written
        .and_then(|()| std::fs::rename(&temporary, path))
        .inspect_err(|_| _ = std::fs::remove_file(&temporary))?;
    // Not every system can open a folder.
    _ = std::fs::File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

impl Engine {
    /// Writes the settings if they have changed.
    #[inline]
    pub(crate) fn keep_settings(&mut self) {
        let (changes, revision) = self.vm.setting_changes();
        if self.files.settings_revision.replace(revision) != Some(revision)
            && let Some(kept) = self.files.settings.as_mut().filter(|kept| *kept != changes)
        {
            kept.clone_from(changes);
            if let Err(error) = self.files.write(SETTINGS, changes.to_text().as_bytes()) {
                self.notice(format!("the settings are not kept: {error}"));
            }
        }
    }

    /// For an engine with a new VM, whose count of changes starts afresh.
    pub(crate) fn use_files(&mut self, files: UserFiles) {
        self.files = UserFiles { settings_revision: None, ..files };
    }
}
