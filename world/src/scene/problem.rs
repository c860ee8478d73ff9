//! Faults in a game's files that a scene or a [`Library`](crate::Library) works around and reports.

use super::{BadPng, TextureError};

/// An object that was left out or replaced by a placeholder, and why.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{object}: {cause}")]
pub struct Problem {
    /// The object's dotted path.
    pub object: String,
    /// What is wrong with the object.
    pub cause: ProblemCause,
}

/// Problems are equal if they print alike, because the PNG decoder's errors cannot be compared.
impl PartialEq for Problem {
    fn eq(&self, other: &Self) -> bool {
        self.object == other.object && self.cause.to_string() == other.cause.to_string()
    }
}

impl Eq for Problem {}

/// What is wrong with the object of a [`Problem`].
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum ProblemCause {
    /// A mover's brush or a mesh's animation is absent or cannot be read.
    #[error(transparent)]
    Package(#[from] wandwork_package::Error),
    /// A texture cannot be loaded.
    #[error(transparent)]
    Texture(#[from] TextureError),
    /// The PNG file that should replace a texture cannot be used.
    #[error("{file}: {cause}")]
    Replacement {
        /// The file's path within the install.
        file: String,
        /// What is wrong with the file.
        cause: BadPng,
    },
    /// One of the map's lightmaps cannot be baked.
    #[error(transparent)]
    Lightmap(#[from] BadLightmap),
}

/// Why a surface shows only ambient light.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadLightmap {
    /// The map has more lumels or lights than the limits allow.
    #[error("there is too much light to bake, and some surfaces show only ambient light")]
    TooMuchLight,
    /// The lightmap's shadow masks run past the end of the model's shadow bits.
    #[error("a lightmap lacks its shadows, and shows only ambient light")]
    NoShadows,
    /// A side of the lightmap is zero, or longer than an atlas page is wide.
    #[error("a lightmap is empty or too large, and shows only ambient light")]
    Size,
}
