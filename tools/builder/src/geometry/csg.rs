//! Constructive solid geometry: cuts the sides of brushes down to the faces that bound the finished solid.

use rayon::prelude::*;

use crate::box_index::BoxIndex;
use crate::polygon::{Aabb, BACK, FRONT, Plane, PlaneSide, Polygon};
use crate::progress::{Observer, Stage};
use crate::{Brush, Paint};

/// What a brush does. The brushes of each role take effect after all those of the roles listed before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Structure {
        solid: bool,
    },
    Semisolid,
    /// A semisolid as the editor makes it, which separates no zones and leaves the faces within it in place.
    Detail,
    /// A solid that blocks movement, but inside which other faces are still drawn.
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

    pub(super) fn is_opaque(self) -> bool {
        self < Self::SeeThrough
    }

    /// Whether a brush of this role can separate one zone from another.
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
    /// Whether the face separates solid from open space.
    pub blocks: bool,
    /// Whether the face separates what is opaque from what is not.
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

/// A piece of a side, which the brushes in `overlapping` may still cut or hide.
struct Piece {
    polygon: Polygon,
    overlapping: Vec<usize>,
    /// The last earlier brush found so far that contains the space just outside the piece.
    outside: Option<usize>,
    /// The earliest role among the later brushes that cover the piece.
    buried_by: Option<Role>,
}

/// On which side of a polygon a brush that is flush with it must lie, in order to count as containing it.
#[derive(Clone, Copy, PartialEq)]
enum FlushSide {
    Side(usize),
    Either,
}

impl<'a> Shapes<'a> {
    pub(super) fn cut(
        brushes: &'a [(Brush, Role)],
        starts_solid: bool,
        observer: Observer,
    ) -> Result<(Self, Vec<Side<'a>>, Vec<Face>), BadBrush> {
        let mut order: Vec<_> = brushes.iter().enumerate().collect();
        let first_pass = Role::Structure { solid: true };
        order.sort_by_key(
            |(_, (brush, role))| if brush.in_csg_order { first_pass } else { first_pass.max(*role) },
        );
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

    /// The role of the earliest opaque solid that is left at a point, if any.
    pub(super) fn opaque_at(&self, point: glam::DVec3) -> Option<Role> {
        let near = self.index.touching(Aabb::around([point])).into_iter().map(|index| &self.shapes[index]);
        let roles =
            near.filter(|shape| shape.role.is_opaque() && shape.brush.holds(point)).map(|shape| shape.role);
        roles.fold(self.starts_solid.then_some(Role::Structure { solid: true }), |found, role| {
            found.or(Some(role)).filter(|_| role.is_solid())
        })
    }

    /// The parts of a subtracted brush's side that become new walls: those where the brush removes solid, and
    /// not space that was open already.
    fn exposed_parts(
        &self,
        polygon: Polygon,
        plane: Plane,
        overlapping: &[usize],
        owner: usize,
    ) -> Vec<Polygon> {
        let (mut exposed, mut undecided) = (Vec::new(), vec![polygon]);
        let earlier = overlapping.iter().filter(|&&other| other < owner).map(|&other| &self.shapes[other]);
        // Solids that come before the first subtraction change nothing, and would only cut the side up.
        let earlier: Vec<_> =
            earlier.skip_while(|shape| shape.role.is_solid() && self.starts_solid).collect();
        for shape in earlier.into_iter().rev() {
            for polygon in std::mem::take(&mut undecided) {
                let Some((within, beyond)) = shape.divide(&polygon, plane, FlushSide::Side(BACK)) else {
                    undecided.push(polygon);
                    continue;
                };
                if shape.role.is_solid() {
                    exposed.push(within);
                }
                undecided.extend(beyond);
            }
        }
        if self.starts_solid {
            exposed.extend(undecided);
        }
        exposed
    }

    /// The faces that are left of a side: the parts that no later brush covers, and that have solid on one
    /// side and open space on the other.
    fn faces(&self, side: usize, owner: usize, plane: Plane, polygon: Polygon) -> Vec<Face> {
        let role = self.shapes[owner].role;
        let limit = if role == Role::NonSolid { Role::Detail } else { Role::NonSolid };
        let mut overlapping = self.index.touching(polygon.bounds());
        overlapping.retain(|&other| other != owner && self.shapes[other].role < limit);
        let is_solid = |shape: Option<usize>| {
            shape.map_or(self.starts_solid, |shape| self.shapes[shape].role.is_solid())
        };

        let parts = if self.shapes[owner].keeps_walls() {
            self.exposed_parts(polygon, plane, &overlapping, owner)
        } else {
            vec![polygon]
        };
        let piece =
            |polygon| Piece { polygon, overlapping: overlapping.clone(), outside: None, buried_by: None };
        let (mut faces, mut pieces) = (Vec::new(), parts.into_iter().map(piece).collect::<Vec<_>>());
        while let Some(Piece { mut polygon, mut overlapping, outside, buried_by }) = pieces.pop() {
            let (bounds, shows) = (polygon.bounds(), is_solid(outside) != role.is_solid());
            overlapping.retain(|&other| Some(other) > outside && self.shapes[other].bounds.touches(bounds));
            let flips_solidity = |&other: &usize| other < owner && is_solid(Some(other)) != is_solid(outside);
            if !overlapping.iter().any(|other| flips_solidity(other) || shows && *other > owner) {
                if !role.is_solid() {
                    polygon.0.reverse();
                }
                if shows {
                    faces.push(Face {
                        side,
                        polygon,
                        blocks: role != Role::NonSolid && buried_by.is_none(),
                        casts_shadow: role.is_opaque() && !buried_by.is_some_and(Role::is_opaque),
                    });
                }
                continue;
            }
            // Taking a brush from the middle of the list halves the work, since neighbours in the list tend
            // to be neighbours in space.
            let other = overlapping.remove(overlapping.len() / 2);
            let reach = match other > owner {
                false => FlushSide::Side(FRONT),
                true if self.shapes[other].keeps_walls() => {
                    FlushSide::Side(if role.is_solid() { BACK } else { FRONT })
                }
                true => FlushSide::Either,
            };
            let Some((within, beyond)) = self.shapes[other].divide(&polygon, plane, reach) else {
                pieces.push(Piece { polygon, overlapping, outside, buried_by });
                continue;
            };
            pieces.extend(beyond.into_iter().map(|polygon| Piece {
                polygon,
                overlapping: overlapping.clone(),
                outside,
                buried_by,
            }));
            if other < owner {
                pieces.push(Piece { polygon: within, overlapping, outside: Some(other), buried_by });
            } else if self.shapes[other].role.spares(role) {
                let buried_by = buried_by.into_iter().chain([self.shapes[other].role]).min();
                pieces.push(Piece { polygon: within, overlapping, outside, buried_by });
            }
        }
        faces
    }
}

impl Shape<'_> {
    /// Whether the brush is subtracted, and leaves the walls that it is flush with as they were.
    fn keeps_walls(&self) -> bool {
        !self.role.is_solid() && !self.brush.repaints
    }

    /// Splits a polygon into the part inside this brush and the parts outside it. Returns `None` if no part
    /// is inside.
    fn divide(&self, polygon: &Polygon, plane: Plane, reach: FlushSide) -> Option<(Polygon, Vec<Polygon>)> {
        let mut cuts = Vec::new();
        for &(side, _) in &self.brush.sides {
            match polygon.lies(side) {
                PlaneSide::Beside(FRONT) => return None,
                PlaneSide::Within
                    if reach == FlushSide::Side((side.normal.dot(plane.normal) > 0.0).into()) =>
                {
                    return None;
                }
                PlaneSide::Across => cuts.push(side),
                _ => {}
            }
        }
        // Making the axial cuts first keeps the slanted ones short.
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
