//! Runs the table of systems over whole columns.

use wandwork_script::Obj;

use super::level::{Level, Pause};
use crate::components::Stages;
use crate::engine::Engine;
use crate::level::LevelState;
use crate::systems::{ColumnSystem, Systems, in_order};
use crate::{actions, profiler};

impl Level<'_> {
    /// Runs `systems` for all actors at once, a system at a time, as queries over the columns of their archetypes.
    /// Runs no script. Returns the number of actors whose tick is then finished.
    ///
    /// An actor is *deferred* at the first system that would raise an event for it, that would involve another actor, or
    /// that is not in `systems`. It is left as it was before that system. Afterwards [`run`](Self::run) does only what
    /// remains of an actor's tick, and the visits skip the actors that are finished.
    ///
    /// Call this first in a tick. A second call does nothing, and nor does one in a pause.
    pub fn run_in_columns(&mut self, systems: Systems, delta_time: f32) -> usize {
        if self.pause != Pause::None || self.has_run_columns {
            return 0;
        }
        self.has_run_columns = true;
        let (engine, deferred) = (&mut *self.engine, &mut self.deferred);
        self.finished = engine.level.actors.awake.clone();
        // Whether an actor is in stasis is decided in its turn.
        defer_all(&mut engine.level, Stages::STASIS, deferred);
        let mut done = Stages::empty();
        in_order(|group, stages, name, _, over_columns| {
            let first = deferred.len();
            match over_columns.filter(|_| systems.contains(group)) {
                Some(system) => {
                    profiler::timed(engine, name, |engine| run(engine, system, delta_time, deferred))
                }
                None => defer_all(&mut engine.level, stages, deferred),
            }
            for &actor in &deferred[first..] {
                engine.level.actors.change_record(actor, |record| record.batched = done);
            }
            done |= stages;
        });
        for &actor in &*deferred {
            self.finished.set(engine.level.actors.record(actor).slot as usize, false);
            engine.level.actors.resume(actor);
            // An event is most likely due, and the actor's script has not run for many ticks.
            engine.level.vm.prefetch(actor);
        }
        self.finished.len()
    }
}

fn defer_all(level: &mut LevelState, stages: Stages, deferred: &mut Vec<Obj>) {
    for slot in level.actors.awake_with(stages).iter() {
        level.actors.defer(level.actors.slots()[slot], deferred);
    }
}

/// Runs one system over columns, and logs the moves that it makes for `--events`.
fn run(engine: &mut Engine, system: ColumnSystem, delta_time: f32, deferred: &mut Vec<Obj>) {
    let mut followed = Vec::new();
    if engine.session.tracer.is_on() {
        let level = &engine.level;
        let moving = level.actors.awake_with(Stages::PHYSICS);
        followed.extend(
            moving.iter().map(|slot| level.actors.slots()[slot]).map(|actor| (actor, level.location(actor))),
        );
    }
    system(&mut engine.level, delta_time, deferred);
    for (actor, start) in followed {
        let end = engine.level.location(actor);
        if end != start {
            actions::trace_move(engine, actor, start, end - start, None);
        }
    }
}
