//! Listing the saved games in a user folder, without a running game.

use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use wandwork_package::{Error, read_file};

use super::files::{SAVES, save_name};
use super::read::Save;
use super::snapshot::Summary;

/// A slot's saved game in a user folder.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SlotFile {
    /// The slot's number.
    pub slot: u32,
    /// The file's path.
    pub path: PathBuf,
    /// The file's length and checksum, which tell one save from another without reading all of it.
    pub stamp: u64,
    /// When the file was written, or last copied.
    pub modified: SystemTime,
}

impl SlotFile {
    fn of(user_folder: &Path, slot: u32) -> Option<Self> {
        let path = user_folder.join(SAVES).join(save_name(slot));
        let mut end = [0; 4];
        let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
        let mut file = std::fs::File::open(&path).ok()?;
        file.seek(SeekFrom::End(-4)).and_then(|_| file.read_exact(&mut end)).ok()?;
        let stamp = metadata.len() << 32 | u64::from(u32::from_le_bytes(end));
        Some(Self { slot, path, stamp, modified: metadata.modified().ok()? })
    }

    /// Lists the save of every slot that has one, in order of slot.
    pub fn all(user_folder: &Path) -> Vec<Self> {
        let names =
            user_folder.join(SAVES).read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
        let slots =
            names.filter_map(|name| name.to_str()?.strip_prefix("Save")?.strip_suffix(".usa")?.parse().ok());
        let mut all: Vec<Self> = slots.filter_map(|slot| Self::of(user_folder, slot)).collect();
        all.sort_by_key(|file| file.slot);
        all
    }

    /// Reads the save's summary. It fails if the save is damaged.
    pub fn summary(&self) -> Result<Summary, Error> {
        Ok(Summary::of(&Save::parse(&self.path.display().to_string(), read_file(&self.path)?)?))
    }
}
