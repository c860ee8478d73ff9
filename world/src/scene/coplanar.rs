//! Where polygons of one plane overlap, the first opaque one hides the rest. A depth buffer cannot decide
//! that, so the hidden parts are cut away beforehand.

use glam::Vec3;
use smallvec::SmallVec;

use crate::geometry::{Bounds, Plane};

pub(super) type Outline = SmallVec<[Vec3; 12]>;

/// Overlaps thinner than this, in world units, are neighbours' shared edges.
const SLIVER: f32 = 0.1;
/// This limit and [`MOST_PIECES`] keep the work linear in a bad file. Past them, polygons are left to z-fight.
const MOST_OCCLUDERS: usize = 1024;
const MOST_PIECES: usize = 64;

/// The opaque polygons so far in one coplanar chain.
#[derive(Default)]
pub(super) struct Occluders<'a> {
    /// The polygons' boxes are kept in a list of their own, because most of the time goes to scanning them.
    bounds: Vec<Bounds>,
    /// Each polygon's corners, the normal that they wind around, and the direction from which it is seen.
    polygons: Vec<(&'a [Vec3], Vec3, Vec3)>,
}

impl<'a> Occluders<'a> {
    pub(super) fn clear(&mut self) {
        self.bounds.clear();
        self.polygons.clear();
    }

    pub(super) fn add(&mut self, corners: &'a [Vec3], bounds: Bounds, normal: Vec3, facing: Vec3) {
        if self.bounds.len() < MOST_OCCLUDERS {
            self.bounds.push(bounds);
            self.polygons.push((corners, normal, facing));
        }
    }

    /// Returns the pieces of a polygon that stay visible from the side `facing`, or `None` if nothing hides any of
    /// it.
    pub(super) fn cut(
        &self,
        corners: &[Vec3],
        bounds: Bounds,
        normal: Vec3,
        facing: Vec3,
    ) -> Option<Vec<Outline>> {
        // The box is shrunk within the plane, to pass over polygons that only share an edge. It is grown along an
        // axial normal, where both boxes are flat.
        let margin = (Vec3::ONE - 2.0 * normal.abs().floor()) * SLIVER;
        let (min, max) = (bounds.min + margin, bounds.max - margin);
        let mut pieces: Option<Vec<Outline>> = None;
        for (other, &(occluder, occluder_normal, occluder_facing)) in self.bounds.iter().zip(&self.polygons) {
            if !(other.min.cmplt(max) & other.max.cmpgt(min)).all()
                || occluder_facing.dot(facing) < 0.0
                || !overlap(corners, normal, occluder, occluder_normal)
            {
                continue;
            }
            let before = pieces.take().unwrap_or_else(|| vec![corners.into()]);
            let mut after = Vec::new();
            for piece in before {
                if after.len() < MOST_PIECES && overlap(&piece, normal, occluder, occluder_normal) {
                    subtract(piece, edges(occluder, occluder_normal), &mut after);
                } else {
                    after.push(piece);
                }
            }
            pieces = Some(after);
        }
        pieces
    }
}

/// A plane through each edge, facing outward.
fn edges(corners: &[Vec3], normal: Vec3) -> impl Iterator<Item = Plane> {
    let pairs = corners.iter().zip(corners.iter().cycle().skip(1));
    let long = pairs.filter(|&(&a, &b)| a.distance_squared(b) > SLIVER * SLIVER);
    long.filter_map(move |(&a, &b)| Some(Plane::through(a, (b - a).cross(normal).try_normalize()?)))
}

fn overlap(first: &[Vec3], first_normal: Vec3, second: &[Vec3], second_normal: Vec3) -> bool {
    let parts = |corners, normal, other: &[Vec3]| {
        let mut edges = edges(corners, normal).peekable();
        edges.peek().is_none()
            || edges.any(|edge| other.iter().all(|&corner| edge.distance(corner) > -SLIVER))
    };
    !parts(first, first_normal, second) && !parts(second, second_normal, first)
}

/// Adds to `pieces` the parts of a polygon that lie outside any of `edges`.
fn subtract(mut rest: Outline, edges: impl Iterator<Item = Plane>, pieces: &mut Vec<Outline>) {
    for edge in edges {
        if rest.iter().any(|&corner| edge.distance(corner) > SLIVER / 8.0) {
            let outside = in_front(&rest, edge);
            if outside.len() >= 3 {
                pieces.push(outside);
            }
            rest = in_front(&rest, edge.flipped());
        }
    }
}

/// The part of a convex polygon that is in front of a plane.
pub(super) fn in_front(corners: &[Vec3], plane: Plane) -> Outline {
    let mut kept = Outline::new();
    for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (from, to) = (plane.distance(a), plane.distance(b));
        if from >= 0.0 {
            kept.push(a);
        }
        if from * to < 0.0 {
            kept.push(a + (b - a) * (from / (from - to)));
        }
    }
    kept
}
