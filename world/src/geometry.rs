//! Planes and boxes.

use glam::Vec3;

wandwork_package::record! {
    /// The points p for which `normal · p = w`. Its front is where the normal points.
    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct Plane {
        /// Of unit length.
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

    /// Positive in front.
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

/// A box aligned to the axes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    /// The least corner.
    pub min: Vec3,
    /// The greatest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The least box that holds all of `points`, if there are any.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// Whether any of it is in front of a plane.
    pub(crate) fn reaches_before(self, plane: Plane) -> bool {
        plane.distance(self.min.midpoint(self.max)) >= -plane.support((self.max - self.min) / 2.0)
    }

    /// The least box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}
