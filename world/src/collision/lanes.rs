//! Which sides of a plane a sweep comes near, with both of its ends measured at once.

use glam::{Vec3A, Vec4};

use crate::geometry::Plane;

/// The box counts as this much larger while descending, never while clipping.
pub(super) const DESCENT_MARGIN: f32 = 1.1;

/// A sweep's start and end, twice over, and its extent: a vector for each axis.
pub(super) struct SweepLanes {
    ends: [Vec4; 3],
    extent: [Vec4; 3],
}

impl SweepLanes {
    #[inline]
    pub(super) fn new([start, end, extent]: [Vec3A; 3]) -> Self {
        Self {
            ends: [0, 1, 2].map(|axis| Vec4::new(start[axis], end[axis], start[axis], end[axis])),
            extent: extent.to_array().map(Vec4::splat),
        }
    }

    /// The distances of the ends from a plane, the support with its margin, and whether both sides are near.
    #[inline]
    pub(super) fn measure(&self, plane: Plane) -> ([f32; 2], f32, bool) {
        let [x, y, z] = plane.normal.to_array().map(Vec4::splat);
        let distances = x * self.ends[0] + y * self.ends[1] + z * self.ends[2] - plane.w;
        let support =
            (x.abs() * self.extent[0] + y.abs() * self.extent[1] + z.abs() * self.extent[2]) * DESCENT_MARGIN;
        let near = (distances * Vec4::new(1.0, 1.0, -1.0, -1.0)).cmple(support).bitmask();
        // Its bits are the values of `near` with an end toward the back (1, 2) and one toward the front (4, 8).
        // Two tests would be two branches that cannot be predicted.
        const BOTH: u32 = 0b1110_1110_1110_0000;
        ([distances.x, distances.y], support.x, BOTH >> near & 1 == 1)
    }
}
