//! Finding where a tick's time goes. Nothing here changes what a game does.

mod summary;

use std::cell::Cell;
use std::time::Instant;

use glam::{IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;
use wandwork_script::{ClassId, Obj, lap};

pub use self::summary::{Archetype, Call, CallKind, Place, Profile, QueryCounts, Share, Span};
use crate::engine::Engine;

/// The side of a square of the map of where time goes.
const PLACE_SIZE: f32 = 128.0;
/// An actor's time is put on the map where the actor is, once in so many ticks.
const TICKS_BETWEEN_PLACINGS: u64 = 32;

#[derive(Default)]
pub(crate) struct Profiler {
    /// Always counted, since that is no dearer than asking whether to.
    pub(crate) queries: Queries,
    /// The phases of loading, each with its seconds.
    load: Vec<(&'static str, f64)>,
    /// Of the levels before this one.
    earlier: Option<Profile>,
    most_spans: usize,
    ticks: u64,
    /// By handle: the turns and the time that are not yet placed.
    fresh: Vec<(u64, u64)>,
    /// By name, since a handle is used again.
    actors: FxHashMap<String, (u64, u64)>,
    /// By handle: what is placed, and not yet under its actor's name.
    placed: Vec<(u64, u64)>,
    places: FxHashMap<IVec2, u64>,
}

#[derive(Default)]
pub(crate) struct Queries {
    pub(crate) sweeps: Counter,
    pub(crate) lines: Counter,
    pub(crate) sight_lines: Counter,
    pub(crate) overlaps: Counter,
    pub(crate) points: Counter,
    pub(crate) actor_shapes: Counter,
}

#[derive(Default)]
pub(crate) struct Counter(Cell<u64>);

impl Counter {
    #[inline(always)]
    pub(crate) fn count(&self) {
        self.0.set(self.0.get() + 1);
    }
}

/// Times the phases of loading, one after another.
pub(crate) struct LoadTimer(Instant, Vec<(&'static str, f64)>);

impl LoadTimer {
    pub(crate) fn start() -> Self {
        Self(Instant::now(), Vec::new())
    }

    pub(crate) fn finished(&mut self, phase: &'static str) {
        let began = std::mem::replace(&mut self.0, Instant::now());
        self.1.push((phase, (self.0 - began).as_secs_f64()));
    }

    pub(crate) fn hand_to(self, engine: &mut Engine) {
        engine.profiler.load = self.1;
    }
}

/// Times one actor's systems. Each begins where the last ended, which halves the readings of the clock.
pub(crate) struct Stopwatch {
    class: ClassId,
    last: u64,
}

impl Stopwatch {
    #[inline(always)]
    pub(crate) fn lap(&mut self, engine: &mut Engine, system: &'static str, run: impl FnOnce(&mut Engine)) {
        self.last = lap(engine, system, self.class, self.last, run);
    }
}

impl Engine {
    pub(crate) fn start_profile(&mut self, most_spans: usize) {
        self.profiler =
            Profiler { load: std::mem::take(&mut self.profiler.load), most_spans, ..Profiler::default() };
        self.vm.start_timing(most_spans);
    }

    /// Each level has an engine of its own, and a profile may span several.
    pub(crate) fn continue_profile(&mut self, earlier: &mut Self) {
        if earlier.vm.is_timing() {
            let (most_spans, mut profile) = (earlier.profiler.most_spans, earlier.finish_profile());
            profile.add_travel(self.profiler.load.iter().map(|(_, seconds)| seconds * 1e3).sum());
            self.start_profile(most_spans.saturating_sub(profile.spans.len()));
            self.profiler.earlier = Some(profile);
        }
    }

    /// Runs a part of the tick, under the name that a profile gives it.
    #[inline]
    pub(crate) fn timed(&mut self, system: &'static str, run: impl FnOnce(&mut Self)) {
        lap(self, system, ClassId::NONE, self.vm.timing_now(), run);
    }

    /// Runs a whole tick. What none of its parts accounts for is the scheduler's.
    #[inline]
    pub(crate) fn timed_tick(&mut self, run: impl FnOnce(&mut Self)) {
        self.timed(summary::TICK, run);
        if self.vm.is_timing() {
            self.profiler.ticks += 1;
            if self.profiler.ticks.is_multiple_of(TICKS_BETWEEN_PLACINGS) {
                self.timed(summary::PROFILER, Self::place_time);
            }
        }
    }

    #[inline]
    pub(crate) fn time_actor(&mut self, actor: Obj, run: impl FnOnce(&mut Self, &mut Stopwatch)) {
        let start = self.vm.timing_now();
        let mut stopwatch = Stopwatch { class: self.vm.class_of(actor), last: start };
        run(self, &mut stopwatch);
        let fresh = &mut self.profiler.fresh;
        if fresh.len() <= actor.index() {
            fresh.resize(actor.index() + 1, (0, 0));
        }
        let (turns, time) = &mut fresh[actor.index()];
        (*turns, *time) = (*turns + 1, *time + stopwatch.last.saturating_sub(start));
    }

    fn timed_actors(&self, of: &[(u64, u64)]) -> Vec<Obj> {
        let was_timed = |actor: &Obj| of.get(actor.index()).is_some_and(|&(turns, _)| turns > 0);
        self.actors.all().chain(self.actors.destroyed()).filter(was_timed).collect()
    }

    fn place_time(&mut self) {
        self.profiler.placed.resize(self.profiler.fresh.len(), (0, 0));
        for actor in self.timed_actors(&self.profiler.fresh) {
            let place = (self.location(actor).xy() / PLACE_SIZE).floor().as_ivec2();
            let (turns, time) = std::mem::take(&mut self.profiler.fresh[actor.index()]);
            *self.profiler.places.entry(place).or_default() += time;
            let placed = &mut self.profiler.placed[actor.index()];
            *placed = (placed.0 + turns, placed.1 + time);
        }
    }

    /// Must come before destroyed actors lose their names and handles.
    pub(crate) fn name_timed_actors(&mut self, only_destroyed: bool) {
        if !self.vm.is_timing() {
            return;
        }
        self.place_time();
        for actor in self.timed_actors(&self.profiler.placed) {
            if !(only_destroyed && self.is_alive(actor)) {
                let (turns, time) = std::mem::take(&mut self.profiler.placed[actor.index()]);
                let named = self.profiler.actors.entry(self.vm.object_name(actor)).or_default();
                *named = (named.0 + turns, named.1 + time);
            }
        }
    }
}
