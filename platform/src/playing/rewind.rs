//! Running the game backward on screen. The game itself stays where it is until the key is let go.

use wandwork_engine::{Error, Game, Glimpse};

use super::Playing;
use crate::HostCommand;
use crate::controls::Hotkey;

/// Seconds of game time for each second that the key is held. It starts slowly enough to find the last safe step.
const INITIAL_SPEED: f64 = 1.5;
/// The speed grows up to this, so that five minutes pass in about fifteen seconds.
const MAX_SPEED: f64 = 30.0;
/// A frame counts for at most this many seconds, so that the time spent fetching past frames does not make the picture
/// jump.
const MAX_FRAME_TIME: f64 = 0.1;

#[derive(Default)]
pub(super) struct Rewind {
    /// The past frame that is on screen. It is `None` until the rewind has gone back by a tick.
    pub(super) shown: Option<Glimpse>,
    /// Earlier frames that have been fetched. The next to show is the last in the list.
    queued: Vec<Glimpse>,
    /// Whether the start of the history has been reached.
    reached_start: bool,
    seconds_held: f64,
    seconds_ago: f64,
}

impl Rewind {
    /// Goes further back, after `elapsed` more seconds with the key held.
    pub(super) fn advance(&mut self, game: &Game, elapsed: f64) -> Result<(), Error> {
        let elapsed = elapsed.min(MAX_FRAME_TIME);
        let speed = (INITIAL_SPEED + self.seconds_held * self.seconds_held / 2.0).min(MAX_SPEED);
        self.seconds_held += elapsed;
        self.seconds_ago += speed * elapsed;
        if self.queued.is_empty() && !self.reached_start {
            // At high speed, whole seconds are skipped. Stopping two ticks short makes sure of a frame at the history's
            // start.
            let wanted = game.ticks_in_last(self.seconds_ago).saturating_sub(2);
            let reached = self.shown.as_ref().map_or(0, |shown| shown.ticks_ago);
            self.queued = game.look_back(wanted.max(reached), speed as u64)?;
            self.reached_start = self.queued.is_empty();
        }
        while let Some(glimpse) = self.queued.pop_if(|next| next.seconds_ago <= self.seconds_ago) {
            self.shown = Some(glimpse);
        }
        Ok(())
    }

    pub(super) fn status(&self) -> String {
        let seconds = self.shown.as_ref().map_or(0.0, |shown| shown.seconds_ago);
        let end = if self.reached_start { ", as far as it goes" } else { "" };
        format!("Rewinding: {}:{:04.1}{end}", (seconds / 60.0) as u32, seconds % 60.0)
    }
}

impl Playing<'_> {
    /// Goes further back while the rewind key is held, and finishes the rewind when it is let go.
    pub(super) fn update_rewind(&mut self) {
        let Some((rewind, game)) = self.rewind.as_mut().zip(self.game.game()) else { return };
        let elapsed = self.last_frame.map_or(0.0, |last| last.elapsed().as_secs_f64());
        if !self.controls.is_held(Hotkey::Rewind) {
            self.finish_rewind();
        } else if let Err(error) = rewind.advance(game, elapsed) {
            self.rewind = None;
            self.notify(format!("Not rewound: {error}"));
        }
    }

    /// Takes the game back to the frame that is on screen, if a rewind is under way.
    pub(super) fn finish_rewind(&mut self) {
        if let Some(glimpse) = self.rewind.take().and_then(|rewind| rewind.shown) {
            self.run_command(HostCommand::Rewind(glimpse.ticks_ago));
        }
    }
}
