//! Fonts as BMFont text files, with a PNG file for each page.

use anyhow::{Result, bail};
use wandwork_compiler::formats::BitmapFont;
use wandwork_package::{ObjectFlags, ObjectRef};
use wandwork_world::stored::{Font, NativeData, SystemFont};

use super::assets::Object;
use super::{Unpacker, option};

impl Unpacker<'_> {
    /// If the object is a font, those of its pages that no other package can refer to.
    pub(super) fn private_pages(&self, object: &Object) -> Vec<ObjectRef> {
        let Some(NativeData::Font(font)) = &object.data else { return Vec::new() };
        let is_private = |index: usize| !self.package.exports()[index].flags.contains(ObjectFlags::PUBLIC);
        font.pages
            .iter()
            .map(|page| page.texture)
            .filter(|page| page.export().is_some_and(is_private))
            .collect()
    }

    pub(super) fn add_font(&mut self, object: &Object, font: &Font) -> Result<String> {
        let (name, names) = (object.asset.name(), object.names("NAME")?);
        if let Some(SystemFont { face, height }) = &font.system {
            let face = option("FONTNAME", face)?;
            return Ok(format!("new TrueTypeFontFactory {names} {face} HEIGHT={height} RENDERNATIVE=1"));
        }
        let (mut bitmap, mut largest, mut has_alpha) = (BitmapFont::from_stored(font), [0; 2], false);
        for (number, page) in font.pages.iter().enumerate().filter(|(_, page)| !page.texture.is_none()) {
            let page = self.decode(&self.install.resolve(self.package, page.texture)?)?;
            let Some(NativeData::Texture(texture)) = &page.data else { bail!("page {number} is no texture") };
            let png = self.picture(&page, texture)?;
            largest = [0, 1].map(|axis| png.size[axis].max(largest[axis]));
            has_alpha |= png.has_palette_alpha;
            let file = self.folder.add("Fonts", name, &format!("_{number}.png"), png.bytes);
            bitmap.pages.insert(number, file.trim_start_matches("Fonts/").to_owned());
        }
        if bitmap.pages.is_empty() {
            bail!("it has no pages");
        }
        let file = self.folder.add("Fonts", name, ".fnt", bitmap.write(name, largest).into_bytes());
        let alpha = if has_alpha { " PALETTEALPHA=On" } else { "" };
        Ok(format!(
            "FONT IMPORT {names} FILE={file}{alpha}{}",
            if font.is_remapped { " REMAP=On" } else { "" }
        ))
    }
}
