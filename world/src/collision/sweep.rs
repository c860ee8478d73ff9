//! Box sweeps and overlaps, which descend with the whole segment and clip it against hulls.

use glam::{Vec3, Vec3A, Vec4};
use smallvec::SmallVec;

use super::hull::{Hull, plane_kind};
use super::lean::{Corners, EMPTY, Fork, LEAF};
use super::{
    BACK, BACK_OFF, Bsp, FRONT, Hit, HullEntry, HullPlane, NONE, NodeMask, Space, TraceStep, TreeNode, quads,
};
use crate::geometry::Plane;

/// The box counts as this much larger while descending, never while clipping.
const DESCENT_MARGIN: f32 = 1.1;
/// Entries later than this are not looked for. It exceeds 1 so that a move can end in the back-off.
const LATEST_ENTRY: f32 = 2.0;
/// Motion toward a plane below this counts as parallel to it.
pub(super) const PARALLEL: f32 = 0.000_01;
/// Covers rounding where a bounding box stands in for the planes of a hull's bounds.
const ROUNDING: f32 = 0.125;

#[derive(Clone, Copy)]
struct Sweep {
    start: Vec3,
    end: Vec3,
    extent: Vec3,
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
    let mut descent = Descent::new(bsp, mask);
    // A later hull must be left after time 0 and before the best time.
    while best_time > 0.0
        && let Some(owner) = descent.next_solid(&sweep, space, &mut observer)
    {
        let index = bsp.nodes[owner as usize].hull;
        let hull = &bsp.hulls.list[index as usize];
        let entry =
            if space.may_touch(hull, min, max) { sweep.clip(bsp, space, hull, best_time) } else { None };
        observer(TraceStep::Hull { owner, entry });
        if let Some(entry) = entry {
            (best, best_time) = (Some((entry, index)), entry.time);
        }
    }
    best.map(hit)
}

fn hit((entry, hull): (HullEntry, u32)) -> Hit {
    let node = if let HullPlane::Node(node) = entry.kind { Some(node) } else { None };
    Hit { time: entry.time, normal: entry.plane.normal, node, hull }
}

/// The box that a lean tree must serve for a sweep, or `None` if it is no sweep of a proper box.
///
/// A hull outside that box is entered after the end and its back-off, if at all, which is no hit.
#[inline]
pub(super) fn needs(start: Vec3, end: Vec3, extent: Vec3) -> Option<Corners> {
    let [start, end, extent] = [start, end, extent].map(Vec3A::from);
    let margin = extent * DESCENT_MARGIN + (BACK_OFF + ROUNDING);
    (extent.cmpgt(Vec3A::ZERO).all() && (start + end).is_finite())
        .then(|| [start.min(end) - margin, start.max(end) + margin])
}

/// As [`trace`] through a level for movement, and backed off.
#[inline]
pub(super) fn trace_lean(
    bsp: &Bsp,
    (forks, root): (&[Fork], u32),
    start: Vec3,
    end: Vec3,
    extent: Vec3,
    needed: Corners,
) -> Option<Hit> {
    let sweep = Sweep { start, end, extent };
    let lanes = Lanes::new(&sweep);
    let (mut best, mut best_time) = (None, LATEST_ENTRY);
    let (mut pending, mut next) = (SmallVec::<[u32; 32]>::new(), Some(root));
    while let Some(mut at) = next {
        while let Some(&Fork { plane, children }) = forks.get(at as usize) {
            let ([d0, _], support, straddles) = lanes.measure(plane);
            at = if straddles {
                let first = usize::from(d0 >= -support);
                pending.push(children[first ^ 1]);
                children[first]
            } else if d0 >= 0.0 {
                children[FRONT]
            } else {
                std::hint::cold_path();
                children[BACK]
            };
        }
        let index = at & !LEAF;
        if at != EMPTY
            && bsp.hull_meets(index, needed)
            && let Some((time, plane)) = quads::clip(bsp.hulls.quads(index), start, end, extent, best_time)
        {
            (best, best_time) = (Some((index, plane)), time);
        }
        next = pending.pop().filter(|_| best_time > 0.0);
    }
    let (hull, (plane, kind)) = best.map(|(hull, plane)| (hull, bsp.hulls.numbered_plane(hull, plane)))?;
    hit((HullEntry { time: best_time, plane, kind }, hull)).backed_off(start.distance(end))
}

pub(super) fn overlaps(bsp: &Bsp, space: impl Space, centre: Vec3, extent: Vec3) -> bool {
    let sweep = Sweep { start: centre, end: centre, extent };
    let (min, max) = sweep.reach();
    let mut descent = Descent::new(bsp, NodeMask::MOVEMENT);
    while let Some(owner) = descent.next_solid(&sweep, space, &mut |_| {}) {
        let hull = &bsp.hulls.list[bsp.nodes[owner as usize].hull as usize];
        let reaches_behind = |plane: Plane, _| plane.distance(centre) < plane.support(extent);
        if space.may_touch(hull, min, max) && space.all_planes(&bsp.hulls, hull, reaches_behind) {
            return true;
        }
    }
    false
}

/// One side of a node.
#[derive(Clone, Copy)]
struct Branch {
    child: u32,
    parent: u32,
    outside: bool,
}

/// A walk over every branch that a sweep comes near.
struct Descent<'a> {
    nodes: &'a [TreeNode],
    mask: NodeMask,
    pending: SmallVec<[Branch; 32]>,
}

impl<'a> Descent<'a> {
    #[inline]
    fn new(bsp: &'a Bsp, mask: NodeMask) -> Self {
        let mut descent = Self { nodes: &bsp.nodes, mask, pending: SmallVec::new() };
        descent.pending.push(Branch { child: 0, parent: NONE, outside: bsp.model.root_outside });
        descent
    }

    /// The node that owns the hull of the next solid cell.
    #[inline]
    fn next_solid(
        &mut self,
        sweep: &Sweep,
        space: impl Space,
        observer: &mut impl FnMut(TraceStep),
    ) -> Option<u32> {
        let lanes = Lanes::new(sweep);
        loop {
            let mut at = self.pending.pop()?;
            while let Some(node) = self.nodes.get(at.child as usize) {
                let (index, outside) = (at.child, at.outside);
                let (distances @ [d0, _], support, straddles) = lanes.measure(space.plane(node.plane));
                observer(TraceStep::Node { node: index, distances, support, outside });
                let branch = |side| Branch {
                    child: node.children[side],
                    parent: index,
                    outside: node.outside(side, outside, self.mask),
                };
                at = if straddles {
                    let first = if d0 >= -support { FRONT } else { BACK };
                    self.pending.push(branch(first ^ 1));
                    branch(first)
                } else if d0 >= 0.0 {
                    branch(FRONT)
                } else {
                    // This keeps the choice a jump, so that the next node is fetched before this one is measured.
                    std::hint::cold_path();
                    branch(BACK)
                };
            }
            if !at.outside && self.nodes.get(at.parent as usize).is_some_and(|parent| parent.hull != NONE) {
                return Some(at.parent);
            }
        }
    }
}

/// A sweep's start and end, twice over, and its extent: a vector for each axis.
struct Lanes {
    ends: [Vec4; 3],
    extent: [Vec4; 3],
}

impl Lanes {
    #[inline]
    fn new(Sweep { start, end, extent }: &Sweep) -> Self {
        Self {
            ends: [0, 1, 2].map(|axis| Vec4::new(start[axis], end[axis], start[axis], end[axis])),
            extent: extent.to_array().map(Vec4::splat),
        }
    }

    /// The distances of the ends from a plane, the support with its margin, and whether both sides are near.
    #[inline]
    fn measure(&self, plane: Plane) -> ([f32; 2], f32, bool) {
        let [x, y, z] = plane.normal.to_array().map(Vec4::splat);
        let distances = x * self.ends[0] + y * self.ends[1] + z * self.ends[2] - plane.w;
        let support =
            (x.abs() * self.extent[0] + y.abs() * self.extent[1] + z.abs() * self.extent[2]) * DESCENT_MARGIN;
        let near = (distances * Vec4::new(1.0, 1.0, -1.0, -1.0)).cmple(support).bitmask();
        // Its bits are the values of `near` with an end toward the back (1, 2) and one toward the front (4, 8).
        // Two tests would be two branches that cannot be predicted.
        const BOTH: u32 = 0b1110_1110_1110_0000;
        ([distances.x, distances.y], support.x, BOTH >> near & 1 == 1)
    }
}

impl Sweep {
    /// A box around all that the sweep can touch before [`LATEST_ENTRY`].
    fn reach(&self) -> (Vec3A, Vec3A) {
        let start = Vec3A::from(self.start);
        let last = start + (Vec3A::from(self.end) - start) * LATEST_ENTRY;
        let margin = Vec3A::from(self.extent) + ROUNDING;
        (start.min(last) - margin, start.max(last) + margin)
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
