//! A cache for each walking pawn of the small part of the level's BSP that is near it. It saves time, and changes
//! no answer.

use glam::Vec3;
use wandwork_script::Obj;
use wandwork_world::{Bounds, Patch};

use super::LevelState;
use super::variables::pawn;

/// A patch reaches ahead of its pawn by this many seconds of walking, so that it need not be cut again in every tick.
const LOOK_AHEAD_SECONDS: f32 = 0.5;
/// A patch reaches ahead by at most this many units on each axis.
const MAX_LOOK_AHEAD: f32 = 96.0;
/// With more walkers than this, their data no longer stays in the processor's cache between ticks, and prefetching
/// pays.
const MANY_WALKERS: usize = 512;

#[derive(Default)]
pub(crate) struct Patches {
    /// The patches, in the order in which their handles first walked. A patch depends only on the BSP, so one left
    /// by a destroyed actor can be reused with its handle.
    all: Vec<(Obj, Patch)>,
    /// Each walker's index in `all`, by its handle.
    indices: Vec<Option<u32>>,
    current: usize,
    /// An empty patch, which serves until some pawn has walked.
    none: Patch,
}

impl Patches {
    /// The patch of the last pawn to walk. It answers a query outside its area from the whole BSP.
    #[inline]
    pub(crate) fn current(&self) -> &Patch {
        self.all.get(self.current).map_or(&self.none, |(_, patch)| patch)
    }

    #[inline]
    fn choose(&mut self, walker: Obj) -> &mut Patch {
        if self.indices.len() <= walker.index() {
            self.indices.resize(walker.index() + 1, None);
        }
        self.current = *self.indices[walker.index()].get_or_insert_with(|| {
            self.all.push((walker, Patch::default()));
            self.all.len() as u32 - 1
        }) as usize;
        &mut self.all[self.current].1
    }
}

impl LevelState {
    /// Prepares the grid and the pawn's patch for the queries of one step: the move, the probes for floor and
    /// ledge, and a step up by `climb` units. The margins here are estimates, and a query that exceeds them is only
    /// slower.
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
        let ahead =
            (velocity * LOOK_AHEAD_SECONDS).clamp(Vec3::splat(-MAX_LOOK_AHEAD), Vec3::splat(MAX_LOOK_AHEAD));
        self.patches.choose(walker).cover_each(&self.map.bsp, sweeps, points, ahead);
        if self.patches.all.len() > MANY_WALKERS {
            self.prefetch_next_walkers();
        }
    }

    /// Prefetches for the next three walkers, guessing that they come in the order in which they first walked.
    fn prefetch_next_walkers(&self) {
        if let [_, (sooner, patch), (later, _), (last, _), ..] = &self.patches.all[self.patches.current..] {
            patch.prefetch(&self.map.bsp);
            self.grid.prefetch([*sooner, *later, *last]);
        }
    }
}
