//! Keeping track of the zones that an actor, a pawn's feet and its head are in. Retail's `ULevel::SetActorZone`.

use glam::Vec3;
use wandwork_script::Obj;

use crate::components::{BodyRegions, Collision, Kind, Region};
use crate::engine::Engine;
use crate::level::{LevelState, events};

/// Brings `Region` up to date, and for a pawn then `FootRegion` and `HeadRegion`.
///
/// If the zone's actor changes, this raises `ActorLeaving` on the old zone, `ZoneChange` on the actor, and
/// `ActorEntered` on the new zone. A pawn may also get `FootZoneChange` and `HeadZoneChange`. The three events that end
/// in `Change` come before their region is stored, so that script can compare the old zone with the new.
pub(super) fn update_zones(engine: &mut Engine, actor: Obj) {
    if !engine.level.is_alive(actor) {
        return;
    }
    if !(engine.level.is(actor, Kind::PAWN) && update_within_zones(&mut engine.level, actor)) {
        update_with_events(engine, actor);
    }
}

/// Brings a pawn's three regions up to date at once, unless a zone changes. Returns whether it did.
#[inline(always)]
fn update_within_zones(level: &mut LevelState, pawn: Obj) -> bool {
    let (location, mut body) = (level.location(pawn), level.get::<BodyRegions>(pawn));
    let [feet, eyes] = body_points(location, &level.get(pawn), &body);
    let found = level.patches.current().regions(&level.map.bsp, [location, feet, eyes]);
    let old = [level.get(pawn), body.foot, body.head];
    let Some([region, foot, head]) = level.surroundings().regions_in_same_zones(old, found) else {
        return false;
    };
    (body.foot, body.head) = (foot, head);
    level.set(pawn, region);
    level.set(pawn, body);
    true
}

#[inline(never)]
fn update_with_events(engine: &mut Engine, actor: Obj) {
    let mut location = engine.level.location(actor);
    let (old, new) = (engine.level.get::<Region>(actor), engine.level.region_at(location));
    if new.zone != old.zone {
        engine.call_event(old.zone, events::ACTOR_LEAVING, (actor,));
        engine.call_event(actor, events::ZONE_CHANGE, (new.zone,));
        engine.level.set(actor, new);
        engine.call_event(new.zone, events::ACTOR_ENTERED, (actor,));
        // The events may have moved the actor, as a warp zone's do.
        location = engine.level.location(actor);
    } else if new != old {
        engine.level.set(actor, new);
    }
    if !engine.level.is(actor, Kind::PAWN) {
        return;
    }
    let [feet, eyes] = body_points(location, &engine.level.get(actor), &engine.level.get(actor));
    let foot = engine.level.region_at(feet);
    if foot.zone != engine.level.get::<BodyRegions>(actor).foot.zone {
        engine.call_event(actor, events::FOOT_ZONE_CHANGE, (foot.zone,));
    }
    engine.level.change(actor, |body: &mut BodyRegions| body.foot = foot);
    let head = engine.level.region_at(eyes);
    if head.zone != engine.level.get::<BodyRegions>(actor).head.zone {
        engine.call_event(actor, events::HEAD_ZONE_CHANGE, (head.zone,));
    }
    engine.level.change(actor, |body: &mut BodyRegions| body.head = head);
}

/// The points whose regions are the `FootRegion` and the `HeadRegion` of a pawn at `location`.
#[inline]
pub(crate) fn body_points(location: Vec3, collision: &Collision, body: &BodyRegions) -> [Vec3; 2] {
    [location + Vec3::Z * -collision.height, location + Vec3::Z * body.eye_height]
}
