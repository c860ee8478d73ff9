//! Queries against a brush, whose planes are brought into world space so that the box stays world-aligned.

use glam::{Affine3A, Mat3, Vec3};
use smallvec::SmallVec;
use wandwork_package::Rotator;

use super::hull::{Hull, all_bevels};
use super::pruned::SimdBounds;
use super::{Bsp, Hit, HitSurface, HullPlane, NodeMask, Space, TraceStep, line, sweep};
use crate::Scale;
use crate::geometry::{Bounds, Plane};

/// Where a brush stands: its point p lies at `location + post_scale * rotation * main_scale * (p - pre_pivot)`.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Placement {
    /// The actor's `Location`.
    pub location: Vec3,
    /// The actor's `Rotation`.
    pub rotation: Rotator,
    /// The brush's `MainScale`, along its own axes.
    pub main_scale: Scale,
    /// The brush's `PostScale`, along the world's axes.
    pub post_scale: Scale,
    /// The actor's `PrePivot`.
    pub pre_pivot: Vec3,
}

impl Placement {
    /// The transform from brush space to the world.
    pub fn to_world(&self) -> Affine3A {
        let linear = self.linear();
        Affine3A::from_mat3_translation(linear, self.location - linear * self.pre_pivot)
    }

    /// Whether the placement turns the brush inside out, so that the corners of each face run the other way.
    pub fn is_mirrored(&self) -> bool {
        self.linear().determinant() < 0.0
    }

    fn is_rigid(&self) -> bool {
        self.main_scale.is_identity() && self.post_scale.is_identity()
    }

    fn linear(&self) -> Mat3 {
        let turn = self.rotation.axes();
        if self.is_rigid() { turn } else { self.post_scale.matrix() * turn * self.main_scale.matrix() }
    }
}

/// A brush's model at one placement. Making one costs little more than a rotation matrix, so it need not be kept.
#[derive(Debug, Clone, Copy)]
pub struct PlacedBsp<'a> {
    bsp: &'a Bsp,
    location: Vec3,
    pre_pivot: Vec3,
    /// The transform of the brush's vectors to the world.
    linear: Mat3,
    /// The transform of the brush's normals, or `None` if the brush is only rotated and `linear` will do.
    for_normals: Option<Mat3>,
}

impl Bsp {
    /// This model as a brush that stands at `placement`.
    pub fn placed(&self, placement: Placement) -> PlacedBsp<'_> {
        let linear = placement.linear();
        let Placement { location, pre_pivot, .. } = placement;
        let for_normals = (!placement.is_rigid()).then(|| linear.inverse().transpose());
        PlacedBsp { bsp: self, location, pre_pivot, linear, for_normals }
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
        let to_brush = self.for_normals.unwrap_or(self.linear).transpose();
        let location = to_brush * (location - self.location) + self.pre_pivot;
        let normal = (self.linear.transpose() * hit.normal).normalize_or_zero();
        self.bsp.surface_at(&Hit { normal, ..*hit }, location, tolerance)
    }

    /// The world bounds of the model's box.
    pub fn bounds(&self) -> Bounds {
        let Bounds { min, max } = self.bsp.model.bounds();
        let centre = self.location + self.linear * ((min + max) * 0.5 - self.pre_pivot);
        let extent = self.linear.abs() * ((max - min) * 0.5).abs();
        Bounds { min: centre - extent, max: centre + extent }
    }
}

impl Space for &PlacedBsp<'_> {
    fn plane(self, plane: Plane) -> Plane {
        let w = -plane.distance(self.pre_pivot);
        let (normal, w) = match self.for_normals {
            None => (self.linear * plane.normal, w),
            Some(for_normals) => {
                let normal = for_normals * plane.normal;
                (normal / normal.length(), w / normal.length())
            }
        };
        Plane::new(normal, w + normal.dot(self.location))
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

    fn may_touch(self, _: &Hull, _: SimdBounds) -> bool {
        true
    }
}
