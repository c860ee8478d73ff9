//! Lights that change, dynamic lights, fog and coronas.

use glam::{Vec3, vec3};
use wandwork_package::Rotator;
use wandwork_world::scene::{Hsv, Light, MoverSource, SceneSource, ZoneLook};
use wandwork_world::stored::{Lightmap, Model, PolyFlags};
use wandwork_world::{Camera, Corona, Frame, MeshLook, Placement};

use crate::actors::{paint, square};
use crate::stage::*;

/// Returns a light half its radius from the centre of the wall. It gives 2 × 0.821 × 0.5, or 82 of the wall's 100.
fn lamp() -> Light {
    let colour = Hsv { hue: 0, saturation: 255, brightness: 255 };
    Light { location: vec3(-60.0, 0.5, -0.5), colour, radius: 7, ..Light::default() }
}

/// Returns a lightmap of eight lumels by two, 16 units apart, with the third at the centre of the wall.
fn lightmap() -> Lightmap {
    Lightmap { pan: vec3(-31.5, 0.5, 0.0), size: [8, 2], scale: [16.0; 2], ..Lightmap::default() }
}

/// Builds a wall whose lightmap lists `light`, with its right half in shadow. Also returns the light with its actor.
fn lit_wall(light: Light, flags: PolyFlags, describe: impl FnOnce(&mut SceneSource)) -> (Frame, Light) {
    let mut stage = Stage::default();
    stage.plain_wall(ONE_TO_ONE, GREY, flags);
    let light = Light { actor: stage.export("Light", &[], None), ..light };
    let light_it = |model: &mut Model| {
        (model.lightmaps, model.surfaces[0].lightmap) = (vec![lightmap()], 0);
        (model.lights, model.shadow_bits) = (vec![light.actor], vec![0x0f; 2]);
    };
    let frame = stage.frame_with(light_it, |source| {
        source.lights = vec![light.clone()];
        describe(source);
    });
    (frame, light)
}

fn wall(light: Light) -> Frame {
    lit_wall(light, NONE, |_| {}).0
}

fn at(time: f32, frame: &Frame) -> Frame {
    Frame { time, ..frame.clone() }
}

/// Returns the centre pixel's red value in each thirtieth of a second.
fn second_of(frame: &Frame) -> Vec<u8> {
    (0..30).map(|step| pixel(&draw(&at(step as f32 / 30.0, frame)), CENTRE)[0]).collect()
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn each_type_of_light_follows_its_curve() {
    // A period of 140 is four seconds. The blink's count is 2184 after one step and 4369 after two.
    for (kind, period, moments) in [
        (2, 140, [(1.0, 81), (3.0, 17)]),
        (7, 140, [(1.0, 81), (3.0, 66)]),
        (3, 34, [(1.0 / 30.0, 82), (2.0 / 30.0, 0)]),
        (5, 0, [(1.0 / 30.0, 0), (2.0 / 30.0, 82)]),
    ] {
        let frame = wall(Light { kind, period, ..lamp() });
        moments.into_iter().for_each(|(time, grey)| check(&draw(&at(time, &frame)), CENTRE, [grey; 3]));
    }
    let flickers = second_of(&wall(Light { kind: 4, ..lamp() }));
    assert!(flickers.iter().all(|grey| *grey == 0 || (40..=83).contains(grey)), "{flickers:?}");
    assert!((5..25).contains(&flickers.iter().filter(|&&grey| grey == 0).count()), "{flickers:?}");

    let mut palette = [[0; 4]; 256];
    palette[127..=128].fill([0, 100, 0, 0]);
    let coloured = Light { palette: Some(palette.into()), period: 35, life_spent: 0.5, ..lamp() };
    // The palette gives pure green, at 3 × 100 × 0.001823.
    check(&draw(&wall(Light { kind: 8, ..coloured.clone() })), CENTRE, [0, 55, 0]);
    let looping = wall(Light { kind: 9, ..coloured });
    [(0.0, BLACK), (0.5, [0, 55, 0])]
        .into_iter()
        .for_each(|(time, colour)| check(&draw(&at(time, &looping)), CENTRE, colour));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn each_effect_is_the_same_in_a_lightmap_and_at_half_strength_when_dynamic() {
    // This light is still 100 units away, but its angle to the wall's normal has a cosine of 0.6.
    let aside = Light { location: vec3(-20.0, 80.5, -0.5), ..lamp() };
    let with = |effect| Light { effect, ..aside.clone() };
    let turned_to_it = Rotator::new(0, -9672, 0);
    let unlit = wall(Light { kind: 0, ..lamp() });
    for (light, time, grey) in [
        (with(0), 0.0, 49),
        (with(13), 0.0, 82),
        (with(15), 0.0, 0),
        // The first effect gives 1 - 0.25. In the second, the wall is in the middle of the shell.
        (with(17), 0.0, 123),
        (Light { radius: 3, draw_scale: 1.0 / 0.9, ..with(14) }, 0.0, 164),
        // The first spotlight gives (1 - 0.4)². The second has the point on its axis.
        (Light { cone: 255, ..with(12) }, 0.0, 18),
        (Light { rotation: turned_to_it, ..with(8) }, 0.0, 49),
        // The two waves give 0.6 + 0.4 sin(4 + 2), and 0.6 + 0.4 sin(4 + 4).
        (with(5), 1.0, 24),
        (with(6), 1.0, 49),
        // The searchlight faces the point after 0.852 of a turn, and faces away half a turn earlier.
        (Light { period: 140, ..with(4) }, 3.4, 49),
        (Light { period: 140, ..with(4) }, 1.4, 0),
        (Light { source: 1, ..with(0) }, 0.0, 82),
        (Light { source: 2, rotation: turned_to_it, ..with(0) }, 0.0, 82),
        (Light { radius_inner: 128, ..with(0) }, 0.0, 98),
    ] {
        println!("{light:?}");
        check(&draw(&at(time, &wall(light.clone()))), CENTRE, [grey; 3]);
        let lights = vec![Light { dynamic: true, ..light }];
        check(&draw(&Frame { lights, ..at(time, &unlit) }), CENTRE, [grey / 2; 3]);
    }
    for (effect, least) in [(1, 77), (2, 65), (3, 48)] {
        let dynamic = Frame {
            lights: vec![Light { effect, dynamic: true, radius_inner: 128, ..lamp() }],
            ..unlit.clone()
        };
        for greys in [second_of(&wall(Light { effect, ..lamp() })), second_of(&dynamic)] {
            let (min, max) = (*greys.iter().min().unwrap(), *greys.iter().max().unwrap());
            assert!(min >= least && max <= 83 && max - min > (83 - least) / 3, "{effect}: {greys:?}");
        }
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_light_that_is_switched_on_has_its_shadows_and_one_that_moves_has_none() {
    let (frame, off) = lit_wall(Light { kind: 0, ..lamp() }, NONE, |_| {});
    let red = Light { kind: 1, colour: Hsv { saturation: 0, ..off.colour }, ..off };
    let moved = Light { dynamic: true, location: red.location + Vec3::Y * 39.0, ..red.clone() };
    let shown = |lights| draw(&Frame { lights, ..frame.clone() });
    let on = shown(vec![red]);
    check(&on, CENTRE, [82, 0, 0]);
    // The fifth lumel is a quarter lit, at 105 units: 2 × 0.821 × 0.4625 × (100 / 105) / 4.
    check(&on, (32, 0), [18, 0, 0]);
    check(&shown(vec![moved]), (39, 0), [41, 0, 0]);
    check(&shown(Vec::new()), CENTRE, BLACK);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn dynamic_lights_heed_special_lit_and_dark_ones_take_away() {
    let dynamic = |special, dark| vec![Light { dynamic: true, special, dark, ..lamp() }];
    for (flags, lights, grey) in [
        (NONE, dynamic(true, false), 82),
        (PolyFlags::SPECIAL_LIT, dynamic(false, false), 82),
        (PolyFlags::SPECIAL_LIT, dynamic(true, false), 123),
        (NONE, dynamic(false, true), 41),
    ] {
        check(&draw(&Frame { lights, ..lit_wall(lamp(), flags, |_| {}).0 }), CENTRE, [grey; 3]);
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_lightmap_is_summed_again_only_when_it_is_seen() {
    let frame = wall(Light { kind: 2, period: 140, ..lamp() });
    let away =
        Frame { camera: Camera { rotation: Rotator::new(0, 32768, 0), ..frame.camera }, ..frame.clone() };
    let mut renderer = crate::renderer();
    let mut uploaded = |frame: &Frame| {
        let before = renderer.uploaded_bytes();
        (renderer.image(frame, NO_PARTICLES, WIDTH, HEIGHT).unwrap(), renderer.uploaded_bytes() - before)
    };
    uploaded(&away);
    // Only the zones' texture pans are uploaded.
    assert_eq!(uploaded(&at(3.0, &away)).1, 65 * 8);
    check(&uploaded(&at(3.0, &frame)).0, CENTRE, [17; 3]);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn only_a_relit_mover_takes_the_light_of_where_it_has_gone() {
    for (relit, greys) in [(true, [41, 0]), (false, [82, 82])] {
        let mut stage = Stage::default();
        stage.plain_wall(1000.0, BLACK, NONE);
        let light = Light { actor: stage.export("Light", &[], None), ..lamp() };
        let lit = Model {
            lightmaps: vec![lightmap()],
            lights: vec![light.actor],
            shadow_bits: vec![255; 2],
            ..Model::default()
        };
        let (model, actor) = (stage.brush_with(GREY, NONE, lit), light.actor);
        let placed = |x| Placement { location: Vec3::X * x, ..Placement::default() };
        let frame = stage.frame_with(
            |model| {
                model.lights = vec![actor];
                model.leaves.iter_mut().for_each(|leaf| leaf.permeating_lights = 0);
            },
            |source| {
                (source.lights, source.movers) =
                    (vec![light], vec![MoverSource { model, lit_at: placed(40.0), relit }])
            },
        );
        for (x, grey) in [40.0, 140.0].into_iter().zip(greys) {
            let camera = Camera { location: Vec3::X * (x - ONE_TO_ONE), ..frame.camera };
            check(
                &draw(&Frame { movers: vec![Some(placed(x))], camera, ..frame.clone() }),
                CENTRE,
                [grey; 3],
            );
        }
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_mesh_follows_a_light_that_the_frame_brings() {
    let mut mesh = square("Morph", 0.0);
    mesh.look = MeshLook { scale_glow: 0.5, ..MeshLook::default() };
    // The light is far enough away for every corner to get the same: 0.821 × (1 - 1000 / 2000) × 2 × 0.5.
    let lights = vec![Light { location: Vec3::X * -960.0, radius: 79, dynamic: true, ..lamp() }];
    let mut stage = Stage::default();
    stage.plain_wall(50.0, BLACK, NONE);
    let frame = Frame { meshes: vec![mesh], ..stage.frame() };
    let lit = Frame { lights, ..frame.clone() };
    // The light fades in over a third of a second.
    for (image, colour) in
        film([frame, at(1.0 / 6.0, &lit), at(0.4, &lit)]).iter().zip([BLACK, [41, 25, 8], [82, 49, 16]])
    {
        check(image, CENTRE, colour);
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn fog_covers_lit_surfaces_in_its_zones_and_adds_to_meshes() {
    let ball = Light {
        location: vec3(20.0, 0.25, -0.25),
        radius: 0,
        fog_radius: 1,
        fog_brightness: 8,
        fog_opacity: 128,
        ..lamp()
    };
    let foggy = |has_fog, flags| {
        let (frame, _) = lit_wall(lamp(), flags, |source| {
            source.zones = vec![ZoneLook { has_fog, ..ZoneLook::default() }; 2]
        });
        Frame { lights: vec![ball.clone()], ..frame }
    };
    // From u = -0.4 to 0.4, F = 2 × 2.272 / 8 = 0.568: 255 × 0.821F + 82(1 - F / 2).
    check(&draw(&foggy(true, NONE)), CENTRE, [178; 3]);
    check(&draw(&foggy(false, NONE)), CENTRE, [82; 3]);
    check(&draw(&foggy(true, PolyFlags::UNLIT)), CENTRE, GREY);
    check(&draw_with(&foggy(true, NONE), |settings| settings.volumetric_fog = false), CENTRE, [82; 3]);

    let mut mesh = square("Morph", 0.0);
    mesh.look = MeshLook::default();
    mesh.to_world = glam::Affine3A::from_translation(Vec3::NEG_X) * mesh.to_world;
    mesh.location.x -= 1.0;
    // To a corner D = 41.5, c = 18.8 and ρ = 6.8, so u runs from -0.454 to 0.376 and F = 0.574.
    check(&draw(&Frame { meshes: vec![mesh], ..foggy(true, NONE) }), CENTRE, [120; 3]);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_corona_is_a_share_of_the_4_to_3_width_and_shows_through_walls() {
    let corona = Corona {
        id: 0,
        texture: paint(),
        location: vec3(400.0, 100.0, 0.0),
        draw_scale: 0.25,
        colour: vec3(0.5, 0.5, 0.0),
    };
    let frame = Frame { coronas: vec![corona], ..wall(Light { kind: 0, ..lamp() }) };
    for width in [80, 200] {
        let image = crate::renderer().image(&frame, NO_PARTICLES, width, 60).unwrap();
        // The corona is 16 pixels a side, centred on a point 10 to the right.
        for (place, colour) in
            [((1, 0), BLACK), ((2, -8), [100, 60, 0]), ((17, 7), [100, 60, 0]), ((17, 8), BLACK)]
        {
            check(&image, place, colour);
        }
    }
    check(&draw_with(&frame, |settings| settings.coronas = false), (10, 0), BLACK);
}
