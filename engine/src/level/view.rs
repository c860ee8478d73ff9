//! The camera, and what counts as seen through it.
//!
//! Retail asks its renderer. The answers here depend on no screen, so a run is the same with or without one,
//! and they err toward seen.

use glam::Vec3;
use wandwork_script::Obj;
use wandwork_world::stored::MAX_ZONES;
use wandwork_world::{Bsp, Camera};

use super::LevelState;
use crate::components::Region;

/// An actor may fall into stasis once its zone has been out of sight for this many seconds.
const FORGOTTEN_AFTER: f64 = 5.0;

pub(crate) struct View {
    pub(crate) camera: Camera,
    forward: Vec3,
    /// The actor that script says the camera belongs to.
    viewer: Obj,
    /// For each zone, all that portals lead to.
    pub(crate) in_sight: [u64; MAX_ZONES],
    /// Those of the camera's zone.
    pub(crate) seen: u64,
    /// Those that are seen in any direction: skies, and what mirrors and warps show.
    pub(crate) seen_anyhow: u64,
    /// Level time, for each zone.
    pub(crate) last_seen: [f64; MAX_ZONES],
}

impl View {
    /// A loaded save starts as a map does, with nothing forgotten.
    pub(crate) fn remember_all(&mut self, now: f64) {
        self.last_seen = [now; MAX_ZONES];
    }

    pub(crate) fn new(bsp: &Bsp) -> Self {
        let connected = |zone: usize| bsp.model().zones.get(zone).map_or(0, |zone| zone.connected);
        // An actor outside the world may reach into any zone.
        let mut in_sight: [u64; MAX_ZONES] = std::array::from_fn(|zone| 1 | 1 << zone | connected(zone));
        for through in 1..MAX_ZONES {
            let beyond = in_sight[through];
            in_sight.iter_mut().filter(|seen| **seen >> through & 1 != 0).for_each(|seen| *seen |= beyond);
        }
        // A camera in a wall sees into any zone.
        in_sight[0] = !0;
        let (camera, forward, viewer) = Default::default();
        Self { camera, forward, viewer, in_sight, seen: 0, seen_anyhow: 0, last_seen: [0.0; MAX_ZONES] }
    }

    /// Counts all that a zone leads to as seen in any direction.
    pub(crate) fn see_all_from(&mut self, zone: u8) {
        self.seen_anyhow |= self.in_sight[usize::from(zone) % MAX_ZONES];
    }

    pub(crate) fn place(&mut self, camera: Camera, viewer: Obj) {
        (self.camera, self.viewer, self.forward) = (camera, viewer, camera.rotation.forward());
    }

    pub(crate) fn see_from_everywhere(&mut self, zone: u8) {
        self.seen_anyhow |= 1 << (usize::from(zone) % MAX_ZONES);
    }
}

impl LevelState {
    pub(crate) fn camera(&self) -> Camera {
        self.view.camera
    }

    pub(crate) fn viewer(&self) -> Obj {
        self.view.viewer
    }

    pub(crate) fn is_zone_seen(&self, actor: Obj) -> bool {
        self.view.seen >> (usize::from(self.get::<Region>(actor).zone_number) % MAX_ZONES) & 1 != 0
    }

    /// Whether any of a ball is in front of the camera, or in a zone that is seen in any direction.
    pub(crate) fn is_ahead(&self, centre: Vec3, radius: f32) -> bool {
        let view = &self.view;
        let zone = || usize::from(self.map.bsp.region(centre).zone) % MAX_ZONES;
        (centre - view.camera.location).dot(view.forward) > -radius
            || view.seen_anyhow != 0 && view.seen_anyhow >> zone() & 1 != 0
    }

    pub(crate) fn is_forgotten(&self, zone: u8) -> bool {
        self.clock.seconds - self.view.last_seen[usize::from(zone) % MAX_ZONES] > FORGOTTEN_AFTER
    }
}
