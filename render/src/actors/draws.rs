//! The order of a view's draws of actors, and the joining of those that are alike.

use std::ops::Range;

use wandwork_world::Style;
use wandwork_world::scene::Blend;

use crate::pipelines::PipelineKind;

/// When a draw comes, in order. The level's blended surfaces come before the last.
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
    /// One of the store's, with its own indices or this view's sorted ones.
    Mesh {
        number: usize,
        is_sorted: bool,
    },
    Decals,
    Sprites,
    Particles,
}

/// Draws that are equal in this differ only in their instances.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Batch {
    pub kind: PipelineKind,
    pub blend: Blend,
    /// Of the studio's textures.
    pub texture: usize,
    pub source: VertexSource,
    /// Where its indices or vertices start and end.
    pub elements: [u32; 2],
}

#[derive(Clone)]
pub(super) struct Draw {
    pub stage: DrawStage,
    /// From the eye. Zero where order does not matter.
    pub distance: f32,
    pub batch: Batch,
    pub instances: Range<u32>,
}

impl Draw {
    /// By stage, and then from far to near, or for solid ones by what is dearest to change. A number too large for
    /// its bits only parts draws that could have been joined.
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

/// `order` is the last frame's, which is seldom far off, and so is quick to sort again.
pub(super) fn sort(draws: &mut Vec<Draw>, order: &mut Vec<(u64, u32)>) {
    if order.len() != draws.len() {
        *order = (0..draws.len() as u32).map(|place| (0, place)).collect();
    }
    for (rank, place) in order.iter_mut() {
        *rank = draws[*place as usize].rank();
    }
    order.sort();
    *draws = order.iter().map(|&(_, place)| draws[place as usize].clone()).collect();
    // Translucent layers give the same in any order, so like emitters take that of their buffer, to be joined.
    let commute = |a: &Draw, b: &Draw| {
        (a.batch.source, a.batch.blend, a.stage) == (VertexSource::Particles, Blend::Translucent, b.stage)
            && a.batch == b.batch
    };
    for run in draws.chunk_by_mut(commute) {
        run.sort_unstable_by_key(|draw| draw.instances.start);
    }
}

/// Lists the one item that each chosen draw names, and renumbers the draws to match, so that neighbours can be joined.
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
