//! Script's `Scale`: how a brush is stretched and sheared.

use glam::{DMat3, Mat3, Vec3};

/// A brush's `MainScale` or `PostScale`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale {
    /// The factor along each axis. A negative factor mirrors the brush.
    pub scale: Vec3,
    /// `SheerRate`.
    pub sheer_rate: f32,
    /// `SheerAxis`: none, then XY, XZ, YX, YZ, ZX and ZY. The second axis gains a share of the first.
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
    /// Returns the identity in place of a scale with a zero factor, which would flatten a brush. Such a scale is
    /// read in a game whose brushes lack the variable.
    pub fn or_identity(self) -> Self {
        if self.scale.cmpne(Vec3::ZERO).all() { self } else { Self::default() }
    }

    pub(crate) fn is_identity(&self) -> bool {
        self.scale == Vec3::ONE && self.sheer_rate == 0.0
    }

    /// The matrix that stretches and then shears.
    pub fn matrix(&self) -> Mat3 {
        self.exact_matrix().as_mat3()
    }

    /// [`Self::matrix`] in double precision, for building geometry.
    pub fn exact_matrix(&self) -> DMat3 {
        const AXES: [(usize, usize); 6] = [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)];
        let mut shear = DMat3::IDENTITY;
        if let Some(&(from, to)) = AXES.get(usize::from(self.sheer_axis).wrapping_sub(1)) {
            shear.col_mut(from)[to] = self.snapped_sheer().into();
        }
        shear * DMat3::from_diagonal(self.scale.as_dvec3())
    }

    /// Converts the stored rate to the real shear. Dragging in the editor sticks for a while at 0 and at a half,
    /// and the stored rate includes those dead zones.
    fn snapped_sheer(&self) -> f32 {
        let size = match self.sheer_rate.abs() {
            rate if rate < 0.65 => (rate - 0.05).clamp(0.0, 0.5),
            rate => rate - 0.15,
        };
        size.copysign(self.sheer_rate)
    }
}
