//! `#exec` lines.

use wandwork_package::{ObjectRef, Package, TagValue};
use wandwork_world::stored::{self, Palette, Sound, Texture};

use crate::support::{compile_with, named, spelled};

/// The palette indices of a picture of two by two pixels, from the top left.
const INDICES: [u8; 4] = [0, 1, 2, 1];
const PALETTE: [[u8; 3]; 3] = [[255, 0, 255], [10, 20, 30], [200, 100, 0]];

fn colours() -> [[u8; 3]; 4] {
    INDICES.map(|index| PALETTE[usize::from(index)])
}

fn png(colour: png::ColorType, depth: png::BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 2);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.set_palette(PALETTE.as_flattened());
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

/// `rows` run from the bottom, and are padded to four bytes.
fn bmp(bits: u32, compression: u32, rows: &[u8]) -> Vec<u8> {
    let palette = if bits <= 8 { &PALETTE[..] } else { &[] };
    let (start, count) = (54 + 4 * palette.len() as u32, palette.len() as u32);
    let header =
        [start + rows.len() as u32, 0, start, 40, 2, 2, 1 | bits << 16, compression, 0, 0, 0, count, 0];
    let palette: Vec<u8> = palette.iter().flat_map(|&[r, g, b]| [b, g, r, 0]).collect();
    [b"BM", header.map(u32::to_le_bytes).as_flattened(), &palette, rows].concat()
}

/// Builds a PCX file. No byte of its rows is high enough to be taken for a run length.
fn pcx() -> Vec<u8> {
    let mut bytes = vec![0x0a, 5, 1, 8, 0, 0, 0, 0, 1, 0, 1, 0];
    bytes.resize(65, 0);
    bytes.extend([1, 2, 0, 1]);
    bytes.resize(128, 0);
    bytes.extend([&INDICES[..], &[12], PALETTE.as_flattened(), &[0; 253 * 3]].concat());
    bytes
}

fn paletted_files() -> [Vec<u8>; 7] {
    [
        png(png::ColorType::Indexed, png::BitDepth::Eight, &INDICES),
        png(png::ColorType::Indexed, png::BitDepth::Two, &[0b0001_0000, 0b1001_0000]),
        bmp(8, 0, &[2, 1, 0, 0, 0, 1, 0, 0]),
        bmp(4, 0, &[0x21, 0, 0, 0, 0x01, 0, 0, 0]),
        bmp(8, 1, &[1, 2, 1, 1, 0, 0, 1, 0, 1, 1, 0, 1]),
        pcx(),
        // GIMP marks a paletted file as having bit fields.
        bmp(8, 3, &[2, 1, 0, 0, 0, 1, 0, 0]),
    ]
}

/// Builds a WAV file that lasts a tenth of a second. It is 8-bit PCM if `format` is 1.
fn wav(format: u32, more: &[u8]) -> Vec<u8> {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let header = words(&[16, format | 1 << 16, 8000, 8000, 1 | 8 << 16]);
    let size = words(&[836 + more.len() as u32]);
    [b"RIFF", &size[..], b"WAVEfmt ", &header, b"data", &words(&[800]), &[128; 800], more].concat()
}

fn import(options: &str, file: &[u8]) -> Result<Package, String> {
    let source = format!("class A extends Actor;\n#exec {options}\n");
    compile_with(source, &[("Art/Old Tile.x", file)]).map_err(|errors| errors.to_string())
}

/// Imports a picture as `Tile`. Returns the texture, its palette, and the names of its bools that are set.
fn tile(options: &str, file: &[u8]) -> (Texture, Palette, Vec<String>) {
    let package =
        import(&format!("Texture Import File=\"Art\\Old Tile.x\" Name=Tile {options}"), file).unwrap();
    let index = package.exports_named("Tile")[0];
    let read = package.decode(index, |reader| {
        let tags = reader.tags()?;
        Ok((Texture::read(&tags, reader)?, tags))
    });
    let (texture, tags) = read.unwrap();
    let palette = tags.iter().find(|tag| package.text(tag.name) == "Palette").unwrap();
    let TagValue::Object(palette) = palette.value else { panic!() };
    let set = tags.iter().filter(|tag| tag.value == TagValue::Bool(true));
    (
        texture,
        stored::load(&package, palette, "Palette").unwrap(),
        set.map(|tag| package.text(tag.name).into()).collect(),
    )
}

fn shown(texture: &Texture, palette: &Palette, level: usize) -> Vec<[u8; 3]> {
    texture.mips[level]
        .data
        .iter()
        .map(|&index| *palette.colours[usize::from(index)].first_chunk().unwrap())
        .collect()
}

#[test]
fn paletted_pictures_keep_their_indices() {
    for (number, file) in paletted_files().iter().enumerate() {
        let (texture, palette, flags) = tile("Mips=Off Flags=258 // masked and two-sided", file);
        assert_eq!((texture.mips.len(), &texture.mips[0].data[..]), (1, &INDICES[..]), "file {number}");
        assert_eq!(shown(&texture, &palette, 0), colours(), "file {number}");
        assert_eq!(flags, ["bMasked", "bTwoSided"]);
    }
}

#[test]
fn a_mip_takes_no_colour_from_the_holes() {
    // Without the hole the average is (73, 47, 20), which is nearest to colour 1.
    let (texture, ..) = tile("Flags=2", &pcx());
    assert_eq!(texture.mips[1].data, [1]);
}

#[test]
fn true_colour_pictures_get_a_palette_and_mips() {
    let [a, b, c, d] = colours().map(|[r, g, b]| [b, g, r]);
    let rows = [&c[..], &d, &[0; 2], &a, &b, &[0; 2]].concat();
    for file in [png(png::ColorType::Rgb, png::BitDepth::Eight, colours().as_flattened()), bmp(24, 0, &rows)]
    {
        let (texture, palette, flags) = tile("", &file);
        assert_eq!((shown(&texture, &palette, 0), texture.mips.len(), flags.len()), (colours().into(), 2, 0));
    }
    let (texture, _, flags) =
        tile("", &png(png::ColorType::GrayscaleAlpha, png::BitDepth::Eight, &[9, 255, 9, 0, 9, 255, 9, 255]));
    assert_eq!(
        texture.mips[0].data.iter().map(|&index| index == 0).collect::<Vec<_>>(),
        [false, true, false, false]
    );
    assert_eq!(flags, ["bMasked"]);
}

#[test]
fn a_sound_is_stored_whole_and_code_can_name_it() {
    let one_loop = [b"smpl", &60u32.to_le_bytes()[..], &[0; 28], &[1], &[0; 31]].concat();
    for (file, loops) in [(wav(1, &[]), false), (wav(1, &one_loop), true)] {
        let line = "#exec AUDIO IMPORT FILE=Bell.wav GROUP=Tower";
        let source =
            format!("{line}\nclass A extends Actor;\n{line}\nfunction F() {{ AmbientSound = Sound'Bell'; }}");
        let package = compile_with(source, &[("Bell.wav", &file)]).unwrap();
        let [bell] = package.exports_named("Bell") else { panic!() };
        let sound: Sound = stored::load(&package, ObjectRef::from_export(*bell), "Sound").unwrap();
        assert_eq!((sound.duration(), sound.loops(76), &sound.data), (0.1, loops, &file));
        assert!(spelled(&package, &named(&package, "F")).contains("Object(hall.tower.bell)"));
    }
}

#[test]
fn a_later_import_replaces_an_earlier_one() {
    let lines = "#exec AUDIO IMPORT FILE=a NAME=Bell\n#exec AUDIO IMPORT FILE=b NAME=bell";
    let second = wav(1, b"note\0\0\0\0");
    let package = compile_with(lines, &[("a", &wav(1, &[])), ("b", &second)]).unwrap();
    assert_eq!(package.exports().len(), 1);
    assert_eq!(crate::support::stored::<Sound>(&package, "Sound", "Bell").data, second);
}

#[test]
fn a_colour_can_be_made_a_hole() {
    let (texture, _, flags) = tile("COMPRESSION=P8 UPSCALE=1 MaskedOverride=(R=10,G=20,B=30,A=255)", &pcx());
    assert_eq!(
        texture.mips[0].data.iter().map(|&index| index == 0).collect::<Vec<_>>(),
        [false, true, false, true]
    );
    assert_eq!(flags, ["bMasked"]);
}

#[test]
fn a_loaded_package_is_searched_for_assets() {
    let mut sounds = wandwork_builder::Assets::new("Chimes");
    sounds.sound("Ding", 8000, &[0; 8], false).unwrap();
    let source = "class A extends Actor;\n#exec OBJ LOAD FILE=..\\Chimes.uax\nfunction F() { AmbientSound = Sound'Ding'; }";
    let package = compile_with(source, &[("../Chimes.uax", &sounds.finish())]).unwrap();
    assert!(spelled(&package, &named(&package, "F")).contains("Object(chimes.ding)"));
}

#[test]
fn mistakes_name_the_line_and_the_file() {
    let (texture, sound) =
        ("TEXTURE IMPORT FILE=\"Art/Old Tile.x\"", "AUDIO IMPORT NAME=B FILE=\"Art/Old Tile.x\"");
    let mut huge = bmp(24, 0, &[]);
    huge[18..26].copy_from_slice(&[0, 0x80, 0, 0, 0, 0x80, 0, 0]);
    for (line, file, message) in [
        ("BRUSH IMPORT NAME=Cat".into(), vec![], "`#exec BRUSH IMPORT` is not supported"),
        ("TEXTURE IMPORT FILE=Gone.pcx".into(), vec![], "Gone.pcx: entity not found"),
        ("TEXTURE IMPORT NAME=B".into(), vec![], "expected `FILE=`"),
        (texture.into(), pcx(), "`Old Tile` cannot be a name"),
        (format!("{texture} NAME=B SIZE=2"), pcx(), "`SIZE` is not among the options"),
        (format!("{texture} NAME=B MIPS=Some"), pcx(), "`MIPS` is On or Off"),
        (format!("{texture} NAME=B"), b"GIF89a".into(), "Art/Old Tile.x: not a PNG, BMP or PCX file"),
        (format!("{texture} NAME=B"), huge, "powers of two"),
        (sound.into(), wav(2, &[]), "not a WAV file with 8- or 16-bit PCM"),
    ] {
        let error = import(&line, &file).unwrap_err();
        assert!(error.starts_with("A.uc:2:1: ") && error.contains(message), "{error}");
    }
}

#[test]
fn a_damaged_picture_is_imported_or_refused() {
    for file in paletted_files() {
        for at in 0..file.len().min(140) {
            let flipped = |mask: u8| [&file[..at], &[file[at] ^ mask], &file[at + 1..]].concat();
            for damaged in [file[..at].to_vec(), flipped(1), flipped(0x80)] {
                if let Err(error) = import("TEXTURE IMPORT NAME=B FILE=\"Art/Old Tile.x\"", &damaged) {
                    assert!(error.starts_with("A.uc:2:1: Art/Old Tile.x: "), "{error}");
                }
            }
        }
    }
}
