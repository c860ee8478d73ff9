//! Fonts: from a character to a rectangle of a texture.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;
use wandwork_script::Obj;
use wandwork_world::Rect;
use wandwork_world::scene::Texture;
use wandwork_world::stored::{self, NativeData};

use super::typeface::Typeface;
use crate::engine::Engine;

#[derive(Clone, Default)]
pub(crate) struct Glyph {
    /// With none it only takes room.
    pub(crate) page: Option<Arc<Texture>>,
    pub(crate) texels: Rect,
    /// In the canvas's pixels.
    pub(crate) size: Vec2,
}

pub(crate) enum Font {
    /// By character.
    Bitmap { glyphs: FxHashMap<u16, Glyph>, is_remapped: bool },
    /// Drawn from outlines, a page at a time.
    Outline(Typeface, RefCell<FxHashMap<u16, Vec<Glyph>>>),
}

impl Font {
    pub(super) fn of(typeface: Typeface) -> Self {
        Self::Outline(typeface, RefCell::default())
    }

    /// A character that it lacks has no size.
    pub(crate) fn glyph(&self, character: u16) -> Glyph {
        match self {
            Self::Bitmap { glyphs, is_remapped } => {
                let upper =
                    u8::try_from(character).map_or(character, |letter| letter.to_ascii_uppercase().into());
                let found = glyphs.get(&character).or_else(|| glyphs.get(&upper));
                found
                    .or_else(|| glyphs.get(&b' '.into()).filter(|_| *is_remapped))
                    .cloned()
                    .unwrap_or_default()
            }
            Self::Outline(typeface, pages) => {
                let (first, mut pages) = (character - character % Typeface::PAGE, pages.borrow_mut());
                pages.entry(first).or_insert_with(|| typeface.page(first))[usize::from(character - first)]
                    .clone()
            }
        }
    }
}

impl Engine {
    pub(crate) fn font(&mut self, object: Obj) -> Option<Rc<Font>> {
        if !self.made.fonts.contains_key(&object) {
            // The handle of an object that was made may be used again.
            self.vm.asset(object)?;
            let font = self.read_font(object).map(Rc::new);
            self.made.fonts.insert(object, font);
        }
        self.made.fonts[&object].clone()
    }

    fn read_font(&mut self, object: Obj) -> Option<Font> {
        let package = self.vm.asset(object)?.package().clone();
        let font = match self.native_data(object)? {
            NativeData::Font(stored::Font { system: Some(system), .. }) => {
                return Some(Font::of(Typeface::new(&system.face, system.height, false, false)));
            }
            NativeData::Font(font) => font,
            NativeData::TextureFont(_, glyphs) => {
                let page = self.texture(object);
                let glyphs = (0..=u16::MAX)
                    .zip(&glyphs)
                    .filter_map(|(code, glyph)| Some((code, placed(glyph, &page)?)));
                return Some(Font::Bitmap { glyphs: glyphs.collect(), is_remapped: false });
            }
            _ => return None,
        };
        let per_page = usize::try_from(font.glyphs_per_page).ok().filter(|&count| count > 0)?;
        let pages: Vec<_> = font
            .pages
            .iter()
            .map(|page| {
                let texture = self.vm.object_at(&package, page.texture);
                self.texture(texture)
            })
            .collect();
        let numbered = |number: u16| {
            let (page, index) = (usize::from(number) / per_page, usize::from(number) % per_page);
            placed(font.pages.get(page)?.glyphs.get(index)?, &pages[page])
        };
        let pairs: Vec<[u16; 2]> = match font.is_remapped {
            true => font.remap.clone(),
            false => {
                (0..=u16::MAX).take(per_page.saturating_mul(pages.len())).map(|code| [code; 2]).collect()
            }
        };
        let glyphs = pairs.into_iter().filter_map(|[code, number]| Some((code, numbered(number)?)));
        Some(Font::Bitmap { glyphs: glyphs.collect(), is_remapped: font.is_remapped })
    }
}

fn placed(glyph: &stored::Glyph, page: &Option<Arc<Texture>>) -> Option<Glyph> {
    let texels = Rect::new(glyph.x as f32, glyph.y as f32, glyph.width as f32, glyph.height as f32);
    (glyph.width > 0).then(|| Glyph { page: page.clone(), texels, size: texels.size() })
}
