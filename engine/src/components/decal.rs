//! Where a `Decal` actor lies.

use glam::Vec3;

/// Where a decal was attached. It stays there when its actor moves.
#[derive(Clone, Copy, Default)]
pub(crate) struct Decal {
    pub(crate) location: Vec3,
    pub(crate) normal: Vec3,
    pub(crate) direction: Vec3,
    pub(crate) size: f32,
}
