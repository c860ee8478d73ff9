//! Converts the three stored kinds of mesh to one [`Mesh`], checking every index.

use std::collections::{BTreeMap, HashMap};

use glam::{Affine3A, Quat, Vec2, Vec3};
use wandwork_package::portable::{self, Float};
use wandwork_package::{Asset, Error, Install, ObjectRef, Package};

use super::animation::MOST_BONES;
use super::error::BadMesh;
use super::{Bone, Corner, Influence, Joint, Mesh, Section, Sequence, WeaponAttachment};
use crate::Library;
use crate::geometry::Bounds;
use crate::stored::{self, FIRST_HP1_VERSION, LodMesh, Material, NativeData, PolyFlags, SkeletalMesh};

/// Undoes the mirroring in Y with which files store skeletal meshes.
pub(super) fn unmirrored(point: Vec3) -> Vec3 {
    point.with_y(-point.y)
}

/// Converts a stored bone rotation to the world's handedness. Files hold the conjugate of each rotation, except for
/// the root's before HP1.
pub(super) fn unmirrored_rotation(package: &Package, bone: usize, stored: Quat) -> Quat {
    let turn = portable::normalize_or_identity(stored);
    let turn = if bone == 0 && package.version() < FIRST_HP1_VERSION { turn } else { turn.conjugate() };
    Quat::from_xyzw(-turn.x, turn.y, -turn.z, turn.w)
}

/// A triangle's material, and for each corner its point and its texture coordinates.
type Face = (Material, [(usize, [u8; 2]); 3]);

fn item<'a, T>(list: &'a [T], index: usize, table: &'static str) -> Result<&'a T, BadMesh> {
    list.get(index).ok_or(BadMesh::Index { table, index, count: list.len() })
}

impl Mesh {
    pub(crate) fn load(library: &mut Library, install: &Install, asset: &Asset) -> Result<Self, Error> {
        let package = asset.package();
        let data = asset.decode(|reader| {
            let tags = reader.object_header(asset.export().flags)?.tags;
            let data = NativeData::read(&[asset.class_name()], &tags, reader)?;
            reader.rest();
            Ok(data)
        })?;
        let (base, lod, skeletal) = match &data {
            Some(NativeData::Mesh(mesh)) => (&**mesh, None, None),
            Some(NativeData::LodMesh(lod)) => (&lod.mesh, Some(&**lod), None),
            Some(NativeData::SkeletalMesh(mesh)) => (&mesh.lod.mesh, Some(&mesh.lod), Some(&**mesh)),
            _ => return Err(BadMesh::Class(asset.class_name().to_owned()).in_asset(asset)),
        };
        let mut mesh = Self::new(asset, base, lod, skeletal).map_err(|cause| cause.in_asset(asset))?;
        mesh.textures =
            base.textures.iter().map(|&texture| library.linked_texture(install, package, texture)).collect();
        mesh.default_animation =
            skeletal.and_then(|mesh| library.linked_animation(install, package, mesh.default_animation));
        Ok(mesh)
    }

    fn new(
        asset: &Asset,
        base: &stored::Mesh,
        lod: Option<&LodMesh>,
        skeletal: Option<&SkeletalMesh>,
    ) -> Result<Self, BadMesh> {
        let stored_bounds = base.primitive.bounds;
        let mut mesh = Self {
            path: asset.path(),
            corners: Vec::new(),
            indices: Vec::new(),
            sections: Vec::new(),
            textures: Vec::new(),
            point_count: 0,
            frames: Vec::new(),
            sequences: Sequence::list(asset.package(), &base.sequences),
            bones: Vec::new(),
            influences: Vec::new(),
            default_animation: None,
            default_animation_reference: skeletal.map_or(ObjectRef::NONE, |mesh| mesh.default_animation),
            weapon_attachment: None,
            bound_clips: Default::default(),
            bounds: Bounds { min: stored_bounds.min, max: stored_bounds.max },
            scale: base.scale,
            origin: if skeletal.is_some() { unmirrored(base.origin) } else { base.origin },
            axes: base.rotation_origin.axes(),
        };
        match skeletal {
            Some(skeletal) => mesh.add_skeleton(asset.package(), skeletal)?,
            None => mesh.add_frames(base, lod)?,
        }
        let plain = |triangle: &stored::Triangle| {
            (
                triangle.material,
                [0, 1, 2].map(|corner| (triangle.vertices[corner].into(), triangle.uvs[corner])),
            )
        };
        let faces = match lod {
            Some(lod) => {
                lod_faces(lod, if skeletal.is_some() { 0 } else { lod.special_vertices.max(0) as usize })?
            }
            None => base.triangles.iter().map(plain).collect(),
        };
        mesh.add_faces(&faces)?;
        Ok(mesh)
    }

    fn add_frames(&mut self, base: &stored::Mesh, lod: Option<&LodMesh>) -> Result<(), BadMesh> {
        let remapped = lod.filter(|lod| !lod.vertex_remap.is_empty());
        let stride = remapped.map(|lod| lod.old_vertices_per_frame).filter(|&stride| stride > 0);
        let [points, frames] =
            [stride.unwrap_or(base.vertices_per_frame), base.frames].map(|count| count.max(0) as usize);
        let packed = base.vertices.get(..points.saturating_mul(frames)).filter(|packed| !packed.is_empty());
        let packed = packed.ok_or(BadMesh::FrameSize { vertices: base.vertices.len(), frames, points })?;
        let unpack = |&bits: &u32| {
            let bits = bits as i32;
            glam::ivec3(bits << 21 >> 21, bits << 10 >> 21, bits >> 22).as_vec3()
        };
        self.point_count = points;
        self.frames = packed.iter().map(unpack).collect();
        self.bounds = Bounds::around(self.frames.iter().copied()).unwrap_or(self.bounds);
        let special = lod
            .and_then(|lod| Some(lod.special_faces.first()?.wedges.map(|vertex| remap(lod, vertex.into()))));
        self.weapon_attachment = special
            .filter(|corners| corners.iter().all(|&point| point < points))
            .map(WeaponAttachment::Triangle);
        Ok(())
    }

    fn add_skeleton(&mut self, package: &Package, stored: &SkeletalMesh) -> Result<(), BadMesh> {
        if !(1..=MOST_BONES).contains(&stored.bones.len()) {
            return Err(BadMesh::MeshBoneCount(stored.bones.len()));
        }
        for (index, bone) in stored.bones.iter().enumerate() {
            let name = package.text(bone.name).to_owned();
            let parent = usize::try_from(bone.parent).ok().filter(|&parent| parent < index);
            if (index > 0 && parent.is_none()) || !bone.position.is_finite() {
                return Err(BadMesh::Bone(name));
            }
            let rotation = unmirrored_rotation(package, index, bone.rotation);
            let rest = Joint { rotation, position: unmirrored(bone.position).into() };
            self.bones.push(Bone { name, parent, rest, reach: 0.0 });
        }
        self.point_count = stored.points.len();
        self.add_influences(stored)?;
        let [origin, x, y, z] = stored.weapon_adjust.map(unmirrored);
        let adjust = Affine3A::from_cols(x.into(), (-y).into(), z.into(), origin.into());
        let bone = usize::try_from(stored.weapon_bone).ok().filter(|&bone| bone < self.bones.len());
        self.weapon_attachment = bone.map(|bone| WeaponAttachment::Bone(bone, adjust));
        let Bounds { min, max } = self.bounds;
        self.bounds = Bounds { min: min.with_y(-max.y), max: max.with_y(-min.y) };
        Ok(())
    }

    fn add_influences(&mut self, stored: &SkeletalMesh) -> Result<(), BadMesh> {
        let is_rigid = stored.weight_ranges.len() == 1;
        for (bone, &[first, count, ..]) in stored.weight_ranges.iter().enumerate().take(self.bones.len()) {
            for index in (usize::from(first)..).take(count.into()) {
                let &[point, weight] = item(&stored.weights, index, "weight")?;
                let local = unmirrored(*item(&stored.local_points, index, "local point")?);
                item(&stored.points, point.into(), "point")?;
                if self.influences.len() == stored.weights.len() {
                    return Err(BadMesh::SharedWeights);
                }
                let weight = if is_rigid { 1.0 } else { f32::from(weight) / 65535.0 };
                self.influences.push(Influence { point: point.into(), bone: bone as u32, local, weight });
                self.bones[bone].reach = self.bones[bone].reach.at_least(local.length());
            }
        }
        self.influences.sort_by_key(|influence| influence.point);
        Ok(())
    }

    fn add_faces(&mut self, faces: &[Face]) -> Result<(), BadMesh> {
        let mut by_material = BTreeMap::<(usize, PolyFlags), Vec<u32>>::new();
        let mut known = HashMap::new();
        for (material, corners) in faces {
            let indices =
                by_material.entry((material.texture_slot.max(0) as usize, material.flags)).or_default();
            for &(point, uv) in corners {
                if point >= self.point_count {
                    return Err(BadMesh::FacePoint { point, count: self.point_count });
                }
                indices.push(*known.entry((point, uv)).or_insert_with(|| {
                    let uv = Vec2::from_array(uv.map(f32::from)) / 256.0;
                    self.corners.push(Corner { point: point as u32, uv });
                    self.corners.len() as u32 - 1
                }));
            }
        }
        for ((slot, flags), indices) in by_material {
            let first = self.indices.len() as u32;
            self.indices.extend(indices);
            self.sections.push(Section { flags, slot, indices: first..self.indices.len() as u32 });
        }
        Ok(())
    }
}

fn remap(lod: &LodMesh, vertex: usize) -> usize {
    lod.vertex_remap.get(vertex).map_or(vertex, |&vertex| vertex.into())
}

fn lod_faces(lod: &LodMesh, first_vertex: usize) -> Result<Vec<Face>, BadMesh> {
    let face = |face: &stored::Face| {
        let [a, b, c] = face.wedges.map(|wedge| {
            let wedge = item(&lod.wedges, wedge.into(), "wedge")?;
            Ok::<_, BadMesh>((remap(lod, usize::from(wedge.vertex) + first_vertex), wedge.uv))
        });
        Ok((*item(&lod.materials, face.material.into(), "material")?, [a?, b?, c?]))
    };
    lod.faces.iter().map(face).collect()
}
