//! Runs the table of systems for one actor, with or without the profiler.

use wandwork_script::Obj;

use super::level::{Actor, Level};
use crate::components::Stages;
use crate::engine::Engine;
use crate::profiler;
use crate::systems::{Systems, in_order};

impl Level<'_> {
    /// Runs those of `systems` that have work for the actor, and stops if it is destroyed.
    ///
    /// The actor's `Stages` are read again after each system, so a physics mode that `Tick` chooses runs in the
    /// same tick. Every system also checks for itself whether it has work, so `EXHAUSTIVE` can ignore the mask.
    #[inline(always)]
    pub(super) fn run_systems<const EXHAUSTIVE: bool>(
        &mut self,
        Actor(actor): Actor,
        systems: Systems,
        delta_time: f32,
    ) {
        let engine = &mut *self.engine;
        if engine.level.vm.is_observed() {
            return run_systems_timed::<EXHAUSTIVE>(engine, actor, systems, delta_time);
        }
        let mut work = work_left::<EXHAUSTIVE>(engine, actor);
        in_order(
            #[inline(always)]
            |group, stages, _, system, _| {
                if work.intersects(stages) && systems.contains(group) {
                    system(engine, actor, delta_time);
                    work = work_left::<EXHAUSTIVE>(engine, actor);
                }
            },
        );
    }
}

/// The stages that may have work for an actor now.
#[inline(always)]
fn work_left<const EXHAUSTIVE: bool>(engine: &Engine, actor: Obj) -> Stages {
    let record = engine.level.actors.record(actor);
    match record.is_alive() {
        true if EXHAUSTIVE => Stages::all(),
        true => record.stages - record.batched,
        false => Stages::empty(),
    }
}

/// Does the same as `Level::run_systems`, and times each system. It is kept apart so that the usual path stays
/// small.
#[cold]
#[inline(never)]
fn run_systems_timed<const EXHAUSTIVE: bool>(
    engine: &mut Engine,
    actor: Obj,
    systems: Systems,
    delta_time: f32,
) {
    profiler::time_actor(engine, actor, |engine, stopwatch| {
        in_order(
            #[inline(always)]
            |group, stages, name, system, _| {
                if systems.contains(group) && work_left::<EXHAUSTIVE>(engine, actor).intersects(stages) {
                    let run = |engine: &mut Engine| system(engine, actor, delta_time);
                    if stages == Stages::PHYSICS {
                        stopwatch.lap_physics(engine, name, run);
                    } else {
                        stopwatch.lap(engine, name, run);
                    }
                }
            },
        );
    });
}
