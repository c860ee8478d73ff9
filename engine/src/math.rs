//! Small vector functions that movement, steering and effects share.

use glam::Vec3;
use wandwork_script::Random;

/// The least share of a move that is made at all, and the least distance along an axis.
pub(crate) const LEAST: f32 = 0.0001;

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

/// From -0.5 to 0.5 on each axis.
pub(crate) fn in_cube(random: &mut Random) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|_| random.fraction() - 0.5))
}

#[inline]
pub(crate) fn is_negligible(delta: Vec3) -> bool {
    delta.abs().max_element() < LEAST || !delta.is_finite()
}
