//! Chooses the moment that Continue or a quick load goes on from.

use std::fmt;

use chrono::{DateTime, Local};
use wandwork_engine::{Playthrough, SlotFile};

use super::legacy::COPYING_TIME;
use super::{Entry, MomentHeader, MomentKind, Timeline};

/// A line of moments, which is one player's game. `docs/saves.md` says how a game comes to belong to a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Line {
    /// The line of a save slot. The slot is `None` until the game is first saved.
    Slot(Option<u32>),
    /// Games that were started at a map or from someone else's snapshot, which are not progress.
    Trials,
}

impl fmt::Display for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Slot(Some(slot)) => write!(formatter, "Slot {slot}"),
            Self::Slot(None) => formatter.write_str("No slot"),
            Self::Trials => formatter.write_str("Trials of a map"),
        }
    }
}

/// Where play can go on from.
#[derive(Clone, Debug)]
pub(crate) enum ResumePoint {
    Moment(Entry),
    /// A slot's save. It is newer than `moment`, which would otherwise have been taken, or there is no moment at all.
    Slot {
        file: SlotFile,
        map: String,
        moment: Option<MomentHeader>,
    },
}

impl ResumePoint {
    /// The header of the moment whose mods this point is likely to need.
    pub(crate) fn header(&self) -> Option<&MomentHeader> {
        match self {
            Self::Moment(entry) => entry.header.as_ref(),
            Self::Slot { moment, .. } => moment.as_ref(),
        }
    }
}

/// Shows the level and the date.
impl fmt::Display for ResumePoint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Moment(Entry { header: Some(header), .. }) => {
                write!(formatter, "{}, {}", header.level, header.formatted_date())
            }
            Self::Moment(entry) => entry.file.display().fmt(formatter),
            Self::Slot { file, map, .. } => {
                write!(
                    formatter,
                    "{map}, {}",
                    DateTime::<Local>::from(file.modified).format(super::DATE_FORMAT)
                )
            }
        }
    }
}

/// Whether a slot has been written since a moment was taken.
fn is_saved_after(file: &SlotFile, header: &MomentHeader) -> bool {
    if let Some(slots) = &header.slots {
        return slots.get(&file.slot) != Some(&file.stamp);
    }
    // The first release's snapshots have only file times, which are unreliable within `COPYING_TIME`. In doubt, the
    // entry to a level counts as older than the save, and any other snapshot as newer.
    let tolerance = COPYING_TIME.as_secs() as i64 * if header.kind == MomentKind::Entry { -1 } else { 1 };
    DateTime::<Local>::from(file.modified).timestamp() > header.date + tolerance
}

/// How well a quick save suits the game that is being played. A quick load prefers the variants in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum QuickLoadRank {
    /// The save is of this line, or nothing shows that it is not.
    Own,
    /// The save has no slot, so it may be this game's from before it was first saved.
    Unslotted,
    /// The save is one of the first release's snapshots.
    Legacy,
    /// The save is of a trial, and the game is at the title screen.
    Trial,
}

/// `None` if the entry is no quick save, or belongs to another player's game.
fn quick_load_rank(entry: &Entry, playthrough: Option<Playthrough>) -> Option<QuickLoadRank> {
    // The name decides, since a damaged file may have no header.
    if !entry.file.file_stem()?.to_string_lossy().contains(&MomentKind::Quick.file_word()) {
        return None;
    }
    if entry.number == 0 {
        return Some(QuickLoadRank::Legacy);
    }
    match (&entry.header, playthrough) {
        (None, _) => Some(QuickLoadRank::Own),
        (Some(header), None) => Some(if header.is_trial { QuickLoadRank::Trial } else { QuickLoadRank::Own }),
        (Some(header), Some(own)) if header.is_trial != own.is_trial => None,
        (Some(header), Some(own)) if header.slot == own.slot => Some(QuickLoadRank::Own),
        (Some(header), Some(_)) => header.slot.is_none().then_some(QuickLoadRank::Unslotted),
    }
}

impl Timeline {
    /// The points that Continue tries, in order: the latest moments of real play, in `line` or in any line. Damaged
    /// moments are included, so that the player is told of them. Trials come last, so only a player with nothing else
    /// gets one.
    pub(crate) fn resume_points(
        &self,
        entries: &[Entry],
        line: Option<Line>,
    ) -> impl Iterator<Item = ResumePoint> {
        let is_wanted =
            |header: &MomentHeader| header.losses.is_empty() && line.is_none_or(|line| header.line() == line);
        let stamps = entries.iter().filter_map(|entry| entry.intact_header()?.slots.as_ref());
        let known: Vec<(u32, u64)> = stamps.flatten().map(|(slot, stamp)| (*slot, *stamp)).collect();
        let mut entries: Vec<&Entry> =
            entries.iter().rev().filter(|it| it.header.as_ref().is_none_or(is_wanted)).collect();
        let headers = || entries.iter().filter_map(|entry| entry.header.as_ref());
        let latest_line =
            headers().find(|header| !header.is_trial).or_else(|| headers().next()).map(MomentHeader::line);
        // After a damaged moment comes the last good one of the same line, and not another player's.
        entries.sort_by_key(|entry| {
            entry.header.as_ref().map_or((false, false), |it| (it.is_trial, Some(it.line()) != latest_line))
        });
        let moments = entries.into_iter().flat_map(move |entry| {
            let slot = entry.intact_header().and_then(|header| self.later_slot(Some(header), line, &known));
            slot.into_iter().chain([ResumePoint::Moment(entry.clone())])
        });
        moments.chain(std::iter::once_with(move || self.later_slot(None, line, &[])).flatten())
    }

    /// Finds a slot that was saved after the moment `header`. Going on from the older moment would later overwrite that
    /// save with less progress.
    ///
    /// Such a save exists if the game was killed just after saving, if the save's own moment is damaged, or if another
    /// program made it. Another line's save counts only if no moment knows its stamp: `known` lists each slot and stamp
    /// that the moments hold.
    fn later_slot(
        &self,
        header: Option<&MomentHeader>,
        line: Option<Line>,
        known: &[(u32, u64)],
    ) -> Option<ResumePoint> {
        let mut files = SlotFile::all(&self.folder);
        files.retain(|file| line.is_none_or(|line| line == Line::Slot(Some(file.slot))));
        files.retain(|file| header.is_none_or(|header| is_saved_after(file, header)));
        let is_own = |file: &SlotFile| header.is_some_and(|header| header.slot == Some(file.slot));
        files.retain(|file| is_own(file) || !known.contains(&(file.slot, file.stamp)));
        // The moment's own slot is tried first, and then the newest file.
        files.sort_by_key(|file| (is_own(file), file.modified));
        files.into_iter().rev().find_map(|file| {
            let summary = file.summary().ok().filter(|summary| !summary.has_losses)?;
            // A trial's save never takes the place of real play.
            let is_usable = !summary.playthrough.is_trial || header.is_none_or(|header| header.is_trial);
            is_usable.then(|| ResumePoint::Slot { file, map: summary.map, moment: header.cloned() })
        })
    }

    /// The quick saves that a quick load tries, in order. `playthrough` is `None` on the title screen, where the game
    /// belongs to no line yet.
    pub(crate) fn quick_saves(&self, playthrough: Option<Playthrough>) -> Vec<Entry> {
        let mut found: Vec<_> = self
            .entries()
            .into_iter()
            .rev()
            .filter_map(|it| Some((quick_load_rank(&it, playthrough)?, it)))
            .collect();
        found.sort_by_key(|(rank, _)| *rank);
        found.into_iter().map(|(_, entry)| entry).collect()
    }
}
