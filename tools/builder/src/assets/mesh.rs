//! Vertex and skeletal meshes.

use glam::{Quat, Vec2, Vec3};
use wandwork_package::ObjectRef;
use wandwork_world::Bounds;
use wandwork_world::stored::{
    self, BoundingBox, LodMesh, Material, NativeData, PolyFlags, Primitive, Sphere,
};

use super::Assets;
use super::animation::Sequence;
use crate::Error;
use crate::error::{Outcome, check_name};

/// The largest X, Y and Z that a vertex mesh can store.
const PACKED_RANGE: Vec3 = Vec3::new(1023.0, 1023.0, 511.0);

/// The surface of a mesh, with X forward, Y right and Z up.
#[derive(Debug, Clone, Default)]
pub struct Shape {
    /// The vertices. Faces that share one are shaded smoothly across it. A vertex mesh lists its frames one
    /// after another.
    pub points: Vec<Vec3>,
    /// The triangles.
    pub faces: Vec<Face>,
    /// The texture of each slot, by name. The package must already have them.
    pub textures: Vec<String>,
    /// The point that lies at the actor's location.
    pub origin: Vec3,
}

/// A triangle.
#[derive(Debug, Clone, Copy, Default)]
pub struct Face {
    /// The corners, which run clockwise when seen from outside: `(b - a) × (c - a)` points out.
    pub points: [usize; 3],
    /// The texture coordinates, in `0..1`. They are stored to a 256th.
    pub uvs: [Vec2; 3],
    /// The slot of the face's texture or skin.
    pub slot: u8,
    /// The face's flags, such as two-sided or unlit.
    pub flags: PolyFlags,
}

/// A bone in the rest pose, in which its axes are those of the mesh.
#[derive(Debug, Clone)]
pub struct Bone {
    /// The name that animations and scripts use. It may be several words, as in `Bip01 L Hand`.
    pub name: String,
    /// The index of the parent, which must be an earlier bone. The root is its own parent.
    pub parent: usize,
    /// The position in the mesh's space.
    pub position: Vec3,
}

/// The skeleton and the skin weights of a skeletal mesh.
#[derive(Debug, Clone, Default)]
pub struct Rig {
    /// The bones. The first is the root.
    pub bones: Vec<Bone>,
    /// For each point, bones and their weights, which are scaled to sum to 1.
    pub weights: Vec<Vec<(usize, f32)>>,
    /// The bone that holds a weapon.
    pub weapon_bone: Option<usize>,
    /// The name of an animation that the package already has, for actors that give none.
    pub animation: Option<String>,
}

/// Converts a point to the space of stored skeletons, which is mirrored in Y.
pub(super) fn mirrored(point: Vec3) -> Vec3 {
    point.with_y(-point.y)
}

fn short(number: usize) -> Outcome<u16> {
    u16::try_from(number).map_err(|_| "a mesh holds at most 65,535 points, corners and weights".into())
}

impl Assets {
    /// Adds a mesh animated by frames. The sequences take the frames in order. With no sequences, the mesh
    /// has one frame.
    pub fn vertex_mesh(
        &mut self,
        name: &str,
        shape: &Shape,
        sequences: &[Sequence],
    ) -> Result<&mut Self, Error> {
        self.add(name, |assets| {
            let frames = sequences.iter().map(|sequence| usize::from(sequence.frames)).sum::<usize>().max(1);
            if !shape.points.len().is_multiple_of(frames) {
                return Err(
                    format!("{} points do not divide into {frames} frames", shape.points.len()).into()
                );
            }
            let reach = shape
                .points
                .iter()
                .fold(Vec3::splat(1e-3), |reach, point| reach.max((point - shape.origin).abs()));
            let scale = reach / PACKED_RANGE;
            let points: Vec<Vec3> =
                shape.points.iter().map(|point| ((point - shape.origin) / scale).round()).collect();
            let pack = |point: &Vec3| {
                let [x, y, z] = point.as_ivec3().to_array().map(|part| part as u32);
                x & 0x7ff | (y & 0x7ff) << 11 | z << 22
            };
            let mut lod = assets.surface(shape, &points, points.len() / frames)?;
            lod.mesh.vertices = points.iter().map(pack).collect();
            lod.mesh.scale = scale;
            lod.mesh.frames = frames as i32;
            lod.mesh.sequences = assets.sequences(sequences)?;
            assets.export("LodMesh", name, NativeData::LodMesh(Box::new(lod)))
        })
    }

    /// Adds a mesh animated by bones.
    pub fn skeletal_mesh(&mut self, name: &str, shape: &Shape, rig: &Rig) -> Result<&mut Self, Error> {
        self.add(name, |assets| {
            let points: Vec<Vec3> = shape.points.iter().copied().map(mirrored).collect();
            let mut mesh = stored::SkeletalMesh {
                lod: assets.surface(shape, &points, points.len())?,
                points,
                bones: assets.bones(&rig.bones)?,
                depth: depth(&rig.bones),
                default_animation: rig
                    .animation
                    .as_ref()
                    .map(|name| assets.find(name))
                    .transpose()?
                    .unwrap_or(ObjectRef::NONE),
                weapon_bone: rig.weapon_bone.map_or(-1, |bone| bone as i32),
                // The engine takes a weapon's Z axis to be the opposite of the one stored here.
                weapon_adjust: [Vec3::ZERO, Vec3::X, Vec3::NEG_Y, Vec3::NEG_Z],
                ..Default::default()
            };
            mesh.lod.mesh.origin = mirrored(shape.origin);
            add_weights(&mut mesh, rig)?;
            assets.export("SkeletalMesh", name, NativeData::SkeletalMesh(Box::new(mesh)))
        })
    }

    /// Builds the part that vertex and skeletal meshes share. No vertex collapses, so there is one level of
    /// detail.
    fn surface(&self, shape: &Shape, stored_points: &[Vec3], count: usize) -> Outcome<LodMesh> {
        let bounds = Bounds::around(stored_points.iter().copied())
            .filter(|_| shape.points.iter().all(|point| point.is_finite()));
        let Bounds { min, max } = bounds.ok_or("it needs points, all of them finite")?;
        let primitive = Primitive {
            bounds: BoundingBox { min, max, valid: 1 },
            sphere: Sphere { centre: min.midpoint(max), radius: min.distance(max) / 2.0 },
        };
        let textures = shape.textures.iter().map(|name| self.find(name)).collect::<Outcome<Vec<_>>>()?;
        let mesh = stored::Mesh {
            primitive,
            primitive_again: primitive,
            texture_lod: vec![1.0; textures.len()],
            textures,
            vertices_per_frame: short(count)?.into(),
            scale: Vec3::ONE,
            ..Default::default()
        };
        let mut lod = LodMesh {
            model_vertices: mesh.vertices_per_frame,
            mesh,
            largest_scale: 1.0,
            ..Default::default()
        };
        let mut wedges = rustc_hash::FxHashMap::default();
        for face in &shape.faces {
            let material = Material { flags: face.flags, texture_slot: face.slot.into() };
            if !lod.materials.contains(&material) {
                lod.materials.push(material);
            }
            let mut corners = [0; 3];
            for ((corner, point), uv) in corners.iter_mut().zip(face.points).zip(face.uvs) {
                if point >= count {
                    return Err(format!("a face uses point {point}, but there are {count}").into());
                }
                let uv = (uv * 256.0).round().to_array().map(|part| part as u8);
                *corner = short(*wedges.entry((point, uv)).or_insert_with(|| {
                    lod.wedges.push(stored::Wedge { vertex: point as u16, uv });
                    lod.wedges.len() - 1
                }))?;
            }
            let material = short(lod.materials.iter().take_while(|known| **known != material).count())?;
            lod.faces.push(stored::Face { wedges: corners, material });
        }
        lod.point_collapse = (0..count).map(|point| point as u16).collect();
        lod.wedge_collapse = (0..lod.wedges.len()).map(|wedge| wedge as u16).collect();
        lod.face_levels = vec![0; lod.faces.len()];
        lod.least_vertices = lod.model_vertices;
        Ok(lod)
    }

    pub(super) fn bones(&mut self, bones: &[Bone]) -> Outcome<Vec<stored::Bone>> {
        let bone = |(index, bone): (usize, &Bone)| {
            check_bone_name(&bone.name)?;
            if bone.parent >= index.max(1) {
                return Err(format!("bone {} does not come after its parent", bone.name).into());
            }
            let base = if index == 0 { Vec3::ZERO } else { bones[bone.parent].position };
            Ok(stored::Bone {
                name: self.writer.name(&bone.name),
                rotation: Quat::IDENTITY,
                position: mirrored(bone.position - base),
                children: bones[index + 1..].iter().filter(|child| child.parent == index).count() as i32,
                parent: bone.parent as i32,
                ..Default::default()
            })
        };
        bones.iter().enumerate().map(bone).collect()
    }
}

/// Checks a bone's name. Modelling tools name bones with several words, but a space at either end is only
/// padding.
fn check_bone_name(name: &str) -> Outcome<()> {
    if name.trim() == name && check_name(&name.replace(' ', "_")).is_ok() {
        Ok(())
    } else {
        Err(format!("bone {name:?} must be 1 to 63 letters, digits, underscores and inner spaces").into())
    }
}

fn depth(bones: &[Bone]) -> i32 {
    let ancestry =
        |bone| std::iter::successors(Some(bone), |&bone: &usize| (bone > 0).then(|| bones[bone].parent));
    (0..bones.len()).map(|bone| ancestry(bone).count() as i32).max().unwrap_or(0)
}

fn add_weights(mesh: &mut stored::SkeletalMesh, rig: &Rig) -> Outcome<()> {
    let mut of_bone = vec![Vec::new(); rig.bones.len()];
    for point in 0..mesh.points.len() {
        let weights = rig.weights.get(point).into_iter().flatten().filter(|(_, weight)| *weight > 0.0);
        let sum: f32 = weights.clone().map(|(_, weight)| weight).sum();
        if !sum.is_normal() {
            return Err(format!("point {point} has no weight").into());
        }
        for &(bone, weight) in weights {
            let list = of_bone
                .get_mut(bone)
                .ok_or_else(|| format!("point {point} uses bone {bone}, which is absent"))?;
            list.push([point as u16, (weight / sum * 65535.0).round() as u16]);
        }
    }
    for (bone, weights) in rig.bones.iter().zip(of_bone) {
        mesh.weight_ranges.push([short(mesh.weights.len())?, short(weights.len())?, 0, 0]);
        let local = |&[point, _]: &[u16; 2]| mesh.points[usize::from(point)] - mirrored(bone.position);
        mesh.local_points.extend(weights.iter().map(local));
        mesh.weights.extend(weights);
    }
    Ok(())
}
