//! Box sweeps and overlaps, which descend with the whole segment and clip it against hulls.

use glam::{Vec3, Vec3A};
use smallvec::SmallVec;
use wandwork_package::portable::Float;

use super::lanes::SweepLanes;
use super::pruned::SimdBounds;
use super::{BACK, Bsp, FRONT, Hit, HullEntry, HullPlane, NONE, NodeMask, Space, TraceStep, TreeNode};
use crate::geometry::Plane;

/// A sweep looks for no entry later than this time. It exceeds 1 because the back-off can bring such an entry
/// within the move.
pub(super) const LATEST_ENTRY: f32 = 2.0;
/// A sweep that nears a plane by less than this distance counts as parallel to it.
pub(super) const PARALLEL: f32 = 0.000_01;
/// This margin allows for rounding where a bounding box stands in for the planes of a hull's bounds.
pub(super) const ROUNDING: f32 = 0.125;

#[derive(Clone, Copy)]
struct Sweep {
    start: Vec3,
    end: Vec3,
    extent: Vec3,
}

/// Sweeps a box, and returns the hit before its back-off is applied.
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
    let reach = sweep.reach();
    let (mut best, mut best_time) = (None, LATEST_ENTRY);
    let mut descent = Descent::new(bsp, mask);
    // Once a hull is entered at time 0 or earlier, no other hull can give an earlier hit.
    while best_time > 0.0
        && let Some(owner) = descent.next_solid(&sweep, space, &mut observer)
    {
        let index = bsp.nodes[owner as usize].hull;
        let hull = &bsp.hulls.list[index as usize];
        let entry =
            if space.may_touch(hull, reach) { sweep.clip(bsp, space, index, best_time) } else { None };
        observer(TraceStep::Hull { owner, entry });
        if let Some(entry) = entry {
            best = Some((entry, index));
            best_time = entry.time;
        }
    }
    best.map(hit)
}

#[inline]
pub(super) fn hit((entry, hull): (HullEntry, u32)) -> Hit {
    let node = if let HullPlane::Node(node) = entry.kind { Some(node) } else { None };
    Hit { time: entry.time, normal: entry.plane.normal, node, hull }
}

pub(super) fn overlaps(bsp: &Bsp, space: impl Space, centre: Vec3, extent: Vec3) -> bool {
    let sweep = Sweep { start: centre, end: centre, extent };
    let reach = sweep.reach();
    let mut descent = Descent::new(bsp, NodeMask::MOVEMENT);
    while let Some(owner) = descent.next_solid(&sweep, space, &mut |_| {}) {
        let hull = bsp.nodes[owner as usize].hull;
        let reaches_behind = |plane: Plane, _| plane.distance(centre) < plane.support(extent);
        if space.may_touch(&bsp.hulls.list[hull as usize], reach)
            && space.all_planes(bsp, hull, reaches_behind)
        {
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

    /// Returns the node that owns the hull of the next solid cell that the sweep comes near.
    #[inline]
    fn next_solid(
        &mut self,
        sweep: &Sweep,
        space: impl Space,
        observer: &mut impl FnMut(TraceStep),
    ) -> Option<u32> {
        let lanes = SweepLanes::new([sweep.start, sweep.end, sweep.extent].map(Vec3A::from));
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

impl Sweep {
    /// A box around all that the sweep can touch before [`LATEST_ENTRY`].
    fn reach(&self) -> SimdBounds {
        let start = Vec3A::from(self.start);
        let last = start + (Vec3A::from(self.end) - start) * LATEST_ENTRY;
        let margin = Vec3A::from(self.extent) + ROUNDING;
        [start.min(last) - margin, start.max(last) + margin]
    }

    /// Returns where the box enters the hull, if it does before the time `leave`.
    #[inline]
    fn clip(&self, bsp: &Bsp, space: impl Space, hull: u32, mut leave: f32) -> Option<HullEntry> {
        let (mut enter, mut entering) = (-1.0, (Plane::default(), HullPlane::Bounds));
        let crosses = space.all_planes(bsp, hull, |plane, kind| {
            let (d0, d1) = (plane.distance(self.start), plane.distance(self.end));
            let support = plane.support(self.extent);
            let (gap, approach) = (d0 - support, d0 - d1);
            if approach > PARALLEL {
                // A box that overlaps the plane, with its centre still in front, stops where it is.
                let gap = if -support <= gap && gap < 0.0 { 0.0 } else { gap };
                if gap / approach > enter {
                    enter = gap / approach;
                    entering = (plane, kind);
                }
            } else if approach < -PARALLEL {
                leave = leave.at_most(gap / approach);
            } else if d0 > support && d1 > support {
                return false;
            }
            enter < leave
        });
        let (plane, kind) = entering;
        (crosses && enter > -1.0 && leave > 0.0).then_some(HullEntry { time: enter, plane, kind })
    }
}
