//! Decoding PNG, BMP and PCX files. A paletted file keeps its indices, because masked drawing leaves out
//! index 0.

use std::io::Cursor;

use image::ImageDecoder;
use image::codecs::bmp::BmpDecoder;
use wandwork_builder::Picture;
use wandwork_world::stored::{Image, Palette};

use super::Outcome;

/// The alpha under which a pixel is a hole.
const MIN_OPAQUE_ALPHA: u8 = 128;
/// The bytes of a BMP file that hold its depth and its compression.
const BMP_CODING: std::ops::Range<usize> = 28..34;

/// A picture as its file has it.
pub(super) struct Sheet {
    pub size: [u32; 2],
    pub texels: Texels,
}

pub(super) enum Texels {
    Indexed(Vec<u8>, Vec<[u8; 4]>),
    Direct(Vec<[u8; 4]>),
}

impl Sheet {
    /// Decodes a picture. The format is detected from the contents, not from the file's name.
    pub(super) fn decode(bytes: &[u8]) -> Outcome<Self> {
        let (size, texels) = match bytes {
            [0x89, b'P', b'N', b'G', ..] => png(bytes)?,
            // GIMP marks a paletted file as having bit fields, which a palette's indices cannot have.
            [b'B', b'M', ..] if bytes.get(BMP_CODING) == Some(&[8, 0, 3, 0, 0, 0]) => {
                bmp(&[&bytes[..BMP_CODING.start], &[8, 0, 0, 0, 0, 0], &bytes[BMP_CODING.end..]].concat())?
            }
            [b'B', b'M', ..] => bmp(bytes)?,
            [0x0a, 0..=5, ..] => pcx(bytes)?,
            _ => return Err("not a PNG, BMP or PCX file".into()),
        };
        Ok(Self { size, texels })
    }

    /// Makes a hole of every pixel of one colour.
    pub(super) fn without_colour(self, hole: [u8; 3]) -> Self {
        let mut pixels = self.texels.into_pixels();
        pixels.iter_mut().filter(|pixel| pixel[..3] == hole).for_each(|pixel| pixel[3] = 0);
        Self { size: self.size, texels: Texels::Direct(pixels) }
    }

    /// Makes a texture and its palette. With `keeps_alpha`, the palette has the alpha of the file's. Otherwise
    /// only index 0 can be a hole, so a file with other holes gets new indices.
    pub(super) fn into_picture(self, is_masked: bool, keeps_alpha: bool) -> Outcome<(Picture, Palette)> {
        let is_hole = |colour: &[u8; 4]| colour[3] < MIN_OPAQUE_ALPHA && !keeps_alpha;
        match self.texels {
            Texels::Indexed(indices, colours) if !colours.iter().skip(1).any(is_hole) => {
                let is_masked = is_masked || colours.first().is_some_and(is_hole);
                let opaque: Vec<_> = colours.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
                let picture = Picture::from_indices(self.size, indices, &opaque, is_masked)?;
                let mut palette = picture.palette().clone();
                if keeps_alpha {
                    palette.colours.iter_mut().zip(colours).for_each(|(entry, colour)| *entry = colour);
                }
                Ok((picture, palette))
            }
            texels => {
                let [width, height] = self.size;
                let picture = Picture::from_image(&Image { width, height, pixels: texels.into_pixels() })?;
                let palette = picture.palette().clone();
                Ok((picture, palette))
            }
        }
    }
}

impl Texels {
    fn opaque(indices: Vec<u8>, palette: &[[u8; 3]]) -> Self {
        Self::Indexed(indices, palette.iter().map(|&[r, g, b]| [r, g, b, 255]).collect())
    }

    fn into_pixels(self) -> Vec<[u8; 4]> {
        match self {
            Self::Direct(pixels) => pixels,
            Self::Indexed(indices, palette) => {
                let colour = |index: u8| palette.get(usize::from(index)).copied().unwrap_or([0, 0, 0, 255]);
                indices.into_iter().map(colour).collect()
            }
        }
    }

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
    if let Some(palette) = info.palette.as_ref().filter(|_| info.color_type == png::ColorType::Indexed) {
        let alphas = info.trns.iter().flat_map(|alphas| alphas.iter().copied()).chain(std::iter::repeat(255));
        let palette = palette.as_chunks().0.iter().zip(alphas).map(|(&[r, g, b], a)| [r, g, b, a]).collect();
        let mut packed = blank(size, 1)?;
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
    // The decoder gives indices only for uncompressed 8-bit files.
    let is_plain_bytes = bytes.get(BMP_CODING) == Some(&[8, 0, 0, 0, 0, 0]);
    decoder.set_indexed_color(palette.is_some() && is_plain_bytes);
    let (size, channels) = (decoder.dimensions().into(), decoder.color_type().channel_count().into());
    let mut samples = blank(size, channels)?;
    decoder.read_image(&mut samples)?;
    let texels = match palette {
        Some(palette) if is_plain_bytes => Texels::opaque(samples, &palette),
        Some(palette) => {
            let index = |colour| palette.iter().position(|entry| entry == colour).unwrap_or(0) as u8;
            Texels::opaque(samples.as_chunks().0.iter().map(index).collect(), &palette)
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
    Ok((size, Texels::opaque(indices, &palette)))
}
