//! Vertex meshes as `.3d` files, and skeletal meshes and their animations as ActorX files.

use anyhow::Result;
use glam::{Mat3, Vec3};
use wandwork_compiler::formats::{Omitted, Psa, write_psk, write_vertex_mesh};
use wandwork_package::Rotator;
use wandwork_world::stored::{Animation, AnimationBone, LodMesh, Mesh, NativeData, PolyFlags, SkeletalMesh};

use super::assets::Object;
use super::{Unpacker, list, option};

impl Unpacker<'_> {
    pub(super) fn add_vertex_mesh(
        &mut self,
        object: &Object,
        mesh: &Mesh,
        lod: Option<&LodMesh>,
    ) -> Result<Vec<String>> {
        let (name, names, mut inexact) = (object.asset.name(), object.names("MESH")?, Vec::new());
        let ([frames, data], rest) =
            (write_vertex_mesh(mesh, lod, &mut inexact)?, self.mesh_lines(name, mesh)?);
        let frames = self.folder.add("Models", name, "_a.3d", frames);
        let data = self.folder.add("Models", name, "_d.3d", data);
        self.note_inexact(object, &inexact);
        let first =
            format!("MESH IMPORT {names} ANIVFILE={frames} DATAFILE={data} MLOD={}", u8::from(lod.is_some()));
        Ok([vec![first], rest].concat())
    }

    pub(super) fn add_skeletal_mesh(&mut self, object: &Object, mesh: &SkeletalMesh) -> Result<Vec<String>> {
        let (package, name, mut inexact) = (self.package, object.asset.name(), Vec::new());
        let (names, subject) = (object.names("MESH")?, option("MESH", name)?);
        let mut lines = self.mesh_lines(name, &mesh.lod.mesh)?;
        if !mesh.default_animation.is_none() {
            let animation = option("ANIM", &package.path(mesh.default_animation))?;
            lines.push(format!("MESH DEFAULTANIM {subject} {animation}"));
        }
        if let Some(bone) = mesh.bones.get(mesh.weapon_bone as usize) {
            let [origin, x, y, z] = mesh.weapon_adjust;
            let rotation = Rotator::from_axes(Mat3::from_cols(x, y, z));
            lines.push(format!("MESH WEAPONATTACH {subject} {}", option("BONE", package.text(bone.name))?));
            lines.push(format!("MESH WEAPONPOSITION {subject} {} {}", xyz(origin), angles(rotation)));
        }
        let file = self.folder.add("Models", name, ".psk", write_psk(package, mesh, &mut inexact)?);
        self.note_inexact(object, &inexact);
        lines.insert(0, format!("MESH MODELIMPORT {names} MODELFILE={file}"));
        Ok(lines)
    }

    fn note_inexact(&mut self, object: &Object, inexact: &[PolyFlags]) {
        for flags in inexact {
            let cause = format!("its file can only come near the poly flags {:#x}", flags.bits());
            self.note_changed(&object.asset, cause);
        }
    }

    /// The lines that follow the import of any kind of mesh.
    fn mesh_lines(&self, name: &str, mesh: &Mesh) -> Result<Vec<String>> {
        let (package, subject, map) = (self.package, option("MESH", name)?, option("MESHMAP", name)?);
        let mut lines = vec![
            format!("MESH ORIGIN {subject} {} {}", xyz(mesh.origin), angles(mesh.rotation_origin)),
            format!("MESHMAP SCALE {map} {}", xyz(mesh.scale)),
        ];
        for (slot, &texture) in mesh.textures.iter().enumerate().filter(|(_, texture)| !texture.is_none()) {
            lines.push(format!(
                "MESHMAP SETTEXTURE {map} NUM={slot} {}",
                option("TEXTURE", &package.path(texture))?
            ));
        }
        for sequence in &mesh.sequences {
            let subject = format!("{subject} {}", option("SEQ", package.text(sequence.name))?);
            let (first, frames, rate) = (sequence.first_frame, sequence.frames, sequence.rate);
            let group = option("GROUP", package.text(sequence.group))?;
            lines.push(format!(
                "MESH SEQUENCE {subject} STARTFRAME={first} NUMFRAMES={frames} RATE={rate} {group}"
            ));
            for notify in &sequence.notifies {
                let function = option("FUNCTION", package.text(notify.function))?;
                lines.push(format!("MESH NOTIFY {subject} TIME={} {function}", notify.time));
            }
        }
        Ok(lines)
    }

    pub(super) fn add_animation(
        &mut self,
        object: &Object,
        animation: &Animation,
        all: &[Object],
    ) -> Result<Vec<String>> {
        let (name, names) = (object.asset.name(), object.names("ANIM")?);
        let psa = Psa::from_stored(self.package, animation, mesh_for(object, animation, all))?;
        let mut lines = Vec::new();
        for sequence in &psa.sequences {
            let subject = format!("{} {}", option("ANIM", name)?, option("SEQ", &sequence.name)?);
            let Omitted { tracks, rotations, positions } = &sequence.omitted;
            let lists = [("TRACKS", tracks), ("ROTATIONS", rotations), ("POSITIONS", positions)];
            let lists = lists.into_iter().filter(|(_, bones)| !bones.is_empty());
            let lists: String = lists.map(|(key, bones)| format!(" {key}={}", list(bones))).collect();
            if !lists.is_empty() {
                lines.push(format!("ANIM OMIT {subject}{lists}"));
            }
            for (time, function) in &sequence.notifies {
                lines.push(format!("ANIM NOTIFY {subject} TIME={time} {}", option("FUNCTION", function)?));
            }
        }
        let file = self.folder.add("Models", name, ".psa", psa.write());
        lines.insert(0, format!("ANIM IMPORT {names} ANIMFILE={file} IMPORTSEQS=1"));
        Ok(lines)
    }
}

/// The mesh whose rest pose suits an animation best: one that plays it by default, or else the one that has the most
/// of its bones.
fn mesh_for<'a>(object: &Object, animation: &Animation, all: &'a [Object]) -> Option<&'a SkeletalMesh> {
    let meshes = all.iter().filter_map(|other| match &other.data {
        Some(NativeData::SkeletalMesh(mesh)) => Some(&**mesh),
        _ => None,
    });
    let has = |mesh: &SkeletalMesh, bone: &AnimationBone| mesh.bones.iter().any(|own| own.name == bone.name);
    let own = meshes.clone().find(|mesh| mesh.default_animation == object.asset.reference());
    own.or_else(|| meshes.max_by_key(|mesh| animation.bones.iter().filter(|bone| has(mesh, bone)).count()))
}

fn xyz(Vec3 { x, y, z }: Vec3) -> String {
    format!("X={x} Y={y} Z={z}")
}

/// A rotator in 256ths of a turn.
fn angles(rotation: Rotator) -> String {
    let [pitch, yaw, roll] = rotation.to_array().map(|units| units as f32 / 256.0);
    format!("PITCH={pitch} YAW={yaw} ROLL={roll}")
}
