//! The natives with which an actor paints a `ScriptedTexture`.

use glam::Vec2;
use wandwork_script::{Native, Obj, Out, Str, native};
use wandwork_world::Rect;
use wandwork_world::scene::ScriptedTile;

use crate::canvas;
use crate::engine::Engine;
use crate::level::{LevelState, ScriptedTextures};

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("ScriptedTexture", "DrawTile", |engine: &mut Engine, this: Obj, x: f32, y: f32, width: f32, height: f32, u: f32, v: f32, across: f32, down: f32, picture: Obj, masked: bool| paint_tile(&mut engine.level, this, picture, [Rect::new(x, y, width, height), Rect::new(u, v, across, down)], masked)),
    native!("ScriptedTexture", "DrawText", |engine: &mut Engine, this: Obj, x: f32, y: f32, text: Str, font: Obj| _ = paint_text(engine, this, Vec2::new(x, y), text, font, None)),
    native!("ScriptedTexture", "DrawColoredText", |engine: &mut Engine, this: Obj, x: f32, y: f32, text: Str, font: Obj, ink: [u8; 4]| _ = paint_text(engine, this, Vec2::new(x, y), text, font, ink.first_chunk().copied())),
    native!("ScriptedTexture", "ReplaceTexture", replace_texture),
    native!("ScriptedTexture", "TextSize", text_size),
];

/// On one texture in one tick.
const MOST_STROKES: usize = 4096;

fn add_stroke(level: &mut LevelState, texture: Obj, stroke: Option<ScriptedTile>) {
    let ScriptedTextures { current, done, .. } = &mut level.drawing.paintings;
    if let Some(painting) = done
        .last_mut()
        .filter(|last| *current == texture && !texture.is_none() && last.tiles.len() < MOST_STROKES)
    {
        painting.tiles.extend(stroke);
    }
}

fn paint_tile(level: &mut LevelState, this: Obj, picture: Obj, [rect, texels]: [Rect; 2], masked: bool) {
    let stroke =
        level.texture(picture).map(|texture| ScriptedTile { texture, rect, texels, masked, colour: None });
    add_stroke(level, this, stroke);
}

/// Returns the text's size. With no texture it only measures.
fn paint_text(
    engine: &mut Engine,
    this: Obj,
    start: Vec2,
    text: Str,
    font: Obj,
    colour: Option<[u8; 3]>,
) -> Vec2 {
    let (Some(font), mut size) = (canvas::load_font(engine, font), Vec2::ZERO) else { return Vec2::ZERO };
    for glyph in engine.level.vm.text(text).encode_utf16().map(|character| font.glyph(character)) {
        let rect = Rect::new(start.x + size.x, start.y, glyph.size.x, glyph.size.y);
        add_stroke(
            &mut engine.level,
            this,
            glyph.page.map(|texture| ScriptedTile {
                texture,
                rect,
                texels: glyph.texels,
                masked: true,
                colour,
            }),
        );
        size = Vec2::new(size.x + glyph.size.x, size.y.max(glyph.size.y));
    }
    size
}

fn replace_texture(engine: &mut Engine, this: Obj, picture: Obj) {
    if let [Some(own), Some(new)] = [this, picture].map(|texture| engine.level.texture(texture)) {
        paint_tile(
            &mut engine.level,
            this,
            picture,
            [own, new].map(|texture| Rect { min: Vec2::ZERO, max: texture.size() }),
            false,
        );
    }
}

fn text_size(engine: &mut Engine, _: Obj, text: Str, width: Out<f32>, height: Out<f32>, font: Obj) {
    let size = paint_text(engine, Obj::NONE, Vec2::ZERO, text, font, None);
    width.set(size.x);
    height.set(size.y);
}
