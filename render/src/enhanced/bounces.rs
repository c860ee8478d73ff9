//! The light that bounces from the level onto things that move.

use glam::Vec3;
use rustc_hash::FxHashMap;
use wandwork_world::scene::Scene;

use super::TracedPages;

/// Rays are traced again once a thing has moved this many world units.
const STRIDE: f32 = 24.0;
/// The light eases to its new value over about this many seconds.
const EASING: f32 = 0.3;

struct Bounce {
    traced_at: Vec3,
    target: Vec3,
    shown: Vec3,
    is_current: bool,
}

/// Remembers each thing's bounced light from frame to frame.
#[derive(Default)]
pub(crate) struct Bounces {
    known: FxHashMap<u32, Bounce>,
    time: f32,
    step: f32,
}

impl Bounces {
    /// Starts a frame at this level time. What was not asked for in the last frame is forgotten.
    pub(super) fn begin(&mut self, time: f32) {
        self.known.retain(|_, bounce| std::mem::take(&mut bounce.is_current));
        self.step = ((time - self.time).abs() / EASING).min(1.0);
        self.time = time;
    }

    pub(crate) fn at(&mut self, traced: &TracedPages, scene: &Scene, id: u32, location: Vec3) -> Vec3 {
        let Some(light) = traced.light() else { return Vec3::ZERO };
        let bounce = self.known.entry(id).or_insert_with(|| {
            let target = light.bounce_at(scene, location);
            Bounce { traced_at: location, target, shown: target, is_current: true }
        });
        if !std::mem::replace(&mut bounce.is_current, true) {
            if bounce.traced_at.distance(location) > STRIDE {
                (bounce.traced_at, bounce.target) = (location, light.bounce_at(scene, location));
            }
            bounce.shown = bounce.shown.lerp(bounce.target, self.step);
        }
        bounce.shown * traced.share()
    }
}
