//! Frees destroyed actors, and objects that nothing refers to.

use wandwork_script::Obj;

use crate::components::{Base, Display, Owner, Touching};
use crate::engine::Engine;
use crate::level::Record;
use crate::profiler;

/// References to destroyed actors are cleared once there are this many.
const DEATHS_BETWEEN_COLLECTIONS: usize = 128;

/// Between ticks, when it is due: clears references to destroyed actors and frees what is unreachable.
pub(crate) fn collect(engine: &mut Engine) {
    let clears = engine.level.actors.destroyed.len() >= DEATHS_BETWEEN_COLLECTIONS;
    if clears {
        forget_destroyed(engine);
    }
    if clears || engine.level.vm.wants_collection() {
        let actors = engine.level.actors.all().chain(engine.level.actors.destroyed.iter().copied());
        let outside = [engine.player.viewport, engine.player.console, engine.player.canvas];
        engine
            .level
            .vm
            .collect(actors.chain(outside).chain(engine.canvas.made.recipes.iter().map(|made| made.0)));
    }
}

fn forget_destroyed(engine: &mut Engine) {
    profiler::name_timed_actors(engine, true);
    let living: Vec<Obj> = engine.level.actors.all().collect();
    let destroyed = std::mem::take(&mut engine.level.actors.destroyed);
    for &actor in &destroyed {
        engine.level.set(actor, Owner::default());
        engine.level.set(actor, Base::default());
    }
    for &actor in &living {
        let kept = |engine: &Engine, other: Obj| if engine.level.is_alive(other) { other } else { Obj::NONE };
        engine.level.set(actor, Owner(kept(engine, engine.level.get::<Owner>(actor).0)));
        engine.level.set(actor, Base(kept(engine, engine.level.get::<Base>(actor).0)));
        engine
            .level
            .set(actor, Touching(engine.level.get::<Touching>(actor).0.map(|other| kept(engine, other))));
        let display = engine.level.get::<Display>(actor);
        engine.level.set(actor, Display { shadow: kept(engine, display.shadow), ..display });
    }
    for actor in destroyed {
        let record = std::mem::replace(&mut engine.level.actors.records[actor.index()], Record::NONE);
        _ = engine.level.actors.world.despawn(record.entity);
        engine.level.vm.mark_pending_kill(actor);
        if actor == engine.player.pawn {
            engine.player.pawn = Obj::NONE;
        }
    }
    engine.level.actors.reorder(living);
}
