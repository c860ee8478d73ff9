//! How a play session follows its mods as they are edited.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use wandwork_engine::{AbsentClasses, Error};

use super::PlaySession;
use crate::mods::{CompileError, Rebuilt, Watcher};
use crate::play::log;
use crate::{game, output};

/// The window shows this many compile errors, and the console all of them.
const MOST_SHOWN: usize = 3;

impl PlaySession {
    pub(super) fn watch_mods(&mut self) -> Result<()> {
        if !self.install.mods().is_empty() {
            let own = [Some(self.home.join("")), self.flags.user_folder.clone(), game::cache_folder()];
            let own: Vec<_> = own.into_iter().flatten().collect();
            self.watcher = Some(Watcher::start(self.install.clone(), &own)?);
            // The terminal was told when the game was opened.
            for note in self.install.idle_mods() {
                log::write(&note);
                self.notices.push(note);
            }
        }
        Ok(())
    }

    pub(super) fn ask_for_reload(&self) -> Result<()> {
        self.watcher.as_ref().map(Watcher::ask).context("the game has no mods")
    }

    /// Goes on with the mods that have been built again, or shows why not. Returns whether the game has changed.
    pub(super) fn take_up(&mut self, rebuilt: Rebuilt) -> bool {
        let outcome = self.reload(rebuilt);
        self.reload_error = outcome.as_ref().err().map(|error| describe(error, MOST_SHOWN));
        self.show_messages();
        match &outcome {
            Ok(()) => {
                self.notify("Reloaded".to_owned());
                for note in self.install.idle_mods() {
                    self.notify(note);
                }
            }
            Err(error) => {
                let text = describe(error, usize::MAX);
                log::write(&text);
                output::note_lines(&text);
                self.console_lines.push(text);
            }
        }
        outcome.is_ok()
    }

    fn reload(&mut self, Rebuilt { install, was_asked }: Rebuilt) -> Result<()> {
        ensure!(self.session.replay.next_step().is_none(), "a replay goes only as it was recorded");
        let install = Arc::new(install?);
        // A package that is damaged, or is still being written, would cost the level its actors.
        for name in self.install.names_in_use().iter().filter(|name| install.mod_of(name).is_some()) {
            install.package(name)?;
        }
        // A class may be missing only because its file is being moved, so a mere change of files drops no actor.
        let absent = if was_asked { AbsentClasses::DropActors } else { AbsentClasses::Refuse };
        self.session.game.reload(install.clone(), absent)?;
        self.install = install;
        Ok(())
    }
}

/// A heading, and then the cause, with at most this many compile errors.
fn describe(error: &anyhow::Error, most: usize) -> String {
    let cause = match (error.downcast_ref(), error.downcast_ref()) {
        (Some(CompileError { errors, .. }), _) if errors.diagnostics().len() > most => {
            let (shown, rest) = errors.diagnostics().split_at(most);
            let shown: String = shown.iter().map(|mistake| format!("{mistake}\n")).collect();
            format!("{shown}The console has {} more", rest.len())
        }
        (Some(CompileError { errors, .. }), _) => errors.to_string(),
        (_, Some(Error::ReloadLosesActors(_))) => {
            format!("{error}. The key for reloading, or `reload`, removes them")
        }
        _ => format!("{error:#}"),
    };
    format!("Not reloaded, so the old code plays on\n{cause}")
}
