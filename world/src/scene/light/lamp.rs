//! How strongly one light falls on each lumel of a surface, four lumels at a time.

use std::f32::consts::TAU;

use glam::{Vec3, Vec4};

use super::Light;

/// Lights count this many times over. The binary reads as 4, but 2 matches a retail capture.
const LIGHT_GAIN: f32 = 2.0;
/// How far a searchlight's beam spreads, as one less the cosine of its half angle. A guess.
const SEARCHLIGHT_CONE: f32 = 0.125;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Incidence {
    Point,
    /// Parallel rays along this direction.
    Plane(Vec3),
    None,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Effect {
    None,
    /// Each lumel keeps a random share, and never less than this.
    Waver(f32),
    Spot {
        axis: Vec3,
        cone: f32,
    },
    Wave,
    Shell,
    Cylinder,
}

/// A [`Light`] with its constants worked out.
#[derive(Debug, Clone, Copy)]
pub(super) struct Lamp {
    pub location: Vec3,
    pub radius: f32,
    /// What it adds to a texel's multiplier at full intensity. Negative for a dark light.
    pub colour: Vec3,
    pub special: bool,
    pub effect: Effect,
    boost: f32,
    incidence: Incidence,
}

/// The offsets from a lamp to four lumels, in radii.
#[derive(Clone, Copy)]
pub(super) struct Offsets {
    pub x: Vec4,
    pub y: Vec4,
    pub z: Vec4,
}

/// A lamp as one plane sees it.
#[derive(Clone, Copy)]
pub(super) struct Facing {
    /// The boost times the incidence, which for a point is still to be divided by the distance.
    gain: f32,
    point: bool,
}

impl Lamp {
    /// None if it gives no light.
    pub(super) fn new(light: &Light, level_brightness: f32) -> Option<Self> {
        let forward = light.rotation.axes().x_axis;
        let effect = match light.effect {
            1 => Effect::Waver(0.95),
            2 => Effect::Waver(0.8),
            3 => Effect::Waver(0.6),
            4 => {
                let (sin, cos) = libm::sincosf(TAU * light.turns());
                Effect::Spot { axis: Vec3::new(cos, sin, 0.0), cone: SEARCHLIGHT_CONE }
            }
            5 | 6 => Effect::Wave,
            8 | 12 if light.cone > 0 => Effect::Spot { axis: forward, cone: f32::from(light.cone) / 255.0 },
            8 | 12 | 15 => return None,
            14 => Effect::Shell,
            17 => Effect::Cylinder,
            _ => Effect::None,
        };
        let incidence = match (light.effect, light.source) {
            (13 | 14 | 17, _) | (_, 2) => Incidence::None,
            (_, 1) => Incidence::Plane(forward),
            _ => Incidence::Point,
        };
        let colour =
            light.rgb() * level_brightness.max(0.0) * if light.dark { -LIGHT_GAIN } else { LIGHT_GAIN };
        (colour != Vec3::ZERO).then(|| Self {
            location: light.location,
            radius: light.world_radius(),
            colour,
            special: light.special,
            effect,
            boost: 1.0 / (1.0 - f32::from(light.radius_inner) / 256.0),
            incidence,
        })
    }

    /// `height` is the lamp's distance from the plane.
    pub(super) fn facing(&self, normal: Vec3, height: f32) -> Facing {
        let incidence = match self.incidence {
            Incidence::Point => height.abs() / self.radius,
            Incidence::Plane(forward) => (-forward.dot(normal)).max(0.0),
            Incidence::None => 1.0,
        };
        Facing { gain: self.boost * incidence, point: self.incidence == Incidence::Point }
    }

    /// The intensity, in `0..=1`. `place` numbers the lumels, and seeds the effects that are random.
    #[inline]
    pub(super) fn intensity(&self, facing: Facing, at: Offsets, place: u32) -> Vec4 {
        let flat = at.x * at.x + at.y * at.y;
        let distance = sqrt((flat + at.z * at.z).max(Vec4::splat(1e-12)));
        let t = distance.min(Vec4::ONE);
        let falloff = (1.0 - t * t * (3.0 - 2.0 * t)) * facing.gain;
        let plain = if facing.point { falloff / distance } else { falloff }.min(Vec4::ONE);
        match self.effect {
            Effect::None => plain,
            Effect::Waver(least) => plain * (least + (1.0 - least) * noise(place)),
            Effect::Spot { axis, cone } => {
                let cosine = (at.x * axis.x + at.y * axis.y + at.z * axis.z) / distance;
                let within = (1.0 - (1.0 - cosine) / cone).max(Vec4::ZERO);
                plain * within * within
            }
            Effect::Wave => plain * (0.6 + 0.4 * (distance * (0.04 * self.radius)).map(libm::sinf)),
            Effect::Shell => (1.0 - 10.0 * (distance - 0.9).abs()).max(Vec4::ZERO),
            Effect::Cylinder => (1.0 - flat).max(Vec4::ZERO),
        }
    }
}

#[inline]
fn sqrt(squares: Vec4) -> Vec4 {
    Vec4::from_array(squares.to_array().map(f32::sqrt))
}

/// Four values in `0..1` that depend only on `place`, and so not on the thread that asks.
#[inline]
fn noise(place: u32) -> Vec4 {
    let mixed = place.wrapping_mul(0x9E37_79B1);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B);
    Vec4::from_array((mixed ^ mixed >> 13).to_le_bytes().map(f32::from)) / 256.0
}
