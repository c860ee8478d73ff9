//! Models a body from surfaces of revolution.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Vec2, Vec3, vec3};
use wandwork_builder::{Face, Shape};

use super::skeleton::Joint;
use super::skins::Material;

pub(super) type Weights = Vec<(usize, f32)>;

/// A cross-section: its height, its radii forward and sideways, and how far forward its middle lies.
pub(super) type Ring = [f32; 4];

#[derive(Default)]
pub(super) struct Body {
    shape: Shape,
    weights: Vec<Weights>,
}

pub(super) fn on(joint: Joint) -> impl Fn(Vec3) -> Weights {
    move |_| vec![(joint as usize, 1.0)]
}

/// Skin weights that blend from `upper` to `lower` around a height.
pub(super) fn across(upper: Joint, lower: Joint, height: f32) -> impl Fn(Vec3) -> Weights {
    move |point| {
        let share = ((point.z - height) / 7.0 + 0.5).clamp(0.0, 1.0);
        vec![(upper as usize, share), (lower as usize, 1.0 - share)]
    }
}

impl Body {
    /// Joins rings about the Z axis of `place` into a surface, from the bottom up. The middle of the texture
    /// faces forward.
    pub(super) fn revolve(
        &mut self,
        material: Material,
        place: Affine3A,
        rings: &[Ring],
        weigh: impl Fn(Vec3) -> Weights,
    ) {
        let widest = rings.iter().map(|ring| ring[1].max(ring[2])).fold(0.0, f32::max);
        let sides: usize = if widest > 5.0 { 14 } else { 8 };
        let (bottom, top) = (rings[0][0], rings[rings.len() - 1][0]);
        let mut rows = Vec::new();
        for &[height, depth, width, forward] in rings {
            let (first, count) = (self.shape.points.len(), if depth == 0.0 { 1 } else { sides });
            for side in 0..count {
                let round = Vec2::from_angle(TAU * side as f32 / sides as f32 - PI);
                let point = place.transform_point3(vec3(forward + round.x * depth, round.y * width, height));
                self.shape.points.push(point);
                self.weights.push(weigh(point));
            }
            rows.push((first, count, ((top - height) / (top - bottom)).clamp(0.0, 1.0)));
        }
        let corner = |(row, side): (usize, usize)| {
            let (first, count, down) = rows[row];
            (first + side % count, material.uv(Vec2::new(side as f32 / sides as f32, down)))
        };
        for (row, side) in (1..rows.len()).flat_map(|row| (0..sides).map(move |side| (row, side))) {
            let [a, b, c, d] =
                [(row - 1, side), (row - 1, side + 1), (row, side + 1), (row, side)].map(corner);
            for corners in [[a, b, c], [a, c, d]].into_iter().filter(|[a, b, c]| a.0 != b.0 && b.0 != c.0) {
                let (points, uvs) = (corners.map(|corner| corner.0), corners.map(|corner| corner.1));
                self.shape.faces.push(Face { points, uvs, slot: material.slot(), ..Face::default() });
            }
        }
    }

    pub(super) fn upright(
        &mut self,
        material: Material,
        y: f32,
        rings: &[Ring],
        weigh: impl Fn(Vec3) -> Weights,
    ) {
        self.revolve(material, Affine3A::from_translation(Vec3::Y * y), rings, weigh);
    }

    pub(super) fn ball(
        &mut self,
        material: Material,
        centre: [f32; 3],
        [depth, width, height]: [f32; 3],
        joint: Joint,
    ) {
        let steps = if width > 5.0 { 10 } else { 4 };
        let ring = |step: u8| {
            let round = Vec2::from_angle(PI * f32::from(step) / f32::from(steps));
            let girth = if step.is_multiple_of(steps) { 0.0 } else { round.y };
            [-round.x * height, girth * depth, girth * width, 0.0]
        };
        let rings: Vec<Ring> = (0..=steps).map(ring).collect();
        self.revolve(material, Affine3A::from_translation(centre.into()), &rings, on(joint));
    }

    /// The scaled mesh and its weights. Its origin is at the feet, as in HP1's characters, and the engine
    /// stands it on the floor.
    pub(super) fn finish(mut self, scale: f32) -> (Shape, Vec<Weights>) {
        for point in &mut self.shape.points {
            *point *= scale;
        }
        (self.shape, self.weights)
    }
}
