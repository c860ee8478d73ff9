//! The part of a level's BSP that lies round one walker.

use glam::{Vec3, Vec3A};
use prefetch_index::prefetch_index;
use smallvec::SmallVec;

use super::hull::HullPlace;
use super::lean::{self, Corners, Cut, EMPTY, Fork, LEAF, holds};
use super::lean_sweep::LeanSweep;
use super::{Bsp, Hit, NodeMask, Region};
use crate::geometry::Bounds;

/// A patch that is cut anew gets this much more room each way.
const SLACK: f32 = 2.0;

/// The few planes of a level that matter within a small box. Something that moves about slowly keeps one,
/// and its queries skip the rest of the level.
///
/// It changes no answer: a query that leaves the box is passed on. Use it with one [`Bsp`] only.
#[derive(Clone, Debug)]
pub struct Patch {
    sweeps: Corners,
    points: Corners,
    forks: Vec<Fork>,
    solids: u32,
    regions: u32,
    /// Where the first few hulls lie in memory.
    hulls: SmallVec<[HullPlace; 4]>,
}

impl Default for Patch {
    fn default() -> Self {
        let nothing = [Vec3A::NAN; 2];
        Self {
            sweeps: nothing,
            points: nothing,
            forks: Vec::new(),
            solids: EMPTY,
            regions: EMPTY,
            hulls: SmallVec::new(),
        }
    }
}

impl Patch {
    /// Makes it serve the box from `min` to `max`. If it must be cut anew, it gets room for that box to
    /// shift by `ahead`, and a little more.
    pub fn cover(&mut self, bsp: &Bsp, min: Vec3, max: Vec3, ahead: Vec3) {
        self.cover_each(bsp, Bounds { min, max }, Bounds { min, max }, ahead);
    }

    /// As [`cover`](Self::cover), with one box for sweeps and another for the points whose regions are asked.
    #[inline(always)]
    pub fn cover_each(&mut self, bsp: &Bsp, sweeps: Bounds, points: Bounds, ahead: Vec3) {
        let corners = |Bounds { min, max }| [Vec3A::from(min), Vec3A::from(max)];
        let (sweeps, points) = (corners(sweeps), corners(points));
        if !(holds(self.sweeps, sweeps) & holds(self.points, points)) {
            let ahead = Vec3A::from(ahead);
            let roomy = |[min, max]: Corners| [min.min(min + ahead) - SLACK, max.max(max + ahead) + SLACK];
            self.cut(bsp, roomy(sweeps), roomy(points));
        }
    }

    fn cut(&mut self, bsp: &Bsp, sweeps: Corners, points: Corners) {
        self.forks.clear();
        let (forks, root) = bsp.cells.solids_for(sweeps);
        let solids = Cut::new(forks, sweeps, |hull| bsp.hulls.list[hull as usize].meets(sweeps))
            .copy(root, &mut self.forks);
        let leaves = self
            .forks
            .iter()
            .flat_map(|fork| fork.children)
            .filter(|&child| child & LEAF != 0 && child != EMPTY);
        self.hulls = leaves.take(self.hulls.inline_size()).map(|leaf| bsp.hull_place(leaf & !LEAF)).collect();
        let regions = Cut::new(&bsp.regions.forks, points, |_| true).copy(bsp.regions.root, &mut self.forks);
        match solids.zip(regions) {
            Some(roots) => (self.sweeps, self.points, (self.solids, self.regions)) = (sweeps, points, roots),
            None => *self = Self::default(),
        }
    }

    /// Starts to bring what its queries will read into the processor's cache.
    #[inline]
    pub fn prefetch(&self, bsp: &Bsp) {
        (0..self.forks.len()).step_by(2).take(12).for_each(|fork| prefetch_index(&self.forks, fork));
        self.hulls.iter().for_each(|&hull| bsp.prefetch_hull(hull));
    }

    /// As [`Bsp::trace`], for movement.
    #[inline(always)]
    pub fn trace(&self, bsp: &Bsp, start: Vec3, end: Vec3, extent: Vec3) -> Option<Hit> {
        match LeanSweep::new(start, end, extent).filter(|sweep| holds(self.sweeps, sweep.needed)) {
            Some(sweep) => sweep.trace(bsp, (&self.forks, self.solids)),
            None => bsp.trace(start, end, extent, NodeMask::MOVEMENT),
        }
    }

    /// Whether [`trace`](Self::trace) would hit anything.
    #[inline(always)]
    pub fn is_blocked(&self, bsp: &Bsp, start: Vec3, end: Vec3, extent: Vec3) -> bool {
        match LeanSweep::new(start, end, extent).filter(|sweep| holds(self.sweeps, sweep.needed)) {
            Some(sweep) => sweep.is_blocked(bsp, (&self.forks, self.solids)),
            None => bsp.trace(start, end, extent, NodeMask::MOVEMENT).is_some(),
        }
    }

    /// As [`Bsp::region`].
    #[inline(always)]
    pub fn region(&self, bsp: &Bsp, point: Vec3) -> Region {
        match holds(self.points, [point.into(); 2]) {
            true => lean::region_at(&self.forks, self.regions, point),
            false => bsp.region(point),
        }
    }
}
