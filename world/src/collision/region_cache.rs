//! A cache of the region that a moving point is in.

use glam::{Vec3, Vec3A, Vec4};

use super::boxes::{CLEARANCE, NOWHERE, advanced, is_within_reach, shrink};
use super::pruned::{self, contains};
use super::{Bsp, Region};

/// A box that lies within one region, for a point that moves. Use it with one [`Bsp`] only.
#[derive(Clone, Copy, Debug)]
pub struct RegionCache {
    /// The box's least corner. The spare lane holds the bits of the region, as a leaf of the tree of regions.
    min: Vec4,
    max: Vec3A,
}

impl Default for RegionCache {
    fn default() -> Self {
        Self { min: Vec4::NAN, max: Vec3A::NAN }
    }
}

impl RegionCache {
    /// As [`Bsp::region`]. If the point has left the box, a new one is found that reaches toward `point + ahead()`.
    #[inline(always)]
    pub fn region(&mut self, bsp: &Bsp, point: Vec3, ahead: impl FnOnce() -> Vec3) -> Region {
        if !contains([Vec3A::from_vec4(self.min), self.max], [point.into(); 2]) {
            std::hint::cold_path();
            self.refill(bsp, point, ahead());
        }
        pruned::region_of_leaf(self.min.w.to_bits())
    }

    #[inline(never)]
    fn refill(&mut self, bsp: &Bsp, point: Vec3, ahead: Vec3) {
        let (core, end) = (Vec3A::from(point), Vec3A::from(point + ahead));
        let mut bounds = [core.min(end), core.max(end)];
        if !is_within_reach(bounds) {
            bounds = NOWHERE;
        }
        let mut at = bsp.regions.root;
        while let Some(node) = bsp.regions.nodes.get(at as usize) {
            let is_in_front = node.plane.distance(point) >= 0.0;
            let plane = if is_in_front { node.plane } else { node.plane.flipped() };
            bounds = shrink(bounds, [core; 2], advanced(plane, CLEARANCE)).unwrap_or(NOWHERE);
            at = node.children[usize::from(is_in_front)];
        }
        *self = Self { min: bounds[0].extend(f32::from_bits(at)), max: bounds[1] };
    }
}
