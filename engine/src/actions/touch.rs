//! Touches between actors that overlap and do not block each other. Retail's `AActor::BeginTouch` and `EndTouch`.
//!
//! Each of the two lists the other in one of its four `Touching` slots. Only a move begins or ends a touch, so actors
//! at rest are never tested.

use glam::{Vec3, Vec3Swizzles};
use wandwork_script::Obj;

use crate::components::{Collision, Kind, Physics, Touching};
use crate::engine::Engine;
use crate::level::variables::pawn;
use crate::level::{LevelState, events};

/// Raises `Touch` on the moving actor and then on the other, unless they touch already.
///
/// The other gets its event even if the first has destroyed itself, so a spell bursts and still fires a trigger. An
/// actor with no free slot may first raise `UnTouch`.
pub(super) fn begin_touch(engine: &mut Engine, moving: Obj, other: Obj) {
    if !engine.level.is_alive(other) {
        return;
    }
    let is_linked = link_touch(engine, moving, other);
    if is_linked && engine.level.is_alive(other) {
        link_touch(engine, other, moving);
    }
}

/// Lists `other` in the actor's `Touching`, and raises `Touch`. Returns whether it is still listed after the event.
fn link_touch(engine: &mut Engine, actor: Obj, other: Obj) -> bool {
    if is_touching(&engine.level, actor, other) {
        return true;
    }
    let Some(slot) = last_free_slot(&engine.level, actor).or_else(|| make_room(engine, actor, other)) else {
        return false;
    };
    engine.level.change(actor, |Touching(slots)| slots[slot] = other);
    engine.call_event(actor, events::TOUCH, (other,));
    is_touching(&engine.level, actor, other)
}

fn is_touching(level: &LevelState, actor: Obj, other: Obj) -> bool {
    level.get::<Touching>(actor).0.contains(&other)
}

fn last_free_slot(level: &LevelState, actor: Obj) -> Option<usize> {
    level.get::<Touching>(actor).0.iter().rposition(|other| other.is_none())
}

/// Tries to free a slot for `newcomer`, and returns it. Raises `UnTouch`.
///
/// Touches with dead actors and with those in `PHYS_None` end first. Failing that, the newcomer displaces an actor of
/// lower priority.
fn make_room(engine: &mut Engine, actor: Obj, newcomer: Obj) -> Option<usize> {
    for partner in engine.level.get::<Touching>(actor).0 {
        if engine.level.get::<Physics>(partner) == Physics::NONE || !engine.level.is_alive(partner) {
            end_touch(engine, actor, partner);
        }
    }
    let level = &engine.level;
    let Touching(partners) = level.get(actor);
    if last_free_slot(level, actor).is_none()
        && let Some(lowest) = partners.into_iter().min_by_key(|&partner| priority(level, partner))
        && priority(level, lowest) < priority(level, newcomer)
    {
        end_touch(engine, actor, lowest);
    }
    last_free_slot(&engine.level, actor)
}

/// A pawn with `bIsPlayer` has the best claim to a slot, then any other pawn, then everything else.
fn priority(level: &LevelState, actor: Obj) -> u8 {
    if !level.is(actor, Kind::PAWN) {
        0
    } else if !level.read(actor, pawn::IS_PLAYER) {
        1
    } else {
        2
    }
}

/// Raises `UnTouch` on `actor` and then on `other`.
fn end_touch(engine: &mut Engine, actor: Obj, other: Obj) {
    unlink_touch(engine, actor, other);
    unlink_touch(engine, other, actor);
}

/// Takes `other` out of the actor's `Touching` and raises `UnTouch`, if it was listed.
fn unlink_touch(engine: &mut Engine, actor: Obj, other: Obj) {
    let Touching(partners) = engine.level.get(actor);
    if !other.is_none()
        && let Some(slot) = partners.iter().position(|&partner| partner == other)
    {
        engine.level.change(actor, |Touching(slots)| slots[slot] = Obj::NONE);
        engine.call_event(actor, events::UN_TOUCH, (other,));
    }
}

/// Ends each touch with an actor that this one no longer overlaps. Raises `UnTouch` on both.
#[inline(always)]
pub(super) fn end_stale_touches(engine: &mut Engine, actor: Obj) {
    let Touching(partners) = engine.level.get(actor);
    if partners != [Obj::NONE; 4] {
        end_those_that_are_stale(engine, actor, partners);
    }
}

fn end_those_that_are_stale(engine: &mut Engine, actor: Obj, partners: [Obj; 4]) {
    for other in partners {
        if !other.is_none() && engine.level.is_alive(actor) && !is_overlapping(&engine.level, actor, other) {
            end_touch(engine, actor, other);
        }
    }
}

/// Retail takes both actors for upright cylinders here, and a brush never overlaps. The sweep uses their true shapes,
/// so one move can both begin and end a touch.
fn is_overlapping(level: &LevelState, actor: Obj, other: Obj) -> bool {
    let (own, theirs) = (level.get::<Collision>(actor), level.get::<Collision>(other));
    let offset = level.location(actor) - level.location(other);
    !level.has_brush(actor)
        && !level.has_brush(other)
        && cylinders_overlap(offset, own.radius + theirs.radius, own.height + theirs.height)
}

/// Whether two upright cylinders overlap, given the offset between them and the sums of their sizes.
#[inline]
pub(crate) fn cylinders_overlap(offset: Vec3, radii: f32, heights: f32) -> bool {
    offset.z.abs() < heights && offset.xy().length() < radii
}

/// Raises `UnTouch` on the partners of an actor that is being destroyed.
///
/// The actor's own `Touching` is kept, so that a [`begin_touch`] that is under way still reaches the other side.
pub(super) fn end_all_touches(engine: &mut Engine, actor: Obj) {
    for other in engine.level.get::<Touching>(actor).0 {
        unlink_touch(engine, other, actor);
    }
}
