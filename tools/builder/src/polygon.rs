//! Planes and convex polygons in double precision, in which all cutting is done.

use glam::DVec3;
use wandwork_package::portable::Float;

/// The world reaches this many units from the origin along each axis.
pub(crate) const WORLD: f64 = 32768.0;
/// A corner this near to a plane lies in it. The distance is far above the rounding error, and far below any
/// detail.
pub(crate) const ON_PLANE: f64 = 1e-6;
// A pair of values for a plane's two sides is indexed in the order that a stored node uses.
pub(crate) const BACK: usize = 0;
pub(crate) const FRONT: usize = 1;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Plane {
    pub normal: DVec3,
    pub w: f64,
}

impl Plane {
    pub(crate) fn through(point: DVec3, direction: DVec3) -> Self {
        let normal = direction / direction.length();
        Self { normal, w: normal.dot(point) }
    }

    /// The outward sides of the world.
    pub(crate) fn world() -> [Self; 6] {
        [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z]
            .map(|normal| Self { normal, w: WORLD })
    }

    pub(crate) fn distance(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.w
    }

    pub(crate) fn flipped(self) -> Self {
        Self { normal: DVec3::ZERO - self.normal, w: 0.0 - self.w }
    }

    pub(crate) fn is_axial(self) -> bool {
        self.normal.abs().max_element() == 1.0
    }

    /// Two axes in the plane. Seen from the front, the first runs to the right and the second down. A floor
    /// is taken as seen by someone who faces +X.
    pub(crate) fn axes(self) -> [DVec3; 2] {
        let across = self.normal.cross(DVec3::Z);
        let across =
            if across.length() < 1e-4 { DVec3::Y.reject_from(self.normal) } else { across }.normalize();
        [across, self.normal.cross(across)]
    }

    pub(crate) fn stored(self) -> wandwork_world::Plane {
        wandwork_world::Plane::new(self.normal.as_vec3(), self.w as f32)
    }
}

/// Where a polygon lies in relation to a plane.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PlaneSide {
    Within,
    Beside(usize),
    Across,
}

/// A convex polygon. For corners `a`, `b` and `c` in order, `(b - a) × (c - a)` points to its front.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Polygon(pub Vec<DVec3>);

impl Polygon {
    /// The part of a plane that lies behind all of `sides`.
    pub(crate) fn of_plane(plane: Plane, sides: impl IntoIterator<Item = Plane>) -> Option<Self> {
        let ([u, v], centre) = (plane.axes().map(|axis| axis * WORLD * 4.0), plane.normal * plane.w);
        let whole = Self(vec![centre - u - v, centre + u - v, centre + u + v, centre - u + v]);
        sides.into_iter().try_fold(whole, Self::behind)
    }

    pub(crate) fn lies(&self, plane: Plane) -> PlaneSide {
        self.lies_within(plane, ON_PLANE)
    }

    /// Like [`Self::lies`], but a corner within `tolerance` of the plane counts as in it.
    pub(crate) fn lies_within(&self, plane: Plane, tolerance: f64) -> PlaneSide {
        let (mut behind, mut ahead) = (false, false);
        for &corner in &self.0 {
            let distance = plane.distance(corner);
            behind |= distance < -tolerance;
            ahead |= distance > tolerance;
        }
        match (behind, ahead) {
            (false, false) => PlaneSide::Within,
            (true, true) => PlaneSide::Across,
            _ => PlaneSide::Beside(ahead.into()),
        }
    }

    /// The polygon's parts behind and in front of a plane. A polygon that lies in the plane counts as behind.
    pub(crate) fn split(self, plane: Plane) -> [Option<Self>; 2] {
        match self.lies(plane) {
            PlaneSide::Beside(FRONT) => [None, Some(self)],
            PlaneSide::Beside(_) | PlaneSide::Within => [Some(self), None],
            PlaneSide::Across => self.halves(plane).map(Some),
        }
    }

    pub(crate) fn behind(self, plane: Plane) -> Option<Self> {
        let [behind, _] = self.split(plane);
        behind
    }

    fn halves(&self, plane: Plane) -> [Self; 2] {
        let [mut back, mut front] = [(); 2].map(|()| Vec::with_capacity(self.0.len() + 1));
        for (a, b) in self.edges() {
            let (from, to) = (plane.distance(a), plane.distance(b));
            if from <= ON_PLANE {
                back.push(a);
            }
            if from >= -ON_PLANE {
                front.push(a);
            }
            if from.at_most(to) < -ON_PLANE && from.at_least(to) > ON_PLANE {
                let crossing = a + (b - a) * (from / (from - to));
                back.push(crossing);
                front.push(crossing);
            }
        }
        [Self(back), Self(front)]
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        self.0.iter().copied().zip(self.0[1..].iter().chain(&self.0[..1]).copied())
    }

    /// The outward planes through the polygon's edges.
    pub(crate) fn rim(&self, plane: Plane) -> impl Iterator<Item = Plane> {
        let edges = self.edges().filter(|(a, b)| a.distance(*b) > 0.01);
        edges.map(move |(a, b)| Plane::through(a, (b - a).cross(plane.normal)))
    }

    /// The polygon with its edges moved out by `margin`, clipped to the world.
    pub(crate) fn widened(&self, plane: Plane, margin: f64) -> Option<Self> {
        // The box blunts a sharp corner, which would otherwise reach much further.
        let bounds = self.bounds().grown(margin).sides();
        let rim = self.rim(plane).map(|edge| Plane { w: edge.w + margin, ..edge });
        Self::of_plane(plane, rim.chain(bounds).chain(Plane::world()))
    }

    /// The area vector, which points to the polygon's front and is as long as its area.
    pub(crate) fn area(&self) -> DVec3 {
        self.edges().map(|(a, b)| (a - self.0[0]).cross(b - self.0[0])).sum::<DVec3>() / 2.0
    }

    pub(crate) fn centre(&self) -> DVec3 {
        self.0.iter().sum::<DVec3>() / self.0.len() as f64
    }

    pub(crate) fn bounds(&self) -> Aabb {
        Aabb::around(self.0.iter().copied())
    }
}

/// An axis-aligned box. Unlike `wandwork_world`'s, it is in double precision, as all cutting is.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

impl Aabb {
    pub(crate) const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub(crate) fn around(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().map(|point| Self { min: point, max: point }).fold(Self::EMPTY, Self::union)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The box's outward sides.
    pub(crate) fn sides(self) -> impl Iterator<Item = Plane> + Clone {
        let ends = move |axis| [Plane::through(self.min, DVec3::ZERO - axis), Plane::through(self.max, axis)];
        DVec3::AXES.into_iter().flat_map(ends)
    }

    pub(crate) fn touches(self, other: Self) -> bool {
        self.min.cmple(other.max + ON_PLANE).all() && other.min.cmple(self.max + ON_PLANE).all()
    }

    pub(crate) fn distance(self, point: DVec3) -> f64 {
        (self.min - point).max(point - self.max).max(DVec3::ZERO).length()
    }
}
