//! A game's moments: snapshots that are numbered as they are taken, and never changed. `docs/saves.md` describes them.

mod choice;
mod file;
mod keeper;
mod legacy;
mod thinning;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use chrono::{DateTime, Local};
use serde::{Deserialize, Serialize};
use wandwork_engine::{Moment, Occasion, SlotFile, Snapshot};
use wandwork_package::{FolderLock, Install, write_file};

pub(crate) use self::choice::{Line, Place};
pub(crate) use self::file::read_snapshot;
pub(crate) use self::keeper::Keeper;
use self::thinning::Budget;

const EXTENSION: &str = "snapshot";
const DATE: &str = "%-d %b %Y, %H:%M";

/// Why a moment was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Timed,
    Entry,
    Load,
    Save,
    Quick,
    /// Before a load, a rewind or a change of level.
    Before,
    Left,
}

impl Kind {
    pub(crate) fn of(occasion: Occasion) -> Self {
        match occasion {
            Occasion::Entered => Self::Entry,
            Occasion::Loaded => Self::Load,
            Occasion::Saved => Self::Save,
            _ => Self::Before,
        }
    }

    /// As in its file's name.
    pub(crate) fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub(crate) fn for_people(self) -> &'static str {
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

/// All that is known of a moment without resuming it. It is part of the format of moments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Head {
    pub kind: Kind,
    pub map: String,
    /// The level's title.
    pub level: String,
    pub slot: Option<u32>,
    pub seconds_played: f64,
    /// In seconds since 1970. It is only shown, since a clock may be wrong.
    pub date: i64,
    pub mods: Vec<String>,
    pub is_trial: bool,
    /// What its world lacked for want of a mod.
    pub losses: Vec<String>,
    /// The stamp of each slot's save at the time. `None` for the first release's snapshots.
    slots: Option<BTreeMap<u32, u64>>,
    /// The name of the file in `maps` that holds its map's part.
    #[serde(default)]
    map_part: String,
}

impl Head {
    pub(crate) fn is_progress(&self) -> bool {
        !self.is_trial && self.losses.is_empty()
    }

    pub(crate) fn line(&self) -> Line {
        if self.is_trial { Line::Trials } else { Line::Slot(self.slot) }
    }

    pub(crate) fn local_date(&self) -> DateTime<Local> {
        DateTime::from_timestamp(self.date, 0).unwrap_or_default().into()
    }

    pub(crate) fn when(&self) -> String {
        self.local_date().format(DATE).to_string()
    }

    pub(crate) fn time_played(&self) -> String {
        let seconds = self.seconds_played as u64;
        format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
    }

    /// Those of its mods that an install lacks. They go by their folders' names, since a folder may be moved.
    pub(crate) fn absent_mods(&self, install: &Install) -> Vec<&str> {
        let present = mods_of(install);
        let is_there = |folder: &&str| {
            present.iter().any(|it| Path::new(it).file_name() == Path::new(folder).file_name())
        };
        self.mods.iter().map(String::as_str).filter(|folder| !is_there(folder)).collect()
    }
}

pub(crate) fn mods_of(install: &Install) -> Vec<String> {
    let whole =
        |folder: &PathBuf| folder.canonicalize().unwrap_or_else(|_| folder.clone()).display().to_string();
    install.mods().iter().map(whole).collect()
}

/// One file of a timeline.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// 0 for the first release's snapshots.
    pub number: u64,
    pub file: PathBuf,
    /// A damaged one may still have its head.
    pub head: Option<Head>,
    /// Why it cannot be resumed.
    pub damage: Option<String>,
}

impl Entry {
    /// Its head, if it is whole.
    pub(crate) fn whole(&self) -> Option<&Head> {
        self.head.as_ref().filter(|_| self.damage.is_none())
    }

    pub(crate) fn picture(&self) -> Option<PathBuf> {
        Some(picture_of(&self.file)).filter(|picture| picture.is_file())
    }
}

fn picture_of(moment: &Path) -> PathBuf {
    moment.with_extension("png")
}

/// In a game's user folder.
#[derive(Clone)]
pub(crate) struct Timeline {
    pub folder: PathBuf,
    pub budget: Budget,
}

impl Timeline {
    pub(crate) fn new(folder: PathBuf) -> Self {
        Self { folder, budget: Budget::default() }
    }

    /// Its numbered files, oldest first.
    fn files(&self) -> Vec<(u64, PathBuf)> {
        let paths = self.folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let number = |path: &Path| path.file_name()?.to_str()?.split_once('-')?.0.parse::<u32>().ok();
        let moments = paths.filter(|path| path.extension().is_some_and(|end| end == EXTENSION));
        let mut files: Vec<_> = moments.filter_map(|path| Some((number(&path)?.into(), path))).collect();
        files.sort();
        files
    }

    fn numbered(&self) -> Vec<Entry> {
        // One that another process has just thinned away is no damage.
        let entries = self.files().into_iter().map(|(number, file)| file::examine(number, file));
        entries.filter(|entry| entry.damage.is_none() || entry.file.exists()).collect()
    }

    /// Oldest first. Every file is read and checked.
    pub(crate) fn entries(&self) -> Vec<Entry> {
        [legacy::entries(&self.folder), self.numbered()].concat()
    }

    /// The head for a moment that has just been taken.
    pub(crate) fn head(&self, kind: Kind, moment: &Moment, install: &Install) -> Head {
        let slots =
            SlotFile::all(&self.folder).into_iter().filter(|file| Some(file.slot) != moment.later_save);
        Head {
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

    /// Writes a moment after all the others, whichever process took those, and returns its file.
    pub(crate) fn add(&self, mut head: Head, snapshot: &Snapshot) -> Result<PathBuf> {
        let _lock = FolderLock::acquire(&self.folder)?;
        head.map_part = file::store_map_part(&self.folder, &head.map, &snapshot.map_part())?;
        let number = self.files().last().map_or(1, |(last, _)| last + 1);
        let path = self.folder.join(format!("{number:06}-{}.{EXTENSION}", head.kind.word()));
        write_file(&path, &file::encode(&head, snapshot.own_part())?)?;
        self.thin();
        Ok(path)
    }
}
