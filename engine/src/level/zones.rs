//! Which zone a point or an actor is in.

use glam::Vec3;
use wandwork_script::Obj;

use super::LevelState;
use super::variables::actor;
use crate::components::{BodyRegions, Kind, Region};

impl LevelState {
    /// The `PointRegion` of a point.
    #[inline(always)]
    pub(crate) fn region_at(&self, point: Vec3) -> Region {
        self.queries.points.count();
        let _timing = self.queries.time_point(point);
        let found = self.patches.current().region(&self.map.bsp, point);
        Region::new(self.surroundings().zone_actor(found.zone), found)
    }

    /// The actor's `Region.Zone`.
    #[inline]
    pub(crate) fn zone(&self, actor: Obj) -> Obj {
        self.get::<Region>(actor).zone
    }

    /// Sets an actor's `Level`, `XLevel` and `Region`, with no events. A pawn's `FootRegion` and `HeadRegion` get
    /// the same region.
    pub(crate) fn link_to_level(&mut self, actor: Obj, region: Region) {
        self.write(actor, actor::LEVEL, self.map.info);
        self.write(actor, actor::X_LEVEL, self.map.object);
        self.set(actor, region);
        if self.is(actor, Kind::PAWN) {
            self.set(actor, BodyRegions { foot: region, head: region, ..self.get(actor) });
        }
    }
}
