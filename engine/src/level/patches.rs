//! A cache for each walking pawn of the small part of the level's BSP that is near it. It saves time, and changes
//! no answer.

use glam::{Vec3, Vec3A};
use wandwork_package::portable::Float;
use wandwork_script::Obj;
use wandwork_world::{Bsp, Coverage, Patch};

use super::LevelState;
use super::grid::AabbA;
use super::shape::Aabb;
use crate::components::{BodyRegions, Gait};

/// A patch reaches ahead of its pawn by this many seconds of walking, so that it need not be cut again in every tick.
const LOOK_AHEAD_SECONDS: f32 = 1.0;
/// A patch reaches ahead by at most this many units on each axis.
const MAX_LOOK_AHEAD: f32 = 128.0;
/// With more walkers than this, their data no longer stays in the processor's cache between ticks, and prefetching
/// pays.
const MANY_WALKERS: usize = 512;
/// What stops a stride, such as a slope or a pawn in the way, usually lasts for at least this many more ticks.
const TURNS_AFTER_A_FAILED_STRIDE: u8 = 2;

#[derive(Default)]
pub(crate) struct Patches {
    /// The patches, in the order in which their handles first walked. A patch depends only on the BSP, so one left
    /// by a destroyed actor can be reused with its handle.
    all: Vec<Patch>,
    /// By handle, the turns for which no stride is to be tried.
    rests: Vec<u8>,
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
        self.all.get(self.current).unwrap_or(&self.none)
    }

    /// Makes a walker's patch the current one, and returns it.
    #[inline(always)]
    fn choose(&mut self, walker: Obj) -> &mut Patch {
        self.current = match self.indices.get(walker.index()) {
            Some(&Some(index)) => index as usize,
            _ => self.add(walker),
        };
        &mut self.all[self.current]
    }

    /// As [`choose`](Self::choose). In a crowd, also prefetches for the next walker, guessing that they come in the
    /// order in which they first walked.
    #[inline(always)]
    pub(crate) fn choose_in_turn(&mut self, walker: Obj, bsp: &Bsp) -> &mut Patch {
        self.choose(walker);
        if self.all.len() > MANY_WALKERS
            && let Some(next) = self.all.get_mut(self.current + 1)
        {
            next.prefetch(bsp);
        }
        &mut self.all[self.current]
    }

    /// Whether a pawn's last try at a stride failed so lately that another would be wasted. Counts this turn.
    #[inline(always)]
    pub(crate) fn is_resting_from_strides(&mut self, walker: Obj) -> bool {
        let Some(rest @ 1..) = self.rests.get_mut(walker.index()) else { return false };
        *rest -= 1;
        true
    }

    pub(crate) fn note_failed_stride(&mut self, walker: Obj) {
        self.rests.resize(self.rests.len().max(walker.index() + 1), 0);
        self.rests[walker.index()] = TURNS_AFTER_A_FAILED_STRIDE;
    }

    #[cold]
    fn add(&mut self, walker: Obj) -> usize {
        self.indices.resize(self.indices.len().max(walker.index() + 1), None);
        self.indices[walker.index()] = Some(self.all.len() as u32);
        self.all.push(Patch::default());
        self.all.len() - 1
    }
}

/// What the queries of one step need: the move, the probes for floor and ledge, and a step up. The margins are
/// estimates, and a query that exceeds them is only slower.
#[inline(always)]
pub(crate) fn walker_coverage(
    own: Aabb,
    gait: &Gait,
    eye_height: f32,
    velocity: Vec3,
    delta_time: f32,
) -> Coverage {
    let (centre, extent, velocity) =
        (Vec3A::from(own.centre), Vec3A::from(own.extent), Vec3A::from(velocity));
    let (delta, rise) = ((velocity * delta_time).abs(), gait.max_step_height);
    // The probe for a ledge starts half a radius ahead, and goes deeper by as much.
    let lead = 0.5 * extent.x;
    let size = 1.1 * extent + delta + 3.0;
    // A pawn on an open floor is not covered again until its box nears the edge of `sweeps`.
    let roaming = delta + lead + 3.0;
    Coverage {
        centre,
        extent,
        sweeps: [
            centre - size - Vec3A::new(lead, lead, lead + rise),
            centre + size + Vec3A::new(lead, lead, rise),
        ],
        points: [centre - roaming.with_z(extent.z), centre + roaming.with_z(eye_height.at_least(0.0) + rise)],
        step: delta.to_vec3().element_sum() + 3.0,
        ahead: (velocity * LOOK_AHEAD_SECONDS)
            .clamp(Vec3A::splat(-MAX_LOOK_AHEAD), Vec3A::splat(MAX_LOOK_AHEAD)),
    }
}

impl LevelState {
    /// Prepares the grid and the pawn's patch for the queries of one step.
    pub(crate) fn focus_on_walker(&mut self, walker: Obj, velocity: Vec3, delta_time: f32) {
        let eye_height = self.get::<BodyRegions>(walker).eye_height;
        let need =
            walker_coverage(self.probe_box(walker), &self.get(walker), eye_height, velocity, delta_time);
        let [min, max] = need.sweeps;
        self.grid.focus(walker, AabbA { centre: min.midpoint(max), extent: (max - min) / 2.0 });
        self.patches.choose(walker).cover(&self.map.bsp, &need);
    }
}
