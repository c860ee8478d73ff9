//! Spawning an actor, with its start-up events.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::{ClassId, Name, Obj};

use super::encroach::{self, Touches};
use super::{attach, destroy, emitters, teleport, zones};
use crate::components::{Location, Region, Rotation};
use crate::engine::Engine;
use crate::level::events;
use crate::level::variables::{actor, level_info, spawn_notify};

/// Some 50 times the largest real level. It stops a script that spawns without end.
const MOST_ACTORS: usize = 250_000;

/// What `Spawn` is asked for.
#[derive(Clone, Copy, Default)]
pub(crate) struct SpawnParams {
    pub(crate) class: ClassId,
    pub(crate) owner: Obj,
    pub(crate) instigator: Obj,
    /// None for the class's name.
    pub(crate) tag: Name,
    pub(crate) location: Vec3,
    pub(crate) rotation: Rotator,
}

/// Makes an actor and runs its start-up events. `None` if it cannot be, destroys itself in them, or
/// refuses to encroach on what is there.
pub(crate) fn spawn(engine: &mut Engine, params: SpawnParams) -> Option<Obj> {
    let class = params.class;
    if !engine.level.vm.derives(class, engine.level.variables.actor.class)
        || engine.level.vm.is_abstract(class)
    {
        return None;
    }
    if engine.level.actors.slots.len() >= MOST_ACTORS {
        engine.level.vm.fail(format!("the level would have more than {MOST_ACTORS} actors"));
        return None;
    }
    let prefab = engine.level.prefab(class);
    let mut values = prefab.components;
    if values.tick_flags.is_static || values.tick_flags.no_delete {
        return None;
    }
    values.collision = engine.level.fit_collision_to_mesh(values.collision, values.display);
    let mut location = params.location;
    let extent = values.collision.cylinder_extent();
    if (values.collision.collide_world || values.collision.collide_when_placing)
        && !teleport::fits(&engine.level, location, extent)
    {
        location = teleport::find_spot(&engine.level, Obj::NONE, location, extent)?;
    }
    (values.location, values.rotation) = (Location(location), Rotation(params.rotation));
    values.old_location.location = location;
    values.region = Region { zone: engine.level.map.info, leaf: -1, zone_number: 0 };

    let new = engine.level.vm.new_hosted_object(class);
    engine.level.vm.set_outer(new, engine.level.map.outer);
    engine.level.actors.add(new, prefab, &values);
    engine.level.on_add(new);
    engine.level.link_to_level(new, values.region);
    engine.level.write(new, actor::TAG, engine.level.vm.class_name(class));
    engine.level.write(new, actor::INSTIGATOR, params.instigator);
    engine.trace(new, |_| format!("is spawned at {location:.2}"));
    emitters::start_emitter(&mut engine.level, new);
    attach::set_owner(engine, new, params.owner);
    let new = begin_play(engine, new)?;
    // Last, so the start-up events see the class's name, and cannot change the tag that was asked for.
    if !params.tag.is_none() {
        engine.level.write(new, actor::TAG, params.tag);
    }
    Some(new)
}

fn begin_play(engine: &mut Engine, new: Obj) -> Option<Obj> {
    let send = |engine: &mut Engine, event_id| {
        engine.call_event(new, event_id, ());
        engine.level.is_alive(new).then_some(())
    };
    [events::SPAWNED, events::PRE_BEGIN_PLAY, events::BEGIN_PLAY]
        .into_iter()
        .try_for_each(|event_id| send(engine, event_id))?;
    zones::update_zones(engine, new);
    engine.level.is_alive(new).then_some(())?;
    send(engine, events::POST_BEGIN_PLAY)?;
    if !encroach::may_encroach(
        engine,
        new,
        engine.level.location(new),
        engine.level.rotation(new),
        Touches::Skip,
    ) {
        destroy::destroy(engine, new);
        return None;
    }
    send(engine, events::SET_INITIAL_STATE)?;
    attach::settle_at_start(engine, new);
    let announced = notify_spawn(engine, new);
    engine.level.is_alive(announced).then_some(announced)
}

/// Each `SpawnNotify` may put another actor in the new one's place.
fn notify_spawn(engine: &mut Engine, mut new: Obj) -> Obj {
    let mut listener = engine.level.read(engine.level.map.info, level_info::SPAWN_NOTIFY);
    for _ in 0..engine.level.actors.slots.len() {
        if !engine.level.is_actor(listener) {
            break;
        }
        let wanted = engine.level.vm.as_class(engine.level.read(listener, spawn_notify::ACTOR_CLASS));
        if wanted.is_some_and(|class| engine.level.vm.is_a(new, class))
            && let Some(reply) = engine.call_event(listener, events::SPAWN_NOTIFICATION, (new,))
        {
            new = engine.level.vm.result(reply);
        }
        listener = engine.level.read(listener, spawn_notify::NEXT);
    }
    new
}
