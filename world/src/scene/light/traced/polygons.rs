//! Reads the scene's polygons back from its triangles.

use std::ops::Range;

use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use crate::geometry::Bounds;
use crate::scene::batches::Batch;
use crate::scene::{Scene, TextureLayer};
use crate::stored::PolyFlags;

/// A surface with more polygons than this is one chart, since finding which of them touch takes their number squared.
const MOST_TO_GROUP: usize = 512;

/// The mean colour of each layer of each texture set.
pub(super) type Albedos = Vec<Vec<Vec3>>;

pub(super) fn albedos(scene: &Scene) -> Albedos {
    scene
        .texture_sets
        .iter()
        .map(|set| set.layers.par_iter().map(TextureLayer::mean_colour).collect())
        .collect()
}

/// A polygon of the scene, in the world.
pub(super) struct Polygon {
    pub vertices: Range<usize>,
    pub corners: Vec<Vec3>,
    pub normal: Vec3,
    pub albedo: Vec3,
    pub material: u32,
    pub is_unlit: bool,
}

impl Polygon {
    /// A batch's polygons. A mover's are placed where it was lit.
    pub(super) fn all_in(scene: &Scene, batch: &Batch, albedos: &Albedos) -> impl Iterator<Item = Self> {
        let mover = batch.mover.map(|mover| scene.light.movers[mover as usize].source);
        let to_world = mover.map_or(Affine3A::IDENTITY, |mover| mover.lit_at.to_world());
        let triangles =
            scene.indices()[batch.indices.start as usize..batch.indices.end as usize].as_chunks::<3>().0;
        // Each polygon is a fan round its first vertex.
        triangles.chunk_by(|a, b| a[0] == b[0]).filter_map(move |fan| {
            let vertices = fan[0][0] as usize..fan[0][0] as usize + fan.len() + 2;
            let own = &scene.vertices()[vertices.clone()];
            let material = scene.materials()[own[0].material as usize];
            let corners: Vec<Vec3> =
                own.iter().map(|vertex| to_world.transform_point3(vertex.position)).collect();
            let area: Vec3 =
                corners.windows(2).map(|ends| (ends[0] - corners[0]).cross(ends[1] - corners[0])).sum();
            Some(Self {
                vertices,
                corners,
                normal: area.try_normalize()?,
                albedo: albedos[batch.state.texture_set as usize][material.layer as usize],
                material: own[0].material,
                is_unlit: material.flags & PolyFlags::UNLIT.bits() != 0,
            })
        })
    }
}

/// Splits a surface's polygons into groups whose boxes touch.
pub(super) fn touching(polygons: Vec<Polygon>) -> impl Iterator<Item = Vec<Polygon>> {
    let is_one = polygons.len() > MOST_TO_GROUP;
    let with_bounds = |polygon: Polygon| Some((Bounds::around(polygon.corners.iter().copied())?, polygon));
    let mut left: Vec<(Bounds, Polygon)> = polygons.into_iter().filter_map(with_bounds).collect();
    std::iter::from_fn(move || {
        let mut group = vec![left.pop()?];
        let mut next = 0;
        while let Some(&(Bounds { min, max }, _)) = group.get(next) {
            let touches = |other: &Bounds| {
                is_one || other.min.cmple(max + 1.0).all() && other.max.cmpge(min - 1.0).all()
            };
            group.extend(left.extract_if(.., |(other, _)| touches(other)));
            next += 1;
        }
        Some(group.into_iter().map(|(_, polygon)| polygon).collect())
    })
}
