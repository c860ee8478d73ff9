//! Box sweeps and overlaps, which descend with the whole segment and clip it against hulls.

use glam::{Vec3, Vec3A};
use smallvec::SmallVec;

use super::hull::{Hull, plane_kind};
use super::{BACK, Bsp, FRONT, Hit, HullEntry, HullPlane, NONE, NodeMask, Space, TraceStep};
use crate::geometry::Plane;

/// The box counts as this much larger while descending, never while clipping.
const DESCENT_MARGIN: f32 = 1.1;
/// Entries later than this are not looked for. It exceeds 1 so that a move can end in the back-off.
const LATEST_ENTRY: f32 = 2.0;
/// Motion toward a plane below this counts as parallel to it.
const PARALLEL: f32 = 0.000_01;
/// Covers rounding where a bounding box stands in for the planes of a hull's bounds.
const ROUNDING: f32 = 0.125;

#[derive(Clone, Copy)]
struct Sweep {
    start: Vec3,
    end: Vec3,
    extent: Vec3,
}

/// What the descent meets.
enum Visit {
    Node(TraceStep),
    Hull { owner: u32, hull: u32 },
}

/// The hit before its back-off.
pub(super) fn trace(
    bsp: &Bsp,
    space: impl Space,
    start: Vec3,
    end: Vec3,
    extent: Vec3,
    mask: NodeMask,
    mut observer: impl FnMut(TraceStep),
) -> Option<Hit> {
    let sweep = Sweep { start, end, extent };
    let (min, max) = sweep.reach();
    let (mut best, mut best_time) = (None, LATEST_ENTRY);
    sweep.descend(bsp, space, mask, |visit| {
        match visit {
            Visit::Node(step) => observer(step),
            Visit::Hull { owner, hull: index } => {
                let hull = &bsp.hulls.list[index as usize];
                let near = space.may_touch(hull, min, max);
                let entry = if near { sweep.clip(bsp, space, hull, best_time) } else { None };
                observer(TraceStep::Hull { owner, entry });
                if let Some(entry) = entry {
                    (best, best_time) = (Some((entry, index)), entry.time);
                }
            }
        }
        // A later hull must be left after time 0 and before the best time.
        best_time > 0.0
    });
    best.map(|(entry, hull)| {
        let node = if let HullPlane::Node(node) = entry.kind { Some(node) } else { None };
        Hit { time: entry.time, normal: entry.plane.normal, node, hull }
    })
}

pub(super) fn overlaps(bsp: &Bsp, space: impl Space, centre: Vec3, extent: Vec3) -> bool {
    let sweep = Sweep { start: centre, end: centre, extent };
    let (min, max) = sweep.reach();
    let mut overlaps = false;
    sweep.descend(bsp, space, NodeMask::MOVEMENT, |visit| {
        if let Visit::Hull { hull, .. } = visit {
            let hull = &bsp.hulls.list[hull as usize];
            overlaps = space.may_touch(hull, min, max)
                && space
                    .all_planes(&bsp.hulls, hull, |plane, _| plane.distance(centre) < plane.support(extent));
        }
        !overlaps
    });
    overlaps
}

impl Sweep {
    /// A box around all that the sweep can touch before [`LATEST_ENTRY`].
    fn reach(&self) -> (Vec3A, Vec3A) {
        let start = Vec3A::from(self.start);
        let last = start + (Vec3A::from(self.end) - start) * LATEST_ENTRY;
        let margin = Vec3A::from(self.extent) + ROUNDING;
        (start.min(last) - margin, start.max(last) + margin)
    }

    /// Shows `visit` each node that the box comes near and each solid cell's hull, until it returns false.
    #[inline]
    fn descend(&self, bsp: &Bsp, space: impl Space, mask: NodeMask, mut visit: impl FnMut(Visit) -> bool) {
        if bsp.nodes.is_empty() {
            return;
        }
        // Nodes whose back is still to be visited, with the state there.
        let mut pending = SmallVec::<[(u32, bool); 64]>::new();
        let (mut index, mut outside) = (0, bsp.model.root_outside);
        loop {
            let mut node = &bsp.nodes[index as usize];
            let plane = space.plane(node.plane);
            let (d0, d1) = (plane.distance(self.start), plane.distance(self.end));
            let support = DESCENT_MARGIN * plane.support(self.extent);
            visit(Visit::Node(TraceStep::Node { node: index, distances: [d0, d1], support, outside }));

            let (mut side, other) =
                if d0 >= -support { (FRONT, d0 <= support || d1 <= support) } else { (BACK, d1 >= -support) };
            if other {
                pending.push((index << 1 | (side as u32 ^ 1), node.outside(side ^ 1, outside, mask)));
            }
            outside = node.outside(side, outside, mask);
            while node.children[side] == NONE {
                if !outside && node.hull != NONE && !visit(Visit::Hull { owner: index, hull: node.hull }) {
                    return;
                }
                let Some((branch, state)) = pending.pop() else { return };
                (index, side, outside) = (branch >> 1, branch as usize & 1, state);
                node = &bsp.nodes[index as usize];
            }
            index = node.children[side];
        }
    }

    /// Where the box enters the hull, if it does before `leave`.
    #[inline]
    fn clip(&self, bsp: &Bsp, space: impl Space, hull: &Hull, mut leave: f32) -> Option<HullEntry> {
        let (mut enter, mut entering) = (-1.0, (Plane::default(), NONE));
        let crosses = space.all_planes(&bsp.hulls, hull, |plane, source| {
            let (d0, d1) = (plane.distance(self.start), plane.distance(self.end));
            let support = plane.support(self.extent);
            let (gap, approach) = (d0 - support, d0 - d1);
            if approach > PARALLEL {
                // Partly in, with its centre still in front: it stops where it is.
                let gap = if -support <= gap && gap < 0.0 { 0.0 } else { gap };
                if gap / approach > enter {
                    (enter, entering) = (gap / approach, (plane, source));
                }
            } else if approach < -PARALLEL {
                leave = leave.min(gap / approach);
            } else if d0 > support && d1 > support {
                return false;
            }
            enter < leave
        });
        let (plane, source) = entering;
        (crosses && enter > -1.0 && leave > 0.0).then(|| HullEntry {
            time: enter,
            plane,
            kind: plane_kind(source),
        })
    }
}
