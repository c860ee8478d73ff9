//! The pages about a game that is waiting: its pause menu, and a bug report.

use std::path::{Path, PathBuf};

use super::row::Control;
use super::{Launcher, LauncherAction, Page, Row};
use crate::HostCommand;
use crate::error::with_causes;

impl Launcher {
    pub(super) fn pause_rows(&self) -> Vec<Row> {
        let command = |label, command| Row::action(label, LauncherAction::Command(command));
        vec![
            Row::action("Back to the game", LauncherAction::Resume),
            command("Quick save", HostCommand::QuickSave),
            command("Quick load", HostCommand::QuickLoad),
            command("Undo a load or a rewind", HostCommand::Undo),
            Row::action("Photo mode", LauncherAction::PhotoMode)
                .help("Fly through the paused game, and save a large picture."),
            Row::link("Settings", "", Page::Settings),
            self.report_row(),
            Row::link("Games", "", Page::Home).help("Other games, earlier moments, mods and comforts."),
            Row::action("Quit", LauncherAction::Quit).help("The game is kept as it is, for Continue."),
        ]
    }

    /// The note shares a row with the report, so that the pause menu always fits without scrolling.
    fn report_row(&self) -> Row {
        const WRITE: &str = "Write a bug report";
        let Some((report, _)) = self.report.clone() else {
            return Row::action(WRITE, LauncherAction::Report);
        };
        let write = Control::new(WRITE, |launcher| launcher.action = Some(LauncherAction::Report));
        let note = Control::new("Add a note to the last report", |launcher| launcher.show_report(report));
        Row::with_buttons("", "", vec![write, note])
    }

    pub(crate) fn remember_report(&mut self, report: PathBuf) {
        if self.report.as_ref().is_none_or(|(known, _)| *known != report) {
            self.report = Some((report, String::new()));
        }
    }

    /// Opens the page that says where a bug report is, and takes a note for it.
    pub(crate) fn show_report(&mut self, report: PathBuf) {
        self.remember_report(report.clone());
        self.open_page(Page::Report(report));
        self.typed = self.report.as_ref().map(|(_, note)| note.clone()).unwrap_or_default();
    }

    pub(super) fn write_note(&mut self) {
        if matches!(self.page(), Page::Report(_))
            && let Some((report, note)) = self.report.as_mut().filter(|(_, note)| *note != self.typed)
        {
            match self.library.write_note(report, &self.typed) {
                Ok(()) => note.clone_from(&self.typed),
                Err(error) => self.show_notice(format!("The note is not kept: {}", with_causes(&*error))),
            }
        }
    }

    /// Shows a folder in the system's file manager.
    pub(super) fn reveal(&mut self, folder: &Path) {
        if open::that_detached(folder).is_err() {
            self.show_notice(format!("No file manager would open {}", folder.display()));
        }
    }
}

pub(super) fn report_rows(report: &Path) -> Vec<Row> {
    let folder = report.parent().unwrap_or(report).to_owned();
    vec![
        Row::button("Keep the note", "", Launcher::back),
        Row::button("Show the report's folder", "", move |launcher| {
            launcher.write_note();
            launcher.reveal(&folder);
        }),
    ]
}
