//! The first release's snapshots, which have fixed names and no number. They count as older than every numbered moment,
//! and are never deleted.

use std::path::Path;
use std::time::{Duration, SystemTime};

use chrono::{DateTime, Utc};
use wandwork_engine::Summary;
use wandwork_package::read_file;

use super::{Entry, MomentHeader, MomentKind};

/// If the files' times all lie within this span, the files have been copied, and their times say nothing about their
/// order.
pub(super) const COPYING_TIME: Duration = Duration::from_secs(5);

/// The first release's snapshots in `folder`, oldest first. They are ordered by file time if that can be trusted, and
/// otherwise by ticks played.
pub(super) fn entries(folder: &Path) -> Vec<Entry> {
    let mut found = Vec::new();
    for suffix in [".previous", ""] {
        for (name, kind) in
            [("auto", MomentKind::Entry), ("quick", MomentKind::Quick), ("left", MomentKind::Left)]
        {
            let file = folder.join(format!("{name}{suffix}.snapshot"));
            let Ok(modified) = file.metadata().and_then(|file| file.modified()) else { continue };
            let read = read_file(&file).map_err(Into::into);
            let summary = read.and_then(|bytes| Summary::of_snapshot(&file.display().to_string(), bytes));
            let header = summary.as_ref().ok().map(|summary| legacy_header(kind, summary, modified));
            // A `.previous` file has been replaced by another of its kind, so it sorts before every other file.
            let order = (suffix.is_empty(), summary.as_ref().map_or(u64::MAX, |summary| summary.ticks));
            found.push((
                modified,
                order,
                Entry { number: 0, file, header, damage: summary.err().map(|it| it.to_string()) },
            ));
        }
    }
    let times = || found.iter().map(|(modified, ..)| *modified);
    let spread = times().max().zip(times().min()).and_then(|(last, first)| last.duration_since(first).ok());
    if spread.is_some_and(|spread| spread > COPYING_TIME) {
        found.sort_by_key(|(modified, order, _)| (*modified, *order));
    } else {
        found.sort_by_key(|(_, order, _)| *order);
    }
    found.into_iter().map(|(.., entry)| entry).collect()
}

fn legacy_header(kind: MomentKind, summary: &Summary, modified: SystemTime) -> MomentHeader {
    MomentHeader {
        kind,
        map: summary.map.clone(),
        level: summary.map.clone(),
        slot: summary.playthrough.slot,
        seconds_played: summary.playthrough.seconds,
        date: DateTime::<Utc>::from(modified).timestamp(),
        mods: Vec::new(),
        is_trial: false,
        losses: Vec::new(),
        slots: None,
        map_part: String::new(),
    }
}
