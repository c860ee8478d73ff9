//! Encroachment: an actor is about to overlap others, as a door does when it closes on a pawn. Retail's
//! `ULevel::CheckEncroachment`.
//!
//! The engine only pushes and asks. Whether a mover then stops, returns or crushes is up to its script.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use super::move_smooth::move_smooth;
use super::touch;
use crate::components::{Collision, Location, Rotation};
use crate::engine::Engine;
use crate::level::{Aabb, LevelState, events};

/// A location and a rotation that an actor has, or is about to take.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub(super) location: Vec3,
    pub(super) rotation: Rotator,
}

impl Pose {
    pub(super) fn of(level: &LevelState, actor: Obj) -> Self {
        Self { location: level.location(actor), rotation: level.rotation(actor) }
    }

    fn store(self, level: &mut LevelState, actor: Obj) {
        level.set(actor, Location(self.location));
        level.set(actor, Rotation(self.rotation));
    }
}

/// Whether the check also begins touches with the overlapped actors that do not block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Touches {
    /// For `SetLocation`, which has no sweep to find its touches.
    Begin,
    /// For a move, whose sweep has found its touches, and for `Spawn`, which begins none.
    Skip,
}

/// Returns whether `actor` may take `pose`. The pose itself is not stored.
///
/// A mover first tries to push each blocking actor clear, with the events of [`move_smooth`]. For each that is still
/// in the way, `actor` gets `EncroachingOn`, and refuses the pose by returning true. If it refuses for none, each of
/// them gets `EncroachedBy`, and with [`Touches::Begin`] the other overlapped actors get `Touch`.
pub(super) fn check_encroachment(engine: &mut Engine, actor: Obj, pose: Pose, touches: Touches) -> bool {
    let level = &mut engine.level;
    let Collision { collide_actors, block_actors, block_players, .. } = level.get(actor);
    let is_brush = level.has_brush(actor);
    if !(is_brush || collide_actors || block_actors || block_players) {
        return true;
    }
    let mut overlapped = level.actors_near(level.shape_at(actor, pose.location, || pose.rotation).bounds());
    overlapped.retain(|&mut other| {
        (touches == Touches::Begin || level.is_blocked_by(actor, other))
            && would_overlap(level, actor, pose, other)
    });

    for &other in &overlapped {
        if !engine.level.is_alive(other) || !engine.level.is_blocked_by(actor, other) {
            continue;
        }
        if is_brush && !engine.level.actors.record(other).is_moving && push_clear(engine, actor, pose, other)
        {
            continue;
        }
        if engine.call_for_result(actor, events::ENCROACHING_ON, (other,)) {
            return false;
        }
    }
    for other in overlapped {
        if !would_overlap(&engine.level, actor, pose, other) {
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

/// Whether `actor` would overlap `other` in `pose`.
#[inline]
fn would_overlap(level: &LevelState, actor: Obj, pose: Pose, other: Obj) -> bool {
    if other == actor || !level.is_alive(other) {
        false
    } else if level.has_brush(other) {
        // Only a static brush counts, because movers stop each other in the sweep alone.
        let own = Aabb { centre: pose.location, extent: level.extent(actor) };
        level.actors.record(other).is_static && level.shape(other).overlaps(own)
    } else {
        level.shape_at(actor, pose.location, || pose.rotation).overlaps(level.probe_box(other))
    }
}

/// Pushes `other` as far as the mover is going, and returns whether that gets it clear of the mover's new pose.
///
/// If not, `other` is pushed back, with the mover in its new pose during that move. Raises the events of
/// [`move_smooth`].
fn push_clear(engine: &mut Engine, mover: Obj, pose: Pose, other: Obj) -> bool {
    let displacement = pose.location - engine.level.location(mover);
    move_smooth(engine, other, displacement);
    if !would_overlap(&engine.level, mover, pose, other) {
        return true;
    }
    let old_pose = Pose::of(&engine.level, mover);
    pose.store(&mut engine.level, mover);
    move_smooth(engine, other, -displacement);
    old_pose.store(&mut engine.level, mover);
    false
}
