//! Textures, fonts and sounds.

use wandwork_builder::Assets;
use wandwork_package::{ObjectRef, Package, Stored};
use wandwork_world::stored::{self, Font, Image, Palette, Sound, Texture, TextureFormat};

fn image(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Image {
    Image {
        width,
        height,
        pixels: (0..width * height).map(|index| pixel(index % width, index / width)).collect(),
    }
}

fn written(add: impl FnOnce(&mut Assets) -> Result<&mut Assets, wandwork_builder::Error>) -> Package {
    let mut assets = Assets::new("Bits");
    add(&mut assets).unwrap();
    Package::parse("Bits.u", assets.finish()).unwrap()
}

fn load<T: Stored>(package: &Package, name: &str, class: &str) -> T {
    stored::load(package, ObjectRef::from_export(package.exports_named(name)[0]), class).unwrap()
}

fn mips(package: &Package, name: &str) -> Vec<Image> {
    let palette: Palette = load(package, &format!("{name}Palette"), "Palette");
    let texture =
        package.decode(package.exports_named(name)[0], |reader| Texture::read(&reader.tags()?, reader));
    texture
        .unwrap()
        .mips
        .iter()
        .map(|mip| mip.to_rgba(TextureFormat::Paletted, Some(&palette), true).unwrap())
        .collect()
}

#[test]
fn few_colours_and_holes_are_kept_exactly_and_mips_average_them() {
    let [dark, mid, light, hole] = [[0, 0, 0, 255], [100, 50, 0, 255], [200, 100, 0, 255], [0; 4]];
    let picture = image(8, 2, |x, _| [dark, light, mid, hole, hole, hole, hole, hole][x as usize]);
    let mips = mips(&written(|assets| assets.texture("Bands", &picture)), "Bands");
    assert_eq!(
        mips.iter().map(|mip| (mip.width, mip.height)).collect::<Vec<_>>(),
        [(8, 2), (4, 1), (2, 1), (1, 1)]
    );
    assert_eq!((&mips[0], &mips[1].pixels[..]), (&picture, &[mid, mid, hole, hole][..]));
}

#[test]
fn many_colours_are_kept_nearly() {
    let picture = image(128, 128, |x, y| [x as u8, y as u8, 90, 255]);
    let reduced = &mips(&written(|assets| assets.texture("Ramp", &picture)), "Ramp")[0];
    let errors = picture
        .pixels
        .as_flattened()
        .iter()
        .zip(reduced.pixels.as_flattened())
        .map(|(a, b)| u32::from(a.abs_diff(*b)));
    // An even grid of 16 by 16 colours would be out by 2 in each of two channels.
    assert!(errors.sum::<u32>() < 128 * 128 * 6);
}

#[test]
fn a_font_s_rectangles_hold_its_characters() {
    let characters: Vec<_> = (32..=255_u8)
        .map(|code| {
            (char::from(code), image(3 + u32::from(code % 9), 12, |x, _| [code, 0, 0, 255 * (x % 2) as u8]))
        })
        .collect();
    let package = written(|assets| assets.font("Plain", &characters));
    let (font, page): (Font, _) = (load(&package, "Plain", "Font"), &mips(&package, "PlainPage")[0]);
    for (character, picture) in &characters {
        let glyph = font.pages[0].glyphs[*character as usize];
        let cut = image(glyph.width as u32, glyph.height as u32, |x, y| {
            page.pixels[((glyph.y as u32 + y) * page.width + glyph.x as u32 + x) as usize]
        });
        assert!(
            cut.pixels.into_iter().eq(picture.pixels.iter().map(|&pixel| if pixel[3] == 0 {
                [0; 4]
            } else {
                pixel
            })),
            "{character}"
        );
    }
}

#[test]
fn a_sound_keeps_its_length_and_its_loop() {
    let sound: Sound = load(&written(|assets| assets.sound("Hum", 8000, &[7; 2000], true)), "Hum", "Sound");
    assert_eq!((sound.duration(), sound.loops(76)), (0.25, true));
}

#[test]
fn mistakes_name_the_asset() {
    let (mut assets, dot) = (Assets::new("Bits"), image(1, 1, |_, _| [255; 4]));
    assets.texture("Dot", &dot).unwrap();
    let errors = [
        assets.texture("dot", &dot).err(),
        assets.texture("Odd", &image(3, 4, |_, _| [0; 4])).err(),
        assets.texture("Short", &Image { width: 2, ..dot.clone() }).err(),
        assets.font("Greek", &[('λ', dot)]).err(),
    ];
    let expected = [
        "Bits: dot: there is a dot already",
        "Bits: Odd: its sides must be powers of two, up to 4096",
        "Bits: Short: 1 pixels cannot be 2 by 1",
        "Bits: Greek: 'λ' is not in Latin-1, or is given twice",
    ];
    assert_eq!(errors.map(|error| error.unwrap().to_string()), expected);
}

#[test]
fn a_fire_of_a_bad_size_leaves_nothing_behind() {
    let package = written(|assets| {
        assert!(assets.fire("Torch", [3, 4], &[[0; 3]; 256], 200, &[]).is_err());
        assets.fire("Torch", [4, 4], &[[0; 3]; 256], 200, &[])
    });
    assert_eq!(package.exports().len(), 2);
}
