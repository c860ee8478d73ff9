//! Vertex-animated and skeletal meshes.

use glam::{Quat, Vec3};
use wandwork_package::{Encoding, Lazy, Malformed, NameIndex, ObjectRef, Reader, Rotator, Writer, record};

use super::{BoundingBox, PolyFlags, Primitive, Sphere};

record! {
    #[derive(Debug, Clone, PartialEq, Default)]
    pub struct Mesh {
        /// The bounds around all of the mesh's frames.
        pub primitive: Primitive,
        /// The packed points, frame after frame. Each has three signed fields: X in bits 0 to 10, Y in 11 to 21, Z
        /// in 22 to 31.
        pub vertices: Vec<u32> as Lazy,
        pub triangles: Vec<Triangle> as Lazy,
        pub sequences: Vec<Sequence>,
        /// For each vertex, a count of triangles and where they start in the links.
        pub connections: Vec<[i32; 2]> as Lazy,
        pub primitive_again: Primitive,
        /// Triangle indices.
        pub links: Vec<i32> as Lazy,
        /// The textures by slot. A slot is None where the actor supplies the skin.
        pub textures: Vec<ObjectRef>,
        pub frame_boxes: Vec<BoundingBox>,
        pub frame_spheres: Vec<Sphere>,
        pub vertices_per_frame: i32,
        pub frames: i32,
        /// All the triangles' flags, by AND and by OR.
        pub flag_summaries: [u32; 2],
        pub scale: Vec3,
        pub origin: Vec3,
        pub rotation_origin: Rotator,
        pub editor_state: [i32; 2],
        pub texture_lod: Vec<f32> as TextureLod,
    }

    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct Triangle {
        pub vertices: [u16; 3],
        /// The texture coordinates, in 256ths of the texture.
        pub uvs: [[u8; 2]; 3],
        pub material: Material,
    }

    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct Material {
        pub flags: PolyFlags,
        pub texture_slot: i32,
    }

    #[derive(Debug, Clone, PartialEq, Default)]
    pub struct Sequence {
        pub name: NameIndex,
        pub group: NameIndex,
        pub first_frame: i32,
        pub frames: i32,
        pub notifies: Vec<Notify>,
        /// Frames a second.
        pub rate: f32,
    }

    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct Notify {
        /// When the function is called, from 0 to 1 within the sequence.
        pub time: f32,
        pub function: NameIndex,
    }

    /// A mesh with levels of detail, whose faces take the place of its base's triangles.
    #[derive(Debug, Clone, PartialEq, Default)]
    pub struct LodMesh {
        pub mesh: Mesh,
        pub point_collapse: Vec<u16>,
        pub face_levels: Vec<u16>,
        pub faces: Vec<Face>,
        pub wedge_collapse: Vec<u16>,
        pub wedges: Vec<Wedge>,
        pub materials: Vec<Material>,
        /// Faces that are never drawn, of which the first holds the weapon. Their corners are vertices, not wedges.
        pub special_faces: Vec<Face>,
        pub model_vertices: i32,
        /// The number of vertices that come first in each frame, for the special faces. A wedge's vertex index does
        /// not count them.
        pub special_vertices: i32,
        pub largest_scale: f32,
        pub hysteresis: f32,
        pub strength: f32,
        pub least_vertices: i32,
        pub morph: f32,
        pub z_displacement: f32,
        pub vertex_remap: Vec<u16>,
        pub old_vertices_per_frame: i32,
    }

    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct Face {
        pub wedges: [u16; 3],
        pub material: u16,
    }

    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct Wedge {
        pub vertex: u16,
        /// The texture coordinates, in 256ths of the texture.
        pub uv: [u8; 2],
    }

    /// A mesh that is skinned to bones. Its space is mirrored in Y.
    #[derive(Debug, Clone, PartialEq, Default)]
    pub struct SkeletalMesh {
        pub lod: LodMesh,
        /// These wedges are unreliable in real files: use those of `lod`.
        pub float_wedges: Vec<FloatWedge>,
        /// The bind pose, which wedges index.
        pub points: Vec<Vec3>,
        /// Parents come before their children, and the root is its own parent.
        pub bones: Vec<Bone>,
        /// For each bone: its first weight, how many it has, and two unused numbers.
        pub weight_ranges: Vec<[u16; 4]>,
        /// Each entry is a point's index and its weight, out of 65,535.
        pub weights: Vec<[u16; 2]>,
        /// For each weight, the point in that bone's space.
        pub local_points: Vec<Vec3>,
        pub depth: i32,
        pub default_animation: ObjectRef,
        pub weapon_bone: i32,
        /// An origin and three axes.
        pub weapon_adjust: [Vec3; 4],
    }

    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct FloatWedge {
        pub vertex: u16,
        pub flags: u16,
        pub uv: [f32; 2],
    }

    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct Bone {
        pub name: NameIndex,
        pub flags: u32,
        /// The conjugate of this rotation takes the bone's space to its parent's.
        pub rotation: Quat,
        pub position: Vec3,
        pub length: f32,
        pub size: Vec3,
        /// The number of children, which is unreliable in real files.
        pub children: i32,
        pub parent: i32,
    }
}

/// Encodes `Mesh::texture_lod`, which is absent before version 65, one number in version 65, and a list afterwards.
struct TextureLod;

impl Encoding<Vec<f32>> for TextureLod {
    fn read(reader: &mut Reader) -> Result<Vec<f32>, Malformed> {
        match reader.version() {
            ..65 => Ok(Vec::new()),
            65 => Ok(vec![reader.read()?]),
            66.. => reader.read(),
        }
    }

    fn write(values: &Vec<f32>, writer: &mut Writer) {
        match writer.version() {
            ..65 => {}
            65 => writer.write(values.first().unwrap_or(&1.0)),
            66.. => writer.write(values),
        }
    }
}
