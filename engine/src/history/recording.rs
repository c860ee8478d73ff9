//! The history as a snapshot and a replay, which is what a bug report holds.

use super::Origin;
use crate::input::{Entry, Recorder};
use crate::level::StoredLevel;
use crate::{Game, Snapshot};

/// Each costs as much as going back does.
const MOST_HASHES: usize = 8;

impl Game {
    /// A snapshot from up to five minutes ago, and the text of a [`Replay`](crate::Replay) that leads from there to
    /// now. `None` if no history is kept.
    ///
    /// It may be asked for after a tick has panicked, and then ends with that tick.
    pub fn recent_play(&mut self) -> Option<(Snapshot, String)> {
        self.log_files();
        let has_crashed = self.history.as_ref()?.next.seconds.is_some();
        let last_hash = (!has_crashed).then(|| self.state_hash());
        let (history, install) = (self.history.as_ref()?, self.engine.vm.install());
        let start = history.segments.iter().rposition(|segment| segment.origin == Origin::Jump).unwrap_or(0);
        let segments: Vec<_> = history.segments.range(start..).collect();

        let mut recorder = Recorder::new(&self.options, install);
        // The snapshot holds its own map, which may be a file that only this machine has.
        let is_map =
            |name: &String| install.package(name).is_ok_and(|package| StoredLevel::read(&package).is_ok());
        recorder.list_data(install, install.names_in_use().into_iter().filter(|name| !is_map(name)));
        let write = |recorder: &mut Recorder, tick: &super::Tick| {
            tick.files.iter().for_each(|event| recorder.add(&Entry::File(event.clone())));
            tick.entries.iter().for_each(|entry| recorder.add(entry));
            tick.seconds.into_iter().for_each(|seconds| recorder.end_tick(seconds));
        };
        for (index, segment) in segments.iter().enumerate() {
            if let (Origin::Travel(map), 1..) = (&segment.origin, index) {
                recorder.list_data(install, [map.clone()]);
            }
            // Hashing the keyframes now spares the game from hashing itself as it is played.
            if index % segments.len().div_ceil(MOST_HASHES) == 0
                && let Ok(mut then) = self.rehearsal(&segment.keyframe)
            {
                recorder.add(&Entry::Hash(then.state_hash()));
            }
            segment.ticks.iter().for_each(|tick| write(&mut recorder, tick));
        }
        write(&mut recorder, &history.next);
        last_hash.into_iter().for_each(|hash| recorder.add(&Entry::Hash(hash)));
        recorder.add(&Entry::End);
        Some((segments.first()?.keyframe.snapshot.clone(), recorder.text))
    }
}
