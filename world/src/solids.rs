//! Builds a [`Model`] from convex solids, for tests and small made-up scenes.

use glam::{DVec3, Vec3};
use wandwork_package::ObjectRef;
use wandwork_package::portable::Float;

use crate::collision::{BACK, FRONT};
use crate::geometry::{Bounds, Plane};
use crate::stored::{BoundingBox, Leaf, Model, Node, NodeFlags, NodeVertex, PolyFlags, Surface, Zone};

/// Half the side of the world.
const WORLD: f32 = 32768.0;
/// A corner this near to a plane lies in it.
const ON_PLANE: f64 = 0.005;
const OPEN_ZONE: u8 = 1;

/// A convex solid: the space that is behind all of its planes and within its box.
#[derive(Debug, Clone, PartialEq)]
pub struct Solid {
    /// The planes, each facing outward.
    pub planes: Vec<Plane>,
    /// The box, which becomes the hull's bounds.
    pub bounds: Bounds,
    /// The flags of the nodes of all the solid's faces.
    pub node_flags: NodeFlags,
    /// The flags of the surfaces of all the solid's faces.
    pub surface_flags: PolyFlags,
    /// The texture of all the solid's faces.
    pub texture: ObjectRef,
    /// The zone within the solid. It is zero, unless the solid is a volume that can be entered, such as water.
    pub zone: u8,
}

impl Solid {
    /// The space behind `planes`, with bounds as distant as the world's.
    pub fn behind(planes: impl IntoIterator<Item = Plane>) -> Self {
        Self {
            planes: planes.into_iter().collect(),
            bounds: Bounds { min: Vec3::splat(-WORLD), max: Vec3::splat(WORLD) },
            node_flags: NodeFlags::empty(),
            surface_flags: PolyFlags::empty(),
            texture: ObjectRef::NONE,
            zone: 0,
        }
    }

    /// The space where `normal · p <= w`.
    pub fn half_space(normal: Vec3, w: f32) -> Self {
        Self::behind([Plane::new(normal, w)])
    }

    /// A box with tight bounds.
    pub fn cuboid(min: Vec3, max: Vec3) -> Self {
        let bounds = Bounds { min, max };
        Self { bounds, ..Self::behind(sides(bounds)) }
    }

    fn contains(&self, point: DVec3) -> bool {
        self.planes.iter().copied().chain(sides(self.bounds)).all(|plane| distance(plane, point) < 0.0)
    }
}

impl Model {
    /// Builds a model whose open space, zone 1, is all that lies outside `solids`. The solids may touch and
    /// overlap.
    ///
    /// Each solid is one hull, however the tree divides it, so that a sweep meets exactly the planes given.
    /// Textures are mapped a texel to a unit, and there are no lightmaps. It is meant for dozens of solids.
    pub fn from_solids(solids: &[Solid]) -> Self {
        let mut builder = Builder::default();
        // Solids that some queries pass through come last, so that they hide no others.
        let mut solids: Vec<&Solid> = solids.iter().collect();
        solids
            .sort_by_key(|solid| (solid.node_flags.contains(NodeFlags::NOT_SOLID), solid.node_flags.bits()));
        let parts: Vec<Part> = solids.iter().map(|solid| builder.part(solid)).collect();
        builder.subtree(&parts, None);
        builder.add_hulls(&parts);

        let mut model = builder.model;
        let last_zone = solids.iter().map(|solid| solid.zone).fold(OPEN_ZONE, u8::max);
        let zone = Zone { actor: ObjectRef::NONE, connected: u64::MAX, visible: u64::MAX };
        model.zones = vec![zone; usize::from(last_zone) + 1];
        let leaf =
            |zone| Leaf { zone, permeating_lights: -1, volumetric_lights: -1, visible_zones: u64::MAX };
        model.leaves = (1..=i32::from(last_zone)).map(leaf).collect();
        let Bounds { min, max } = model.bounds();
        model.primitive.bounds = BoundingBox { min, max, valid: 1 };
        model.root_outside = true;
        model
    }
}

#[derive(Clone)]
struct Face {
    plane: Plane,
    surface: i32,
    corners: Vec<DVec3>,
}

/// A solid, with its faces cut to the cell that is being divided.
#[derive(Clone)]
struct Part<'a> {
    solid: &'a Solid,
    hull: i32,
    faces: Vec<Face>,
}

impl Part<'_> {
    fn clipped(&self, keep_behind: Plane) -> Self {
        let cut = |face: &Face| {
            let corners =
                if face.lies_in(keep_behind) { Vec::new() } else { clip(&face.corners, keep_behind) };
            Face { corners, ..*face }
        };
        Self { faces: self.faces.iter().map(cut).collect(), ..*self }
    }

    fn first_face(&self) -> Option<&Face> {
        self.faces.iter().find(|face| !face.corners.is_empty())
    }
}

impl Face {
    fn lies_in(&self, plane: Plane) -> bool {
        !self.corners.is_empty()
            && self.corners.iter().all(|&corner| distance(plane, corner).abs() <= ON_PLANE)
    }

    fn just_in_front(&self) -> DVec3 {
        self.corners.iter().sum::<DVec3>() / self.corners.len() as f64
            + self.plane.normal.as_dvec3() * ON_PLANE * 4.0
    }
}

#[derive(Default)]
struct Builder {
    model: Model,
}

impl Builder {
    /// Adds a solid's surfaces and reserves its hull.
    fn part<'a>(&mut self, solid: &'a Solid) -> Part<'a> {
        let faces = solid.planes.iter().map(|&plane| {
            let [u, v] = texture_axes(plane.normal);
            let vector = self.model.vectors.len() as i32;
            self.model.vectors.extend([plane.normal, u, v]);
            let corners = solid.planes.iter().copied().chain(sides(solid.bounds));
            let corners = corners.fold(whole_plane(plane), |corners, side| clip(&corners, side));
            self.model.surfaces.push(Surface {
                texture: solid.texture,
                flags: solid.surface_flags,
                base: self.model.points.len() as i32,
                normal: vector,
                u_axis: vector + 1,
                v_axis: vector + 2,
                lightmap: -1,
                brush_polygon: -1,
                ..Surface::default()
            });
            let on_plane = solid.bounds.min.midpoint(solid.bounds.max);
            self.model.points.push(on_plane - plane.normal * plane.distance(on_plane));
            Face { plane, surface: self.model.surfaces.len() as i32 - 1, corners }
        });
        let faces = faces.collect();
        let hull = self.model.hull_words.len() as i32;
        let Bounds { min, max } = solid.bounds;
        self.model.hull_words.extend(std::iter::repeat_n(-1, solid.planes.len() + 1));
        self.model.hull_words.extend([min, max].iter().flat_map(Vec3::to_array).map(|x| x.to_bits() as i32));
        Part { solid, hull, faces }
    }

    /// Divides an open cell, which lies in front of `wall`. Returns its first node, or -1 if it is empty.
    fn subtree(&mut self, parts: &[Part], wall: Option<&Face>) -> i32 {
        for (index, part) in parts.iter().enumerate() {
            if let Some(face) = part.first_face() {
                return self.split(face, &parts[index..]);
            }
            // With no face in the cell, a solid fills all of it or none.
            if let Some(wall) = wall
                && part.solid.contains(wall.just_in_front())
            {
                let corners = wall.corners.iter().rev().copied().collect();
                let face = Face { plane: wall.plane.flipped(), corners, ..*wall };
                let node = self.node(&face, part.solid);
                self.close(node, part);
                return node as i32;
            }
        }
        -1
    }

    /// Adds the node for one face of the first part, and those of its other faces behind that.
    fn split(&mut self, face: &Face, parts: &[Part]) -> i32 {
        let (part, others) = (&parts[0], &parts[1..]);
        let node = self.node(face, part.solid);
        let mut last = node;
        for other in others {
            for coplanar in other.faces.iter().filter(|other| other.lies_in(face.plane)) {
                let next = self.node(coplanar, other.solid);
                self.model.nodes[last].coplanar = next as i32;
                last = next;
            }
        }

        let in_front: Vec<Part> = others.iter().map(|other| other.clipped(face.plane.flipped())).collect();
        self.model.nodes[node].children[FRONT] = self.subtree(&in_front, Some(face));
        let behind: Vec<Part> = parts.iter().map(|part| part.clipped(face.plane)).collect();
        match behind[0].first_face() {
            Some(next) => self.model.nodes[node].children[BACK] = self.split(next, &behind),
            None => self.close(node, part),
        }
        node as i32
    }

    /// Makes the cell behind a node the inside of a solid.
    fn close(&mut self, node: usize, part: &Part) {
        self.model.nodes[node].hull = part.hull;
    }

    /// Gives each hull nodes of its own, outside the tree, that carry its faces whole.
    fn add_hulls(&mut self, parts: &[Part]) {
        for part in parts {
            for (index, face) in part.faces.iter().enumerate() {
                let node = self.node(face, part.solid) as i32;
                self.model.hull_words[part.hull as usize + index] = node;
            }
        }
    }

    fn node(&mut self, face: &Face, solid: &Solid) -> usize {
        let model = &mut self.model;
        let corners = &face.corners[..face.corners.len().min(u8::MAX.into())];
        model.nodes.push(Node {
            plane: face.plane,
            zone_mask: u64::MAX,
            flags: solid.node_flags,
            first_vertex: model.vertices.len() as i32,
            surface: face.surface,
            children: [-1; 2],
            coplanar: -1,
            hull: -1,
            bounds: -1,
            zones: [solid.zone, OPEN_ZONE],
            vertex_count: corners.len() as u8,
            leaves: [solid.zone, OPEN_ZONE].map(|zone| i32::from(zone) - 1),
        });
        for corner in corners {
            model.vertices.push(NodeVertex { point: model.points.len() as i32, shared_side: -1 });
            model.points.push(corner.as_vec3());
        }
        model.nodes.len() - 1
    }
}

fn sides(Bounds { min, max }: Bounds) -> impl Iterator<Item = Plane> {
    Vec3::AXES.into_iter().flat_map(move |axis| {
        [Plane::new(Vec3::ZERO - axis, -min.dot(axis)), Plane::new(axis, max.dot(axis))]
    })
}

/// Seen from the front, U runs to the right and V down; on a floor, as seen when facing +X.
fn texture_axes(normal: Vec3) -> [Vec3; 2] {
    let u = normal.cross(Vec3::Z).try_normalize().unwrap_or(Vec3::Y);
    [u, normal.cross(u)]
}

/// A square in the plane, larger than the world, wound as a node's polygon is.
fn whole_plane(plane: Plane) -> Vec<DVec3> {
    let normal = plane.normal.as_dvec3();
    let u = texture_axes(plane.normal)[0].as_dvec3();
    let u = u.reject_from(normal) * f64::from(WORLD) * 4.0;
    let (centre, v) = (normal * f64::from(plane.w) / normal.length_squared(), normal.cross(u));
    vec![centre - u - v, centre + u - v, centre + u + v, centre - u + v]
}

fn distance(plane: Plane, point: DVec3) -> f64 {
    plane.normal.as_dvec3().dot(point) - f64::from(plane.w)
}

/// The part of a convex polygon that is behind a plane or in it.
fn clip(corners: &[DVec3], plane: Plane) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (da, db) = (distance(plane, a), distance(plane, b));
        if da <= ON_PLANE {
            kept.push(a);
        }
        if da.at_most(db) < -ON_PLANE && da.at_least(db) > ON_PLANE {
            kept.push(a.lerp(b, da / (da - db)));
        }
    }
    if kept.len() < 3 { Vec::new() } else { kept }
}
