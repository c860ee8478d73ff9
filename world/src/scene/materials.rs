//! How a level's polygons are drawn, in the terms that a renderer takes.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::stored::PolyFlags;

/// A corner of a polygon, as a GPU reads it.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// The position in the world, or for a mover in its brush's space.
    pub position: Vec3,
    /// Texture coordinates, in texels, before the pan.
    pub texels: Vec2,
    /// Lightmap coordinates, in lumels of its page.
    pub lumels: Vec2,
    /// An index into the scene's materials.
    pub material: u32,
    /// An index into the scene's lightmaps.
    pub page: u16,
    /// The zone that the polygon faces, whose pan speeds apply to it.
    pub zone: u16,
    /// The surface's own pan, in texels.
    pub pan: [i16; 2],
}

/// A texture and the flags that it is drawn with, as a GPU reads them.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Material {
    /// The factor that takes texels to the texture's `0..1`.
    pub texel_size: Vec2,
    /// The texture's layer within the draw's texture set.
    pub layer: u32,
    /// The bits of [`PolyFlags`]: the surface's and the texture's, and unlit if there is no lightmap.
    pub flags: u32,
    /// As `texel_size`, for the macro texture and the detail texture. It is zero for one that is absent.
    pub overlay_texel_sizes: [Vec2; 2],
    /// The layers of those two textures in [`Scene::overlays`](super::Scene::overlays).
    pub overlay_layers: [u32; 2],
}

/// How a lit texel s, of alpha a, is combined with what is already drawn, d.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Blend {
    /// The result is s.
    Opaque,
    /// The result is s, except in the holes, where d stays.
    Masked,
    /// The result is s + d(1 - s).
    Translucent,
    /// The result is 2sd.
    Modulated,
    /// The result is s + d(1 - a).
    Premultiplied,
    /// The result is sa + d(1 - a).
    Alpha,
}

impl Blend {
    /// Chooses the blend for a face with these flags.
    pub fn of(flags: PolyFlags) -> Self {
        let has = |flag| flags.contains(flag);
        if has(PolyFlags::TRANSLUCENT | PolyFlags::HIGHLIGHTED) {
            Self::Alpha
        } else if has(PolyFlags::TRANSLUCENT) {
            Self::Translucent
        } else if has(PolyFlags::MODULATED) {
            Self::Modulated
        } else if has(PolyFlags::HIGHLIGHTED) {
            Self::Premultiplied
        } else if has(PolyFlags::MASKED) {
            Self::Masked
        } else {
            Self::Opaque
        }
    }

    /// Whether faces with this blend write depth, and so may be drawn in any order.
    pub fn is_solid(self) -> bool {
        self <= Self::Masked
    }
}

/// What must stay the same throughout one draw.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct DrawState {
    /// The blend, which is always opaque for an opening.
    pub blend: Blend,
    /// For a sky, mirror or warp surface, the number of the [`ChildView`](super::ChildView) that it shows.
    pub opening: Option<u32>,
    /// Whether an opening that gets no view is left undrawn. Otherwise it shows its own texture.
    pub is_hidden_without_view: bool,
    /// An index into the scene's texture sets.
    pub texture_set: u32,
    /// Whether texels are filtered.
    pub smooth: bool,
}
