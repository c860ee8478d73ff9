//! Each walker's own small part of the level's BSP. It saves time, and changes no answer.

use glam::Vec3;
use wandwork_script::Obj;
use wandwork_world::{Bounds, Patch};

use super::LevelState;
use super::variables::pawn;

/// A patch is cut to last a walker this many seconds, or this far.
const LASTS: (f32, f32) = (0.5, 96.0);
/// With more walkers, what they read no longer stays in the processor's cache from one tick to the next.
const MANY_WALKERS: usize = 512;

#[derive(Default)]
pub(crate) struct Patches {
    /// In the order in which their handles first walked. One that a dead actor left is as true as any.
    all: Vec<(Obj, Patch)>,
    /// By handle.
    places: Vec<Option<u32>>,
    current: usize,
    none: Patch,
}

impl Patches {
    /// That of the last actor to walk.
    #[inline]
    pub(crate) fn current(&self) -> &Patch {
        self.all.get(self.current).map_or(&self.none, |(_, patch)| patch)
    }

    #[inline]
    fn choose(&mut self, walker: Obj) -> &mut Patch {
        if self.places.len() <= walker.index() {
            self.places.resize(walker.index() + 1, None);
        }
        self.current = *self.places[walker.index()].get_or_insert_with(|| {
            self.all.push((walker, Patch::default()));
            self.all.len() as u32 - 1
        }) as usize;
        &mut self.all[self.current].1
    }
}

impl LevelState {
    /// Makes ready for the queries of a step: the move, the probes for floor and ledge, and a `climb` if there is one.
    pub(crate) fn focus_on_walker(&mut self, walker: Obj, velocity: Vec3, delta_time: f32, climb: f32) {
        let (own, rise) = (self.probe_box(walker), self.read(walker, pawn::MAX_STEP_HEIGHT));
        let (delta, eyes) = ((velocity * delta_time).abs(), self.read(walker, pawn::EYE_HEIGHT));
        // The probe for a ledge starts ahead, and goes deeper by as much.
        let lead = velocity.normalize_or_zero() * 0.5 * own.extent.x;
        let (size, depth) = (1.1 * own.extent + (delta + 3.0).with_z(3.0), rise + 0.5 * own.extent.x);
        let around = |min: Vec3, max: Vec3| Bounds { min: own.centre + min, max: own.centre + max };
        let sweeps =
            around(lead.min(Vec3::ZERO).with_z(-depth) - size, lead.max(Vec3::ZERO).with_z(climb) + size);
        let points = around((-delta).with_z(-own.extent.z), delta.with_z(eyes.max(0.0) + climb));
        self.grid.focus(walker, sweeps.into());
        let ahead = (velocity * LASTS.0).clamp(Vec3::splat(-LASTS.1), Vec3::splat(LASTS.1));
        self.patches.choose(walker).cover_each(&self.map.bsp, sweeps, points, ahead);
        if self.patches.all.len() > MANY_WALKERS {
            self.prefetch_next_walkers();
        }
    }

    /// Walkers mostly come in the order in which they first did.
    fn prefetch_next_walkers(&self) {
        if let [_, (sooner, patch), (later, _), (last, _), ..] = &self.patches.all[self.patches.current..] {
            patch.prefetch(&self.map.bsp);
            self.grid.prefetch([*sooner, *later, *last]);
        }
    }
}
