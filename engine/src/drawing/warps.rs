//! Warp zones, as seen through their portals.

use glam::Affine3A;
use wandwork_script::Obj;
use wandwork_world::Warp;

use crate::engine::Engine;
use crate::events;
use crate::variables::warp_zone;

impl Engine {
    pub(super) fn is_warp_zone(&self, zone: Obj) -> bool {
        self.is_alive(zone) && self.vm.is_a(zone, self.variables.warp_zone.class)
    }

    /// The link is transient, so a loaded save lacks it until the zone is seen and asked for it.
    pub(super) fn link_warps(&mut self) {
        for index in 0..self.map.drawing.warps.len() {
            let (_, zone) = self.map.drawing.warps[index];
            if self.is_warp_zone(zone) && self.is_zone_seen(zone) {
                if self.far_side(zone).is_none() {
                    self.send(zone, events::GENERATE, ());
                }
                if let Some(far) = self.far_side(zone) {
                    self.map.view.see_all_from(self.region_at(self.location(far)).number);
                }
            }
        }
    }

    fn far_side(&self, zone: Obj) -> Option<Obj> {
        let is_linked = self.is_warp_zone(zone) && !self.read(zone, warp_zone::FAR_LEVEL).is_none();
        Some(self.read(zone, warp_zone::FAR_ZONE)).filter(|&far| is_linked && self.is_warp_zone(far))
    }

    pub(super) fn warps(&self) -> Vec<Warp> {
        let space = |zone| {
            let [origin, x, y, z] = self.read(zone, warp_zone::COORDS).map(Into::into);
            Affine3A::from_cols(x, y, z, origin)
        };
        let warp = |&(zone, actor): &(u8, Obj)| {
            let carry = space(self.far_side(actor)?) * space(actor).inverse();
            (carry.is_finite() && carry.matrix3.determinant() != 0.0).then_some(Warp { zone, carry })
        };
        self.map.drawing.warps.iter().filter_map(warp).collect()
    }
}
