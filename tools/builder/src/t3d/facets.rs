//! The polygons of brushes, placed and painted, on planes that their neighbours share.

use glam::{DAffine3, DVec3};
use wandwork_world::stored::PolyFlags;

use super::text::PolygonText;
use crate::Paint;
use crate::box_index::BoxIndex;
use crate::polygon::{Plane, Polygon};

/// The editor takes a polygon this near to a plane to lie in it, so authors leave gaps of up to this.
pub(super) const COPLANAR: f64 = 0.25;
/// The least cosine between two planes that may be taken as one.
const PARALLEL: f64 = 0.999;
/// Single precision, and the six decimals of the text, move a corner by less than this.
const ROUNDING: f64 = 0.01;
/// How far a plane is moved to reach a round distance. It is small because authors snap actors to the corners
/// of brushes, and those actors must stay on the same side of the planes.
const NEARLY_ROUND: f64 = 0.001;
const MIN_AREA: f64 = 1e-4;
const LOW_SHADOW_DETAIL: PolyFlags = PolyFlags::from_bits_retain(0x8000);
const HIGH_SHADOW_DETAIL: PolyFlags = PolyFlags::from_bits_retain(0x80_0000);
/// The flags that only the editor uses: memorized, selected, and two scratch bits.
const EDITOR_FLAGS: PolyFlags = PolyFlags::from_bits_retain(0xc300_0000);

/// A polygon of a brush, facing out of it.
pub(super) struct Facet {
    pub plane: Plane,
    pub paint: Paint,
    pub polygon: Polygon,
    /// The polygon's number in its brush, or that of the polygon whose surface it shares.
    link: usize,
}

impl Facet {
    /// Places and paints a polygon. Returns `None` if it has no area. `brush_flags` are the `PolyFlags` of
    /// the brush's actor.
    pub(super) fn new(
        text: &PolygonText,
        number: usize,
        texture: Paint,
        brush_flags: PolyFlags,
        to_world: DAffine3,
    ) -> Option<Self> {
        let mut polygon =
            Polygon(text.corners.iter().map(|&corner| to_world.transform_point3(corner)).collect());
        if to_world.matrix3.determinant() < 0.0 {
            polygon.0.reverse();
        }
        if polygon.area().length() < MIN_AREA {
            return None;
        }
        let flags = (PolyFlags::from_bits_retain(text.flags) | brush_flags).difference(EDITOR_FLAGS);
        let base = to_world.transform_point3(text.origin.unwrap_or(text.corners[0]));
        let axes = text.texture_axes.map(|axis| to_world.matrix3.inverse().transpose() * axis);
        let mut paint = texture.mapped(base, axes).flagged(flags).lumels(lumel(flags, text.light_map_scale));
        paint.pan = text.pan;
        Some(Self { plane: plane_of(&polygon), paint, polygon, link: text.link.unwrap_or(number) })
    }

    fn could_lie_in(&self, plane: Plane) -> bool {
        plane.normal.dot(self.plane.normal) > PARALLEL
            && self.polygon.0.iter().all(|&corner| plane.distance(corner).abs() < COPLANAR)
    }
}

/// The units between samples of shadow.
fn lumel(flags: PolyFlags, light_map_scale: Option<f64>) -> f32 {
    match (flags.contains(LOW_SHADOW_DETAIL), flags.contains(HIGH_SHADOW_DETAIL)) {
        (true, true) => 128.0,
        (true, false) => 64.0,
        (false, true) => 16.0,
        (false, false) => light_map_scale.filter(|&scale| scale >= 1.0).unwrap_or(32.0) as f32,
    }
}

/// A polygon's plane. It is snapped to an axis and to a round distance if only rounding errors keep it from
/// them.
fn plane_of(polygon: &Polygon) -> Plane {
    // The editor lays the plane of a warped polygon through its first corner.
    let plane = Plane::through(polygon.0[0], polygon.area());
    let (axis, bounds) = (plane.normal.abs().max_position(), polygon.bounds());
    if bounds.max[axis] - bounds.min[axis] > ROUNDING {
        return plane;
    }
    let normal = DVec3::AXES[axis] * plane.normal[axis].signum() + 0.0;
    let w = normal.dot(polygon.centre());
    let round = (w * 8.0).round() / 8.0;
    Plane { normal, w: if (w - round).abs() < NEARLY_ROUND { round } else { w } }
}

/// Moves facets that touch and are nearly coplanar into exactly the same plane. Cutting is exact, and would
/// otherwise leave a paper-thin wall between two rooms that were drawn to meet.
pub(super) fn share_planes(facets: &mut [&mut Facet]) {
    // Axial and large polygons go first, since their planes are the most exact.
    facets.sort_by_cached_key(|facet| {
        (!facet.plane.is_axial(), std::cmp::Reverse(facet.polygon.area().length().to_bits()))
    });
    let index = BoxIndex::new(facets.iter().map(|facet| facet.polygon.bounds()));
    for number in 0..facets.len() {
        let near = index.touching(facets[number].polygon.bounds().grown(COPLANAR));
        let earlier = near.into_iter().take_while(|&other| other < number).map(|other| facets[other].plane);
        let shared = earlier
            .flat_map(|plane| [plane, plane.flipped()])
            .find(|&plane| facets[number].could_lie_in(plane));
        let Facet { plane, polygon, .. } = &mut *facets[number];
        *plane = shared.unwrap_or(*plane);
        for corner in &mut polygon.0 {
            *corner -= plane.normal * plane.distance(*corner);
        }
    }
}

/// Numbers the surfaces of a brush, counting from `first`. Facets that make one surface get the same number,
/// and linked facets take the mapping of the first, as they do in the editor.
pub(super) fn number_surfaces(facets: &mut [Facet], first: usize) {
    for number in 0..facets.len() {
        let facet = &facets[number];
        let is_linked = |other: &Facet| {
            other.link == facet.link
                && (&other.paint.texture, other.paint.flags) == (&facet.paint.texture, facet.paint.flags)
        };
        let mut coplanar = facets[..number].iter().filter(|other| other.plane == facet.plane);
        let master = coplanar
            .clone()
            .find(|other| is_linked(other))
            .or_else(|| coplanar.find(|other| other.paint.looks_like(&facet.paint)));
        match master.map(|master| master.paint.clone()) {
            Some(paint) => facets[number].paint = paint,
            None => facets[number].paint.surface = Some(first + number),
        }
    }
}
