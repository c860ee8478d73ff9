//! Reading the file of a saved game or a snapshot, and telling whether it is damaged.

use std::sync::Arc;

use wandwork_package::{Error, Package, Tag, TagValue};
use wandwork_script::{Changes, Obj, Vm};

use super::format::{STATE_EXPORT, SavedLevel, VERSION};
use super::seal::{is_broken, is_sealed};
use crate::level::StoredLevel;
use crate::state::Playthrough;

/// A saved game or a snapshot, as it is read from its file.
pub(crate) struct Save {
    /// The file as a package. It has its map's name, so that objects keep their paths and their translations.
    pub(crate) package: Arc<Package>,
    pub(crate) stored: StoredLevel,
    pub(crate) state: SavedLevel,
}

impl Save {
    /// Reads a save of any format. `file` is for errors.
    pub(crate) fn parse(file: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        if is_broken(&bytes) {
            return Err(Error::file(file, "it is damaged: its checksum is wrong"));
        }
        let package = Package::parse(file, bytes)?;
        let stored = StoredLevel::read(&package)?;
        if !stored.has_begun_play(&package) {
            return Err(Error::file(file, "a map, not a saved game"));
        }
        let state = match package.exports_named(STATE_EXPORT).last() {
            Some(&export) => SavedLevel::decode(&package, export)?,
            None => {
                let map = stored.level.url.map.split('.').next().unwrap_or_default().to_owned();
                SavedLevel { map, ..SavedLevel::default() }
            }
        };
        if state.base.is_some_and(|[.., exports]| stored.export.export() >= Some(exports)) {
            return Err(Error::file(package.file(), "its state is damaged: its map has no level"));
        }
        Ok(Self { package: Arc::new(package.named(&state.map)), stored, state })
    }

    pub(crate) fn parse_snapshot(file: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        let save = Self::parse(file, bytes)?;
        if save.state.is_exact() { Ok(save) } else { Err(Error::file(file, "a saved game, not a snapshot")) }
    }
}

/// What the state's export holds, unless it is damaged.
enum StoredState {
    /// The state's CBOR, whose checksum is right.
    Whole(Vec<u8>),
    /// The file is of this version of the format, from a later release.
    Later(i32),
}

impl StoredState {
    fn read(package: &Package, export: usize) -> Result<Self, Error> {
        let bad = |cause: &str| Error::file(package.file(), cause);
        match &package.decode(export, |reader| reader.tags())?[..] {
            [Tag { value: TagValue::Int(2..=VERSION), .. }, ..] if !is_sealed(package.bytes()) => {
                Err(bad("it is damaged: it does not end with its checksum"))
            }
            [Tag { value: TagValue::Int(1..=VERSION), .. }, Tag { value: TagValue::Array(bytes), .. }] => {
                let mut reader = package.reader_over(bytes);
                reader.count().map_err(|cause| bad(&cause.to_string()))?;
                let (sum, state) =
                    reader.rest().split_first_chunk().ok_or_else(|| bad("its state is cut off"))?;
                if u32::from_le_bytes(*sum) != crc32fast::hash(state) {
                    return Err(bad("its state is damaged"));
                }
                Ok(Self::Whole(state.to_vec()))
            }
            [Tag { value: TagValue::Int(version), .. }, ..] if *version > VERSION => {
                Ok(Self::Later(*version))
            }
            _ => Err(bad("its state is damaged")),
        }
    }
}

/// Whether a file is damaged. A save of retail's or of a later release does not count as damaged.
pub(super) fn is_damaged(file: &[u8]) -> bool {
    if is_sealed(file) {
        return is_broken(file);
    }
    let Ok(package) = Package::parse("", file.to_vec()) else { return true };
    let state = package.exports_named(STATE_EXPORT).last();
    state.is_some_and(|&export| StoredState::read(&package, export).is_err())
}

impl SavedLevel {
    fn decode(package: &Package, export: usize) -> Result<Self, Error> {
        let cause = match StoredState::read(package, export)? {
            StoredState::Whole(state) => match ciborium::from_reader(&state[..]) {
                Ok(saved) => return Ok(saved),
                Err(cause) => format!("its state cannot be read: {cause}"),
            },
            StoredState::Later(version) => {
                format!("it was saved in format {version}, and this release reads up to {VERSION}")
            }
        };
        Err(Error::file(package.file(), cause))
    }

    /// Whether this is a snapshot, and not a saved game.
    pub(crate) fn is_exact(&self) -> bool {
        self.exact.is_some()
    }

    /// Takes a snapshot's settings out. A saved game has none.
    pub(crate) fn take_settings(&mut self) -> Changes {
        self.exact.as_mut().map(|exact| std::mem::take(&mut exact.session.settings)).unwrap_or_default()
    }

    /// The ticks of a snapshot's run, or zero for a saved game.
    pub(crate) fn ticks(&self) -> u64 {
        self.exact.as_ref().map_or(0, |exact| exact.ticks)
    }

    /// The playthrough that the save belongs to. Format 1 stores none, so the level's own time stands for the time
    /// played.
    pub(crate) fn playthrough(&self) -> Playthrough {
        match self.playthrough {
            Some(stored) => stored.into(),
            None => Playthrough { seconds: self.seconds.unwrap_or(0.0), ..Playthrough::default() },
        }
    }

    pub(crate) fn expect_layouts(&self, vm: &mut Vm, package: &Arc<Package>) {
        vm.expect_layouts(package, &self.manifest, self.base.map_or(0, |[bytes, ..]| bytes));
    }

    pub(crate) fn restore_objects(&self, vm: &mut Vm, package: &Arc<Package>, actors: &[Obj]) {
        vm.restore(package, &self.manifest);
        for &actor in actors {
            vm.resume(actor);
        }
    }
}
