//! The order that most engines have: one kind of work at a time, for all actors.

use super::Scheduler;
use super::level::Level;
use crate::systems::Systems;

/// Runs each phase for all actors before the next phase starts. So a cue that state code gives reaches another
/// actor's `Tick` one tick late, whatever their slots.
pub(super) struct Phased;

impl Scheduler for Phased {
    fn tick(&mut self, level: &mut Level, delta_time: f32) {
        let phases = [
            Systems::ANIMATION | Systems::TICK,
            Systems::STATE_CODE | Systems::TIMERS,
            Systems::PHYSICS | Systems::PAWN | Systems::EFFECTS,
        ];
        for phase in phases {
            for actor in level.gather(phase) {
                level.run(actor, phase, delta_time);
            }
        }
    }
}
