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
    /// In the order of the model's.
    pub surfaces: Vec<Surface<'a>>,
    pub leaf_bounds: Vec<Aabb>,
    sides: Vec<Side<'a>>,
    opaque: Vec<Face>,
    /// Those of the tree's nodes, before they were rounded.
    planes: Vec<Plane>,
}

pub(crate) struct Surface<'a> {
    pub plane: Plane,
    pub paint: &'a Paint,
    /// The corners of all its polygons.
    pub corners: Vec<DVec3>,
}

impl<'a> Geometry<'a> {
    /// `marked` are the points whose zones must have numbers of their own.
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

    /// Undoes any rounding that carried a slanted plane across a point, such as an actor that was snapped to a brush's
    /// edge. Distances from square planes are exact already.
    pub(crate) fn keep_sides(&mut self, point: Vec3) {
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

    /// A model of only what casts shadows, good for nothing but lines.
    pub(crate) fn occluder(&self) -> Model {
        let tree = Tree::new(self.opaque.clone(), &self.sides, self.model.root_outside);
        Model { root_outside: self.model.root_outside, ..tables::planes_only(&tree) }
    }
}
