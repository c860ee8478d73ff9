//! The game's fonts. A glyph is drawn masked, so each letter fades into a dark rim of its own.

mod strokes;

use glam::{Vec2, Vec3, vec2};
use wandwork_builder::{Assets, Error};
use wandwork_world::stored::Image;

use self::strokes::{Pieces, TOP};
use super::canvas::{distance_to_line, picture, ramp};

pub(crate) const PACKAGE: &str = "Lettering";
/// Each font's name, the pixels in a step of the alphabet's grid, and the pen's width in pixels.
const FONTS: [(&str, f32, f32); 3] = [("Small", 1.15, 1.4), ("Body", 1.5, 1.9), ("Heading", 3.2, 4.2)];
const RIM: f32 = 1.1;
const SHADES: f32 = 15.0;

fn glyph(pieces: &Pieces, step: f32, pen: f32) -> Image {
    let margin = (pen / 2.0 + RIM).floor() + 0.5;
    let size = (vec2(strokes::width(pieces).max(0.0), TOP) * step + 2.0 * margin).round();
    let in_pixels = |point: Vec2| vec2(point.x, TOP - point.y) * step + margin;
    let pieces: Pieces = pieces.iter().map(|ends| ends.map(in_pixels)).collect();
    picture(size.x as u32, size.y as u32, |at| {
        let distance = |&[from, to]: &[Vec2; 2]| {
            if from == to { at.distance(from) - 0.3 } else { distance_to_line(at, from, to) }
        };
        let outside = pieces.iter().map(distance).fold(f32::MAX, f32::min) - pen / 2.0;
        let ink = (ramp(0.6, -0.4, outside) * SHADES).round() / SHADES;
        (outside < RIM).then(|| Vec3::splat(24.0 + 231.0 * ink))
    })
}

/// The bytes of the package.
pub(crate) fn package() -> Result<Vec<u8>, Error> {
    let (mut assets, alphabet) = (Assets::new(PACKAGE), strokes::alphabet());
    for (name, step, pen) in FONTS {
        let mut glyphs: Vec<_> =
            alphabet.iter().map(|(letter, ink)| (*letter, glyph(ink, step, pen))).collect();
        let blank = picture((4.5 * step) as u32, glyphs[0].1.height, |_| None);
        glyphs.extend([' ', '\u{a0}'].map(|space| (space, blank.clone())));
        assets.font(name, &glyphs)?;
    }
    Ok(assets.finish())
}

#[cfg(test)]
pub(crate) fn has_glyph(character: char) -> bool {
    " \u{a0}".contains(character) || strokes::alphabet().iter().any(|(known, _)| *known == character)
}
