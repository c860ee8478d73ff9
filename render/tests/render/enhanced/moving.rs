//! The light and the shadows of meshes, movers and spells.

use glam::{Affine3A, Quat, Vec2};
use wandwork_world::{Emitter, MeshInstance, MeshLook, Particle, ParticleShape, Style};

use super::*;

/// An upright square that is centred on `location` and faces -X.
fn figure(location: Vec3, side: f32) -> MeshInstance {
    let square = crate::actors::square("Morph", 0.0);
    let scaled =
        Affine3A::from_scale_rotation_translation(Vec3::splat(side / 20.0), Quat::IDENTITY, location);
    let to_world = scaled * Affine3A::from_translation(-square.location) * square.to_world;
    MeshInstance { to_world, location, look: MeshLook::default(), ..square }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_character_s_shadow_falls_away_from_the_light() {
    for side in [-1.0, 1.0] {
        let mut map = map_of(hall());
        lamp(&mut map, [300.0 * side, 0.0, 240.0]);
        let empty = frame_of(&map, looking_down(Vec3::Z * 400.0));
        let (bare, with) =
            (enhanced(&empty), enhanced(&Frame { meshes: vec![figure(Vec3::Z * 40.0, 80.0)], ..empty }));
        let left = |x: f32, y: f32| with.grey([x * side, y, 0.0]) / bare.grey([x * side, y, 0.0]);
        // The top edge is a third of the way up to the light, so it lands 150 beyond the feet, and 60 to each side.
        for (x, y) in [(-20.0, 0.0), (-70.0, 35.0), (-130.0, -45.0)] {
            assert!(left(x, y) < 0.5, "{side}: {x} {y}");
        }
        for (x, y) in [(30.0, 0.0), (-175.0, 0.0), (-70.0, 65.0)] {
            assert!(left(x, y) > 0.97, "{side}: {x} {y}");
        }
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_mesh_is_lit_between_its_corners() {
    let mut map = map_of(hall().painted(&paint("Black")));
    lamp(&mut map, [-40.0, 0.0, 256.0]).set("LightBrightness", 80);
    let camera = Camera { location: vec3(-400.0, 0.0, 256.0), ..Camera::default() };
    let frame = Frame { meshes: vec![figure(Vec3::Z * 256.0, 400.0)], ..frame_of(&map, camera) };
    // The light falls square on the middle, and on the corners with a cosine of 0.14.
    let [flat, round] = [original(&frame), enhanced(&frame)]
        .map(|it| it.grey(Vec3::Z * 256.0) / it.grey([0.0, 190.0, 446.0]));
    assert!(flat < 1.2 && round > 5.0, "{flat} {round}");
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_mesh_takes_the_colour_that_bounces_to_it() {
    let mut map = map_of(hall().painted(&paint("Red")));
    lamp(&mut map, [200.0, 0.0, 256.0]);
    let camera = Camera { location: vec3(-200.0, 0.0, 256.0), ..Camera::default() };
    // The light is behind the square.
    let frame = Frame { meshes: vec![figure(Vec3::Z * 256.0, 80.0)], ..frame_of(&map, camera) };
    assert_eq!(original(&frame).colour(Vec3::Z * 256.0), Vec3::ZERO);
    let colour = enhanced(&frame).colour(Vec3::Z * 256.0);
    assert!(colour.x > 30.0 && colour.y == 0.0, "{colour}");
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_mover_takes_the_light_of_its_new_place_and_casts_a_shadow_there() {
    let mut map = map_of(hall().painted(&paint("Black")).painted_toward(Vec3::NEG_Z, &paint("Pale")));
    lamp(&mut map, [0.0, 0.0, 400.0]).set("LightRadius", 28);
    map.place("Mover", [480.0, 480.0, 20.0])
        .add(Brush::cuboid([-30.0, -30.0, -4.0], [30.0, 30.0, 4.0]).painted(&paint("Pale")));
    let at_home = frame_of(&map, looking_down(vec3(0.0, 150.0, 450.0)));
    let mut moved = at_home.clone();
    moved.movers[0].as_mut().unwrap().location = vec3(0.0, -20.0, 200.0);
    // At home it is out of the light's reach, and the original look carries that darkness along.
    let top = [0.0, -20.0, 204.0];
    let (bare, picture) = (enhanced(&at_home), enhanced(&moved));
    assert!(original(&moved).grey(top) < 5.0 && picture.grey(top) > 100.0, "{}", picture.grey(top));
    // Halfway up to the light, it shades the floor from -100 to 20.
    let left = |y: f32| picture.grey([0.0, y, 0.0]) / bare.grey([0.0, y, 0.0]);
    assert!(left(0.0) < 0.4 && left(45.0) > 0.97, "{} {}", left(0.0), left(45.0));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_spell_lights_the_floor_and_smoke_does_not() {
    let frame = frame_of(&map_of(hall()), looking_down(Vec3::Z * 400.0));
    let white = Image { width: 4, height: 4, pixels: vec![[255; 4]; 16] };
    let texture = std::sync::Arc::new(wandwork_world::scene::Texture::from_image(white));
    let floor_under = |colour, look| {
        let spark = Particle {
            location: Vec3::Z * 50.0,
            size: Vec2::splat(8.0),
            colour,
            alpha: 1.0,
            ..Particle::default()
        };
        let (style, shape) = (Style::Translucent, ParticleShape::Billboard);
        let spell = Emitter { texture: texture.clone(), style, shape, particles: vec![spark; 8] };
        let picture = draw_in(look, Quality::Medium, &frame, &[spell][..]);
        [60.0, 300.0].map(|y| picture.colour([0.0, y, 0.0]))
    };
    let [near, far] = floor_under(Vec3::Y, Look::Enhanced);
    assert!(near.y > 40.0 && near.x == 0.0 && far == Vec3::ZERO, "{near} {far}");
    assert!(floor_under(Vec3::splat(0.1), Look::Enhanced)[0].max_element() <= 1.0);
    assert_eq!(floor_under(Vec3::Y, Look::Original)[0], Vec3::ZERO);
}
