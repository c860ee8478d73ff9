//! A cache of the part of a level's BSP that lies around one moving actor.

use glam::{Vec3, Vec3A};
use prefetch_index::prefetch_index;
use smallvec::SmallVec;

use super::boxes::NOWHERE;
use super::clearing::Clearing;
use super::hull::HullOffsets;
use super::pruned::{self, EMPTY, LEAF, PrunedNode, Pruner, SimdBounds, contains};
use super::pruned_sweep::PrunedSweep;
use super::{Bsp, Hit, NodeMask, Region};

/// A patch that is rebuilt gets this many more units each way, so that small moves do not rebuild it again.
const SLACK: f32 = 2.0;

/// What a [`Patch`] is to cover. Boxes are given by their least and greatest corners.
#[derive(Clone, Copy, Debug)]
pub struct Coverage {
    /// The centre of the actor's own box.
    pub centre: Vec3A,
    /// The half size of the actor's own box.
    pub extent: Vec3A,
    /// The box that its sweeps stay in.
    pub sweeps: [Vec3A; 2],
    /// The box of the points whose regions are asked.
    pub points: [Vec3A; 2],
    /// The length of its move in this tick.
    pub step: f32,
    /// How far the actor is expected to move on.
    pub ahead: Vec3A,
}

/// The few planes of a level that matter within a small box. An actor that moves slowly keeps a patch, so that its
/// queries skip the rest of the level.
///
/// A patch changes no answer, because a query that leaves its box is passed on to the whole level. Use a patch with
/// one [`Bsp`] only.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub struct Patch {
    /// The fields that a walker on an open floor reads come first, so that they share few cache lines.
    points: SimdBounds,
    /// The tree of regions, and after it the tree of solids.
    nodes: Vec<PrunedNode>,
    regions: u32,
    only_zone: Option<u8>,
    /// Whether [`cover`](Self::cover) has been called since the last [`prefetch`](Self::prefetch).
    is_busy: bool,
    clearing: Clearing,
    sweeps: SimdBounds,
    solids: u32,
    /// Where the patch's first few hulls lie in memory, for prefetching.
    hulls: SmallVec<[HullOffsets; 4]>,
}

impl Default for Patch {
    fn default() -> Self {
        Self {
            points: NOWHERE,
            nodes: Vec::new(),
            solids: EMPTY,
            regions: EMPTY,
            only_zone: None,
            is_busy: false,
            clearing: Clearing::default(),
            sweeps: NOWHERE,
            hulls: SmallVec::new(),
        }
    }
}

impl Patch {
    /// Makes the patch cover what is needed. If it must be rebuilt for that, it also gets room to move on.
    #[inline(always)]
    pub fn cover(&mut self, bsp: &Bsp, need: &Coverage) {
        self.is_busy = true;
        if !(contains(self.sweeps, need.sweeps) & contains(self.points, need.points))
            || self.clearing.has_lost_footing(need.centre)
        {
            self.rebuild(bsp, need);
        } else {
            self.clearing.face_walls(bsp, need.centre, need.step);
        }
    }

    /// Answers all the queries of a walker's tick at once, if it is well clear of everything on a level floor.
    ///
    /// A result means that a level sweep of up to `step` units meets nothing, and that a sweep down by `depth` or more
    /// meets the floor from anywhere within `lead` units. It is the time of the sweep down by `depth` from anywhere
    /// within `step` units. `None` means only that the other queries must be asked.
    #[inline(always)]
    pub fn open_floor(&self, centre: Vec3, extent: Vec3, step: f32, lead: f32, depth: f32) -> Option<f32> {
        self.clearing.open_floor(centre.into(), extent.into(), step, lead, depth)
    }

    #[inline(never)]
    fn rebuild(&mut self, bsp: &Bsp, need: &Coverage) {
        let [sweeps, points] = [need.sweeps, need.points]
            .map(|[min, max]| [min.min(min + need.ahead) - SLACK, max.max(max + need.ahead) + SLACK]);
        self.nodes.clear();
        let regions =
            Pruner::new(&bsp.regions.nodes, points, |_| true).copy(bsp.regions.root, &mut self.nodes);
        let first_solid = self.nodes.len();
        let (nodes, root) = bsp.cells.solids_for(sweeps);
        let solids = Pruner::new(nodes, sweeps, |hull| bsp.hulls.list[hull as usize].intersects(sweeps))
            .copy(root, &mut self.nodes);
        let Some((regions, solids)) = regions.zip(solids) else { return *self = Self::default() };

        let mut zones =
            pruned::leaves(&self.nodes[..first_solid], regions).map(|leaf| pruned::region_of_leaf(leaf).zone);
        self.only_zone = zones.next().filter(|&first| zones.all(|zone| zone == first));
        let mut hulls = SmallVec::<[u32; 16]>::new();
        for leaf in pruned::leaves(&self.nodes[first_solid..], solids) {
            if leaf != EMPTY && !hulls.contains(&(leaf & !LEAF)) {
                hulls.push(leaf & !LEAF);
            }
        }
        self.hulls =
            hulls.iter().take(self.hulls.inline_size()).map(|&hull| bsp.hull_offsets(hull)).collect();
        self.clearing =
            Clearing::around(bsp, (&self.nodes, solids), &hulls, sweeps, need.centre, need.extent);
        self.sweeps = sweeps;
        self.points = points;
        self.solids = solids;
        self.regions = regions;
    }

    /// The sweep, if it is of a proper box and stays within the patch.
    #[inline(always)]
    fn covered(&self, start: Vec3, end: Vec3, extent: Vec3) -> Option<PrunedSweep> {
        PrunedSweep::new(start, end, extent).filter(|sweep| contains(self.sweeps, sweep.needed))
    }

    /// Prefetches the nodes and hulls that the patch's next queries will read, if they are like its last.
    #[inline]
    pub fn prefetch(&mut self, bsp: &Bsp) {
        prefetch_index(&self.nodes, self.regions as usize);
        if std::mem::take(&mut self.is_busy) {
            for node in (0..self.nodes.len()).step_by(2).take(12) {
                prefetch_index(&self.nodes, node);
            }
            for &hull in &self.hulls {
                bsp.prefetch_hull(hull);
            }
        }
    }

    /// As [`Bsp::trace`], for movement.
    #[inline(always)]
    pub fn trace(&self, bsp: &Bsp, start: Vec3, end: Vec3, extent: Vec3) -> Option<Hit> {
        match self.covered(start, end, extent) {
            Some(sweep) if self.clearing.is_clear(&sweep) => None,
            Some(sweep) => {
                self.clearing.floor_hit(&sweep).or_else(|| sweep.trace(bsp, (&self.nodes, self.solids)))
            }
            None => bsp.trace(start, end, extent, NodeMask::MOVEMENT),
        }
    }

    /// Whether [`trace`](Self::trace) would hit anything.
    #[inline(always)]
    pub fn is_blocked(&self, bsp: &Bsp, start: Vec3, end: Vec3, extent: Vec3) -> bool {
        match self.covered(start, end, extent) {
            Some(sweep) => {
                self.clearing.reaches_floor(&sweep) || sweep.is_blocked(bsp, (&self.nodes, self.solids))
            }
            None => bsp.trace(start, end, extent, NodeMask::MOVEMENT).is_some(),
        }
    }

    /// The time and the normal of [`trace`](Self::trace)'s hit.
    #[inline(always)]
    pub fn contact(&self, bsp: &Bsp, start: Vec3, end: Vec3, extent: Vec3) -> Option<(f32, Vec3)> {
        let hit = match self.covered(start, end, extent) {
            Some(sweep) if let Some(time) = self.clearing.floor_time(&sweep) => return Some((time, Vec3::Z)),
            Some(sweep) if self.clearing.is_clear(&sweep) => None,
            Some(sweep) => sweep.trace(bsp, (&self.nodes, self.solids)),
            None => bsp.trace(start, end, extent, NodeMask::MOVEMENT),
        };
        hit.map(|hit| (hit.time, hit.normal))
    }

    /// The regions of three points that lie one above another, as a pawn's centre, feet and head do.
    #[inline(always)]
    pub fn regions(&self, bsp: &Bsp, [a, b, c]: [Vec3; 3]) -> [Region; 3] {
        if !self.covers([a, b, c]) {
            return [bsp.region(a), bsp.region(b), bsp.region(c)];
        }
        // An upright plane has all three on one side.
        let mut at = self.regions;
        while let Some(node) = self.nodes.get(at as usize).filter(|node| node.plane.normal.z == 0.0) {
            at = node.children[usize::from(node.plane.distance(a) >= 0.0)];
        }
        let region = |point| pruned::region_at(&self.nodes, at, point);
        if at & LEAF != 0 { [pruned::region_of_leaf(at); 3] } else { [region(a), region(b), region(c)] }
    }

    /// The zone of three points, if the patch covers them and has only one zone.
    #[inline(always)]
    pub fn only_zone(&self, points: [Vec3; 3]) -> Option<u8> {
        self.only_zone.filter(|_| self.covers(points))
    }

    #[inline(always)]
    fn covers(&self, [a, b, c]: [Vec3; 3]) -> bool {
        let covers = |point: Vec3| contains(self.points, [point.into(); 2]);
        covers(a) & covers(b) & covers(c)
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
