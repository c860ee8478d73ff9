//! Finds the polygon that a trace struck.

use glam::Vec3;
use wandwork_package::ObjectRef;
use wandwork_package::portable::Float;

use super::{Bsp, Hit, HullPlane};
use crate::stored::{Node, PolyFlags};

/// Normals whose dot product exceeds this face the same way.
const SAME_FACING_COSINE: f32 = 0.999;

/// The surface under a hit.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct HitSurface {
    /// An index into the model's surfaces.
    pub index: u32,
    /// The surface's own flags, without its texture's.
    pub flags: PolyFlags,
    /// The surface's texture, as a reference in the model's package.
    pub texture: ObjectRef,
    /// The index of the brush polygon that the surface came from. On a mover, that polygon's flags are the ones
    /// that count.
    pub brush_polygon: Option<u32>,
}

impl Bsp {
    /// The surface, among those in the plane that `hit` entered, that faces the hit and lies under `location`.
    ///
    /// A polygon that holds the point wins over one that misses it by less than `tolerance`.
    pub fn surface_at(&self, hit: &Hit, location: Vec3, tolerance: f32) -> Option<HitSurface> {
        let first = hit.node.or_else(|| self.face_behind_bounds(hit))?;
        let mut best: Option<(f32, &Node)> = None;
        for (_, node) in self.model.coplanar_chain(first as usize) {
            if node.vertex_count >= 3 && node.plane.normal.dot(hit.normal) > 0.0 {
                let miss = self.distance_outside(node, location);
                if miss <= tolerance && best.is_none_or(|(least, _)| miss < least) {
                    best = Some((miss, node));
                }
            }
        }
        let index = best?.1.surface as u32;
        let surface = &self.model.surfaces[index as usize];
        let brush_polygon = u32::try_from(surface.brush_polygon).ok();
        Some(HitSurface { index, flags: surface.flags, texture: surface.texture, brush_polygon })
    }

    /// Finds the hull's own node that faces the hit. A face toward +X or +Y is entered through the hull's bounds,
    /// so the hit names no node.
    fn face_behind_bounds(&self, hit: &Hit) -> Option<u32> {
        self.own_planes(hit.hull).find_map(|(plane, kind)| match kind {
            HullPlane::Node(node) if plane.normal.dot(hit.normal) > SAME_FACING_COSINE => Some(node),
            _ => None,
        })
    }

    /// How far `point` lies beyond the polygon's edge that it is farthest outside, or zero if it is within the
    /// polygon.
    fn distance_outside(&self, node: &Node, point: Vec3) -> f32 {
        let corners = self.model.polygon(node);
        let edges = corners.clone().zip(corners.cycle().skip(1));
        let beyond = edges.map(|(a, b)| (b - a).cross(node.plane.normal).normalize_or_zero().dot(point - a));
        beyond.fold(0.0, f32::at_least)
    }
}
