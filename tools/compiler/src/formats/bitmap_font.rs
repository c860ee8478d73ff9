//! AngelCode's BMFont text format, `.fnt`: each character's rectangle on one of several pictures.

use std::collections::BTreeMap;

use wandwork_package::ObjectRef;
use wandwork_world::stored::{Font, FontPage, Glyph};

use super::{FormatError, bad};

const MAX_PAGES: usize = 4096;
/// A glyph's number has 16 bits.
const MAX_GLYPHS: usize = 1 << 16;

/// A font whose every character is a whole cell: its rectangle has no offset, and its width is its advance.
#[derive(Clone, Debug, Default)]
pub struct BitmapFont {
    /// Each page's file, by the page's number.
    pub pages: BTreeMap<usize, String>,
    pub(crate) characters: BTreeMap<u16, (usize, Glyph)>,
}

impl BitmapFont {
    pub(crate) fn read(text: &str) -> Result<Self, FormatError> {
        let mut font = Self::default();
        for (line, number) in text.lines().zip(1..) {
            font.read_line(line).map_err(|cause| FormatError(format!("line {number}: {cause}")))?;
        }
        match font.characters.iter().find(|(_, (page, _))| !font.pages.contains_key(page)) {
            Some((code, (page, _))) => bad(format!("character {code} is on page {page}, which has no file")),
            None => Ok(font),
        }
    }

    fn read_line(&mut self, line: &str) -> Result<(), FormatError> {
        let number = |key: &str| {
            let value = line.split_whitespace().find_map(|word| word.strip_prefix(key)?.strip_prefix('='));
            let value = value.and_then(|value| value.parse::<i32>().ok());
            value.map_or_else(|| bad(format!("expected `{key}=` and a number")), Ok)
        };
        match line.split_whitespace().next() {
            Some("page") => {
                let file = line.split_once("file=\"").and_then(|(_, rest)| rest.split('"').next());
                let (Some(file), id @ ..MAX_PAGES) = (file, number("id")? as usize) else {
                    return bad(format!("a page needs a quoted `file=` and an id under {MAX_PAGES}"));
                };
                self.pages.insert(id, file.to_owned());
            }
            Some("char") => {
                let (x, y, width, height) = (number("x")?, number("y")?, number("width")?, number("height")?);
                if [number("xoffset")?, number("yoffset")?, number("xadvance")?] != [0, 0, width] {
                    return bad(
                        "a character must be a whole cell, with no offset and its width as its advance",
                    );
                }
                let Ok(code) = number("id")?.try_into() else { return bad("a character's id has 16 bits") };
                self.characters.insert(code, (number("page")? as usize, Glyph { x, y, width, height }));
            }
            _ => {}
        }
        Ok(())
    }

    /// The file's text. `page_size` is the width and height of the largest page.
    pub fn write(&self, face: &str, [page_width, page_height]: [i32; 2]) -> String {
        let line = self.characters.values().map(|(_, glyph)| glyph.height).max().unwrap_or(0);
        let mut text = format!(
            "info face=\"{face}\" size={line} unicode=1\n\
             common lineHeight={line} base={line} scaleW={page_width} scaleH={page_height} pages={}\n",
            self.pages.len()
        );
        text.extend(self.pages.iter().map(|(id, file)| format!("page id={id} file=\"{file}\"\n")));
        text += &format!("chars count={}\n", self.characters.len());
        for (code, (page, Glyph { x, y, width, height })) in &self.characters {
            text += &format!(
                "char id={code} x={x} y={y} width={width} height={height} xoffset=0 yoffset=0 \
                 xadvance={width} page={page} chnl=15\n"
            );
        }
        text
    }

    /// The characters of a stored font. The caller names the pages' files.
    pub fn from_stored(font: &Font) -> Self {
        let per_page = font.glyphs_per_page.max(1) as usize;
        let character = |[code, number]: [u16; 2]| {
            let (index, place) = (usize::from(number) / per_page, usize::from(number) % per_page);
            let page = font.pages.get(index).filter(|page| !page.texture.is_none())?;
            Some((code, (index, *page.glyphs.get(place).filter(|glyph| glyph.width > 0)?)))
        };
        let characters = if font.is_remapped {
            font.remap.iter().copied().filter_map(character).collect()
        } else {
            (0..=u16::MAX).map(|code| [code; 2]).filter_map(character).collect()
        };
        Self { pages: BTreeMap::new(), characters }
    }

    /// Lays the characters out on pages with these textures. A table of characters is added if it is asked for,
    /// or if a character's page does not follow from its code.
    pub(crate) fn to_stored(
        &self,
        textures: &BTreeMap<usize, ObjectRef>,
        wants_table: bool,
    ) -> Result<Font, FormatError> {
        let count = textures.keys().next_back().map_or(0, |last| last + 1);
        let mut on_page = vec![Vec::new(); count];
        for (&code, &(page, glyph)) in &self.characters {
            on_page[page].push((code, glyph));
        }
        let fits = |&size: &usize| self.characters.iter().all(|(&code, c)| usize::from(code) / size == c.0);
        let direct = (0..=8).rev().map(|bits| 1 << bits).find(fits).filter(|_| !wants_table);
        let fullest = on_page.iter().map(Vec::len).max().unwrap_or(0);
        let per_page = direct.unwrap_or(fullest.next_power_of_two());
        if per_page * count > MAX_GLYPHS {
            return bad(format!("{count} pages of {per_page} characters are more than a font holds"));
        }
        let mut font =
            Font { glyphs_per_page: per_page as i32, is_remapped: direct.is_none(), ..Font::default() };
        for (page, characters) in on_page.into_iter().enumerate() {
            let mut glyphs = vec![Glyph::default(); per_page];
            for (place, (code, glyph)) in characters.into_iter().enumerate() {
                if font.is_remapped {
                    glyphs[place] = glyph;
                    font.remap.push([code, (page * per_page + place) as u16]);
                } else {
                    glyphs[usize::from(code) % per_page] = glyph;
                }
            }
            font.pages.push(FontPage { texture: textures.get(&page).copied().unwrap_or_default(), glyphs });
        }
        Ok(font)
    }
}
