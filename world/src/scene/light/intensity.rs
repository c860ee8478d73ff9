//! How strongly one light falls on each lumel of a surface, four lumels at a time.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use wandwork_package::portable::Float;

use super::actor::{Light, LightTime, effect};

/// Every light's colour is multiplied by this. Retail's binary reads as 4, but 2 matches a capture of the retail
/// game.
const LIGHT_GAIN: f32 = 2.0;
/// The share of a light that arrives where no shadow mask is stored for it.
pub(super) const UNMASKED: f32 = 0.5;
/// How far a searchlight's beam spreads, as 1 minus the cosine of its half angle. The value is a guess.
const SEARCHLIGHT_CONE: f32 = 0.125;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Incidence {
    Point,
    /// Parallel rays along this direction.
    Plane(Vec3),
    None,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Effect {
    None,
    /// Each lumel keeps a random share of the light, never less than `least`.
    Waver {
        least: f32,
        seed: u32,
    },
    Spot {
        axis: Vec3,
        cone: f32,
    },
    /// Rings of light that ripple with this phase, in radians.
    Wave(f32),
    Shell,
    Cylinder,
}

/// A [`Light`] evaluated at one time, ready to be applied to lumels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct EvaluatedLight {
    pub location: Vec3,
    pub radius: f32,
    /// What the light adds to a texel's multiplier at full intensity. It is negative for a dark light.
    pub colour: Vec3,
    pub special: bool,
    effect: Effect,
    boost: f32,
    incidence: Incidence,
}

const CYLINDER: u32 = 5;

/// A light that falls on surfaces through walls, as a GPU reads it.
#[derive(Debug, Clone, Copy, PartialEq, Default, Pod, Zeroable)]
#[repr(C)]
pub struct DynamicLight {
    /// The position in the world.
    pub location: Vec3,
    /// How far the light reaches, in world units.
    pub radius: f32,
    /// What the light adds to a texel's multiplier at full intensity. It is negative for a dark light.
    pub colour: Vec3,
    /// The factor on the light's falloff, from HP1's `LightRadiusInner`.
    pub boost: f32,
    /// The direction in which a plane light or a spotlight shines.
    pub axis: Vec3,
    /// The effect's parameter: the least share that a waver leaves, a spotlight's cone, or a wave's phase.
    pub amount: f32,
    /// The effect: 0 none, 1 waver, 2 spot, 3 wave, 4 shell, 5 cylinder.
    pub effect: u32,
    /// How the angle of incidence counts: 0 as from a point, 1 as from a plane, 2 not at all.
    pub source: u32,
    /// 1 if the light falls only on special lit surfaces, and 0 if only on the others.
    pub special: u32,
    /// The seed of a waver's random numbers.
    pub seed: u32,
}

impl DynamicLight {
    /// The radius to cull by. A cylinder of light has no ends, so it reaches across the world.
    pub(super) fn reach(&self) -> f32 {
        if self.effect == CYLINDER { 65536.0 } else { self.radius }
    }
}

/// The offsets from a light to four lumels, in units of the light's radius.
#[derive(Clone, Copy)]
pub(super) struct LumelOffsets {
    pub x: Vec4,
    pub y: Vec4,
    pub z: Vec4,
}

/// The part of a light's intensity that is the same all over one plane.
#[derive(Clone, Copy)]
pub(super) struct Facing {
    /// The boost times the incidence. For a point light it must still be divided by the distance.
    gain: f32,
    point: bool,
}

impl EvaluatedLight {
    /// Evaluates a light at `time`. Returns `None` if it gives no light.
    pub(super) fn new(light: &Light, time: LightTime, level_brightness: f32) -> Option<Self> {
        let forward = light.rotation.axes().x_axis;
        let waver = |least| Effect::Waver { least, seed: time.step() };
        let wave = |rate: f64| Effect::Wave((time.seconds() * rate % std::f64::consts::TAU) as f32);
        let effect = match light.effect {
            effect::TORCH_WAVER => waver(0.95),
            effect::FIRE_WAVER => waver(0.8),
            effect::WATERY_SHIMMER => waver(0.6),
            effect::SEARCHLIGHT => {
                let (sin, cos) =
                    libm::sincosf(TAU * light.turns(if light.period == 0 { LightTime::START } else { time }));
                Effect::Spot { axis: Vec3::new(cos, sin, 0.0), cone: SEARCHLIGHT_CONE }
            }
            effect::SLOW_WAVE => wave(2.0),
            effect::FAST_WAVE => wave(4.0),
            effect::STATIC_SPOT | effect::SPOTLIGHT if light.cone > 0 => {
                Effect::Spot { axis: forward, cone: f32::from(light.cone) / 255.0 }
            }
            effect::STATIC_SPOT | effect::SPOTLIGHT | effect::OMNI_BUMP_MAP => return None,
            effect::SHELL => Effect::Shell,
            effect::CYLINDER => Effect::Cylinder,
            _ => Effect::None,
        };
        let incidence = match (light.effect, light.source) {
            (effect::NON_INCIDENCE | effect::SHELL | effect::CYLINDER, _) | (_, 2) => Incidence::None,
            (_, 1) => Incidence::Plane(forward),
            _ => Incidence::Point,
        };
        let (tint, level) = light.tint_and_level(time);
        let colour = tint * level * level_brightness * if light.dark { -LIGHT_GAIN } else { LIGHT_GAIN };
        (colour != Vec3::ZERO).then(|| Self {
            location: light.location,
            radius: light.world_radius(),
            colour,
            special: light.special,
            effect,
            boost: light.boost(),
            incidence,
        })
    }

    /// The colour with any waver applied to the light as a whole, where a lightmap has it lumel by lumel.
    pub(super) fn even_colour(&self, place: u32) -> Vec3 {
        match self.effect {
            Effect::Waver { least, seed } => {
                self.colour * (least + (1.0 - least) * noise(place ^ seed.wrapping_mul(0x2C1B_3C6D)).x)
            }
            _ => self.colour,
        }
    }

    /// The intensity at one point of a surface.
    pub(super) fn intensity_at(&self, point: Vec3, normal: Vec3) -> f32 {
        let offset = point - self.location;
        let [x, y, z] = (offset / self.radius).to_array().map(Vec4::splat);
        self.intensity(self.facing(normal, offset.dot(normal)), LumelOffsets { x, y, z }, 0).x
    }

    pub(super) fn is_dark(&self) -> bool {
        self.colour.min_element() < 0.0
    }

    pub(super) fn unshadowed(&self) -> DynamicLight {
        let (source, forward) = match self.incidence {
            Incidence::Point => (0, Vec3::ZERO),
            Incidence::Plane(forward) => (1, forward),
            Incidence::None => (2, Vec3::ZERO),
        };
        let (effect, amount, axis, seed) = match self.effect {
            Effect::None => (0, 0.0, forward, 0),
            Effect::Waver { least, seed } => (1, least, forward, seed),
            Effect::Spot { axis, cone } => (2, cone, axis, 0),
            Effect::Wave(phase) => (3, phase, forward, 0),
            Effect::Shell => (4, 0.0, forward, 0),
            Effect::Cylinder => (CYLINDER, 0.0, forward, 0),
        };
        let Self { location, radius, boost, .. } = *self;
        DynamicLight {
            location,
            radius,
            colour: self.colour * UNMASKED,
            boost,
            axis,
            amount,
            effect,
            source,
            special: self.special.into(),
            seed,
        }
    }

    /// Prepares the light for a plane. `height` is the light's distance from that plane.
    pub(super) fn facing(&self, normal: Vec3, height: f32) -> Facing {
        let incidence = match self.incidence {
            Incidence::Point => height.abs() / self.radius,
            Incidence::Plane(forward) => (-forward.dot(normal)).at_least(0.0),
            Incidence::None => 1.0,
        };
        Facing { gain: self.boost * incidence, point: self.incidence == Incidence::Point }
    }

    /// The intensity at four lumels, in `0..=1`. `place` identifies the lumels, and seeds the effects that are
    /// random.
    #[inline]
    pub(super) fn intensity(&self, facing: Facing, at: LumelOffsets, place: u32) -> Vec4 {
        let flat = at.x * at.x + at.y * at.y;
        let distance = sqrt((flat + at.z * at.z).max(Vec4::splat(1e-12)));
        let t = distance.min(Vec4::ONE);
        let falloff = (1.0 - t * t * (3.0 - 2.0 * t)) * facing.gain;
        let plain = if facing.point { falloff / distance } else { falloff }.min(Vec4::ONE);
        match self.effect {
            Effect::None => plain,
            Effect::Waver { least, seed } => {
                plain * (least + (1.0 - least) * noise(place ^ seed.wrapping_mul(0x2C1B_3C6D)))
            }
            Effect::Spot { axis, cone } => {
                let cosine = (at.x * axis.x + at.y * axis.y + at.z * axis.z) / distance;
                let within = (1.0 - (1.0 - cosine) / cone).max(Vec4::ZERO);
                plain * within * within
            }
            Effect::Wave(phase) => {
                plain * (0.6 + 0.4 * (distance * (0.04 * self.radius) + phase).map(libm::sinf))
            }
            Effect::Shell => (1.0 - 10.0 * (distance - 0.9).abs()).max(Vec4::ZERO),
            Effect::Cylinder => (1.0 - flat).max(Vec4::ZERO),
        }
    }
}

#[inline]
fn sqrt(squares: Vec4) -> Vec4 {
    Vec4::from_array(squares.to_array().map(f32::sqrt))
}

/// Four random values in `0..1` that depend only on `place`, and so not on the thread that asks.
#[inline]
pub(super) fn noise(place: u32) -> Vec4 {
    let mixed = place.wrapping_mul(0x9E37_79B1);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B);
    Vec4::from_array((mixed ^ mixed >> 13).to_le_bytes().map(f32::from)) / 256.0
}
