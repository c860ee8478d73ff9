//! Writes the vertices and triangles of polygons' sides, in batches that share a draw state.

use std::ops::Range;

use bytemuck::zeroed_vec;
use glam::Vec2;
use rayon::prelude::*;

use super::faces::Faces;
use super::light::LightPlan;
use super::openings::Opening;
use super::order::BlendOrder;
use super::sides::{BatchKey, Side, Sides};
use super::visibility::Portals;
use super::{DrawState, Material, SceneSource, Vertex};
use crate::geometry::Bounds;

/// Smaller batches cull more tightly, but leave more gaps between the ranges that are drawn.
const POLYGONS_PER_BATCH: usize = 128;

/// Triangles that are drawn alike and culled together.
#[derive(Debug, Clone)]
pub(super) struct Batch {
    pub mover: Option<u32>,
    pub state: DrawState,
    pub zone: u8,
    /// The texture's layer, if it is animated. Such a batch uses no other texture.
    pub animated_layer: Option<u32>,
    pub bounds: Bounds,
    pub indices: Range<u32>,
}

pub(super) struct Geometry {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub materials: Vec<Material>,
    /// The opaque and masked batches, sorted by mover and state.
    pub solid: Vec<Batch>,
    /// One batch for each blended polygon: first the level's, as `order` numbers them, and then the movers'.
    pub blended: Vec<Batch>,
    pub order: BlendOrder,
    pub portals: Portals,
    pub openings: Vec<Opening>,
}

impl Geometry {
    pub(super) fn new(source: &SceneSource, faces: &Faces, light: &LightPlan, sides: Sides) -> Self {
        let mut groups: Vec<_> = sides.solid.iter().collect();
        groups.sort_by_key(|&(key, _)| key);
        // Within a group, sides keep the tree's order, so that each batch covers a compact part of the level.
        let solid =
            groups.iter().flat_map(|&(key, all)| all.chunks(POLYGONS_PER_BATCH).map(|run| (*key, run)));
        let blended = sides.blended.iter().map(|(key, side)| (*key, std::slice::from_ref(side)));
        let in_tree = sides.blended.iter().filter(|(key, _)| key.mover.is_none());
        let tree_nodes = in_tree.map(|(_, side)| faces.faces[side.face as usize].tree_node);
        let order = BlendOrder::new(source.bsp.model(), &faces.tree_order, tree_nodes);
        let (mut solid, vertices, indices) =
            Writer { source, faces, light, sides: &sides }.write_all(solid.chain(blended).collect());
        let blended = solid.split_off(solid.len() - sides.blended.len());
        let Sides { materials, openings, portals, .. } = sides;
        Self { vertices, indices, materials, solid, blended, order, portals, openings }
    }
}

struct Writer<'a> {
    source: &'a SceneSource,
    faces: &'a Faces,
    light: &'a LightPlan,
    sides: &'a Sides,
}

/// One batch's part of the scene's vertex and index lists.
struct BatchSlices<'a> {
    first_vertex: u32,
    first_index: u32,
    vertices: &'a mut [Vertex],
    indices: &'a mut [u32],
}

impl Writer<'_> {
    fn write_all(&self, runs: Vec<(BatchKey, &[Side])>) -> (Vec<Batch>, Vec<Vertex>, Vec<u32>) {
        let size = |&(_, run): &(BatchKey, &[Side])| {
            let corners: usize = run.iter().map(|&side| self.sides.corners(self.faces, side).len()).sum();
            [corners, 3 * (corners - 2 * run.len())]
        };
        let sizes: Vec<_> = runs.iter().map(size).collect();
        let total = |list: usize| sizes.iter().map(|size| size[list]).sum();
        let (mut vertices, mut indices) = (zeroed_vec(total(0)), zeroed_vec(total(1)));
        let (mut rest, mut next) = ((&mut vertices[..], &mut indices[..]), [0; 2]);
        let take_slices = |&[vertex_count, index_count]: &[usize; 2]| {
            let (vertices, indices) =
                (rest.0.split_off_mut(..vertex_count)?, rest.1.split_off_mut(..index_count)?);
            let [first_vertex, first_index] = next;
            next = [first_vertex + vertex_count as u32, first_index + index_count as u32];
            Some(BatchSlices { first_vertex, first_index, vertices, indices })
        };
        let all_slices: Vec<_> = sizes.iter().map_while(take_slices).collect();
        let batches = runs
            .into_par_iter()
            .zip(all_slices)
            .map(|((key, run), slices)| self.write(key, run, slices))
            .collect();
        (batches, vertices, indices)
    }

    fn write(
        &self,
        BatchKey { mover, state, zone, animated_layer }: BatchKey,
        run: &[Side],
        slices: BatchSlices,
    ) -> Batch {
        let indices = slices.first_index..slices.first_index + slices.indices.len() as u32;
        let (mut triangles, mut start) = (slices.indices.as_chunks_mut().0.iter_mut(), 0);
        for &side in run {
            let face = &self.faces.faces[side.face as usize];
            let corners = self.sides.corners(self.faces, side);
            let surface = self.faces.surface(face);
            let light = self.light.mapping(face.surface, self.source.zone(zone).ambient);
            let own = &mut slices.vertices[start..][..corners.len()];
            for (vertex, &position) in own.iter_mut().zip(corners) {
                let texels = Vec2::from_array(surface.axes.map(|axis| axis.dot(position - surface.base)));
                let (lumels, page) = light.map_or((Vec2::ZERO, 0), |light| (light.at(texels), light.page));
                let (pan, material) = (surface.pan, side.material);
                *vertex = Vertex { position, texels, pan, lumels, material, page, zone: zone.into() };
            }
            if side.is_back {
                own.reverse();
            }
            let first = slices.first_vertex + start as u32;
            for (last, triangle) in (first + 2..first + corners.len() as u32).zip(&mut triangles) {
                *triangle = [first, last - 1, last];
            }
            start += corners.len();
        }
        let bounds =
            Bounds::around(slices.vertices.iter().map(|vertex| vertex.position)).expect("a side has corners");
        Batch { mover, state, zone, animated_layer, bounds, indices }
    }
}
