//! The level's traced light.

use wandwork_world::scene::Light;

use super::*;

/// The width on the floor, from a tenth to nine tenths of the light, of the edge of a slab's shadow. The light is
/// straight above the slab's edge, at a height of 480.
fn penumbra(height: f32) -> f32 {
    let mut map =
        map_of(hall().painted(&paint("Black")).painted_toward(Vec3::NEG_Z, &paint("Pale").lumels(24.0)));
    map.add(Brush::cuboid([-400.0, -400.0, height], [400.0, 0.0, height + 2.0]).painted(&paint("Black")));
    lamp(&mut map, [0.0, 0.0, 480.0]);
    let picture = enhanced(&frame_of(&map, Camera { fov: 140.0, ..looking_down(Vec3::Z * 60.0) }));
    let greys: Vec<f32> = (-120..=120).map(|y| picture.grey([0.0, y as f32, 0.0])).collect();
    let (dark, bright) = (greys[0], greys[240]);
    assert!(dark < 3.0 && bright > 80.0, "{greys:?}");
    greys.iter().filter(|&&grey| (0.1..0.9).contains(&(grey / bright))).count() as f32
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_penumbra_widens_with_distance_from_the_caster() {
    // The light is a ball about 32 across, so the edge is 32 × height ÷ (480 - height) wide: 5, 32 and 96. A texel of 6
    // blurs it further.
    let [near, middle, far] = [64.0, 240.0, 360.0].map(penumbra);
    assert!(
        near < 20.0 && (20.0..45.0).contains(&middle) && (50.0..110.0).contains(&far),
        "{near} {middle} {far}"
    );
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_red_wall_tints_the_floor_beside_it() {
    let mut map = map_of(hall().painted_toward(Vec3::Y, &paint("Red")));
    lamp(&mut map, [0.0, 0.0, 256.0]);
    let frame = frame_of(&map, Camera { fov: 110.0, ..looking_down(Vec3::Z * 500.0) });
    let redness = |picture: &Picture, y: f32| picture.colour([0.0, y, 0.0]).dot(vec3(1.0, -1.0, 0.0));
    assert_eq!(redness(&original(&frame), 470.0), 0.0);
    // Half of what the floor sees there is the wall, and across the room it is under a tenth.
    let picture = enhanced(&frame);
    let (near, far) = (redness(&picture, 470.0), redness(&picture, -470.0));
    assert!(near > 10.0 && near > 4.0 * far, "{near} {far}");
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_corner_is_darker_under_even_light() {
    let mut map = map_of(hall());
    map.info().set("AmbientBrightness", 255).set("AmbientSaturation", 255);
    let frame = frame_of(&map, looking_down(vec3(380.0, 380.0, 200.0)));
    let greys = |picture: Picture| {
        [[300.0, 300.0], [300.0, 504.0], [504.0, 504.0]].map(|[x, y]| picture.grey([x, y, 0.0]))
    };
    let ([plain, _, plain_corner], [open, edge, corner]) = (greys(original(&frame)), greys(enhanced(&frame)));
    assert!(plain == plain_corner && (open - plain).abs() <= 1.0, "{plain} {plain_corner} {open}");
    // One wall hides up to a half of what is above the floor, and two hide up to three quarters.
    assert!(
        (0.5..0.8).contains(&(edge / open)) && (0.25..edge / open - 0.1).contains(&(corner / open)),
        "{open} {edge} {corner}"
    );
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_sealed_room_stays_black() {
    // The cell shares the hall's floor, and its walls are thinner than a texel.
    let mut map = map_of(hall());
    map.add(Brush::cuboid([-103.0, -103.0, 0.0], [103.0, 103.0, 203.0]).painted(&paint("White")));
    map.subtract(Brush::cuboid([-100.0, -100.0, 0.0], [100.0, 100.0, 200.0]).painted(&paint("White")));
    for place in [[110.0, 0.0, 10.0], [0.0, -120.0, 100.0], [0.0, 0.0, 215.0]] {
        lamp(&mut map, place).set("LightBrightness", 255);
    }
    let frame = frame_of(&map, looking_down(vec3(300.0, 0.0, 300.0)));
    assert!(enhanced(&frame).grey([103.0, 0.0, 10.0]) > 100.0);
    for (pitch, yaw) in [(0, 0), (0, 1), (0, 2), (0, 3), (1, 0), (-1, 0)] {
        let camera = Camera {
            location: Vec3::Z * 100.0,
            rotation: Rotator::new(pitch << 14, yaw << 14, 0),
            fov: 120.0,
            shot: 0,
        };
        let Picture(image, _) = enhanced(&Frame { camera, ..frame.clone() });
        assert!(image.pixels.iter().all(|pixel| pixel[..3] == [0; 3]), "{camera:?}");
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn lights_still_pulse_and_switch() {
    let mut map = map_of(hall().painted(&paint("Black")).painted_toward(Vec3::NEG_Z, &paint("Pale")));
    lamp(&mut map, [0.0, 0.0, 300.0]).set("LightType", "LT_Pulse").set("LightPeriod", 140);
    let frame = frame_of(&map, looking_down(Vec3::Z * 200.0));
    // A period of 140 is four seconds, and a pulse runs from 0.99 to 0.21.
    let [high, low] = [1.0, 3.0].map(|time| enhanced(&Frame { time, ..frame.clone() }).grey(Vec3::ZERO));
    assert!((low / high - 0.21 / 0.99).abs() < 0.02, "{high} {low}");

    let mut map = map_of(hall());
    lamp(&mut map, [0.0, 0.0, 300.0]);
    let lit = frame_of(&map, looking_down(Vec3::Z * 200.0));
    assert!(enhanced(&lit).grey(Vec3::ZERO) > 100.0);
    let actor = lit.scene.as_ref().unwrap().lights_at(Vec3::Z * 100.0).last().unwrap();
    let switched_off = Frame { lights: vec![Light { actor, kind: 0, ..Light::default() }], ..lit };
    assert_eq!(enhanced(&switched_off).grey(Vec3::ZERO), 0.0);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn flipping_back_gives_the_original_picture() {
    let mut map = map_of(hall());
    lamp(&mut map, [200.0, 0.0, 100.0]);
    let frame = frame_of(&map, looking_down(Vec3::Z * 500.0));
    let (before, between, after) = (original(&frame), enhanced(&frame), original(&frame));
    assert!(before.0 == after.0 && before.0 != between.0);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_changing_light_falls_where_a_steady_one_would() {
    // Only the floor is in the light's reach, so its page of changing light is lower than the steady one.
    let [steady, changing] = ["LT_Steady", "LT_SubtlePulse"].map(|kind| {
        let mut map = map_of(hall());
        map.add(Brush::cuboid([-500.0, -500.0, 400.0], [500.0, 500.0, 410.0]).painted(&paint("Pale")));
        lamp(&mut map, [0.0, 0.0, 460.0]);
        lamp(&mut map, [100.0, 50.0, 80.0])
            .set("LightRadius", 9)
            .set("LightType", kind)
            .set("LightPeriod", 140);
        // A subtle pulse is at 0.99 after a quarter of its period.
        enhanced(&Frame { time: 1.0, ..frame_of(&map, looking_down(Vec3::Z * 390.0)) })
    });
    assert!(steady.grey([100.0, 50.0, 0.0]) > 80.0);
    for point in [[100.0, 50.0, 0.0], [0.0, 0.0, 0.0], [200.0, 100.0, 0.0], [-200.0, -200.0, 0.0]] {
        assert!((steady.grey(point) - changing.grey(point)).abs() <= 4.0, "{point:?}");
    }
}
