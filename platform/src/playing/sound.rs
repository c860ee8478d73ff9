//! Keeps the speakers in step with the game.

use super::Playing;
use crate::Skipping;
use crate::controls::Hotkey;

impl Playing<'_> {
    pub(super) fn update_sound(&mut self) {
        let mut soundscape = self.frames.sound.clone();
        // Voices are silent in fast-forward. Afterwards each starts again at the position that the game has reached.
        if self.controls.is_held(Hotkey::FastForward) || self.game.skipping() == Skipping::Now {
            soundscape.voices.clear();
        }
        for problem in self.speakers.sync(&soundscape) {
            self.game.log(&problem);
        }
        if self.speakers.take_change() {
            match self.speakers.absence() {
                Some(cause) => {
                    self.game.log(&format!("there is no sound: {cause}"));
                    self.show_notice(
                        "There is no sound device. Sound starts as soon as there is one.".into(),
                    );
                }
                None => self.game.log("a sound device was found"),
            }
        }
    }

    /// Pauses or resumes the sound if the game's pause differs from `was_paused`.
    pub(super) fn update_sound_pause(&mut self, was_paused: bool) {
        let is_paused = self.is_paused();
        if is_paused != was_paused {
            self.speakers.set_paused(is_paused);
        }
    }
}
