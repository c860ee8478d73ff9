//! A vertex mesh as two files: `_a.3d` with the frames, and `_d.3d` with the triangles.

use glam::{IVec3, ivec3};
use wandwork_package::{Stored, record};
use wandwork_world::stored::{Face, LodMesh, Material, Mesh, PolyFlags, Triangle};

use super::faces::{WEAPON_FLAGS, flags_of_type, mesh_of, set_bounds, type_of_flags};
use super::{FormatError, bad, reader, writer};

/// The bytes of a `_d.3d` file's header that follow its two counts, and that nothing uses.
const UNUSED_HEADER_BYTES: usize = 44;
const X_BITS: u32 = 0x7ff;

record! {
    struct FileTriangle {
        vertices: [u16; 3],
        kind: u8,
        colour: u8,
        uvs: [[u8; 2]; 3],
        texture_slot: u8,
        unused: u8,
    }
}

pub(crate) fn unpacked(bits: u32) -> IVec3 {
    let bits = bits as i32;
    ivec3(bits << 21 >> 21, bits << 10 >> 21, bits >> 22)
}

pub(crate) fn read_vertex_mesh(frames_file: &[u8], data_file: &[u8]) -> Result<Mesh, FormatError> {
    let cut = |file: &str, cause| FormatError(format!("the {file} is cut short {cause}"));
    let mut data = reader(data_file);
    let mut read_data = || {
        let [triangles, points] = data.read::<[u16; 2]>()?;
        data.bytes(UNUSED_HEADER_BYTES)?;
        Ok((FileTriangle::read_many(&mut data, triangles.into())?, usize::from(points)))
    };
    let (triangles, listed_points) = read_data().map_err(|cause| cut("DATAFILE", cause))?;

    let mut animation = reader(frames_file);
    let [frames, frame_bytes] = animation.read::<[u16; 2]>().map_err(|cause| cut("ANIVFILE", cause))?;
    // The size of a frame of more than 16,383 points has wrapped round.
    let agrees = (listed_points * 4) as u16 == frame_bytes;
    let points = if agrees { listed_points } else { usize::from(frame_bytes) / 4 };
    if frames == 0 || points == 2 * listed_points {
        return bad("the ANIVFILE has no frames of 32-bit points; Deus Ex's 64-bit points cannot be stored");
    }
    // A released mod's file lacks the last point of its last frame, and the original took it.
    let count = usize::from(frames) * points;
    let is_one_short = count > 1 && animation.rest().len() / 4 == count - 1;
    let vertices = u32::read_many(&mut animation, count - usize::from(is_one_short));
    let mut vertices = vertices.map_err(|cause| cut("ANIVFILE", cause))?;
    vertices.resize(count, 0);

    let triangle = |FileTriangle { vertices, kind, uvs, texture_slot, .. }| {
        let material = Material { flags: flags_of_type(kind), texture_slot: texture_slot.into() };
        Triangle { vertices, uvs, material }
    };
    let mut mesh = mesh_of(triangles.into_iter().map(triangle).collect(), points)?;
    set_bounds(&mut mesh, vertices.iter().map(|&bits| unpacked(bits).as_vec3()));
    Ok(Mesh { vertices, frames: frames.into(), ..mesh })
}

/// Mirrors a mesh in X, and keeps its faces pointing outward.
pub(crate) fn mirror(mesh: &mut Mesh) {
    for bits in &mut mesh.vertices {
        *bits = *bits & !X_BITS | (-unpacked(*bits).x).min(1023) as u32 & X_BITS;
    }
    for triangle in &mut mesh.triangles {
        triangle.vertices.swap(0, 1);
        triangle.uvs.swap(0, 1);
    }
    let points: Vec<_> = mesh.vertices.iter().map(|&bits| unpacked(bits).as_vec3()).collect();
    set_bounds(mesh, points.into_iter());
}

/// Writes a mesh's `_a.3d` and `_d.3d` files. `lod` is the `LodMesh` that holds `mesh`, if one does. Poly flags
/// that the files can only approximate are added to `inexact`.
pub fn write_vertex_mesh(
    mesh: &Mesh,
    lod: Option<&LodMesh>,
    inexact: &mut Vec<PolyFlags>,
) -> Result<[Vec<u8>; 2], FormatError> {
    let remapped = lod.filter(|lod| !lod.vertex_remap.is_empty() && lod.old_vertices_per_frame > 0);
    let points = remapped.map_or(mesh.vertices_per_frame, |lod| lod.old_vertices_per_frame);
    let triangles = lod.map_or_else(|| Some(mesh.triangles.clone()), triangles_of);
    let Some(triangles) = triangles else { return bad("a face uses a corner or material that is absent") };
    let counts = [mesh.frames.into(), points.into(), triangles.len() as i64].map(u16::try_from);
    let [Ok(frames), Ok(points), Ok(triangle_count)] = counts else {
        return bad("it has too many frames, points or faces for `.3d` files");
    };
    let Some(vertices) = mesh.vertices.get(..usize::from(frames) * usize::from(points)) else {
        return bad("it has fewer points than its frames need");
    };

    let (mut animation, mut data) = (writer(), writer());
    animation.write(&[frames, points.wrapping_mul(4)]);
    for bits in vertices {
        animation.write(bits);
    }
    data.write(&[triangle_count, points]);
    data.bytes(&[0; UNUSED_HEADER_BYTES]);
    for Triangle { vertices, uvs, material } in triangles {
        let (kind, texture_slot) = (type_of_flags(material.flags, inexact), material.texture_slot as u8);
        data.write(&FileTriangle { vertices, kind, colour: 0, uvs, texture_slot, unused: 0 });
    }
    Ok([animation.into_bytes(), data.into_bytes()])
}

fn triangles_of(lod: &LodMesh) -> Option<Vec<Triangle>> {
    let remap = |vertex: u16| lod.vertex_remap.get(usize::from(vertex)).copied().unwrap_or(vertex);
    let drawn = |face: &Face| {
        let [a, b, c] = face.wedges.map(|wedge| lod.wedges.get(usize::from(wedge)));
        let wedges = [a?, b?, c?];
        Some(Triangle {
            vertices: wedges.map(|wedge| remap(wedge.vertex.wrapping_add(lod.special_vertices as u16))),
            uvs: wedges.map(|wedge| wedge.uv),
            material: *lod.materials.get(usize::from(face.material))?,
        })
    };
    let special = |face: &Face| {
        let material = Material { flags: WEAPON_FLAGS, texture_slot: 0 };
        Some(Triangle { vertices: face.wedges.map(remap), uvs: [[0; 2]; 3], material })
    };
    lod.faces.iter().map(drawn).chain(lod.special_faces.iter().map(special)).collect()
}
