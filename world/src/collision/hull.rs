//! The convex solid cells that boxes are clipped against, and their bevels.

use glam::{Vec3, Vec3A};
use prefetch_index::prefetch_index;
use rayon::prelude::*;

use super::pruned::SimdBounds;
use super::quads::PlaneQuad;
use super::{BadHull, BadModel, Bsp, HullPlane, NONE, Space};
use crate::geometry::Plane;
use crate::stored::Model;

/// This bit of a hull word says that the node's plane is to be flipped.
const FLIP: i32 = 0x4000_0000;
/// The work of making bevels grows with the square of a hull's planes. To bound it in a bad file, those squares may
/// sum to this, plus [`SQUARES_PER_HULL_WORD`] for each hull word.
const SQUARES_ALLOWED: usize = 1 << 22;
const SQUARES_PER_HULL_WORD: usize = 64;
/// Retail moves a hull's stored bounds by this many units: see `docs/collision.md`.
const BOUNDS_BIAS: f32 = 0.1;
/// One rayon task prepares this many hulls.
const HULLS_PER_TASK: usize = 128;

/// A convex piece of solid space, which lies behind all of its planes.
#[derive(Debug, Clone, Copy)]
pub(super) struct Hull {
    /// The stored bounds, with the bias applied.
    min: Vec3A,
    max: Vec3A,
    own: u32,
    bevels: u32,
    /// Where the hull's list of nodes starts in the model's hull words.
    first_word: u32,
    /// Where the hull's planes start in its task's list of [`Hulls::quads`].
    first_quad: u32,
}

#[derive(Debug)]
pub(super) struct Hulls {
    pub list: Vec<Hull>,
    /// One list for each task, holding each hull's planes in clipping order: its own, its six bounds, and its
    /// bevels.
    quads: Vec<Vec<PlaneQuad>>,
}

/// Where a hull's data lie, so that they can be prefetched without first reading the hull.
#[derive(Debug, Clone, Copy)]
pub(super) struct HullOffsets {
    number: u32,
    first_word: u32,
    first_quad: u32,
}

/// Parses every hull, without its planes. Also returns each node's hull index, or [`NONE`].
pub(super) fn parse_all(model: &Model) -> Result<(Vec<Hull>, Vec<u32>), BadModel> {
    let mut list = Vec::new();
    let mut hull_at = vec![NONE; model.hull_words.len()];
    let mut squares_left = SQUARES_ALLOWED + SQUARES_PER_HULL_WORD * model.hull_words.len();
    let mut hull_of_node = vec![NONE; model.nodes.len()];
    for (index, node) in model.nodes.iter().enumerate() {
        let Ok(offset) = usize::try_from(node.hull) else { continue };
        let bad = |cause| BadModel::Hull { node: index, cause };
        let known = hull_at.get_mut(offset).ok_or_else(|| bad(BadHull::StartsPastEnd))?;
        if *known == NONE {
            let hull = Hull::parse(model, offset).map_err(bad)?;
            let square = (hull.own as usize).saturating_pow(2);
            squares_left = squares_left.checked_sub(square).ok_or_else(|| bad(BadHull::TooManyPlanes))?;
            *known = list.len() as u32;
            list.push(hull);
        }
        hull_of_node[index] = *known;
    }
    Ok((list, hull_of_node))
}

impl Hulls {
    pub(super) fn new(model: &Model, mut list: Vec<Hull>) -> Self {
        let quads = list.par_chunks_mut(HULLS_PER_TASK).map(|hulls| quads_of(model, hulls)).collect();
        Self { list, quads }
    }

    #[inline(always)]
    pub(super) fn quads(&self, number: u32) -> &[PlaneQuad] {
        let hull = &self.list[number as usize];
        &self.quads[number as usize / HULLS_PER_TASK][hull.first_quad as usize..]
            [..hull.plane_count().div_ceil(4)]
    }
}

impl Bsp {
    /// Returns the plane of a hull that has this `number` in clipping order, and its kind.
    #[inline(always)]
    pub(super) fn hull_plane(&self, hull: u32, number: usize) -> (Plane, HullPlane) {
        let Hull { own, first_word, .. } = self.hulls.list[hull as usize];
        let kind = match number.checked_sub(own as usize) {
            None => HullPlane::Node((self.model.hull_words[first_word as usize + number] & !FLIP) as u32),
            Some(..6) => HullPlane::Bounds,
            Some(_) => HullPlane::Bevel,
        };
        (self.hulls.quads(hull)[number / 4].plane(number % 4), kind)
    }

    pub(super) fn hull_offsets(&self, number: u32) -> HullOffsets {
        let Hull { first_word, first_quad, .. } = self.hulls.list[number as usize];
        HullOffsets { number, first_word, first_quad }
    }

    #[inline]
    pub(super) fn prefetch_hull(&self, HullOffsets { number, first_word, first_quad }: HullOffsets) {
        prefetch_index(&self.hulls.list, number as usize);
        prefetch_index(&self.model.hull_words, first_word as usize);
        let quads = &self.hulls.quads[number as usize / HULLS_PER_TASK];
        for quad in 0..4 {
            prefetch_index(quads, first_quad as usize + quad);
        }
    }

    /// Returns all the planes of a hull, in clipping order.
    pub(super) fn planes(&self, hull: u32) -> impl Iterator<Item = Plane> {
        let quads = self.hulls.quads(hull);
        (0..self.hulls.list[hull as usize].plane_count()).map(|number| quads[number / 4].plane(number % 4))
    }

    /// Returns the planes that a hull takes from BSP nodes, without its bounds and bevels.
    #[inline]
    pub(super) fn own_planes(&self, hull: u32) -> impl Iterator<Item = (Plane, HullPlane)> {
        let own = self.hulls.list.get(hull as usize).map_or(0, |hull| hull.own as usize);
        (0..own).map(move |number| self.hull_plane(hull, number))
    }
}

impl Hull {
    fn parse(model: &Model, offset: usize) -> Result<Self, BadHull> {
        let words = &model.hull_words[offset..];
        let own = words.iter().position(|&word| word == -1).ok_or(BadHull::NoEnd)?;
        if words[..own].iter().any(|word| (word & !FLIP) as usize >= model.nodes.len()) {
            return Err(BadHull::UnknownNode);
        }
        let bounds = words.get(own + 1..own + 7).ok_or(BadHull::NoBounds)?;
        let corner = |at: usize| Vec3A::from_array([0, 1, 2].map(|i| f32::from_bits(bounds[at + i] as u32)));
        Ok(Self {
            min: corner(0) - BOUNDS_BIAS,
            // Retail's bias points inward on +X and +Y, so things rest 0.1 nearer to such faces.
            max: corner(3) + Vec3A::new(-BOUNDS_BIAS, -BOUNDS_BIAS, BOUNDS_BIAS),
            own: own as u32,
            bevels: 0,
            first_word: offset as u32,
            first_quad: 0,
        })
    }

    #[inline]
    fn plane_count(&self) -> usize {
        (self.own + 6 + self.bevels) as usize
    }

    /// Whether the hull's bounds intersect a box.
    #[inline]
    pub(super) fn intersects(&self, [min, max]: SimdBounds) -> bool {
        !(min.cmpgt(self.max) | max.cmplt(self.min)).any()
    }

    #[inline]
    fn bounds_planes(&self) -> [Plane; 6] {
        [
            Plane::new(Vec3::NEG_Z, -self.min.z),
            Plane::new(Vec3::Z, self.max.z),
            Plane::new(Vec3::NEG_X, -self.min.x),
            Plane::new(Vec3::X, self.max.x),
            Plane::new(Vec3::NEG_Y, -self.min.y),
            Plane::new(Vec3::Y, self.max.y),
        ]
    }
}

/// Builds the planes of some hulls, and records in each hull where its planes start and how many bevels it has.
fn quads_of(model: &Model, hulls: &mut [Hull]) -> Vec<PlaneQuad> {
    let (mut quads, mut planes, mut bevels) = (Vec::with_capacity(4 * hulls.len()), Vec::new(), Vec::new());
    for hull in hulls {
        planes.clear();
        planes.extend(model.hull_words[hull.first_word as usize..][..hull.own as usize].iter().map(|word| {
            let plane = model.nodes[(word & !FLIP) as usize].plane;
            if word & FLIP == 0 { plane } else { plane.flipped() }
        }));
        all_bevels(&planes, |bevel| {
            bevels.push(bevel);
            true
        });
        hull.first_quad = quads.len() as u32;
        hull.bevels = bevels.len() as u32;
        planes.extend(hull.bounds_planes());
        planes.append(&mut bevels);
        quads.extend(planes.chunks(4).map(PlaneQuad::new));
    }
    quads.shrink_to_fit();
    quads
}

/// Calls `visit` with each bevel of the hull that has these planes. Stops and returns false if `visit` does.
pub(super) fn all_bevels(planes: &[Plane], mut visit: impl FnMut(Plane) -> bool) -> bool {
    for (index, first) in planes.iter().enumerate() {
        for second in &planes[..index] {
            let (n1, n2) = (first.normal, second.normal);
            let opposed = (n1 * n2).cmplt(Vec3::ZERO).bitmask();
            if opposed == 0 {
                continue;
            }
            for (bit, axis) in Vec3::AXES.into_iter().enumerate() {
                if opposed >> bit & 1 == 1
                    && axis.cross(n1).dot(axis.cross(n2)) > 0.001
                    && let Some(bevel) = bevel(*first, *second, axis)
                    && !visit(bevel)
                {
                    return false;
                }
            }
        }
    }
    true
}

/// Returns the plane that is parallel to `axis` and holds the line where two planes meet.
fn bevel(first: Plane, second: Plane, axis: Vec3) -> Option<Plane> {
    let edge = first.normal.cross(second.normal);
    let length_squared = edge.length_squared();
    if length_squared < 0.000_001 {
        return None;
    }
    let on_edge =
        (second.normal.cross(edge) * first.w + edge.cross(first.normal) * second.w) / length_squared;
    let normal = axis.cross(edge).try_normalize()?;
    let normal = if normal.dot(first.normal) < 0.0 { -normal } else { normal };
    Some(Plane::through(on_edge, normal))
}

/// The space of a level's model, whose planes need no transform. Unlike a brush's, its hulls are cut by their
/// bounds.
#[derive(Clone, Copy)]
pub(super) struct WorldSpace;

impl Space for WorldSpace {
    #[inline]
    fn plane(self, plane: Plane) -> Plane {
        plane
    }

    #[inline]
    fn all_planes(self, bsp: &Bsp, hull: u32, mut visit: impl FnMut(Plane, HullPlane) -> bool) -> bool {
        let planes = 0..bsp.hulls.list[hull as usize].plane_count();
        planes.map(|number| bsp.hull_plane(hull, number)).all(|(plane, kind)| visit(plane, kind))
    }

    #[inline]
    fn may_touch(self, hull: &Hull, reach: SimdBounds) -> bool {
        hull.intersects(reach)
    }
}
