//! Textures that move, lie on others or are replaced.

use std::sync::Arc;

use glam::vec2;
use wandwork_package::{ObjectRef, Rotator, TagValue};
use wandwork_world::scene::{ScriptedTextureDraws, ScriptedTile, Texture};
use wandwork_world::stored::{self, Image, Mip, NativeData, Palette, PolyFlags, Spark};
use wandwork_world::*;

use crate::actors::square;
use crate::stage::*;

const SIDE: usize = 64;

impl Stage {
    /// Adds a texture of 64 texels a side, in which index i is the grey i. With no indices the texture is procedural.
    fn greys(
        &mut self,
        class: &str,
        data: Vec<u8>,
        tags: &[(&str, TagValue)],
        sparks: Option<Vec<Spark>>,
    ) -> ObjectRef {
        let colours = (0..=255).map(|grey| [grey; 4]).collect();
        let palette = self.export("Palette", &[], Some(NativeData::Palette(Palette { colours })));
        let mips = vec![Mip { data, width: SIDE as i32, height: SIDE as i32, bits: [6; 2] }];
        let texture = stored::Texture { mips, compressed: None };
        let data = sparks
            .map_or(NativeData::Texture(texture.clone()), |sparks| NativeData::FireTexture(texture, sparks));
        self.export(class, &[tags, &[("Palette", TagValue::Object(palette))]].concat(), Some(data))
    }

    fn grey(&mut self, grey: u8, tags: &[(&str, TagValue)]) -> ObjectRef {
        self.greys("Texture", vec![grey; SIDE * SIDE], tags, None)
    }

    /// Adds a texture in which each texel's grey is four times its column.
    fn ramp(&mut self) -> ObjectRef {
        self.greys("Texture", (0..SIDE * SIDE).map(|at| (at % SIDE * 4) as u8).collect(), &[], None)
    }

    fn showing(mut self, texture: ObjectRef) -> Frame {
        self.wall(ONE_TO_ONE, texture, NONE);
        self.frame()
    }
}

/// Adds an `AnimNext` chain with greys of 50, 100 and 150, at ten frames a second.
fn chain(stage: &mut Stage) -> ObjectRef {
    let rates = ["MinFrameRate", "MaxFrameRate"].map(|rate| (rate, TagValue::Float(10.0)));
    [150, 100, 50].into_iter().fold(ObjectRef::NONE, |next, grey| {
        stage.grey(grey, &[&rates[..], &[("AnimNext", TagValue::Object(next))]].concat())
    })
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_chain_steps_at_its_rate_and_only_while_it_is_seen() {
    let (mut of_wall, mut of_sprite) = (Stage::default(), Stage::default());
    let (first, picture) = (chain(&mut of_wall), chain(&mut of_sprite));
    let (texture, location) = (of_sprite.load(picture), glam::Vec3::X * 30.0);
    assert_eq!(
        [0.0, 0.5, 1.0].map(|share| texture.frame_at(share).decode(false)[0].pixels[0][0]),
        [50, 100, 150]
    );
    let sprite = Sprite {
        id: 0,
        texture,
        location,
        draw_scale: 0.1,
        forward: 0.0,
        scale_glow: 1.0,
        style: Style::Normal,
    };
    let frame = Frame { sprites: vec![sprite], ..of_wall.showing(first) };
    let away = Camera { rotation: Rotator::new(0, 32768, 0), ..frame.camera };
    // However long the texture was out of sight, it takes one step when it is seen again.
    let moments =
        [(0.0, 50), (0.06, 50), (0.12, 100), (0.18, 100), (0.21, 150), (0.5, 0), (0.7, 0), (0.9, 50)];
    let images = film(moments.map(|(real_time, grey)| Frame {
        real_time,
        camera: if grey == 0 { away } else { frame.camera },
        ..frame.clone()
    }));
    for (image, (_, grey)) in images.iter().zip(moments) {
        [CENTRE, (20, 0)].into_iter().for_each(|place| check(image, place, [grey; 3]));
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn fire_is_primed_and_then_steps_at_most_sixty_times_a_second() {
    let mut stage = Stage::default();
    // A pulse that gains 4 a step, in a field that cools by 15: (4 × heat + 16 - 255) / 16 beside it and above it.
    let sparks = vec![Spark { kind: 2, heat: 12, position: [4, 4], parameters: [0, 0, 0, 4] }];
    let fire = stage.greys("FireTexture", Vec::new(), &[("bRising", TagValue::Bool(true))], Some(sparks));
    let frame = stage.showing(fire);
    let images = film((0..=24).map(|step| Frame { real_time: f64::from(step) / 120.0, ..frame.clone() }));
    // Heat rises away from the spark's row, so only the spark feeds the row above: 200 after 48 steps, 248 after 60.
    check(&images[0], (3, 3), [35; 3]);
    check(&images[24], (5, 3), [47; 3]);
    check(&images[24], (4, 5), BLACK);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn ice_slides_its_source_or_its_glass() {
    // The glass is 5 in column 2 and 0 elsewhere. Half a second at a speed of 131 slides by -3.
    for (moves_glass, expected) in [(false, [(2, 4), (5, 2), (10, 7)]), (true, [(2, 2), (5, 10), (10, 10)])] {
        let mut stage = Stage::default();
        let (source, glass) =
            (stage.ramp(), (0..SIDE * SIDE).map(|at| if at % SIDE == 2 { 5 } else { 0 }).collect());
        let tags = [
            ("SourceTexture", TagValue::Object(source)),
            ("GlassTexture", TagValue::Object(stage.greys("Texture", glass, &[], None))),
            ("MoveIce", TagValue::Bool(moves_glass)),
            ("TimeMethod", TagValue::Byte(1)),
            ("HorizPanSpeed", TagValue::Byte(131)),
        ];
        let ice = stage.greys("IceTexture", Vec::new(), &tags, None);
        let frame = stage.showing(ice);
        let images = film([0.0, 0.5].map(|real_time| Frame { real_time, ..frame.clone() }));
        check(&images[0], (2, 0), [4 * 7; 3]);
        expected.into_iter().for_each(|(x, column)| check(&images[1], (x, 0), [4 * column; 3]));
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn water_shows_its_source_where_it_is_calm_and_bends_it_about_a_drop() {
    let picture = |drops| {
        let mut stage = Stage::default();
        let drop = stage.record("ADrop", &[1, 0, 10, 5, 0, 0, 0, 16]);
        let tags = [
            ("SourceTexture", TagValue::Object(stage.ramp())),
            ("WaveAmp", TagValue::Byte(128)),
            ("NumDrops", TagValue::Int(drops)),
            ("Drops", drop),
        ];
        let wet = stage.greys("WetTexture", Vec::new(), &tags, None);
        draw(&stage.showing(wet))
    };
    let (calm, stirred) = (picture(0), picture(1));
    (0..40).for_each(|x| check(&calm, (x, 10), [4 * x as u8; 3]));
    // Slopes either side of the drop, in column 20, are equal and opposite.
    let shift = |x: i32| i32::from(pixel(&stirred, (x, 10))[0]) / 4 - x;
    assert!(
        (1..6).all(|away| shift(20 - away) == -shift(20 + away)) && (1..6).any(|away| shift(20 + away) != 0)
    );
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_scripted_texture_is_painted_over_its_source() {
    let (mut stage, mut other) = (Stage::default(), Stage::default());
    let source = [("SourceTexture", TagValue::Object(stage.grey(77, &[])))];
    let scripted = stage.greys("ScriptedTexture", Vec::new(), &source, None);
    let ramp = other.ramp();
    let copy = ScriptedTile {
        texture: other.load(ramp),
        rect: Rect::new(0.0, 0.0, 8.0, 4.0),
        texels: Rect::new(0.0, 0.0, 4.0, 4.0),
        masked: true,
        colour: None,
    };
    let inked =
        ScriptedTile { rect: Rect::new(0.0, 8.0, 8.0, 4.0), colour: Some([190, 200, 210]), ..copy.clone() };
    let frame = stage.showing(scripted);
    check(&draw(&frame), (7, 0), [77; 3]);
    let image = draw(&Frame {
        scripted_textures: vec![ScriptedTextureDraws {
            texture: "Stage.Thing".into(),
            tiles: vec![copy, inked],
        }],
        ..frame
    });
    [((1, 0), 77), ((7, 0), 12), ((8, 0), 77), ((7, 8), 200)]
        .into_iter()
        .for_each(|(place, grey)| check(&image, place, [grey; 3]));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn macro_and_detail_textures_modulate_the_base() {
    let overlaid = |name, distance| {
        let mut stage = Stage::default();
        let tags = [(name, TagValue::Object(stage.grey(64, &[])))];
        let base = stage.grey(200, &tags);
        stage.wall(distance, base, NONE);
        stage.frame()
    };
    check(&draw(&overlaid("MacroTexture", 40.0)), CENTRE, [100; 3]);
    check(&draw(&overlaid("DetailTexture", 40.0)), CENTRE, [200; 3]);
    // At 190 the first layer has 100/255 of its effect. At 40 it has all, and the second 125/255.
    for (distance, grey) in [(400.0, 200), (190.0, 161), (40.0, 76)] {
        check(
            &draw_with(&overlaid("DetailTexture", distance), |settings| settings.detail_textures = true),
            CENTRE,
            [grey; 3],
        );
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_wavy_surface_wobbles() {
    let mut stage = Stage::default();
    let ramp = stage.ramp();
    stage.wall(ONE_TO_ONE, ramp, PolyFlags::SMALL_WAVY);
    let frame = stage.frame();
    // 8 sin T + 4 cos 2.3T is 4 at 0, and 6.83 at 2.
    [(0.0, 16), (2.0, 27)]
        .into_iter()
        .for_each(|(time, grey)| check(&draw(&Frame { time, ..frame.clone() }), CENTRE, [grey; 3]));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_png_replaces_a_texture_at_the_old_one_s_size() {
    let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("replacement.png");
    let pixels = (0..128).map(|x| if x < 8 { [0, 200, 0, 255] } else { [0, 0, 200, 255] }).collect();
    wandwork_render::write_png(&Image { width: 128, height: 1, pixels }, &file).unwrap();
    let mut stage = Stage::default();
    stage.files.push(("textures/STAGE.thing.png", std::fs::read(file).unwrap()));
    let grey = stage.grey(100, &[]);
    let image = draw(&stage.showing(grey));
    [((2, 0), GREEN), ((6, 0), BLUE)].into_iter().for_each(|(place, colour)| check(&image, place, colour));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_tile_with_alpha_in_its_palette_is_highlighted() {
    let mut stage = Stage::default();
    let grey = stage.grey(51, &[]);
    let tile = Tile::new(stage.load(grey), Rect::new(0.0, 0.0, 80.0, 60.0));
    let canvas =
        Canvas { size: vec2(80.0, 60.0), over_flash: vec![CanvasItem::Tile(tile)], ..Canvas::default() };
    let mut stage = Stage::default();
    let wall = stage.plain(GREY);
    // Highlighting gives s + d(1 - 0.2).
    check(&draw(&Frame { canvas, ..stage.showing(wall) }), CENTRE, [131; 3]);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn an_environment_map_is_looked_up_by_the_reflected_ray() {
    let (mut stage, mut mesh) = (Stage::default(), square("Morph", 0.0));
    let ramp = stage.ramp();
    let ramp: Arc<Texture> = stage.load(ramp);
    mesh.look = MeshLook { environment: Some(ramp), flags: PolyFlags::ENVIRONMENT, ..MeshLook::default() };
    let mut stage = Stage::default();
    stage.plain_wall(50.0, BLACK, NONE);
    // From 1,000 below, the ray leaves at (-0.6, 0, 0.8): column 0.2 × 64 - 0.5, in a light of 0.8^¼.
    let location = mesh.location + glam::vec3(-600.0, 0.0, -800.0);
    let camera = Camera { location, rotation: Rotator::new(9672, 0, 0), fov: 5.0, shot: 0 };
    check(&draw(&Frame { meshes: vec![mesh], camera, ..stage.frame() }), CENTRE, [47; 3]);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn anisotropy_keeps_the_sharper_mip_where_a_texture_is_squeezed_one_way() {
    let mut stage = Stage::default();
    let texture = stage.texture(&[RED, GREEN], &[&[0; 4], &[1]], &[]);
    stage.wall(ONE_TO_ONE, texture, NONE);
    let frame = stage.frame_with(|model| model.vectors[model.surfaces[0].u_axis as usize] *= 4.0, |_| {});
    check(&draw(&frame), CENTRE, GREEN);
    check(&draw_with(&frame, |settings| settings.anisotropy = 16), CENTRE, RED);
}
