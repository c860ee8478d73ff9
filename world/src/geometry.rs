//! Planes and boxes.

use glam::Vec3;

wandwork_package::record! {
    /// The points p for which `normal · p = w`. The plane's front is the side that the normal points to.
    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct Plane {
        /// The normal, of unit length.
        pub normal: Vec3,
        /// How far the plane lies from the origin, along its normal.
        pub w: f32,
    }
}

impl Plane {
    /// The plane `normal · p = w`.
    pub const fn new(normal: Vec3, w: f32) -> Self {
        Self { normal, w }
    }

    /// The plane that holds `point`.
    pub fn through(point: Vec3, normal: Vec3) -> Self {
        Self { normal, w: normal.dot(point) }
    }

    /// The signed distance of a point from the plane, which is positive in front.
    #[inline]
    pub fn distance(&self, point: Vec3) -> f32 {
        self.normal.dot(point) - self.w
    }

    /// How far a world-aligned box of half size `extent` reaches along the normal.
    #[inline]
    pub fn support(&self, extent: Vec3) -> f32 {
        self.normal.abs().dot(extent)
    }

    /// The same plane, facing the other way.
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, w: -self.w }
    }
}

/// An axis-aligned bounding box (AABB), given by its corners.
///
/// Code that keeps a box as a centre and an extent has a type of its own, because converting between the two rounds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    /// The least corner.
    pub min: Vec3,
    /// The greatest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The smallest box that holds all of `points`, or `None` if there are none.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// Whether any part of the box is in front of a plane.
    pub(crate) fn reaches_before(self, plane: Plane) -> bool {
        plane.distance(self.min.midpoint(self.max)) >= -plane.support((self.max - self.min) / 2.0)
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}
