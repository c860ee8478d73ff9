//! The package `Rig`: meshes, pictures and a gesture simple enough to work results out from.

use anyhow::Result;
use glam::{Vec2, Vec3, vec2, vec3};
use wandwork_builder::{Assets, Bone, Face, Rig, Sequence, Shape, Track};
use wandwork_world::stored::Image;

/// The meshes' one triangle, which faces +X and has its lower edge at a height of 10.
const TRIANGLE: [Vec3; 3] = [vec3(0.0, -10.0, 10.0), vec3(0.0, 10.0, 10.0), vec3(0.0, 0.0, 50.0)];
/// Each bone's name, its parent's index and its offset from that parent.
const BONES: [(&str, usize, Vec3); 4] = [
    ("Root", 0, vec3(0.0, 0.0, 10.0)),
    ("Arm", 0, vec3(0.0, 0.0, 50.0)),
    ("Hand", 1, vec3(20.0, 0.0, 50.0)),
    ("Leg", 0, vec3(0.0, 10.0, 20.0)),
];

/// Each stride is a bone, and how far it moves from one frame to the next.
fn sequence(name: &str, frames: u16, rate: f32, strides: &[(usize, Vec3)], pings: &[f32]) -> Sequence {
    let track = |&(bone, stride): &(usize, Vec3)| Track {
        bone,
        offsets: (0..frames).map(|frame| stride * f32::from(frame)).collect(),
        ..Track::default()
    };
    let notifies = pings.iter().map(|&time| (time, "Ping".to_owned())).collect();
    Sequence {
        name: name.to_owned(),
        group: None,
        frames,
        rate,
        notifies,
        tracks: strides.iter().map(track).collect(),
    }
}

pub(crate) fn package() -> Result<Vec<u8>> {
    let sequences = [
        sequence("long", 16, 8.0, &[(1, Vec3::ZERO), (3, Vec3::ZERO)], &[]),
        sequence("swing", 8, 8.0, &[(1, Vec3::Y * 8.0), (3, Vec3::X * 8.0)], &[0.0, 0.1]),
        sequence("cast", 40, 40.0, &[], &[0.1]),
        sequence("climb", 9, 9.0, &[(0, Vec3::Z * 8.0)], &[]),
        sequence("stride", 11, 11.0, &[(0, Vec3::X * 3.0)], &[]),
        sequence("still", 1, 30.0, &[], &[]),
    ];
    let mut assets = Assets::new("Rig");
    let reds = (0..=255_u8).map(|red| [red.min(254), 0, 0, 255]).collect();
    assets.texture("Dot", &Image { width: 8, height: 8, pixels: vec![[255; 4]; 64] })?;
    assets.texture("Reds", &Image { width: 16, height: 16, pixels: reds })?;
    assets.gesture("Line", &[Vec2::ZERO, vec2(0.5, 0.0), vec2(1.0, 0.0)])?;

    let faces = vec![Face { points: [0, 1, 2], ..Face::default() }];
    let shape =
        Shape { points: TRIANGLE.into(), faces, textures: vec!["Dot".to_owned()], origin: Vec3::ZERO };
    let bones =
        BONES.map(|(name, parent, position)| Bone { name: name.to_owned(), parent, position }).to_vec();
    assets.animation("StickMoves", &bones, &sequences)?;
    let (weights, animation) = (vec![vec![(0, 1.0)]; 3], Some("StickMoves".to_owned()));
    assets.skeletal_mesh("Stick", &shape, &Rig { bones, weights, weapon_bone: Some(2), animation })?;

    // The vertex mesh moves one unit further along X in each frame, through all its sequences.
    let frames = sequences.iter().map(|sequence| sequence.frames).sum::<u16>();
    let points = (0..frames).flat_map(|frame| TRIANGLE.map(|point| point.with_x(frame.into()))).collect();
    assets.vertex_mesh("Flag", &Shape { points, ..shape }, &sequences)?;
    Ok(assets.finish())
}
