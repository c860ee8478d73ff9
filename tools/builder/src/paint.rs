//! What the sides of a brush look like.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use wandwork_world::stored::PolyFlags;

use crate::polygon::Plane;

/// A texture, how it lies on a surface, and the surface's flags. The default has no texture.
#[derive(Debug, Clone, PartialEq)]
pub struct Paint {
    pub(crate) texture: Option<Arc<str>>,
    pub(crate) flags: PolyFlags,
    pub(crate) lumel: f32,
    /// The texture's offset, in texels.
    pub(crate) pan: [i16; 2],
    /// Sides with the same number lie in one plane and make one surface, with one lightmap.
    pub(crate) surface: Option<usize>,
    mapping: Mapping,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Mapping {
    /// The texture is upright, and aligned to the map's origin so that neighbours match. The field is the
    /// units to a texel.
    Tiled(f64),
    /// The position of texel (0, 0), and the U and V axes as a stored surface has them.
    Pinned(DVec3, [DVec3; 2]),
}

impl Default for Paint {
    fn default() -> Self {
        Self {
            texture: None,
            flags: PolyFlags::empty(),
            lumel: 32.0,
            pan: [0; 2],
            surface: None,
            mapping: Mapping::Tiled(1.0),
        }
    }
}

impl Paint {
    /// The texture `Package.Name` of the install, upright and at one unit to a texel.
    pub fn new(texture: &str) -> Self {
        Self { texture: Some(texture.into()), ..Self::default() }
    }

    /// Tiles the texture at this many units to a texel.
    pub fn scaled(self, units: f32) -> Self {
        Self { mapping: Mapping::Tiled(units.into()), ..self }
    }

    /// Puts the texture's top left corner at `corner`, with one texel spanning `across` and `down`, which are
    /// at right angles. The texture then follows its brush when that is moved or turned.
    pub fn pinned(self, corner: impl Into<Vec3>, across: impl Into<Vec3>, down: impl Into<Vec3>) -> Self {
        let axes =
            [across.into(), down.into()].map(|step| step.as_dvec3() / step.as_dvec3().length_squared());
        Self { mapping: Mapping::Pinned(corner.into().as_dvec3(), axes), ..self }
    }

    /// Maps the texture by a base point and axes, as a stored surface does. Axes that span no plane are
    /// ignored.
    pub(crate) fn mapped(self, base: DVec3, axes: [DVec3; 2]) -> Self {
        let spans_a_plane = (1e-12..1e12).contains(&axes[0].cross(axes[1]).length());
        if spans_a_plane && base.is_finite() {
            Self { mapping: Mapping::Pinned(base, axes), ..self }
        } else {
            self
        }
    }

    /// Adds surface flags.
    pub fn flagged(self, flags: PolyFlags) -> Self {
        Self { flags: self.flags | flags, ..self }
    }

    /// Samples shadows this many units apart, in place of 32.
    pub fn lumels(self, units: f32) -> Self {
        Self { lumel: units, ..self }
    }

    pub(crate) fn transform(&mut self, by: DAffine3) {
        if let Mapping::Pinned(corner, axes) = &mut self.mapping {
            *corner = by.transform_point3(*corner);
            *axes = axes.map(|axis| by.transform_vector3(axis));
        }
    }

    /// Whether two paints differ in nothing but `surface`.
    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        self.mapping == other.mapping && *self == Self { surface: self.surface, ..other.clone() }
    }

    pub(crate) fn is_valid(&self) -> bool {
        let (base, axes) = self.on(Plane { normal: DVec3::Z, w: 0.0 });
        self.lumel >= 1.0
            && self.lumel.is_finite()
            && base.is_finite()
            && axes.iter().all(|axis| axis.is_finite())
    }

    pub(crate) fn is_see_through(&self) -> bool {
        self.flags.intersects(
            PolyFlags::INVISIBLE | PolyFlags::MASKED | PolyFlags::TRANSLUCENT | PolyFlags::MODULATED,
        )
    }

    /// The texture's base point, projected into a plane, and its axes there.
    pub(crate) fn on(&self, plane: Plane) -> (DVec3, [DVec3; 2]) {
        let tiled = |units: f64| (plane.normal * plane.w, plane.axes().map(|axis| axis / units));
        match self.mapping {
            Mapping::Tiled(units) => tiled(units),
            Mapping::Pinned(corner, axes) => {
                let depth = axes[0].cross(axes[1]).normalize();
                match depth.dot(plane.normal) {
                    // Projected almost edge on, the texture would be streaks and no lightmap could be laid
                    // out, so it is tiled.
                    slant if slant.abs() < 0.1 => tiled(axes[0].length_recip()),
                    slant => (corner - depth * (plane.distance(corner) / slant), axes),
                }
            }
        }
    }
}
