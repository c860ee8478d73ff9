//! Where a `Decal` actor lies.

use glam::Vec3;

/// Where `AttachDecal` put a decal. The decal stays there when its actor moves, and script cannot see these values.
#[derive(Clone, Copy, Default)]
pub(crate) struct Decal {
    pub(crate) location: Vec3,
    pub(crate) normal: Vec3,
    pub(crate) direction: Vec3,
    pub(crate) size: f32,
}
