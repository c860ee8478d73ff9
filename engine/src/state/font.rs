//! Fonts: from a character to a rectangle of a texture.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::typeface::{Glyph, Typeface};

pub(crate) enum Font {
    /// A font that is stored in a package, with its glyphs by character.
    Bitmap { glyphs: FxHashMap<u16, Glyph>, is_remapped: bool },
    /// A font that is drawn from outlines, with the pages that have been drawn so far, by their first character.
    Outline(Typeface, RefCell<FxHashMap<u16, Vec<Glyph>>>),
}

impl Font {
    pub(crate) fn of(typeface: Typeface) -> Self {
        Self::Outline(typeface, RefCell::default())
    }

    /// Finds a character's glyph. A stored font falls back on the capital letter, and a remapped font then on the
    /// space. A character that is still missing has no size.
    pub(crate) fn glyph(&self, character: u16) -> Glyph {
        match self {
            Self::Bitmap { glyphs, is_remapped } => {
                let upper =
                    u8::try_from(character).map_or(character, |letter| letter.to_ascii_uppercase().into());
                // Today's editors save curly quotes and the like under numbers that the games' fonts do not have.
                let western = || char::from_u32(character.into()).and_then(wandwork_package::western_code);
                let found = glyphs
                    .get(&character)
                    .or_else(|| glyphs.get(&upper))
                    .or_else(|| glyphs.get(&western()?.into()));
                found
                    .or_else(|| glyphs.get(&b' '.into()).filter(|_| *is_remapped))
                    .cloned()
                    .unwrap_or_default()
            }
            Self::Outline(typeface, pages) => {
                let first = character - character % Typeface::PAGE;
                let mut pages = pages.borrow_mut();
                pages.entry(first).or_insert_with(|| typeface.page(first))[usize::from(character - first)]
                    .clone()
            }
        }
    }
}
