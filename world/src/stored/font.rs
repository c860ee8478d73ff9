//! Fonts: rectangles on texture pages.

use wandwork_package::{Encoding, Malformed, ObjectRef, Reader, Stored, Terminated, Writer, record};

use super::{FIRST_HP1_VERSION, since, write_since};

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Font {
    pub pages: Vec<FontPage>,
    pub glyphs_per_page: i32,
    /// Pairs of a character and its glyph, from version 69.
    pub remap: Vec<[u16; 2]>,
    pub is_remapped: bool,
    /// In HP1, a font with no pages names one of the system's.
    pub system: Option<SystemFont>,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct SystemFont {
    pub face: String,
    pub height: i32,
}

record! {
    #[derive(Debug, Clone, PartialEq, Default)]
    pub struct FontPage {
        pub texture: ObjectRef,
        pub glyphs: Vec<Glyph>,
    }

    /// A character's rectangle on its page, in texels.
    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct Glyph {
        pub x: i32,
        pub y: i32,
        pub width: i32,
        pub height: i32,
    }
}

impl Stored for Font {
    fn read(reader: &mut Reader) -> Result<Self, Malformed> {
        let mut font = Self {
            pages: reader.read()?,
            glyphs_per_page: reader.read()?,
            remap: since(69, reader)?,
            is_remapped: since::<u32>(69, reader)? != 0,
            system: None,
        };
        let is_blank = font.pages.is_empty() && font.glyphs_per_page == 0;
        if is_blank && reader.version() >= FIRST_HP1_VERSION && !reader.rest().is_empty() {
            font.system = Some(SystemFont { face: Terminated::read(reader)?, height: reader.read()? });
        }
        Ok(font)
    }

    fn write(&self, writer: &mut Writer) {
        writer.write(&self.pages);
        writer.write(&self.glyphs_per_page);
        write_since(69, &self.remap, writer);
        write_since(69, &u32::from(self.is_remapped), writer);
        if let Some(SystemFont { face, height }) = &self.system {
            Terminated::write(face, writer);
            writer.write(height);
        }
    }
}
