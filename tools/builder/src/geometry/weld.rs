//! Makes neighbouring polygons share their corners, so that no crack opens between them on screen.

use glam::{DVec3, I64Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use wandwork_package::portable::Float;

use crate::box_index::BoxIndex;
use crate::polygon::{Aabb, Polygon};

/// Corners are the same if they round to the same point of a grid this fine. The number is prime, so that no
/// round coordinate lies where rounding could go either way.
const STEPS_PER_UNIT: f64 = 509.0;
/// A corner this near to an edge is on it.
const ON_EDGE: f64 = 0.002;
const MAX_CORNERS: usize = u8::MAX as usize;

/// Returns the distinct points, and each polygon as indices into them. A polygon gains every point that lies
/// on one of its edges, which removes T-junctions.
pub(super) fn weld<'a>(polygons: impl Iterator<Item = &'a Polygon>) -> (Vec<DVec3>, Vec<Vec<usize>>) {
    let (mut points, mut known) = (Vec::new(), FxHashMap::<I64Vec3, usize>::default());
    let mut number = |&corner: &DVec3| {
        *known.entry((corner * STEPS_PER_UNIT + 0.371).floor().as_i64vec3()).or_insert_with(|| {
            points.push(corner);
            points.len() - 1
        })
    };
    let outlines: Vec<Vec<usize>> =
        polygons.map(|polygon| polygon.0.iter().map(&mut number).collect()).collect();
    let index = BoxIndex::new(points.iter().map(|&point| Aabb::around([point])));
    let outlines = outlines.into_par_iter().map(|outline| with_junctions(outline, &points, &index)).collect();
    (points, outlines)
}

fn with_junctions(mut outline: Vec<usize>, points: &[DVec3], index: &BoxIndex) -> Vec<usize> {
    let mut whole = Vec::with_capacity(outline.len() + 2);
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)).filter(|(from, to)| from != to) {
        let (start, edge) = (points[from], points[to] - points[from]);
        let share = |point: usize| (points[point] - start).dot(edge) / edge.length_squared();
        let mut between = index.touching(Aabb::around([start, points[to]]).grown(ON_EDGE));
        between.retain(|&point| {
            let is_near = points[point].distance(start + edge * share(point)) < ON_EDGE;
            is_near && (0.0..1.0).contains(&share(point)) && !outline.contains(&point)
        });
        between.sort_by(|&a, &b| share(a).order(&share(b)));
        whole.push(from);
        whole.extend(between);
    }
    // A sliver keeps its corners even if they have all merged, since a node with no vertices forms no solid.
    outline.truncate(MAX_CORNERS);
    if (3..=MAX_CORNERS).contains(&whole.len()) { whole } else { outline }
}
