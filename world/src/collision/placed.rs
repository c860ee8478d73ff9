//! Queries against a brush, whose planes are brought into world space so that the box stays world-aligned.

use glam::{Affine3A, Mat3, Vec3};
use smallvec::SmallVec;
use wandwork_package::Rotator;

use super::hull::{Hull, all_bevels};
use super::lean::Corners;
use super::{Bsp, Hit, HitSurface, HullPlane, NodeMask, Space, TraceStep, line, sweep};
use crate::geometry::{Bounds, Plane};

/// Where a brush stands: its point p lies at `location + rotation * (scale * (p - pre_pivot))`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Placement {
    /// The actor's `Location`.
    pub location: Vec3,
    /// The actor's `Rotation`.
    pub rotation: Rotator,
    /// The `Scale` member of the brush's `MainScale`.
    pub scale: Vec3,
    /// The actor's `PrePivot`.
    pub pre_pivot: Vec3,
}

impl Default for Placement {
    fn default() -> Self {
        Self { location: Vec3::ZERO, rotation: Rotator::ZERO, scale: Vec3::ONE, pre_pivot: Vec3::ZERO }
    }
}

impl Placement {
    /// The map from brush space to the world.
    pub fn to_world(&self) -> Affine3A {
        let linear = self.rotation.axes() * Mat3::from_diagonal(self.scale);
        Affine3A::from_mat3_translation(linear, self.location - linear * self.pre_pivot)
    }
}

/// A brush's model at one placement. Making one costs a rotation matrix, so it need not be kept.
#[derive(Debug, Clone, Copy)]
pub struct PlacedBsp<'a> {
    bsp: &'a Bsp,
    placement: Placement,
    rotation: Mat3,
}

impl Bsp {
    /// This model as a brush that stands at `placement`.
    pub fn placed(&self, placement: Placement) -> PlacedBsp<'_> {
        PlacedBsp { bsp: self, placement, rotation: placement.rotation.axes() }
    }
}

impl PlacedBsp<'_> {
    /// As [`Bsp::trace`], in world space. Hulls are not cut by their bounds.
    pub fn trace(&self, start: Vec3, end: Vec3, extent: Vec3, mask: NodeMask) -> Option<Hit> {
        self.explain(start, end, extent, mask, |_| {})
    }

    /// As [`Bsp::explain`], in world space.
    pub fn explain(
        &self,
        start: Vec3,
        end: Vec3,
        extent: Vec3,
        mask: NodeMask,
        observer: impl FnMut(TraceStep),
    ) -> Option<Hit> {
        self.bsp.trace_in(self, start, end, extent, mask, observer)
    }

    /// As [`Bsp::is_line_clear`], in world space.
    pub fn is_line_clear(&self, start: Vec3, end: Vec3, mask: NodeMask) -> bool {
        line::first_solid(self.bsp, self, start, end, mask, |_| {}).is_none()
    }

    /// As [`Bsp::overlaps`], in world space.
    pub fn overlaps(&self, centre: Vec3, extent: Vec3) -> bool {
        sweep::overlaps(self.bsp, self, centre, extent)
    }

    /// As [`Bsp::surface_at`], for a hit on this brush. The search is made in brush space.
    pub fn surface_at(&self, hit: &Hit, location: Vec3, tolerance: f32) -> Option<HitSurface> {
        let (placement, unturn) = (&self.placement, self.rotation.transpose());
        let location = unturn * (location - placement.location) / placement.scale + placement.pre_pivot;
        let normal = (unturn * hit.normal * placement.scale).normalize_or_zero();
        self.bsp.surface_at(&Hit { normal, ..*hit }, location, tolerance)
    }

    /// The world bounds of the model's box. For the box that a moving brush sweeps, place it with no pre-pivot.
    pub fn bounds(&self) -> Bounds {
        let Bounds { min, max } = self.bsp.model.bounds();
        let Placement { location, scale, pre_pivot, .. } = self.placement;
        let centre = location + self.rotation * (scale * ((min + max) * 0.5 - pre_pivot));
        let extent = self.rotation.abs() * (scale * (max - min) * 0.5).abs();
        Bounds { min: centre - extent, max: centre + extent }
    }
}

impl Space for &PlacedBsp<'_> {
    fn plane(self, plane: Plane) -> Plane {
        let Placement { location, scale, pre_pivot, .. } = self.placement;
        let (mut normal, mut w) = (plane.normal, -plane.distance(pre_pivot));
        if scale != Vec3::ONE {
            normal /= scale;
            let length = normal.length();
            (normal, w) = (normal / length, w / length);
        }
        let normal = self.rotation * normal;
        Plane::new(normal, w + normal.dot(location))
    }

    fn all_planes(self, bsp: &Bsp, hull: u32, mut visit: impl FnMut(Plane, HullPlane) -> bool) -> bool {
        // Bevels follow the world's axes, so they change whenever the brush turns.
        let mut planes = SmallVec::<[Plane; 64]>::new();
        bsp.own_planes(hull).all(|(plane, kind)| {
            let plane = self.plane(plane);
            planes.push(plane);
            visit(plane, kind)
        }) && all_bevels(&planes, |bevel| visit(bevel, HullPlane::Bevel))
    }

    fn may_touch(self, _: &Hull, _: Corners) -> bool {
        true
    }
}
