//! Lights as the engine describes them, and their colours.

use std::f32::consts::TAU;

use glam::Vec3;
use wandwork_package::{ObjectRef, Rotator};

/// Hue, saturation and brightness, as actors store them. Saturation 255 is white.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Hsv {
    /// Red at 0, green at 85, blue at 170.
    pub hue: u8,
    /// The pure hue at 0.
    pub saturation: u8,
    /// Black at 0.
    pub brightness: u8,
}

impl Hsv {
    /// Red, green and blue in display space. Full brightness gives 0.821.
    pub fn to_rgb(self) -> Vec3 {
        let hue = f32::from(self.hue);
        let pure = match self.hue {
            0..=85 => Vec3::new(85.0 - hue, hue, 0.0) / 85.0,
            86..=170 => Vec3::new(0.0, 170.0 - hue, hue - 85.0) / 85.0,
            _ => Vec3::new((hue - 170.0) / 85.0, 0.0, (255.0 - hue) / 84.0),
        };
        let value = 1.4 * f32::from(self.brightness) / 255.0;
        let gain = (0.7 * value / (value.sqrt() + 0.01)).clamp(0.0, 1.0);
        pure.lerp(Vec3::ONE, f32::from(self.saturation) / 255.0) * gain
    }
}

/// A light actor's fields. The enums keep the numbers that scripts give them.
#[derive(Debug, Clone, PartialEq)]
pub struct Light {
    /// The actor's export in the map, by which lightmaps name it.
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
    /// It has `bDynamicLight`, or neither `bStatic` nor `bNoDelete`: it lights all in range, through walls.
    pub dynamic: bool,
    /// The first colour of its `Skin`'s palette, which the two palette types show at time 0.
    pub palette_colour: Option<[u8; 3]>,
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
            palette_colour: None,
            draw_scale: 1.0,
            source: 0,
            radius_inner: 0,
            dark: false,
        }
    }
}

mod kind {
    pub(super) const NONE: u8 = 0;
    pub(super) const STEADY: u8 = 1;
    pub(super) const PULSE: u8 = 2;
    pub(super) const SUBTLE_PULSE: u8 = 7;
    pub(super) const PALETTE_ONCE: u8 = 8;
    pub(super) const PALETTE_LOOP: u8 = 9;
}

impl Light {
    /// How far it reaches, in world units.
    pub fn world_radius(&self) -> f32 {
        25.0 * (f32::from(self.radius) + 1.0) * self.draw_scale.max(1.0)
    }

    /// The share of its cycle that has passed at time 0.
    pub(super) fn turns(&self) -> f32 {
        f32::from(self.phase) / 256.0
    }

    /// Its colour at time 0, at which blinking, flickering and strobing lights are on.
    pub(super) fn rgb(&self) -> Vec3 {
        let wave = libm::sinf(TAU * self.turns());
        let tint = Hsv { brightness: 255, ..self.colour }.to_rgb();
        let (tint, level) = match (self.kind, self.palette_colour) {
            (kind::NONE, _) => (tint, 0.0),
            (kind::PULSE, _) => (tint, 0.6 + 0.39 * wave),
            (kind::SUBTLE_PULSE, _) => (tint, 0.9 + 0.09 * wave),
            (kind::PALETTE_ONCE | kind::PALETTE_LOOP, Some(entry)) => {
                let entry = Vec3::from_array(entry.map(f32::from));
                (entry.normalize_or_zero(), entry.dot(Vec3::new(2.0, 3.0, 1.0)) * 0.001_823)
            }
            _ => (tint, 1.0),
        };
        tint * (level * f32::from(self.colour.brightness) / 255.0).clamp(0.0, 1.0)
    }
}
