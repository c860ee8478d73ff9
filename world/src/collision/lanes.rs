//! Finds which sides of a plane a sweep comes near, measuring both ends of the sweep in one SIMD operation.

use glam::{Vec3A, Vec4};

use crate::geometry::Plane;

/// Retail scales a box by this while it descends the tree, but not while it clips: see `docs/collision.md`.
pub(super) const DESCENT_MARGIN: f32 = 1.1;

/// A sweep laid out for SIMD, with one vector for each axis. The lanes of `ends` are start, end, start, end.
pub(super) struct SweepLanes {
    ends: [Vec4; 3],
    extent: [Vec4; 3],
}

impl SweepLanes {
    #[inline]
    pub(super) fn new([start, end, extent]: [Vec3A; 3]) -> Self {
        let ends = |start, end| Vec4::new(start, end, start, end);
        Self {
            ends: [ends(start.x, end.x), ends(start.y, end.y), ends(start.z, end.z)],
            extent: [Vec4::splat(extent.x), Vec4::splat(extent.y), Vec4::splat(extent.z)],
        }
    }

    /// Returns the distances of the two ends from a plane, the box's support with its margin, and whether the sweep
    /// comes near both sides of the plane.
    #[inline]
    pub(super) fn measure(&self, plane: Plane) -> ([f32; 2], f32, bool) {
        let [x, y, z] = plane.normal.to_array().map(Vec4::splat);
        let distances = x * self.ends[0] + y * self.ends[1] + z * self.ends[2] - plane.w;
        let support =
            (x.abs() * self.extent[0] + y.abs() * self.extent[1] + z.abs() * self.extent[2]) * DESCENT_MARGIN;
        let near = (distances * Vec4::new(1.0, 1.0, -1.0, -1.0)).cmple(support).bitmask();
        // Bit `near` of this table is set if `near` has an end toward the back (1 or 2) and an end toward the front
        // (4 or 8). Testing those separately would take two branches that cannot be predicted.
        const BOTH: u32 = 0b1110_1110_1110_0000;
        ([distances.x, distances.y], support.x, BOTH >> near & 1 == 1)
    }
}
