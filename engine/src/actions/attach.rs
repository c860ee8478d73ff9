//! Owning and standing on: the changes that scripts are told of.

use wandwork_script::Obj;

use super::set_physics;
use crate::components::{Base, Collision, Kind, Owner, Physics};
use crate::engine::Engine;
use crate::level::events;
use crate::level::variables::actor;

pub(crate) fn set_owner(engine: &mut Engine, actor: Obj, owner: Obj) {
    engine.call_event(engine.level.get::<Owner>(actor).0, events::LOST_CHILD, (actor,));
    engine.level.set(actor, Owner(owner));
    engine.call_event(owner, events::GAINED_CHILD, (actor,));
}

/// Never moves anything. The level as a base gets no count and no events.
pub(crate) fn set_base(engine: &mut Engine, rider: Obj, base: Obj) {
    let Base(old) = engine.level.get(rider);
    if base == old || base == rider || engine.level.is_based_on(base, rider) || !engine.level.is_actor(rider)
    {
        return;
    }
    tell_base(engine, old, rider, false);
    engine.level.set(rider, Base(base));
    tell_base(engine, base, rider, true);
    engine.call_event(rider, events::BASE_CHANGE, ());
}

fn tell_base(engine: &mut Engine, base: Obj, rider: Obj, is_arriving: bool) {
    if engine.level.is_actor(base) && base != engine.level.map.info {
        let count = engine.level.read(base, actor::STANDING_COUNT);
        engine.level.write(
            base,
            actor::STANDING_COUNT,
            count.saturating_add_signed(if is_arriving { 1 } else { -1 }),
        );
        engine.call_event(base, if is_arriving { events::ATTACH } else { events::DETACH }, (rider,));
    }
}

/// At a level's start only: bases an actor on the first one whose `Tag` is its `AttachTag`.
pub(crate) fn attach_by_tag(engine: &mut Engine, rider: Obj) {
    let tag = engine.level.read(rider, actor::ATTACH_TAG);
    if tag.is_none() {
        return;
    }
    let tagged = engine
        .level
        .actors
        .all()
        .find(|&other| other != rider && engine.level.read(other, actor::TAG) == tag);
    if let Some(base) = tagged {
        set_base(engine, rider, base);
    }
}

/// The last step of starting: an actor at rest with no base finds the floor under it.
pub(crate) fn settle_at_start(engine: &mut Engine, actor: Obj) {
    if engine.level.is(actor, Kind::PAWN | Kind::DECORATION | Kind::INVENTORY)
        && engine.level.get::<Collision>(actor).collide_world
        && engine.level.get::<Base>(actor).0.is_none()
        && matches!(engine.level.get(actor), Physics::NONE | Physics::ROTATING)
    {
        set_physics::find_base(engine, actor);
    }
}
