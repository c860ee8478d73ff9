//! Changing an actor's `Owner`, and its `Base`, which is what it stands on and moves with. Retail's `AActor::SetOwner`
//! and `SetBase`.

use wandwork_script::Obj;

use super::set_physics;
use crate::components::{Base, Collision, Kind, Owner, Physics};
use crate::engine::Engine;
use crate::level::events::{self, EventId};
use crate::level::variables::actor;

/// Script's `SetOwner`. Raises `LostChild` on the old owner, and then `GainedChild` on the new.
pub(crate) fn set_owner(engine: &mut Engine, actor: Obj, owner: Obj) {
    engine.call_event(engine.level.get::<Owner>(actor).0, events::LOST_CHILD, (actor,));
    engine.level.set(actor, Owner(owner));
    engine.call_event(owner, events::GAINED_CHILD, (actor,));
}

/// Script's `SetBase`, which never moves anything. It does nothing if the base is the same, or would make a ring.
///
/// Raises `Detach` on the old base, `Attach` on the new, and then `BaseChange` on the rider.
pub(crate) fn set_base(engine: &mut Engine, rider: Obj, base: Obj) {
    let Base(old) = engine.level.get(rider);
    if base == old || base == rider || engine.level.is_based_on(base, rider) || !engine.level.is_actor(rider)
    {
        return;
    }
    notify_base(engine, old, rider, -1, events::DETACH);
    engine.level.set(rider, Base(base));
    notify_base(engine, base, rider, 1, events::ATTACH);
    engine.call_event(rider, events::BASE_CHANGE, ());
}

/// Adds `change` to a base's `StandingCount`, and raises `event` on it. The level as a base gets neither.
fn notify_base(engine: &mut Engine, base: Obj, rider: Obj, change: i8, event: EventId) {
    let level = &mut engine.level;
    if level.is_actor(base) && base != level.map.info {
        level.write(
            base,
            actor::STANDING_COUNT,
            level.read(base, actor::STANDING_COUNT).saturating_add_signed(change),
        );
        engine.call_event(base, event, (rider,));
    }
}

/// Bases an actor on the first other actor whose `Tag` is its `AttachTag`. Retail does so only at a level's start.
///
/// Raises the events of [`set_base`].
pub(crate) fn attach_by_tag(engine: &mut Engine, rider: Obj) {
    let level = &engine.level;
    let tag = level.read(rider, actor::ATTACH_TAG);
    if tag.is_none() {
        return;
    }
    let tagged = level.actors.all().find(|&other| other != rider && level.read(other, actor::TAG) == tag);
    if let Some(base) = tagged {
        set_base(engine, rider, base);
    }
}

/// The last step of beginning play: a pawn, decoration or item that is at rest with no base finds the floor under it.
///
/// Raises the events of [`set_base`].
pub(crate) fn settle_at_start(engine: &mut Engine, actor: Obj) {
    let level = &engine.level;
    if level.is(actor, Kind::PAWN | Kind::DECORATION | Kind::INVENTORY)
        && level.get::<Collision>(actor).collide_world
        && level.get::<Base>(actor).0.is_none()
        && matches!(level.get(actor), Physics::NONE | Physics::ROTATING)
    {
        set_physics::find_base(engine, actor);
    }
}
