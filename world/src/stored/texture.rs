//! Palettes and textures, and their decoding to RGBA.

use wandwork_package::{Lazy, Malformed, Reader, Tag, TagValue, Writer, record};

use super::tag;

/// The longest side that a mip may have, in texels. No texture of these games comes near it.
const LARGEST_SIDE: i32 = 16384;

record! {
    #[derive(Debug, Clone, PartialEq, Default)]
    pub struct Palette {
        /// The colours as RGBA, normally 256 of them. Their alpha is unreliable.
        pub colours: Vec<[u8; 4]>,
    }

    #[derive(Debug, Clone, PartialEq, Default)]
    pub struct Mip {
        /// The texels, in rows from the top. A procedural texture has none.
        pub data: Vec<u8> as Lazy,
        pub width: i32,
        pub height: i32,
        /// The base-2 logarithms of the width and height.
        pub bits: [u8; 2],
    }

    /// A source of heat in a fire texture.
    #[derive(Debug, Clone, Copy, PartialEq, Default)]
    pub struct Spark {
        pub kind: u8,
        pub heat: u8,
        pub position: [u8; 2],
        /// The bytes A to D, whose meaning depends on the kind.
        pub parameters: [u8; 4],
    }
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Texture {
    /// The mips from the largest down, in the format of the tag `Format`.
    pub mips: Vec<Mip>,
    /// A second chain, in the format of the tag `CompFormat`. There is one only if the tag `bHasComp` is true.
    pub compressed: Option<Vec<Mip>>,
}

impl Palette {
    /// A colour for every index. With `masked`, the first is clear black.
    pub(crate) fn table(&self, keeps_alpha: bool, masked: bool) -> [[u8; 4]; 256] {
        let mut colours = [[0, 0, 0, 255]; 256];
        for (colour, &[red, green, blue, alpha]) in colours.iter_mut().zip(&self.colours) {
            *colour = [red, green, blue, if keeps_alpha { alpha } else { 255 }];
        }
        if masked {
            colours[0] = [0; 4];
        }
        colours
    }
}

impl Texture {
    /// Reads what follows `tags`.
    pub fn read(tags: &[Tag], reader: &mut Reader) -> Result<Self, Malformed> {
        let has_compressed = tag(tags, reader, "bHasComp") == Some(&TagValue::Bool(true));
        Ok(Self { mips: reader.read()?, compressed: has_compressed.then(|| reader.read()).transpose()? })
    }

    pub fn write(&self, writer: &mut Writer) {
        writer.write(&self.mips);
        if let Some(mips) = &self.compressed {
            writer.write(mips);
        }
    }
}

/// How a mip's bytes encode its texels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextureFormat {
    Paletted,
    /// BGRA with seven bits a channel.
    Bgra7,
    Rgb565,
    Dxt1,
    Bgr8,
    Bgra8,
    Dxt3,
    Dxt5,
}

/// Why a texture's texels cannot be decoded.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadTexture {
    #[error("texture format {0} is not supported")]
    Format(u8),
    #[error("a mip of {width} by {height} texels cannot be held in its {bytes} bytes")]
    Size { width: i32, height: i32, bytes: usize },
    #[error("the texture is paletted but has no palette")]
    NoPalette,
}

impl TryFrom<u8> for TextureFormat {
    type Error = BadTexture;

    /// Converts the value of the tag `Format` or `CompFormat`.
    fn try_from(number: u8) -> Result<Self, BadTexture> {
        use TextureFormat::*;
        let formats = [Paletted, Bgra7, Rgb565, Dxt1, Bgr8, Bgra8, Dxt3, Dxt5];
        formats.get(usize::from(number)).copied().ok_or(BadTexture::Format(number))
    }
}

impl TextureFormat {
    /// The side of a block in texels, and its size in bytes.
    fn block(self) -> (usize, usize) {
        match self {
            Self::Paletted => (1, 1),
            Self::Rgb565 => (1, 2),
            Self::Bgr8 => (1, 3),
            Self::Bgra7 | Self::Bgra8 => (1, 4),
            Self::Dxt1 => (4, 8),
            Self::Dxt3 | Self::Dxt5 => (4, 16),
        }
    }
}

/// Texels as RGBA in display space, in rows from the top.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<[u8; 4]>,
}

impl Mip {
    /// The bytes that hold the mip's texels.
    pub(crate) fn texels(&self, format: TextureFormat) -> Result<&[u8], BadTexture> {
        let (side, bytes) = format.block();
        let blocks =
            |texels: i32| (1..=LARGEST_SIDE).contains(&texels).then(|| (texels as usize).div_ceil(side));
        let length = blocks(self.width).zip(blocks(self.height)).map(|(across, down)| across * down * bytes);
        let bad = BadTexture::Size { width: self.width, height: self.height, bytes: self.data.len() };
        length.and_then(|length| self.data.get(..length)).ok_or(bad)
    }

    /// Decodes the mip. A palette's alpha is ignored: with `masked`, index 0 is clear black, and all else is
    /// opaque.
    pub fn to_rgba(
        &self,
        format: TextureFormat,
        palette: Option<&Palette>,
        masked: bool,
    ) -> Result<Image, BadTexture> {
        let data = self.texels(format)?;
        let pixels = match format {
            TextureFormat::Paletted => {
                let colours = palette.ok_or(BadTexture::NoPalette)?.table(false, masked);
                data.iter().map(|&index| colours[usize::from(index)]).collect()
            }
            TextureFormat::Bgra7 => each(data, |[b, g, r, a]| [r, g, b, a].map(|c| c << 1 | c >> 6 & 1)),
            TextureFormat::Rgb565 => each(data, |bytes| {
                let word = u32::from(u16::from_le_bytes(bytes));
                let channel = |shift: u32, top: u32| ((word >> shift & top) * 255 / top) as u8;
                [channel(11, 31), channel(5, 63), channel(0, 31), 255]
            }),
            TextureFormat::Bgr8 => each(data, |[b, g, r]| [r, g, b, 255]),
            TextureFormat::Bgra8 => each(data, |[b, g, r, a]| [r, g, b, a]),
            TextureFormat::Dxt1 => self.decompress(data.chunks_exact(8), bcdec_rs::bc1),
            TextureFormat::Dxt3 => self.decompress(data.chunks_exact(16), bcdec_rs::bc2),
            TextureFormat::Dxt5 => self.decompress(data.chunks_exact(16), bcdec_rs::bc3),
        };
        Ok(Image { width: self.width as u32, height: self.height as u32, pixels })
    }

    fn decompress<'a>(
        &self,
        blocks: impl Iterator<Item = &'a [u8]>,
        decode: fn(&[u8], &mut [u8], usize),
    ) -> Vec<[u8; 4]> {
        let (width, height) = (self.width as usize, self.height as usize);
        let mut pixels = vec![[0; 4]; width * height];
        for (index, block) in blocks.enumerate() {
            let mut texels = [[0; 4]; 16];
            decode(block, texels.as_flattened_mut(), 16);
            let (x, y) = (index % width.div_ceil(4) * 4, index / width.div_ceil(4) * 4);
            let across = (width - x).min(4);
            for (row, texels) in (y..height).zip(texels.chunks_exact(4)) {
                pixels[row * width + x..][..across].copy_from_slice(&texels[..across]);
            }
        }
        pixels
    }
}

fn each<const N: usize>(data: &[u8], texel: impl Fn([u8; N]) -> [u8; 4]) -> Vec<[u8; 4]> {
    data.as_chunks().0.iter().copied().map(texel).collect()
}
