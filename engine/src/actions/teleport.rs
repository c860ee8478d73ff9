//! Placing an actor without sweeping it there.

use glam::Vec3;
use wandwork_script::Obj;

use super::encroach::{self, Touches};
use super::{attach, move_actor, touch, zones};
use crate::components::{Base, Collision, Location, OldLocation};
use crate::engine::Engine;
use crate::level::{Layers, LevelState, Sweep};

/// A spot is pushed out of a surface by a twentieth more than it is sunk in.
const OVERSHOOT: f32 = 1.05;

/// Whether a box is clear of the world. Actors do not count.
pub(super) fn fits(level: &LevelState, centre: Vec3, extent: Vec3) -> bool {
    level.queries.overlaps.count();
    let bsp = &level.map.bsp;
    centre.is_finite() && !bsp.is_solid(centre) && (extent == Vec3::ZERO || !bsp.overlaps(centre, extent))
}

/// A free place for a box near `wanted`, found by pushing it off the walls and movers that it reaches into.
/// `placed` is the actor whose box it is, if that exists yet.
pub(super) fn find_spot(level: &LevelState, placed: Obj, wanted: Vec3, extent: Vec3) -> Option<Vec3> {
    let adjust = |spot: Vec3, reach: Vec3, size: f32| {
        let hit = level.first_hit(placed, Sweep::line(spot, spot + reach), Layers::SCENERY);
        hit.map_or(spot, |hit| spot + hit.normal * ((OVERSHOOT - hit.time) * size))
    };
    let mut spot = wanted.is_finite().then_some(wanted)?;
    for sign in [-1.0, 1.0] {
        for axis in (0..3).filter(|&axis| extent[axis] > 0.0) {
            spot = adjust(spot, Vec3::AXES[axis] * (sign * extent[axis]), extent[axis]);
        }
    }
    if fits(level, spot, extent) {
        return Some(spot);
    }
    for corner in (0..8).filter(|_| extent != Vec3::ZERO) {
        let signs = Vec3::from_array([4, 2, 1].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
        spot = adjust(spot, signs * extent, extent.length() + 2.0);
    }
    (fits(level, spot, extent) && spot.distance_squared(wanted) <= 1.5 * extent.length_squared())
        .then_some(spot)
}

/// Script's `SetLocation`. On failure nothing changes. Riders are left behind, and velocity is kept.
pub(crate) fn teleport(engine: &mut Engine, actor: Obj, wanted: Vec3) -> bool {
    let collision = engine.level.get::<Collision>(actor);
    let spot = match collision.collide_world || collision.collide_when_placing {
        _ if !move_actor::is_movable(&engine.level, actor) || !wanted.is_finite() => None,
        true => find_spot(&engine.level, actor, wanted, collision.cylinder_extent()),
        false => Some(wanted),
    };
    let spot = spot.filter(|&spot| {
        encroach::may_encroach(engine, actor, spot, engine.level.rotation(actor), Touches::Begin)
    });
    engine.trace(actor, |_| match spot {
        Some(spot) => format!("is teleported to {spot:.2}"),
        None => format!("cannot be teleported to {wanted:.2}"),
    });
    let Some(spot) = spot else { return false };
    engine
        .level
        .dependants::<Base>(actor)
        .into_iter()
        .for_each(|rider| attach::set_base(engine, rider, Obj::NONE));
    engine.level.set(actor, OldLocation { location: spot, just_teleported: true });
    relocate(engine, actor, spot);
    true
}

/// Puts an actor somewhere with no test, and brings its touches and zones up to date.
pub(crate) fn relocate(engine: &mut Engine, actor: Obj, location: Vec3) {
    engine.level.set(actor, Location(location));
    touch::end_stale_touches(engine, actor);
    zones::update_zones(engine, actor);
}
