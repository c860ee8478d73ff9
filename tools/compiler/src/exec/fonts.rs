//! `#exec FONT IMPORT` and `#exec new TrueTypeFontFactory`.

use std::collections::BTreeMap;

use wandwork_package::decode_text;
use wandwork_world::stored::{Font, Glyph, NativeData, SystemFont};

use super::line::Line;
use super::objects::Data;
use super::picture::{Sheet, Texels};
use super::textures::{add_page, keeps_alpha};
use super::{Importer, Outcome, name_or_stem};
use crate::formats::BitmapFont;

const FONT: (&str, &str) = ("Engine", "Font");
/// The upper half of code page 850, with a `?` for each character that Latin-1 lacks. The cells of Unreal
/// Tournament's own fonts follow this order after ASCII.
const UPPER_CELLS: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×?áíóúñÑªº¿®¬½¼¡«»?????ÁÂÀ©????¢¥?\
                           ??????ãÃ???????¤ðÐÊËÈ?ÍÎÏ????¦Ì?ÓßÔÒõÕµþÞÚÛÙýÝ¯´\u{ad}±?¾¶§÷¸°¨·¹³²?\u{a0}";

pub(super) fn import(importer: &mut Importer, line: &Line) -> Outcome<()> {
    let (file, keeps_alpha) = (line.file("FILE")?, keeps_alpha(line)?);
    let mut pictures = BTreeMap::new();
    let font = importer.read(&file, |importer, bytes| {
        if !file.to_ascii_lowercase().ends_with(".fnt") {
            let mut sheet = Sheet::decode(&bytes)?;
            let font = cut_cells(&mut sheet)?;
            pictures.insert(0, sheet.into_picture(true, keeps_alpha)?);
            return Ok(font);
        }
        let font = BitmapFont::read(&decode_text(&bytes))?;
        if font.pages.is_empty() {
            return Err("not a BMFont text file with a page".into());
        }
        let folder = &file[..file.rfind('/').map_or(0, |at| at + 1)];
        for (&number, page) in &font.pages {
            let decode =
                |_: &mut Importer, bytes: Vec<u8>| Sheet::decode(&bytes)?.into_picture(true, keeps_alpha);
            pictures.insert(number, importer.read(&format!("{folder}{page}"), decode)?);
        }
        Ok(font)
    })?;
    let index = importer.add_asset(line, FONT, name_or_stem(line, &file)?, Data::None)?;
    let export = importer.imported.objects[index].export;
    let add = |(number, picture)| (number, add_page(importer, export, number, picture));
    let pages = pictures.into_iter().map(add).collect();
    let stored = font.to_stored(&pages, line.switch("REMAP")?.unwrap_or(false))?;
    importer.imported.objects[index].data = Data::Native(NativeData::Font(stored));
    Ok(())
}

/// Finds the characters of a picture in which lines of the top left texel's colour box each one in, and rubs the
/// lines out. The cells run in rows, from the space on.
fn cut_cells(sheet: &mut Sheet) -> Outcome<BitmapFont> {
    let [width, height] = sheet.size.map(|side| side as usize);
    let Texels::Indexed(indices, _) = &mut sheet.texels else {
        return Err("a font's picture needs a palette".into());
    };
    let rule = indices[0];
    let is_rule = |x: usize, y: usize| indices[y * width + x] == rule;
    let corners = (1..height).flat_map(|y| (1..width).map(move |x| (x, y)));
    let corners = corners.filter(|&(x, y)| !is_rule(x, y) && is_rule(x - 1, y) && is_rule(x, y - 1));
    let upper = UPPER_CELLS.chars().map(|letter| (letter != '?').then_some(letter as u16));
    let mut font = BitmapFont::default();
    for ((x, y), code) in corners.zip((32..128).map(Some).chain(upper)) {
        let across = (x..width).take_while(|&x| !is_rule(x, y)).count();
        let down = (y..height).take_while(|&y| !is_rule(x, y)).count();
        let [x, y, width, height] = [x, y, across, down].map(|texels| texels as i32);
        font.characters.extend(code.map(|code| (code, (0, Glyph { x, y, width, height }))));
    }
    if font.characters.is_empty() || rule == 0 {
        return Err(
            "no character is boxed in by lines of the top left texel's colour, other than index 0".into()
        );
    }
    indices.iter_mut().filter(|index| **index == rule).for_each(|index| *index = 0);
    Ok(font)
}

/// Stores a typeface's name and height, as HP1 does with `RenderNative=1`. The original otherwise draws pages from
/// a font of Windows, which is not at hand, and would make the package depend on the machine.
pub(super) fn name_system_font(importer: &mut Importer, line: &Line) -> Outcome<()> {
    let height = line.whole::<u16>("HEIGHT")?.ok_or("expected `HEIGHT=`")?.into();
    let system = Some(SystemFont { face: line.required("FONTNAME")?.to_owned(), height });
    let data = Data::Native(NativeData::Font(Font { system, ..Font::default() }));
    importer.add_asset(line, FONT, line.name("NAME")?, data).map(drop)
}

#[test]
fn the_upper_cells_hold_each_of_latin_1_s_upper_characters_once() {
    let mut letters: Vec<char> = UPPER_CELLS.chars().filter(|&letter| letter != '?').collect();
    letters.sort_unstable();
    assert_eq!((UPPER_CELLS.chars().count(), letters), (128, ('\u{a0}'..='ÿ').collect()));
}
