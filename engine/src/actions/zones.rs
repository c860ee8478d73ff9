//! The events of a change of zone by an actor, its feet or its head.

use glam::Vec3;
use wandwork_script::Obj;

use crate::components::{Collision, Kind, Region};
use crate::engine::Engine;
use crate::level::events;
use crate::level::variables::pawn;

/// Events fire only when the zone's actor changes, and each sees the old region.
pub(super) fn update_zones(engine: &mut Engine, actor: Obj) {
    if !engine.level.is_alive(actor) {
        return;
    }
    let mut location = engine.level.location(actor);
    let (old, new) = (engine.level.get::<Region>(actor), engine.level.region_at(location));
    if new.zone != old.zone {
        engine.call_event(old.zone, events::ACTOR_LEAVING, (actor,));
        engine.call_event(actor, events::ZONE_CHANGE, (new.zone,));
        engine.level.set(actor, new);
        engine.call_event(new.zone, events::ACTOR_ENTERED, (actor,));
        location = engine.level.location(actor);
    } else if new != old {
        engine.level.set(actor, new);
    }
    if !engine.level.is(actor, Kind::PAWN) {
        return;
    }
    let parts = [
        (pawn::FOOT_REGION, events::FOOT_ZONE_CHANGE, -engine.level.get::<Collision>(actor).height),
        (pawn::HEAD_REGION, events::HEAD_ZONE_CHANGE, engine.level.read(actor, pawn::EYE_HEIGHT)),
    ];
    for (region, event_id, height) in parts {
        let new = engine.level.region_at(location + Vec3::Z * height);
        if new.zone != engine.level.read(actor, region).zone {
            engine.call_event(actor, event_id, (new.zone,));
        }
        engine.level.write(actor, region, new);
    }
}
