//! The last few minutes of play, kept for a bug report.

use anyhow::Result;
use wandwork_engine::Game;

/// A trail starts afresh after this many ticks: five minutes, at the usual rate.
const LONGEST_TRAIL: u64 = 5 * 60 * 60;

/// A snapshot, and the recording that the game has made since.
pub(super) struct Trail {
    snapshot: Vec<u8>,
    ticks: u64,
    /// The seconds of a tick that has begun and not ended.
    unfinished: Option<f32>,
}

impl Trail {
    pub(super) fn start(game: &mut Game) -> Result<Self> {
        let snapshot = game.snapshot()?;
        game.start_recording()?;
        Ok(Self { snapshot, ticks: 0, unfinished: None })
    }

    pub(super) fn before_tick(&mut self, seconds: f32) {
        self.unfinished = Some(seconds);
    }

    pub(super) fn after_tick(&mut self) {
        (self.ticks, self.unfinished) = (self.ticks + 1, None);
    }

    pub(super) fn is_long(&self) -> bool {
        self.ticks >= LONGEST_TRAIL
    }

    pub(super) fn end(self, game: &mut Game) -> (Vec<u8>, String) {
        (self.snapshot, game.finish_recording())
    }

    /// The recorder never heard the end of the tick that crashed, and that is the one to play.
    pub(super) fn end_in_crash(self, game: &mut Game) -> (Vec<u8>, String) {
        let last = match self.unfinished {
            Some(seconds) => format!("{} step {seconds}\n{} end\n", self.ticks, self.ticks + 1),
            None => format!("{} end\n", self.ticks),
        };
        (self.snapshot, game.take_recording() + &last)
    }
}
