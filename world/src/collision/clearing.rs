//! The open space around an actor and the level floor under it, within which a sweep needs no descent and no clipping.
//!
//! Every hull nearby is kept out by one of its own planes. A sweep that stays in front of all those planes would be
//! found to miss each hull, so an answer from a clearing is the tree's own answer, to the bit.

use glam::{Vec3, Vec3A, Vec4};
use smallvec::SmallVec;
use wandwork_package::portable::Float;

use super::boxes::{CLEARANCE, NOWHERE, advanced, is_within_reach, shrink};
use super::lanes::DESCENT_MARGIN;
use super::pruned::{EMPTY, LEAF, PrunedNode, SimdBounds, contains};
use super::pruned_sweep::PrunedSweep;
use super::quads::{self, PlaneQuad};
use super::sweep::ROUNDING;
use super::{BACK, BACK_OFF, Bsp, FRONT, Hit, backed_off};
use crate::geometry::Plane;

/// A hull that a sweep would enter more than this many units after its end is no hit, even with the back-off.
const OVERRUN: f32 = BACK_OFF + ROUNDING;
/// A sweep that is shorter than this many units on every axis has a direction that rounding could upset.
const SHORTEST_SWEEP: f32 = 0.25;
/// Other hulls are kept clear to this many units below a floor, so that a probe meets the floor first.
const BELOW_FLOOR: f32 = 1.0;
/// The descent takes a box for a tenth larger than it is. Half of that is counted on, and the rest covers rounding.
const SURE_DESCENT_MARGIN: f32 = 1.05;
/// A plane that has all of space in front of it.
const NO_WALL: Plane = Plane::new(Vec3::ZERO, -1.0);

#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Clearing {
    /// A box that no hull reaches into, but for the floor and those behind `walls`.
    open: SimdBounds,
    /// The places of a box's centre from which a probe straight down is sure to meet the floor.
    footing: SimdBounds,
    /// The half size of the box that `footing` is for.
    extent: Vec3A,
    /// The floor's height, or minus infinity if there is no level floor.
    floor_height: f32,
    /// A plane of each of the four nearest hulls.
    walls: PlaneQuad,
    wall_hulls: [u32; 4],
    /// What a probe hits, unless the floor has several hulls here. Its time is not set.
    floor: Option<Hit>,
}

impl Default for Clearing {
    fn default() -> Self {
        Self {
            open: NOWHERE,
            footing: NOWHERE,
            extent: Vec3A::NAN,
            floor_height: f32::NEG_INFINITY,
            walls: PlaneQuad::new(&[NO_WALL; 4]),
            wall_hulls: [EMPTY; 4],
            floor: None,
        }
    }
}

impl Clearing {
    /// Finds the clearing around a box, within the `area` that a tree of solids has been pruned to. `hulls` are the
    /// tree's leaves.
    pub(super) fn around(
        bsp: &Bsp,
        tree: (&[PrunedNode], u32),
        hulls: &[u32],
        area: SimdBounds,
        centre: Vec3A,
        extent: Vec3A,
    ) -> Self {
        if !(contains(area, [centre - extent, centre + extent]) && is_within_reach(area)) {
            return Self::default();
        }
        // The descent takes a box for larger than it is, and even that must stay where the tree has been pruned to.
        let swell = extent * (DESCENT_MARGIN - 1.0) + OVERRUN;
        let mut clearing = Self { open: [area[0] + swell, area[1] - swell], extent, ..Self::default() };
        let bottom = Vec3::from(centre).with_z(area[0].z + extent.z);
        if let Some(under_centre) = PrunedSweep::new(centre.into(), bottom, Vec3::ONE.with_z(extent.z))
            && let Some(hit) = under_centre.trace(bsp, tree).filter(|hit| hit.normal == Vec3::Z)
            && let Some(height) = level_top(bsp, hit.hull)
            && let Some(footing) =
                find_footing(bsp, tree, hit.hull, area, centre.with_z(height + extent.z), extent)
        {
            clearing = Self { footing, floor_height: height, floor: Some(hit), ..clearing };
        }

        let core = clearing.down_to_floor(centre);
        let mut obstacles = SmallVec::<[(f32, Plane, u32); 8]>::new();
        let floor_hull = clearing.floor.map(|floor| floor.hull);
        for &hull in hulls.iter().filter(|&&hull| Some(hull) != floor_hull) {
            if level_top(bsp, hull) == Some(clearing.floor_height) {
                clearing.floor = None;
            } else {
                let (gap, plane) = quads::farthest_plane(bsp.hulls.quads(hull), core);
                obstacles.push((gap, plane, hull));
            }
        }
        obstacles.sort_unstable_by(|a, b| a.0.order(&b.0));
        for (lane, &(_, plane, hull)) in obstacles.iter().enumerate() {
            if lane < clearing.wall_hulls.len() {
                clearing.walls.set(lane, plane);
                clearing.wall_hulls[lane] = hull;
            } else {
                clearing.open = shrink(clearing.open, core, plane).unwrap_or(NOWHERE);
            }
        }
        clearing
    }

    /// Whether a box has gone beyond the part of the floor that the clearing knows.
    #[inline]
    pub(super) fn has_lost_footing(&self, centre: Vec3A) -> bool {
        self.floor_height.is_finite() && !contains(self.footing, [centre; 2])
    }

    /// Chooses the walls' planes afresh for the hulls that a box at `centre` has come near, as it has when it goes round
    /// a corner.
    pub(super) fn face_walls(&mut self, bsp: &Bsp, centre: Vec3A, step: f32) {
        let core @ [min, max] = self.down_to_floor(centre);
        let near = self.walls.gaps(min.midpoint(max), (max - min) / 2.0).cmplt(Vec4::splat(step)).bitmask();
        for (lane, &hull) in self.wall_hulls.iter().enumerate() {
            if near >> lane & 1 != 0 && hull != EMPTY {
                self.walls.set(lane, quads::farthest_plane(bsp.hulls.quads(hull), core).1);
            }
        }
    }

    /// The box at `centre`, lengthened to just below the floor if there is one.
    #[inline(always)]
    fn down_to_floor(&self, centre: Vec3A) -> SimdBounds {
        let (min, max) = (centre - self.extent, centre + self.extent);
        [if self.floor_height.is_finite() { min.with_z(self.floor_height - BELOW_FLOOR) } else { min }, max]
    }

    /// Whether no hull but the floor's reaches into a box.
    #[inline(always)]
    fn holds(&self, [min, max]: SimdBounds) -> bool {
        contains(self.open, [min - CLEARANCE, max + CLEARANCE])
            & self.walls.gaps(min.midpoint(max), (max - min) / 2.0).cmpge(Vec4::splat(CLEARANCE)).all()
    }

    /// Whether a sweep is sure to meet nothing.
    #[inline(always)]
    pub(super) fn is_clear(&self, &PrunedSweep { start, end, extent, .. }: &PrunedSweep) -> bool {
        let longest = (end - start).abs().max_element();
        let last = end + (end - start) * (OVERRUN / longest);
        let (min, max) = (start.min(last) - (extent + CLEARANCE), start.max(last) + (extent + CLEARANCE));
        (longest >= SHORTEST_SWEEP) & (min.z >= self.floor_height) & contains(self.open, [min, max])
            && self
                .walls
                .gaps(start, extent)
                .min(self.walls.gaps(last, extent))
                .cmpge(Vec4::splat(CLEARANCE))
                .all()
    }

    /// Whether a sweep goes straight down, and is sure to meet the floor if nothing else.
    #[inline(always)]
    pub(super) fn reaches_floor(&self, &PrunedSweep { start, end, extent, .. }: &PrunedSweep) -> bool {
        start.cmpeq(end).bitmask() == 0b011 && self.passes_floor([start; 2], extent, end.z)
    }

    /// Whether a box that goes straight down to `bottom`, from any of these centres, is sure to meet the floor.
    #[inline(always)]
    fn passes_floor(&self, centres: SimdBounds, extent: Vec3A, bottom: f32) -> bool {
        let contact = self.floor_height + extent.z;
        (extent == self.extent)
            & contains(self.footing, centres)
            & (centres[0].z > contact + OVERRUN)
            & (bottom < contact - OVERRUN)
    }

    /// The time at which a sweep meets the floor, if it is sure to meet that first.
    #[inline(always)]
    pub(super) fn floor_time(&self, sweep: &PrunedSweep) -> Option<f32> {
        let is_sure = self.reaches_floor(sweep) && self.holds(self.down_to_floor(sweep.start));
        if is_sure { self.time_of_floor(sweep.start.z, sweep.end.z) } else { None }
    }

    /// As [`floor_time`](Self::floor_time), with all the details of the hit.
    #[inline(always)]
    pub(super) fn floor_hit(&self, sweep: &PrunedSweep) -> Option<Hit> {
        let floor = self.floor?;
        Some(Hit { time: self.floor_time(sweep)?, ..floor })
    }

    /// See [`Patch::open_floor`](super::Patch::open_floor).
    #[inline(always)]
    pub(super) fn open_floor(
        &self,
        centre: Vec3A,
        extent: Vec3A,
        step: f32,
        lead: f32,
        depth: f32,
    ) -> Option<f32> {
        let level = |distance: f32| Vec3A::new(distance, distance, 0.0);
        let ([min, max], reach, lead) =
            (self.down_to_floor(centre), level(step + OVERRUN), level(lead.at_least(step)));
        let is_open = self.passes_floor([centre - lead, centre + lead], extent, centre.z - depth)
            & (centre.z - depth - extent.z >= self.open[0].z)
            & self.holds([min - reach, max + reach]);
        if is_open { self.time_of_floor(centre.z, centre.z - depth) } else { None }
    }

    /// What clipping a sweep between two heights against the floor's plane comes to.
    #[inline(always)]
    fn time_of_floor(&self, start: f32, end: f32) -> Option<f32> {
        let (from, to) = (start - self.floor_height, end - self.floor_height);
        backed_off((from - self.extent.z) / (from - to), start - end)
    }
}

/// The height of a hull's top, if every plane of it that faces upward is level.
fn level_top(bsp: &Bsp, hull: u32) -> Option<f32> {
    let mut height = f32::INFINITY;
    for plane in bsp.planes(hull) {
        if plane.normal == Vec3::Z {
            height = height.at_most(plane.w);
        } else if plane.normal.z > 0.0 || !plane.normal.extend(plane.w).is_finite() {
            return None;
        }
    }
    Some(height).filter(|height| height.is_finite())
}

/// The column of centres from which a box that comes straight down both reaches a hull's leaf and enters the hull.
/// `contact` is one such centre, at the height where the box touches the hull's top.
fn find_footing(
    bsp: &Bsp,
    (nodes, root): (&[PrunedNode], u32),
    hull: u32,
    area: SimdBounds,
    contact: Vec3A,
    extent: Vec3A,
) -> Option<SimdBounds> {
    let reaching = |bounds, plane: Plane, scale: f32| {
        shrink(bounds, [contact; 2], advanced(plane, ROUNDING - scale * plane.support(extent.into())))
    };
    let mut footing = area.map(|corner| corner.with_z(contact.z));
    for plane in bsp.planes(hull).filter(|plane| plane.normal != Vec3::Z) {
        footing = reaching(footing, plane.flipped(), 1.0)?;
    }
    let mut pending = SmallVec::<[_; 8]>::from_slice(&[(root, footing)]);
    while let Some((at, [min, max])) = pending.pop() {
        if at == LEAF | hull {
            return Some([min.with_z(f32::NEG_INFINITY), max.with_z(f32::INFINITY)]);
        }
        let Some(node) = nodes.get(at as usize) else { continue };
        for (side, plane) in [(FRONT, node.plane), (BACK, node.plane.flipped())] {
            pending
                .extend(reaching([min, max], plane, SURE_DESCENT_MARGIN).map(|it| (node.children[side], it)));
        }
    }
    None
}
