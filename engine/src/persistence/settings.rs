//! `Game.ini`: the settings that differ from those that the game ships with.

use std::path::PathBuf;
use std::sync::Arc;

use wandwork_package::{Error, FolderLock, Install, write_file};
use wandwork_script::{Changes, Vm};

use super::files::read_if_there;
use crate::engine::Engine;
use crate::state::{self, SettingsFile};

const NAME: &str = "Game.ini";

impl SettingsFile {
    /// Reads the file. It also returns the settings, and notes about their mistakes.
    pub(crate) fn read(folder: Option<&PathBuf>, install: &Arc<Install>) -> (Self, Changes, Vec<String>) {
        let Some(path) = folder.map(|folder| folder.join(NAME)) else { return Default::default() };
        let parse =
            |bytes: Vec<u8>| Changes::parse(&bytes).map_err(|cause| Error::file(path.display(), cause));
        match read_if_there(&path).unwrap_or(Ok(Vec::new())).and_then(parse) {
            Ok((changes, mut notes)) => {
                if changes != Changes::default()
                    && let Ok(mut vm) = Vm::new::<Engine>(install.clone())
                {
                    notes.extend(vm.misspelt_settings(&changes));
                    notes.extend(state::misspelt_keys(&changes));
                }
                let notes = notes.iter().map(|note| format!("{}: {note}", path.display())).collect();
                (Self { folder: folder.cloned(), kept: changes.clone(), revision: None }, changes, notes)
            }
            Err(error) => {
                let note = format!("{error}; it is left as it is, and no setting will be kept");
                (Self::default(), Changes::default(), vec![note])
            }
        }
    }

    /// Writes the settings that have changed. The file is read again first, since a person or another process may have
    /// edited it.
    pub(crate) fn write(&mut self, changes: &Changes) -> Result<(), Error> {
        let Some(folder) = self.folder.as_ref().filter(|_| self.kept != *changes) else { return Ok(()) };
        let _lock = FolderLock::acquire(folder)?;
        let path = folder.join(NAME);
        let present = read_if_there(&path).unwrap_or(Ok(Vec::new()))?;
        Changes::parse(&present).map_err(|cause| Error::file(path.display(), cause))?;
        write_file(&path, changes.written_into(&present, &self.kept).as_bytes())?;
        self.kept.clone_from(changes);
        Ok(())
    }
}

/// Writes the settings if they have changed.
#[inline]
pub(crate) fn keep_settings(engine: &mut Engine) {
    let (changes, revision) = engine.level.vm.setting_changes();
    if engine.session.files.settings.revision.replace(revision) != Some(revision)
        && let Err(error) = engine.session.files.settings.write(changes)
    {
        engine.level.notice(format!("the settings are not kept: {error}"));
    }
}
