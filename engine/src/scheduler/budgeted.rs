//! Retail's order, with actors far from the viewer ticking less often.

use super::Scheduler;
use super::level::Level;
use crate::systems::Systems;

/// Beyond each of these distances from the camera, in world units, an actor ticks half as often. They are our
/// choice.
const RINGS: [f32; 2] = [1024.0, 2048.0];
/// Retail's longest tick, in seconds. Scripts were never tried with a longer `DeltaTime`.
const MAX_DELTA_TIME: f32 = 0.1;

/// Skips some ticks of distant actors, and gives them the missed time in their next tick.
pub(super) struct Budgeted;

impl Scheduler for Budgeted {
    fn tick(&mut self, level: &mut Level, delta_time: f32) {
        let viewer = level.viewer();
        level.visit_in_slot_order(|level, actor| {
            let distance = if level.is_player(actor) { 0.0 } else { level.location(actor).distance(viewer) };
            let period = 1 << RINGS.iter().filter(|&&ring| distance > ring).count();
            // Slots take turns, so that every tick costs about the same.
            let is_due = (level.tick() + level.slot(actor) as u64).is_multiple_of(period);
            let owed = level.take_postponed(actor) + delta_time;
            if is_due || owed + delta_time > MAX_DELTA_TIME {
                level.run(actor, Systems::all(), owed);
            } else {
                level.postpone(actor, owed);
            }
        });
    }
}
