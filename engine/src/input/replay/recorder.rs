//! A tap on the one door into a game.

use std::collections::BTreeSet;

use super::checksum;
use super::format::{Entry, write_entry, write_head, write_line};
use crate::{Error, Game, InputEvent};

const TICKS_BETWEEN_HASHES: u64 = 60;
/// Hashing is spread so that it costs a tick no more than this many actors' worth.
const ACTORS_HASHED_IN_A_TICK: u64 = 20;
const SHIPPED_SETTINGS: [&str; 2] = ["Default.ini", "DefUser.ini"];

#[derive(Default)]
pub(crate) struct Recorder {
    /// What has not been taken yet.
    text: String,
    ticks: u64,
    next_hash: u64,
    step: Option<u32>,
    listed: BTreeSet<String>,
}

impl Recorder {
    fn add(&mut self, entry: &Entry) {
        write_entry(&mut self.text, self.ticks, entry);
    }

    pub(crate) fn input(&mut self, event: &InputEvent) {
        self.add(&Entry::Input(event.clone()));
    }

    pub(crate) fn restore(&mut self, snapshot: Vec<u8>) {
        self.add(&Entry::Restore(snapshot));
    }

    pub(crate) fn command(&mut self, line: &str) {
        self.add(&Entry::Now(line.to_owned()));
    }
}

impl Game {
    /// Notes all input from now on, as the text of a [`Replay`](crate::Replay).
    pub fn start_recording(&mut self) -> Result<(), Error> {
        let mut recorder = Recorder::default();
        write_head(&mut recorder.text, &self.options);
        self.recorder = Some(recorder);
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
        self.recorder.iter_mut().for_each(|recorder| recorder.add(&Entry::Nothing));
        self.recorder.take().map(|recorder| recorder.text).unwrap_or_default()
    }

    /// After a tick that was given these seconds.
    pub(crate) fn record_tick(&mut self, seconds: f32) {
        let Some(recorder) = &mut self.recorder else { return };
        if recorder.step.replace(seconds.to_bits()) != recorder.step {
            recorder.add(&Entry::Step(seconds));
        }
        recorder.ticks += 1;
        if recorder.ticks >= recorder.next_hash {
            self.record_hash();
        }
    }

    /// Packages are read when they are first needed, so their list grows too.
    fn record_hash(&mut self) {
        let Some(mut recorder) = self.recorder.take() else { return };
        let install = self.engine.vm.install();
        for name in SHIPPED_SETTINGS.map(str::to_owned).into_iter().chain(install.names_in_use()) {
            if recorder.listed.insert(name.clone())
                && let Some(checksum) = checksum(install, &name)
            {
                write_line(&mut recorder.text, format_args!("data {checksum:08x} {name}"));
            }
        }
        recorder.add(&Entry::Hash(self.state_hash()));
        let actors = self.engine.actors.slots().len() as u64;
        recorder.next_hash = recorder.ticks + TICKS_BETWEEN_HASHES.max(actors / ACTORS_HASHED_IN_A_TICK);
        self.recorder = Some(recorder);
    }
}
