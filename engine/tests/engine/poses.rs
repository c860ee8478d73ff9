//! Compares the approximate poses that are only drawn with the exact poses that scripts see.

use std::sync::{Arc, LazyLock};

use glam::{Affine3A, Quat, Vec3};
use wandwork_package::Install;
use wandwork_world::mesh::{Mesh, Playback, Pose, Poser};
use wandwork_world::{Frame, Library, MeshInstance, MeshLook};

static MESH: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
    let install = Install::from_files(wandwork_demo::files());
    Library::default().mesh(&install, &install.find("Folk.Apprentice", |_| true).unwrap()).unwrap()
});

fn at(sequence: &str, frame: f32) -> Playback<'static> {
    Playback { sequence: Some(MESH.find_sequence(None, sequence).unwrap()), frame, ..Playback::default() }
}

fn after(start: fn(Arc<Mesh>) -> Poser, playbacks: &[Playback]) -> Pose {
    let mut poser = start(MESH.clone());
    playbacks.iter().for_each(|playback| _ = poser.update(playback, []));
    poser.pose().clone()
}

fn blend(earlier: Pose, later: Pose, alpha: f32) -> Pose {
    let [previous, next] = [earlier, later].map(|pose| {
        let (to_world, location, look) = (Affine3A::IDENTITY, Vec3::ZERO, MeshLook::default());
        Frame {
            meshes: vec![MeshInstance { id: 0, mesh: MESH.clone(), pose, to_world, location, look }],
            ..Frame::default()
        }
    });
    Frame::blend(&previous, &next, alpha).meshes.remove(0).pose
}

/// Compares the poses both as the CPU reads them and as a GPU does. Eight joints in a chain, each out by a thousandth
/// of a radian, move the tip of a mesh 80 tall by well under half a unit.
#[track_caller]
fn assert_near(rough: &Pose, exact: &Pose) {
    let mut unfolded = Vec::new();
    MESH.append_gpu_bones(rough, &mut unfolded).unwrap();
    assert_eq!([unfolded.len(), rough.bones().len()], [exact.bones().len(); 2]);
    for ((&[rotation, position], read), exact) in unfolded.iter().zip(rough.bones()).zip(exact.bones()) {
        for bone in
            [*read, Affine3A::from_rotation_translation(Quat::from_vec4(rotation), position.truncate())]
        {
            assert!(bone.matrix3.abs_diff_eq(exact.matrix3, 0.008), "{bone} is not {exact}");
            assert!(bone.translation.distance(exact.translation) < 0.3, "{bone} is not {exact}");
        }
    }
}

#[test]
fn a_rough_pose_is_near_the_exact_one_in_every_sequence() {
    for sequence in MESH.sequences(None) {
        for (frame, pins_root) in [(0.0, false), (0.37, false), (0.37, true), (0.99, true), (1.5, false)] {
            let playback = [Playback { pins_root, ..at(&sequence.name, frame) }];
            assert_near(&after(Poser::approximate, &playback), &after(Poser::new, &playback));
        }
    }
}

#[test]
fn a_tween_starts_from_a_rough_pose_that_was_never_sampled() {
    let other = &MESH
        .sequences(None)
        .iter()
        .find(|sequence| !sequence.name.eq_ignore_ascii_case("run"))
        .unwrap()
        .name;
    let playbacks =
        [at(other, 0.1), at("run", 0.25), Playback { tween: Some(0.3), ..at(other, 0.5) }, at("run", 0.6)];
    for count in 3..=4 {
        assert_near(&after(Poser::approximate, &playbacks[..count]), &after(Poser::new, &playbacks[..count]));
    }
}

#[test]
fn between_two_ticks_a_rough_pose_plays_on_even_past_the_end_of_its_loop() {
    let run = |start, frame| after(start, &[at("run", frame)]);
    for (from, to, alpha, between) in [(0.2, 0.4, 0.25, 0.25), (0.9, 0.1, 0.25, 0.95), (0.9, 0.1, 0.75, 0.05)]
    {
        assert_near(
            &blend(run(Poser::approximate, from), run(Poser::approximate, to), alpha),
            &run(Poser::new, between),
        );
    }
    // A jump in the frame is not played through: the joints go straight from one pose to the other.
    let [rough, exact] =
        [Poser::approximate, Poser::new].map(|start| blend(run(start, 0.25), run(start, 0.75), 0.25));
    assert_near(&rough, &exact);
}
