//! The convex solid cells that boxes are clipped against, and their bevels.

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use super::quads::Quad;
use super::{BadModel, HullPlane, NONE, Space};
use crate::geometry::Plane;
use crate::stored::Model;

/// Set on a hull word to turn its node's plane around.
const FLIP: i32 = 0x4000_0000;
/// Bevels grow with the square of a hull's planes. The squares may sum to this, and so many more a hull word.
const SQUARES_ALLOWED: (usize, usize) = (1 << 22, 64);
/// Marks, in place of a node's index, the planes that belong to no node.
pub(super) const BOUNDS: u32 = NONE - 1;
pub(super) const BEVEL: u32 = NONE - 2;
/// Hulls that one rayon task prepares.
const HULLS_PER_TASK: usize = 256;

/// The solid lies behind all of its planes.
#[derive(Debug, Clone, Copy)]
pub(super) struct Hull {
    /// The stored bounds, with the bias applied.
    pub min: Vec3A,
    pub max: Vec3A,
    /// Where its own planes start in [`Hulls::planes`]. Its bevels follow them.
    first: u32,
    own: u32,
    bevels: u32,
    /// Where its node list starts in the model's hull words.
    first_word: u32,
    first_quad: u32,
}

#[derive(Debug, Default)]
pub(super) struct Hulls {
    pub list: Vec<Hull>,
    planes: Vec<Plane>,
    /// Each hull's planes again, in clipping order and with its bounds.
    quads: Vec<Quad>,
    words: Vec<i32>,
}

impl Hulls {
    /// Also gives each node's index into the list.
    pub(super) fn new(model: &Model) -> Result<(Self, Vec<u32>), BadModel> {
        let mut list = Vec::new();
        let mut hull_at = vec![NONE; model.hull_words.len()];
        let mut squares_left = SQUARES_ALLOWED.0 + SQUARES_ALLOWED.1 * model.hull_words.len();
        let mut hull_of_node = vec![NONE; model.nodes.len()];
        for (index, node) in model.nodes.iter().enumerate() {
            let Ok(offset) = usize::try_from(node.hull) else { continue };
            let bad = |why| BadModel::hull(index, why);
            let known =
                hull_at.get_mut(offset).ok_or_else(|| bad("starts past the end of the hull words"))?;
            if *known == NONE {
                let hull = Hull::parse(model, offset).map_err(bad)?;
                let square = (hull.own as usize).saturating_pow(2);
                squares_left = squares_left.checked_sub(square).ok_or_else(|| bad("has too many planes"))?;
                *known = list.len() as u32;
                list.push(hull);
            }
            hull_of_node[index] = *known;
        }

        let (planes, quads): (Vec<_>, Vec<_>) =
            list.par_chunks_mut(HULLS_PER_TASK).map(|hulls| planes_of(model, hulls)).unzip();
        let (mut first, mut first_quad) = (0, 0);
        for hull in &mut list {
            (hull.first, hull.first_quad) = (first, first_quad);
            first_quad += hull.quad_count();
            first += hull.own + hull.bevels;
        }
        Ok((
            Self { list, planes: planes.concat(), quads: quads.concat(), words: model.hull_words.clone() },
            hull_of_node,
        ))
    }

    /// A hull's own planes, each with its node.
    #[inline]
    pub(super) fn own_planes(&self, hull: &Hull) -> impl Iterator<Item = (Plane, u32)> {
        let planes = &self.planes[hull.first as usize..][..hull.own as usize];
        let words = &self.words[hull.first_word as usize..];
        planes.iter().zip(words).map(|(plane, word)| (*plane, (word & !FLIP) as u32))
    }

    #[inline]
    pub(super) fn quads(&self, hull: u32) -> &[Quad] {
        let hull = &self.list[hull as usize];
        &self.quads[hull.first_quad as usize..][..hull.quad_count() as usize]
    }

    /// By its place in clipping order.
    #[inline]
    pub(super) fn numbered_plane(&self, hull: u32, number: usize) -> (Plane, HullPlane) {
        let Hull { own, first_word, .. } = self.list[hull as usize];
        let kind = match number.checked_sub(own as usize) {
            None => HullPlane::Node((self.words[first_word as usize + number] & !FLIP) as u32),
            Some(..6) => HullPlane::Bounds,
            Some(_) => HullPlane::Bevel,
        };
        (self.quads(hull)[number / 4].plane(number % 4), kind)
    }

    #[inline]
    fn bevels(&self, hull: &Hull) -> &[Plane] {
        &self.planes[(hull.first + hull.own) as usize..][..hull.bevels as usize]
    }
}

impl Hull {
    fn parse(model: &Model, offset: usize) -> Result<Self, &'static str> {
        let words = &model.hull_words[offset..];
        let own = words.iter().position(|&word| word == -1).ok_or("has no end")?;
        if words[..own].iter().any(|word| (word & !FLIP) as usize >= model.nodes.len()) {
            return Err("names a node that does not exist");
        }
        let bounds = words.get(own + 1..own + 7).ok_or("has no bounds")?;
        let corner = |at: usize| Vec3A::from_array([0, 1, 2].map(|i| f32::from_bits(bounds[at + i] as u32)));
        Ok(Self {
            min: corner(0) - 0.1,
            // Retail's bias points inward on +X and +Y, so things rest 0.1 nearer to such faces.
            max: corner(3) + Vec3A::new(-0.1, -0.1, 0.1),
            first: 0,
            own: own as u32,
            bevels: 0,
            first_word: offset as u32,
            first_quad: 0,
        })
    }

    #[inline]
    fn quad_count(&self) -> u32 {
        (self.own + 6 + self.bevels).div_ceil(4)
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

/// Lists each hull's own planes and then its bevels, and records how many bevels there are.
fn planes_of(model: &Model, hulls: &mut [Hull]) -> (Vec<Plane>, Vec<Quad>) {
    let (mut planes, mut quads, mut own) = (Vec::new(), Vec::new(), Vec::new());
    for hull in hulls {
        own.clear();
        own.extend(model.hull_words[hull.first_word as usize..][..hull.own as usize].iter().map(|word| {
            let plane = model.nodes[(word & !FLIP) as usize].plane;
            if word & FLIP == 0 { plane } else { plane.flipped() }
        }));
        planes.extend_from_slice(&own);
        all_bevels(&own, |bevel| {
            planes.push(bevel);
            hull.bevels += 1;
            true
        });
        own.extend(hull.bounds_planes().iter().chain(&planes[planes.len() - hull.bevels as usize..]));
        quads.extend(own.chunks(4).map(Quad::new));
    }
    (planes, quads)
}

/// Shows `visit` each bevel of the hull with these planes, until it returns false. True if it never did.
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

/// The plane that holds `axis` and the line common to two planes.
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

pub(super) fn plane_kind(source: u32) -> HullPlane {
    match source {
        BOUNDS => HullPlane::Bounds,
        BEVEL => HullPlane::Bevel,
        node => HullPlane::Node(node),
    }
}

/// A level's planes are in world space already, and only its hulls are cut by their bounds.
#[derive(Clone, Copy)]
pub(super) struct Level;

impl Space for Level {
    #[inline]
    fn plane(self, plane: Plane) -> Plane {
        plane
    }

    #[inline]
    fn all_planes(self, hulls: &Hulls, hull: &Hull, mut visit: impl FnMut(Plane, u32) -> bool) -> bool {
        hulls.own_planes(hull).all(|(plane, node)| visit(plane, node))
            && hull.bounds_planes().into_iter().all(|plane| visit(plane, BOUNDS))
            && hulls.bevels(hull).iter().all(|plane| visit(*plane, BEVEL))
    }

    #[inline]
    fn may_touch(self, hull: &Hull, min: Vec3A, max: Vec3A) -> bool {
        !(min.cmpgt(hull.max) | max.cmplt(hull.min)).any()
    }
}
