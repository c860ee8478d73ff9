//! Keeps the speakers in step with the game.

use super::Playing;
use crate::Skipping;
use crate::controls::Hotkey;

impl Playing<'_> {
    pub(super) fn update_sound(&mut self) {
        let Some(speakers) = &mut self.speakers else { return };
        let mut soundscape = self.frames.sound.clone();
        // Voices are silent in fast-forward. Afterwards each starts again at the position that the game has reached.
        if self.controls.is_held(Hotkey::FastForward) || self.game.skipping() == Skipping::Now {
            soundscape.voices.clear();
        }
        for problem in speakers.sync(&soundscape) {
            self.game.log(&problem);
        }
    }

    /// Pauses or resumes the sound if the game's pause differs from `was_paused`.
    pub(super) fn update_sound_pause(&mut self, was_paused: bool) {
        let is_paused = self.is_paused();
        if let Some(speakers) = self.speakers.as_mut().filter(|_| is_paused != was_paused) {
            speakers.set_paused(is_paused);
        }
    }
}
