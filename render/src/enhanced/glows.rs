//! Makes lights of spells. Many are only particles, so a small, bright, coloured cloud of those gives light.

use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use rustc_hash::FxHashMap;
use wandwork_world::scene::{Alpha, Lighting, Texture};
use wandwork_world::{Emitter, Style};

pub(super) const MOST_GLOWS: usize = 8;
/// Only an emitter's newest particles are looked at, so that a spell's light is at its head and not along its trail.
const NEWEST: usize = 24;
/// Particles that are spread this many world units about their middle, as rain and mist are, give no light.
const WIDEST: f32 = 120.0;
/// White particles that cover this many square units give a light half of full strength.
const HALF_AREA: f32 = 150.0;
const RADIUS: f32 = 240.0;
const GAIN: f32 = 1.1;
/// A flame this near to one of the game's own lights has been lit by its author.
const LIT_ALREADY: f32 = 72.0;

/// One light, laid out as `light.wgsl` declares it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Glow {
    location: Vec3,
    radius: f32,
    colour: Vec3,
    padding: f32,
}

#[derive(Default)]
pub(crate) struct Glows {
    all: Vec<Glow>,
    /// The mean colours of particles' textures, by address. The `Weak` keeps that unique.
    colours: FxHashMap<usize, (Weak<Texture>, Vec3)>,
}

impl Glows {
    pub(super) fn begin(&mut self) {
        self.all.clear();
    }

    pub(crate) fn add(&mut self, Emitter { texture, style, particles, .. }: &Emitter) {
        if *style != Style::Translucent {
            return;
        }
        let measure = || (Arc::downgrade(texture), texture.layer(Alpha::None).mean_colour());
        let (_, texel) = *self.colours.entry(Arc::as_ptr(texture).addr()).or_insert_with(measure);
        let newest = &particles[particles.len().saturating_sub(NEWEST)..];
        let location = newest.iter().map(|particle| particle.location).sum::<Vec3>() / newest.len() as f32;
        let spread = newest.iter().map(|particle| particle.location.distance(location)).sum::<f32>()
            / newest.len() as f32;
        let shines = newest
            .iter()
            .map(|particle| particle.colour * particle.alpha * particle.size.element_product().abs());
        let sum = shines.sum::<Vec3>() * texel;
        let peak = sum.max_element();
        // Smoke, dust and spray are grey.
        let vividness = (2.5 * (1.0 - sum.min_element() / peak)).min(1.0);
        let strength = peak / (peak + HALF_AREA) * vividness * (1.0 - spread / WIDEST);
        if peak > 0.0 && strength > 0.0 && location.is_finite() {
            self.all.push(Glow {
                location,
                radius: RADIUS,
                colour: sum / peak * strength * GAIN,
                padding: 0.0,
            });
        }
    }

    /// The glows that matter most to an eye, in that order.
    pub(super) fn strongest(&mut self, lighting: &Lighting, eye: Vec3) -> Vec<Glow> {
        let rank = |glow: &Glow| glow.colour.max_element() / (glow.location.distance(eye) + RADIUS);
        self.all.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let unlit = self.all.iter().filter(|glow| !lighting.has_light_near(glow.location, LIT_ALREADY));
        unlit.take(MOST_GLOWS).copied().collect()
    }
}
