//! Interpolation between the frames of two ticks.

use wandwork_world::sound::Soundscape;
use wandwork_world::{EmitterSource, Frame};

use crate::Playable;

/// The frames of the last two ticks, and the sound of the last.
pub(super) struct Frames {
    previous: Option<Frame>,
    pub(super) last: Frame,
    pub(super) sound: Soundscape,
}

impl Frames {
    /// Shows the game as it is now, with no blend from what came before.
    pub(super) fn new(game: &mut dyn Playable) -> Self {
        Self { previous: None, last: game.frame(), sound: game.sound() }
    }

    pub(super) fn push(&mut self, game: &mut dyn Playable) {
        // The oldest frame is dropped before the new one is made, so that the new poses can reuse its memory.
        self.previous = Some(std::mem::take(&mut self.last));
        self.last = game.frame();
        self.sound = game.sound();
    }

    pub(super) fn blend(&self, alpha: f32) -> Frame {
        self.previous
            .as_ref()
            .map_or_else(|| self.last.clone(), |previous| Frame::blend(previous, &self.last, alpha))
    }

    /// The particles that go with the [`blend`](Self::blend) at the same `alpha`.
    pub(super) fn particles<'a>(
        &self,
        game: &'a mut dyn Playable,
        alpha: f32,
    ) -> Box<dyn EmitterSource + 'a> {
        game.particles(if self.previous.is_some() { alpha } else { 1.0 })
    }
}
