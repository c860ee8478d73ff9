//! A tap on the one door into a game.

use std::collections::BTreeSet;

use wandwork_package::Install;

use super::entry::{Entry, write_entry, write_head, write_line};
use crate::options::Options;

const SHIPPED_SETTINGS: [&str; 2] = ["Default.ini", "DefUser.ini"];

#[derive(Default)]
pub(crate) struct Recorder {
    /// What has not been taken yet.
    pub(crate) text: String,
    /// Whether the game has slots that whoever plays the recording will not have.
    pub(crate) notes_files: bool,
    has_gone_back: bool,
    pub(crate) ticks: u64,
    pub(crate) next_hash: u64,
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

/// Of a package, or of an ini file's lines.
pub(crate) fn checksum(install: &Install, name: &str) -> Option<u32> {
    if name.to_ascii_lowercase().ends_with(".ini") {
        return install.ini(name).ok().map(|ini| ini.checksum());
    }
    install.package(name).ok().map(|package| package.checksum())
}
