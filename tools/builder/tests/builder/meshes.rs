//! Writes meshes and animations, and poses them with the engine's code.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, vec3};
use wandwork_builder::{Assets, Bone, Face, Rig, Sequence, Shape, Track};
use wandwork_package::{Install, ObjectRef, Package, PackageWriter, Rotator};
use wandwork_world::Library;
use wandwork_world::mesh::{Mesh, MeshPlacement, Playback, Poser};
use wandwork_world::stored::{self, SkeletalMesh};

const ELBOW: usize = 1;
const HAND: usize = 2;

#[track_caller]
fn assert_near(actual: impl Into<Vec3>, expected: [f32; 3]) {
    let actual: Vec3 = actual.into();
    assert!(actual.abs_diff_eq(expected.into(), 0.01), "{actual} is not {expected:?}");
}

fn triangle(points: &[[f32; 3]]) -> Shape {
    let faces = vec![Face { points: [0, 1, 2], ..Face::default() }];
    Shape { points: points.iter().copied().map(Vec3::from).collect(), faces, ..Shape::default() }
}

fn sequence(name: &str, tracks: Vec<Track>) -> Sequence {
    Sequence {
        name: name.into(),
        group: None,
        frames: 2,
        rate: 4.0,
        notifies: vec![(0.1, "Step".into())],
        tracks,
    }
}

fn load(assets: Assets) -> Arc<Mesh> {
    let install = Install::from_files([("System/Toys.u", assets.finish())]);
    Library::default().mesh(&install, &install.find("Toys.Toy", |_| true).unwrap()).unwrap()
}

#[test]
fn a_skeletons_origin_is_mirrored_like_its_points_and_its_own_yaw_is_not() {
    let bones = vec![Bone { name: "Root".into(), parent: 0, position: Vec3::ZERO }];
    let rig = Rig { bones, weights: vec![vec![(0, 1.0)]; 3], weapon_bone: None, animation: None };
    let mut assets = Assets::new("Toys");
    assets.skeletal_mesh("Toy", &triangle(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]), &rig).unwrap();
    let package = Package::parse("Toys.u", assets.finish()).unwrap();
    let toy = ObjectRef::from_export(package.exports_named("Toy")[0]);
    let mut stored: SkeletalMesh = stored::load(&package, toy, "SkeletalMesh").unwrap();
    stored.lod.mesh.origin = vec3(0.0, 5.0, 0.0);
    stored.lod.mesh.rotation_origin = Rotator::new(0, 16384, 0);
    let mut writer = PackageWriter::adding_to(&package, package.size());
    let mut body = writer.body();
    body.tags(&[]);
    body.write(&stored);
    writer.set_body(toy, body);
    let install = Install::from_files([("System/Toys.u", writer.finish_addition().after(package.bytes()))]);
    let mesh = Library::default().mesh(&install, &install.find("Toys.Toy", |_| true).unwrap()).unwrap();
    // The origin lies at a Y of -5, so this point is (1, 5) from it, and a quarter turn takes X to Y.
    assert_near(mesh.to_world(&MeshPlacement::default()).transform_point3(Vec3::X), [-5.0, 1.0, 0.0]);
}

/// An arm along X at a height of 10. `Bend` turns its elbow from X to Y, and `Climb` moves its root.
fn arm() -> Arc<Mesh> {
    let bone = |name: &str, parent, x| Bone { name: name.into(), parent, position: vec3(x, 0.0, 10.0) };
    let bones = vec![bone("Root", 0, 0.0), bone("Elbow", 0, 10.0), bone("Left Hand", 1, 20.0)];
    let bend = Track {
        bone: ELBOW,
        rotations: vec![Quat::IDENTITY, Quat::from_rotation_z(FRAC_PI_2)],
        ..Track::default()
    };
    let climb = Track { offsets: vec![Vec3::ZERO, vec3(30.0, 2.0, 64.0)], ..Track::default() };
    let mut assets = Assets::new("Toys");
    let sequences = [
        sequence("Bend", vec![bend.clone()]),
        Sequence { group: Some("Mounting".into()), ..sequence("Climb", vec![climb.clone()]) },
        sequence("Both", vec![climb, bend]),
    ];
    assets.animation("Moves", &bones, &sequences).unwrap();
    let weights = vec![vec![(0, 1.0)], vec![(HAND, 1.0)], vec![(0, 1.0), (HAND, 1.0)]];
    let rig = Rig { bones, weights, weapon_bone: Some(HAND), animation: Some("Moves".into()) };
    assets
        .skeletal_mesh("Toy", &triangle(&[[0.0, 1.0, 10.0], [20.0, 0.0, 10.0], [20.0, 0.0, 30.0]]), &rig)
        .unwrap();
    load(assets)
}

fn playing(mesh: &Mesh, name: &str, frame: f32) -> Playback<'static> {
    Playback { sequence: Some(mesh.find_sequence(None, name).unwrap()), frame, ..Playback::default() }
}

#[test]
fn keys_are_interpolated_and_lead_back_to_the_first() {
    let (mesh, mut points) = (arm(), Vec::new());
    let sequence = &mesh.sequences(None)[0];
    assert_eq!(
        (sequence.frames, sequence.rate, sequence.notifies[0].time, &*sequence.notifies[0].function),
        (2, 4.0, 0.1, "Step")
    );
    let mut poser = Poser::new(mesh.clone());
    for frame in [0.25, 0.75] {
        assert_near(
            poser.update(&playing(&mesh, "bend", frame), []).bones()[HAND].translation,
            [17.071, 7.071, 10.0],
        );
    }
    mesh.points(poser.update(&playing(&mesh, "bend", 0.5), []), &mut points);
    let expected = [[0.0, 1.0, 10.0], [10.0, 10.0, 10.0], [15.0, 5.0, 30.0]];
    points.into_iter().zip(expected).for_each(|(point, expected)| assert_near(point, expected));
}

#[test]
fn a_sequence_keeps_its_group_and_a_bone_its_spaces() {
    let mesh = arm();
    let groups: Vec<_> =
        mesh.sequences(None).iter().map(|sequence| sequence.group.to_ascii_lowercase()).collect();
    assert_eq!(groups, ["none", "mounting", "none"]);
    assert_eq!(mesh.find_bone("left hand"), Some(HAND));
}

#[test]
fn a_kept_pose_stays_as_it_was_and_gives_its_bones_to_a_gpu() {
    let mesh = arm();
    let mut poser = Poser::approximate(mesh.clone());
    let kept = poser.update(&playing(&mesh, "Both", 0.5), []).clone();
    for (frame, hand) in
        [(0.0, [20.0, 0.0]), (0.25, [17.071, 7.071]), (0.5, [10.0, 10.0]), (0.0, [20.0, 0.0])]
    {
        let pose = poser.update(&playing(&mesh, "Bend", frame), []);
        assert_near(pose.bones()[HAND].translation.with_z(0.0), [hand[0], hand[1], 0.0]);
    }
    let mut bones = vec![Default::default()];
    let bounds = mesh.append_gpu_bones(&kept, &mut bones).unwrap();
    let [rotation, position] = bones[1 + HAND];
    assert_near(position.truncate(), [40.0, 12.0, 74.0]);
    assert_near(Quat::from_vec4(rotation) * Vec3::X, [0.0, 1.0, 0.0]);
    assert_near(bounds.max, mesh.posed_bounds(&kept).max.into());
    assert!(mesh.append_gpu_bones(&Default::default(), &mut bones).is_none() && bones.len() == 4);
}

#[test]
fn a_tween_blends_from_the_last_pose_if_there_is_one() {
    let mesh = arm();
    let (mut poser, bent) =
        (Poser::new(mesh.clone()), Playback { tween: Some(0.5), ..playing(&mesh, "Bend", 0.5) });
    assert_near(poser.update(&bent, []).bones()[HAND].translation, [10.0, 10.0, 10.0]);
    poser.update(&Playback::default(), []);
    // The tween turns the elbow by 45 degrees, and then by half of what is left.
    assert_near(poser.update(&bent, []).bones()[HAND].translation, [17.071, 7.071, 10.0]);
    assert_near(poser.update(&bent, []).bones()[HAND].translation, [13.827, 9.239, 10.0]);
}

#[test]
fn a_channel_moves_only_its_subtree_and_root_motion_is_pinned() {
    let mesh = arm();
    let mut poser = Poser::new(mesh.clone());
    let pose =
        poser.update(&Playback::default(), [(mesh.find_bone("ELBOW").unwrap(), playing(&mesh, "Both", 0.5))]);
    assert_near(pose.bones()[HAND].translation, [10.0, 10.0, 10.0]);
    let climbed = playing(&mesh, "Climb", 0.5);
    assert_near(poser.update(&climbed, []).bones()[0].translation, [30.0, 2.0, 74.0]);
    assert_near(
        poser.update(&Playback { pins_root: true, ..climbed }, []).bones()[0].translation,
        [0.0, 0.0, 10.0],
    );
    assert_near(mesh.root_position(&climbed).unwrap(), [30.0, 2.0, 74.0]);
    assert_near(mesh.root_travel(&climbed), [30.0, 2.0, 64.0]);
}

#[test]
fn a_mesh_stands_on_the_floor_below_its_cylinder() {
    let stance = MeshPlacement {
        location: Vec3::Z * 100.0,
        draw_scale: 2.0,
        stands_at: Some(42.0),
        ..MeshPlacement::default()
    };
    assert_near(arm().to_world(&stance).transform_point3(Vec3::Z * 10.0), [0.0, 0.0, 100.0 - 42.0 - 2.5]);
}

#[test]
fn a_weapon_follows_its_bone_through_the_actor_s_placement() {
    let mesh = arm();
    let stance = MeshPlacement {
        rotation: Rotator::new(0, 16384, 0),
        pre_pivot: Vec3::X,
        wideness: 64,
        ..MeshPlacement::default()
    };
    let (pose, to_world) =
        (Poser::new(mesh.clone()).update(&playing(&mesh, "Bend", 0.5), []).clone(), mesh.to_world(&stance));
    let expected = Affine3A::from_cols(
        [-1.0, 0.0, 0.0].into(),
        [0.0, -1.0, 0.0].into(),
        Vec3::Z.into(),
        [-5.0, 6.0, 10.0].into(),
    );
    for frame in [mesh.weapon_frame(&pose, &to_world), mesh.bone_frame(&pose, &to_world, HAND)] {
        assert!(frame.unwrap().abs_diff_eq(expected, 0.01), "{frame:?}");
    }
}

#[test]
fn a_negative_frame_tweens_a_vertex_mesh_evenly() {
    let frames = [0.0, 2.0, 8.0, -4.0].map(|x| [[x, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, -1.0]]);
    let mut assets = Assets::new("Toys");
    assets
        .vertex_mesh("Toy", &triangle(frames.as_flattened()), &[sequence("A", vec![]), sequence("B", vec![])])
        .unwrap();
    let (mesh, mut points) = (load(assets), Vec::new());
    let mut poser = Poser::new(mesh.clone());
    for (name, frame, x) in [("A", 0.0, 0.0), ("B", -0.375, 2.0), ("B", -0.125, 6.0), ("B", 0.25, 2.0)] {
        mesh.points(poser.update(&playing(&mesh, name, frame), []), &mut points);
        assert_near(
            mesh.to_world(&MeshPlacement::default()).transform_point3(points[0].midpoint(points[2])),
            [x / 2.0, 0.0, -0.5],
        );
    }
}

#[test]
fn what_cannot_be_stored_is_named() {
    let mut assets = Assets::new("Toys");
    let error = assets.vertex_mesh("Toy", &triangle(&[[0.0; 3]; 2]), &[]).unwrap_err();
    assert_eq!(error.to_string(), "Toys: Toy: a face uses point 2, but there are 2");
    let error = assets.skeletal_mesh("Toy", &triangle(&[[0.0; 3]; 3]), &Rig::default()).unwrap_err();
    assert_eq!(error.to_string(), "Toys: Toy: point 0 has no weight");
    let padded = [Bone { name: "Hand ".into(), parent: 0, position: Vec3::ZERO }];
    let error = assets.animation("Moves", &padded, &[]).unwrap_err();
    assert!(error.to_string().starts_with("Toys: Moves: bone \"Hand \" must be"), "{error}");
}
