//! From brushes to a model: the faces, the tree over them, its cells and zones, and then the stored tables.

mod cells;
mod csg;
mod tables;
mod tree;
mod weld;
mod zones;

use glam::{DVec3, Vec3};
use wandwork_world::stored::Model;

use self::cells::Cells;
pub(crate) use self::csg::Role;
use self::csg::{BadBrush, Face, Shapes, Side};
use self::tree::Tree;
use self::zones::Zones;
use crate::polygon::{Aabb, ON_PLANE, Plane};
use crate::progress::{Observer, Stage};
use crate::{Brush, Paint};

/// A model that still lacks its light and its references to other objects.
pub(crate) struct Geometry<'a> {
    pub model: Model,
    /// The surfaces, in the same order as in `model`.
    pub surfaces: Vec<Surface<'a>>,
    pub leaf_bounds: Vec<Aabb>,
    sides: Vec<Side<'a>>,
    opaque: Vec<Face>,
    /// The planes of the tree's nodes, before they were rounded to single precision.
    planes: Vec<Plane>,
}

pub(crate) struct Surface<'a> {
    pub plane: Plane,
    pub paint: &'a Paint,
    /// The corners of all the surface's polygons.
    pub corners: Vec<DVec3>,
}

impl<'a> Geometry<'a> {
    /// Runs CSG on the brushes and builds the BSP. `marked` are the points whose zones must have numbers of
    /// their own.
    pub(crate) fn new(
        brushes: &'a [(Brush, Role)],
        starts_solid: bool,
        marked: &[DVec3],
        observer: Observer,
    ) -> Result<Self, BadBrush> {
        let (shapes, sides, faces) = Shapes::cut(brushes, starts_solid, observer)?;
        let opaque = faces.iter().filter(|face| face.casts_shadow);
        let opaque = opaque.map(|face| Face { blocks: true, ..face.clone() }).collect();
        let steps = Stage::new("building the BSP", 4, observer);
        let tree = steps.count(Tree::new(faces, &sides, !starts_solid));
        let cells = steps.count(Cells::new(&tree));
        let zones = steps.count(Zones::new(&tree, &cells, &shapes, &sides, marked));
        let (mut model, surfaces, leaf_bounds) = steps.count(tables::lay_out(&tree, &cells, &zones, &sides));
        model.root_outside = !starts_solid;
        let planes = tree.nodes.iter().map(|node| node.plane).collect();
        Ok(Self { model, surfaces, leaf_bounds, sides, opaque, planes })
    }

    /// Keeps a point on the same side of every plane as it was before the planes were rounded. That matters
    /// for an actor that was snapped to a brush's edge. Only slanted planes need it, since distances from
    /// axial ones are exact.
    pub(crate) fn preserve_point_sides(&mut self, point: Vec3) {
        let mut index = 0;
        while let Some(exact) = self.planes.get(index) {
            let (node, distance) = (&mut self.model.nodes[index], exact.distance(point.as_dvec3()));
            let is_ahead = distance >= -ON_PLANE;
            if !exact.is_axial() && is_ahead != (node.plane.distance(point) >= 0.0) {
                let through = node.plane.normal.dot(point);
                node.plane.w = if is_ahead { through } else { through.next_up() };
            }
            index = node.children[usize::from(is_ahead)] as usize;
        }
    }

    /// A model of only the faces that cast shadows. It is fit only for line checks.
    pub(crate) fn occluder(&self) -> Model {
        let tree = Tree::new(self.opaque.clone(), &self.sides, self.model.root_outside);
        Model { root_outside: self.model.root_outside, ..tables::planes_only(&tree) }
    }
}
