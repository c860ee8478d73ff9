//! Script's `Scale`: how a brush is stretched and sheared.

use glam::{Mat3, Vec3};

/// A brush's `MainScale` or `PostScale`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale {
    /// The factor along each axis. A negative one mirrors.
    pub scale: Vec3,
    /// `SheerRate`.
    pub sheer_rate: f32,
    /// `SheerAxis`: none, then XY, XZ, YX, YZ, ZX and ZY. The first axis gains a share of the second.
    pub sheer_axis: u8,
}

impl Default for Scale {
    fn default() -> Self {
        Vec3::ONE.into()
    }
}

impl From<Vec3> for Scale {
    fn from(scale: Vec3) -> Self {
        Self { scale, sheer_rate: 0.0, sheer_axis: 0 }
    }
}

impl Scale {
    /// The identity, in place of a scale that would flatten a brush. A game whose brushes lack the variable has one.
    pub fn or_identity(self) -> Self {
        if self.scale.cmpne(Vec3::ZERO).all() { self } else { Self::default() }
    }

    pub(crate) fn is_identity(&self) -> bool {
        self.scale == Vec3::ONE && self.sheer_rate == 0.0
    }

    /// Stretches, and then shears.
    pub fn matrix(&self) -> Mat3 {
        const AXES: [(usize, usize); 6] = [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)];
        let mut shear = Mat3::IDENTITY;
        if let Some(&(row, column)) = AXES.get(usize::from(self.sheer_axis).wrapping_sub(1)) {
            shear.col_mut(column)[row] = self.snapped_sheer();
        }
        shear * Mat3::from_diagonal(self.scale)
    }

    /// The editor's drag rests for a while at 0 and at a half, and the stored rate includes those rests.
    fn snapped_sheer(&self) -> f32 {
        let size = match self.sheer_rate.abs() {
            rate if rate < 0.65 => (rate - 0.05).clamp(0.0, 0.5),
            rate => rate - 0.15,
        };
        size.copysign(self.sheer_rate)
    }
}
