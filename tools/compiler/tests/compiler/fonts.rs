//! `FONT IMPORT` and `new TrueTypeFontFactory`.

use wandwork_world::stored::{Font, Glyph, SystemFont};

use crate::support::{compile_with, stored};

/// A paletted picture of 8 by 8, in which `#` is index 255 and `x` is index 1.
fn picture(rows: [&str; 8]) -> Vec<u8> {
    let indices: Vec<u8> =
        rows.concat().bytes().map(|b| if b == b'#' { 255 } else { (b == b'x').into() }).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 8, 8);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(vec![9; 768]);
    encoder.write_header().unwrap().write_image_data(&indices).unwrap();
    bytes
}

const SHEET: [&str; 8] =
    ["########", "#..#x.x#", "#..#.x.#", "########", "#x######", "#x######", "#x######", "########"];

#[test]
fn a_picture_s_boxes_are_the_characters_from_the_space_on() {
    let package =
        compile_with("#exec Font Import File=Small.png", &[("Small.png", &picture(SHEET))]).unwrap();
    let font: Font = stored(&package, "Font", "Small");
    let boxes =
        font.pages[0].glyphs[31..36].iter().map(|&Glyph { x, y, width, height }| [x, y, width, height]);
    assert_eq!(boxes.collect::<Vec<_>>(), [[0; 4], [1, 1, 2, 2], [4, 1, 3, 2], [1, 4, 1, 3], [0; 4]]);
    assert_eq!((font.glyphs_per_page, package.path(font.pages[0].texture)), (256, "Hall.Small.Page0".into()));
    let blank = compile_with("#exec Font Import File=a Name=A", &[("a", &picture(["########"; 8]))]);
    assert!(blank.unwrap_err().to_string().contains("no character is boxed in"));
}

#[test]
fn a_character_whose_page_does_not_follow_from_its_code_gets_a_table() {
    let import = |offset: i32| {
        let text = format!(
            "page id=0 file=\"P.png\"\nchar id=1046 x=4 y=1 width=3 height=2 xoffset={offset} yoffset=0 xadvance=3 page=0"
        );
        compile_with(
            "#exec FONT IMPORT FILE=F/A.fnt",
            &[("F/A.fnt", text.as_bytes()), ("F/P.png", &picture(SHEET))],
        )
    };
    let font: Font = stored(&import(0).unwrap(), "Font", "A");
    assert_eq!((font.is_remapped, &font.remap[..], font.pages[0].glyphs[0].x), (true, &[[1046, 0]][..], 4));
    assert!(import(1).unwrap_err().to_string().contains("F/A.fnt: line 2: a character must be a whole cell"));
}

#[test]
fn a_typeface_is_stored_by_its_name() {
    let line =
        "#exec new TrueTypeFontFactory Name=Ink FontName=\"Times New Roman\" Xpad=2 Height=24 AntiAlias=0";
    let font: Font = stored(&compile_with(line, &[]).unwrap(), "Font", "Ink");
    assert_eq!(font.system, Some(SystemFont { face: "Times New Roman".into(), height: 24 }));
}
