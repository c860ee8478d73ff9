//! Line traces, which split the segment at each plane that it crosses.

use glam::{Vec3, Vec4, Vec4Swizzles};
use smallvec::SmallVec;

use super::{BACK, Bsp, FRONT, Hit, NONE, NodeMask, Space, TraceStep};

/// An end within this distance of a plane counts as lying on the same side as the other end. The margin is
/// retail's: see `docs/collision.md`.
const ON_PLANE: f32 = 0.001;

/// The far part of a split segment. It starts where the part before it ends.
struct FarSegment {
    end: Vec4,
    crossed: u32,
    node: u32,
    outside: bool,
}

/// Traces a line, and returns the hit before its back-off is applied.
pub(super) fn trace(
    bsp: &Bsp,
    space: impl Space,
    start: Vec3,
    end: Vec3,
    mask: NodeMask,
    observer: impl FnMut(TraceStep),
) -> Option<Hit> {
    let (time, crossed) = first_solid(bsp, space, start, end, mask, observer)?;
    let Some(node) = bsp.nodes.get(crossed as usize) else {
        return Some(Hit { time, normal: (start - end).normalize_or(Vec3::Z), node: None, hull: NONE });
    };
    let plane = space.plane(node.plane);
    let normal = if plane.distance(start) < 0.0 { -plane.normal } else { plane.normal };
    Some(Hit { time, normal, node: Some(crossed), hull: NONE })
}

/// Returns the time at which the line first enters solid, and the node that it last crossed.
#[inline]
pub(super) fn first_solid(
    bsp: &Bsp,
    space: impl Space,
    start: Vec3,
    end: Vec3,
    mask: NodeMask,
    mut observer: impl FnMut(TraceStep),
) -> Option<(f32, u32)> {
    let mut pending = SmallVec::<[FarSegment; 64]>::new();
    // Each end carries its time in W, so that one interpolation splits both.
    let (mut start, mut end) = (start.extend(0.0), end.extend(1.0));
    let (mut index, mut outside, mut crossed) = (0, bsp.model.root_outside, NONE);
    loop {
        while let Some(node) = bsp.nodes.get(index as usize) {
            let plane = space.plane(node.plane);
            let (d0, d1) = (plane.distance(start.xyz()), plane.distance(end.xyz()));
            observer(TraceStep::Node { node: index, distances: [d0, d1], support: 0.0, outside });
            let side = if d0 >= -ON_PLANE && d1 >= -ON_PLANE {
                FRONT
            } else if d0 <= ON_PLANE && d1 <= ON_PLANE {
                BACK
            } else {
                let (near, far) = if d0 > 0.0 { (FRONT, BACK) } else { (BACK, FRONT) };
                let outside = node.outside(far, outside, mask);
                pending.push(FarSegment { end, crossed: index, node: node.children[far], outside });
                end = start + (end - start) * (d0 / (d0 - d1));
                near
            };
            outside = node.outside(side, outside, mask);
            index = node.children[side];
        }
        if !outside {
            return Some((start.w, crossed));
        }
        let piece = pending.pop()?;
        start = end;
        end = piece.end;
        crossed = piece.crossed;
        index = piece.node;
        outside = piece.outside;
    }
}
