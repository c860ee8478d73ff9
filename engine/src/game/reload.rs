//! Going on from the present moment with other versions of the game's files.

use std::sync::Arc;

use wandwork_package::Install;

use super::Game;
use crate::error::Error;
use crate::persistence::{self, Save};
use crate::systems::input;

/// What a [`reload`](Game::reload) does if the level has actors whose classes the new files lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AbsentClasses {
    /// The reload fails.
    Refuse,
    /// Those actors are left out, unless the player is one of them.
    DropActors,
}

impl Game {
    /// Goes on from this moment on `install`, as if a snapshot had been resumed there. Variables are kept by name, and
    /// one that had its class's default takes the new default. No script runs. After an error the game is unchanged.
    ///
    /// A rewind may go back past a reload, and then goes on with the new code. A replay has no way to hold a reload, so
    /// a game that is being recorded refuses it.
    pub fn reload(&mut self, install: Arc<Install>, absent: AbsentClasses) -> Result<(), Error> {
        if self.recorder.is_some() {
            return Err(Error::ReloadWhileRecording);
        }
        let snapshot = self.snapshot()?;
        let mut engine = persistence::resume(
            &install,
            self.engine.session.files.clone(),
            Some(self.engine.level.vm.setting_changes().0.clone()),
            Save::parse_snapshot(self.map(), snapshot)?,
            None,
            self.engine.next_observer(),
        )?;
        let lost_before = &self.engine.level.map.lost;
        let lost: Vec<String> =
            engine.level.map.lost.iter().filter(|it| !lost_before.contains(it)).cloned().collect();
        let has_lost_player = engine.player.pawn.is_none() && !self.engine.player.pawn.is_none()
            || engine.player.console.is_none() && !self.engine.player.console.is_none();
        if has_lost_player {
            return Err(Error::ReloadLosesPlayer);
        }
        if !lost.is_empty() && absent == AbsentClasses::Refuse {
            return Err(Error::ReloadLosesActors(lost));
        }
        self.log_files();
        persistence::hand_over_session(&mut engine, &mut self.engine);
        engine.session.jumps += 1;
        engine.canvas.screen = self.engine.canvas.screen.without_settings();
        // Only a tick draws the HUD and the menus, and the game is paused while its modder is in the editor.
        engine.canvas.overlay = std::mem::take(&mut self.engine.canvas.overlay);
        input::hold_keys_as(&mut engine, &self.engine.player);
        self.engine = engine;
        self.note_jump();
        Ok(())
    }
}
