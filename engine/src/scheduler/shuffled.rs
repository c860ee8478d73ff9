//! Retail's stages in a random order of actors, to expose scripts that depend on slots.

use std::hash::{Hash, Hasher};

use super::Scheduler;
use super::level::Level;
use crate::hasher::StableHasher;
use crate::systems::Systems;

/// The order is new each tick. It depends on the seed, and takes nothing from script's random numbers.
pub(super) struct Shuffled;

impl Scheduler for Shuffled {
    fn tick(&mut self, level: &mut Level, delta_time: f32) {
        let (mut order, mut hasher) = (level.actors(), StableHasher::default());
        (level.seed(), level.tick()).hash(&mut hasher);
        for last in (1..order.len()).rev() {
            hasher.write_u64(hasher.finish());
            order.swap(last, (hasher.finish() >> 32) as usize % (last + 1));
        }
        level.visit(order, |level, actor| level.run(actor, Systems::all(), delta_time));
    }
}
