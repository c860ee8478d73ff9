//! Decoding PNG, BMP and PCX files. A paletted file keeps its indices, because masked drawing leaves out
//! index 0.

use std::io::Cursor;

use image::ImageDecoder;
use image::codecs::bmp::BmpDecoder;
use wandwork_builder::Picture;
use wandwork_world::stored::Image;

use super::Outcome;

/// Decodes a picture. The format is detected from the contents, not from the file's name.
pub(super) fn decode(bytes: &[u8], is_masked: bool) -> Outcome<Picture> {
    let (size, texels) = match bytes {
        [0x89, b'P', b'N', b'G', ..] => png(bytes)?,
        [b'B', b'M', ..] => bmp(bytes)?,
        [0x0a, 0..=5, ..] => pcx(bytes)?,
        _ => return Err("not a PNG, BMP or PCX file".into()),
    };
    let picture = match texels {
        Texels::Indexed(indices, palette) => Picture::from_indices(size, indices, &palette, is_masked),
        Texels::Direct(pixels) => Picture::from_image(&Image { width: size[0], height: size[1], pixels }),
    };
    Ok(picture?)
}

enum Texels {
    Indexed(Vec<u8>, Vec<[u8; 3]>),
    Direct(Vec<[u8; 4]>),
}

impl Texels {
    /// Converts samples of grey, grey and alpha, RGB or RGBA to RGBA.
    fn direct(samples: &[u8], channels: usize) -> Self {
        let pixel = |samples: &[u8]| match *samples {
            [grey] => [grey, grey, grey, 255],
            [grey, alpha] => [grey, grey, grey, alpha],
            [r, g, b] => [r, g, b, 255],
            _ => std::array::from_fn(|channel| samples[channel]),
        };
        Self::Direct(samples.chunks_exact(channels).map(pixel).collect())
    }
}

/// Allocates a zeroed buffer of samples. The size is checked first, since a header can claim any size.
fn blank(size: [u32; 2], channels: usize) -> Outcome<Vec<u8>> {
    Picture::check_size(size)?;
    Ok(vec![0; size[0] as usize * size[1] as usize * channels])
}

fn png(bytes: &[u8]) -> Outcome<([u32; 2], Texels)> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info()?;
    let info = reader.info();
    let (size, bits) = ([info.width, info.height], info.bit_depth as usize);
    // A PNG with a transparency chunk may be transparent at any index, so its indices are not kept.
    let is_plain_indexed = info.color_type == png::ColorType::Indexed && info.trns.is_none();
    if let Some(palette) = info.palette.as_ref().filter(|_| is_plain_indexed) {
        let (palette, mut packed) = (palette.as_chunks().0.to_vec(), blank(size, 1)?);
        let row_bytes = reader.next_frame(&mut packed)?.line_size;
        let index = |row: &[u8], x: usize| row[x * bits / 8] << (x * bits % 8) >> (8 - bits);
        let rows = packed.chunks_exact(row_bytes).take(size[1] as usize);
        let indices = rows.flat_map(|row| (0..size[0] as usize).map(move |x| index(row, x)));
        return Ok((size, Texels::Indexed(indices.collect(), palette)));
    }
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let channels = reader.output_color_type().0.samples();
    let mut samples = blank(size, channels)?;
    reader.next_frame(&mut samples)?;
    Ok((size, Texels::direct(&samples, channels)))
}

fn bmp(bytes: &[u8]) -> Outcome<([u32; 2], Texels)> {
    let mut decoder = BmpDecoder::new(Cursor::new(bytes))?;
    let palette = decoder.get_palette().map(<[_]>::to_vec);
    // The decoder gives indices only for uncompressed 8-bit files. Bytes 28 to 33 hold the depth and the
    // compression.
    let is_plain_bytes = bytes.get(28..34) == Some(&[8, 0, 0, 0, 0, 0]);
    decoder.set_indexed_color(palette.is_some() && is_plain_bytes);
    let (size, channels) = (decoder.dimensions().into(), decoder.color_type().channel_count().into());
    let mut samples = blank(size, channels)?;
    decoder.read_image(&mut samples)?;
    let texels = match palette {
        Some(palette) if is_plain_bytes => Texels::Indexed(samples, palette),
        Some(palette) => {
            let index = |colour| palette.iter().position(|entry| entry == colour).unwrap_or(0) as u8;
            Texels::Indexed(samples.as_chunks().0.iter().map(index).collect(), palette)
        }
        None => Texels::direct(&samples, channels),
    };
    Ok((size, texels))
}

fn pcx(bytes: &[u8]) -> Outcome<([u32; 2], Texels)> {
    let mut reader = pcx::Reader::from_mem(bytes)?;
    let size = [reader.width(), reader.height()].map(u32::from);
    if !reader.is_paletted() {
        let mut samples = blank(size, 3)?;
        reader.read_rgb_pixels(&mut samples)?;
        return Ok((size, Texels::direct(&samples, 3)));
    }
    let (mut indices, mut palette) = (blank(size, 1)?, vec![[0; 3]; 256]);
    indices.chunks_exact_mut(size[0] as usize).try_for_each(|row| reader.next_row_paletted(row))?;
    let colours = reader.read_palette(palette.as_flattened_mut())?;
    palette.truncate(colours);
    Ok((size, Texels::Indexed(indices, palette)))
}
