//! Textures: found and checked when they are loaded, and decoded only when they are drawn.

mod animated;
mod error;
mod export;
mod images;
mod load;
mod sets;

use std::sync::Arc;

use glam::Vec2;

use self::animated::{AnimationKind, TextureAnimation};
pub use self::animated::{Animator, ScriptedTextureDraws, ScriptedTile};
pub use self::error::{BadPng, TextureError};
use self::images::{PLACEHOLDER_LEVELS, PLACEHOLDER_SIDE};
pub use self::sets::TextureSet;
pub(super) use self::sets::{TextureSlot, Textures};
use crate::stored::{Image, Mip, Palette, PolyFlags, TextureFormat};

/// The longest side, in texels, that every GPU supports.
const LARGEST_SIDE: u32 = 8192;
/// A placeholder repeats after this many texels, as most real textures do.
const PLACEHOLDER_SPAN: f32 = 256.0;

type TextureResult<T> = Result<T, TextureError>;

/// A texture that has been found and checked. A [`Library`](crate::Library) loads the textures of actors.
#[derive(Clone)]
pub struct Texture {
    flags: PolyFlags,
    /// The texture coordinates after which the texture repeats: its size times its `DrawScale`.
    span: Vec2,
    draw_scale: f32,
    texels: Arc<Texels>,
}

#[derive(Debug)]
enum Texels {
    Stored { mips: Vec<Mip>, format: TextureFormat, palette: Option<Palette> },
    Pixels(Vec<Image>),
    Placeholder(String),
    Animated(TextureAnimation),
}

/// Where a paletted texture's alpha comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Alpha {
    /// The texture is opaque.
    None,
    /// Index 0 is a hole.
    Masked,
    /// The alpha is the palette's.
    Palette,
}

/// A texture together with its source of alpha. Masked faces need a layer of their own, with holes.
#[derive(Debug, Clone)]
pub struct TextureLayer {
    texels: Arc<Texels>,
    alpha: Alpha,
}

impl TextureLayer {
    /// Decodes the mips, from the largest down. An animated texture gives its first picture.
    pub fn decode(&self) -> Vec<Image> {
        match &*self.texels {
            Texels::Stored { mips, format, palette } => {
                let colours = palette.as_ref().map(|palette| colours(palette, self.alpha));
                let decode = |mip: &Mip| match colours.as_ref().filter(|_| *format == TextureFormat::Paletted)
                {
                    Some(colours) => coloured(mip.width as u32, mip.height as u32, &mip.data, colours),
                    None => {
                        mip.to_rgba(*format, None, false).expect("the mips were checked when they were found")
                    }
                };
                mips.iter().map(decode).collect()
            }
            Texels::Pixels(mips) => mips.clone(),
            Texels::Placeholder(name) => images::placeholder(name, self.alpha == Alpha::Masked),
            Texels::Animated(animation) => Animator::new(animation, self.alpha).picture(),
        }
    }

    /// The mean of the texels' red, green and blue, in `0..=1`.
    pub fn mean_colour(&self) -> glam::Vec3 {
        let mips = self.decode();
        // The last mips of some textures are left blank.
        let mip = mips.iter().rfind(|mip| mip.pixels.len() >= 64).or(mips.first());
        let pixels = mip.map_or(&[][..], |mip| &mip.pixels);
        let colours =
            pixels.iter().map(|&[red, green, blue, _]| glam::Vec3::from([red, green, blue].map(f32::from)));
        colours.sum::<glam::Vec3>() / (255 * pixels.len().max(1)) as f32
    }

    /// Makes an animator, if the texture is animated, procedural or scripted.
    pub fn animator(&self) -> Option<Animator> {
        if let Texels::Animated(animation) = &*self.texels {
            Some(Animator::new(animation, self.alpha))
        } else {
            None
        }
    }

    /// The width and height of the largest mip, and the number of mips.
    pub fn shape(&self) -> [u32; 3] {
        self.texels.shape()
    }
}

impl Texels {
    fn shape(&self) -> [u32; 3] {
        match self {
            Self::Stored { mips, .. } => [mips[0].width as u32, mips[0].height as u32, mips.len() as u32],
            Self::Pixels(mips) => [mips[0].width, mips[0].height, mips.len() as u32],
            Self::Placeholder(_) => [PLACEHOLDER_SIDE, PLACEHOLDER_SIDE, PLACEHOLDER_LEVELS],
            Self::Animated(animation) => animation.shape(),
        }
    }
}

fn colours(palette: &Palette, alpha: Alpha) -> [[u8; 4]; 256] {
    palette.table(alpha == Alpha::Palette, alpha == Alpha::Masked)
}

fn coloured(width: u32, height: u32, indices: &[u8], colours: &[[u8; 4]; 256]) -> Image {
    let indices = &indices[..(width * height) as usize];
    Image { width, height, pixels: indices.iter().map(|&index| colours[usize::from(index)]).collect() }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Texture({})", self.size())
    }
}

impl Texture {
    /// Makes a texture from an image. It is blended by its alpha whatever the style. The result is a placeholder if
    /// the pixels do not match the size, or if a side is not from 1 to 8192.
    pub fn from_image(image: Image) -> Self {
        let fits = [image.width, image.height].iter().all(|side| (1..=LARGEST_SIDE).contains(side));
        if !fits || image.pixels.len() != (image.width * image.height) as usize {
            return Self::placeholder(String::new());
        }
        let span = Vec2::new(image.width as f32, image.height as f32);
        let flags = PolyFlags::TRANSLUCENT | PolyFlags::HIGHLIGHTED;
        Self { flags, span, draw_scale: 1.0, texels: Arc::new(Texels::Pixels(vec![image])) }
    }

    /// As [`from_image`](Self::from_image), for a white image with `coverage` as its alpha, such as a page of
    /// anti-aliased glyphs.
    pub fn from_coverage(width: u32, height: u32, coverage: &[u8]) -> Self {
        let pixels = coverage.iter().map(|&alpha| [255, 255, 255, alpha]).collect();
        Self::from_image(Image { width, height, pixels })
    }

    /// The flags that the texture's booleans, such as `bMasked`, add wherever it is used.
    pub fn flags(&self) -> PolyFlags {
        self.flags
    }

    /// `USize` and `VSize`.
    pub fn size(&self) -> Vec2 {
        self.span / self.draw_scale
    }

    /// `DrawScale`.
    pub fn draw_scale(&self) -> f32 {
        self.draw_scale
    }

    /// Whether the texture's palette carries an alpha, by which the canvas blends it.
    pub fn has_palette_alpha(&self) -> bool {
        let Texels::Stored { palette: Some(Palette { colours }), .. } = &*self.texels else { return false };
        colours
            .get(128)
            .is_some_and(|middle| middle[3] != 255 && colours.iter().any(|other| other[3] != middle[3]))
    }

    /// Returns the still frame that lies `share` of the way through the `AnimNext` chain, or the texture itself if
    /// it has no chain.
    pub fn frame_at(self: &Arc<Self>, share: f32) -> &Arc<Self> {
        match &*self.texels {
            Texels::Animated(TextureAnimation { kind: AnimationKind::Frames(frames), .. }) => {
                &frames[((frames.len() as f32 * share) as usize).min(frames.len() - 1)]
            }
            _ => self,
        }
    }

    /// The texture with one source of alpha, as one kind of face uses it.
    pub fn layer(&self, alpha: Alpha) -> TextureLayer {
        TextureLayer { texels: self.texels.clone(), alpha }
    }

    /// Decodes the mips, from the largest down. If `masked`, palette index 0 is a hole.
    pub fn decode(&self, masked: bool) -> Vec<Image> {
        self.layer(if masked { Alpha::Masked } else { Alpha::None }).decode()
    }

    pub(super) fn span(&self) -> Vec2 {
        self.span
    }

    pub(crate) fn placeholder(name: String) -> Self {
        let texels = Arc::new(Texels::Placeholder(name));
        Self { flags: PolyFlags::empty(), span: Vec2::splat(PLACEHOLDER_SPAN), draw_scale: 1.0, texels }
    }
}
