//! Small scenes whose pixels can be worked out by hand.

use glam::{Vec3, vec3};
use wandwork_package::Rotator;
use wandwork_world::scene::{Hsv, Light, MoverSource, ZoneLook};
use wandwork_world::stored::{Lightmap, Model, PolyFlags};
use wandwork_world::{Flash, Frame, Placement, Sky, Solid};

use crate::stage::*;

/// Builds a wall of red and green over blue and grey, a texel to a pixel, with red just past the centre.
fn quarters(flags: PolyFlags, texture_flags: &[&str]) -> Stage {
    let mut stage = Stage::default();
    let texture = stage.texture(&[RED, GREEN, BLUE, GREY], &[&[0, 1, 2, 3]], texture_flags);
    stage.wall(ONE_TO_ONE, texture, flags);
    stage
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn no_scene_is_black_and_an_impossible_size_is_an_error() {
    check(&draw(&Frame::default()), CENTRE, BLACK);
    for (width, height) in [(0, 1), (1, 8193)] {
        let error = crate::renderer().image(&Frame::default(), NO_PARTICLES, width, height).unwrap_err();
        assert!(matches!(error, wandwork_render::Error::Size(..)), "{error}");
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn positive_y_is_to_the_right_and_positive_z_is_up() {
    let mut stage = Stage::default();
    let texture = stage.plain(RED);
    stage.solids.push(Solid { texture, ..Solid::cuboid(vec3(40.0, 10.0, 10.0), vec3(41.0, 20.0, 20.0)) });
    let image = draw(&stage.frame());
    check(&image, (15, -15), RED);
    [(-15, -15), (15, 15), (20, -15), (15, -21)].into_iter().for_each(|place| check(&image, place, BLACK));

    let image = draw(&quarters(NONE, &[]).frame());
    [((0, 0), RED), ((1, 0), GREEN), ((0, 1), BLUE), ((3, 3), GREY)]
        .into_iter()
        .for_each(|(at, colour)| check(&image, at, colour));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_wide_screen_sees_more_and_a_narrow_one_keeps_the_angle() {
    let mut stage = Stage::default();
    stage.plain_wall(ONE_TO_ONE, RED, NONE);
    let frame = stage.frame();
    let [wide, narrow] = [(160, 60), (80, 100)]
        .map(|(width, height)| crate::renderer().image(&frame, NO_PARTICLES, width, height).unwrap());
    for (image, outside) in [(wide, (40, 0)), (narrow, (0, 30))] {
        check(&image, (39, 29), RED);
        check(&image, outside, BLACK);
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn index_zero_is_a_hole_only_where_the_surface_or_its_texture_is_masked() {
    for (flags, texture_flags) in [(PolyFlags::MASKED, &[][..]), (NONE, &["bMasked"])] {
        let mut stage = quarters(flags, texture_flags);
        stage.plain_wall(60.0, [1, 50, 99], NONE);
        let image = draw(&stage.frame());
        check(&image, (0, 0), [1, 50, 99]);
        check(&image, (1, 0), GREEN);
    }
    check(&draw(&quarters(PolyFlags::MASKED | PolyFlags::TRANSLUCENT, &[]).frame()), CENTRE, RED);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn blended_surfaces_are_laid_on_from_back_to_front() {
    let (translucent, modulated) = ((PolyFlags::TRANSLUCENT, 102), (PolyFlags::MODULATED, 64));
    // Over a wall of 0.8, translucent first gives 0.4 + 0.8 * 0.6 = 0.88, which is then halved. Modulated first gives
    // 0.4 + 0.4 * 0.6 = 0.64.
    for (far, near, expected) in [(translucent, modulated, 113), (modulated, translucent, 163)] {
        for reversed in [false, true] {
            let mut stage = Stage::default();
            stage.plain_wall(60.0, [204; 3], NONE);
            stage.plain_wall(50.0, [far.1; 3], far.0);
            stage.plain_wall(40.0, [near.1; 3], near.0);
            if reversed {
                stage.solids.reverse();
            }
            check(&draw(&stage.frame()), CENTRE, [expected; 3]);
        }
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn only_two_sided_surfaces_show_from_behind_and_invisible_ones_never() {
    for (flags, expected) in
        [(NONE, BLACK), (PolyFlags::TWO_SIDED, RED), (PolyFlags::TWO_SIDED | PolyFlags::INVISIBLE, BLACK)]
    {
        let mut stage = Stage::default();
        let texture = stage.plain(RED);
        stage.solids.push(Solid { texture, surface_flags: flags, ..Solid::half_space(Vec3::X, 40.0) });
        check(&draw(&stage.frame()), CENTRE, expected);
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn auto_pan_moves_35_texels_a_second_at_the_zone_s_speed() {
    let mut stage = Stage::default();
    let greys: Vec<Rgb> = (0..80).map(|index| [index * 3; 3]).collect();
    let columns: Vec<u8> = (0..80 * 80).map(|texel| (texel % 80) as u8).collect();
    let texture = stage.texture(&greys, &[&columns], &[]);
    stage.wall(ONE_TO_ONE, texture, PolyFlags::AUTO_PAN_U);
    let still = ZoneLook { pan_speed: [0.0; 2], ..ZoneLook::default() };
    let frame = stage.frame_with(|_| {}, |source| source.zones = vec![still, ZoneLook::default()]);
    for (time, texels) in [(0.0, 0), (2.0, 70), (30.0, 26)] {
        check(&draw(&Frame { time, ..frame.clone() }), CENTRE, [texels * 3; 3]);
    }
    let slowed = wandwork_world::ChangedZone { zone: 1, ambient: Default::default(), pan_speed: [0.5, 0.0] };
    check(&draw(&Frame { time: 2.0, zones: vec![slowed], ..frame }), CENTRE, [35 * 3; 3]);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_nearest_stored_mip_is_used_with_a_bias_toward_the_sharper() {
    // 1.8 and 2.4 texels to a pixel lie either side of 2, where the bias puts the change.
    for (distance, expected) in [(72.0, RED), (96.0, GREEN)] {
        let mut stage = Stage::default();
        let texture = stage.texture(&[RED, GREEN], &[&[0; 4], &[1]], &[]);
        stage.wall(distance, texture, NONE);
        check(&draw(&stage.frame()), CENTRE, expected);
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_texel_is_multiplied_by_ambient_and_shadowed_light_unless_it_is_unlit() {
    let picture = |flags| {
        let mut stage = Stage::default();
        stage.plain_wall(ONE_TO_ONE, GREY, flags);
        let actor = stage.export("Light", &[], None);
        // The lightmap is eight lumels by two, 16 units apart, with the third at the centre. Its right half is in
        // shadow.
        let light_it = |model: &mut Model| {
            let pan = vec3(-31.5, 0.5, 0.0);
            model.lightmaps = vec![Lightmap { pan, size: [8, 2], scale: [16.0; 2], ..Lightmap::default() }];
            (model.surfaces[0].lightmap, model.lights, model.shadow_bits) = (0, vec![actor], vec![0x0f; 2]);
        };
        let white = Hsv { hue: 0, saturation: 255, brightness: 255 };
        draw(&stage.frame_with(light_it, |source| {
            source.lights = vec![Light {
                actor,
                location: vec3(-60.0, 0.5, -0.5),
                colour: white,
                radius: 7,
                ..Light::default()
            }];
            source.zones = vec![
                ZoneLook::default(),
                ZoneLook { ambient: Hsv { saturation: 0, ..white }, ..ZoneLook::default() },
            ];
        }))
    };
    // At half the radius the falloff is 0.5: 2 * 0.821 * 0.5, and 0.5 * 0.821 more in red.
    check(&picture(NONE), CENTRE, [123, 82, 82]);
    // The fifth lumel is a quarter lit, at 105 units: 2 * 0.821 * 0.4625 * (100 / 105) / 4.
    check(&picture(NONE), (32, 0), [59, 18, 18]);
    check(&picture(PolyFlags::UNLIT), CENTRE, GREY);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_backdrop_shows_the_turned_sky_and_hides_what_is_behind_it() {
    let mut stage = Stage::default();
    stage.plain_wall(ONE_TO_ONE, GREY, PolyFlags::BACKDROP);
    stage.plain_wall(50.0, RED, NONE);
    for (colour, centre) in [(BLUE, vec3(500.0, 0.0, 9000.0)), (GREEN, vec3(0.0, -500.0, 9000.0))] {
        let texture = stage.plain(colour);
        stage.solids.push(Solid { texture, ..Solid::cuboid(centre - 100.0, centre + 100.0) });
    }
    let zone = ZoneLook { sky: Some(0), ..ZoneLook::default() };
    let frame = stage.frame_with(|_| {}, |source| source.zones = vec![ZoneLook::default(), zone]);
    check(&draw(&frame), CENTRE, GREY);
    // A quarter turn of yaw carries what lay along -Y to +X.
    for (yaw, expected) in [(0, BLUE), (16384, GREEN)] {
        let skies = vec![Sky { location: Vec3::Z * 9000.0, rotation: Rotator::new(0, yaw, 0) }];
        let image = draw(&Frame { skies, ..frame.clone() });
        check(&image, CENTRE, expected);
        check(&image, (20, 0), BLACK);
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_mover_follows_its_placement_even_when_mirrored() {
    for side in [1, -1] {
        let mut stage = Stage::default();
        let model = stage.brush(RED);
        let lit_at = Placement { main_scale: vec3(1.0, side as f32, 1.0).into(), ..Placement::default() };
        let frame = stage
            .frame_with(|_| {}, |source| source.movers = vec![MoverSource { model, lit_at, relit: false }]);
        let placed = |roll| {
            Some(Placement { location: Vec3::X * ONE_TO_ONE, rotation: Rotator::new(0, 0, roll), ..lit_at })
        };
        for (placement, red_at) in [(placed(0), Some((15, 0))), (placed(16384), Some((0, 15))), (None, None)]
        {
            let image = draw(&Frame { movers: vec![placement], ..frame.clone() });
            for at in [(15, 0), (0, 15), (-15, 0), (0, -15)] {
                check(&image, (at.0 * side, at.1 * side), if red_at == Some(at) { RED } else { BLACK });
            }
        }
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_first_opaque_polygon_of_a_plane_hides_later_ones() {
    let mut stage = Stage::default();
    let texture = stage.plain(RED);
    stage.solids.push(Solid { texture, ..Solid::cuboid(vec3(40.0, -10.0, -10.0), vec3(41.0, 10.0, 10.0)) });
    stage.plain_wall(ONE_TO_ONE, GREEN, NONE);
    let image = draw(&stage.frame());
    let count = |colour: Rgb| image.pixels.iter().filter(|pixel| pixel[..3] == colour).count();
    assert_eq!((count(RED), count(GREEN)), (400, 80 * 60 - 400));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_flash_comes_before_gamma() {
    let mut stage = Stage::default();
    stage.plain_wall(ONE_TO_ONE, [102; 3], NONE);
    let frame = Frame { flash: Flash { scale: 0.4, fog: vec3(0.2, 0.0, 1.0) }, ..stage.frame() };
    check(&draw(&frame), CENTRE, [92, 41, 255]);
    // This gamma takes the square roots of 0.36, 0.16 and 1.
    check(&draw(&Frame { brightness: 0.8, ..frame }), CENTRE, [153, 102, 255]);
}
