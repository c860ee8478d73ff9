//! The level's time, and how far the present tick has got.

use wandwork_package::portable::Float;
use wandwork_script::Obj;

use super::LevelState;
use super::actors::Turn;
use super::variables::level_info;

/// The most seconds that `TimeDilation` may stretch a tick to. The limit is our choice, and keeps the clock finite.
const MAX_DILATED_DELTA_TIME: f32 = 1000.0;

/// How far the present tick has got.
#[derive(Default)]
pub(crate) struct TickProgress {
    /// The first slot not yet visited.
    pub(crate) cursor: usize,
    /// The actors whose `turn` is not `BySlot`.
    pub(crate) out_of_turn: Vec<Obj>,
    /// What `bTicked` equals once an actor has run. It flips after each tick.
    pub(crate) parity: bool,
    /// Whether the systems are to leave out their short cuts, so that tests can check those.
    pub(crate) is_exhaustive: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Clock {
    /// The number of ticks since the level was loaded.
    pub(crate) ticks: u64,
    /// Level time in seconds. `TimeSeconds` is a 32-bit copy of it.
    pub(crate) seconds: f64,
    /// The present tick's real seconds, before time dilation.
    pub(crate) real_step: f32,
}

impl LevelState {
    /// Starts a tick of so many real seconds, and returns its `DeltaTime`, which is scaled by `TimeDilation`.
    ///
    /// Writes `TimeSeconds`. The clock runs even in a pause, because HP1's story book is timed by it.
    pub(crate) fn advance_clock(&mut self, real_delta_time: f32) -> f32 {
        let delta_time = real_delta_time * self.read(self.map.info, level_info::TIME_DILATION);
        let delta_time = if delta_time > 0.0 { delta_time.at_most(MAX_DILATED_DELTA_TIME) } else { 0.0 };
        self.clock = Clock {
            ticks: self.clock.ticks.saturating_add(1),
            seconds: self.clock.seconds + f64::from(delta_time),
            real_step: real_delta_time,
        };
        self.write(self.map.info, level_info::TIME_SECONDS, self.clock.seconds as f32);
        delta_time
    }

    /// Whether the actor has had its turn in this tick. Retail stores that in `bTicked`. Here it follows from the
    /// cursor, because a sleeping actor is never visited and so could not be marked.
    pub(crate) fn has_ticked(&self, actor: Obj) -> bool {
        let record = self.actors.record(actor);
        match record.turn {
            Turn::BySlot => (record.slot as usize) < self.tick_progress.cursor,
            Turn::Pending => false,
            Turn::Taken => true,
        }
    }
}
