//! Placing an actor without sweeping it there. Retail's `ULevel::FarMoveActor`, `FindSpot` and `AdjustSpot`.

use glam::Vec3;
use wandwork_script::Obj;

use super::encroach::{self, Pose, Touches};
use super::{attach, move_actor, touch, zones};
use crate::components::{Base, Collision, Location, OldLocation};
use crate::engine::Engine;
use crate::level::{Layers, LevelState, QueryKind, Sweep};

/// A spot is pushed off a surface by (this − the hit's time) × the box's size, so that it ends just clear. (Retail)
const PUSH_OUT: f32 = 1.05;
/// At a corner, the box's size counts as its half diagonal plus this many units. (Port)
const CORNER_MARGIN: f32 = 2.0;
/// The squared distance by which the corners may move a spot, as a share of the squared half diagonal. (Retail)
const MAX_SHIFT_SQUARED: f32 = 1.5;

/// Whether a box is clear of the level's geometry. Actors do not count.
pub(super) fn fits(level: &LevelState, centre: Vec3, extent: Vec3) -> bool {
    level.queries.overlaps.count();
    let _timing = level.queries.time(QueryKind::Overlap, Sweep { start: centre, end: centre, extent });
    let bsp = &level.map.bsp;
    centre.is_finite() && !bsp.is_solid(centre) && (extent == Vec3::ZERO || !bsp.overlaps(centre, extent))
}

/// A free place for a box near `wanted`. The box is pushed off the walls and movers that it reaches into, first along
/// the axes and then, if it still does not fit, at its corners.
///
/// `actor` is the actor whose box it is, or None if that is yet to be spawned.
pub(super) fn find_spot(level: &LevelState, actor: Obj, wanted: Vec3, extent: Vec3) -> Option<Vec3> {
    if !wanted.is_finite() {
        return None;
    }
    let mut spot = wanted;
    for sign in [-1.0, 1.0] {
        for axis in (0..3).filter(|&axis| extent[axis] > 0.0) {
            spot = adjust_spot(level, actor, spot, Vec3::AXES[axis] * (sign * extent[axis]), extent[axis]);
        }
    }
    if fits(level, spot, extent) {
        return Some(spot);
    }
    if extent != Vec3::ZERO {
        for x in [-1.0, 1.0] {
            for y in [-1.0, 1.0] {
                for z in [-1.0, 1.0] {
                    spot = adjust_spot(
                        level,
                        actor,
                        spot,
                        Vec3::new(x, y, z) * extent,
                        extent.length() + CORNER_MARGIN,
                    );
                }
            }
        }
    }
    let is_near = spot.distance_squared(wanted) <= MAX_SHIFT_SQUARED * extent.length_squared();
    (fits(level, spot, extent) && is_near).then_some(spot)
}

/// Pushes `spot` away from the surface, if any, that lies within `offset` of it.
fn adjust_spot(level: &LevelState, actor: Obj, spot: Vec3, offset: Vec3, size: f32) -> Vec3 {
    match level.first_hit(actor, Sweep::line(spot, spot + offset), Layers::SCENERY) {
        Some(hit) => spot + hit.normal * ((PUSH_OUT - hit.time) * size),
        None => spot,
    }
}

/// Script's `SetLocation`. Returns false, and leaves the actor where it is, if there is no room or script refuses.
/// The actor keeps its velocity, and its riders are left behind.
///
/// Raises the events of [`encroach::check_encroachment`], of each rider's [`attach::set_base`], and of [`relocate`].
pub(crate) fn far_move_actor(engine: &mut Engine, actor: Obj, wanted: Vec3) -> bool {
    let mut spot = find_destination(&engine.level, actor, wanted);
    if let Some(location) = spot {
        let pose = Pose { location, rotation: engine.level.rotation(actor) };
        if !encroach::check_encroachment(engine, actor, pose, Touches::Begin) {
            spot = None;
        }
    }
    let Some(spot) = spot else {
        engine.trace(actor, |_| format!("cannot be teleported to {wanted:.2}"));
        return false;
    };
    engine.trace(actor, |_| format!("is teleported to {spot:.2}"));
    for rider in engine.level.dependants::<Base>(actor) {
        attach::set_base(engine, rider, Obj::NONE);
    }
    engine.level.set(actor, OldLocation { location: spot, just_teleported: true });
    relocate(engine, actor, spot);
    true
}

/// Where a teleport to `wanted` would put the actor, leaving other actors aside.
fn find_destination(level: &LevelState, actor: Obj, wanted: Vec3) -> Option<Vec3> {
    let collision = level.get::<Collision>(actor);
    if !move_actor::is_movable(level, actor) || !wanted.is_finite() {
        None
    } else if collision.collide_world || collision.collide_when_placing {
        find_spot(level, actor, wanted, collision.cylinder_extent())
    } else {
        Some(wanted)
    }
}

/// Puts an actor at `location` with no test. Raises `UnTouch` and the events of [`zones::update_zones`].
pub(crate) fn relocate(engine: &mut Engine, actor: Obj, location: Vec3) {
    engine.level.set(actor, Location(location));
    touch::end_stale_touches(engine, actor);
    zones::update_zones(engine, actor);
}
