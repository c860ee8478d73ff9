//! Running the game backward on screen. The game itself stays where it is until the key is let go.

use wandwork_engine::{Error, Game, Glimpse};

/// Seconds of the game for each second that the key is held: at first, and at most. It is slow enough to find the last
/// safe step by, and then passes five minutes in a quarter of one.
const SPEEDS: [f64; 2] = [1.5, 30.0];
/// Fetching the frames of the past must not itself make the picture leap.
const LONGEST_FRAME: f64 = 0.1;

#[derive(Default)]
pub(super) struct Rewind {
    /// `None` until it has gone back by a tick.
    pub(super) shown: Option<Glimpse>,
    /// The next is last.
    coming: Vec<Glimpse>,
    /// Whether there is nothing before those.
    has_all: bool,
    seconds_held: f64,
    seconds_ago: f64,
}

impl Rewind {
    pub(super) fn advance(&mut self, game: &Game, elapsed: f64) -> Result<(), Error> {
        let elapsed = elapsed.min(LONGEST_FRAME);
        let speed = (SPEEDS[0] + self.seconds_held * self.seconds_held / 2.0).min(SPEEDS[1]);
        (self.seconds_held, self.seconds_ago) =
            (self.seconds_held + elapsed, self.seconds_ago + speed * elapsed);
        if self.coming.is_empty() && !self.has_all {
            // At speed, whole seconds are passed over. The two ticks make sure of a frame at the history's start.
            let wanted = game.ticks_in_last(self.seconds_ago).saturating_sub(2);
            let reached = self.shown.as_ref().map_or(0, |shown| shown.ticks_ago);
            self.coming = game.look_back(wanted.max(reached), speed as u64)?;
            self.has_all = self.coming.is_empty();
        }
        while let Some(glimpse) = self.coming.pop_if(|next| next.seconds_ago <= self.seconds_ago) {
            self.shown = Some(glimpse);
        }
        Ok(())
    }

    pub(super) fn status(&self) -> String {
        let seconds = self.shown.as_ref().map_or(0.0, |shown| shown.seconds_ago);
        let end = if self.has_all { ", as far as it goes" } else { "" };
        format!("Rewinding: {}:{:04.1}{end}", (seconds / 60.0) as u32, seconds % 60.0)
    }
}
