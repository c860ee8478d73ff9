//! Spawning an actor, with its start-up events. Retail's `ULevel::SpawnActor`.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::{ClassId, Name, Obj};

use super::encroach::{self, Pose, Touches};
use super::{attach, destroy, emitters, teleport, zones};
use crate::components::{Location, Region, Rotation};
use crate::engine::Engine;
use crate::level::events;
use crate::level::variables::{actor, level_info, spawn_notify};

/// The limit on a level's actors, which stops a script that spawns without end. It is some 50 times the largest real
/// level. (Our choice)
const MAX_ACTORS: usize = 250_000;

/// The arguments of script's `Spawn`, and the `Instigator` that the new actor inherits.
#[derive(Clone, Copy, Default)]
pub(crate) struct SpawnParams {
    pub(crate) class: ClassId,
    pub(crate) owner: Obj,
    pub(crate) instigator: Obj,
    /// The actor whose script called `Spawn`, which only the log of outcomes asks for.
    pub(crate) spawner: Obj,
    /// If this is None, the actor's `Tag` is its class's name.
    pub(crate) tag: Name,
    pub(crate) location: Vec3,
    pub(crate) rotation: Rotator,
}

/// Script's `Spawn`. Raises `GainedChild` on the owner, and then the events of [`begin_play`].
///
/// Returns `None` if the class cannot be spawned, there is no room, or the actor destroys itself or refuses to
/// encroach.
pub(crate) fn spawn(engine: &mut Engine, params: SpawnParams) -> Option<Obj> {
    let level = &mut engine.level;
    let class = params.class;
    if !level.vm.derives(class, level.variables.actor.class) || level.vm.is_abstract(class) {
        return None;
    }
    if level.actors.slots.len() >= MAX_ACTORS {
        level.vm.fail(format!("the level would have more than {MAX_ACTORS} actors"));
        return None;
    }
    let prefab = level.prefab(class);
    let mut values = prefab.components;
    if values.tick_flags.is_static || values.tick_flags.no_delete {
        return None;
    }
    values.collision = level.fit_collision_to_mesh(values.collision, values.display);
    let mut location = params.location;
    let extent = values.collision.cylinder_extent();
    if (values.collision.collide_world || values.collision.collide_when_placing)
        && !teleport::fits(level, location, extent)
    {
        location = teleport::find_spot(level, Obj::NONE, location, extent)?;
    }
    values.location = Location(location);
    values.rotation = Rotation(params.rotation);
    values.old_location.location = location;
    // The real zone is found after `BeginPlay`. Until then the actor counts as outside the world.
    values.region = Region { zone: level.map.info, leaf: -1, zone_number: 0 };

    let new = level.vm.new_hosted_object(class);
    level.vm.set_outer(new, level.map.outer);
    level.actors.add(new, prefab, &values);
    level.on_add(new);
    level.link_to_level(new, values.region);
    level.write(new, actor::TAG, level.vm.class_name(class));
    level.write(new, actor::INSTIGATOR, params.instigator);
    engine.trace(new, |_| format!("is spawned at {location:.2}"));
    if let Some(outcomes) = &mut engine.session.outcomes {
        outcomes.note_spawn(&engine.level, new, params.spawner, params.owner);
    }
    emitters::start_emitter(&mut engine.level, new);
    attach::set_owner(engine, new, params.owner);
    let new = begin_play(engine, new)?;
    // The tag is set last, so the start-up events see the class's name and cannot change the tag that was asked for.
    if !params.tag.is_none() {
        engine.level.write(new, actor::TAG, params.tag);
    }
    Some(new)
}

/// Raises `Spawned`, `PreBeginPlay`, `BeginPlay`, the zone events, `PostBeginPlay`, the events of encroachment,
/// `SetInitialState`, those of finding a base, and `SpawnNotification`, in that order.
///
/// Returns the actor that `Spawn` is to give, or `None` as soon as the new one is destroyed.
fn begin_play(engine: &mut Engine, new: Obj) -> Option<Obj> {
    for event in [events::SPAWNED, events::PRE_BEGIN_PLAY, events::BEGIN_PLAY] {
        engine.call_event(new, event, ());
        if !engine.level.is_alive(new) {
            return None;
        }
    }
    zones::update_zones(engine, new);
    if !engine.level.is_alive(new) {
        return None;
    }
    engine.call_event(new, events::POST_BEGIN_PLAY, ());
    if !engine.level.is_alive(new) {
        return None;
    }
    if !encroach::check_encroachment(engine, new, Pose::of(&engine.level, new), Touches::Skip) {
        destroy::destroy(engine, new);
        return None;
    }
    engine.call_event(new, events::SET_INITIAL_STATE, ());
    if !engine.level.is_alive(new) {
        return None;
    }
    attach::settle_at_start(engine, new);
    let announced = notify_spawn(engine, new);
    engine.level.is_alive(announced).then_some(announced)
}

/// Raises `SpawnNotification` on each `SpawnNotify` that listens for the new actor's class. Each may return another
/// actor to take the new one's place.
fn notify_spawn(engine: &mut Engine, mut new: Obj) -> Obj {
    let mut listener = engine.level.read(engine.level.map.info, level_info::SPAWN_NOTIFY);
    // Script can make the list a ring, so the count of actors bounds it.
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
