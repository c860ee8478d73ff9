//! The `#exec MESH` and `#exec MESHMAP` lines.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_world::stored::{LodMesh, Mesh, NativeData, Notify, Sequence, SkeletalMesh};

use super::animations::{described_notify, described_sequence};
use super::line::Line;
use super::objects::{Data, Reference, Role};
use super::{FAILED, FailedEarlier, Importer, Outcome, imported};
use crate::formats::{mirror, read_psk, read_vertex_mesh, set_bounds, unpacked, with_levels_of_detail};

const XYZ: [&str; 3] = ["X", "Y", "Z"];
/// A line gives angles in 256ths of a turn, each of which is so many of a rotator's units.
const ANGLE_UNIT: f32 = 256.0;

pub(super) fn import_frames(importer: &mut Importer, line: &Line) -> Outcome<()> {
    import(importer, line, |importer| {
        let (frames_file, data_file) = (line.file("ANIVFILE")?, line.file("DATAFILE")?);
        let frames = importer.read(&frames_file, |_, bytes| Ok(bytes))?;
        let data = importer.read(&data_file, |_, bytes| Ok(bytes))?;
        let mut mesh = read_vertex_mesh(&frames, &data)?;
        if line.switch("UNMIRROR")?.unwrap_or(false) {
            mirror(&mut mesh);
        }
        if line.switch("ZEROTEX")?.unwrap_or(false) {
            mesh.triangles.iter_mut().for_each(|triangle| triangle.material.texture_slot = 0);
            mesh.textures.truncate(1);
        }
        Ok(if line.switch("MLOD")?.unwrap_or(true) {
            ("LodMesh", NativeData::LodMesh(Box::new(with_levels_of_detail(mesh)?)))
        } else {
            ("Mesh", NativeData::Mesh(Box::new(mesh)))
        })
    })
}

pub(super) fn import_skeleton(importer: &mut Importer, line: &Line) -> Outcome<()> {
    import(importer, line, |importer| {
        let mesh = importer
            .read(&line.file("MODELFILE")?, |importer, bytes| Ok(read_psk(&bytes, importer.writer)?))?;
        Ok(("SkeletalMesh", NativeData::SkeletalMesh(Box::new(mesh))))
    })
}

fn import(
    importer: &mut Importer,
    line: &Line,
    read: impl FnOnce(&mut Importer) -> Outcome<(&'static str, NativeData)>,
) -> Outcome<()> {
    let name = line.name("MESH")?;
    importer.meshes.insert(name.to_ascii_lowercase(), FAILED);
    let (class, data) = read(importer)?;
    let index = importer.add_asset(line, ("Engine", class), name, Data::Native(data))?;
    importer.meshes.insert(name.to_ascii_lowercase(), index);
    Ok(())
}

/// The part that every kind of mesh has.
pub(super) fn base_mesh(data: &mut NativeData) -> Option<&mut Mesh> {
    match data {
        NativeData::Mesh(mesh) => Some(mesh),
        other => Some(&mut lod_mesh(other)?.mesh),
    }
}

fn lod_mesh(data: &mut NativeData) -> Option<&mut LodMesh> {
    match data {
        NativeData::LodMesh(lod) => Some(lod),
        NativeData::SkeletalMesh(mesh) => Some(&mut mesh.lod),
        _ => None,
    }
}

/// The index of the mesh that the line's `MESH` or `MESHMAP` names.
fn index(importer: &Importer, line: &Line) -> Outcome<usize> {
    imported(
        &importer.meshes,
        line,
        if line.command.starts_with("MESHMAP") { "MESHMAP" } else { "MESH" },
        "mesh",
    )
}

fn data<'i>(importer: &'i mut Importer, line: &Line) -> Outcome<&'i mut NativeData> {
    let index = index(importer, line)?;
    match &mut importer.imported.objects[index].data {
        Data::Native(data) => Ok(data),
        _ => Err("a merged package has replaced this mesh".into()),
    }
}

fn mesh<'i>(importer: &'i mut Importer, line: &Line) -> Outcome<&'i mut Mesh> {
    Ok(base_mesh(data(importer, line)?).ok_or("this is no mesh")?)
}

fn skeletal<'i>(importer: &'i mut Importer, line: &Line) -> Outcome<&'i mut SkeletalMesh> {
    match data(importer, line)? {
        NativeData::SkeletalMesh(mesh) => Ok(mesh),
        _ => Err("this line needs a skeletal mesh".into()),
    }
}

fn rotation(line: &Line) -> Outcome<Rotator> {
    let angles = line.triple(["PITCH", "YAW", "ROLL"], 0.0)?;
    Ok(Rotator::from_array(angles.map(|angle| (angle * ANGLE_UNIT).round() as i32)))
}

pub(super) fn set_origin(importer: &mut Importer, line: &Line) -> Outcome<()> {
    let mesh = mesh(importer, line)?;
    mesh.origin = line.triple(XYZ, 0.0)?.into();
    mesh.rotation_origin = rotation(line)?;
    Ok(())
}

pub(super) fn set_scale(importer: &mut Importer, line: &Line) -> Outcome<()> {
    mesh(importer, line)?.scale = line.triple(XYZ, 1.0)?.into();
    Ok(())
}

pub(super) fn add_sequence(importer: &mut Importer, line: &Line) -> Outcome<()> {
    let described = described_sequence(line)?;
    let new = Sequence {
        name: importer.writer.name(&described.name),
        group: importer.writer.name(&described.group),
        first_frame: described.first_frame as i32,
        frames: described.frames as i32,
        notifies: Vec::new(),
        rate: described.rate,
    };
    let sequences = &mut mesh(importer, line)?.sequences;
    match sequences.iter_mut().find(|known| known.name == new.name) {
        Some(known) => *known = new,
        None => sequences.push(new),
    }
    Ok(())
}

pub(super) fn add_notify(importer: &mut Importer, line: &Line) -> Outcome<()> {
    let ((time, function), text) = (described_notify(line)?, line.required("SEQ")?);
    let (name, function) = (importer.writer.name(text), importer.writer.name(function));
    let sequence = mesh(importer, line)?.sequences.iter_mut().find(|known| known.name == name);
    sequence
        .ok_or(format!("the mesh has no sequence `{text:.70}`"))?
        .notifies
        .push(Notify { time, function });
    Ok(())
}

/// Removes frames. Later lines count only those that are left.
pub(super) fn drop_frames(importer: &mut Importer, line: &Line) -> Outcome<()> {
    let mesh = mesh(importer, line)?;
    let first = line.whole::<u16>("STARTFRAME")?.ok_or("expected `STARTFRAME=`")?;
    let count = line.whole::<u16>("NUMFRAMES")?.ok_or("expected `NUMFRAMES=`")?;
    let end = i32::from(first) + i32::from(count);
    if end > mesh.frames || i32::from(count) >= mesh.frames {
        return Err(format!("the mesh has {} frames, and must keep one", mesh.frames).into());
    }
    let points = mesh.vertices_per_frame as usize;
    mesh.vertices.drain(usize::from(first) * points..end as usize * points);
    mesh.frames -= i32::from(count);
    let left: Vec<_> = mesh.vertices.iter().map(|&bits| unpacked(bits).as_vec3()).collect();
    set_bounds(mesh, left.into_iter());
    Ok(())
}

/// Stores the tuning of the levels of detail. A mesh that has none takes the line too, as real sources show.
pub(super) fn set_detail(importer: &mut Importer, line: &Line) -> Outcome<()> {
    let Some(lod) = lod_mesh(data(importer, line)?) else { return Ok(()) };
    lod.hysteresis = line.number("HYSTERESIS")?.unwrap_or(lod.hysteresis);
    lod.strength = line.number("STRENGTH")?.unwrap_or(lod.strength);
    lod.morph = line.number("MORPH")?.unwrap_or(lod.morph);
    lod.z_displacement = line.number("ZDISP")?.unwrap_or(lod.z_displacement);
    // `MINVERTS` is only checked. With no collapses stored, every vertex must be kept.
    line.number("MINVERTS").map(drop)
}

pub(super) fn add_map(importer: &mut Importer, line: &Line) -> Outcome<()> {
    let mesh = match imported(&importer.meshes, line, "MESH", "mesh") {
        Err(cause) if cause.is::<FailedEarlier>() => FAILED,
        found => found?,
    };
    importer.meshes.insert(line.required("MESHMAP")?.to_ascii_lowercase(), mesh);
    Ok(())
}

fn refer(importer: &mut Importer, line: &Line, role: Role, key: &str) -> Outcome<()> {
    let (index, path) = (index(importer, line)?, line.required(key)?.to_owned());
    importer.imported.objects[index].references.push(Reference { role, path, place: importer.place });
    Ok(())
}

pub(super) fn set_texture(importer: &mut Importer, line: &Line) -> Outcome<()> {
    let slot = line.whole::<u8>("NUM")?.ok_or("expected `NUM=`")?;
    refer(importer, line, Role::Texture(slot.into()), "TEXTURE")
}

pub(super) fn set_animation(importer: &mut Importer, line: &Line) -> Outcome<()> {
    skeletal(importer, line)?;
    refer(importer, line, Role::DefaultAnimation, "ANIM")
}

pub(super) fn set_weapon_bone(importer: &mut Importer, line: &Line) -> Outcome<()> {
    let text = line.required("BONE")?;
    let name = importer.writer.name(text.trim());
    let mesh = skeletal(importer, line)?;
    let bone = mesh.bones.iter().position(|bone| bone.name == name);
    mesh.weapon_bone = bone.ok_or(format!("the mesh has no bone `{text:.70}`"))? as i32;
    Ok(())
}

/// Stores the rotation's own axes. That the original does the same is a guess: no real package at hand has any
/// but the identity.
pub(super) fn set_weapon_position(importer: &mut Importer, line: &Line) -> Outcome<()> {
    // A quarter or a half turn leaves a trace of rounding where an axis should have a zero.
    let tidy = |axis: Vec3| axis.map(|part| if part.abs() < 1e-9 { 0.0 } else { part });
    let axes = rotation(line)?.axes();
    let [x, y, z] = [axes.x_axis, axes.y_axis, axes.z_axis].map(tidy);
    skeletal(importer, line)?.weapon_adjust = [line.triple(XYZ, 0.0)?.into(), x, y, z];
    Ok(())
}
