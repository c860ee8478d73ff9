//! Cuts the sides of brushes down to the faces that bound the finished solid.

use rayon::prelude::*;

use crate::box_index::BoxIndex;
use crate::polygon::{Aabb, FRONT, Lies, Plane, Polygon};
use crate::progress::{Observer, Stage};
use crate::{Brush, Paint};

/// What a brush does. Those of each role take effect after all those of the roles above it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Structure {
        solid: bool,
    },
    Semisolid,
    /// A semisolid as the editor makes it, which parts no zones and leaves the faces within it in place.
    Detail,
    /// It blocks, but what lies within it is still drawn.
    SeeThrough,
    NonSolid,
}

impl Role {
    /// The role of a brush that is added as `asked`, given its shape and paint.
    pub(crate) fn of_solid(brush: &Brush, asked: Self) -> Self {
        match brush.sides.iter().any(|side| side.1.is_see_through()) {
            _ if brush.is_sheet() => Self::NonSolid,
            true => Self::SeeThrough,
            false => asked,
        }
    }

    fn is_solid(self) -> bool {
        self != Self::Structure { solid: false }
    }

    fn is_opaque(self) -> bool {
        self < Self::SeeThrough
    }

    /// Whether it bounds zones, and so what lies within it is in none.
    pub(super) fn seals(self) -> bool {
        self < Self::Detail
    }

    /// Whether the faces of an earlier brush remain where this one covers them.
    fn spares(self, earlier: Self) -> bool {
        !self.seals() && earlier < self
    }
}

/// The number of a malformed brush, and what is wrong with it.
pub(crate) type BadBrush = (usize, &'static str);

/// One side of one brush, facing open space.
pub(super) struct Side<'a> {
    pub plane: Plane,
    pub paint: &'a Paint,
    pub role: Role,
}

/// A piece of a side.
#[derive(Clone)]
pub(super) struct Face {
    pub side: usize,
    pub polygon: Polygon,
    /// Whether it parts solid from open space.
    pub blocks: bool,
    /// Whether it parts what is opaque from what is not.
    pub casts_shadow: bool,
}

struct Shape<'a> {
    brush: &'a Brush,
    role: Role,
    bounds: Aabb,
}

/// Brushes in the order in which they take effect.
pub(super) struct Shapes<'a> {
    shapes: Vec<Shape<'a>>,
    index: BoxIndex,
    starts_solid: bool,
}

/// A piece of a side whose fate the brushes in `rivals` may still change.
struct Piece {
    polygon: Polygon,
    rivals: Vec<usize>,
    /// The last of the earlier brushes found to hold the space outside it.
    outside: Option<usize>,
    /// The earliest role among the later brushes that cover it.
    buried_by: Option<Role>,
}

impl<'a> Shapes<'a> {
    pub(super) fn cut(
        brushes: &'a [(Brush, Role)],
        starts_solid: bool,
        observer: Observer,
    ) -> Result<(Self, Vec<Side<'a>>, Vec<Face>), BadBrush> {
        let mut order: Vec<_> = brushes.iter().enumerate().collect();
        order.sort_by_key(|(_, (_, role))| (*role).max(Role::Structure { solid: true }));
        let (mut shapes, mut sides, mut whole) = (Vec::new(), Vec::new(), Vec::new());
        for (number, &(ref brush, role)) in order {
            if brush.is_sheet() && role != Role::NonSolid {
                return Err((number, "a sheet cannot be subtracted"));
            }
            let mut bounds = Aabb::EMPTY;
            for (side, polygon) in brush.polygons().map_err(|why| (number, why))? {
                let (plane, paint) = &brush.sides[side];
                bounds = bounds.union(polygon.bounds());
                whole.push((shapes.len(), *plane, polygon));
                sides.push(Side {
                    plane: if role.is_solid() { *plane } else { plane.flipped() },
                    paint,
                    role,
                });
            }
            shapes.push(Shape { brush, role, bounds });
        }
        let shapes =
            Self { index: BoxIndex::new(shapes.iter().map(|shape| shape.bounds)), shapes, starts_solid };
        let stage = Stage::new("cutting polygons", whole.len(), observer);
        let faces = whole.into_par_iter().enumerate();
        let faces = faces.flat_map_iter(|(side, (owner, plane, polygon))| {
            stage.count(shapes.faces(side, owner, plane, polygon))
        });
        let faces = faces.collect();
        Ok((shapes, sides, faces))
    }

    /// Whether the point is in a solid that bounds zones.
    pub(super) fn is_sealed(&self, point: glam::DVec3) -> bool {
        let near = self.index.touching(Aabb::around([point])).into_iter().map(|index| &self.shapes[index]);
        let last = near.rev().find(|shape| shape.role.seals() && shape.brush.holds(point));
        last.map_or(self.starts_solid, |shape| shape.role.is_solid())
    }

    /// What is left of a side: where no later brush touches it, and the space outside differs from that inside.
    fn faces(&self, side: usize, owner: usize, plane: Plane, polygon: Polygon) -> Vec<Face> {
        let role = self.shapes[owner].role;
        let limit = if role == Role::NonSolid { Role::Detail } else { Role::NonSolid };
        let mut rivals = self.index.touching(polygon.bounds());
        rivals.retain(|&rival| rival != owner && self.shapes[rival].role < limit);
        let is_solid = |shape: Option<usize>| {
            shape.map_or(self.starts_solid, |shape| self.shapes[shape].role.is_solid())
        };

        let (mut faces, mut pieces) =
            (Vec::new(), vec![Piece { polygon, rivals, outside: None, buried_by: None }]);
        while let Some(Piece { mut polygon, mut rivals, outside, buried_by }) = pieces.pop() {
            let (bounds, shows) = (polygon.bounds(), is_solid(outside) != role.is_solid());
            rivals.retain(|&rival| Some(rival) > outside && self.shapes[rival].bounds.touches(bounds));
            let turns_it = |&rival: &usize| rival < owner && is_solid(Some(rival)) != is_solid(outside);
            if !rivals.iter().any(|rival| turns_it(rival) || shows && *rival > owner) {
                if !role.is_solid() {
                    polygon.0.reverse();
                }
                faces.extend(shows.then_some(Face {
                    side,
                    polygon,
                    blocks: role != Role::NonSolid && buried_by.is_none(),
                    casts_shadow: role.is_opaque() && !buried_by.is_some_and(Role::is_opaque),
                }));
                continue;
            }
            // Taking one from the middle halves the work, since neighbours in the list tend to be so in space.
            let rival = rivals.remove(rivals.len() / 2);
            let Some((within, beyond)) = self.shapes[rival].divide(&polygon, plane, rival > owner) else {
                pieces.push(Piece { polygon, rivals, outside, buried_by });
                continue;
            };
            pieces.extend(beyond.into_iter().map(|polygon| Piece {
                polygon,
                rivals: rivals.clone(),
                outside,
                buried_by,
            }));
            if rival < owner {
                pieces.push(Piece { polygon: within, rivals, outside: Some(rival), buried_by });
            } else if self.shapes[rival].role.spares(role) {
                let buried_by = buried_by.into_iter().chain([self.shapes[rival].role]).min();
                pieces.push(Piece { polygon: within, rivals, outside, buried_by });
            }
        }
        faces
    }
}

impl Shape<'_> {
    /// The part of a polygon whose front this holds, if any, and the other parts. With `either_side`, it is
    /// enough to hold its back.
    fn divide(&self, polygon: &Polygon, plane: Plane, either_side: bool) -> Option<(Polygon, Vec<Polygon>)> {
        let mut cuts = Vec::new();
        for &(side, _) in &self.brush.sides {
            match polygon.lies(side) {
                Lies::Beside(FRONT) => return None,
                Lies::Within if !either_side && side.normal.dot(plane.normal) > 0.0 => return None,
                Lies::Across => cuts.push(side),
                _ => {}
            }
        }
        // Square cuts first keep slanted ones short.
        cuts.sort_by_key(|cut| !cut.is_axial());
        let (mut within, mut beyond) = (polygon.clone(), Vec::new());
        for cut in cuts {
            let [back, front] = within.split(cut);
            within = back?;
            beyond.extend(front);
        }
        Some((within, beyond))
    }
}
