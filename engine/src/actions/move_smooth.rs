//! Sliding along what blocks a move. Retail's `AActor::moveSmooth` and `TwoWallAdjust`.

use glam::Vec3;
use wandwork_script::Obj;

use super::move_actor::{move_actor, move_by};
use crate::engine::Engine;
use crate::level::{Hit, events};
use crate::math::safe_normal;

/// A slide may oppose its move by this share, as rounding can make it do. The slide on a flat floor is zero, and must
/// still raise `HitWall`. (Our choice)
const OPPOSING_TOLERANCE: f32 = 1e-6;

/// The rest of a move by `delta`, laid along the surface that blocked it.
#[inline]
pub(crate) fn slide(delta: Vec3, hit: &Hit) -> Vec3 {
    (delta - hit.normal * delta.dot(hit.normal)) * (1.0 - hit.time)
}

/// The rest of `delta`, a slide along one wall, once a second wall has blocked it.
///
/// In a corner of 90° or tighter the result follows the crease, and in a wider one the second wall. It never opposes
/// `desired_direction`, which is that of the move before any slide.
pub(crate) fn two_wall_adjust(
    desired_direction: Vec3,
    delta: Vec3,
    first_normal: Vec3,
    second: &Hit,
) -> Vec3 {
    if first_normal.dot(second.normal) <= 0.0 {
        let crease = safe_normal(second.normal.cross(first_normal));
        let along_crease = crease * (delta.dot(crease) * (1.0 - second.time));
        if along_crease.dot(desired_direction) < 0.0 { -along_crease } else { along_crease }
    } else {
        let along_second = slide(delta, second);
        if along_second.dot(desired_direction) > 0.0 { along_second } else { Vec3::ZERO }
    }
}

/// Script's `MoveSmooth`: a move, a slide, and a second slide. Returns whether the first move succeeded.
///
/// There is no test for a floor or a slope, so a move down onto a ramp slides down it. HP1's cutscenes were tuned
/// around that. Raises the events of each move, and one `HitWall` after the first, even for a floor or a pawn.
pub(crate) fn move_smooth(engine: &mut Engine, actor: Obj, delta: Vec3) -> bool {
    let first = move_actor(engine, actor, delta, None);
    let Some(wall) = first.hit else { return first.succeeded };
    let along_wall = slide(delta, &wall);
    if delta.dot(along_wall) < -OPPOSING_TOLERANCE * delta.length_squared() {
        return first.succeeded;
    }
    engine.call_event(actor, events::HIT_WALL, (wall.normal, wall.actor));
    if !engine.level.is_alive(actor) {
        return first.succeeded;
    }
    if let Some(second) = move_by(engine, actor, along_wall)
        && engine.level.is_alive(actor)
    {
        move_by(engine, actor, two_wall_adjust(safe_normal(delta), along_wall, wall.normal, &second));
    }
    first.succeeded
}
