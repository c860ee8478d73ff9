//! Retail's stages in a random order of actors, to expose scripts that depend on slots.

use std::hash::{Hash, Hasher};

use super::Scheduler;
use super::level::Level;
use crate::hasher::StableHasher;
use crate::systems::Systems;

/// Draws a new order for each tick from the seed and the tick's number. It takes nothing from script's random
/// stream.
pub(super) struct Shuffled;

impl Scheduler for Shuffled {
    fn tick(&mut self, level: &mut Level, delta_time: f32) {
        let mut order = level.actors();
        let mut hasher = StableHasher::default();
        (level.seed(), level.tick()).hash(&mut hasher);
        // This is a Fisher-Yates shuffle, with the hasher as its source of random numbers.
        for last in (1..order.len()).rev() {
            hasher.write_u64(hasher.finish());
            order.swap(last, (hasher.finish() >> 32) as usize % (last + 1));
        }
        level.visit(order, |level, actor| level.run(actor, Systems::all(), delta_time));
    }
}
