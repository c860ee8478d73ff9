//! Cuts the sides of brushes down to the faces that bound the finished solid.

use rayon::prelude::*;

use crate::box_index::BoxIndex;
use crate::polygon::{Aabb, BACK, FRONT, Lies, Plane, Polygon};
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

    pub(super) fn is_opaque(self) -> bool {
        self < Self::SeeThrough
    }

    /// Whether it can part one zone from another.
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

/// Where a brush must be to count as holding a polygon that it is flush with.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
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
        let first_turn = Role::Structure { solid: true };
        order.sort_by_key(
            |(_, (brush, role))| if brush.keeps_turn { first_turn } else { first_turn.max(*role) },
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

    /// The parts of a subtracted brush's side that had solid behind them, within the brush, until its turn.
    fn newly_bared(&self, polygon: Polygon, plane: Plane, rivals: &[usize], owner: usize) -> Vec<Polygon> {
        let (mut bared, mut undecided) = (Vec::new(), vec![polygon]);
        let earlier = rivals.iter().filter(|&&rival| rival < owner).map(|&rival| &self.shapes[rival]);
        // Solids before the first hollow change nothing, and would only cut the side up.
        let earlier: Vec<_> =
            earlier.skip_while(|shape| shape.role.is_solid() && self.starts_solid).collect();
        for shape in earlier.into_iter().rev() {
            for polygon in std::mem::take(&mut undecided) {
                let Some((within, beyond)) = shape.divide(&polygon, plane, Reach::Side(BACK)) else {
                    undecided.push(polygon);
                    continue;
                };
                bared.extend(shape.role.is_solid().then_some(within));
                undecided.extend(beyond);
            }
        }
        bared.extend(undecided.into_iter().filter(|_| self.starts_solid));
        bared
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

        let parts = if self.shapes[owner].keeps_walls() {
            self.newly_bared(polygon, plane, &rivals, owner)
        } else {
            vec![polygon]
        };
        let piece = |polygon| Piece { polygon, rivals: rivals.clone(), outside: None, buried_by: None };
        let (mut faces, mut pieces) = (Vec::new(), parts.into_iter().map(piece).collect::<Vec<_>>());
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
            let reach = match rival > owner {
                false => Reach::Side(FRONT),
                true if self.shapes[rival].keeps_walls() => {
                    Reach::Side(if role.is_solid() { BACK } else { FRONT })
                }
                true => Reach::Either,
            };
            let Some((within, beyond)) = self.shapes[rival].divide(&polygon, plane, reach) else {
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
    /// Whether it is subtracted, and leaves the walls that it is flush with as they were.
    fn keeps_walls(&self) -> bool {
        !self.role.is_solid() && !self.brush.repaints
    }

    /// The part of a polygon that this reaches, if any, and the other parts.
    fn divide(&self, polygon: &Polygon, plane: Plane, reach: Reach) -> Option<(Polygon, Vec<Polygon>)> {
        let mut cuts = Vec::new();
        for &(side, _) in &self.brush.sides {
            match polygon.lies(side) {
                Lies::Beside(FRONT) => return None,
                Lies::Within if reach == Reach::Side((side.normal.dot(plane.normal) > 0.0).into()) => {
                    return None;
                }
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
