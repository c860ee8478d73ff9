//! Why a texture, or the PNG file that replaces it, cannot be loaded.

use std::sync::Arc;

use super::LARGEST_SIDE;
use crate::stored::BadTexture;

/// Why a texture of a package cannot be loaded.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TextureError {
    /// The texture, its palette or its `SourceTexture` is absent or cannot be read.
    #[error(transparent)]
    Package(#[from] wandwork_package::Error),
    /// The stored texels cannot be decoded.
    #[error(transparent)]
    Texels(#[from] BadTexture),
    /// The object is of this class, which does not extend `Texture`.
    #[error("a {0} is not a texture")]
    Class(String),
    /// The texture's list of mips is empty.
    #[error("the texture has no mips")]
    NoMips,
    /// Even the smallest mip is larger than every GPU can hold.
    #[error("the texture is too large")]
    TooLarge,
    /// A procedural texture has this width and height, one of which is out of range.
    #[error("{0} by {1} texels is no size for a procedural texture")]
    ProceduralSize(i32, i32),
    /// A procedural texture's source, which has this name, is not paletted.
    #[error("its source, {0}, is not paletted")]
    SourceNotPaletted(String),
    /// A wet texture's source is larger than the texture itself, which retail refuses too.
    #[error("its source is larger than it is")]
    SourceTooLarge,
}

/// Why a PNG file cannot replace a texture.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum BadPng {
    /// The file cannot be read.
    #[error(transparent)]
    File(#[from] wandwork_package::Error),
    /// The file is damaged, or is no PNG.
    #[error(transparent)]
    Decoding(Arc<png::DecodingError>),
    /// The image has this width and height, one of which is more than every GPU can hold.
    #[error("it is {0} by {1} pixels, and a side may be {LARGEST_SIDE} at most")]
    Size(u32, u32),
    /// The decoded image would not fit in memory.
    #[error("it is too large")]
    TooLarge,
    /// The decoder gave another number of pixels than the header promised.
    #[error("its pixels do not fill it")]
    Incomplete,
}

impl From<png::DecodingError> for BadPng {
    fn from(error: png::DecodingError) -> Self {
        Self::Decoding(Arc::new(error))
    }
}
