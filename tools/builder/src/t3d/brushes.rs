//! Turns one of the editor's brushes into the builder's: convex solids and sheets, each with its role.

use wandwork_world::stored::PolyFlags;

use super::convex::{self, Wall};
use super::facets::{COPLANAR, Facet};
use crate::geometry::Role;
use crate::polygon::{FRONT, Plane, PlaneSide, Polygon};
use crate::{Brush, Paint};

/// The limit on a brush's polygons. The time of some steps grows with their square.
pub(super) const MAX_POLYGONS: usize = 16384;

/// What a brush's `CsgOper` and `PolyFlags` ask for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operation {
    Subtract,
    Add,
    AddSemisolid,
    AddNonSolid,
}

impl Operation {
    pub(super) fn add(brush_flags: PolyFlags) -> Self {
        if brush_flags.contains(PolyFlags::SEMISOLID) && !brush_flags.contains(PolyFlags::PORTAL) {
            Self::AddSemisolid
        } else if brush_flags.intersects(PolyFlags::NOT_SOLID | PolyFlags::PORTAL) {
            Self::AddNonSolid
        } else {
            Self::Add
        }
    }

    /// Whether a facet bounds the brush's volume, and is not merely drawn.
    fn encloses_with(self, facet: &Facet) -> bool {
        match self {
            Self::Subtract => true,
            Self::Add | Self::AddSemisolid => !facet.paint.flags.contains(PolyFlags::NOT_SOLID),
            Self::AddNonSolid => false,
        }
    }
}

/// Divides a brush into convex solids and sheets. Returns `None` if it is too intricate.
pub(super) fn pieces(facets: &[Facet], operation: Operation) -> Option<Vec<(Brush, Role)>> {
    let (closing, mut loose): (Vec<_>, Vec<_>) =
        facets.iter().partition(|facet| operation.encloses_with(facet));
    let role = match operation {
        Operation::Subtract => Role::Structure { solid: false },
        Operation::AddSemisolid if closing.iter().any(|facet| facet.paint.is_see_through()) => {
            Role::SeeThrough
        }
        Operation::AddSemisolid => Role::Detail,
        Operation::Add | Operation::AddNonSolid => Role::Structure { solid: true },
    };
    let cells = convex::cells(&closing)?;
    if operation != Operation::Subtract {
        let is_wall = |facet: &Facet| cells.iter().flatten().any(|wall| wall.lies_on(facet));
        loose.extend(closing.iter().filter(|facet| !is_wall(facet)));
    }
    let solid = |walls: Vec<Wall>| {
        Brush::of_polygons(walls.into_iter().flat_map(|wall| wall.painted(&closing)).collect())
    };
    let solids = cells.into_iter().map(|walls| (solid(walls), role));
    let sheets = loose.into_iter().filter_map(sheet).map(|mut sheet| {
        sheet.in_csg_order = operation != Operation::AddSemisolid;
        (sheet, Role::NonSolid)
    });
    Some(solids.chain(sheets).collect())
}

/// Makes a sheet of a facet. Returns `None` if the facet is outside the world.
fn sheet(facet: &Facet) -> Option<Brush> {
    let polygon = if facet.paint.flags.contains(PolyFlags::PORTAL) {
        // A portal that was drawn to fit its opening must not leave a crack for the zones to join through.
        facet.polygon.widened(facet.plane, COPLANAR)?
    } else {
        Plane::world().into_iter().try_fold(facet.polygon.clone(), Polygon::behind)?
    };
    Some(Brush::of_polygons(vec![(facet.plane, facet.paint.clone(), polygon)]))
}

impl Wall {
    fn lies_on(&self, facet: &Facet) -> bool {
        (facet.plane == self.outward || facet.plane == self.outward.flipped())
            && facet.polygon.bounds().grown(COPLANAR).touches(self.polygon.bounds())
    }

    /// Splits a wall into parts, each with the paint of the facet that it lies on. A part that lies on none
    /// takes the paint of the nearest.
    fn painted(self, facets: &[&Facet]) -> Vec<(Plane, Paint, Polygon)> {
        let mut under: Vec<&Facet> = facets.iter().copied().filter(|facet| self.lies_on(facet)).collect();
        if under.iter().any(|facet| facet.plane == self.outward) {
            under.retain(|facet| facet.plane == self.outward);
        }
        let (mut parts, mut bare) = (Vec::new(), vec![self.polygon]);
        if under.iter().any(|facet| facet.paint != under[0].paint) {
            for &facet in &under {
                for polygon in std::mem::take(&mut bare) {
                    parts.extend(cut_out(polygon, facet, &mut bare).map(|part| (facet, part)));
                }
            }
        }
        for polygon in bare {
            let distance = |facet: &&&Facet| facet.polygon.bounds().distance(polygon.centre()).to_bits();
            let nearest = if under.is_empty() { facets } else { &under }.iter().min_by_key(distance);
            parts.extend(nearest.map(|&facet| (facet, polygon)));
        }
        let part = |(facet, polygon): (&Facet, Polygon)| {
            let mut paint = facet.paint.clone();
            paint.surface = paint.surface.filter(|_| facet.plane == self.outward);
            paint.flags.remove(PolyFlags::NOT_SOLID | PolyFlags::SEMISOLID);
            (self.outward, paint, polygon)
        };
        parts.into_iter().map(part).collect()
    }
}

/// Returns the part of a polygon that a facet covers, and adds the other parts to `rest`. No slivers are cut
/// off.
fn cut_out(polygon: Polygon, facet: &Facet, rest: &mut Vec<Polygon>) -> Option<Polygon> {
    let (mut within, mut beyond) = (polygon.clone(), Vec::new());
    for edge in facet.polygon.rim(facet.plane) {
        match within.lies_within(edge, COPLANAR) {
            PlaneSide::Beside(FRONT) => {
                rest.push(polygon);
                return None;
            }
            PlaneSide::Across => {
                let [back, front] = within.split(edge);
                beyond.extend(front);
                within = back?;
            }
            _ => {}
        }
    }
    rest.extend(beyond);
    Some(within)
}
