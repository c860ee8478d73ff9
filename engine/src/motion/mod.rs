//! Moving one actor, with the events that follow. Every physics mode and native goes through here.
//!
//! Any of these may run script, which can destroy or teleport the actor or change its physics.

mod encroach;
mod move_actor;
mod smooth;
mod teleport;
mod touch;
mod zones;

pub(crate) use encroach::Touches;
use glam::Vec3;
pub(crate) use move_actor::is_negligible;
pub(crate) use smooth::{slide, two_wall_adjust};

/// The part of a vector that lies in the horizontal plane.
#[inline]
pub(crate) fn flat(vector: Vec3) -> Vec3 {
    vector.with_z(0.0)
}

/// Zero for a vector too short to have a direction.
#[inline]
pub(crate) fn unit(vector: Vec3) -> Vec3 {
    let squared = vector.length_squared();
    if squared >= 1e-8 && squared.is_finite() { vector / squared.sqrt() } else { Vec3::ZERO }
}

/// Shortens a vector that is longer than `most`, which script may have made negative.
#[inline]
pub(crate) fn capped(vector: Vec3, most: f32) -> Vec3 {
    if vector.length_squared() > most * most { unit(vector) * most } else { vector }
}
