//! What the profiler has measured so far. Times are in the units of the VM's timing clock.

use std::ops::AddAssign;

use glam::IVec2;
use rustc_hash::FxHashMap;
use wandwork_script::{ClassId, TimedCost};

use super::profile::Profile;

/// The measurements of the present level.
#[derive(Default)]
pub(crate) struct Profiler {
    /// The phases of loading, each with its seconds.
    pub(crate) load: Vec<(&'static str, f64)>,
    /// The profile of the levels before this one.
    pub(crate) earlier: Option<Profile>,
    /// Present in a detailed profile. It covers the earlier levels too.
    pub(crate) tick_log: Option<TickLog>,
    pub(crate) max_spans: usize,
    pub(crate) ticks: u64,
    /// By actor handle, the turns that have not yet been added to `places`.
    pub(crate) fresh: Vec<Usage>,
    /// The totals by actor name and class, since a handle is reused after its actor is destroyed.
    pub(crate) actors: FxHashMap<(String, ClassId), Usage>,
    /// By actor handle, the turns that are in `places` and not yet in `actors`.
    pub(crate) placed: Vec<Usage>,
    /// The turns taken in each square of the map.
    pub(crate) places: FxHashMap<IVec2, Usage>,
    /// By the number of a physics mode, the count of its runs and their time.
    pub(crate) modes: Vec<(u64, u64)>,
}

/// Some turns of actors.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub(crate) turns: u64,
    pub(crate) time: u64,
    /// The part of `time` that was physics.
    pub(crate) physics: u64,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.turns += other.turns;
        self.time += other.time;
        self.physics += other.physics;
    }
}

/// What a detailed profile keeps of single ticks.
#[derive(Default)]
pub(crate) struct TickLog {
    /// The calls of the present tick that have been taken from the VM, each with its index into `Profile::calls`.
    pub(crate) calls: Vec<(usize, TimedCost)>,
    /// The slowest ticks, the worst first.
    pub(crate) worst: Vec<TickRecord>,
    /// Each tick that has spans, with the count of spans at its end.
    pub(crate) span_ends: Vec<(u64, usize)>,
}

pub(crate) struct TickRecord {
    pub(crate) tick: u64,
    pub(crate) ms: f64,
    pub(crate) calls: Vec<(usize, TimedCost)>,
}
