//! Touches between actors that do not block each other. Actors at rest are never tested.

use glam::Vec3Swizzles;
use wandwork_script::Obj;

use crate::components::{Collision, Kind, Physics, Touching};
use crate::engine::Engine;
use crate::level::variables::pawn;
use crate::level::{LevelState, events};

/// The other side is told even if the first destroys itself: a spell bursts and still fires a trigger.
pub(super) fn begin_touch(engine: &mut Engine, moving: Obj, other: Obj) {
    if engine.level.is_alive(other) && link_touch(engine, moving, other) && engine.level.is_alive(other) {
        link_touch(engine, other, moving);
    }
}

/// Returns whether the link stands after the event.
fn link_touch(engine: &mut Engine, actor: Obj, other: Obj) -> bool {
    if is_touching(&engine.level, actor, other) {
        return true;
    }
    let Some(slot) =
        free_touch_slot(&engine.level, actor).or_else(|| make_room_to_touch(engine, actor, other))
    else {
        return false;
    };
    engine.level.change(actor, |Touching(slots)| slots[slot] = other);
    engine.call_event(actor, events::TOUCH, (other,));
    is_touching(&engine.level, actor, other)
}

fn is_touching(level: &LevelState, actor: Obj, other: Obj) -> bool {
    level.get::<Touching>(actor).0.contains(&other)
}

fn free_touch_slot(level: &LevelState, actor: Obj) -> Option<usize> {
    level.get::<Touching>(actor).0.iter().rposition(|other| other.is_none())
}

fn make_room_to_touch(engine: &mut Engine, actor: Obj, newcomer: Obj) -> Option<usize> {
    for partner in engine.level.get::<Touching>(actor).0 {
        if engine.level.get::<Physics>(partner) == Physics::NONE || !engine.level.is_alive(partner) {
            end_touch(engine, actor, partner);
        }
    }
    let rank = |other| {
        u8::from(engine.level.is(other, Kind::PAWN))
            + u8::from(engine.level.is(other, Kind::PAWN) && engine.level.read(other, pawn::IS_PLAYER))
    };
    let Touching(partners) = engine.level.get(actor);
    let weakest = partners.into_iter().min_by_key(|&partner| rank(partner));
    if let Some(weakest) = weakest
        .filter(|&weakest| free_touch_slot(&engine.level, actor).is_none() && rank(weakest) < rank(newcomer))
    {
        end_touch(engine, actor, weakest);
    }
    free_touch_slot(&engine.level, actor)
}

fn end_touch(engine: &mut Engine, actor: Obj, other: Obj) {
    unlink_touch(engine, actor, other);
    unlink_touch(engine, other, actor);
}

fn unlink_touch(engine: &mut Engine, actor: Obj, other: Obj) {
    if let Some(slot) =
        engine.level.get::<Touching>(actor).0.iter().position(|&linked| linked == other && !other.is_none())
    {
        engine.level.change(actor, |Touching(slots)| slots[slot] = Obj::NONE);
        engine.call_event(actor, events::UN_TOUCH, (other,));
    }
}

#[inline]
pub(super) fn end_stale_touches(engine: &mut Engine, actor: Obj) {
    let Touching(others) = engine.level.get(actor);
    if others == [Obj::NONE; 4] {
        return;
    }
    for other in others {
        if !other.is_none() && engine.level.is_alive(actor) && !still_overlap(&engine.level, actor, other) {
            end_touch(engine, actor, other);
        }
    }
}

/// Retail takes both for upright cylinders here, and a brush never overlaps. So one move can both
/// begin and end a touch.
fn still_overlap(level: &LevelState, a: Obj, b: Obj) -> bool {
    let (first, second, apart) =
        (level.get::<Collision>(a), level.get::<Collision>(b), level.location(a) - level.location(b));
    !level.has_brush(a)
        && !level.has_brush(b)
        && apart.z.abs() < first.height + second.height
        && apart.xy().length() < first.radius + second.radius
}

/// For an actor that is being destroyed. Its own list stays, so that a `Touch` under way goes on.
pub(super) fn end_all_touches(engine: &mut Engine, actor: Obj) {
    for other in engine.level.get::<Touching>(actor).0 {
        unlink_touch(engine, other, actor);
    }
}
