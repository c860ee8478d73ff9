//! ActorX's `.psk` file: a skeletal mesh. It is in the same space as a package's, which is mirrored in Y.

use glam::{Quat, Vec3, Vec3A};
use wandwork_package::{Package, PackageWriter, portable, record};
use wandwork_world::stored::{self, PolyFlags, SkeletalMesh, Triangle};

use super::actorx::{Bone, Chunks, Padded, count_children, inverted, write_chunk};
use super::faces::{flags_of_type, mesh_of, set_bounds, type_of_flags, with_levels_of_detail};
use super::{FIRST_HP1_VERSION, FormatError, bad, writer};

const FULL_WEIGHT: f32 = 65535.0;
/// A point's weights are kept as they are if their sum is this near to 1, so that rounding is not done twice.
const WEIGHT_TOLERANCE: f32 = 0.001;

record! {
    struct Wedge {
        point: u16,
        padding: u16,
        uv: [f32; 2],
        material: u8,
        reserved: [u8; 3],
    }

    struct Face {
        wedges: [u16; 3],
        material: u8,
        second_material: u8,
        smoothing_groups: u32,
    }

    struct Material {
        name: Padded<64>,
        texture_slot: i32,
        kind: u32,
        unused: [i32; 4],
    }

    struct Weight {
        share: f32,
        point: i32,
        bone: i32,
    }
}

/// Reads a mesh in HP1's form. `names` is the package that is to hold it.
pub(crate) fn read_psk(bytes: &[u8], names: &mut PackageWriter) -> Result<SkeletalMesh, FormatError> {
    let chunks = Chunks::read(bytes, "ACTRHEAD", ".psk")?;
    let (points, bones): (Vec<Vec3>, _) = (chunks.records("PNTS")?, chunks.bones("REFSKEL")?);
    let is_finite = |bone: &Bone| bone.position.is_finite() && bone.rotation.is_finite();
    if !(points.iter().all(|point| point.is_finite()) && bones.iter().all(is_finite)) {
        return bad("a point or a bone is not finite");
    }
    let is_misplaced = |&(index, bone): &(i32, &Bone)| !(0..index.max(1)).contains(&bone.parent);
    if let Some((_, bone)) = (0..).zip(&bones).find(is_misplaced) {
        return bad(format!("the bone `{}` does not come after its parent", bone.name.0));
    }
    let mut base = mesh_of(triangles(&chunks)?, points.len())?;
    set_bounds(&mut base, points.iter().copied());
    let mut mesh = SkeletalMesh {
        lod: with_levels_of_detail(base)?,
        points,
        weapon_bone: -1,
        weapon_adjust: [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z],
        ..SkeletalMesh::default()
    };
    add_bones(&mut mesh, &bones, names);
    add_weights(&mut mesh, chunks.records("RAWW")?)?;
    Ok(mesh)
}

fn triangles(chunks: &Chunks) -> Result<Vec<Triangle>, FormatError> {
    let (wedges, materials): (Vec<Wedge>, Vec<Material>) = (chunks.records("VTXW")?, chunks.records("MATT")?);
    let triangle = |face: Face| {
        let [Some(a), Some(b), Some(c)] = face.wedges.map(|wedge| wedges.get(usize::from(wedge))) else {
            return bad(format!("a face uses a corner beyond the {} that there are", wedges.len()));
        };
        let material = materials.get(usize::from(face.material));
        let (kind, texture_slot) = material.map_or((0, face.material.into()), |m| (m.kind, m.texture_slot));
        if !(0..256).contains(&texture_slot) {
            return bad(format!("a material uses texture {texture_slot}, but the last is 255"));
        }
        Ok(Triangle {
            vertices: [a, b, c].map(|wedge| wedge.point),
            // The original rounds down and clamps, as a mod's package shows beside its `.psk` file.
            uvs: [a, b, c].map(|wedge| wedge.uv.map(|part| (part * 256.0) as u8)),
            material: stored::Material { flags: flags_of_type(kind as u8), texture_slot },
        })
    };
    chunks.records("FACE0000")?.into_iter().map(triangle).collect()
}

fn add_bones(mesh: &mut SkeletalMesh, bones: &[Bone], names: &mut PackageWriter) {
    for (index, bone) in bones.iter().enumerate() {
        let &Bone { flags, parent, rotation, position, length, size, .. } = bone;
        let name = names.name(&bone.name.0);
        mesh.bones.push(stored::Bone { name, flags, rotation, position, length, size, children: 0, parent });
        // In HP1's packages `children` counts all of a bone's descendants.
        let (mut ancestor, mut depth) = (index, 1);
        while ancestor > 0 {
            ancestor = bones[ancestor].parent as usize;
            mesh.bones[ancestor].children += 1;
            depth += 1;
        }
        mesh.depth = mesh.depth.max(depth);
    }
    convert_root(mesh);
}

/// Converts a mesh's root from the form that `.psk` files and Unreal Tournament have to HP1's.
pub(crate) fn convert_root(mesh: &mut SkeletalMesh) {
    if let Some(root) = mesh.bones.first_mut() {
        root.rotation = inverted(root.rotation);
    }
}

/// Each bone's rotation and position in the mesh's space.
fn rest_pose(bones: &[stored::Bone]) -> Vec<(Quat, Vec3A)> {
    let mut pose: Vec<(Quat, Vec3A)> = Vec::new();
    for bone in bones {
        let (turn, place) = pose.get(bone.parent as usize).copied().unwrap_or((Quat::IDENTITY, Vec3A::ZERO));
        let own = portable::normalize_or_identity(bone.rotation).conjugate();
        pose.push((turn * own, place + portable::rotate(turn, bone.position.into())));
    }
    pose
}

fn add_weights(mesh: &mut SkeletalMesh, mut weights: Vec<Weight>) -> Result<(), FormatError> {
    weights.retain(|weight| weight.share > 0.0 && weight.share.is_finite());
    let mut sums = vec![0.0; mesh.points.len()];
    for &Weight { share, point, bone } in &weights {
        match sums.get_mut(point as usize).filter(|_| (bone as usize) < mesh.bones.len()) {
            Some(sum) => *sum += share,
            None => return bad(format!("a weight joins point {point} to bone {bone}, and one is absent")),
        }
    }
    // A point with no weight follows the root, as it must in a file that has no weights at all.
    for (point, sum) in (0..).zip(&mut sums).filter(|(_, sum)| **sum == 0.0) {
        weights.push(Weight { share: 1.0, point, bone: 0 });
        *sum = 1.0;
    }
    if weights.len() > usize::from(u16::MAX) {
        return bad("a mesh holds at most 65,535 weights");
    }
    weights.sort_by_key(|weight| weight.bone);
    for (bone, (turn, place)) in (0..).zip(rest_pose(&mesh.bones)) {
        let first = mesh.weights.len();
        for weight in weights[first..].iter().take_while(|weight| weight.bone == bone) {
            let sum = sums[weight.point as usize];
            let share = if (sum - 1.0).abs() < WEIGHT_TOLERANCE { weight.share } else { weight.share / sum };
            mesh.weights.push([weight.point as u16, (share * FULL_WEIGHT).round() as u16]);
            let offset = Vec3A::from(mesh.points[weight.point as usize]) - place;
            mesh.local_points.push(portable::rotate(turn.conjugate(), offset).into());
        }
        mesh.weight_ranges.push([first as u16, (mesh.weights.len() - first) as u16, 0, 0]);
    }
    Ok(())
}

/// Writes a mesh of `package` as a `.psk` file. Poly flags that the file can only approximate are added to
/// `inexact`.
pub fn write_psk(
    package: &Package,
    mesh: &SkeletalMesh,
    inexact: &mut Vec<PolyFlags>,
) -> Result<Vec<u8>, FormatError> {
    let lod = &mesh.lod;
    if lod.materials.len() > 256 {
        return bad("it has too many materials for a `.psk` file");
    }
    let wedge = |wedge: &stored::Wedge| {
        let uv = wedge.uv.map(|part| f32::from(part) / 256.0);
        Wedge { point: wedge.vertex, padding: 0, uv, material: 0, reserved: [0; 3] }
    };
    let (mut wedges, mut faces): (Vec<_>, _) = (lod.wedges.iter().map(wedge).collect(), Vec::new());
    for face in &lod.faces {
        let material = face.material as u8;
        for corner in face.wedges {
            match wedges.get_mut(usize::from(corner)) {
                Some(wedge) => wedge.material = material,
                None => return bad("a face uses a corner that is absent"),
            }
        }
        faces.push(Face { wedges: face.wedges, material, second_material: 0, smoothing_groups: 1 });
    }
    let material = |&stored::Material { flags, texture_slot }| {
        let texture = lod.mesh.textures.get(texture_slot as usize).filter(|texture| !texture.is_none());
        let name =
            texture.map_or_else(|| format!("Skin{texture_slot:02}"), |&t| package.object_name(t).into());
        Material {
            name: Padded(name),
            texture_slot,
            kind: type_of_flags(flags, inexact).into(),
            unused: [0; 4],
        }
    };
    let materials: Vec<_> = lod.materials.iter().map(material).collect();

    let mut file = writer();
    write_chunk::<u8>(&mut file, "ACTRHEAD", 0, &[]);
    write_chunk(&mut file, "PNTS0000", 12, &mesh.points);
    write_chunk(&mut file, "VTXW0000", 16, &wedges);
    write_chunk(&mut file, "FACE0000", 12, &faces);
    write_chunk(&mut file, "MATT0000", 88, &materials);
    write_chunk(&mut file, "REFSKELT", 120, &file_bones(package, mesh));
    write_chunk(&mut file, "RAWWEIGHTS", 12, &file_weights(mesh)?);
    Ok(file.into_bytes())
}

/// A mesh's bones as a file has them.
pub(super) fn file_bones(package: &Package, mesh: &SkeletalMesh) -> Vec<Bone> {
    let bone = |(index, bone): (usize, &stored::Bone)| {
        let &stored::Bone { flags, rotation, position, length, size, parent, .. } = bone;
        let is_inverted = index == 0 && package.version() >= FIRST_HP1_VERSION;
        let rotation = if is_inverted { inverted(rotation) } else { rotation };
        let name = Padded(package.text(bone.name).to_owned());
        Bone { name, flags, children: 0, parent, rotation, position, length, size }
    };
    let mut bones: Vec<_> = mesh.bones.iter().enumerate().map(bone).collect();
    count_children(&mut bones);
    bones
}

fn file_weights(mesh: &SkeletalMesh) -> Result<Vec<Weight>, FormatError> {
    let mut weights = Vec::new();
    for (bone, &[first, count, ..]) in (0..).zip(&mesh.weight_ranges) {
        let range = mesh.weights.get(usize::from(first)..usize::from(first) + usize::from(count));
        let Some(range) = range.filter(|range| weights.len() + range.len() <= mesh.weights.len()) else {
            return bad(format!("bone {bone} uses weights that are absent or another's"));
        };
        let weight = |&[point, share]: &[u16; 2]| Weight {
            share: f32::from(share) / FULL_WEIGHT,
            point: point.into(),
            bone,
        };
        weights.extend(range.iter().map(weight));
    }
    Ok(weights)
}
