//! Frees destroyed actors, and objects that nothing refers to.

use wandwork_script::Obj;

use crate::components::{Base, BodyRegions, Display, Owner, PendingTouch, Region, Touching, Weapon};
use crate::engine::Engine;
use crate::level::{LevelState, Record};
use crate::profiler;

/// Retail clears the references to destroyed actors once there are this many (docs/movement.md, "A tick").
const DEATHS_BETWEEN_COLLECTIONS: usize = 128;

/// Collects garbage if that is due. Runs no script. It must not be called while actors tick, because it renumbers
/// their slots.
pub(crate) fn collect(engine: &mut Engine) {
    let has_enough_deaths = engine.level.actors.destroyed.len() >= DEATHS_BETWEEN_COLLECTIONS;
    if has_enough_deaths {
        forget_destroyed(engine);
    }
    if has_enough_deaths || engine.level.vm.wants_collection() {
        let actors = engine.level.actors.all().chain(engine.level.actors.destroyed.iter().copied());
        let player_objects = [engine.player.viewport, engine.player.console, engine.player.canvas];
        let made_assets = engine.canvas.made.recipes.iter().map(|made| made.0);
        engine.level.vm.collect(actors.chain(player_objects).chain(made_assets));
    }
}

/// Despawns the entities of destroyed actors, and closes up the slots. Ports retail's `ULevel::CleanupDestroyed`.
///
/// References in components are cleared here. The VM clears those in its own variables at the next collection.
fn forget_destroyed(engine: &mut Engine) {
    profiler::name_timed_actors(engine, true);
    let living: Vec<Obj> = engine.level.actors.all().collect();
    let destroyed = std::mem::take(&mut engine.level.actors.destroyed);
    for &actor in &destroyed {
        engine.level.set(actor, Owner::default());
        engine.level.set(actor, Base::default());
    }
    for &actor in &living {
        clear_dead_references(&mut engine.level, actor);
    }
    for actor in destroyed {
        engine.level.actors.records[actor.index()] = Record::NONE;
        engine.level.actors.storage.despawn(actor);
        engine.level.vm.mark_pending_kill(actor);
        if actor == engine.player.pawn {
            engine.player.pawn = Obj::NONE;
        }
    }
    engine.level.actors.reorder(living);
}

fn clear_dead_references(level: &mut LevelState, actor: Obj) {
    let if_alive = |level: &LevelState, other: Obj| if level.is_alive(other) { other } else { Obj::NONE };
    level.set(actor, Owner(if_alive(level, level.get::<Owner>(actor).0)));
    level.set(actor, Base(if_alive(level, level.get::<Base>(actor).0)));
    level.set(actor, Touching(level.get::<Touching>(actor).0.map(|other| if_alive(level, other))));
    let display = level.get::<Display>(actor);
    level.set(actor, Display { shadow: if_alive(level, display.shadow), ..display });
    level.set(actor, PendingTouch(if_alive(level, level.get::<PendingTouch>(actor).0)));
    level.set(actor, Weapon(if_alive(level, level.get::<Weapon>(actor).0)));
    let cleared = |region: Region| Region { zone: if_alive(level, region.zone), ..region };
    let (region, body) = (cleared(level.get(actor)), level.get::<BodyRegions>(actor));
    level.set(actor, BodyRegions { foot: cleared(body.foot), head: cleared(body.head), ..body });
    level.set(actor, region);
}
