//! Sorts a view's draws of actors, and merges neighbours into instanced draws.

use std::ops::Range;

use wandwork_world::Style;
use wandwork_world::scene::Blend;

use crate::pipelines::PipelineKind;

/// The stages of drawing actors, in order. The level's blended surfaces are drawn just before the last stage.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DrawStage {
    Decals,
    Solid,
    Blended,
    Translucent,
}

impl DrawStage {
    pub(super) fn of(blend: Blend, style: Style) -> Self {
        match blend {
            Blend::Opaque | Blend::Masked => Self::Solid,
            _ if blend == Blend::Alpha || style == Style::Translucent => Self::Translucent,
            _ => Self::Blended,
        }
    }
}

/// Where a draw's vertices and instances are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum VertexSource {
    /// A mesh of the [`MeshStore`](super::MeshStore), with its own indices or with this view's depth-sorted ones.
    Mesh {
        number: usize,
        is_sorted: bool,
    },
    Decals,
    Sprites,
    Particles,
}

/// The state of a draw. Draws with equal batches differ only in their instances, and so can be merged.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Batch {
    pub kind: PipelineKind,
    pub blend: Blend,
    /// The texture's number in the [`TextureCache`](crate::textures::TextureCache).
    pub texture: usize,
    pub source: VertexSource,
    /// The start and the end of the draw's indices or vertices.
    pub elements: [u32; 2],
}

#[derive(Clone)]
pub(super) struct Draw {
    pub stage: DrawStage,
    /// The distance from the eye, or zero where the order does not matter.
    pub distance: f32,
    pub batch: Batch,
    pub instances: Range<u32>,
}

impl Draw {
    /// The sort key: the stage, and then the distance from far to near. Solid draws go instead by state, the
    /// dearest change first. A number that overflows its bits only keeps apart draws that could have been merged.
    fn rank(&self) -> u64 {
        let Batch { kind, blend, texture, source, elements } = self.batch;
        let mesh = if let VertexSource::Mesh { number, .. } = source { number } else { 0 };
        let parts = [
            (kind as u64, 4),
            (blend as u64, 3),
            (texture as u64, 16),
            (mesh as u64, 16),
            (elements[0].into(), 23),
        ];
        let within = match self.stage {
            DrawStage::Solid => {
                parts.iter().fold(0, |rank, (part, bits)| rank << bits | part & ((1 << bits) - 1))
            }
            _ => u64::from(!self.distance.to_bits()),
        };
        (self.stage as u64) << 62 | within
    }
}

/// Sorts the draws. `order` keeps the last frame's order, which is seldom far off and so is quick to sort again.
pub(super) fn sort(draws: &mut Vec<Draw>, order: &mut Vec<(u64, u32)>) {
    if order.len() != draws.len() {
        *order = (0..draws.len() as u32).map(|place| (0, place)).collect();
    }
    for (rank, place) in order.iter_mut() {
        *rank = draws[*place as usize].rank();
    }
    order.sort();
    *draws = order.iter().map(|&(_, place)| draws[place as usize].clone()).collect();
    // Translucent blending gives the same result in any order, so emitters with one batch are put in their buffer's
    // order, where they can be merged.
    let commute = |a: &Draw, b: &Draw| {
        (a.batch.source, a.batch.blend, a.stage) == (VertexSource::Particles, Blend::Translucent, b.stage)
            && a.batch == b.batch
    };
    for run in draws.chunk_by_mut(commute) {
        run.sort_unstable_by_key(|draw| draw.instances.start);
    }
}

/// Copies `items` into the order of the chosen draws, each of which names one item, and renumbers those draws to
/// match. Neighbouring draws can then be merged.
pub(super) fn in_their_order<T: Copy>(
    draws: &mut [Draw],
    items: &[T],
    is_chosen: impl Fn(VertexSource) -> bool,
) -> Vec<T> {
    let mut ordered = Vec::with_capacity(items.len());
    for (draw, place) in draws.iter_mut().filter(|draw| is_chosen(draw.batch.source)).zip(0..) {
        ordered.push(items[draw.instances.start as usize]);
        draw.instances = place..place + 1;
    }
    ordered
}

/// Merges neighbouring draws that have one batch and consecutive instances.
pub(super) fn join(draws: &mut Vec<Draw>) {
    draws.dedup_by(|next, last| {
        let follows =
            (last.stage, &last.batch, last.instances.end) == (next.stage, &next.batch, next.instances.start);
        if follows {
            last.instances.end = next.instances.end;
        }
        follows
    });
}
