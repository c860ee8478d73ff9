//! The natives with which an actor paints a `ScriptedTexture`.

use glam::Vec2;
use wandwork_package::portable::Float;
use wandwork_script::{Native, Obj, Out, Str, native};
use wandwork_world::Rect;
use wandwork_world::scene::ScriptedTile;

use crate::canvas;
use crate::engine::Engine;
use crate::level::{LevelState, ScriptedTextures};

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("ScriptedTexture", "DrawTile", |engine: &mut Engine, this: Obj, x: f32, y: f32, width: f32, height: f32, u: f32, v: f32, u_size: f32, v_size: f32, picture: Obj, masked: bool| paint_tile(&mut engine.level, this, picture, [Rect::new(x, y, width, height), Rect::new(u, v, u_size, v_size)], masked)),
    native!("ScriptedTexture", "DrawText", |engine: &mut Engine, this: Obj, x: f32, y: f32, text: Str, font: Obj| _ = paint_text(engine, this, Vec2::new(x, y), text, font, None)),
    native!("ScriptedTexture", "DrawColoredText", |engine: &mut Engine, this: Obj, x: f32, y: f32, text: Str, font: Obj, ink: [u8; 4]| _ = paint_text(engine, this, Vec2::new(x, y), text, font, ink.first_chunk().copied())),
    native!("ScriptedTexture", "ReplaceTexture", replace_texture),
    native!("ScriptedTexture", "TextSize", text_size),
];

/// The most tiles that script may paint on one texture in one tick. The limit is our choice.
const MAX_TILES: usize = 4096;

/// Adds a tile to the texture, provided that its `RenderTexture` event is running.
fn add_tile(level: &mut LevelState, texture: Obj, tile: Option<ScriptedTile>) {
    let ScriptedTextures { current, done, .. } = &mut level.drawing.paintings;
    if let Some(painting) = done
        .last_mut()
        .filter(|last| *current == texture && !texture.is_none() && last.tiles.len() < MAX_TILES)
    {
        painting.tiles.extend(tile);
    }
}

fn paint_tile(level: &mut LevelState, this: Obj, picture: Obj, [rect, texels]: [Rect; 2], masked: bool) {
    let tile =
        level.texture(picture).map(|texture| ScriptedTile { texture, rect, texels, masked, colour: None });
    add_tile(level, this, tile);
}

/// Paints one line of text and returns its size. If `this` is None, it only measures.
fn paint_text(
    engine: &mut Engine,
    this: Obj,
    start: Vec2,
    text: Str,
    font: Obj,
    colour: Option<[u8; 3]>,
) -> Vec2 {
    let Some(font) = canvas::load_font(super::canvas::charged(engine, text), font) else { return Vec2::ZERO };
    let mut size = Vec2::ZERO;
    for glyph in engine.level.vm.text(text).encode_utf16().map(|character| font.glyph(character)) {
        let rect = Rect::new(start.x + size.x, start.y, glyph.size.x, glyph.size.y);
        let tile = glyph.page.map(|texture| ScriptedTile {
            texture,
            rect,
            texels: glyph.texels,
            masked: true,
            colour,
        });
        add_tile(&mut engine.level, this, tile);
        size = Vec2::new(size.x + glyph.size.x, size.y.at_least(glyph.size.y));
    }
    size
}

fn replace_texture(engine: &mut Engine, this: Obj, picture: Obj) {
    if let [Some(own), Some(new)] = [this, picture].map(|texture| engine.level.texture(texture)) {
        let rects = [own, new].map(|texture| Rect { min: Vec2::ZERO, max: texture.size() });
        paint_tile(&mut engine.level, this, picture, rects, false);
    }
}

fn text_size(engine: &mut Engine, _: Obj, text: Str, width: Out<f32>, height: Out<f32>, font: Obj) {
    let size = paint_text(engine, Obj::NONE, Vec2::ZERO, text, font, None);
    width.set(size.x);
    height.set(size.y);
}
