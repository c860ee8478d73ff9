//! The camera, and what counts as seen through it.
//!
//! Retail asks its renderer what was seen. The tests here need no screen, so a run is the same with or without one,
//! and they err on the side of seen (docs/animation.md).

use glam::Vec3;
use wandwork_script::Obj;
use wandwork_world::stored::MAX_ZONES;
use wandwork_world::{Bsp, Camera};

use super::LevelState;
use crate::components::Region;

/// As in retail, an actor may fall into stasis once its zone has been out of sight for this many seconds.
const STASIS_DELAY: f64 = 5.0;

/// The camera and the zones in its sight. A set of zones is a mask with one bit for each zone number.
pub(crate) struct View {
    pub(crate) camera: Camera,
    forward: Vec3,
    /// The actor that script says the camera belongs to.
    viewer: Obj,
    /// For each zone, the set of zones that portals lead to from it, directly or not.
    pub(crate) in_sight: [u64; MAX_ZONES],
    /// The zones in sight from the camera's zone, including `seen_anyhow`.
    pub(crate) seen: u64,
    /// The zones that count as seen whichever way the camera faces: skies, and what mirrors and warps show.
    pub(crate) seen_anyhow: u64,
    /// For each zone, the level time at which it was last in sight.
    pub(crate) last_seen: [f64; MAX_ZONES],
}

impl View {
    /// Counts every zone as seen at level time `now`, so that a loaded save starts with nothing in stasis, as a map
    /// does.
    pub(crate) fn mark_all_seen(&mut self, now: f64) {
        self.last_seen = [now; MAX_ZONES];
    }

    pub(crate) fn new(bsp: &Bsp) -> Self {
        let connected = |zone: usize| bsp.model().zones.get(zone).map_or(0, |zone| zone.connected);
        // Zone 0 is outside the world, and is always in sight because an actor there may reach into any zone.
        let mut in_sight: [u64; MAX_ZONES] = std::array::from_fn(|zone| 1 | 1 << zone | connected(zone));
        // This is the transitive closure, by Warshall's algorithm.
        for through in 1..MAX_ZONES {
            let beyond = in_sight[through];
            for seen in &mut in_sight {
                if *seen >> through & 1 != 0 {
                    *seen |= beyond;
                }
            }
        }
        // A camera in a wall sees into any zone.
        in_sight[0] = !0;
        let (camera, forward, viewer) = Default::default();
        Self { camera, forward, viewer, in_sight, seen: 0, seen_anyhow: 0, last_seen: [0.0; MAX_ZONES] }
    }

    /// Counts a zone, and all the zones that it leads to, as seen whichever way the camera faces.
    pub(crate) fn see_all_from(&mut self, zone: u8) {
        self.seen_anyhow |= self.in_sight[usize::from(zone) % MAX_ZONES];
    }

    pub(crate) fn place(&mut self, camera: Camera, viewer: Obj) {
        self.camera = camera;
        self.viewer = viewer;
        self.forward = camera.rotation.forward();
    }

    /// Counts one zone as seen whichever way the camera faces.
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

    /// Whether an actor's zone is in sight.
    pub(crate) fn is_zone_seen(&self, actor: Obj) -> bool {
        self.view.seen >> (usize::from(self.get::<Region>(actor).zone_number) % MAX_ZONES) & 1 != 0
    }

    /// Whether any part of a sphere is in front of the camera, or its centre is in a zone that is seen whichever way
    /// the camera faces.
    pub(crate) fn is_ahead(&self, centre: Vec3, radius: f32) -> bool {
        let view = &self.view;
        let zone = || usize::from(self.map.bsp.region(centre).zone) % MAX_ZONES;
        (centre - view.camera.location).dot(view.forward) > -radius
            || view.seen_anyhow != 0 && view.seen_anyhow >> zone() & 1 != 0
    }

    /// Whether a zone has been out of sight for long enough that its actors may fall into stasis.
    pub(crate) fn is_long_unseen(&self, zone: u8) -> bool {
        self.clock.seconds - self.view.last_seen[usize::from(zone) % MAX_ZONES] > STASIS_DELAY
    }
}
