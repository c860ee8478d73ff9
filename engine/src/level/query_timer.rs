//! The profiler's timing of collision queries, and its count of the BSP nodes that they concern.

use std::cell::RefCell;
use std::sync::Arc;

use wandwork_world::{Bsp, NodeMask, TraceStep};

use super::trace::Sweep;

/// Reading the clock takes as long as a quick query does. So after this many queries of a kind in one tick, only one in
/// [`SAMPLING_STRIDE`] is timed, and stands for the others.
const TIMED_IN_FULL: u64 = 64;
/// The stride is prime, so that it does not fall in step with the few queries that each actor of a crowd makes.
const SAMPLING_STRIDE: u64 = 13;
/// A tick with more queries than this has their nodes counted before it ends, which bounds the memory that they take.
const MAX_WAITING: usize = 1 << 18;

#[derive(Clone, Copy)]
pub(crate) enum QueryKind {
    Sweep,
    Line,
    SightLine,
    Overlap,
    Point,
    Actors,
}

/// What the queries of one kind have cost.
#[derive(Clone, Copy, Default)]
pub(crate) struct QueryTally {
    pub(crate) seconds: f64,
    pub(crate) nodes: u64,
    in_this_tick: u64,
}

pub(crate) struct QueryTimer {
    clock: quanta::Clock,
    /// The time between two readings of the clock with nothing between them.
    reading: u64,
    bsp: Arc<Bsp>,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    tallies: [QueryTally; 6],
    /// The kind of the query that is being timed, how many it stands for, and when it began.
    running: Option<(QueryKind, u64, u64)>,
    /// The queries whose nodes are still to be counted.
    waiting: Vec<(QueryKind, Sweep)>,
}

impl QueryTimer {
    pub(crate) fn new(bsp: Arc<Bsp>) -> Self {
        let clock = quanta::Clock::new();
        let readings =
            (0..32).map(|_| [clock.raw(), clock.raw()]).map(|[first, second]| second.saturating_sub(first));
        Self { reading: readings.min().unwrap_or(0), clock, bsp, state: RefCell::default() }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn begin(&self, kind: QueryKind, through_level: Option<Sweep>) {
        let state = &mut *self.state.borrow_mut();
        if state.waiting.len() == MAX_WAITING {
            self.count_nodes(state);
        }
        state.waiting.extend(through_level.map(|sweep| (kind, sweep)));
        let tally = &mut state.tallies[kind as usize];
        tally.in_this_tick += 1;
        let stride = if tally.in_this_tick <= TIMED_IN_FULL { 1 } else { SAMPLING_STRIDE };
        if stride == 1 || tally.in_this_tick.is_multiple_of(SAMPLING_STRIDE) {
            state.running = Some((kind, stride, self.clock.raw()));
        }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn end(&self) {
        let state = &mut *self.state.borrow_mut();
        if let Some((kind, stride, start)) = state.running.take() {
            let nanoseconds = self.clock.delta_as_nanos(start + self.reading, self.clock.raw());
            state.tallies[kind as usize].seconds += (stride * nanoseconds) as f64 / 1e9;
        }
    }

    /// Ends a tick, and returns the totals so far in the order of [`QueryKind`].
    pub(crate) fn settle(&self) -> [QueryTally; 6] {
        let state = &mut *self.state.borrow_mut();
        self.count_nodes(state);
        for tally in &mut state.tallies {
            tally.in_this_tick = 0;
        }
        state.tallies
    }

    /// Takes each waiting query down the whole BSP. The query itself mostly went through a cache or a pruned tree, but
    /// this count depends on neither, and the query pays nothing for it when there is no profile.
    fn count_nodes(&self, state: &mut State) {
        for (kind, Sweep { start, end, extent }) in state.waiting.drain(..) {
            let mask =
                if matches!(kind, QueryKind::SightLine) { NodeMask::SIGHT } else { NodeMask::MOVEMENT };
            let nodes = &mut state.tallies[kind as usize].nodes;
            if start.is_finite() && end.is_finite() && extent.is_finite() {
                let count = |step| *nodes += u64::from(matches!(step, TraceStep::Node { .. }));
                self.bsp.explain(start, end, extent, mask, count);
            }
        }
    }
}
