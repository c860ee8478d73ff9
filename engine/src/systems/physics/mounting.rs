//! HP1's ledge climbing, which a blocked walk or fall tries first. Unreal Tournament has nothing like it.
//!
//! The engine only finds the spot on top of the wall. Script does the climb, in its `Mount` event.

use std::ops::Range;

use glam::Vec3;
use wandwork_script::Obj;
use wandwork_world::stored::PolyFlags;

use crate::actions;
use crate::components::{Display, Gait, Kind, Physics};
use crate::engine::Engine;
use crate::level::{Hit, Layers, LevelState, Sweep, events};
use crate::math::{horizontal, safe_normal};

/// A wall can be mounted if its normal's Z is in this range: it is no overhang, and too steep to walk on. (Port)
const MOUNTABLE_NORMAL_Z: Range<f32> = -0.1..0.7;
/// The spot on top is this many units above where the probe meets the floor. (Retail)
const MOUNT_CLEARANCE: f32 = 2.0;

/// Returns whether the actor is a pawn that can climb `wall`. If so, bases it on the wall's actor.
///
/// Raises the events of [`actions::set_base`], then `Mount` with the offset to the spot on top.
pub(super) fn try_mount(engine: &mut Engine, pawn: Obj, wall: &Hit) -> bool {
    let level = &mut engine.level;
    if !level.is(pawn, Kind::PAWN) || level.get::<Gait>(pawn).max_mount_height <= 0.0 {
        return false;
    }
    let is_falling = level.get::<Physics>(pawn) == Physics::FALLING;
    let min_rise = if is_falling { 0.0 } else { level.get::<Gait>(pawn).max_step_height };
    let location = level.location(pawn);
    let Some(spot) = find_mount_spot(level, pawn, location, wall, min_rise) else { return false };
    actions::set_base(engine, pawn, wall.actor);
    engine.call_event(pawn, events::MOUNT, (spot - location,));
    true
}

/// Where a pawn at `location` would stand on top of `wall`, if that is at least `min_rise` higher.
///
/// The pawn must face the wall, the surface must have `bHighLedge`, and the way up and over must be clear.
pub(super) fn find_mount_spot(
    level: &mut LevelState,
    pawn: Obj,
    location: Vec3,
    wall: &Hit,
    min_rise: f32,
) -> Option<Vec3> {
    let max_rise = level.get::<Gait>(pawn).max_mount_height;
    let (extent, normal) = (level.extent(pawn), wall.normal);
    let may_mount = max_rise > 0.0
        && level.rotation(pawn).forward().dot(normal) < 0.0
        && MOUNTABLE_NORMAL_Z.contains(&normal.z)
        && surface_flags(level, wall, location, extent.max_element())?.contains(PolyFlags::HIGH_LEDGE);
    if !may_mount {
        return None;
    }
    let probe = |start, end| level.first_hit(pawn, Sweep { start, end, extent }, Layers::SCENERY);
    let inward = safe_normal(horizontal(-normal));
    let raised = location + Vec3::Z * max_rise;
    // The probe for the top starts a body's width past the wall, and comes down at the wall's own slant.
    let above_top = raised + inward * (2.0 * extent.x + max_rise * normal.z);
    let down = -max_rise * (Vec3::Z + inward * normal.z);
    let top = above_top + down * probe(above_top, above_top + down)?.time;
    let spot = top + Vec3::Z * MOUNT_CLEARANCE;
    (top.z - location.z >= min_rise && probe(location, raised).is_none() && probe(raised, spot).is_none())
        .then_some(spot)
}

/// The flags of the surface that was hit. On a mover they are those of the polygon that the surface was made from.
fn surface_flags(level: &mut LevelState, wall: &Hit, location: Vec3, tolerance: f32) -> Option<PolyFlags> {
    let surface = level.surface_under(wall, location, tolerance)?;
    if level.has_brush(wall.actor)
        && let Some(polys) = level.brush_polygons(level.get::<Display>(wall.actor).brush)
        && let Some(index) = surface.brush_polygon
        && let Some(polygon) = polys.polygons.get(index as usize)
    {
        return Some(polygon.flags);
    }
    Some(surface.flags)
}
