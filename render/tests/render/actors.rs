//! Meshes, sprites, decals and particles whose pixels can be worked out by hand.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use wandwork_builder::{Assets, Bone, Face, Rig, Sequence, Shape, Track};
use wandwork_package::Install;
use wandwork_world::mesh::{Playback, Poser};
use wandwork_world::scene::{Hsv, Light, Texture};
use wandwork_world::stored::{Image, PolyFlags};
use wandwork_world::*;

use crate::stage::*;

const WALL: Rgb = [100; 3];
pub(crate) const PAINT: Rgb = [200, 120, 40];
const AHEAD: Vec3 = Vec3::new(ONE_TO_ONE, 0.0, 0.0);

/// A square, 20 a side, that faces -X. `Morph` slides it 20 to the right, and `Hinge` turns it a quarter about
/// its top left corner, so that it lies above that corner.
fn props() -> Install {
    let corners = [(-10.0, 10.0), (10.0, 10.0), (10.0, -10.0), (-10.0, -10.0)].map(|(y, z)| vec3(0.0, y, z));
    let faces = [[0, 1, 2], [0, 2, 3]].map(|points| Face { points, ..Face::default() }).to_vec();
    let square =
        Shape { points: corners.to_vec(), faces, textures: vec!["Paint".into()], origin: Vec3::ZERO };
    let sliding =
        Shape { points: [corners, corners.map(|corner| corner + Vec3::Y * 20.0)].concat(), ..square.clone() };
    let sequence = Sequence { name: "Go".into(), frames: 2, rate: 1.0, ..Sequence::default() };
    let bones = vec![Bone { name: "Pin".into(), parent: 0, position: corners[0] }];
    let track =
        Track { rotations: vec![Quat::from_rotation_x(std::f32::consts::FRAC_PI_2)], ..Track::default() };
    let mut assets = Assets::new("Props");
    let [r, g, b] = PAINT;
    assets.texture("Paint", &Image { width: 8, height: 8, pixels: vec![[r, g, b, 255]; 64] }).unwrap();
    assets.vertex_mesh("Morph", &sliding, std::slice::from_ref(&sequence)).unwrap();
    assets.animation("Swing", &bones, &[Sequence { tracks: vec![track], ..sequence }]).unwrap();
    let rig =
        Rig { bones, weights: vec![vec![(0, 1.0)]; 4], weapon_bone: None, animation: Some("Swing".into()) };
    assets.skeletal_mesh("Hinge", &square, &rig).unwrap();
    Install::from_files([("System/Props.u", assets.finish())])
}

pub(crate) fn paint() -> Arc<Texture> {
    let install = props();
    Library::default().texture(&install, &install.find("Props.Paint", |_| true).unwrap())
}

/// Returns an unlit instance of the square, with an ambient glow that leaves its texture unchanged.
pub(crate) fn square(name: &str, frame: f32) -> MeshInstance {
    let install = props();
    let mesh = Library::default()
        .mesh(&install, &install.find(&format!("Props.{name}"), |_| true).unwrap())
        .unwrap();
    let pose = Poser::new(mesh.clone())
        .update(&Playback { sequence: Some(0), frame, ..Playback::default() }, [])
        .clone();
    let to_world = mesh.to_world(&mesh::MeshPlacement { location: AHEAD, ..Default::default() });
    let look = MeshLook { flags: PolyFlags::UNLIT, scale_glow: 2.0, ..MeshLook::default() };
    MeshInstance { id: 0, mesh, pose, to_world, location: AHEAD, look }
}

fn room(lights: &[Light]) -> Frame {
    let mut stage = Stage::default();
    stage.plain_wall(ONE_TO_ONE + 2.0, WALL, PolyFlags::empty());
    stage.frame_with(|_| {}, |source| source.lights = lights.to_vec())
}

fn draw_mesh(mesh: MeshInstance) -> Image {
    draw(&Frame { meshes: vec![mesh], ..room(&[]) })
}

fn emitter(shape: ParticleShape, particles: Vec<Particle>) -> Emitter {
    Emitter { texture: paint(), style: Style::Translucent, shape, particles }
}

fn particle() -> Particle {
    Particle { location: AHEAD, size: vec2(8.0, 20.0), colour: Vec3::ONE, alpha: 0.5, ..Particle::default() }
}

/// The paint at half strength, s, drawn translucent over the wall, d: s + d(1 - s).
const HALF_GLOW: Rgb = [161, 136, 112];

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn vertex_meshes_blend_their_frames() {
    let halfway = draw_mesh(square("Morph", 0.25));
    [(-2, WALL), (1, PAINT), (18, PAINT), (21, WALL)]
        .into_iter()
        .for_each(|(x, colour)| check(&halfway, (x, 0), colour));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn bones_turn_their_points() {
    let turned = draw_mesh(square("Hinge", 0.0));
    [((0, 0), WALL), ((0, -20), PAINT), ((-12, -20), WALL), ((8, -28), PAINT)]
        .into_iter()
        .for_each(|(at, colour)| check(&turned, at, colour));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn only_two_sided_faces_show_their_backs() {
    let mut mesh = square("Morph", 0.0);
    mesh.to_world *= Affine3A::from_rotation_z(std::f32::consts::PI);
    check(&draw_mesh(mesh.clone()), CENTRE, WALL);
    mesh.look.flags |= PolyFlags::TWO_SIDED;
    check(&draw_mesh(mesh), CENTRE, PAINT);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn styles_and_opacity_blend_with_the_wall() {
    let with = |style, opacity, scale_glow| {
        let mesh = square("Morph", 0.0);
        draw_mesh(MeshInstance { look: MeshLook { style, opacity, scale_glow, ..mesh.look.clone() }, ..mesh })
    };
    check(&with(Style::Normal, 1.0, 1.0), CENTRE, [100, 60, 20]);
    check(&with(Style::Translucent, 1.0, 1.0), CENTRE, HALF_GLOW);
    check(&with(Style::Modulated, 1.0, 1.0), CENTRE, [157, 94, 31]);
    check(&with(Style::Modulated, 0.25, 2.0), CENTRE, [125, 105, 85]);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_three_strongest_lights_fall_on_a_mesh() {
    // The lights are half a radius away and nearly head on, so each gives 0.821 × 51/255 × ½ × 2 = 0.164.
    let colour = Hsv { hue: 0, saturation: 255, brightness: 51 };
    let light =
        Light { location: AHEAD - Vec3::X * 1000.0, radius: 79, colour, dynamic: true, ..Light::default() };
    let lit = |lights: &[Light]| {
        let mesh = MeshInstance { look: MeshLook::default(), ..square("Morph", 0.0) };
        draw(&Frame { meshes: vec![mesh], ..room(lights) })
    };
    check(&lit(&[]), CENTRE, [0; 3]);
    check(&lit(std::slice::from_ref(&light)), CENTRE, [33, 20, 7]);
    check(&lit(&vec![light.clone(); 5]), CENTRE, [99, 59, 20]);
    check(&lit(&[Light { special: true, ..light }]), CENTRE, [0; 3]);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_sprite_is_its_texture_s_size_and_can_come_forward() {
    let sprite = Sprite {
        id: 0,
        texture: paint(),
        location: AHEAD * 2.0,
        draw_scale: 4.0,
        forward: 0.0,
        scale_glow: 1.0,
        style: Style::Normal,
    };
    check(&draw(&Frame { sprites: vec![sprite.clone()], ..room(&[]) }), CENTRE, WALL);
    let image = draw(&Frame { sprites: vec![Sprite { forward: 50.0, ..sprite }], ..room(&[]) });
    check(&image, (7, 7), PAINT);
    check(&image, (8, 7), WALL);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_decal_stops_at_the_edge_of_its_surface() {
    let mut stage = Stage::default();
    let texture = stage.plain(WALL);
    stage.solids.push(Solid { texture, ..Solid::cuboid(vec3(41.0, -40.0, -30.0), vec3(42.0, 5.0, 30.0)) });
    let (location, normal) = (Vec3::X * 41.0, Vec3::NEG_X);
    let decal = Decal {
        id: 0,
        texture: paint(),
        location,
        normal,
        direction: Vec3::Y,
        size: 20.0,
        spreads: false,
        tint: 1.0,
        style: Style::Normal,
    };
    let image = draw(&Frame { decals: vec![decal], ..stage.frame() });
    [(-12, WALL), (-9, PAINT), (3, PAINT), (7, [0; 3])]
        .into_iter()
        .for_each(|(x, colour)| check(&image, (x, 0), colour));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_decal_on_a_mover_stops_at_the_edges_of_its_face() {
    let mut stage = Stage::default();
    stage.plain_wall(200.0, BLACK, NONE);
    let mover = wandwork_world::scene::MoverSource { model: stage.brush(WALL), ..Default::default() };
    let frame = stage.frame_with(|_| {}, |source| source.movers = vec![mover]);
    // The decal spans y and z from -15 to 15. The mover's face spans y from 0 to 20, and z from -10 to 10.
    let decal = Decal {
        id: 0,
        texture: paint(),
        location: Vec3::X * 41.0,
        normal: Vec3::NEG_X,
        direction: Vec3::Y,
        size: 30.0,
        spreads: false,
        tint: 1.0,
        style: Style::Normal,
    };
    let picture = |x: f32, roll: i32| {
        let rotation = wandwork_package::Rotator::new(0, 0, roll);
        let placement = wandwork_world::Placement { location: Vec3::X * x, rotation, ..Default::default() };
        draw(&Frame { decals: vec![decal.clone()], movers: vec![Some(placement)], ..frame.clone() })
    };
    // Half a turn puts the face on the other side. At 44 it is drawn a part of a tick behind the decal.
    for (image, side) in [(picture(41.0, 0), 1), (picture(41.0, 32_768), -1), (picture(44.0, 0), 1)] {
        for ((x, y), colour) in [((-5, 0), BLACK), ((5, 0), PAINT), ((5, 12), BLACK), ((16, 0), WALL)] {
            check(&image, (x * side, y), colour);
        }
    }
    check(&picture(100.0, 0), (3, 0), WALL);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn particles_take_their_shapes() {
    use ParticleShape::*;
    let sideways = Particle { velocity: Vec3::Y, ..particle() };
    // Each shape is listed with one pixel inside it and one outside it.
    let cases = [
        (Billboard, particle(), (3, 9), (5, 0)),
        (Billboard, Particle { spin: std::f32::consts::FRAC_PI_2, ..particle() }, (9, 3), (0, 5)),
        (Line, sideways, (9, 3), (0, 5)),
        (Shard, particle(), (2, 9), (3, -9)),
        (Liquid, particle(), (2, 14), (3, 18)),
        (Liquid, sideways, (-14, 0), (14, 0)),
    ];
    for (shape, particle, within, without) in cases {
        let image = draw_particles(&room(&[]), &[emitter(shape, vec![particle])][..]);
        check(&image, within, HALF_GLOW);
        check(&image, without, WALL);
    }
    let tube = Particle { location: AHEAD - Vec3::X * 2.0, alpha: 1.0, ..sideways };
    let image =
        draw_particles(&room(&[]), &[Emitter { style: Style::Normal, ..emitter(TriTube, vec![tube]) }][..]);
    check(&image, (8, 0), PAINT);
    check(&image, (0, 6), WALL);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_still_view_uploads_nothing_again() {
    let mesh = square("Hinge", 0.0);
    let meshes = (0..200).map(|id| MeshInstance { id, ..mesh.clone() }).collect();
    let specks = vec![Particle { size: Vec2::ONE, ..particle() }; 10_000];
    let emitters = [emitter(ParticleShape::Billboard, specks)];
    let frame = Frame { meshes, ..room(&[]) };
    let mut renderer = crate::renderer();
    let totals = [(); 2].map(|()| {
        renderer.image(&frame, &emitters[..], WIDTH, HEIGHT).map(|_| renderer.uploaded_bytes()).unwrap()
    });
    assert_eq!(totals[0], totals[1]);
}

#[test]
fn actors_blend_by_id_but_not_across_a_teleport() {
    let mesh = square("Morph", 0.0);
    let at = |id, y: f32| {
        let location = Vec3::Y * y;
        MeshInstance { id, location, to_world: Affine3A::from_translation(location), ..mesh.clone() }
    };
    let before = Frame { meshes: vec![at(1, 90.0), at(2, 0.0), at(3, 0.0)], ..Frame::default() };
    let after = Frame { meshes: vec![at(2, 8.0), at(3, 500.0), at(4, 7.0)], ..Frame::default() };
    let between = Frame::blend(&before, &after, 0.25);
    assert!(between.meshes.iter().map(|mesh| mesh.to_world.translation.y).eq([2.0, 500.0, 7.0]));
}
