//! What there is to draw between two ticks.

use wandwork_engine::Game;
use wandwork_world::{EmitterSource, Frame};

use crate::Playable;

/// Those of the last two ticks. They lack the emitters of a game that can be asked for them.
pub(super) struct Frames {
    previous: Option<Frame>,
    pub(super) last: Frame,
}

impl Frames {
    /// Shows the game as it is now, with no blend from what came before.
    pub(super) fn new(game: &mut dyn Playable) -> Self {
        Self { previous: None, last: frame_of(game) }
    }

    pub(super) fn push(&mut self, game: &mut dyn Playable) {
        // The oldest goes first, so that the new one's poses can take its memory.
        self.previous = Some(std::mem::take(&mut self.last));
        self.last = frame_of(game);
    }

    pub(super) fn blend(&self, alpha: f32) -> Frame {
        self.previous
            .as_ref()
            .map_or_else(|| self.last.clone(), |previous| Frame::blend(previous, &self.last, alpha))
    }

    /// What the [`blend`](Self::blend) lacks, if anything.
    pub(super) fn emitters<'a>(
        &self,
        game: &'a mut dyn Playable,
        alpha: f32,
    ) -> Option<impl EmitterSource + use<'a>> {
        Some(shown_game(game)?.emitters(if self.previous.is_some() { alpha } else { 1.0 }))
    }
}

fn frame_of(game: &mut dyn Playable) -> Frame {
    shown_game(game).map(Game::frame_without_emitters).unwrap_or_else(|| game.frame())
}

fn shown_game(game: &mut dyn Playable) -> Option<&mut Game> {
    if game.shows_its_game() { game.game() } else { None }
}
