//! A BSP tree with its polygons, zones, hulls and shadows.

use glam::Vec3;
use wandwork_package::{
    Compact, Counted, Encoding, Error, Malformed, ObjectRef, Package, Reader, Stored, Writer, record,
};

use super::{BoundingBox, NodeFlags, PolyFlags, Primitive, load};
use crate::geometry::{Bounds, Plane};

/// Sets of zones are 64-bit masks.
pub const MAX_ZONES: usize = 64;

/// A level's or a brush's geometry. A static brush has only [`polys`](Self::polys).
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Model {
    pub primitive: Primitive,
    /// Where version 61 keeps the tables from `vectors` to `zones`. [`Model::load`] fetches them.
    pub parts: ModelParts,
    /// The directions that surfaces use as normals and texture axes.
    pub vectors: Vec<Vec3>,
    /// The positions that vertices and surfaces refer to.
    pub points: Vec<Vec3>,
    /// The BSP's nodes, of which the first is the root.
    pub nodes: Vec<Node>,
    pub surfaces: Vec<Surface>,
    /// Entries that no node uses may hold anything.
    pub vertices: Vec<NodeVertex>,
    pub shared_sides: i32,
    pub zones: Vec<Zone>,
    /// The `Polys` object from which a mover is drawn. In a level's model it holds only the editor's leftovers.
    pub polys: ObjectRef,
    pub lightmaps: Vec<Lightmap>,
    pub shadow_bits: Vec<u8>,
    pub node_bounds: Vec<BoundingBox>,
    /// For each hull: node indices, -1, then the bits of six floats that bound it.
    pub hull_words: Vec<i32>,
    pub leaves: Vec<Leaf>,
    /// Lists of light actors, each ended by None.
    pub lights: Vec<ObjectRef>,
    /// Whether space is open before any node says otherwise: true of a brush, false of a level.
    pub root_outside: bool,
    pub linked: bool,
}

/// The objects that hold a version-61 model's tables.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct ModelParts {
    /// Vectors, points, nodes, surfaces and vertices.
    pub tables: [ObjectRef; 5],
    pub unused: [ObjectRef; 2],
}

record! {
    /// A node of the BSP. Each pair of values holds the one for the back side, then the one for the front.
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub struct Node {
        pub plane: Plane,
        /// A bit for each zone in the node's subtree.
        pub zone_mask: u64,
        pub flags: NodeFlags,
        pub first_vertex: i32 as Compact,
        pub surface: i32 as Compact,
        pub children: [i32; 2] as CompactPair,
        /// The next node in the same plane, which may face the other way.
        pub coplanar: i32 as Compact,
        /// An index into the hull words.
        pub hull: i32 as Compact,
        /// An index into the node bounds.
        pub bounds: i32 as Compact,
        pub zones: [u8; 2] as CompactPair,
        pub vertex_count: u8,
        pub leaves: [i32; 2],
    }

    /// What the polygons cut from one face of a brush have in common.
    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct Surface {
        pub texture: ObjectRef,
        pub flags: PolyFlags,
        /// The point at which texture coordinates are `pan`.
        pub base: i32 as Compact,
        /// The normal, as an index into the model's vectors. So are the two texture axes.
        pub normal: i32 as Compact,
        pub u_axis: i32 as Compact,
        pub v_axis: i32 as Compact,
        pub lightmap: i32 as Compact,
        pub brush_polygon: i32 as Compact,
        pub pan: [i16; 2],
        pub brush: ObjectRef,
    }

    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct NodeVertex {
        pub point: i32 as Compact,
        pub shared_side: i32 as Compact,
    }

    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct Zone {
        /// The zone's `ZoneInfo`. If it is None, the `LevelInfo` stands in.
        pub actor: ObjectRef,
        pub connected: u64,
        pub visible: u64,
    }

    /// A grid of lumels on a surface. Only the shadows are stored.
    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct Lightmap {
        /// Where the lightmap's masks start in the shadow bits. There is a mask for each light, in rows of whole
        /// bytes.
        pub first_byte: i32,
        /// The first lumel's texture coordinates, before the surface's own pan.
        pub pan: Vec3,
        pub size: [i32; 2] as CompactPair,
        /// Texels to a lumel.
        pub scale: [f32; 2],
        /// Where the lightmap's list of lights starts in [`Model::lights`].
        pub first_light: i32,
    }

    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct Leaf {
        pub zone: i32 as Compact,
        /// Where the list of the lights that reach the leaf starts in [`Model::lights`].
        pub permeating_lights: i32 as Compact,
        /// Where the list of the leaf's fog lights starts in [`Model::lights`].
        pub volumetric_lights: i32 as Compact,
        pub visible_zones: u64,
    }

    /// An object of class `Vectors`.
    #[derive(Debug, Clone, PartialEq, Default)]
    pub struct VectorTable {
        pub vectors: Vec<Vec3> as Counted,
    }

    /// An object of class `BspNodes`.
    #[derive(Debug, Clone, PartialEq, Default)]
    pub struct NodeTable {
        pub nodes: Vec<Node> as Counted,
        pub zones: Vec<Zone>,
    }

    /// An object of class `BspSurfs`.
    #[derive(Debug, Clone, PartialEq, Default)]
    pub struct SurfaceTable {
        pub surfaces: Vec<Surface> as Counted,
    }

    /// An object of class `Verts`.
    #[derive(Debug, Clone, PartialEq, Default)]
    pub struct VertexTable {
        pub vertices: Vec<NodeVertex> as Counted,
        pub shared_sides: i32 as Compact,
    }
}

struct CompactPair;

impl<T: Copy + Into<i32> + TryFrom<i32>> Encoding<[T; 2]> for CompactPair {
    #[inline]
    fn read(reader: &mut Reader) -> Result<[T; 2], Malformed> {
        let pair = [reader.compact()?, reader.compact()?];
        match pair.map(T::try_from) {
            [Ok(first), Ok(second)] => Ok([first, second]),
            _ => Err(reader.malformed(format!("one of the numbers {pair:?} is out of range"))),
        }
    }

    fn write(pair: &[T; 2], writer: &mut Writer) {
        for &number in pair {
            writer.compact(number.into());
        }
    }
}

impl Model {
    /// Reads one of a package's models, with its tables wherever the version keeps them.
    pub fn load(package: &Package, object: ObjectRef) -> Result<Self, Error> {
        let mut model: Self = load(package, object, "Model")?;
        let [vectors, points, nodes, surfaces, vertices] = model.parts.tables;
        fn part<T: Stored + Default>(package: &Package, object: ObjectRef, class: &str) -> Result<T, Error> {
            if object.is_none() { Ok(T::default()) } else { load(package, object, class) }
        }
        if package.version() <= 61 {
            VectorTable { vectors: model.vectors } = part(package, vectors, "Vectors")?;
            VectorTable { vectors: model.points } = part(package, points, "Vectors")?;
            NodeTable { nodes: model.nodes, zones: model.zones } = part(package, nodes, "BspNodes")?;
            SurfaceTable { surfaces: model.surfaces } = part(package, surfaces, "BspSurfs")?;
            VertexTable { vertices: model.vertices, shared_sides: model.shared_sides } =
                part(package, vertices, "Verts")?;
        }
        Ok(model)
    }

    /// The model's stored box. If that is marked invalid, as a level's is, the box around the model's points.
    pub fn bounds(&self) -> Bounds {
        let BoundingBox { min, max, valid } = self.primitive.bounds;
        let measured = if valid == 0 { Bounds::around(self.points.iter().copied()) } else { None };
        measured.unwrap_or(Bounds { min, max })
    }

    /// The corners of a node's polygon. The model must have been validated.
    pub(crate) fn polygon(&self, node: &Node) -> impl ExactSizeIterator<Item = Vec3> + Clone {
        let first = if node.vertex_count == 0 { 0 } else { node.first_vertex as usize };
        self.vertices[first..][..node.vertex_count.into()]
            .iter()
            .map(|vertex| self.points[vertex.point as usize])
    }

    /// A node, then those that follow it in its plane.
    pub(crate) fn coplanar_chain(&self, first: usize) -> impl Iterator<Item = (usize, &Node)> {
        let entry = |index: usize| Some((index, self.nodes.get(index)?));
        // Validation rules out a loop only among the nodes that the root leads to, so the walk is bounded too.
        std::iter::successors(entry(first), move |(_, node)| entry(node.coplanar as usize))
            .take(self.nodes.len())
    }
}

impl Stored for Model {
    fn read(reader: &mut Reader) -> Result<Self, Malformed> {
        let mut model = Self { primitive: reader.read()?, ..Self::default() };
        let has_parts = reader.version() <= 61;
        if has_parts {
            model.parts.tables = reader.read()?;
        } else {
            model.vectors = reader.read()?;
            model.points = reader.read()?;
            model.nodes = reader.read()?;
            model.surfaces = reader.read()?;
            model.vertices = reader.read()?;
            model.shared_sides = reader.read()?;
            let zones = reader.read()?;
            model.zones = Zone::read_many(reader, reader.checked_count(zones)?)?;
        }
        model.polys = reader.read()?;
        model.lightmaps = reader.read()?;
        model.shadow_bits = reader.read()?;
        model.node_bounds = reader.read()?;
        model.hull_words = reader.read()?;
        model.leaves = reader.read()?;
        model.lights = reader.read()?;
        if has_parts {
            model.parts.unused = reader.read()?;
        }
        [model.root_outside, model.linked] = reader.read::<[i32; 2]>()?.map(|word| word != 0);
        Ok(model)
    }

    fn write(&self, writer: &mut Writer) {
        writer.write(&self.primitive);
        let has_parts = writer.version() <= 61;
        if has_parts {
            writer.write(&self.parts.tables);
        } else {
            writer.write(&self.vectors);
            writer.write(&self.points);
            writer.write(&self.nodes);
            writer.write(&self.surfaces);
            writer.write(&self.vertices);
            writer.write(&[self.shared_sides, self.zones.len() as i32]);
            for zone in &self.zones {
                writer.write(zone);
            }
        }
        writer.write(&self.polys);
        writer.write(&self.lightmaps);
        writer.write(&self.shadow_bits);
        writer.write(&self.node_bounds);
        writer.write(&self.hull_words);
        writer.write(&self.leaves);
        writer.write(&self.lights);
        if has_parts {
            writer.write(&self.parts.unused);
        }
        writer.write(&[self.root_outside, self.linked].map(i32::from));
    }
}
