//! What a mesh needs to cast a shadow.

use std::ops::Range;

use wandwork_world::Bounds;
use wandwork_world::scene::MeshLight;

use super::SectionInstance;

/// A mesh of the main view that has solid faces.
pub(crate) struct MeshCaster {
    /// The mesh's number in the [`MeshStore`](super::MeshStore).
    pub mesh: usize,
    pub bounds: Bounds,
    pub lights: [MeshLight; 4],
    pub sections: Vec<CasterSection>,
}

pub(crate) struct CasterSection {
    pub instance: SectionInstance,
    /// The texture's number in the [`TextureCache`](crate::textures::TextureCache).
    pub texture: usize,
    pub indices: Range<u32>,
}
