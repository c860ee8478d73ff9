//! Lays a tree out as the tables of a stored model.

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use wandwork_world::stored::{
    self, BoundingBox, Leaf, Model, NodeFlags, NodeVertex, PolyFlags, Sphere, Zone,
};

use super::Surface;
use super::cells::{Cells, Hull};
use super::csg::{Face, Role, Side};
use super::tree::{Child, Tree};
use super::weld::weld;
use super::zones::Zones;
use crate::polygon::{Aabb, BACK, FRONT, Plane};

/// The bit of a hull word that flips its node's plane.
const FLIP: i32 = 0x4000_0000;

/// A face with one zone on each side.
struct Zoned {
    tree_node: usize,
    face: Face,
    zones: [u8; 2],
}

/// Returns the model, its surfaces and the bounds of its leaves. The tree's nodes keep their numbers.
pub(super) fn lay_out<'a>(
    tree: &Tree,
    cells: &Cells,
    zones: &Zones,
    sides: &[Side<'a>],
) -> (Model, Vec<Surface<'a>>, Vec<Aabb>) {
    let mut chains: Vec<_> =
        (0..tree.nodes.len()).into_par_iter().map(|node| zoned(tree, node, zones, sides)).collect();
    let mut faces: Vec<Zoned> = chains.iter_mut().map(|chain| chain.remove(0)).collect();
    faces.extend(chains.into_iter().flatten());
    let (points, outlines) = weld(faces.iter().map(|zoned| &zoned.face.polygon));

    let mut tables = Tables::default();
    tables.model.points = points.iter().map(|point| point.as_vec3()).collect();
    tables.measure(Aabb::around(points));
    let mut last_in_plane: Vec<usize> = (0..tree.nodes.len()).collect();
    for (index, (zoned, outline)) in faces.iter().zip(outlines).enumerate() {
        tables.add_node(zoned, &sides[zoned.face.side], &outline);
        if index >= tree.nodes.len() {
            let last = std::mem::replace(&mut last_in_plane[zoned.tree_node], index);
            tables.model.nodes[last].coplanar = index as i32;
        }
    }
    let leaf_bounds = tables.link(tree, cells, zones);
    tables.add_node_bounds(tree);
    let zone = |&connected| Zone { connected, visible: u64::MAX, ..Zone::default() };
    tables.model.zones = zones.connected.iter().map(zone).collect();
    (tables.model, tables.surfaces, leaf_bounds)
}

/// A model with only the tree's planes. Its nodes all share one degenerate polygon.
pub(super) fn planes_only(tree: &Tree) -> Model {
    let node = |node: &super::tree::Node| stored::Node {
        children: node.children.map(node_number),
        vertex_count: 3,
        ..lone_node(node.plane)
    };
    Model {
        nodes: tree.nodes.iter().map(node).collect(),
        vectors: vec![Vec3::Z],
        points: vec![Vec3::ZERO],
        vertices: vec![NodeVertex::default(); 3],
        surfaces: vec![stored::Surface::default()],
        ..Model::default()
    }
}

fn node_number(child: Child) -> i32 {
    if let Child::Node(node) = child { node as i32 } else { -1 }
}

fn lone_node(plane: Plane) -> stored::Node {
    stored::Node {
        plane: plane.stored(),
        zone_mask: 0,
        flags: NodeFlags::empty(),
        first_vertex: 0,
        surface: 0,
        children: [-1; 2],
        coplanar: -1,
        hull: -1,
        bounds: -1,
        zones: [0; 2],
        vertex_count: 0,
        leaves: [-1; 2],
    }
}

/// The faces in one node's plane, cut wherever a zone that they face ends.
fn zoned(tree: &Tree, tree_node: usize, zones: &Zones, sides: &[Side]) -> Vec<Zoned> {
    let (node, mut chain) = (&tree.nodes[tree_node], Vec::new());
    for face in &node.faces {
        let side = &sides[face.side];
        let ahead = usize::from(side.plane.normal.dot(node.plane.normal) > 0.0);
        for (front, polygon) in zones.pieces(tree, node.children[ahead], face.polygon.clone()) {
            let pieces = if side.role.is_opaque() {
                vec![(0, polygon)]
            } else {
                zones.pieces(tree, node.children[1 - ahead], polygon)
            };
            chain.extend(pieces.into_iter().map(|(back, polygon)| Zoned {
                tree_node,
                face: Face { polygon, ..*face },
                zones: [back, front],
            }));
        }
    }
    chain
}

/// The key by which faces are grouped into surfaces.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum SurfaceKey {
    Side(usize),
    Paint(usize),
}

#[derive(Default)]
struct Tables<'a> {
    model: Model,
    surfaces: Vec<Surface<'a>>,
    surface_numbers: FxHashMap<SurfaceKey, usize>,
    vectors: FxHashMap<[u32; 3], i32>,
}

impl<'a> Tables<'a> {
    fn measure(&mut self, bounds: Aabb) {
        if bounds.min.is_finite() {
            let bounds = stored_box(bounds);
            let sphere = Sphere {
                centre: bounds.min.midpoint(bounds.max),
                radius: bounds.min.distance(bounds.max) / 2.0,
            };
            self.model.primitive = stored::Primitive { bounds, sphere };
        }
    }

    fn add_node(&mut self, Zoned { face, zones, .. }: &Zoned, side: &Side<'a>, outline: &[usize]) {
        let key = side.paint.surface.map_or(SurfaceKey::Side(face.side), SurfaceKey::Paint);
        let surface = self.surface_numbers.get(&key).copied().unwrap_or_else(|| self.add_surface(key, side));
        self.surfaces[surface].corners.extend(&face.polygon.0);
        let mut flags = NodeFlags::empty();
        flags.set(NodeFlags::NOT_SOLID, !face.blocks);
        flags.set(NodeFlags::SHOOT_THROUGH, side.paint.flags.contains(PolyFlags::MASKED));
        flags.set(
            NodeFlags::SEE_THROUGH,
            side.paint.flags.intersects(PolyFlags::INVISIBLE | PolyFlags::PORTAL),
        );
        self.model.nodes.push(stored::Node {
            flags,
            first_vertex: self.model.vertices.len() as i32,
            vertex_count: outline.len() as u8,
            surface: surface as i32,
            zones: *zones,
            zone_mask: 1 << zones[BACK] | 1 << zones[FRONT],
            ..lone_node(side.plane)
        });
        self.model
            .vertices
            .extend(outline.iter().map(|&point| NodeVertex { point: point as i32, shared_side: -1 }));
    }

    fn add_surface(&mut self, key: SurfaceKey, &Side { plane, paint, role }: &Side<'a>) -> usize {
        let (base, [across, down]) = paint.on(plane);
        let [normal, u_axis, v_axis] = [plane.normal, across, down].map(|vector| self.vector(vector));
        let kind = match role {
            Role::Structure { .. } => PolyFlags::empty(),
            Role::Semisolid | Role::Detail | Role::SeeThrough => PolyFlags::SEMISOLID,
            Role::NonSolid => PolyFlags::NOT_SOLID,
        };
        self.model.surfaces.push(stored::Surface {
            flags: paint.flags | kind,
            base: self.model.points.len() as i32,
            normal,
            u_axis,
            v_axis,
            lightmap: -1,
            brush_polygon: -1,
            pan: paint.pan,
            ..stored::Surface::default()
        });
        self.model.points.push(base.as_vec3());
        self.surfaces.push(Surface { plane, paint, corners: Vec::new() });
        self.surface_numbers.insert(key, self.surfaces.len() - 1);
        self.surfaces.len() - 1
    }

    fn vector(&mut self, vector: DVec3) -> i32 {
        *self.vectors.entry(vector.as_vec3().to_array().map(f32::to_bits)).or_insert_with(|| {
            self.model.vectors.push(vector.as_vec3());
            self.model.vectors.len() as i32 - 1
        })
    }

    /// Gives the tree's nodes their children, leaves and hulls. Returns the bounds of the leaves.
    fn link(&mut self, tree: &Tree, cells: &Cells, zones: &Zones) -> Vec<Aabb> {
        let hulls: Vec<i32> = cells.hulls.iter().map(|hull| self.add_hull(hull)).collect();
        let mut leaf_bounds = Vec::new();
        for (index, (node, stored)) in tree.nodes.iter().zip(&mut self.model.nodes).enumerate() {
            stored.children = node.children.map(node_number);
            stored.zone_mask = zones.masks[index];
            stored.hull = cells.hull_of_node[index].map_or(-1, |hull| hulls[hull]);
            for side in [BACK, FRONT] {
                let Child::Leaf(leaf) = node.children[side] else { continue };
                stored.zones[side] = zones.of_leaf[leaf];
                if stored.zones[side] != 0 {
                    stored.leaves[side] = leaf_bounds.len() as i32;
                    leaf_bounds.push(cells.leaves[leaf].1);
                    let zone = stored.zones[side].into();
                    self.model.leaves.push(Leaf {
                        zone,
                        permeating_lights: -1,
                        volumetric_lights: -1,
                        visible_zones: u64::MAX,
                    });
                }
            }
        }
        leaf_bounds
    }

    fn add_hull(&mut self, hull: &Hull) -> i32 {
        let words = &mut self.model.hull_words;
        let start = words.len() as i32;
        words.extend(
            hull.nodes.iter().map(|&(node, side)| node as i32 | if side == FRONT { FLIP } else { 0 }),
        );
        words.push(-1);
        let corners = [hull.bounds.min, hull.bounds.max].map(|corner| corner.as_vec3().to_array());
        words.extend(corners.as_flattened().iter().map(|part| part.to_bits() as i32));
        start
    }

    fn add_node_bounds(&mut self, tree: &Tree) {
        let mut bounds = vec![Aabb::EMPTY; tree.nodes.len()];
        for (index, node) in tree.nodes.iter().enumerate().rev() {
            let children =
                node.children.into_iter().filter_map(|child| usize::try_from(node_number(child)).ok());
            let own = node.faces.iter().map(|face| face.polygon.bounds());
            bounds[index] =
                children.clone().map(|child| bounds[child]).chain(own).fold(Aabb::EMPTY, Aabb::union);
            if children.count() > 0 {
                self.model.nodes[index].bounds = self.model.node_bounds.len() as i32;
                self.model.node_bounds.push(stored_box(bounds[index]));
            }
        }
    }
}

fn stored_box(bounds: Aabb) -> BoundingBox {
    BoundingBox { min: bounds.min.as_vec3(), max: bounds.max.as_vec3(), valid: 1 }
}
