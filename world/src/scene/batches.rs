//! Sorts the triangles of polygons' sides into runs that are drawn alike.

use std::ops::Range;

use super::faces::Faces;
use super::light::LightPlan;
use super::openings::Opening;
use super::order::BlendOrder;
use super::sides::{Batch, Side, Sides};
use super::textures::Textures;
use super::visibility::Portals;
use super::{Material, SceneSource, Vertex};

/// Smaller batches cull more tightly, but leave more gaps between the ranges that are drawn.
const POLYGONS_PER_BATCH: usize = 128;

pub(super) struct Geometry {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub materials: Vec<Material>,
    /// Sorted by mover and state.
    pub solid: Vec<Batch>,
    /// A polygon each: the level's, as `order` numbers them, and then the movers'.
    pub blended: Vec<Batch>,
    pub order: BlendOrder,
    pub portals: Portals,
    pub openings: Vec<Opening>,
}

impl Geometry {
    pub(super) fn new(
        source: &SceneSource,
        faces: &Faces,
        light: &LightPlan,
        textures: &mut Textures,
    ) -> Self {
        let Sides { materials, vertices, sides, openings, portals } =
            Sides::new(source, faces, light, textures);
        let (solid, blended): (Vec<&Side>, Vec<&Side>) =
            sides.iter().partition(|side| side.batch.state.blend.is_solid());
        let mut indices = Vec::with_capacity(sides.iter().map(|side| (side.vertices.len() - 2) * 3).sum());
        let in_tree = blended.iter().filter(|side| side.batch.mover.is_none()).map(|side| side.tree_node);
        Self {
            order: BlendOrder::new(source.bsp.model(), &faces.tree_order, in_tree),
            solid: solid_batches(solid, &mut indices),
            blended: blended.iter().map(|side| batch(&[side], &mut indices)).collect(),
            vertices,
            indices,
            materials,
            portals,
            openings,
        }
    }
}

fn solid_batches(sides: Vec<&Side>, indices: &mut Vec<u32>) -> Vec<Batch> {
    // Within a group they keep the tree's order, which keeps each batch in one place.
    let mut groups = std::collections::BTreeMap::<_, Vec<&Side>>::new();
    let key = |side: &Side| (side.batch.mover, side.batch.state, side.batch.zone, side.batch.moving_layer);
    for run in sides.chunk_by(|a, b| key(a) == key(b)) {
        groups.entry(key(run[0])).or_default().extend(run);
    }
    groups
        .values()
        .flat_map(|sides| sides.chunks(POLYGONS_PER_BATCH))
        .map(|sides| batch(sides, indices))
        .collect()
}

fn batch(sides: &[&Side], indices: &mut Vec<u32>) -> Batch {
    let (start, mut batch) = (indices.len() as u32, sides[0].batch.clone());
    for side in sides {
        let Range { start: first, end } = side.vertices;
        indices.extend((first + 2..end).flat_map(|last| [first, last - 1, last]));
        batch.bounds = batch.bounds.union(side.batch.bounds);
    }
    Batch { indices: start..indices.len() as u32, ..batch }
}
