//! Counts of the collision queries, for the runaway limit and the profiler.

use std::cell::Cell;

use glam::Vec3;

use super::query_timer::{QueryKind, QueryTimer};
use super::trace::Sweep;

#[derive(Default)]
pub(crate) struct Queries {
    pub(crate) sweeps: Counter,
    pub(crate) lines: Counter,
    pub(crate) sight_lines: Counter,
    pub(crate) overlaps: Counter,
    pub(crate) points: Counter,
    pub(crate) actor_shapes: Counter,
    /// Present only during a detailed profile.
    pub(crate) timer: Option<Box<QueryTimer>>,
}

impl Queries {
    /// Times a query of the level's BSP, until the result of this call is dropped.
    #[inline(always)]
    pub(crate) fn time(&self, kind: QueryKind, Sweep { start, end, extent }: Sweep) -> Timing<'_> {
        if let Some(timer) = &self.timer {
            std::hint::cold_path();
            timer.begin(kind, Some(Sweep { start, end, extent }));
        }
        Timing(self)
    }

    /// As [`time`](Self::time), for finding the zone of a point.
    #[inline(always)]
    pub(crate) fn time_point(&self, point: Vec3) -> Timing<'_> {
        self.time(QueryKind::Point, Sweep::line(point, point))
    }

    /// As [`time`](Self::time), for finding the actors near a sweep and testing their shapes.
    #[inline(always)]
    pub(crate) fn time_actors(&self) -> Timing<'_> {
        if let Some(timer) = &self.timer {
            std::hint::cold_path();
            timer.begin(QueryKind::Actors, None);
        }
        Timing(self)
    }
}

/// A query that is under way.
#[must_use]
pub(crate) struct Timing<'a>(&'a Queries);

impl Drop for Timing<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(timer) = &self.0.timer {
            std::hint::cold_path();
            timer.end();
        }
    }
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
