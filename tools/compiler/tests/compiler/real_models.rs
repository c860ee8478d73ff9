//! Real model files, beside the packages that the original compiler made of some of them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use glam::{Affine3A, Quat, Vec3};
use wandwork_package::Package;
use wandwork_world::mesh::{Mesh, Playback, Poser};

use crate::models::chunk;
use crate::support::{compile_with, toy};

fn corpus(path: &str) -> Vec<u8> {
    let usual = || std::env::home_dir().unwrap().join(".cache/wandwork-corpus");
    std::fs::read(std::env::var_os("WANDWORK_CORPUS").map_or_else(usual, PathBuf::from).join(path))
        .expect(path)
}

/// The records of a chunk of an ActorX file.
fn records(mut file: &[u8], id: &str) -> Vec<Vec<u8>> {
    loop {
        let [size, count] = [24, 28].map(|at| word(file, at) as usize);
        let (data, rest) = file[32..].split_at(size * count);
        if file.starts_with(id.as_bytes()) {
            return data.chunks(size).map(<[u8]>::to_vec).collect();
        }
        file = rest;
    }
}

fn word(record: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(record[at..at + 4].try_into().unwrap())
}

fn floats<const N: usize>(record: &[u8], at: usize) -> [f32; N] {
    std::array::from_fn(|index| f32::from_bits(word(record, at + 4 * index)))
}

fn posed(mesh: &std::sync::Arc<Mesh>, playback: &Playback) -> Vec<Vec3> {
    let mut points = Vec::new();
    mesh.points(Poser::new(mesh.clone()).update(playback, []), &mut points);
    points
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_models_hp1_s_mesh_rests_on_the_points_of_its_file() {
    let psk = corpus("Models/RememberallBroomMesh.psk");
    let mesh = toy(&compile_with("#exec MESH MODELIMPORT MESH=Toy MODELFILE=a", &[("a", &psk)]).unwrap());
    let (points, expected) = (posed(&mesh, &Playback::default()), records(&psk, "PNTS"));
    assert_eq!((points.len(), mesh.indices().len()), (expected.len(), 3 * records(&psk, "FACE").len()));
    for (point, record) in points.iter().zip(expected) {
        let [x, y, z] = floats(&record, 0);
        assert!(point.abs_diff_eq(Vec3::new(x, -y, z), 1e-3), "{point}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_models_hp1_s_animations_put_every_bone_where_their_files_do() {
    for name in ["skNHNickAnims", "skdevilharryAnims", "skfredAnims"] {
        let psa = corpus(&format!("Models/{name}.psa"));
        let (bones, keys) = (records(&psa, "BONENAMES"), records(&psa, "ANIMKEYS"));
        let psk =
            [chunk("ACTRHEAD", &[]), chunk("PNTS0000", &[vec![0; 12]]), chunk("REFSKELT", &bones)].concat();
        let lines = "#exec MESH MODELIMPORT MESH=Toy MODELFILE=a\n#exec MESH DEFAULTANIM MESH=Toy ANIM=Moves
            #exec ANIM IMPORT ANIM=Moves ANIMFILE=b IMPORTSEQS=1";
        let mesh = toy(&compile_with(lines, &[("a", &psk), ("b", &psa)]).unwrap());
        let (mut worst, mut poser) = (0.0_f32, Poser::new(mesh.clone()));
        for (sequence, info) in records(&psa, "ANIMINFO").iter().enumerate() {
            let (first, frames) = (word(info, 160) as usize, word(info, 164) as usize);
            for frame in 0..frames {
                let phase = frame as f32 / frames as f32;
                let pose = poser
                    .update(&Playback { sequence: Some(sequence), frame: phase, ..Playback::default() }, []);
                let mut placed: Vec<Affine3A> = Vec::new();
                for (index, (bone, key)) in
                    bones.iter().zip(&keys[(first + frame) * bones.len()..]).enumerate()
                {
                    let turn = Quat::from_array(floats(key, 12)).normalize();
                    let turn = if index == 0 { turn } else { turn.conjugate() };
                    let parent = placed.get(word(bone, 72) as usize).copied().unwrap_or_default();
                    placed.push(parent * Affine3A::from_rotation_translation(turn, floats(key, 0).into()));
                    let expected = placed[index].translation;
                    worst = worst.max(pose.bones()[index].translation.distance(expected.with_y(-expected.y)));
                }
            }
        }
        // Near a half turn, a packed rotation can be off by a hundredth of a radian, and limbs are 50 units long.
        println!("{name}: {worst}");
        assert!(worst < 0.5, "{name}: {worst}");
    }
}

/// Each triangle's flags and slot, and its corners' places and texture coordinates from the least corner on.
fn triangles(mesh: &std::sync::Arc<Mesh>) -> BTreeSet<String> {
    let points = posed(mesh, &Playback::default());
    let mut found = BTreeSet::new();
    for section in mesh.sections() {
        for triangle in mesh.indices()[section.indices.start as usize..section.indices.end as usize].chunks(3)
        {
            let corners = triangle.iter().map(|&index| &mesh.corners()[index as usize]);
            let place = |point: u32| (points[point as usize] * 8.0 + 0.37).floor().as_ivec3();
            let mut corners: Vec<_> =
                corners.map(|corner| format!("{} {}", place(corner.point), corner.uv)).collect();
            let least = (0..3).min_by_key(|&corner| corners[corner].clone()).unwrap();
            corners.rotate_left(least);
            found.insert(format!("{:?} {} {corners:?}", section.flags, section.slot));
        }
    }
    found
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_models_give_the_triangles_that_the_original_compiler_made_of_them() {
    let names = ["C4.psk", "Constructor_a.3d", "Constructor_d.3d"];
    let contents = names.map(|name| corpus(&format!("Models/{name}")));
    let files: Vec<_> = names.into_iter().zip(contents.iter().map(Vec::as_slice)).collect();
    let vertex = "IMPORT MESH=Toy ANIVFILE=Constructor_a.3d DATAFILE=Constructor_d.3d";
    for (line, package, mesh) in [
        ("MODELIMPORT MESH=Toy MODELFILE=C4.psk".to_owned(), "C4", "C4"),
        (format!("{vertex} UNMIRROR=1"), "SiegeIV_0031", "Constructor"),
        (format!("{vertex} MIRROR=1"), "SiegeIV_0031", "ConstructorL"),
    ] {
        let ours = triangles(&toy(&compile_with(format!("#exec MESH {line}"), &files).unwrap()));
        let install = wandwork_package::Install::default();
        install.add(Package::parse("Real.u", corpus(&format!("System/{package}.u"))).unwrap());
        let asset =
            install.find(&format!("Real.{mesh}"), |asset| asset.class_name().ends_with("Mesh")).unwrap();
        let theirs = triangles(&wandwork_world::Library::default().mesh(&install, &asset).unwrap());
        assert!(
            ours.len() > 250 && ours == theirs,
            "{mesh}: {:?}",
            ours.symmetric_difference(&theirs).next()
        );
    }
}
