//! Counts of the collision queries, for the profiler.

use std::cell::Cell;

#[derive(Default)]
pub(crate) struct Queries {
    pub(crate) sweeps: Counter,
    pub(crate) lines: Counter,
    pub(crate) sight_lines: Counter,
    pub(crate) overlaps: Counter,
    pub(crate) points: Counter,
    pub(crate) actor_shapes: Counter,
}

/// A count that a query can add to through `&LevelState`.
#[derive(Default)]
pub(crate) struct Counter(Cell<u64>);

impl Counter {
    #[inline(always)]
    pub(crate) fn count(&self) {
        self.add(1);
    }

    #[inline(always)]
    pub(crate) fn add(&self, amount: usize) {
        self.0.set(self.0.get() + amount as u64);
    }

    pub(crate) fn total(&self) -> u64 {
        self.0.get()
    }
}
