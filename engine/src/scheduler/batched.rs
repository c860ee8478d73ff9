//! The data-oriented order: each system over whole columns, and script afterwards.

use super::Scheduler;
use super::level::Level;
use crate::systems::Systems;

/// Runs all that needs no script as queries. The actors that are left over then finish their ticks in retail's order,
/// so events are still delivered by slot, and each actor still goes through its systems in retail's order.
pub(super) struct Batched;

impl Scheduler for Batched {
    fn tick(&mut self, level: &mut Level, delta_time: f32) {
        let finished = level.run_in_columns(Systems::all(), delta_time);
        let mut turns = 0;
        level.visit_in_slot_order(|level, actor| {
            turns += 1;
            level.run(actor, Systems::all(), delta_time);
        });
        level.count("finished_in_columns", finished as u64);
        level.count("turns_by_slot", turns);
    }
}
