//! What happens when an actor would end up overlapping others.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use super::{move_smooth, touch};
use crate::components::{Collision, Location, Rotation};
use crate::engine::Engine;
use crate::level::{Aabb, events};

/// Whether an encroachment check also begins touches with the actors that do not block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Touches {
    /// `SetLocation` has no sweep to begin them.
    Begin,
    /// A move's sweep has found its own, and `Spawn` begins none.
    Skip,
}

/// Pushes, asks and tells those that `actor` would overlap in a new pose. False refuses the pose.
pub(super) fn may_encroach(
    engine: &mut Engine,
    actor: Obj,
    location: Vec3,
    rotation: Rotator,
    touches: Touches,
) -> bool {
    let Collision { collide_actors, block_actors, block_players, .. } = engine.level.get(actor);
    let is_brush = engine.level.has_brush(actor);
    if !(is_brush || collide_actors || block_actors || block_players) {
        return true;
    }
    let overlaps = |engine: &Engine, other: Obj| match engine.level.has_brush(other) {
        _ if other == actor || !engine.level.is_alive(other) => false,
        // Movers stop each other only in the sweep.
        true => {
            let own = Aabb { centre: location, extent: engine.level.extent(actor) };
            engine.level.actors.record(other).is_static && engine.level.shape(other).overlaps(own)
        }
        false => engine.level.shape_at(actor, location, || rotation).overlaps(engine.level.probe_box(other)),
    };
    let mut overlapped =
        engine.level.actors_near(engine.level.shape_at(actor, location, || rotation).bounds());
    overlapped.retain(|&mut other| {
        (touches == Touches::Begin || engine.level.is_blocked_by(actor, other)) && overlaps(engine, other)
    });

    for &other in &overlapped {
        if !engine.level.is_alive(other) || !engine.level.is_blocked_by(actor, other) {
            continue;
        }
        if is_brush && !engine.level.actors.record(other).is_moving {
            let displacement = location - engine.level.location(actor);
            move_smooth::move_smooth(engine, other, displacement);
            if !overlaps(engine, other) {
                continue;
            }
            push_back(engine, actor, (location, rotation), other, -displacement);
        }
        if engine.call_for_result(actor, events::ENCROACHING_ON, (other,)) {
            return false;
        }
    }
    for other in overlapped {
        if !overlaps(engine, other) {
            continue;
        }
        if engine.level.is_blocked_by(actor, other) {
            engine.call_event(other, events::ENCROACHED_BY, (actor,));
        } else if touches == Touches::Begin && collide_actors && engine.level.is_alive(actor) {
            touch::begin_touch(engine, actor, other);
        }
    }
    true
}

fn push_back(
    engine: &mut Engine,
    brush: Obj,
    (location, rotation): (Vec3, Rotator),
    other: Obj,
    delta: Vec3,
) {
    let old: (Location, Rotation) = (engine.level.get(brush), engine.level.get(brush));
    engine.level.set(brush, Location(location));
    engine.level.set(brush, Rotation(rotation));
    move_smooth::move_smooth(engine, other, delta);
    engine.level.set(brush, old.0);
    engine.level.set(brush, old.1);
}
