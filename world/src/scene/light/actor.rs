//! Lights as the engine describes them, and their colours.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::Vec3;
use wandwork_package::portable::Float;
use wandwork_package::{ObjectRef, Rotator};

use super::intensity::noise;

/// The world units in one step of `LightRadius` or `VolumeRadius`, as in retail.
pub(super) const RADIUS_UNIT: f32 = 25.0;
/// Retail counts `LightPeriod` in 35ths of a second.
const PERIODS_PER_SECOND: f64 = 35.0;
/// Retail's factor from a palette entry's `2 × red + 3 × green + blue` to a light's level.
const PALETTE_GAIN: f32 = 0.001_823;

/// Hue, saturation and brightness, as actors store them. Saturation 255 is white.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Hsv {
    /// The hue: red at 0, green at 85, blue at 170.
    pub hue: u8,
    /// The saturation: the pure hue at 0, and white at 255.
    pub saturation: u8,
    /// The brightness, which is black at 0.
    pub brightness: u8,
}

impl Hsv {
    /// Converts to red, green and blue in display space, by retail's formula. Full brightness gives 0.821.
    pub fn to_rgb(self) -> Vec3 {
        let value = 1.4 * f32::from(self.brightness) / 255.0;
        self.tint() * (0.7 * value / (value.sqrt() + 0.01)).clamp(0.0, 1.0)
    }

    /// The colour of the hue and saturation alone, without the brightness.
    pub fn tint(self) -> Vec3 {
        let hue = f32::from(self.hue);
        let pure = match self.hue {
            0..=85 => Vec3::new(85.0 - hue, hue, 0.0) / 85.0,
            86..=170 => Vec3::new(0.0, 170.0 - hue, hue - 85.0) / 85.0,
            _ => Vec3::new((hue - 170.0) / 85.0, 0.0, (255.0 - hue) / 84.0),
        };
        pure.lerp(Vec3::ONE, f32::from(self.saturation) / 255.0)
    }
}

/// A light actor's fields. The enums keep the numbers that scripts give them.
#[derive(Debug, Clone, PartialEq)]
pub struct Light {
    /// An id that stays the same from tick to tick, and is unique among a frame's lights.
    pub id: u32,
    /// The actor's export in the map, if it has one. Lightmaps list their lights by this reference.
    pub actor: ObjectRef,
    /// `Location`.
    pub location: Vec3,
    /// `Rotation`.
    pub rotation: Rotator,
    /// `LightType`: 0 off, 1 steady, 2 pulse, and so on.
    pub kind: u8,
    /// `LightEffect`.
    pub effect: u8,
    /// `LightHue`, `LightSaturation` and `LightBrightness`.
    pub colour: Hsv,
    /// `LightRadius`.
    pub radius: u8,
    /// `LightPeriod`.
    pub period: u8,
    /// `LightPhase`.
    pub phase: u8,
    /// `LightCone`.
    pub cone: u8,
    /// `bSpecialLit`.
    pub special: bool,
    /// Whether the actor has `bDynamicLight`, or neither `bStatic` nor `bNoDelete`. Such a light reaches everything
    /// in range, through walls.
    pub dynamic: bool,
    /// The palette of the actor's `Skin`, which the two palette light types run through.
    pub palette: Option<Arc<[[u8; 4]]>>,
    /// The share of the actor's `LifeSpan` that is over, for the light type that runs through its palette once.
    pub life_spent: f32,
    /// `VolumeRadius`. At 0 the light makes no fog.
    pub fog_radius: u8,
    /// `VolumeBrightness`.
    pub fog_brightness: u8,
    /// `VolumeFog`.
    pub fog_opacity: u8,
    /// HP1's `DrawScale`, which widens the radius. Leave it at 1 for other games.
    pub draw_scale: f32,
    /// HP1's `LightSource`: 0 point, 1 plane, 2 ambient.
    pub source: u8,
    /// HP1's `LightRadiusInner`.
    pub radius_inner: u8,
    /// HP1's `bDarkLight`, which takes light away.
    pub dark: bool,
}

impl Default for Light {
    /// A steady white light, as the editor places it.
    fn default() -> Self {
        Self {
            id: 0,
            actor: ObjectRef::NONE,
            location: Vec3::ZERO,
            rotation: Rotator::ZERO,
            kind: kind::STEADY,
            effect: 0,
            colour: Hsv { hue: 0, saturation: 255, brightness: 64 },
            radius: 64,
            period: 32,
            phase: 0,
            cone: 128,
            special: false,
            dynamic: false,
            palette: None,
            life_spent: 0.0,
            fog_radius: 0,
            fog_brightness: 64,
            fog_opacity: 0,
            draw_scale: 1.0,
            source: 0,
            radius_inner: 0,
            dark: false,
        }
    }
}

/// Values of `LightType`.
pub(super) mod kind {
    pub(super) const NONE: u8 = 0;
    pub(crate) const STEADY: u8 = 1;
    pub(super) const PULSE: u8 = 2;
    pub(super) const BLINK: u8 = 3;
    pub(super) const FLICKER: u8 = 4;
    pub(super) const STROBE: u8 = 5;
    pub(super) const SUBTLE_PULSE: u8 = 7;
    pub(super) const PALETTE_ONCE: u8 = 8;
    pub(super) const PALETTE_LOOP: u8 = 9;
}

/// Values of `LightEffect`.
pub(super) mod effect {
    pub(crate) const TORCH_WAVER: u8 = 1;
    pub(crate) const FIRE_WAVER: u8 = 2;
    pub(crate) const WATERY_SHIMMER: u8 = 3;
    pub(crate) const SEARCHLIGHT: u8 = 4;
    pub(crate) const SLOW_WAVE: u8 = 5;
    pub(crate) const FAST_WAVE: u8 = 6;
    pub(crate) const STATIC_SPOT: u8 = 8;
    pub(crate) const SPOTLIGHT: u8 = 12;
    pub(crate) const NON_INCIDENCE: u8 = 13;
    pub(crate) const SHELL: u8 = 14;
    pub(crate) const OMNI_BUMP_MAP: u8 = 15;
    pub(crate) const CYLINDER: u8 = 17;
}

impl Light {
    /// How far the light reaches, in world units.
    pub fn world_radius(&self) -> f32 {
        RADIUS_UNIT * (f32::from(self.radius) + 1.0) * self.draw_scale.at_least(1.0)
    }

    pub(super) fn boost(&self) -> f32 {
        1.0 / (1.0 - f32::from(self.radius_inner) / 256.0)
    }

    /// Whether the light changes with time alone, by its type or its effect.
    pub(super) fn is_animated(&self) -> bool {
        matches!(self.kind, kind::PULSE..=kind::STROBE | kind::SUBTLE_PULSE | kind::PALETTE_LOOP)
            || self.kind != kind::NONE && matches!(self.effect, effect::TORCH_WAVER..=effect::FAST_WAVE)
    }

    /// The share of the light's cycle that has passed.
    pub(super) fn turns(&self, time: LightTime) -> f32 {
        cycle(time, self.period.into(), self.phase) as f32
    }

    /// Returns the light's colour at full brightness, and the share of that colour which it gives at `time`. Each
    /// type's curve is retail's.
    pub(super) fn tint_and_level(&self, time: LightTime) -> (Vec3, f32) {
        let wave = || libm::sinf(TAU * self.turns(time));
        let mut tint = Hsv { brightness: 255, ..self.colour }.to_rgb();
        let mut from_palette = |entry: f64| {
            let [red, green, blue, _] = self.palette.as_ref()?.get((entry as usize).min(255))?.map(f32::from);
            tint = Vec3::new(red, green, blue).normalize_or_zero();
            Some((2.0 * red + 3.0 * green + blue) * PALETTE_GAIN)
        };
        let is_even = |number: u32| f32::from(number.is_multiple_of(2));
        let level = match self.kind {
            kind::NONE => 0.0,
            kind::PULSE => 0.6 + 0.39 * wave(),
            kind::BLINK => {
                is_even((65536.0 * cycle(time.stepped(), u16::from(self.period) + 1, self.phase)) as u32)
            }
            kind::FLICKER => {
                let level = noise(time.step() ^ self.id.rotate_left(16)).x;
                if level >= 0.5 { level } else { 0.0 }
            }
            kind::STROBE => is_even(time.step()),
            kind::SUBTLE_PULSE => 0.9 + 0.09 * wave(),
            kind::PALETTE_ONCE => from_palette(255.0 * f64::from(self.life_spent)).unwrap_or(1.0),
            kind::PALETTE_LOOP => from_palette(256.0 * cycle(time, self.period.into(), 0)).unwrap_or(1.0),
            _ => 1.0,
        };
        (tint, (level * f32::from(self.colour.brightness) / 255.0).clamp(0.0, 1.0))
    }
}

fn cycle(time: LightTime, period: u16, phase: u8) -> f64 {
    (PERIODS_PER_SECOND * time.0 / f64::from(period.max(1)) + f64::from(phase) / 256.0).fract()
}

/// A level time, in seconds.
#[derive(Debug, Clone, Copy)]
pub(super) struct LightTime(f64);

impl LightTime {
    pub(super) const START: Self = Self(0.0);
    /// Effects that retail advances once a frame advance this many times a second, and lightmaps follow at the same
    /// rate. The rate is our choice.
    const RATE: f64 = 30.0;

    pub(super) fn at(seconds: f32) -> Self {
        Self(seconds.into())
    }

    pub(super) fn seconds(self) -> f64 {
        self.0
    }

    /// The number of steps of that fixed clock. Ticks fall exactly on the steps' edges, so a little is added
    /// against rounding.
    pub(super) fn step(self) -> u32 {
        (self.0 * Self::RATE + 0.05) as u32
    }

    /// The time at which the current step began.
    pub(super) fn stepped(self) -> Self {
        Self(f64::from(self.step()) / Self::RATE)
    }
}
