//! Sliding along what is hit.

use glam::Vec3;
use wandwork_script::Obj;

use super::move_actor;
use crate::engine::Engine;
use crate::level::{Hit, events};
use crate::math::unit;

/// What is left of a move, laid along the surface that stopped it.
#[inline]
pub(crate) fn slide(delta: Vec3, hit: &Hit) -> Vec3 {
    (delta - hit.normal * delta.dot(hit.normal)) * (1.0 - hit.time)
}

/// What is left of a slide along a first wall once a second has stopped it. It never opposes `wish`.
pub(crate) fn two_wall_adjust(wish: Vec3, sliding: Vec3, first: Vec3, second: &Hit) -> Vec3 {
    if first.dot(second.normal) <= 0.0 {
        let crease = unit(second.normal.cross(first));
        let along = crease * (sliding.dot(crease) * (1.0 - second.time));
        return if along.dot(wish) < 0.0 { -along } else { along };
    }
    Some(slide(sliding, second)).filter(|along| along.dot(wish) > 0.0).unwrap_or(Vec3::ZERO)
}

/// Script's `MoveSmooth`: at most three moves.
///
/// There is no floor or slope test, so a move down onto a ramp slides down it. HP1's cutscenes were
/// tuned around that.
pub(crate) fn move_smooth(engine: &mut Engine, actor: Obj, delta: Vec3) -> bool {
    let first = move_actor::move_actor(engine, actor, delta, None);
    let Some(wall) = first.blocked else { return first.at_all };
    let sliding = slide(delta, &wall);
    // Only rounding can make a slide oppose its move, and a flat floor must still send `HitWall`.
    if delta.dot(sliding) < -1e-6 * delta.length_squared() {
        return first.at_all;
    }
    engine.call_event(actor, events::HIT_WALL, (wall.normal, wall.actor));
    if engine.level.is_alive(actor)
        && let Some(second) = move_actor::move_by(engine, actor, sliding)
        && engine.level.is_alive(actor)
    {
        move_actor::move_by(engine, actor, two_wall_adjust(unit(delta), sliding, wall.normal, &second));
    }
    first.at_all
}
