//! The first release's snapshots, which have fixed names and no number. They come first, and are never deleted.

use std::path::Path;
use std::time::{Duration, SystemTime};

use chrono::{DateTime, Utc};
use wandwork_engine::Summary;
use wandwork_package::read_file;

use super::{Entry, Head, Kind};

/// Files whose times are all as close as this have been copied, so that their times tell nothing.
pub(super) const COPYING_TIME: Duration = Duration::from_secs(5);

/// Oldest first.
pub(super) fn entries(folder: &Path) -> Vec<Entry> {
    let mut found = Vec::new();
    for age in [".previous", ""] {
        for (name, kind) in [("auto", Kind::Entry), ("quick", Kind::Quick), ("left", Kind::Left)] {
            let file = folder.join(format!("{name}{age}.snapshot"));
            let Ok(modified) = file.metadata().and_then(|file| file.modified()) else { continue };
            let read = read_file(&file).map_err(Into::into);
            let summary = read.and_then(|bytes| Summary::of_snapshot(&file.display().to_string(), bytes));
            let head = summary.as_ref().ok().map(|summary| head(kind, summary, modified));
            // One that has been replaced by another of its kind is never the latest.
            let order = (age.is_empty(), summary.as_ref().map_or(u64::MAX, |summary| summary.ticks));
            found.push((
                modified,
                order,
                Entry { number: 0, file, head, damage: summary.err().map(|it| it.to_string()) },
            ));
        }
    }
    let times = || found.iter().map(|(modified, ..)| *modified);
    let spread = times().max().zip(times().min()).and_then(|(last, first)| last.duration_since(first).ok());
    match spread.is_some_and(|spread| spread > COPYING_TIME) {
        true => found.sort_by_key(|(modified, order, _)| (*modified, *order)),
        false => found.sort_by_key(|(_, order, _)| *order),
    }
    found.into_iter().map(|(.., entry)| entry).collect()
}

fn head(kind: Kind, summary: &Summary, modified: SystemTime) -> Head {
    Head {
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
