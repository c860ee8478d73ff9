//! Packs the pictures of characters onto one page.

use wandwork_world::stored::{Glyph, Image};

use super::texture::{MAX_SIDE, check_pixel_count};
use crate::error::Outcome;

/// A page has one glyph for each character of Latin-1.
pub(super) const GLYPHS: usize = 256;
const MIN_PAGE_WIDTH: u32 = 256;
const MAX_GLYPH_SIDE: u32 = 255;

/// Returns the page, and where each character lies on it. A transparent texel separates them, so that none
/// bleeds into another.
pub(super) fn pack(characters: &[(char, Image)]) -> Outcome<(Image, Vec<Glyph>)> {
    let widest = characters.iter().map(|(_, image)| image.width.min(MAX_GLYPH_SIDE) + 1).max().unwrap_or(1);
    let width = (widest * GLYPHS.isqrt() as u32).next_power_of_two().clamp(MIN_PAGE_WIDTH, MAX_SIDE);
    let (mut glyphs, mut pixels) = (vec![None; GLYPHS], Vec::new());
    let (mut x, mut y, mut bottom) = (0, 0, 0);
    for (character, image) in characters {
        let slot = glyphs.get_mut(*character as usize).filter(|slot| slot.is_none());
        let slot = slot.ok_or_else(|| format!("{character:?} is not in Latin-1, or is given twice"))?;
        check_pixel_count(image)?;
        if image.width.max(image.height) > MAX_GLYPH_SIDE {
            return Err(format!("{character:?} is over {MAX_GLYPH_SIDE} texels a side").into());
        }
        if x + image.width > width {
            x = 0;
            y = bottom + 1;
        }
        bottom = bottom.max(y + image.height);
        pixels.resize((width * bottom) as usize, [0; 4]);
        for (row, texels) in (y..).zip(image.pixels.chunks(image.width.max(1) as usize)) {
            pixels[(row * width + x) as usize..][..texels.len()].copy_from_slice(texels);
        }
        *slot =
            Some(Glyph { x: x as i32, y: y as i32, width: image.width as i32, height: image.height as i32 });
        x += image.width + 1;
    }
    let height = bottom.next_power_of_two();
    pixels.resize((width * height) as usize, [0; 4]);
    Ok((Image { width, height, pixels }, glyphs.into_iter().map(Option::unwrap_or_default).collect()))
}
