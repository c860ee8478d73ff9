//! Recording a replay, and turning the history into the replay that a bug report holds.

use super::Game;
use crate::error::Error;
use crate::history::{Origin, Tick};
use crate::input::{Entry, Recorder};
use crate::level::StoredLevel;
use crate::persistence::Snapshot;

/// The limit on the keyframes that are hashed for a bug report. Each costs as much as a rewind.
const MAX_HASHES: usize = 8;
const TICKS_BETWEEN_HASHES: u64 = 60;
/// Hashes are at least a tick apart for every so many actors, which bounds their average cost.
const ACTORS_HASHED_IN_A_TICK: u64 = 20;

impl Game {
    /// A snapshot from up to five minutes ago, and the text of a [`Replay`](crate::Replay) that leads from there to
    /// now. `None` if no history is kept.
    ///
    /// This works after a tick has panicked, and the replay then ends with that tick.
    pub fn recent_play(&mut self) -> Option<(Snapshot, String)> {
        self.log_files();
        let has_crashed = self.history.as_ref()?.next.seconds.is_some();
        let last_hash = (!has_crashed).then(|| self.state_hash());
        let (history, install) = (self.history.as_ref()?, self.engine.level.vm.install());
        let start = history.segments.iter().rposition(|segment| segment.origin == Origin::Jump).unwrap_or(0);
        let segments: Vec<_> = history.segments.range(start..).collect();

        let mut recorder = Recorder::new(&self.options, install);
        // The snapshot holds its own map, which may be a file that only this machine has.
        let is_map =
            |name: &String| install.package(name).is_ok_and(|package| StoredLevel::read(&package).is_ok());
        recorder.list_data(install, install.names_in_use().into_iter().filter(|name| !is_map(name)));
        for (index, segment) in segments.iter().enumerate() {
            if index > 0
                && let Origin::Travel(map) = &segment.origin
            {
                recorder.list_data(install, [map.clone()]);
            }
            // Hashing the keyframes now spares the game from hashing itself as it is played.
            if index % segments.len().div_ceil(MAX_HASHES) == 0
                && let Ok(mut then) = self.game_at_keyframe(&segment.keyframe)
            {
                recorder.add(&Entry::Hash(then.state_hash()));
            }
            for tick in &segment.ticks {
                write_tick(&mut recorder, tick);
            }
        }
        write_tick(&mut recorder, &history.next);
        if let Some(hash) = last_hash {
            recorder.add(&Entry::Hash(hash));
        }
        recorder.add(&Entry::End);
        Some((segments.first()?.keyframe.snapshot.clone(), recorder.text))
    }

    /// Notes all input from now on, as the text of a [`Replay`](crate::Replay). A game that keeps its history can
    /// then go back no further than this, since the replay could not.
    pub fn start_recording(&mut self) -> Result<(), Error> {
        if self.history.take().is_some() {
            self.keep_history();
        }
        let mut recorder = Recorder::new(&self.options, self.engine.level.vm.install());
        recorder.notes_files = !self.engine.session.files.is_blank();
        self.recorder = Some(recorder);
        self.log_files();
        self.record_hash();
        Ok(())
    }

    /// Removes and returns the lines that were noted since the last call. Written out as they come, they
    /// leave a replay even after a crash.
    pub fn take_recording(&mut self) -> String {
        self.recorder.as_mut().map(|recorder| std::mem::take(&mut recorder.text)).unwrap_or_default()
    }

    /// Stops recording, and returns the lines that have not been taken.
    pub fn finish_recording(&mut self) -> String {
        self.record_hash();
        self.record(&Entry::End);
        if self.history.is_none() {
            self.engine.session.files.stop_journal();
        }
        self.recorder.take().map(|recorder| recorder.text).unwrap_or_default()
    }

    pub(crate) fn record(&mut self, entry: &Entry) {
        if let Some(recorder) = &mut self.recorder {
            recorder.add(entry);
        }
    }

    /// Records the end of a tick that was given these seconds, and a hash if one is due.
    pub(crate) fn record_tick(&mut self, seconds: f32) {
        let Some(recorder) = &mut self.recorder else { return };
        recorder.end_tick(seconds);
        if recorder.ticks >= recorder.next_hash {
            self.record_hash();
        }
    }

    /// Records the state hash. Packages are read when they are first needed, so it also lists those that are new.
    fn record_hash(&mut self) {
        let Some(mut recorder) = self.recorder.take() else { return };
        let install = self.engine.level.vm.install();
        recorder.list_data(install, install.names_in_use());
        recorder.add(&Entry::Hash(self.state_hash()));
        let actors = self.engine.level.actors.slots().len() as u64;
        recorder.next_hash = recorder.ticks + TICKS_BETWEEN_HASHES.max(actors / ACTORS_HASHED_IN_A_TICK);
        self.recorder = Some(recorder);
    }
}

/// Writes a tick of the history in the order in which a replay needs it: the files' contents before what reads them.
fn write_tick(recorder: &mut Recorder, tick: &Tick) {
    for event in &tick.files {
        recorder.add(&Entry::File(event.clone()));
    }
    for entry in &tick.entries {
        recorder.add(entry);
    }
    if let Some(seconds) = tick.seconds {
        recorder.end_tick(seconds);
    }
}
