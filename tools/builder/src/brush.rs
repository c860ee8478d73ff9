//! The convex shapes that levels and movers are made of.

use std::f64::consts::TAU;

use glam::{DAffine3, DVec3, Vec3};
use wandwork_package::Rotator;
use wandwork_world::stored::PolyFlags;

use crate::Paint;
use crate::polygon::{Plane, Polygon};

/// How far a corner may be from its plane, in units. It allows for corners given in single precision.
const FLAT_TOLERANCE: f64 = 0.01;
/// The limit on the points of a convex hull. The time to find one grows with their fourth power.
const MAX_HULL_POINTS: usize = 64;
const MAX_SIDES: usize = 128;

/// A convex solid, or a flat sheet. A malformed brush is reported when its map is built.
#[derive(Debug, Clone, PartialEq)]
pub struct Brush {
    /// The sides, each facing outward. A sheet has only one.
    pub(crate) sides: Vec<(Plane, Paint)>,
    /// The planes through a sheet's edges.
    rim: Vec<Plane>,
    /// The polygon of each side if the polygons were given. Otherwise it is empty, and they are found from
    /// the planes.
    outlines: Vec<Polygon>,
    /// Whether subtracting the brush repaints the existing walls that it is flush with. The editor's brushes
    /// do not.
    pub(crate) repaints: bool,
    /// Whether a non-solid brush takes effect in order with the solid ones, so that later brushes cut it
    /// away.
    pub(crate) in_csg_order: bool,
}

fn exact(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Vec<DVec3> {
    points.into_iter().map(|point| point.into().as_dvec3()).collect()
}

impl Brush {
    fn of(planes: impl IntoIterator<Item = Plane>) -> Self {
        Self {
            sides: planes.into_iter().map(|plane| (plane, Paint::default())).collect(),
            rim: Vec::new(),
            outlines: Vec::new(),
            repaints: true,
            in_csg_order: false,
        }
    }

    /// The convex solid that these polygons enclose. Several of them may share a plane. A single polygon
    /// makes a sheet.
    pub(crate) fn of_polygons(polygons: Vec<(Plane, Paint, Polygon)>) -> Self {
        let (sides, outlines) =
            polygons.into_iter().map(|(plane, paint, polygon)| ((plane, paint), polygon)).unzip();
        Self { sides, rim: Vec::new(), outlines, repaints: false, in_csg_order: false }
    }

    /// The box with these two opposite corners.
    pub fn cuboid(a: impl Into<Vec3>, b: impl Into<Vec3>) -> Self {
        let (a, b) = (a.into().as_dvec3(), b.into().as_dvec3());
        let ends =
            |axis: DVec3| [Plane::through(a.min(b), DVec3::ZERO - axis), Plane::through(a.max(b), axis)];
        if a.is_nan() || b.is_nan() { Self::of([]) } else { Self::of(DVec3::AXES.into_iter().flat_map(ends)) }
    }

    /// The lower half of a box, whose slope rises from its bottom to its top along `uphill`, such as `Vec3::X`.
    pub fn ramp(a: impl Into<Vec3>, b: impl Into<Vec3>, uphill: impl Into<Vec3>) -> Self {
        let (a, b, uphill) = (a.into(), b.into(), uphill.into().as_dvec3());
        let size = (a.as_dvec3() - b.as_dvec3()).abs();
        let normal = DVec3::Z * size.dot(uphill.abs()) - uphill * size.z;
        let mut ramp = Self::cuboid(a, b);
        ramp.sides.push((Plane::through(a.as_dvec3().midpoint(b.as_dvec3()), normal), Paint::default()));
        ramp
    }

    /// A flat convex outline extruded by `depth`. The outline may run either way round.
    pub fn prism(outline: impl IntoIterator<Item = impl Into<Vec3>>, depth: impl Into<Vec3>) -> Self {
        let (mut outline, depth) = (Polygon(exact(outline)), depth.into().as_dvec3());
        if outline.0.len() >= 3 && outline.area().dot(depth) < 0.0 {
            outline.0.reverse();
        }
        let Some((base, rim)) = plane_and_rim(&outline, |_| depth) else { return Self::of([]) };
        Self::of(
            [base.flipped(), Plane { w: base.w + base.normal.dot(depth), ..base }].into_iter().chain(rim),
        )
    }

    /// An upright cylinder or cone on `base`. The two radii, at the bottom and at the top, are measured to
    /// the middles of the sides. The first side faces +X.
    pub fn round(base: impl Into<Vec3>, radii: [f32; 2], height: f32, sides: usize) -> Self {
        let (base, [bottom, top], height) = (base.into().as_dvec3(), radii.map(f64::from), f64::from(height));
        let side = |index: usize| {
            let (sin, cos) = libm::sincos(TAU * index as f64 / sides as f64);
            let [x, y] = [cos, sin].map(|part| if part.abs() < 1e-12 { 0.0 } else { part });
            let outward = DVec3::new(x, y, 0.0);
            Plane::through(base + outward * bottom, outward * height + DVec3::Z * (bottom - top))
        };
        let ends = [Plane::through(base, DVec3::NEG_Z), Plane::through(base + DVec3::Z * height, DVec3::Z)];
        if (3..=MAX_SIDES).contains(&sides) {
            Self::of((0..sides).map(side).chain(ends))
        } else {
            Self::of([])
        }
    }

    /// The convex hull of up to 64 points.
    pub fn around(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        let points = exact(points);
        let count = if points.len() <= MAX_HULL_POINTS { points.len() } else { 0 };
        let triples = (0..count).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
        let mut planes: Vec<Plane> = Vec::new();
        for corners in triples.map(|triple| triple.map(|index| points[index])) {
            let area = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
            let is_known =
                |plane: &Plane| corners.iter().all(|&corner| plane.distance(corner).abs() <= FLAT_TOLERANCE);
            if area.length() > FLAT_TOLERANCE && !planes.iter().any(is_known) {
                let plane = Plane::through(corners[0], area);
                let holds_all =
                    |plane: &Plane| points.iter().all(|&point| plane.distance(point) <= FLAT_TOLERANCE);
                planes.extend([plane, plane.flipped()].into_iter().filter(holds_all));
            }
        }
        Self::of(planes)
    }

    /// The space behind all the planes. They need not enclose it, since the edge of the world does.
    pub fn behind(planes: impl IntoIterator<Item = wandwork_world::Plane>) -> Self {
        let exact = |plane: wandwork_world::Plane| {
            let length = plane.normal.as_dvec3().length();
            Plane { normal: plane.normal.as_dvec3() / length, w: f64::from(plane.w) / length }
        };
        Self::of(planes.into_iter().map(exact).chain(Plane::world()))
    }

    /// A flat convex polygon, whose front is toward `(b - a) × (c - a)`. It is never solid.
    pub fn sheet(outline: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        match plane_and_rim(&Polygon(exact(outline)), |normal| normal) {
            Some((plane, rim)) => Self { rim, ..Self::of([plane]) },
            None => Self::of([]),
        }
    }

    /// Paints every side.
    pub fn painted(mut self, paint: &Paint) -> Self {
        for (_, side_paint) in &mut self.sides {
            *side_paint = paint.clone();
        }
        self
    }

    /// Paints the sides whose outward normals are within 60° of `direction`. A room's floor is its side
    /// toward -Z.
    pub fn painted_toward(mut self, direction: impl Into<Vec3>, paint: &Paint) -> Self {
        let direction = direction.into().as_dvec3().normalize();
        for (plane, side_paint) in &mut self.sides {
            if plane.normal.dot(direction) > 0.5 {
                *side_paint = paint.clone();
            }
        }
        self
    }

    /// Adds flags to every side's current paint. A solid with an invisible, masked or blended side hides
    /// nothing and casts no shadow.
    pub fn flagged(mut self, flags: PolyFlags) -> Self {
        for (_, paint) in &mut self.sides {
            paint.flags |= flags;
        }
        self
    }

    /// The brush moved by `offset`.
    pub fn moved(self, offset: impl Into<Vec3>) -> Self {
        self.transformed(DAffine3::from_translation(offset.into().as_dvec3()))
    }

    /// The brush rotated about the origin.
    pub fn turned(self, rotation: Rotator) -> Self {
        self.transformed(DAffine3::from_mat3(rotation.exact_axes()))
    }

    fn transformed(mut self, by: DAffine3) -> Self {
        for (_, paint) in &mut self.sides {
            paint.transform(by);
        }
        for corner in self.outlines.iter_mut().flat_map(|outline| &mut outline.0) {
            *corner = by.transform_point3(*corner);
        }
        for plane in self.sides.iter_mut().map(|side| &mut side.0).chain(&mut self.rim) {
            plane.normal = by.transform_vector3(plane.normal);
            plane.w += plane.normal.dot(by.translation);
        }
        self
    }

    /// Whether `point` is inside. Nothing is inside a sheet.
    pub fn contains(&self, point: impl Into<Vec3>) -> bool {
        self.holds(point.into().as_dvec3())
    }

    pub(crate) fn holds(&self, point: DVec3) -> bool {
        !self.is_sheet()
            && !self.sides.is_empty()
            && self.sides.iter().all(|side| side.0.distance(point) < 0.0)
    }

    pub(crate) fn is_sheet(&self) -> bool {
        !self.rim.is_empty() || self.outlines.len() == 1
    }

    /// The polygon of each side that has one, with the side's index.
    pub(crate) fn polygons(&self) -> Result<Vec<(usize, Polygon)>, &'static str> {
        if !self.outlines.is_empty() {
            return Ok(self.outlines.iter().cloned().enumerate().collect());
        }
        let planes = || self.sides.iter().map(|side| side.0).chain(self.rim.iter().copied());
        if self.sides.len() > MAX_SIDES + 6
            || !planes().all(|plane| plane.normal.is_finite() && plane.w.is_finite())
        {
            return Err("it has over 128 sides, or a size that is not a number");
        }
        if !self.sides.iter().all(|side| side.1.is_valid()) {
            return Err("its paint has a scale of zero, or lumels under a unit apart");
        }
        let same = |a: Plane, b: Plane| a.normal.abs_diff_eq(b.normal, 1e-10) && (a.w - b.w).abs() < 1e-6;
        let polygon = |(index, &(plane, _)): (usize, &(Plane, Paint))| {
            let is_repeat = planes().take(index).any(|earlier| same(earlier, plane));
            Some((index, Polygon::of_plane(plane, planes().chain(Plane::world())).filter(|_| !is_repeat)?))
        };
        let polygons: Vec<_> = self.sides.iter().enumerate().filter_map(polygon).collect();
        if polygons.len() < if self.is_sheet() { 1 } else { 4 } {
            return Err("it is not a convex shape with some size, within the world");
        }
        Ok(polygons)
    }
}

/// An outline's plane, and the planes along `depth` through its edges. Returns `None` unless the outline is
/// flat and convex.
fn plane_and_rim(outline: &Polygon, depth: impl Fn(DVec3) -> DVec3) -> Option<(Plane, Vec<Plane>)> {
    if !(3..=MAX_SIDES).contains(&outline.0.len()) {
        return None;
    }
    let plane = Plane::through(outline.0[0], outline.area());
    let edges = outline.edges().filter(|(a, b)| a != b);
    let rim: Vec<_> = edges.map(|(a, b)| Plane::through(a, (b - a).cross(depth(plane.normal)))).collect();
    let fits = |&corner: &DVec3| {
        plane.distance(corner).abs() <= FLAT_TOLERANCE
            && rim.iter().all(|side| side.distance(corner) <= FLAT_TOLERANCE)
    };
    outline.0.iter().all(fits).then_some((plane, rim))
}
