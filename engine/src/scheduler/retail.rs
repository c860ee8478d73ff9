//! The original engine's order.

use super::Scheduler;
use super::level::Level;
use crate::systems::Systems;

/// Each actor completes its whole tick before the next slot begins, so a later slot sees this frame's
/// cues and positions of an earlier one.
pub(super) struct Retail;

impl Scheduler for Retail {
    fn tick(&mut self, level: &mut Level, delta_time: f32) {
        level.visit_in_slot_order(|level, actor| level.run(actor, Systems::all(), delta_time));
    }
}

/// Retail's order, but every stage is offered to every actor. It is slower, and exists to show that
/// letting actors sleep changes nothing.
pub(super) struct Exhaustive;

impl Scheduler for Exhaustive {
    fn tick(&mut self, level: &mut Level, delta_time: f32) {
        level.visit_slots::<true>(&mut |level, actor| level.offer::<true>(actor, Systems::all(), delta_time));
    }
}
