//! Unreal's integer angles.

use std::f64::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, DVec3, Mat3, Vec3};

const UNITS_PER_RADIAN: f64 = 65536.0 / TAU;

/// An orientation, Unreal's `FRotator`, with 65,536 units to the turn. Components are not wrapped: -1 and
/// 65,535 differ as values.
///
/// The world is left-handed with X forward, Y right and Z up. Positive yaw turns X toward Y, and
/// positive pitch raises X toward Z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs, reason = "the type's text covers the three angles")]
pub struct Rotator {
    pub pitch: i32,
    pub yaw: i32,
    pub roll: i32,
}

impl Rotator {
    /// Facing along +X, upright.
    pub const ZERO: Self = Self::new(0, 0, 0);

    /// A rotator from its three angles.
    pub const fn new(pitch: i32, yaw: i32, roll: i32) -> Self {
        Self { pitch, yaw, roll }
    }

    /// A rotator from pitch, yaw and roll, in that order.
    pub const fn from_array([pitch, yaw, roll]: [i32; 3]) -> Self {
        Self { pitch, yaw, roll }
    }

    /// Pitch, yaw and roll, in that order.
    pub const fn to_array(self) -> [i32; 3] {
        [self.pitch, self.yaw, self.roll]
    }

    /// Applies `change` to each angle.
    pub fn map(self, change: impl FnMut(i32) -> i32) -> Self {
        Self::from_array(self.to_array().map(change))
    }

    /// The same orientation with each angle in -32,768..=32,767.
    pub fn normalized(self) -> Self {
        self.map(|angle| angle as i16 as i32)
    }

    /// The rotator that faces along `direction`, with no roll.
    pub fn facing(direction: Vec3) -> Self {
        let DVec3 { x, y, z } = direction.as_dvec3();
        Self::new(angle_of(z, (x * x + y * y).sqrt()), angle_of(y, x), 0)
    }

    /// The rotator whose [`axes`](Self::axes) are the given orthonormal ones.
    pub fn from_axes(axes: Mat3) -> Self {
        let unrolled = Self::facing(axes.x_axis);
        let right = unrolled.exact_axes().y_axis;
        Self {
            roll: angle_of(axes.z_axis.as_dvec3().dot(right), axes.y_axis.as_dvec3().dot(right)),
            ..unrolled
        }
    }

    /// The unit vector along which the rotator faces.
    pub fn forward(self) -> Vec3 {
        let ((sp, cp), (sy, cy)) = (sin_cos(self.pitch), sin_cos(self.yaw));
        DVec3::new(cp * cy, cp * sy, sp).as_vec3()
    }

    /// The matrix from local to world space. Its columns are forward, right and up.
    pub fn axes(self) -> Mat3 {
        self.exact_axes().as_mat3()
    }

    /// [`axes`](Self::axes) before rounding to single precision.
    pub fn exact_axes(self) -> DMat3 {
        let ((sp, cp), (sy, cy), (sr, cr)) = (sin_cos(self.pitch), sin_cos(self.yaw), sin_cos(self.roll));
        DMat3::from_cols(
            DVec3::new(cp * cy, cp * sy, sp),
            DVec3::new(sr * sp * cy - cr * sy, sr * sp * sy + cr * cy, -sr * cp),
            DVec3::new(-cr * sp * cy - sr * sy, -cr * sp * sy + sr * cy, cr * cp),
        )
    }
}

/// The sine and cosine of an angle. They are exact at quarter turns, so that a brush turned by one stays
/// axis-aligned.
fn sin_cos(angle: i32) -> (f64, f64) {
    let (sin, cos) = match angle & 0x3fff {
        0 => (0.0, 1.0),
        within => libm::sincos(f64::from(within) / UNITS_PER_RADIAN),
    };
    match angle >> 14 & 3 {
        0 => (sin, cos),
        1 => (cos, 0.0 - sin),
        2 => (0.0 - sin, -cos),
        _ => (-cos, sin),
    }
}

fn angle_of(y: f64, x: f64) -> i32 {
    (libm::atan2(y, x) * UNITS_PER_RADIAN) as i32
}

impl std::ops::Add for Rotator {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let Self { pitch, yaw, roll } = self;
        Self::new(pitch.wrapping_add(other.pitch), yaw.wrapping_add(other.yaw), roll.wrapping_add(other.roll))
    }
}

impl std::ops::Sub for Rotator {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        std::ops::Add::add(self, other.map(i32::wrapping_neg))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quarter_turns_follow_the_world_s_handedness() {
        assert_eq!(Rotator::new(0, 16384, 0).axes(), Mat3::from_cols(Vec3::Y, Vec3::NEG_X, Vec3::Z));
        assert_eq!(Rotator::new(16384, 0, 0).forward(), Vec3::Z);
        assert_eq!(Rotator::new(0, 0, 16384).axes().y_axis, Vec3::NEG_Z);
        assert_eq!(Rotator::facing(Vec3::NEG_Y), Rotator::new(0, -16384, 0));
    }

    #[test]
    fn axes_lead_back_to_their_rotator() {
        let rotator = Rotator::new(5000, -29930, 12345);
        let error = Rotator::from_axes(rotator.axes()) - rotator;
        assert!(error.to_array().iter().all(|angle| angle.abs() <= 2), "{error:?}");
    }
}
