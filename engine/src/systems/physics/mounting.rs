//! HP1's ledge climbing. The engine only finds the spot on top; script does the climb.

use glam::Vec3;
use wandwork_script::Obj;
use wandwork_world::stored::PolyFlags;

use crate::actions;
use crate::components::{Display, Kind, Physics};
use crate::engine::Engine;
use crate::level::variables::pawn;
use crate::level::{Hit, Layers, LevelState, Sweep, events};
use crate::math::{flat, unit};

/// Sends `Mount` and returns true if the wall that a pawn has met can be climbed.
pub(super) fn mount(engine: &mut Engine, pawn: Obj, wall: &Hit) -> bool {
    if !engine.level.is(pawn, Kind::PAWN) || engine.level.read(pawn, pawn::MAX_MOUNT_HEIGHT) <= 0.0 {
        return false;
    }
    let is_falling = engine.level.get::<Physics>(pawn) == Physics::FALLING;
    let least = if is_falling { 0.0 } else { engine.level.read(pawn, pawn::MAX_STEP_HEIGHT) };
    let location = engine.level.location(pawn);
    let Some(top) = mount_target(&mut engine.level, pawn, location, wall, least) else { return false };
    actions::set_base(engine, pawn, wall.actor);
    engine.call_event(pawn, events::MOUNT, (top - location,));
    true
}

/// Where a pawn at `from` would stand on top, if that is at least `least` higher.
pub(super) fn mount_target(
    level: &mut LevelState,
    pawn: Obj,
    from: Vec3,
    wall: &Hit,
    least: f32,
) -> Option<Vec3> {
    let (most, extent, normal) = (level.read(pawn, pawn::MAX_MOUNT_HEIGHT), level.extent(pawn), wall.normal);
    let is_faced =
        most > 0.0 && level.rotation(pawn).forward().dot(normal) < 0.0 && (-0.1..0.7).contains(&normal.z);
    if !is_faced || !wall_flags(level, wall, from, extent.max_element())?.contains(PolyFlags::HIGH_LEDGE) {
        return None;
    }
    let probe = |start, end| level.first_hit(pawn, Sweep { start, end, extent }, Layers::SCENERY);
    let (inward, raised) = (unit(flat(-normal)), from + Vec3::Z * most);
    let far = raised + inward * (2.0 * extent.x + most * normal.z);
    let down = -most * (Vec3::Z + inward * normal.z);
    let top = far + down * probe(far, far + down)?.time;
    let target = top + Vec3::Z * 2.0;
    (top.z - from.z >= least && probe(from, raised).is_none() && probe(raised, target).is_none())
        .then_some(target)
}

/// On a mover, the flags that count are those of the polygon that the surface was made from.
fn wall_flags(level: &mut LevelState, wall: &Hit, location: Vec3, tolerance: f32) -> Option<PolyFlags> {
    let surface = level.surface_under(wall, location, tolerance)?;
    let polygons = level
        .has_brush(wall.actor)
        .then(|| level.brush_polygons(level.get::<Display>(wall.actor).brush))
        .flatten();
    let original = polygons
        .zip(surface.brush_polygon)
        .and_then(|(all, index)| Some(all.polygons.get(index as usize)?.flags));
    Some(original.unwrap_or(surface.flags))
}
