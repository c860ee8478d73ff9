//! Retail's order, with actors far from the viewer ticking less often.

use super::level::Level;
use super::{Parameters, Scheduler};
use crate::systems::Systems;

/// Retail's longest tick, in seconds. Scripts were never tried with a longer `DeltaTime`.
const MAX_DELTA_TIME: f32 = 0.1;
/// No two places in a level are further apart than this many units.
const FARTHEST: f32 = 131_072.0;

/// Skips some ticks of distant actors, and gives them the missed time in their next tick.
pub(super) struct Budgeted {
    /// Beyond each of these distances from the camera, in world units, an actor ticks half as often.
    rings: [f32; 2],
}

impl Budgeted {
    /// The rings are our choice.
    pub(super) const DEFAULT: Self = Self { rings: [1024.0, 2048.0] };
}

impl Scheduler for Budgeted {
    fn configure(&mut self, parameters: &mut Parameters) -> Result<(), String> {
        for (ring, key) in self.rings.iter_mut().zip(["near", "far"]) {
            *ring = parameters.within(key, 0.0..=FARTHEST)?.unwrap_or(*ring);
        }
        Ok(())
    }

    fn tick(&mut self, level: &mut Level, delta_time: f32) {
        let viewer = level.viewer();
        let (mut run, mut postponed) = (0, 0);
        level.visit_in_slot_order(|level, actor| {
            let may_wait = level.has_place(actor) && !level.is_player(actor);
            let distance = if may_wait { level.location(actor).distance(viewer) } else { 0.0 };
            let period = 1 << self.rings.iter().filter(|&&ring| distance > ring).count();
            // Slots take turns, so that every tick costs about the same.
            let is_due = (level.tick() + level.slot(actor) as u64).is_multiple_of(period);
            let owed = level.take_postponed(actor) + delta_time;
            if is_due || owed + delta_time > MAX_DELTA_TIME {
                run += 1;
                level.run(actor, Systems::all(), owed);
            } else {
                postponed += 1;
                level.postpone(actor, owed);
            }
        });
        level.count("turns_run", run);
        level.count("turns_postponed", postponed);
    }
}
