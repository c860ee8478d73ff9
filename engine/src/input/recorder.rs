//! Writing a replay's text as a game is played.

use std::collections::BTreeSet;

use wandwork_package::Install;

use super::entry::{Entry, write_entry, write_head, write_line};
use crate::options::Options;

const SHIPPED_SETTINGS: [&str; 2] = ["Default.ini", "DefUser.ini"];

#[derive(Default)]
pub(crate) struct Recorder {
    /// The lines that have not been taken yet.
    pub(crate) text: String,
    /// Whether the slots' contents are recorded, because whoever plays the recording will not have those files.
    pub(crate) notes_files: bool,
    has_gone_back: bool,
    pub(crate) ticks: u64,
    /// The tick at which the next state hash is due.
    pub(crate) next_hash: u64,
    /// The bits of the last `step` that was written.
    step: Option<u32>,
    /// The files whose checksums have been written.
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

    /// Notes that the replay needs the game's history. Keeping that costs time, so it is not done for every replay.
    pub(crate) fn note_going_back(&mut self) {
        if !self.has_gone_back {
            self.has_gone_back = true;
            write_line(&mut self.text, format_args!("history true"));
        }
    }

    pub(crate) fn end_tick(&mut self, seconds: f32) {
        if self.step != Some(seconds.to_bits()) {
            self.step = Some(seconds.to_bits());
            self.add(&Entry::Step(seconds));
        }
        self.ticks += 1;
    }

    /// Writes the checksum of each of these files that is not listed yet.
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

/// The checksum of a package, or of an ini file's lines. It is `None` if the file cannot be read.
pub(crate) fn checksum(install: &Install, name: &str) -> Option<u32> {
    if name.to_ascii_lowercase().ends_with(".ini") {
        return install.ini(name).ok().map(|ini| ini.checksum());
    }
    install.package(name).ok().map(|package| package.checksum())
}
