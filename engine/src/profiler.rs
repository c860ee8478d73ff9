//! Times the parts of a tick, and names them to a debugger. In the engine only this and `level/query_timer.rs` read a
//! clock, and they never change what a game does. See docs/profiling.md.

use std::time::Instant;

use glam::Vec3Swizzles;
use wandwork_script::{ClassId, Obj, lap};

use crate::components::Physics;
use crate::engine::{Engine, Observation};
use crate::level::LevelState;
use crate::state::Usage;

/// A profile maps time onto squares of the level, seen from above. This is a square's side, in world units.
pub(crate) const PLACE_SIZE: f32 = 128.0;
/// Once in this many ticks, the time that each actor has used is credited to the square where it stands.
const TICKS_BETWEEN_PLACINGS: u64 = 32;
pub(crate) const TICK: &str = "tick";
const PROFILER: &str = "profiler";

/// Times the phases of loading, one after another.
pub(crate) struct LoadTimer {
    phase_start: Instant,
    /// Each finished phase's name and seconds.
    phases: Vec<(&'static str, f64)>,
}

impl LoadTimer {
    pub(crate) fn start() -> Self {
        Self { phase_start: Instant::now(), phases: Vec::new() }
    }

    pub(crate) fn finished(&mut self, phase: &'static str) {
        let began = std::mem::replace(&mut self.phase_start, Instant::now());
        self.phases.push((phase, (self.phase_start - began).as_secs_f64()));
    }

    pub(crate) fn hand_to(self, engine: &mut Engine) {
        engine.session.profiler.load = self.phases;
    }
}

/// Times one actor's systems. Each system's time begins where the last one's ended, which halves the readings of
/// the clock.
pub(crate) struct Stopwatch {
    actor: Obj,
    class: ClassId,
    last: u64,
    physics: u64,
}

impl Stopwatch {
    #[inline(always)]
    pub(crate) fn lap(&mut self, engine: &mut Engine, system: &'static str, run: impl FnOnce(&mut Engine)) {
        engine.tell_observer(Observation::SystemBegins(system, self.actor));
        self.last = lap(engine, system, (self.actor, self.class), self.last, run);
        engine.tell_observer(Observation::SystemEnds);
    }

    /// As [`lap`](Self::lap), and also credits the time to the physics mode that the actor begins in.
    #[inline(always)]
    pub(crate) fn lap_physics(
        &mut self,
        engine: &mut Engine,
        system: &'static str,
        run: impl FnOnce(&mut Engine),
    ) {
        let mode = usize::from(engine.level.get::<Physics>(self.actor).0.min(Physics::FIRST_UNKNOWN));
        let start = self.last;
        self.lap(engine, system, run);
        self.physics = self.last.saturating_sub(start);
        let modes = &mut engine.session.profiler.modes;
        if modes.len() <= mode {
            modes.resize(mode + 1, (0, 0));
        }
        modes[mode].0 += 1;
        modes[mode].1 += self.physics;
    }
}

/// Runs a part of the tick, under the name that a profile gives it.
#[inline]
pub(crate) fn timed(engine: &mut Engine, system: &'static str, run: impl FnOnce(&mut Engine)) {
    engine.tell_observer(Observation::SystemBegins(system, Obj::NONE));
    lap(engine, system, (Obj::NONE, ClassId::NONE), engine.level.vm.timing_now(), run);
    engine.tell_observer(Observation::SystemEnds);
}

/// Runs a whole tick. Time that none of its parts accounts for is credited to the scheduler.
#[inline]
pub(crate) fn timed_tick(engine: &mut Engine, run: impl FnOnce(&mut Engine)) {
    timed(engine, TICK, run);
    if engine.level.vm.is_timing() {
        engine.session.profiler.ticks += 1;
        // A detailed profile does this between ticks, so that the profiler's own work makes no tick a slow one.
        if engine.session.profiler.tick_log.is_none() && is_placing_due(engine) {
            timed(engine, PROFILER, place_time);
        }
    }
}

pub(crate) fn is_placing_due(engine: &Engine) -> bool {
    engine.session.profiler.ticks.is_multiple_of(TICKS_BETWEEN_PLACINGS)
}

/// Runs one turn of an actor, and adds its time to that actor's total.
#[inline]
pub(crate) fn time_actor(engine: &mut Engine, actor: Obj, run: impl FnOnce(&mut Engine, &mut Stopwatch)) {
    let start = engine.level.vm.timing_now();
    let mut stopwatch = Stopwatch { actor, class: engine.level.vm.class_of(actor), last: start, physics: 0 };
    run(engine, &mut stopwatch);
    let fresh = &mut engine.session.profiler.fresh;
    if fresh.len() <= actor.index() {
        fresh.resize(actor.index() + 1, Usage::default());
    }
    fresh[actor.index()] +=
        Usage { turns: 1, time: stopwatch.last.saturating_sub(start), physics: stopwatch.physics };
}

fn timed_actors(level: &LevelState, of: &[Usage]) -> Vec<Obj> {
    let was_timed = |actor: &Obj| of.get(actor.index()).is_some_and(|usage| usage.turns > 0);
    level.actors.all().chain(level.actors.destroyed()).filter(was_timed).collect()
}

/// Credits each actor's recent time to the square where it stands.
pub(crate) fn place_time(engine: &mut Engine) {
    let (level, profiler) = (&engine.level, &mut engine.session.profiler);
    profiler.placed.resize(profiler.fresh.len(), Usage::default());
    for actor in timed_actors(level, &profiler.fresh) {
        let place = (level.location(actor).xy() / PLACE_SIZE).floor().as_ivec2();
        let usage = std::mem::take(&mut profiler.fresh[actor.index()]);
        *profiler.places.entry(place).or_default() += usage;
        profiler.placed[actor.index()] += usage;
    }
}

/// Moves actors' totals from their handles to their names. This must happen before destroyed actors lose both.
pub(crate) fn name_timed_actors(engine: &mut Engine, only_destroyed: bool) {
    if !engine.level.vm.is_timing() {
        return;
    }
    place_time(engine);
    let (level, profiler) = (&engine.level, &mut engine.session.profiler);
    for actor in timed_actors(level, &profiler.placed) {
        if !(only_destroyed && level.is_alive(actor)) {
            let named = profiler.actors.entry((level.vm.object_name(actor), level.vm.class_of(actor)));
            *named.or_default() += std::mem::take(&mut profiler.placed[actor.index()]);
        }
    }
}
