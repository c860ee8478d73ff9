//! The canvas, and the settings that change how it and the world meet the screen.

use std::sync::Arc;

use glam::{Vec3, vec2, vec3};
use wandwork_package::Rotator;
use wandwork_render::Settings;
use wandwork_world::scene::Texture;
use wandwork_world::stored::{Image, PolyFlags};
use wandwork_world::*;

use crate::actors::{PAINT, square};
use crate::stage::*;

const CANVAS: glam::Vec2 = vec2(80.0, 60.0);

/// Returns a texture of red and green over blue and grey, each a square of `side` texels.
fn quarters(side: usize) -> Arc<Texture> {
    let indices: Vec<u8> =
        (0..4 * side * side).map(|at| (at / side % 2 + at / (2 * side * side) * 2) as u8).collect();
    let mut stage = Stage::default();
    let texture = stage.texture(&[RED, GREEN, BLUE, GREY], &[&indices], &[]);
    stage.load(texture)
}

/// Returns a tile that shows one quarter of that texture, in the middle of the canvas.
fn patch(column: f32, row: f32) -> Tile {
    Tile {
        texels: Rect::new(column, row, 1.0, 1.0),
        ..Tile::new(quarters(1), Rect::new(30.0, 20.0, 20.0, 20.0))
    }
}

fn over_wall(items: impl IntoIterator<Item = CanvasItem>) -> Frame {
    let mut stage = Stage::default();
    stage.plain_wall(30.0, [102; 3], PolyFlags::empty());
    let canvas = Canvas { size: CANVAS, over_flash: items.into_iter().collect(), ..Canvas::default() };
    Frame { canvas, ..stage.frame() }
}

fn draw_tiles<const N: usize>(tiles: [Tile; N]) -> Image {
    draw(&over_wall(tiles.map(CanvasItem::Tile)))
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn tiles_are_tinted_and_blended_by_their_style() {
    let tinted = |style| Tile { style, tint: [255, 128, 0], ..patch(1.0, 1.0) };
    check(&draw_tiles([tinted(Style::Normal)]), CENTRE, [100, 50, 0]);
    // Translucent gives s + 102(1 - s), and modulated gives 2 × 100 × 102 / 255, with no tint.
    check(&draw_tiles([tinted(Style::Translucent)]), CENTRE, [162, 132, 102]);
    check(&draw_tiles([tinted(Style::Modulated)]), CENTRE, [80; 3]);
    let glyph = Tile { texture: Arc::new(Texture::from_coverage(1, 1, &[64])), ..tinted(Style::Modulated) };
    check(&draw_tiles([glyph]), CENTRE, [140, 108, 76]);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn only_the_texture_s_flag_masks_a_tile_and_one_texture_is_drawn_both_ways() {
    let plain = Tile { style: Style::Masked, ..patch(0.0, 0.0) };
    let masked =
        Tile { masked: true, style: Style::Normal, rect: Rect::new(0.0, 0.0, 30.0, 60.0), ..plain.clone() };
    let image = draw_tiles([plain, masked]);
    check(&image, CENTRE, RED);
    check(&image, (-20, 0), [102; 3]);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn batching_keeps_the_order_of_tiles_that_overlap() {
    let (red, green) = (patch(0.0, 0.0), patch(1.0, 0.0));
    let blue = Tile {
        texels: Rect::new(0.0, 1.0, 1.0, 1.0),
        rect: Rect::new(40.0, 20.0, 20.0, 20.0),
        ..red.clone()
    };
    let image = draw_tiles([red, green, blue]);
    check(&image, (-5, 0), GREEN);
    check(&image, (5, 0), BLUE);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn texels_repeat_and_flip() {
    let tile = |texels| Tile { texels, smooth: false, ..patch(0.0, 0.0) };
    check(&draw_tiles([tile(Rect::new(2.0, 0.0, -2.0, 2.0))]), (-5, -5), GREEN);
    let image = draw_tiles([tile(Rect::new(0.0, 0.0, 4.0, 1.0))]);
    [(-8, RED), (-3, GREEN), (2, RED), (7, GREEN)]
        .into_iter()
        .for_each(|(x, colour)| check(&image, (x, 0), colour));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn adjoining_tiles_leave_no_seam_at_any_scale() {
    let green = Tile {
        texels: Rect::new(8.0, 0.0, 8.0, 8.0),
        style: Style::Translucent,
        ..Tile::new(quarters(8), Rect::default())
    };
    let tile = |at: u8| Tile {
        rect: Rect::new(f32::from(at % 5) * 16.0, f32::from(at / 5) * 12.0, 16.0, 12.0),
        ..green.clone()
    };
    let frame = Frame { hides_world: true, ..over_wall((0..25).map(tile).map(CanvasItem::Tile)) };
    for (width, height) in [(124, 93), (68, 51), (332, 249)] {
        let image = crate::renderer().image(&frame, NO_PARTICLES, width, height).unwrap();
        assert!(image.pixels.iter().all(|pixel| pixel[..3] == GREEN), "{width} by {height}");
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_wide_screen_centres_the_canvas_and_stretches_its_bars() {
    let picture = Tile {
        texels: Rect::new(8.0, 0.0, 8.0, 8.0),
        ..Tile::new(quarters(8), Rect::new(-10.0, 0.0, 100.0, 60.0))
    };
    let bar = Tile { rect: Rect::new(0.0, 0.0, 80.0, 10.0), ..patch(0.0, 0.0) };
    let frame = Frame { hides_world: true, ..over_wall([picture, bar].map(CanvasItem::Tile)) };
    let image = crate::renderer().image(&frame, NO_PARTICLES, 1920, 1080).unwrap();
    for (x, y, colour) in [
        (239, 500, BLACK),
        (240, 500, GREEN),
        (1679, 500, GREEN),
        (1680, 500, BLACK),
        (0, 0, RED),
        (1919, 179, RED),
        (1919, 180, BLACK),
    ] {
        check(&image, (x - 960, y - 540), colour);
    }
    let to_clip = Camera::default().view(1920.0 / 1080.0).to_clip();
    assert!(((2.0 * to_clip.z_axis.y.recip().atan()).to_degrees() - 73.74).abs() < 0.01);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_flash_lies_between_the_layers_and_goes_with_the_world() {
    let mut frame = over_wall([CanvasItem::Tile(patch(1.0, 0.0))]);
    frame.canvas.under_flash =
        vec![CanvasItem::Tile(Tile { rect: Rect::new(0.0, 20.0, 40.0, 20.0), ..patch(0.0, 0.0) })];
    frame.flash = Flash { scale: 0.5, fog: vec3(0.0, 0.0, 0.2) };
    for (hides_world, under, world) in [(false, [100, 0, 51], [51, 51, 102]), (true, RED, BLACK)] {
        let image = draw(&Frame { hides_world, ..frame.clone() });
        [((-5, 0), GREEN), ((-20, 0), under), ((20, 0), world)]
            .into_iter()
            .for_each(|(at, colour)| check(&image, at, colour));
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_mesh_behind_a_wall_shows_if_depth_is_cleared_and_keeps_to_its_rectangle() {
    let picture = |clear_depth, rect| {
        let item = CanvasMesh { mesh: square("Morph", 0.0), camera: Camera::default(), clear_depth, rect };
        draw(&over_wall([CanvasItem::Mesh(Box::new(item))]))
    };
    check(&picture(false, None), CENTRE, [102; 3]);
    check(&picture(true, None), CENTRE, PAINT);
    // Drawn in the right half of the canvas, the mesh is half the size: 10 pixels.
    let image = picture(true, Some(Rect::new(40.0, 0.0, 40.0, 60.0)));
    [((14, 0), [102; 3]), ((15, 0), PAINT), ((24, 4), PAINT), ((24, 5), [102; 3])]
        .into_iter()
        .for_each(|(at, colour)| check(&image, at, colour));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_portal_shows_another_camera_s_view_even_with_the_world_hidden() {
    let mut stage = Stage::default();
    let texture = stage.plain(BLUE);
    stage.solids.push(Solid { texture, ..Solid::cuboid(vec3(-20.0, 40.0, -20.0), vec3(20.0, 41.0, 20.0)) });
    let camera = Camera { rotation: Rotator::new(0, 16384, 0), ..Camera::default() };
    let over_flash = vec![CanvasItem::Portal { camera, rect: Rect::new(40.0, 10.0, 40.0, 40.0) }];
    let canvas = Canvas { size: CANVAS, over_flash, ..Canvas::default() };
    let image = draw(&Frame { canvas, hides_world: true, ..stage.frame() });
    [((8, 0), BLACK), ((11, 0), BLUE), ((28, 8), BLUE), ((28, 11), BLACK)]
        .into_iter()
        .for_each(|(at, colour)| check(&image, at, colour));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn settings_widen_smooth_and_scale_the_world_but_not_the_canvas() {
    let mut stage = Stage::default();
    let texture = stage.plain(RED);
    stage
        .solids
        .push(Solid { texture, ..Solid::cuboid(vec3(40.0, -20.0, -20.0), Vec3::new(41.0, 20.5, 20.0)) });
    let over_flash =
        vec![CanvasItem::Tile(Tile { rect: Rect::new(41.0, 30.0, 1.0, 1.0), ..patch(1.0, 0.0) })];
    let frame = Frame { canvas: Canvas { size: CANVAS, over_flash, ..Canvas::default() }, ..stage.frame() };
    let with = |edit: fn(&mut Settings), at, colour| {
        let image = draw_with(&frame, edit);
        check(&image, at, colour);
        check(&image, (2, 0), RED);
        assert_eq!(image.pixels[30 * 80 + 41][..3], GREEN);
    };
    // The edge halves a pixel.
    with(|settings| settings.msaa = true, (20, 0), [100, 0, 0]);
    with(|settings| settings.render_scale = 2.0, (20, 0), [100, 0, 0]);
    // At half scale, this pixel's middle is a quarter of the way from a red pixel of the world to a black one.
    with(|settings| settings.render_scale = 0.5, (19, 0), [150, 0, 0]);
    // A tangent of 2 halves all distances from the centre.
    with(|settings| settings.field_of_view = 126.87, (9, 0), RED);
    with(|settings| settings.field_of_view = 126.87, (11, 0), BLACK);
    check(&draw_with(&frame, |settings| settings.brightness = Some(0.2)), CENTRE, [157, 0, 0]);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_world_covers_the_layer_under_it_and_even_a_nearer_mesh_there() {
    // At twice the distance, the wall covers the middle half of the picture.
    let mut stage = Stage::default();
    stage.plain_wall(2.0 * ONE_TO_ONE, GREY, NONE);
    let tile = Tile { rect: Rect::new(0.0, 0.0, 80.0, 60.0), ..patch(1.0, 0.0) };
    let mesh =
        CanvasMesh { mesh: square("Morph", 0.0), camera: Camera::default(), clear_depth: false, rect: None };
    let under_world = vec![CanvasItem::Tile(tile), CanvasItem::Mesh(Box::new(mesh))];
    let frame = Frame { canvas: Canvas { size: CANVAS, under_world, ..Canvas::default() }, ..stage.frame() };
    for (hides_world, middle) in [(false, GREY), (true, PAINT)] {
        let image = draw(&Frame { hides_world, ..frame.clone() });
        check(&image, CENTRE, middle);
        check(&image, (30, 0), GREEN);
    }
}
