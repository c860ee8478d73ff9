//! Scripted textures: the event in which an actor paints one, and the natives that it paints with.

use glam::Vec2;
use wandwork_script::{Native, Obj, Out, Str, native};
use wandwork_world::Rect;
use wandwork_world::scene::{Painting, Stroke};

use crate::engine::Engine;
use crate::events;
use crate::variables::scripted_texture;

/// On one texture in one tick.
const MOST_STROKES: usize = 4096;

#[rustfmt::skip]
pub(crate) const NATIVES: &[Native<Engine>] = &[
    native!("ScriptedTexture", "DrawTile", |engine: &mut Engine, this: Obj, x: f32, y: f32, width: f32, height: f32, u: f32, v: f32, across: f32, down: f32, picture: Obj, masked: bool| engine.paint_tile(this, picture, [Rect::new(x, y, width, height), Rect::new(u, v, across, down)], masked)),
    native!("ScriptedTexture", "DrawText", |engine: &mut Engine, this: Obj, x: f32, y: f32, text: Str, font: Obj| _ = engine.paint_text(this, Vec2::new(x, y), text, font, None)),
    native!("ScriptedTexture", "DrawColoredText", |engine: &mut Engine, this: Obj, x: f32, y: f32, text: Str, font: Obj, ink: [u8; 4]| _ = engine.paint_text(this, Vec2::new(x, y), text, font, ink.first_chunk().copied())),
    native!("ScriptedTexture", "ReplaceTexture", replace_texture),
    native!("ScriptedTexture", "TextSize", text_size),
];

#[derive(Default)]
pub(super) struct Paintings {
    textures: Vec<Obj>,
    /// The whole second of level time in which they were last looked for.
    found_in: Option<u64>,
    /// The one whose `RenderTexture` is running. Its painting is the last.
    current: Obj,
    pub(super) done: Vec<Painting>,
}

impl Engine {
    /// Retail raises the event when the texture is seen. Here it is always raised, so that no screen changes a run.
    pub(super) fn paint_textures(&mut self) {
        let (class, second) = (self.variables.scripted_texture.class, self.clock.seconds as u64);
        let paintings = &mut self.map.drawing.paintings;
        paintings.done.clear();
        if paintings.found_in.replace(second) != Some(second) {
            paintings.textures = self.vm.stored_objects_of(class).collect();
        }
        for texture in paintings.textures.clone() {
            let painter = self.read(texture, scripted_texture::PAINTER);
            if let Some(asset) = self.is_alive(painter).then(|| self.vm.asset(texture)).flatten() {
                let paintings = &mut self.map.drawing.paintings;
                paintings.done.push(Painting { texture: asset.path(), strokes: Vec::new() });
                paintings.current = texture;
                self.send(painter, events::RENDER_TEXTURE, (texture,));
                self.map.drawing.paintings.current = Obj::NONE;
            }
        }
    }

    fn add_stroke(&mut self, texture: Obj, stroke: Option<Stroke>) {
        let Paintings { current, done, .. } = &mut self.map.drawing.paintings;
        if let Some(painting) = done
            .last_mut()
            .filter(|last| *current == texture && !texture.is_none() && last.strokes.len() < MOST_STROKES)
        {
            painting.strokes.extend(stroke);
        }
    }

    fn paint_tile(&mut self, this: Obj, picture: Obj, [rect, texels]: [Rect; 2], masked: bool) {
        let stroke =
            self.texture(picture).map(|texture| Stroke { texture, rect, texels, masked, colour: None });
        self.add_stroke(this, stroke);
    }

    /// Returns the text's size. With no texture it only measures.
    fn paint_text(&mut self, this: Obj, start: Vec2, text: Str, font: Obj, colour: Option<[u8; 3]>) -> Vec2 {
        let (Some(font), mut size) = (self.font(font), Vec2::ZERO) else { return Vec2::ZERO };
        for glyph in self.vm.text(text).encode_utf16().map(|character| font.glyph(character)) {
            let rect = Rect::new(start.x + size.x, start.y, glyph.size.x, glyph.size.y);
            self.add_stroke(
                this,
                glyph.page.map(|texture| Stroke {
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
}

fn replace_texture(engine: &mut Engine, this: Obj, picture: Obj) {
    if let [Some(own), Some(new)] = [this, picture].map(|texture| engine.texture(texture)) {
        engine.paint_tile(
            this,
            picture,
            [own, new].map(|texture| Rect { min: Vec2::ZERO, max: texture.size() }),
            false,
        );
    }
}

fn text_size(engine: &mut Engine, _: Obj, text: Str, width: Out<f32>, height: Out<f32>, font: Obj) {
    let size = engine.paint_text(Obj::NONE, Vec2::ZERO, text, font, None);
    width.set(size.x);
    height.set(size.y);
}
