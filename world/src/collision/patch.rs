//! A cache of the part of a level's BSP that lies around one moving actor.

use glam::{Vec3, Vec3A};
use prefetch_index::prefetch_index;
use smallvec::SmallVec;

use super::hull::HullOffsets;
use super::pruned::{self, EMPTY, LEAF, PrunedNode, Pruner, SimdBounds, contains};
use super::pruned_sweep::PrunedSweep;
use super::{Bsp, Hit, NodeMask, Region};
use crate::geometry::Bounds;

/// A patch that is rebuilt gets this many more units each way, so that small moves do not rebuild it again.
const SLACK: f32 = 2.0;

/// The few planes of a level that matter within a small box. An actor that moves slowly keeps a patch, so that its
/// queries skip the rest of the level.
///
/// A patch changes no answer, because a query that leaves its box is passed on to the whole level. Use a patch with
/// one [`Bsp`] only.
#[derive(Clone, Debug)]
pub struct Patch {
    sweeps: SimdBounds,
    points: SimdBounds,
    nodes: Vec<PrunedNode>,
    solids: u32,
    regions: u32,
    /// Where the patch's first few hulls lie in memory, for prefetching.
    hulls: SmallVec<[HullOffsets; 4]>,
}

impl Default for Patch {
    fn default() -> Self {
        let nothing = [Vec3A::NAN; 2];
        Self {
            sweeps: nothing,
            points: nothing,
            nodes: Vec::new(),
            solids: EMPTY,
            regions: EMPTY,
            hulls: SmallVec::new(),
        }
    }
}

impl Patch {
    /// Makes the patch cover the box from `min` to `max`. If it must be rebuilt for that, it also gets room for the
    /// box to move by `ahead`.
    pub fn cover(&mut self, bsp: &Bsp, min: Vec3, max: Vec3, ahead: Vec3) {
        self.cover_each(bsp, Bounds { min, max }, Bounds { min, max }, ahead);
    }

    /// As [`cover`](Self::cover), with one box for sweeps and another for the points whose regions are asked.
    #[inline(always)]
    pub fn cover_each(&mut self, bsp: &Bsp, sweeps: Bounds, points: Bounds, ahead: Vec3) {
        let corners = |Bounds { min, max }| [Vec3A::from(min), Vec3A::from(max)];
        let (sweeps, points) = (corners(sweeps), corners(points));
        if !(contains(self.sweeps, sweeps) & contains(self.points, points)) {
            let ahead = Vec3A::from(ahead);
            let with_slack =
                |[min, max]: SimdBounds| [min.min(min + ahead) - SLACK, max.max(max + ahead) + SLACK];
            self.rebuild(bsp, with_slack(sweeps), with_slack(points));
        }
    }

    fn rebuild(&mut self, bsp: &Bsp, sweeps: SimdBounds, points: SimdBounds) {
        self.nodes.clear();
        let (nodes, root) = bsp.cells.solids_for(sweeps);
        let solids = Pruner::new(nodes, sweeps, |hull| bsp.hulls.list[hull as usize].intersects(sweeps))
            .copy(root, &mut self.nodes);
        let leaves = self
            .nodes
            .iter()
            .flat_map(|node| node.children)
            .filter(|&child| child & LEAF != 0 && child != EMPTY);
        self.hulls =
            leaves.take(self.hulls.inline_size()).map(|leaf| bsp.hull_offsets(leaf & !LEAF)).collect();
        let regions =
            Pruner::new(&bsp.regions.nodes, points, |_| true).copy(bsp.regions.root, &mut self.nodes);
        match solids.zip(regions) {
            Some((solids, regions)) => {
                self.sweeps = sweeps;
                self.points = points;
                self.solids = solids;
                self.regions = regions;
            }
            None => *self = Self::default(),
        }
    }

    /// Prefetches the nodes and hulls that the patch's queries will read.
    #[inline]
    pub fn prefetch(&self, bsp: &Bsp) {
        for node in (0..self.nodes.len()).step_by(2).take(12) {
            prefetch_index(&self.nodes, node);
        }
        for &hull in &self.hulls {
            bsp.prefetch_hull(hull);
        }
    }

    /// As [`Bsp::trace`], for movement.
    #[inline(always)]
    pub fn trace(&self, bsp: &Bsp, start: Vec3, end: Vec3, extent: Vec3) -> Option<Hit> {
        match PrunedSweep::new(start, end, extent).filter(|sweep| contains(self.sweeps, sweep.needed)) {
            Some(sweep) => sweep.trace(bsp, (&self.nodes, self.solids)),
            None => bsp.trace(start, end, extent, NodeMask::MOVEMENT),
        }
    }

    /// Whether [`trace`](Self::trace) would hit anything.
    #[inline(always)]
    pub fn is_blocked(&self, bsp: &Bsp, start: Vec3, end: Vec3, extent: Vec3) -> bool {
        match PrunedSweep::new(start, end, extent).filter(|sweep| contains(self.sweeps, sweep.needed)) {
            Some(sweep) => sweep.is_blocked(bsp, (&self.nodes, self.solids)),
            None => bsp.trace(start, end, extent, NodeMask::MOVEMENT).is_some(),
        }
    }

    /// As [`Bsp::region`].
    #[inline(always)]
    pub fn region(&self, bsp: &Bsp, point: Vec3) -> Region {
        if contains(self.points, [point.into(); 2]) {
            pruned::region_at(&self.nodes, self.regions, point)
        } else {
            bsp.region(point)
        }
    }
}
