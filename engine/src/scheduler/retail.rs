//! The original engine's order.

use super::Scheduler;
use super::level::Level;
use crate::systems::Systems;

/// Each actor completes its whole tick before the next slot begins, as in retail's `ULevel::Tick`.
///
/// So an actor sees this tick's positions and cues of earlier slots, and the last tick's of later slots. The games'
/// cutscenes were tuned on that, which is why systems do not run here as batch queries.
pub(super) struct Retail;

impl Scheduler for Retail {
    fn tick(&mut self, level: &mut Level, delta_time: f32) {
        level.visit_in_slot_order(|level, actor| level.run(actor, Systems::all(), delta_time));
    }
}

/// Retail's order, but every system is called for every actor, whatever its `Stages` say, and takes no short
/// cut. It is slower, and exists so that tests can show that sleeping and the short cuts change nothing.
pub(super) struct Exhaustive;

impl Scheduler for Exhaustive {
    fn tick(&mut self, level: &mut Level, delta_time: f32) {
        level.engine.level.tick_progress.is_exhaustive = true;
        level.visit_slots::<true>(&mut |level, actor| {
            level.run_systems::<true>(actor, Systems::all(), delta_time)
        });
    }
}
