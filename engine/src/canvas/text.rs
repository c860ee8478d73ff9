//! Measures, wraps and draws text. Scripts fit a caption by measuring it and then draw it, so both must wrap alike.

use std::rc::Rc;

use glam::Vec2;
use wandwork_package::portable::Float;
use wandwork_script::{Obj, Str};
use wandwork_world::{CanvasItem, Rect, Style, Tile};

use super::{clip_rect, cursor, fonts, origin, read_pair};
use crate::engine::Engine;
use crate::level::LevelState;
use crate::level::variables::canvas;
use crate::state::Font;

const SPACE: u16 = b' ' as u16;
const NEWLINE: u16 = b'\n' as u16;
const HOT_KEY: u16 = b'&' as u16;

/// A font with the canvas's spacing.
struct Pen {
    font: Rc<Font>,
    spacing: Vec2,
}

impl Pen {
    fn advance(&self, character: u16) -> f32 {
        self.font.glyph(character).size.x + self.spacing.x
    }

    /// The size of one line. An empty line is as tall as a capital letter.
    fn measure(&self, line: &[u16]) -> Vec2 {
        let glyphs = line.iter().map(|&character| self.font.glyph(character).size);
        let size = glyphs.fold(Vec2::ZERO, |size, glyph| {
            Vec2::new(size.x + glyph.x + self.spacing.x, size.y.at_least(glyph.y))
        });
        Vec2::new(
            size.x,
            if line.is_empty() { self.font.glyph(b'A'.into()).size.y } else { size.y } + self.spacing.y,
        )
    }

    /// Breaks at newlines, and at the last space that fits. A word wider than the room is cut.
    fn wrap<'a>(&self, text: &'a [u16], room: f32) -> Vec<&'a [u16]> {
        let mut lines = Vec::new();
        for mut rest in text.split(|&character| character == NEWLINE) {
            loop {
                let mut width = 0.0;
                let overflow = rest.iter().position(|&character| {
                    width += self.advance(character);
                    width > room
                });
                let Some(overflow) = overflow else { break };
                let end = rest[..=overflow]
                    .iter()
                    .rposition(|&character| character == SPACE)
                    .filter(|&end| end > 0);
                let (line, after) = rest.split_at(end.unwrap_or(overflow.max(1)));
                let spaces = after.iter().take_while(|&&character| character == SPACE).count();
                if spaces == after.len() {
                    rest = line;
                    break;
                }
                lines.push(line);
                rest = &after[spaces..];
            }
            lines.push(rest);
        }
        lines
    }
}

/// The canvas's pen and the text's characters, or `None` if there is no font or no text.
fn pen_for(engine: &mut Engine, canvas: Obj, text: Str) -> Option<(Pen, Vec<u16>)> {
    let text: Vec<u16> = engine.level.vm.text(text).encode_utf16().collect();
    let font =
        fonts::load_font(engine, engine.level.read(canvas, canvas::FONT)).filter(|_| !text.is_empty())?;
    Some((Pen { font, spacing: read_pair(&engine.level, canvas, [canvas::SPACE_X, canvas::SPACE_Y]) }, text))
}

/// The width at which text wraps.
fn room_left(level: &LevelState, canvas: Obj) -> f32 {
    let is_from_zero = level.read(canvas, canvas::CENTER) && level.vm.dialect().centres_on_cursor;
    level.read(canvas, canvas::CLIP_X) - if is_from_zero { 0.0 } else { level.read(canvas, canvas::CUR_X) }
}

/// Script's `TextSize`.
pub(crate) fn measure_line(engine: &mut Engine, canvas: Obj, text: Str) -> Vec2 {
    pen_for(engine, canvas, text).map_or(Vec2::ZERO, |(pen, text)| pen.measure(&text))
}

/// Script's `StrLen`.
pub(crate) fn measure_wrapped(engine: &mut Engine, canvas: Obj, text: Str) -> Vec2 {
    let Some((pen, text)) = pen_for(engine, canvas, text) else { return Vec2::ZERO };
    pen.wrap(&text, room_left(&engine.level, canvas))
        .into_iter()
        .map(|line| pen.measure(line))
        .fold(Vec2::ZERO, stack)
}

/// Script's `DrawText`. It leaves the cursor after the text, or with `ends_row` at the start of the next row.
pub(crate) fn draw_wrapped(engine: &mut Engine, canvas: Obj, text: Str, ends_row: bool) {
    let Some((pen, text)) = pen_for(engine, canvas, text) else { return };
    let cursor = cursor(&engine.level, canvas);
    let room = room_left(&engine.level, canvas);
    let mut size = Vec2::ZERO;
    for line in pen.wrap(&text, room) {
        let own = pen.measure(line);
        let indent =
            match (engine.level.read(canvas, canvas::CENTER), engine.level.vm.dialect().centres_on_cursor) {
                (false, _) => 0.0,
                (true, true) => -(own.x / 2.0).floor(),
                (true, false) => ((room - own.x) / 2.0).floor(),
            };
        draw_line(engine, canvas, &pen, line, cursor + Vec2::new(indent, size.y), None);
        size = stack(size, own);
    }
    let row = engine.level.read(canvas, canvas::CUR_YL).at_least(size.y);
    engine.level.write(canvas, canvas::CUR_X, if ends_row { 0.0 } else { cursor.x + size.x });
    engine.level.write(canvas, canvas::CUR_Y, cursor.y + if ends_row { row } else { 0.0 });
    engine.level.write(canvas, canvas::CUR_YL, if ends_row { 0.0 } else { row });
}

/// Script's `DrawTextClipped`, which does not wrap or move the cursor. With `has_hot_key`, `&x` is an underlined x
/// and `&&` is an ampersand.
pub(crate) fn draw_clipped(engine: &mut Engine, canvas: Obj, text: Str, has_hot_key: bool) {
    let Some((pen, text)) = pen_for(engine, canvas, text) else { return };
    let mut at = cursor(&engine.level, canvas);
    let clip = Some(clip_rect(&engine.level, canvas));
    let mut characters = text.into_iter();
    while let Some(mut character) = characters.next() {
        if has_hot_key && character == HOT_KEY {
            let Some(marked) = characters.next() else { break };
            if marked != HOT_KEY {
                draw_line(engine, canvas, &pen, &[b'_'.into()], at, clip);
            }
            character = marked;
        }
        draw_line(engine, canvas, &pen, &[character], at, clip);
        at.x += pen.advance(character);
    }
}

fn draw_line(engine: &mut Engine, canvas: Obj, pen: &Pen, line: &[u16], start: Vec2, clip: Option<Rect>) {
    let is_outline = matches!(*pen.font, Font::Outline(..));
    let Some(style) =
        Style::from_byte(engine.level.read(canvas, canvas::STYLE)).or(is_outline.then_some(Style::Normal))
    else {
        return;
    };
    let mut min = (origin(&engine.level, canvas) + start).floor();
    let tint = super::tint(&engine.level, canvas);
    for &character in line {
        let glyph = pen.font.glyph(character);
        if let Some(texture) = glyph.page.filter(|_| character != SPACE) {
            let (rect, texels) = (Rect { min, max: min + glyph.size }, glyph.texels);
            let style = if is_outline { Style::Normal } else { style };
            let mut tile = Tile { texture, rect, texels, tint, style, smooth: is_outline, masked: true };
            if clip.is_none_or(|clip| tile.clip(clip)) {
                engine.canvas.overlay.add(CanvasItem::Tile(tile));
            }
        }
        min.x += glyph.size.x + pen.spacing.x;
    }
}

/// The size of a block of text after one more line is put below it.
fn stack(above: Vec2, line: Vec2) -> Vec2 {
    Vec2::new(above.x.at_least(line.x), above.y + line.y)
}
