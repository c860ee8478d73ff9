//! Cuts decals to the polygons that they lie on.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3};
use smallvec::{SmallVec, smallvec};
use wandwork_package::portable;

use super::coplanar::{Outline, in_front};
use super::faces::Faces;
use super::{DrawList, Scene};
use crate::Decal;
use crate::collision::{BACK, FRONT, Placement};
use crate::geometry::{Bounds, Plane};
use crate::stored::PolyFlags;

/// A decal floats this many units off its surface.
const LIFT: f32 = 1.0;
/// For a decal that spreads: how far off its plane it reaches, and the least cosine between its normal and a
/// surface's. Both are retail's, for `MultiDecalLevel`.
const SPREAD: (f32, f32) = (50.0, 0.7);
/// The same two limits as [`SPREAD`], for a decal that keeps to its plane.
const COPLANAR: (f32, f32) = (1.5, 0.99);
/// A mover is drawn between two ticks, and a decal in the plane of the later one. So a decal that lies on nothing looks
/// this far for a mover, which allows for 1,920 units a second at 60 Hz.
const MOVER_LAG: f32 = 32.0;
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

/// The polygons of a mover that take decals, in its brush's space.
#[derive(Default)]
pub(super) struct MoverFaces {
    bounds: Option<Bounds>,
    /// Each polygon's normal and corners.
    polygons: Vec<(Vec3, Vec<Vec3>)>,
}

impl MoverFaces {
    pub(super) fn collect(faces: &Faces, movers: usize) -> Vec<Self> {
        let mut all: Vec<Self> = std::iter::repeat_with(Self::default).take(movers).collect();
        // The movers' faces come last.
        let first = faces.faces.partition_point(|face| faces.surface(face).mover.is_none());
        for face in &faces.faces[first..] {
            let surface = faces.surface(face);
            if let Some(mover) = surface.mover.filter(|_| !surface.flags.intersects(TAKES_NO_DECALS)) {
                all[mover as usize].polygons.push((face.normal, faces.corners(face).to_vec()));
            }
        }
        for mover in &mut all {
            mover.bounds = Bounds::around(mover.polygons.iter().flat_map(|(_, corners)| corners).copied());
        }
        all
    }
}

struct PlacedMover<'a> {
    faces: &'a MoverFaces,
    to_world: Affine3A,
    /// The centre and half the size of the box around it, in the world.
    centre: Vec3,
    extent: Vec3,
}

/// Cuts decals to a level, and to the movers that one view sees.
pub struct DecalClipper<'a> {
    scene: &'a Scene,
    movers: SmallVec<[PlacedMover<'a>; 8]>,
}

/// The box within which a decal falls on polygons.
struct DecalBox<'a> {
    decal: &'a Decal,
    normal: Vec3,
    /// The directions of the texture's rows and columns.
    axes: [Vec3; 2],
    least_cosine: f32,
    /// From the centre to three of the sides.
    reaches: [Vec3; 3],
    /// The six sides, facing inward.
    sides: [[Plane; 2]; 3],
}

impl Scene {
    /// Prepares to cut decals for the view of `list`, with the movers at these placements.
    pub fn decal_clipper(&self, placements: &[Option<Placement>], list: &DrawList) -> DecalClipper<'_> {
        let seen =
            self.mover_faces.iter().zip(placements).zip(0..).filter(|&(_, number)| list.sees_mover(number));
        let placed = seen.filter_map(|((faces, placement), _)| {
            let (Bounds { min, max }, to_world) = (faces.bounds?, placement.as_ref()?.to_world());
            let (centre, extent) =
                (to_world.transform_point3(min.midpoint(max)), to_world.matrix3.abs() * ((max - min) / 2.0));
            Some(PlacedMover { faces, to_world, centre, extent })
        });
        DecalClipper { scene: self, movers: placed.collect() }
    }
}

impl DecalClipper<'_> {
    /// Clips a decal to the polygons that it lies on and appends the triangles, which may face either way.
    pub fn clip(&self, decal: &Decal, vertices: &mut Vec<DecalVertex>) {
        let (depth, least_cosine) = if decal.spreads { SPREAD } else { COPLANAR };
        let Some(within) = DecalBox::new(decal, depth, least_cosine) else { return };
        let is_laid = self.lay_on_level(&within, vertices) | self.lay_on_movers(&within, vertices);
        if !is_laid
            && depth < MOVER_LAG
            && let Some(deeper) = DecalBox::new(decal, MOVER_LAG, least_cosine)
        {
            self.lay_on_movers(&deeper, vertices);
        }
    }

    /// Returns whether the decal lies on any of the level's polygons, even one that does not show it.
    fn lay_on_level(&self, within: &DecalBox, vertices: &mut Vec<DecalVertex>) -> bool {
        let (model, mut is_laid) = (self.scene.bsp.model(), false);
        let mut pending: SmallVec<[i32; 32]> = smallvec![0];
        while let Some(index) = pending.pop() {
            let Some(node) = model.nodes.get(index as usize) else { continue };
            let distance = node.plane.distance(within.decal.location);
            let reach: f32 = within.reaches.iter().map(|reach| reach.dot(node.plane.normal).abs()).sum();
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
                if node.vertex_count >= 3 && within.falls_on(node.plane.normal) {
                    let outline = within.cut(model.polygon(node).collect());
                    is_laid |= outline.len() >= 3;
                    if !model.surfaces[node.surface as usize].flags.intersects(TAKES_NO_DECALS) {
                        within.add(&outline, node.plane.normal, vertices);
                    }
                }
            }
        }
        is_laid
    }

    /// Returns whether the decal lies on any mover.
    fn lay_on_movers(&self, within: &DecalBox, vertices: &mut Vec<DecalVertex>) -> bool {
        let (extent, before) = (within.reaches.iter().map(|reach| reach.abs()).sum::<Vec3>(), vertices.len());
        let is_near = |mover: &&PlacedMover| {
            (mover.centre - within.decal.location).abs().cmple(mover.extent + extent).all()
        };
        for PlacedMover { faces, to_world, .. } in self.movers.iter().filter(is_near) {
            let turn_normal = portable::inverse(*to_world).matrix3.transpose();
            for (normal, corners) in &faces.polygons {
                let normal = (turn_normal * *normal).normalize_or_zero();
                if within.falls_on(normal) {
                    let whole = corners.iter().map(|&corner| to_world.transform_point3(corner)).collect();
                    within.add(&within.cut(whole), normal, vertices);
                }
            }
        }
        vertices.len() > before
    }
}

impl<'a> DecalBox<'a> {
    fn new(decal: &'a Decal, depth: f32, least_cosine: f32) -> Option<Self> {
        let normal = decal.normal.try_normalize().filter(|_| decal.size > 0.0)?;
        let across = decal.direction.reject_from_normalized(normal).try_normalize();
        let across = across.unwrap_or_else(|| normal.any_orthonormal_vector());
        let (down, half) = (normal.cross(across), decal.size / 2.0);
        let reaches = [across * half, down * half, normal * depth];
        let sides = reaches
            .map(|reach| [reach, -reach].map(|out| Plane::through(decal.location + out, -out.normalize())));
        Some(Self { decal, normal, axes: [across, down], least_cosine, reaches, sides })
    }

    fn falls_on(&self, normal: Vec3) -> bool {
        normal.dot(self.normal) > self.least_cosine
    }

    fn cut(&self, whole: Outline) -> Outline {
        self.sides.as_flattened().iter().fold(whole, |kept, &side| in_front(&kept, side))
    }

    /// Appends the triangles of an outline, lifted along its normal.
    fn add(&self, outline: &[Vec3], normal: Vec3, vertices: &mut Vec<DecalVertex>) {
        let Decal { location, size, tint, .. } = *self.decal;
        let fan = (2..outline.len()).flat_map(|last| [0, last - 1, last]);
        vertices.extend(fan.map(|corner| {
            let uv = Vec2::from(self.axes.map(|axis| axis.dot(outline[corner] - location))) / size + 0.5;
            DecalVertex { position: outline[corner] + normal * LIFT, uv, tint: tint.clamp(0.0, 1.0) }
        }));
    }
}
