//! Running the systems of one actor, timed or not.

use wandwork_script::Obj;

use super::level::{Actor, Level};
use crate::components::Stages;
use crate::engine::Engine;
use crate::profiler;
use crate::systems::{Systems, in_order};

impl Level<'_> {
    /// Every system checks for itself whether it has work. The mask, which is read afresh after each,
    /// only spares asking.
    #[inline(always)]
    pub(super) fn offer<const EXHAUSTIVE: bool>(
        &mut self,
        Actor(actor): Actor,
        systems: Systems,
        delta_time: f32,
    ) {
        let engine = &mut *self.engine;
        if engine.level.vm.is_timing() {
            return offer_timed::<EXHAUSTIVE>(engine, actor, systems, delta_time);
        }
        in_order(
            #[inline(always)]
            |group, stages, _, system| {
                if systems.contains(group) && has_work::<EXHAUSTIVE>(engine, actor, stages) {
                    system(engine, actor, delta_time);
                }
            },
        );
    }
}

#[inline(always)]
fn has_work<const EXHAUSTIVE: bool>(engine: &Engine, actor: Obj, stages: Stages) -> bool {
    (EXHAUSTIVE || engine.level.actors.record(actor).stages.intersects(stages))
        && engine.level.is_alive(actor)
}

#[cold]
#[inline(never)]
fn offer_timed<const EXHAUSTIVE: bool>(engine: &mut Engine, actor: Obj, systems: Systems, delta_time: f32) {
    profiler::time_actor(engine, actor, |engine, stopwatch| {
        in_order(
            #[inline(always)]
            |group, stages, name, system| {
                if systems.contains(group) && has_work::<EXHAUSTIVE>(engine, actor, stages) {
                    stopwatch.lap(engine, name, |engine| system(engine, actor, delta_time));
                }
            },
        );
    });
}
