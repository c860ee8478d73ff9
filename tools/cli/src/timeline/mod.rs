//! A game's moments: snapshots that are numbered as they are taken, and never changed. `docs/saves.md` describes them.

mod file;
mod legacy;
mod resume;
mod thinning;
mod writer;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use chrono::{DateTime, Local};
use serde::{Deserialize, Serialize};
use wandwork_engine::{Moment, Occasion, SlotFile, Snapshot};
use wandwork_package::{FolderLock, Install, write_file};

pub(crate) use self::file::read_snapshot;
pub(crate) use self::resume::{Line, ResumePoint};
use self::thinning::Budget;
pub(crate) use self::writer::{MomentWriter, Wait};

const EXTENSION: &str = "snapshot";
const DATE_FORMAT: &str = "%-d %b %Y, %H:%M";

/// Why a moment was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum MomentKind {
    Timed,
    Entry,
    Load,
    Save,
    Quick,
    /// Before a load, a rewind or a change of level.
    Before,
    Left,
}

impl MomentKind {
    pub(crate) fn of(occasion: Occasion) -> Self {
        match occasion {
            Occasion::Entered => Self::Entry,
            Occasion::Loaded => Self::Load,
            Occasion::Saved => Self::Save,
            _ => Self::Before,
        }
    }

    /// The kind as a moment's file name spells it.
    pub(crate) fn file_word(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The kind as the launcher shows it.
    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Timed => "In play",
            Self::Entry => "On entering",
            Self::Load => "On loading",
            Self::Save => "Saved",
            Self::Quick => "Quick save",
            Self::Before => "Before going elsewhere",
            Self::Left => "On leaving",
        }
    }
}

/// All that is known of a moment without resuming it. This is the line of JSON in a moment's file, so the names of its
/// fields must not change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct MomentHeader {
    pub kind: MomentKind,
    pub map: String,
    /// The level's title.
    pub level: String,
    pub slot: Option<u32>,
    pub seconds_played: f64,
    /// When the moment was taken, in seconds since 1970. It never orders moments, since a clock may be wrong.
    pub date: i64,
    pub mods: Vec<String>,
    pub is_trial: bool,
    /// What the level lacked because of an absent or damaged mod: classes of actors, and packages with their faults.
    pub losses: Vec<String>,
    /// The stamp of each slot's save at the time. `None` for the first release's snapshots.
    slots: Option<BTreeMap<u32, u64>>,
    /// The name of the file in `maps` that holds the map's part of the snapshot.
    #[serde(default)]
    map_part: String,
}

impl MomentHeader {
    pub(crate) fn is_progress(&self) -> bool {
        !self.is_trial && self.losses.is_empty()
    }

    pub(crate) fn line(&self) -> Line {
        if self.is_trial { Line::Trials } else { Line::Slot(self.slot) }
    }

    pub(crate) fn local_date(&self) -> DateTime<Local> {
        DateTime::from_timestamp(self.date, 0).unwrap_or_default().into()
    }

    pub(crate) fn formatted_date(&self) -> String {
        self.local_date().format(DATE_FORMAT).to_string()
    }

    pub(crate) fn time_played(&self) -> String {
        let seconds = self.seconds_played as u64;
        format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
    }

    /// The moment's mods that an install lacks. Mods are matched by their folders' names alone, since a folder may be
    /// moved.
    pub(crate) fn absent_mods(&self, install: &Install) -> Vec<&str> {
        let present = mods_of(install);
        let is_there = |folder: &&str| {
            present.iter().any(|it| Path::new(it).file_name() == Path::new(folder).file_name())
        };
        self.mods.iter().map(String::as_str).filter(|folder| !is_there(folder)).collect()
    }
}

pub(crate) fn mods_of(install: &Install) -> Vec<String> {
    let absolute =
        |folder: &PathBuf| folder.canonicalize().unwrap_or_else(|_| folder.clone()).display().to_string();
    install.mods().iter().map(absolute).collect()
}

/// One file of a timeline.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// The moment's number, which is 0 for the first release's snapshots.
    pub number: u64,
    pub file: PathBuf,
    /// The header, which even a damaged file may have.
    pub header: Option<MomentHeader>,
    /// Why the moment cannot be resumed, if it is damaged.
    pub damage: Option<String>,
}

impl Entry {
    /// The header, unless the file is damaged.
    pub(crate) fn intact_header(&self) -> Option<&MomentHeader> {
        self.header.as_ref().filter(|_| self.damage.is_none())
    }

    pub(crate) fn picture(&self) -> Option<PathBuf> {
        Some(picture_of(&self.file)).filter(|picture| picture.is_file())
    }
}

fn picture_of(moment: &Path) -> PathBuf {
    moment.with_extension("png")
}

/// The moments in one game's user folder.
#[derive(Clone)]
pub(crate) struct Timeline {
    pub folder: PathBuf,
    pub budget: Budget,
}

impl Timeline {
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self { folder, budget: Budget::default() }
    }

    /// The numbers and paths of the moments' files, oldest first.
    fn files(&self) -> Vec<(u64, PathBuf)> {
        let paths = self.folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let number = |path: &Path| path.file_name()?.to_str()?.split_once('-')?.0.parse::<u32>().ok();
        let moments = paths.filter(|path| path.extension().is_some_and(|end| end == EXTENSION));
        let mut files: Vec<_> = moments.filter_map(|path| Some((number(&path)?.into(), path))).collect();
        files.sort();
        files
    }

    fn numbered(&self) -> Vec<Entry> {
        // A file that another process has just deleted in thinning is not reported as damaged.
        let entries = self.files().into_iter().map(|(number, file)| file::examine(number, file));
        entries.filter(|entry| entry.damage.is_none() || entry.file.exists()).collect()
    }

    /// Reads and checks every moment, and returns them oldest first.
    pub(crate) fn entries(&self) -> Vec<Entry> {
        [legacy::entries(&self.folder), self.numbered()].concat()
    }

    /// Makes the header for a moment that has just been taken.
    pub(crate) fn new_header(&self, kind: MomentKind, moment: &Moment, install: &Install) -> MomentHeader {
        // A slot that was saved after this moment gets no stamp, so that Continue sees that save as the newer.
        let slots =
            SlotFile::all(&self.folder).into_iter().filter(|file| Some(file.slot) != moment.later_save);
        MomentHeader {
            kind,
            map: moment.map.clone(),
            level: moment.title.clone(),
            slot: moment.later_save.or(moment.playthrough.slot),
            seconds_played: moment.playthrough.seconds,
            date: Local::now().timestamp(),
            mods: mods_of(install),
            is_trial: moment.playthrough.is_trial,
            losses: moment.losses.clone(),
            slots: Some(slots.map(|file| (file.slot, file.stamp)).collect()),
            map_part: String::new(),
        }
    }

    /// Writes a moment with the next number, thins the timeline, and returns the moment's file. The folder is locked
    /// meanwhile, so two processes never take the same number.
    pub(crate) fn add(&self, mut header: MomentHeader, snapshot: &Snapshot) -> Result<PathBuf> {
        let _lock = FolderLock::acquire(&self.folder)?;
        header.map_part = file::store_map_part(&self.folder, &header.map, &snapshot.map_part())?;
        let number = self.files().last().map_or(1, |(last, _)| last + 1);
        let path = self.folder.join(format!("{number:06}-{}.{EXTENSION}", header.kind.file_word()));
        write_file(&path, &file::encode(&header, snapshot.own_part())?)?;
        self.thin();
        Ok(path)
    }
}
