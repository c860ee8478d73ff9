//! Image helpers: making mips, resizing, reading PNG files, and making placeholders for absent textures.

use glam::{Vec2, Vec3, Vec4};

use super::{BadPng, LARGEST_SIDE};
use crate::scene::Hsv;
use crate::stored::Image;

pub(super) const PLACEHOLDER_SIDE: u32 = 64;
pub(super) const PLACEHOLDER_LEVELS: u32 = PLACEHOLDER_SIDE.ilog2() + 1;

/// Makes the mips of a placeholder: faint tiles, so that shapes and light can still be read, in a muted colour that
/// depends on `name`. A masked placeholder is a grille.
pub(super) fn placeholder(name: &str, masked: bool) -> Vec<Image> {
    let step = |hash: u32, byte: u8| (hash ^ u32::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0193);
    let [.., tone, _, hue] = name.bytes().fold(0x811c_9dc5, step).wrapping_mul(0x9e37_79b1).to_le_bytes();
    let colour = Hsv { hue, saturation: 190, brightness: 130 + tone / 4 }.to_rgb() * 255.0;
    with_mips(painted(PLACEHOLDER_SIDE, PLACEHOLDER_SIDE, |x, y| {
        let is_joint = x.is_multiple_of(16) || y.is_multiple_of(16);
        let shade = if is_joint { 0.88 } else { 1.0 } - 0.05 * ((x / 16 + y / 16) % 2) as f32;
        let is_hole = masked && x % 16 >= 4 && y % 16 >= 4;
        if is_hole { Vec3::ZERO.extend(0.0) } else { (colour * shade).extend(255.0) }
    }))
}

/// Returns the image, followed by each halving of it down to one texel.
pub(super) fn with_mips(image: Image) -> Vec<Image> {
    let half = |last: &Image| {
        (last.width.max(last.height) > 1)
            .then(|| resized(last, (last.width / 2).max(1), (last.height / 2).max(1)))
    };
    std::iter::successors(Some(image), half).collect()
}

/// Resizes an image with bilinear filtering that wraps at the edges, as a repeating texture does.
pub(super) fn resized(image: &Image, width: u32, height: u32) -> Image {
    if (image.width, image.height) == (width, height) {
        return image.clone();
    }
    let whole = Vec2::new(image.width as f32, image.height as f32);
    let scale = whole / Vec2::new(width as f32, height as f32);
    let texel = |x: u32, y: u32| {
        Vec4::from(image.pixels[(y % image.height * image.width + x % image.width) as usize].map(f32::from))
    };
    painted(width, height, |x, y| {
        let at = (Vec2::new(x as f32, y as f32) + 0.5) * scale - 0.5 + whole;
        let (corner, share) = (at.as_uvec2(), at.fract());
        let row = |y| texel(corner.x, y).lerp(texel(corner.x + 1, y), share.x);
        row(corner.y).lerp(row(corner.y + 1), share.y)
    })
}

fn painted(width: u32, height: u32, texel: impl Fn(u32, u32) -> Vec4) -> Image {
    let pixel = |at| (texel(at % width, at / width) + 0.5).to_array().map(|channel| channel as u8);
    Image { width, height, pixels: (0..width * height).map(pixel).collect() }
}

pub(super) fn read_png(bytes: &[u8]) -> Result<Image, BadPng> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8() | png::Transformations::ALPHA);
    let mut reader = decoder.read_info()?;
    let (width, height) = reader.info().size();
    if width.max(height) > LARGEST_SIDE {
        return Err(BadPng::Size(width, height));
    }
    let mut samples = vec![0; reader.output_buffer_size().ok_or(BadPng::TooLarge)?];
    let pixels: Vec<_> = match reader.next_frame(&mut samples)?.color_type {
        png::ColorType::GrayscaleAlpha => {
            samples.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect()
        }
        _ => samples.as_chunks().0.to_vec(),
    };
    if pixels.len() != (width * height) as usize {
        return Err(BadPng::Incomplete);
    }
    Ok(Image { width, height, pixels })
}
