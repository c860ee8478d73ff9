//! Reads the glyphs of a `Font` object.

use std::rc::Rc;
use std::sync::Arc;

use wandwork_script::Obj;
use wandwork_world::Rect;
use wandwork_world::scene::Texture;
use wandwork_world::stored::{self, NativeData};

use crate::engine::Engine;
use crate::level::LevelState;
use crate::state::{Font, Glyph, Typeface};

/// Returns a font that script has made, or reads one from its package, once.
pub(crate) fn load_font(engine: &mut Engine, object: Obj) -> Option<Rc<Font>> {
    if !engine.canvas.made.fonts.contains_key(&object) {
        // A failure is not cached for an object that no package holds, because its handle may be reused.
        engine.level.vm.asset(object)?;
        let font = read_font(&mut engine.level, object).map(Rc::new);
        engine.canvas.made.fonts.insert(object, font);
    }
    engine.canvas.made.fonts[&object].clone()
}

fn read_font(level: &mut LevelState, object: Obj) -> Option<Font> {
    let package = level.vm.asset(object)?.package().clone();
    let font = match level.native_data(object)? {
        NativeData::Font(stored::Font { system: Some(system), .. }) => {
            return Some(Font::of(Typeface::new(&system.face, system.height, false, false)));
        }
        NativeData::Font(font) => font,
        NativeData::TextureFont(_, glyphs) => {
            let page = level.texture(object);
            let glyphs = (0..=u16::MAX)
                .zip(&glyphs)
                .filter_map(|(code, glyph)| Some((code, glyph_on_page(glyph, &page)?)));
            return Some(Font::Bitmap { glyphs: glyphs.collect(), is_remapped: false });
        }
        _ => return None,
    };
    let per_page = usize::try_from(font.glyphs_per_page).ok().filter(|&count| count > 0)?;
    let pages: Vec<_> = font
        .pages
        .iter()
        .map(|page| {
            let texture = level.vm.object_at(&package, page.texture);
            level.texture(texture)
        })
        .collect();
    let numbered = |number: u16| {
        let (page, index) = (usize::from(number) / per_page, usize::from(number) % per_page);
        glyph_on_page(font.pages.get(page)?.glyphs.get(index)?, &pages[page])
    };
    let pairs: Vec<[u16; 2]> = if font.is_remapped {
        font.remap.clone()
    } else {
        (0..=u16::MAX).take(per_page.saturating_mul(pages.len())).map(|code| [code; 2]).collect()
    };
    let glyphs = pairs.into_iter().filter_map(|[code, number]| Some((code, numbered(number)?)));
    Some(Font::Bitmap { glyphs: glyphs.collect(), is_remapped: font.is_remapped })
}

fn glyph_on_page(glyph: &stored::Glyph, page: &Option<Arc<Texture>>) -> Option<Glyph> {
    let texels = Rect::new(glyph.x as f32, glyph.y as f32, glyph.width as f32, glyph.height as f32);
    (glyph.width > 0).then(|| Glyph { page: page.clone(), texels, size: texels.size() })
}
