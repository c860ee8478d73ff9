//! A tap on the one door into a game.

use std::collections::BTreeSet;

use wandwork_package::Install;

use super::checksum;
use super::format::{Entry, write_entry, write_head, write_line};
use crate::{Error, Game, Options};

const TICKS_BETWEEN_HASHES: u64 = 60;
/// Hashing is spread so that it costs a tick no more than this many actors' worth.
const ACTORS_HASHED_IN_A_TICK: u64 = 20;
const SHIPPED_SETTINGS: [&str; 2] = ["Default.ini", "DefUser.ini"];

#[derive(Default)]
pub(crate) struct Recorder {
    /// What has not been taken yet.
    pub(crate) text: String,
    /// Whether the game has slots that whoever plays the recording will not have.
    pub(crate) notes_files: bool,
    has_gone_back: bool,
    ticks: u64,
    next_hash: u64,
    step: Option<u32>,
    listed: BTreeSet<String>,
}

impl Recorder {
    pub(crate) fn new(options: &Options, install: &Install) -> Self {
        let mut recorder = Self::default();
        write_head(&mut recorder.text, options, install.language());
        recorder.list_data(install, SHIPPED_SETTINGS.map(str::to_owned));
        recorder
    }

    pub(crate) fn add(&mut self, entry: &Entry) {
        write_entry(&mut self.text, self.ticks, entry);
    }

    /// Has whoever plays it keep the game's history, which costs time and so is not done for every replay.
    pub(crate) fn note_going_back(&mut self) {
        if !std::mem::replace(&mut self.has_gone_back, true) {
            write_line(&mut self.text, format_args!("history true"));
        }
    }

    pub(crate) fn end_tick(&mut self, seconds: f32) {
        if self.step.replace(seconds.to_bits()) != self.step {
            self.add(&Entry::Step(seconds));
        }
        self.ticks += 1;
    }

    pub(crate) fn list_data(&mut self, install: &Install, names: impl IntoIterator<Item = String>) {
        for name in names {
            if self.listed.insert(name.clone())
                && let Some(checksum) = checksum(install, &name)
            {
                write_line(&mut self.text, format_args!("data {checksum:08x} {name}"));
            }
        }
    }
}

impl Game {
    /// Notes all input from now on, as the text of a [`Replay`](crate::Replay). A game that keeps its history can
    /// then go back no further than this, since the replay could not.
    pub fn start_recording(&mut self) -> Result<(), Error> {
        if self.history.take().is_some() {
            self.keep_history();
        }
        let mut recorder = Recorder::new(&self.options, self.engine.vm.install());
        recorder.notes_files = !self.engine.files.is_blank();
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
            self.engine.files.stop_journal();
        }
        self.recorder.take().map(|recorder| recorder.text).unwrap_or_default()
    }

    pub(crate) fn record(&mut self, entry: &Entry) {
        if let Some(recorder) = &mut self.recorder {
            recorder.add(entry);
        }
    }

    /// After a tick that was given these seconds.
    pub(crate) fn record_tick(&mut self, seconds: f32) {
        let Some(recorder) = &mut self.recorder else { return };
        recorder.end_tick(seconds);
        if recorder.ticks >= recorder.next_hash {
            self.record_hash();
        }
    }

    /// Packages are read when they are first needed, so their list grows too.
    fn record_hash(&mut self) {
        let Some(mut recorder) = self.recorder.take() else { return };
        let install = self.engine.vm.install();
        recorder.list_data(install, install.names_in_use());
        recorder.add(&Entry::Hash(self.state_hash()));
        let actors = self.engine.actors.slots().len() as u64;
        recorder.next_hash = recorder.ticks + TICKS_BETWEEN_HASHES.max(actors / ACTORS_HASHED_IN_A_TICK);
        self.recorder = Some(recorder);
    }
}
