//! Tone mapping, bloom, shafts and smooth edges, and the canvas that they leave alone.

use wandwork_world::stored::PolyFlags;
use wandwork_world::{Canvas, CanvasItem, Rect, Tile};

use super::*;

fn facing_the_wall() -> Camera {
    Camera { location: Vec3::Z * 256.0, ..Camera::default() }
}

/// A black hall with a sheet before its +X wall, from a height of 300 to 460.
fn with_sheet(half_width: f32, paint: &Paint) -> Map {
    let mut map = map_of(hall().painted(&super::paint("Black")));
    let corners = [[half_width, 300.0], [-half_width, 300.0], [-half_width, 460.0], [half_width, 460.0]];
    map.add_non_solid(Brush::sheet(corners.map(|[y, z]| vec3(510.0, y, z))).painted(paint));
    map
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn bright_light_keeps_its_shades_where_the_original_clips() {
    let mut map = map_of(hall().painted(&paint("Black")).painted_toward(Vec3::NEG_Z, &paint("White")));
    lamp(&mut map, [0.0, 0.0, 300.0]).set("LightBrightness", 255);
    let frame = frame_of(&map, looking_down(Vec3::Z * 400.0));
    let greys = |picture: Picture| [0.0, 280.0].map(|y| picture.grey([0.0, y, 0.0]));
    let [middle, aside] = greys(enhanced(&frame));
    assert_eq!(greys(original(&frame)), [255.0; 2]);
    assert!(middle > aside + 5.0 && aside > 0.7 * 255.0, "{middle} {aside}");
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn what_is_bright_blooms_a_little_and_what_is_not_does_not() {
    let beside = |texture| {
        let frame =
            frame_of(&with_sheet(200.0, &paint(texture).flagged(PolyFlags::UNLIT)), facing_the_wall());
        enhanced(&frame).grey([510.0, 0.0, 288.0])
    };
    assert!((5.0..50.0).contains(&beside("White")), "{}", beside("White"));
    assert_eq!(beside("Pale"), 0.0);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_shaft_slants_down_from_a_window() {
    let from_the_side = Camera {
        location: vec3(300.0, -400.0, 256.0),
        rotation: Rotator::new(0, 16384, 0),
        ..Camera::default()
    };
    let frame = frame_of(&with_sheet(50.0, &paint("Pale").flagged(PolyFlags::UNLIT)), from_the_side);
    // It drops 3 in 4, so 160 into the room its middle is 120 below the window's.
    let (within, above, below) = ([350.0, 0.0, 260.0], [350.0, 0.0, 400.0], [470.0, 0.0, 100.0]);
    let picture = enhanced(&frame);
    assert!(
        picture.grey(within) > 8.0 && picture.grey(above) == 0.0 && picture.grey(below) == 0.0,
        "{}",
        picture.grey(within)
    );
    assert_eq!(draw_in(Look::Enhanced, Quality::Low, &frame, NO_PARTICLES).grey(within), 0.0);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_bar_before_a_light_cuts_a_streak_through_its_fog() {
    let mut map = map_of(hall().painted(&paint("Black")));
    map.info().set("bFogZone", true);
    lamp(&mut map, [400.0, 0.0, 256.0]).set("VolumeRadius", 12).set("VolumeBrightness", 16);
    map.add(Brush::cuboid([200.0, 4.0, 236.0], [210.0, 30.0, 276.0]).painted(&paint("Black")));
    let frame = frame_of(&map, facing_the_wall());
    let sides = |picture: Picture| [-100.0, 100.0].map(|y| picture.grey([400.0, y, 256.0]));
    let ([plain, plain_cut], [open, cut]) = (sides(original(&frame)), sides(enhanced(&frame)));
    assert!(
        (plain - plain_cut).abs() <= 1.0 && open > cut + 2.0 && cut >= plain - 1.0,
        "{plain} {open} {cut}"
    );
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_edges_of_a_masked_texture_s_holes_are_smoothed() {
    let stripes =
        paint("Half").scaled(40.0).flagged(PolyFlags::UNLIT | PolyFlags::MASKED | PolyFlags::NO_SMOOTH);
    let stripes = [stripes, paint("Half").scaled(40.0).flagged(PolyFlags::UNLIT | PolyFlags::MASKED)];
    let camera =
        Camera { location: vec3(460.0, 0.0, 380.0), rotation: Rotator::new(0, 0, 1200), ..Camera::default() };
    // How far each row's edge is from the last's, by the light in the row. A jagged edge moves by whole pixels.
    let longest_step = |Picture(image, _): Picture| {
        let rows = image.pixels.chunks(SIZE[0] as usize).skip(40).take(100);
        let sums: Vec<f32> = rows.map(|row| row.iter().map(|pixel| f32::from(pixel[0])).sum()).collect();
        sums.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max)
    };
    let frame = frame_of(&with_sheet(200.0, &stripes[1]), camera);
    let jagged = longest_step(original(&frame));
    for quality in [Quality::Low, Quality::Medium] {
        let smooth = longest_step(draw_in(Look::Enhanced, quality, &frame, NO_PARTICLES));
        assert!(smooth < 0.8 * jagged, "{quality:?}: {smooth} {jagged}");
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_hud_is_the_same_in_both_looks() {
    let mut map = map_of(hall().painted(&paint("White")));
    lamp(&mut map, [400.0, 0.0, 256.0]);
    let checks = (0..64 * 64).map(|at: u32| [255 * (at % 2) as u8, (at / 16) as u8, 255, 255]).collect();
    let texture = wandwork_world::scene::Texture::from_image(Image { width: 64, height: 64, pixels: checks });
    let tile = CanvasItem::Tile(Tile::new(texture.into(), Rect::new(0.0, 0.0, 240.0, 40.0)));
    let canvas = Canvas { size: glam::vec2(240.0, 180.0), over_flash: vec![tile], ..Canvas::default() };
    let frame = Frame { canvas, ..frame_of(&map, facing_the_wall()) };
    let Picture(before, _) = original(&frame);
    for quality in [Quality::Low, Quality::Medium, Quality::High] {
        let Picture(after, _) = draw_in(Look::Enhanced, quality, &frame, NO_PARTICLES);
        assert!(before.pixels[..240 * 40] == after.pixels[..240 * 40] && before != after, "{quality:?}");
    }
}
