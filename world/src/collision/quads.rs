//! Clips a sweep against a hull's planes four at a time. This avoids a branch for each plane, which no processor
//! can predict.

use glam::{Mat4, Vec3, Vec3A, Vec4};

use super::pruned::SimdBounds;
use super::sweep::PARALLEL;
use crate::geometry::Plane;

/// Four planes laid out for SIMD, with one vector for each component.
#[derive(Debug, Clone, Copy)]
pub(super) struct PlaneQuad {
    normal: [Vec4; 3],
    w: Vec4,
}

impl PlaneQuad {
    /// Packs up to four planes. Unused lanes get a plane that has all of space behind it, and so never clips.
    pub(super) fn new(planes: &[Plane]) -> Self {
        let planes: [Plane; 4] =
            std::array::from_fn(|at| planes.get(at).copied().unwrap_or(Plane::new(Vec3::ZERO, 1.0)));
        let [a, b, c, d] = planes.map(|plane| plane.normal.extend(plane.w));
        let parts = Mat4::from_cols(a, b, c, d).transpose();
        Self { normal: [parts.x_axis, parts.y_axis, parts.z_axis], w: parts.w_axis }
    }

    pub(super) fn set(&mut self, lane: usize, plane: Plane) {
        for (part, value) in self.normal.iter_mut().zip(plane.normal.to_array()) {
            part[lane] = value;
        }
        self.w[lane] = plane.w;
    }

    /// How far a box of this half size reaches along each normal.
    #[inline(always)]
    fn support(&self, extent: Vec3A) -> Vec4 {
        let [x, y, z] = self.normal;
        dot([x.abs(), y.abs(), z.abs()], extent)
    }

    /// How far a box is in front of each plane.
    #[inline(always)]
    pub(super) fn gaps(&self, centre: Vec3A, extent: Vec3A) -> Vec4 {
        dot(self.normal, centre) - self.w - self.support(extent)
    }

    #[inline]
    pub(super) fn plane(&self, lane: usize) -> Plane {
        Plane::new(Vec3::from_array(self.normal.map(|part| part[lane])), self.w[lane])
    }
}

#[inline(always)]
fn dot([x, y, z]: [Vec4; 3], with: Vec3A) -> Vec4 {
    x * with.x + y * with.y + z * with.z
}

/// The plane of a hull that a box is farthest in front of, with that distance. It is negative if they overlap.
pub(super) fn farthest_plane(quads: &[PlaneQuad], [min, max]: SimdBounds) -> (f32, Plane) {
    let (centre, extent) = (min.midpoint(max), (max - min) / 2.0);
    let (mut widest, mut best) = (f32::NEG_INFINITY, None);
    for quad in quads {
        let gaps = quad.gaps(centre, extent);
        if gaps.max_element() > widest {
            widest = gaps.max_element();
            best = Some((quad, gaps));
        }
    }
    (widest, best.map_or(Plane::new(Vec3::ZERO, 1.0), |(quad, gaps)| quad.plane(gaps.max_position())))
}

/// Returns the time at which a box enters the hull, if that is before `leave`, and the number of the plane that it
/// enters by. The result equals that of clipping the planes one by one, to the bit.
#[inline]
pub(super) fn clip(quads: &[PlaneQuad], [start, end, extent]: [Vec3A; 3], leave: f32) -> Option<(f32, u32)> {
    let (mut enter, mut leave) = (Vec4::NEG_ONE, Vec4::splat(leave));
    let (mut entering, mut numbers) = (Vec4::ZERO, Vec4::new(0.0, 1.0, 2.0, 3.0));
    for quad in quads {
        let (d0, d1) = (dot(quad.normal, start) - quad.w, dot(quad.normal, end) - quad.w);
        let support = quad.support(extent);
        let (gap, approach) = (d0 - support, d0 - d1);
        let (nears, recedes) =
            (approach.cmpgt(Vec4::splat(PARALLEL)), approach.cmplt(Vec4::splat(-PARALLEL)));
        let is_partly_in = nears & gap.cmpge(-support) & gap.cmplt(Vec4::ZERO);
        let time = Vec4::select(is_partly_in, Vec4::ZERO, gap) / approach;
        let is_later = nears & time.cmpgt(enter);
        enter = Vec4::select(is_later, time, enter);
        entering = Vec4::select(is_later, numbers, entering);
        leave = Vec4::select(recedes & time.cmplt(leave), time, leave);
        let passes_by = !(nears | recedes) & d0.cmpgt(support) & d1.cmpgt(support);
        if passes_by.any() {
            return None;
        }
        numbers += 4.0;
    }
    let (time, leave) = (enter.max_element(), leave.min_element());
    let first = Vec4::select(enter.cmpeq(Vec4::splat(time)), entering, Vec4::MAX).min_element();
    (time < leave && time > -1.0 && leave > 0.0).then_some((time, first as u32))
}
