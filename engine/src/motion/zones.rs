//! Which zone an actor, its feet and its head are in.

use glam::Vec3;
use wandwork_script::Obj;

use crate::actors::{Collision, Kind, Region};
use crate::engine::Engine;
use crate::events;
use crate::variables::{actor, pawn};

impl Engine {
    #[inline(always)]
    pub(crate) fn region_at(&self, point: Vec3) -> Region {
        self.profiler.queries.points.count();
        let found = self.patches.current().region(&self.map.bsp, point);
        let zone = self.map.zones.get(usize::from(found.zone)).copied().filter(|&zone| self.is_alive(zone));
        Region {
            zone: zone.unwrap_or(self.map.info),
            leaf: found.leaf.map_or(-1, |leaf| leaf as i32),
            number: found.zone,
        }
    }

    /// The zone's actor.
    #[inline]
    pub(crate) fn zone(&self, actor: Obj) -> Obj {
        self.get::<Region>(actor).zone
    }

    /// Ties an actor to the level and puts all of it in one region, with no events.
    pub(crate) fn link_to_level(&mut self, actor: Obj, region: Region) {
        self.write(actor, actor::LEVEL, self.map.info);
        self.write(actor, actor::X_LEVEL, self.map.object);
        self.set(actor, region);
        if self.is(actor, Kind::PAWN) {
            self.write(actor, pawn::FOOT_REGION, region);
            self.write(actor, pawn::HEAD_REGION, region);
        }
    }

    /// Events fire only when the zone's actor changes, and each sees the old region.
    pub(crate) fn update_zones(&mut self, actor: Obj) {
        if !self.is_alive(actor) {
            return;
        }
        let mut location = self.location(actor);
        let (old, new) = (self.get::<Region>(actor), self.region_at(location));
        if new.zone != old.zone {
            self.send(old.zone, events::ACTOR_LEAVING, (actor,));
            self.send(actor, events::ZONE_CHANGE, (new.zone,));
            self.set(actor, new);
            self.send(new.zone, events::ACTOR_ENTERED, (actor,));
            location = self.location(actor);
        } else if new != old {
            self.set(actor, new);
        }
        if !self.is(actor, Kind::PAWN) {
            return;
        }
        let parts = [
            (pawn::FOOT_REGION, events::FOOT_ZONE_CHANGE, -self.get::<Collision>(actor).height),
            (pawn::HEAD_REGION, events::HEAD_ZONE_CHANGE, self.read(actor, pawn::EYE_HEIGHT)),
        ];
        for (region, signal, height) in parts {
            let new = self.region_at(location + Vec3::Z * height);
            if new.zone != self.read(actor, region).zone {
                self.send(actor, signal, (new.zone,));
            }
            self.write(actor, region, new);
        }
    }
}
