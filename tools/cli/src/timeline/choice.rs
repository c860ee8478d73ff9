//! Which moment Continue and a quick load take.

use std::fmt;

use chrono::{DateTime, Local};
use wandwork_engine::{Playthrough, SlotFile};

use super::legacy::COPYING_TIME;
use super::{Entry, Head, Kind, Timeline};

/// One player's moments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Line {
    /// `None` until a game is first saved.
    Slot(Option<u32>),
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
pub(crate) enum Place {
    Moment(Entry),
    /// A save that is later than the moment, if there is one, which would otherwise be taken.
    Slot {
        file: SlotFile,
        map: String,
        moment: Option<Head>,
    },
}

impl Place {
    /// The moment whose mods it is likely to need.
    pub(crate) fn head(&self) -> Option<&Head> {
        match self {
            Self::Moment(entry) => entry.head.as_ref(),
            Self::Slot { moment, .. } => moment.as_ref(),
        }
    }
}

/// Its level and its date.
impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Moment(Entry { head: Some(head), .. }) => {
                write!(formatter, "{}, {}", head.level, head.when())
            }
            Self::Moment(entry) => entry.file.display().fmt(formatter),
            Self::Slot { file, map, .. } => {
                write!(formatter, "{map}, {}", DateTime::<Local>::from(file.modified).format(super::DATE))
            }
        }
    }
}

/// Whether a slot has been written since a moment was taken.
fn is_later(file: &SlotFile, head: &Head) -> bool {
    if let Some(slots) = &head.slots {
        return slots.get(&file.slot) != Some(&file.stamp);
    }
    // The first release has only times. A level's entry comes before the saves made in it, even if all were copied.
    let doubt = COPYING_TIME.as_secs() as i64 * if head.kind == Kind::Entry { -1 } else { 1 };
    DateTime::<Local>::from(file.modified).timestamp() > head.date + doubt
}

impl Timeline {
    /// What Continue tries, in order: the latest moments of real play, in one line or in any. Damaged ones are among
    /// them, so that they are told of. A trial is taken only by one who has nothing else.
    pub(crate) fn places_to_continue(
        &self,
        entries: &[Entry],
        line: Option<Line>,
    ) -> impl Iterator<Item = Place> {
        let is_wanted = |head: &Head| head.losses.is_empty() && line.is_none_or(|line| head.line() == line);
        let stamps = entries.iter().filter_map(|entry| entry.whole()?.slots.as_ref());
        let known: Vec<(u32, u64)> = stamps.flatten().map(|(slot, stamp)| (*slot, *stamp)).collect();
        let mut entries: Vec<&Entry> =
            entries.iter().rev().filter(|it| it.head.as_ref().is_none_or(is_wanted)).collect();
        let heads = || entries.iter().filter_map(|entry| entry.head.as_ref());
        let latest = heads().find(|head| !head.is_trial).or_else(|| heads().next()).map(Head::line);
        // Behind a damaged moment comes the same player's last good one, and not a sibling's.
        entries.sort_by_key(|entry| {
            entry.head.as_ref().map_or((false, false), |it| (it.is_trial, Some(it.line()) != latest))
        });
        let moments = entries.into_iter().flat_map(move |entry| {
            let slot = entry.whole().and_then(|head| self.later_slot(Some(head), line, &known));
            slot.into_iter().chain([Place::Moment(entry.clone())])
        });
        moments.chain(std::iter::once_with(move || self.later_slot(None, line, &[])).flatten())
    }

    /// Going on from a moment that is older than a save would write less over it. There is such a save if the game was
    /// killed just after it, if its moment is damaged, or if another program made it. Another player's save counts only
    /// if its stamp is not `known` to any moment.
    fn later_slot(&self, head: Option<&Head>, line: Option<Line>, known: &[(u32, u64)]) -> Option<Place> {
        let mut files = SlotFile::all(&self.folder);
        files.retain(|file| line.is_none_or(|line| line == Line::Slot(Some(file.slot))));
        files.retain(|file| head.is_none_or(|head| is_later(file, head)));
        let is_own = |file: &SlotFile| head.is_some_and(|head| head.slot == Some(file.slot));
        files.retain(|file| is_own(file) || !known.contains(&(file.slot, file.stamp)));
        files.sort_by_key(|file| (is_own(file), file.modified));
        files.into_iter().rev().find_map(|file| {
            let summary = file.summary().ok().filter(|summary| !summary.has_losses)?;
            let is_as_real = !summary.playthrough.is_trial || head.is_none_or(|head| head.is_trial);
            is_as_real.then(|| Place::Slot { file, map: summary.map, moment: head.cloned() })
        })
    }

    /// What a quick load tries, in order. `playthrough` is `None` on the title screen, where it is nobody's game yet.
    pub(crate) fn quick_saves(&self, playthrough: Option<Playthrough>) -> Vec<Entry> {
        let distance = |entry: &Entry| match (&entry.head, playthrough) {
            _ if !entry.file.file_stem()?.to_string_lossy().contains(&Kind::Quick.word()) => None,
            _ if entry.number == 0 => Some(2),
            (None, _) => Some(0),
            (Some(head), None) => Some(if head.is_trial { 3 } else { 0 }),
            (Some(head), Some(own)) if head.is_trial != own.is_trial => None,
            (Some(head), Some(own)) if head.slot == own.slot => Some(0),
            // It may be this game's, from before its first save.
            (Some(head), Some(_)) => head.slot.is_none().then_some(1),
        };
        let mut found: Vec<_> =
            self.entries().into_iter().rev().filter_map(|it| Some((distance(&it)?, it))).collect();
        found.sort_by_key(|(distance, _)| *distance);
        found.into_iter().map(|(_, entry)| entry).collect()
    }
}
