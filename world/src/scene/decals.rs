//! Cuts decals to the polygons that they lie on.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use smallvec::{SmallVec, smallvec};

use super::Scene;
use super::coplanar::{Outline, in_front};
use crate::Decal;
use crate::collision::{BACK, FRONT};
use crate::geometry::Plane;
use crate::stored::PolyFlags;

/// A decal floats this many units off its surface.
const LIFT: f32 = 1.0;
/// For a decal that spreads: how far off its plane it reaches, and the least cosine between its normal and a
/// surface's. Both are retail's, for `MultiDecalLevel`.
const SPREAD: (f32, f32) = (50.0, 0.7);
/// The same two limits as [`SPREAD`], for a decal that keeps to its plane.
const COPLANAR: (f32, f32) = (1.5, 0.99);
const TAKES_NO_DECALS: PolyFlags =
    PolyFlags::INVISIBLE.union(PolyFlags::MIRROR).union(PolyFlags::PORTAL).union(PolyFlags::BACKDROP);

/// A corner of a decal's triangle, as a GPU reads it.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct DecalVertex {
    /// The position in the world.
    pub position: Vec3,
    /// The texture coordinates, in `0..=1`.
    pub uv: Vec2,
    /// The grey that multiplies the texture.
    pub tint: f32,
}

impl Scene {
    /// Clips a decal to the level's polygons and appends the triangles, which may face either way.
    pub fn clip_decal(&self, decal: &Decal, vertices: &mut Vec<DecalVertex>) {
        let Some(normal) = decal.normal.try_normalize().filter(|_| decal.size > 0.0) else { return };
        let across = decal.direction.reject_from_normalized(normal).try_normalize();
        let across = across.unwrap_or_else(|| normal.any_orthonormal_vector());
        let (down, half) = (normal.cross(across), decal.size / 2.0);
        let mut add = |outline: &[Vec3], lift: Vec3| {
            let fan = (2..outline.len()).flat_map(|last| [0, last - 1, last]);
            vertices.extend(fan.map(|corner| {
                let offset = outline[corner] - decal.location;
                let uv = Vec2::new(offset.dot(across), offset.dot(down)) / decal.size + 0.5;
                DecalVertex { position: outline[corner] + lift * LIFT, uv, tint: decal.tint.clamp(0.0, 1.0) }
            }));
        };
        let (depth, least_cosine) = if decal.spreads { SPREAD } else { COPLANAR };
        let reaches = [across * half, down * half, normal * depth];
        let sides = reaches
            .map(|reach| [reach, -reach].map(|out| Plane::through(decal.location + out, -out.normalize())));

        let (model, mut is_laid) = (self.bsp.model(), false);
        let mut pending: SmallVec<[i32; 32]> = smallvec![0];
        while let Some(index) = pending.pop() {
            let Some(node) = model.nodes.get(index as usize) else { continue };
            let distance = node.plane.distance(decal.location);
            let reach: f32 = reaches.iter().map(|reach| reach.dot(node.plane.normal).abs()).sum();
            if distance > -reach {
                pending.push(node.children[FRONT]);
            }
            if distance < reach {
                pending.push(node.children[BACK]);
            }
            if distance.abs() > reach {
                continue;
            }
            for (_, node) in model.coplanar_chain(index as usize) {
                if node.vertex_count >= 3 && node.plane.normal.dot(normal) > least_cosine {
                    let whole: Outline = model.polygon(node).collect();
                    let outline =
                        sides.as_flattened().iter().fold(whole, |kept, &side| in_front(&kept, side));
                    is_laid |= outline.len() >= 3;
                    if !model.surfaces[node.surface as usize].flags.intersects(TAKES_NO_DECALS) {
                        add(&outline, node.plane.normal);
                    }
                }
            }
        }
        if !is_laid {
            add(
                &[across + down, across - down, -across - down, down - across]
                    .map(|to| decal.location + to * half),
                normal,
            );
        }
    }
}
