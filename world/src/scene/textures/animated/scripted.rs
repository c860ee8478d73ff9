//! What script has drawn on a `ScriptedTexture`.

use std::sync::Arc;

use glam::{IVec2, Vec2};

use super::{IndexedImage, wrap};
use crate::Rect;
use crate::scene::textures::{Texels, Texture};
use crate::stored::{Palette, TextureFormat};

/// What one `RenderTexture` event drew. The drawing starts from the texture's `SourceTexture`.
#[derive(Debug, Clone)]
pub struct ScriptedTextureDraws {
    /// The scripted texture's path, as its package spells it.
    pub texture: String,
    /// The tiles and glyphs, in the order in which they were drawn.
    pub tiles: Vec<ScriptedTile>,
}

/// One tile or glyph, which copies palette indices, unfiltered, from part of a paletted texture.
#[derive(Debug, Clone)]
pub struct ScriptedTile {
    /// The texture that is copied from.
    pub texture: Arc<Texture>,
    /// Where the copy goes, in texels of the scripted texture.
    pub rect: Rect,
    /// The part that is copied, in texels of `texture`.
    pub texels: Rect,
    /// Whether index 0 is skipped.
    pub masked: bool,
    /// If set, the palette entry nearest to this colour is drawn in place of the copied indices.
    pub colour: Option<[u8; 3]>,
}

impl ScriptedTextureDraws {
    pub(super) fn on(&self, base: &IndexedImage, palette: &Palette) -> IndexedImage {
        let mut image = base.clone();
        for tile in &self.tiles {
            tile.paint(&mut image, palette);
        }
        image
    }
}

impl ScriptedTile {
    fn paint(&self, image: &mut IndexedImage, palette: &Palette) {
        let Texels::Stored { mips, format: TextureFormat::Paletted, .. } =
            &*self.texture.frame_at(0.0).texels
        else {
            return;
        };
        let [width, height] = [mips[0].width, mips[0].height].map(|side| side as usize);
        let Some(kept) = self.rect.intersection(Rect { min: Vec2::ZERO, max: image.size().as_vec2() }) else {
            return;
        };
        let [min, max] = [kept.min, kept.max].map(|corner| corner.round().as_ivec2());
        let ink = self.colour.and_then(|colour| nearest(palette, colour));
        for at in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| IVec2::new(x, y))) {
            let share = (at.as_vec2() + 0.5 - self.rect.min) / self.rect.size();
            let from = (self.texels.min + share * self.texels.size()).floor().as_ivec2();
            let index = mips[0].data[wrap(from.y, height) * width + wrap(from.x, width)];
            if index != 0 || !self.masked {
                image.plot(at, ink.unwrap_or(index));
            }
        }
    }
}

/// Finds the palette entry nearest to a colour. Index 0 is never chosen, since it may be a hole.
fn nearest(palette: &Palette, colour: [u8; 3]) -> Option<u8> {
    let distance = |entry: &[u8; 4]| {
        entry.iter().zip(colour).map(|(&a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>()
    };
    palette
        .colours
        .iter()
        .zip(0..=255)
        .skip(1)
        .min_by_key(|(entry, _)| distance(entry))
        .map(|(_, index)| index)
}
