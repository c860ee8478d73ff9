//! Taking a snapshot of a game, and going on from one.

use std::sync::Arc;

use wandwork_package::Install;

use super::Game;
use crate::debug;
use crate::error::Error;
use crate::input::Entry;
use crate::options::Options;
use crate::persistence::{self, Save};
use crate::state::UserFiles;
use crate::systems::input;

impl Game {
    /// The whole game as it is between two ticks, as a package. Input that is still queued is not in it.
    pub fn snapshot(&mut self) -> Result<Vec<u8>, Error> {
        Ok(persistence::save_level(&mut self.engine, Some(self.ticks))?.to_bytes())
    }

    /// Goes on exactly from a [`snapshot`](Self::snapshot). `name` is for errors. The options' map and seed are not
    /// used. The settings are the user folder's, or with no such folder the snapshot's own.
    pub fn resume(
        install: impl Into<Arc<Install>>,
        options: &Options,
        name: &str,
        snapshot: Vec<u8>,
    ) -> Result<Self, Error> {
        let install = install.into();
        let save = Save::parse_snapshot(name, snapshot)?;
        let (files, changes, notes) = UserFiles::open(options, &install);
        let changes = options.user_folder.is_some().then_some(changes);
        let ticks = save.state.ticks();
        let mut engine =
            persistence::resume(&install, files, changes, save, None, debug::observer_for(options))?;
        for note in notes {
            engine.level.notice(note);
        }
        Self::from_engine(engine, options, ticks)
    }

    /// Goes back to a [`snapshot`](Self::snapshot), as a quick load does. The settings, the screen and the keys that
    /// are down stay as they are now, and the count of ticks goes on. After an error the game is unchanged.
    pub fn restore(&mut self, name: &str, snapshot: Vec<u8>) -> Result<(), Error> {
        let recorded = self.recorder.is_some().then(|| Entry::Restore(snapshot.clone()));
        let save = Save::parse_snapshot(name, snapshot)?;
        let changes = self.engine.level.vm.setting_changes().0.clone();
        let mut engine = persistence::resume(
            self.engine.level.vm.install(),
            self.engine.session.files.clone(),
            Some(changes),
            save,
            None,
            self.engine.next_observer(),
        )?;
        self.prepare_to_leave()?;
        persistence::hand_over_session(&mut engine, &mut self.engine);
        engine.session.jumps += 1;
        engine.canvas.screen = self.engine.canvas.screen.without_settings();
        input::hold_keys_as(&mut engine, &self.engine.player);
        self.engine = engine;
        self.note_jump();
        if let Some(entry) = &recorded {
            self.record(entry);
        }
        Ok(())
    }
}
