//! The natives of `Canvas`, and those that make fonts and textures for it.

use glam::{Vec2, Vec3};
use wandwork_package::Rotator;
use wandwork_package::portable::Float;
use wandwork_script::{Native, Obj, Out, Str, native};
use wandwork_world::{Camera, CanvasItem, CanvasMesh, Rect, Style, Tile};

use crate::canvas::{
    clip_rect, draw_clipped, draw_wrapped, make_asset, measure_line, measure_wrapped, origin, read_pair,
};
use crate::engine::Engine;
use crate::extract;
use crate::level::variables::{canvas, texture};
use crate::state::AssetRecipe;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("Canvas", "DrawTile", |engine: &mut Engine, this: Obj, texture: Obj, xl: f32, yl: f32, u: f32, v: f32, ul: f32, vl: f32| draw_tile(engine, this, texture, [xl, yl, u, v, ul, vl], false)),
    native!("Canvas", "DrawTileClipped", |engine: &mut Engine, this: Obj, texture: Obj, xl: f32, yl: f32, u: f32, v: f32, ul: f32, vl: f32| draw_tile(engine, this, texture, [xl, yl, u, v, ul, vl], true)),
    native!("Canvas", "DrawText", |engine: &mut Engine, this: Obj, text: Str, ends_row: Option<bool>| draw_wrapped(charged(engine, text), this, text, ends_row.unwrap_or(true))).costing(1000),
    native!("Canvas", "DrawTextClipped", |engine: &mut Engine, this: Obj, text: Str, has_hotkey: bool| draw_clipped(charged(engine, text), this, text, has_hotkey)).costing(1000),
    native!("Canvas", "StrLen", |engine: &mut Engine, this: Obj, text: Str, x: Out<f32>, y: Out<f32>| return_size(measure_wrapped(charged(engine, text), this, text), x, y)).costing(1000),
    native!("Canvas", "TextSize", |engine: &mut Engine, this: Obj, text: Str, x: Out<f32>, y: Out<f32>| return_size(measure_line(charged(engine, text), this, text), x, y)).costing(1000),
    native!("Canvas", "DrawActor", |engine: &mut Engine, _: Obj, actor: Obj, _: bool, clears_depth: bool| draw_actor(engine, actor, None, clears_depth)).costing(20_000),
    native!("Canvas", "DrawClippedActor", |engine: &mut Engine, _: Obj, actor: Obj, _: bool, width: i32, height: i32, x: i32, y: i32, clears_depth: bool| draw_actor(engine, actor, Some(pixel_rect([x, y, width, height])), clears_depth)).costing(20_000),
    native!("Canvas", "DrawPortal", draw_portal),
    native!("Canvas", "CreateFont", |engine: &mut Engine, _: Obj, _: u8, height: i32, is_bold: bool, is_italic: bool| make_asset(engine, AssetRecipe::Font { face: String::new(), height, is_bold, is_italic }).unwrap_or_default()).costing(20_000),
    // The canvas is scaled to the screen, so scripts need not scale.
    native!("Canvas", "GetDesktopDPI", || UNSCALED_DPI),
    native!("Console", "CreateNativeFont", |engine: &mut Engine, _: Obj, face: Str, height: i32| make_asset(engine, AssetRecipe::Font { face: engine.level.vm.text(face), height, is_bold: false, is_italic: false }).unwrap_or_default()).costing(20_000),
    native!("Actor", "CreateTextureFromBMP", create_texture_from_bmp).costing(500_000),
];

/// The dots per inch at which Windows scales nothing.
const UNSCALED_DPI: i32 = 96;
/// `DrawPortal`'s field of view, in degrees, if script gives none.
const DEFAULT_PORTAL_FOV: i32 = 90;

/// Counts the laying out of a text toward the runaway limit.
pub(super) fn charged(engine: &mut Engine, text: Str) -> &mut Engine {
    const WORK_PER_GLYPH: usize = 50;
    engine.level.vm.charge_for_text(text, WORK_PER_GLYPH);
    engine
}

fn return_size(size: Vec2, x: Out<f32>, y: Out<f32>) {
    x.set(size.x);
    y.set(size.y);
}

fn pixel_rect(sides: [i32; 4]) -> Rect {
    let [x, y, width, height] = sides.map(|side| side as f32);
    Rect::new(x, y, width, height)
}

/// Draws part of a texture at the cursor, moves `CurX` past it, and makes `CurYL` at least as tall as it.
fn draw_tile(
    engine: &mut Engine,
    this: Obj,
    picture: Obj,
    [width, height, u, v, u_size, v_size]: [f32; 6],
    is_clipped: bool,
) {
    let Some(texture) = engine.level.texture(picture) else { return };
    let cursor = crate::canvas::cursor(&engine.level, this);
    let spacing = read_pair(&engine.level, this, [canvas::SPACE_X, canvas::SPACE_Y]);
    if let Some(style) =
        Style::from_byte(engine.level.read(this, canvas::STYLE)).filter(|_| width > 0.0 && height > 0.0)
    {
        engine.level.vm.load(picture);
        let corner = origin(&engine.level, this) + cursor;
        let mut tile = Tile {
            texture,
            rect: Rect::new(corner.x, corner.y, width, height),
            texels: Rect::new(u, v, u_size, v_size),
            tint: crate::canvas::tint(&engine.level, this),
            style,
            smooth: !engine.level.read(this, canvas::NO_SMOOTH),
            masked: engine.level.read(picture, texture::MASKED),
        };
        if !is_clipped || tile.clip(clip_rect(&engine.level, this)) {
            engine.canvas.overlay.add(CanvasItem::Tile(tile));
        }
    }
    engine.level.write(this, canvas::CUR_X, cursor.x + width + spacing.x);
    let row_height = engine.level.read(this, canvas::CUR_YL).at_least(height + spacing.y);
    engine.level.write(this, canvas::CUR_YL, row_height);
}

fn draw_actor(engine: &mut Engine, actor: Obj, rect: Option<Rect>, clears_depth: bool) {
    let mut meshes = Vec::new();
    // The actor is usually hidden, and so nothing else has loaded its mesh or reported a fault in it.
    engine.level.mesh_of(actor);
    extract::add_mesh(&engine.level, engine.render_cache.get_mut(), actor, &mut meshes);
    for (index, mesh) in meshes.into_iter().enumerate() {
        let item =
            CanvasMesh { mesh, camera: engine.level.camera(), clear_depth: clears_depth && index == 0, rect };
        engine.canvas.overlay.add(CanvasItem::Mesh(Box::new(item)));
    }
}

#[allow(clippy::too_many_arguments, reason = "they are the script function's")]
fn draw_portal(
    engine: &mut Engine,
    _: Obj,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
    viewer: Obj,
    location: Vec3,
    rotation: Rotator,
    fov: Option<i32>,
) {
    let camera = Camera {
        location,
        rotation,
        fov: fov.unwrap_or(DEFAULT_PORTAL_FOV) as f32,
        shot: viewer.index() as u32,
    };
    engine.canvas.overlay.add(CanvasItem::Portal { camera, rect: pixel_rect([x, y, width, height]) });
}

/// Script's path is relative to `System`. It is only looked up in the install's own listing, so it cannot reach
/// another file.
fn create_texture_from_bmp(engine: &mut Engine, _: Obj, _: Str, path: Str) -> Obj {
    let path = engine.level.vm.text(path).replace('\\', "/").to_lowercase();
    let parts = path.split('/').filter(|part| !["", "."].contains(part)).collect::<Vec<_>>().join("/");
    let from_root = parts.strip_prefix("../").map_or_else(|| format!("system/{parts}"), str::to_owned);
    make_asset(engine, AssetRecipe::Bitmap(from_root)).unwrap_or_default()
}
