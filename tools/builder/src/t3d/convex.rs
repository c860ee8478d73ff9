//! Cuts a brush of any shape into the convex pieces that the builder works with.

use std::f64::consts::PI;

use glam::DVec3;

use super::facets::Facet;
use crate::polygon::{Aabb, BACK, FRONT, Plane, PlaneSide, Polygon, WORLD};

/// A facet that reaches no further than this through a plane is not cut by it.
const OVERHANG: f64 = 0.05;
/// No slice thinner than this is taken off a cell.
const MIN_THICKNESS: f64 = 1e-4;
/// How far the first cell reaches beyond the brush. Only a brush that is not closed keeps any of that cell's
/// walls.
const MARGIN: f64 = 0.5;
/// The winding number above which a point is inside. It is over a half, which is what a point right beside a
/// sheet has.
const ENCLOSED: f64 = 0.6;
/// How many planes are tried at each cut.
const CANDIDATES: usize = 16;
/// The budget of cuts. It is enough for a rough terrain in one brush, while polygons that cross at random
/// need many more.
const CUTS_PER_FACET: usize = 32;

/// A side of a cell.
pub(super) struct Wall {
    pub outward: Plane,
    pub polygon: Polygon,
}

/// The part of a facet that lies in a cell.
struct Fragment {
    plane: Plane,
    polygon: Polygon,
}

/// The convex cells that fill a brush, within the world. Returns `None` if the brush is too intricate.
///
/// Space is cut by the facets' planes, and each cell is then judged by how far the facets surround it. So a brush
/// may have gaps, warped polygons and inner walls, as those of real maps do.
pub(super) fn cells(facets: &[&Facet]) -> Option<Vec<Vec<Wall>>> {
    let bounds = facets.iter().map(|facet| facet.polygon.bounds()).fold(Aabb::EMPTY, Aabb::union);
    let fragments =
        facets.iter().map(|facet| Fragment { plane: facet.plane, polygon: facet.polygon.clone() });
    let mut pending = vec![(box_walls(bounds.grown(MARGIN)), fragments.collect::<Vec<_>>())];
    let (mut cells, mut cuts_left) = (Vec::new(), CUTS_PER_FACET * facets.len());
    while let Some((walls, fragments)) = pending.pop() {
        if walls.len() < 4 {
            continue;
        }
        let Some(plane) = best_plane(&fragments) else {
            cells.push(walls);
            continue;
        };
        cuts_left = cuts_left.checked_sub(1)?;
        pending.extend(split_cell(walls, plane).into_iter().zip(split_fragments(fragments, plane)));
    }
    cells.retain(|walls| {
        let centre = walls.iter().map(|wall| wall.polygon.centre()).sum::<DVec3>() / walls.len() as f64;
        winding_number(facets, centre).abs() > ENCLOSED
    });
    Some(cells)
}

fn box_walls(bounds: Aabb) -> Vec<Wall> {
    let (min, max) = (bounds.min.max(DVec3::splat(1.0 - WORLD)), bounds.max.min(DVec3::splat(WORLD - 1.0)));
    if !min.cmplt(max).all() {
        return Vec::new();
    }
    let planes = Aabb { min, max }.sides();
    let wall = |outward| Some(Wall { outward, polygon: Polygon::of_plane(outward, planes.clone())? });
    planes.clone().filter_map(wall).collect()
}

/// The plane that cuts the fewest fragments, and then leaves the fewest in front, so that a convex brush
/// stays whole.
fn best_plane(fragments: &[Fragment]) -> Option<Plane> {
    let cost = |&plane: &Plane| {
        let cost = |fragment: &Fragment| match fragment.polygon.lies_within(plane, OVERHANG) {
            PlaneSide::Across => 8,
            PlaneSide::Beside(FRONT) => 1,
            _ => 0,
        };
        (fragments.iter().map(cost).sum::<usize>(), !plane.is_axial())
    };
    let step = fragments.len().div_ceil(CANDIDATES).max(1);
    fragments.iter().step_by(step).map(|fragment| fragment.plane).min_by_key(cost)
}

fn split_fragments(fragments: Vec<Fragment>, by: Plane) -> [Vec<Fragment>; 2] {
    let mut halves = [Vec::new(), Vec::new()];
    for Fragment { plane, polygon } in fragments {
        match polygon.lies_within(by, OVERHANG) {
            _ if plane == by || plane == by.flipped() => {}
            PlaneSide::Beside(side) => halves[side].push(Fragment { plane, polygon }),
            PlaneSide::Within => halves[BACK].push(Fragment { plane, polygon }),
            PlaneSide::Across => {
                for (half, polygon) in halves.iter_mut().zip(polygon.split(by)) {
                    if let Some(polygon) = polygon {
                        half.push(Fragment { plane, polygon });
                    }
                }
            }
        }
    }
    halves
}

/// The walls of a cell's parts behind and in front of a plane. A part that does not exist has no walls.
fn split_cell(walls: Vec<Wall>, plane: Plane) -> [Vec<Wall>; 2] {
    let distances = || walls.iter().flat_map(|wall| &wall.polygon.0).map(|&corner| plane.distance(corner));
    if distances().all(|distance| distance < MIN_THICKNESS) {
        return [walls, Vec::new()];
    }
    if distances().all(|distance| distance > -MIN_THICKNESS) {
        return [Vec::new(), walls];
    }
    let mut halves = [Vec::new(), Vec::new()];
    if let Some(polygon) = Polygon::of_plane(plane, walls.iter().map(|wall| wall.outward)) {
        let reversed = Polygon(polygon.0.iter().rev().copied().collect());
        halves[BACK].push(Wall { outward: plane, polygon });
        halves[FRONT].push(Wall { outward: plane.flipped(), polygon: reversed });
    }
    for Wall { outward, polygon } in walls {
        for (half, polygon) in halves.iter_mut().zip(polygon.split(plane)) {
            if let Some(polygon) = polygon {
                half.push(Wall { outward, polygon });
            }
        }
    }
    halves
}

/// The winding number, which is 1 within a closed brush and 0 outside it. It sums the solid angles of the
/// facets, by Van Oosterom and Strackee's formula.
fn winding_number(facets: &[&Facet], point: DVec3) -> f64 {
    let half_angle = |corners: [DVec3; 3]| {
        let [a, b, c] = corners.map(|corner| (corner - point).normalize_or_zero());
        libm::atan2(a.dot(b.cross(c)), 1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    let triangles = facets.iter().flat_map(|facet| {
        let corners = &facet.polygon.0;
        corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]])
    });
    triangles.map(half_angle).sum::<f64>() / (2.0 * PI)
}
