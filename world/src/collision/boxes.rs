//! Shrinks a box until it lies on one side of a plane, which is how the caches find where an answer holds.

use glam::Vec3A;

use super::pruned::{SimdBounds, contains};
use crate::geometry::Plane;

/// A box that holds nothing, because every comparison with NaN is false.
pub(super) const NOWHERE: SimdBounds = [Vec3A::NAN; 2];
/// The caches keep this many units from a plane, which is several times the rounding of a distance.
pub(super) const CLEARANCE: f32 = 0.0625;
/// Beyond this many units from the origin, rounding could come near [`CLEARANCE`]. A level ends at 32,768.
const FARTHEST: f32 = 40_000.0;

/// Whether a box is near enough to the origin to be cached.
pub(super) fn is_within_reach(bounds: SimdBounds) -> bool {
    contains([Vec3A::splat(-FARTHEST), Vec3A::splat(FARTHEST)], bounds)
}

/// Shrinks `bounds` toward `core` until it lies in front of `plane`. Returns `None` if `core` itself does not.
#[inline]
pub(super) fn shrink(bounds @ [min, max]: SimdBounds, core: SimdBounds, plane: Plane) -> Option<SimdBounds> {
    let normal = Vec3A::from(plane.normal);
    let (rises, falls) = (normal.cmpgt(Vec3A::ZERO), normal.cmplt(Vec3A::ZERO));
    let hindmost = |[min, max]: SimdBounds| Vec3A::select(rises, min, max);
    let (outer, inner) = (hindmost(bounds), hindmost(core));
    let (outer_gap, inner_gap) = (normal.dot(outer) - plane.w, normal.dot(inner) - plane.w);
    if outer_gap >= 0.0 {
        return Some(bounds);
    }
    let corner = inner + (outer - inner) * (inner_gap / (inner_gap - outer_gap));
    (inner_gap >= 0.0).then_some([Vec3A::select(rises, corner, min), Vec3A::select(falls, corner, max)])
}

/// The plane, moved forward by `distance`.
#[inline]
pub(super) fn advanced(plane: Plane, distance: f32) -> Plane {
    Plane::new(plane.normal, plane.w + distance)
}
