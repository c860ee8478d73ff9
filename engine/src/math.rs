//! Small functions on vectors and angles that movement, steering and effects share.

use glam::{Vec3, Vec3A};
use wandwork_script::Random;

/// Retail's `MoveActor` ignores a move that is shorter than this along every axis, and takes a hit at this share of
/// a move or less for a hit at its start.
pub(crate) const MOVE_EPSILON: f32 = 0.0001;

/// A vector whose squared length is below this has no direction.
const MIN_LENGTH_SQUARED: f32 = 1e-8;

/// The part of a vector that lies in the horizontal plane.
#[inline(always)]
pub(crate) fn horizontal(vector: Vec3) -> Vec3 {
    vector.with_z(0.0)
}

/// The vector's direction, or zero if it is too short or too long to have one. Unreal's `SafeNormal`.
#[inline(always)]
pub(crate) fn safe_normal(vector: Vec3) -> Vec3 {
    let squared = vector.length_squared();
    if squared >= MIN_LENGTH_SQUARED && squared.is_finite() { vector / squared.sqrt() } else { Vec3::ZERO }
}

/// Shortens a vector that is longer than `max_length`. Unlike glam's own function, this accepts the negative limit
/// that script may set.
#[inline(always)]
pub(crate) fn clamp_length(vector: Vec3, max_length: f32) -> Vec3 {
    if vector.length_squared() > max_length * max_length { safe_normal(vector) * max_length } else { vector }
}

/// Whether a move is too short to make. A move that is not finite counts too, so that it is never made.
#[inline(always)]
pub(crate) fn is_nearly_zero(delta: Vec3) -> bool {
    let size = Vec3A::from(delta).abs();
    size.cmplt(Vec3A::splat(MOVE_EPSILON)).all() || !size.cmplt(Vec3A::INFINITY).all()
}

/// The same angle in the range 0 to 65,535, which is one full turn.
#[inline]
pub(crate) fn wrap_angle(angle: i32) -> i32 {
    angle & 0xffff
}

/// A random point from -0.5 to 0.5 on each axis. It draws three numbers, for X, Y and Z in that order.
pub(crate) fn in_cube(random: &mut Random) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|_| random.fraction() - 0.5))
}
