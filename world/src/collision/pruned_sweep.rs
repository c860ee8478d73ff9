//! Sweeps a box through a pruned tree of solids, which gives the same answer as a descent of the whole BSP.

use glam::{Vec3, Vec3A};
use smallvec::SmallVec;

use super::lanes::{DESCENT_MARGIN, SweepLanes};
use super::pruned::{EMPTY, LEAF, PrunedNode, SimdBounds};
use super::sweep::{LATEST_ENTRY, ROUNDING, hit};
use super::{BACK, BACK_OFF, Bsp, FRONT, Hit, HullEntry, backed_off, quads};

/// A box sweep. Its vectors are `Vec3A`s, because a vector that is stored part by part and then loaded whole stalls
/// the processor.
pub(super) struct PrunedSweep {
    pub start: Vec3A,
    pub end: Vec3A,
    pub extent: Vec3A,
    /// The box that the pruned tree must cover.
    pub needed: SimdBounds,
}

impl PrunedSweep {
    /// Returns `None` unless the extent is positive on every axis and both ends are finite.
    #[inline(always)]
    pub(super) fn new(start: Vec3, end: Vec3, extent: Vec3) -> Option<Self> {
        let (start, end, extent) = (Vec3A::from(start), Vec3A::from(end), Vec3A::from(extent));
        let margin = extent * DESCENT_MARGIN + (BACK_OFF + ROUNDING);
        let needed = [start.min(end) - margin, start.max(end) + margin];
        let is_proper_box = (extent.cmpgt(Vec3A::ZERO) & (start + end).is_finite_mask()).all();
        is_proper_box.then_some(Self { start, end, extent, needed })
    }

    #[inline(always)]
    fn length(&self) -> f32 {
        Vec3::from(self.start).distance(self.end.into())
    }

    /// Returns the first hit, with its back-off applied.
    #[inline(always)]
    pub(super) fn trace(&self, bsp: &Bsp, (nodes, root): (&[PrunedNode], u32)) -> Option<Hit> {
        let (time, hull, plane) = self.enter(bsp, nodes, root, 0.0)?;
        let (plane, kind) = bsp.hull_plane(hull, plane as usize);
        hit((HullEntry { time, plane, kind }, hull)).backed_off(self.length())
    }

    /// Whether [`trace`](Self::trace) would hit anything.
    #[inline(always)]
    pub(super) fn is_blocked(&self, bsp: &Bsp, (nodes, root): (&[PrunedNode], u32)) -> bool {
        // The back-off only makes an entry earlier, so any entry before the end is a hit.
        const SURELY_HIT: f32 = 1.0_f32.next_down();
        self.enter(bsp, nodes, root, SURELY_HIT)
            .is_some_and(|(time, ..)| time <= SURELY_HIT || backed_off(time, self.length()).is_some())
    }

    /// Returns the time, hull and plane number of the earliest entry. The search stops at the first entry that is
    /// no later than `early_enough`.
    #[inline(never)]
    fn enter(
        &self,
        bsp: &Bsp,
        nodes: &[PrunedNode],
        mut at: u32,
        early_enough: f32,
    ) -> Option<(f32, u32, u32)> {
        let vectors = [self.start, self.end, self.extent];
        let (lanes, mut pending) = (SweepLanes::new(vectors), SmallVec::<[u32; 32]>::new());
        let (mut best, mut best_time) = (None, LATEST_ENTRY);
        // A hull outside this box can only be entered after the sweep's end and back-off.
        let margin = self.extent + (BACK_OFF + ROUNDING);
        let reach = [self.start.min(self.end) - margin, self.start.max(self.end) + margin];
        loop {
            while let Some(&PrunedNode { plane, children }) = nodes.get(at as usize) {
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
            let hull = at & !LEAF;
            if at != EMPTY
                && bsp.hulls.list[hull as usize].intersects(reach)
                && let Some((time, plane)) = quads::clip(bsp.hulls.quads(hull), vectors, best_time)
            {
                best = Some((time, hull, plane));
                best_time = time;
                if time <= early_enough {
                    return best;
                }
            }
            let Some(next) = pending.pop() else { return best };
            at = next;
        }
    }
}
