//! Describes particles to the renderer, at the end of a tick or part of the way through it.
//!
//! The simulation only moves particles. Their alpha, size and colour follow from their age, and are computed here.

use std::mem::offset_of;

use glam::{BVec3A, Vec3, Vec3A, Vec4};
use prefetch_index::prefetch_index;
use wandwork_package::portable::Float;
use wandwork_script::Obj;
use wandwork_world::{Emitter, EmitterSource, Particle as DrawnParticle, ParticleShape, Style};

use crate::components::{Particle, ParticleSystem};
use crate::engine::Engine;
use crate::level::ActorSet;
use crate::level::variables::{actor, particle_fx};
use crate::state::DrawnAssets;

/// Retail treats a lower alpha as zero.
const MIN_ALPHA: f32 = 0.001;
/// The shape for each value of `RenderPrimitive`.
const SHAPES: [ParticleShape; 5] = {
    use ParticleShape::*;
    [Line, Billboard, Liquid, Shard, TriTube]
};
/// A particle is prefetched this many particles before it is read.
const PREFETCH_DISTANCE: usize = 12;

/// How a particle's alpha, size and colour change over its life. Each has a lane of the vectors, in that order, so
/// that one division serves all three.
#[derive(Clone, Copy)]
struct LifeCurves {
    /// The seconds before each value starts to move toward its end value: `AlphaDelay`, `SizeDelay` and `ColorDelay`.
    delay: Vec3A,
    /// The share of the lifetime in which each value rises from zero: `AlphaGrowPeriod` and `SizeGrowPeriod`.
    grow_period: Vec3A,
}

impl LifeCurves {
    /// Whether all three values change at a constant rate from birth to death.
    fn are_linear(self) -> bool {
        self.delay == Vec3A::ZERO && self.grow_period == Vec3A::ZERO
    }

    /// Returns the particle's alpha, the factor of its size, and its colour's progress from 0 to 1.
    #[inline(always)]
    fn at(self, particle: &Particle, age: f32) -> [f32; 3] {
        let (age, lifetime) = (Vec3A::splat(age), Vec3A::splat(particle.lifetime));
        let is_under_way = lifetime.cmpgt(self.delay) & age.cmpgt(self.delay);
        let period = self.grow_period * lifetime;
        let progress = Vec3A::select(is_under_way, (age - self.delay) / (lifetime - self.delay), Vec3A::ZERO);
        let risen = Vec3A::select(age.cmplt(period), age / period, Vec3A::ONE);
        let start = Vec3A::new(particle.alpha[0], 1.0, 0.0);
        let end = Vec3A::new(particle.alpha[1], particle.end_scale, 1.0);
        ((start + (end - start) * progress) * risen).to_array()
    }
}

/// [`LifeCurves::at`] for curves that are linear, at half the cost.
#[inline(always)]
fn linear_curves(particle: &Particle, age: f32) -> [f32; 3] {
    let (share, [start, end]) = (age / particle.lifetime, particle.alpha);
    let progress = if particle.lifetime > 0.0 { share } else { 0.0 };
    [start + (end - start) * progress, 1.0 + (particle.end_scale - 1.0) * progress, progress]
}

/// Unpacks four bytes, and leaves each multiplied by its place value in the word. One multiplication later removes
/// those factors, whereas shifting the bytes down would take three times the instructions.
#[inline(always)]
fn unpack_scaled(word: i32) -> Vec4 {
    [0xff, 0xff << 8, 0xff << 16, 0xff << 24].map(|mask: i32| (word & mask) as f32).into()
}

/// Blends the particle's first and last colours. The result is scaled as by [`unpack_scaled`].
#[inline(always)]
fn own_colour(particle: &Particle, _age: f32, colour_progress: f32) -> Vec4 {
    let [[a, b, c], [d, e, f]] = particle.colour;
    let start = unpack_scaled(i32::from_le_bytes([a, b, c, d]));
    let end = unpack_scaled(i32::from_le_bytes([c, d, e, f]) >> 8);
    start + (end - start) * colour_progress
}

/// Looks the particle's colour up in `ColorPalette`, scaled as by [`unpack_scaled`]. The palette spans the whole
/// lifetime, but entry 0 is used until `ColorDelay` has passed.
fn palette_colour(palette: &[[u8; 4]], particle: &Particle, age: f32, colour_progress: f32) -> Vec4 {
    let entry = if colour_progress > 0.0 { 255.0 * age / particle.lifetime } else { 0.0 };
    unpack_scaled(i32::from_le_bytes(palette[(entry as usize).min(palette.len() - 1)]))
}

/// One emitter's particles, at a moment shortly before the end of the last tick.
#[derive(Clone, Copy)]
struct Interpolated<'a> {
    particles: &'a [Particle],
    scale_glow: f32,
    /// How long before the tick's end the moment is, as a share of the tick.
    lag: f32,
    /// The same lag in seconds.
    seconds_ago: f32,
}

impl Interpolated<'_> {
    #[inline(always)]
    fn age(self, particle: &Particle) -> f32 {
        if particle.age > self.seconds_ago { particle.age - self.seconds_ago } else { 0.0 }
    }

    /// Fills `output` with the particles as they look. This is the hottest loop of a crowded frame, so it is generic:
    /// each kind of emitter gets a copy without branches.
    #[inline(never)]
    fn describe(
        self,
        curve: impl Fn(&Particle, f32) -> [f32; 3],
        colour: impl Fn(&Particle, f32, f32) -> Vec4,
        output: &mut [DrawnParticle],
    ) {
        let to_unit_range = unpack_scaled(-1).recip();
        let mut longest_drip = 0.0;
        for (particle, drawn) in self.particles.iter().zip(&mut *output) {
            prefetch_ahead(particle);
            let age = self.age(particle);
            let [alpha, size_scale, colour_progress] = curve(particle, age);
            // The location and the colour have three numbers each, but are written as four, which takes one vector
            // store. The fields that the fourth numbers spill into are set afterwards.
            let to = particle.location.extend(particle.velocity.x);
            let from = particle.old_location.extend(particle.age);
            let numbers: &mut [f32; size_of::<DrawnParticle>() / 4] = bytemuck::cast_mut(drawn);
            (to + (from - to) * self.lag)
                .write_to_slice(&mut numbers[offset_of!(DrawnParticle, location) / 4..]);
            (colour(particle, age, colour_progress) * to_unit_range)
                .write_to_slice(&mut numbers[offset_of!(DrawnParticle, colour) / 4..]);
            drawn.serial = particle.serial;
            drawn.velocity = particle.velocity;
            drawn.size = particle.size * size_scale;
            drawn.spin = particle.spin_rate * age;
            drawn.alpha = if alpha < MIN_ALPHA { 0.0 } else { alpha * self.scale_glow };
            longest_drip = if particle.drip_time > longest_drip { particle.drip_time } else { longest_drip };
        }
        if longest_drip > 0.0 {
            self.apply_dripping(output);
        }
    }

    /// A dripping particle hangs still and swells until its `DripTime`, and then keeps its size.
    fn apply_dripping(self, output: &mut [DrawnParticle]) {
        for (particle, drawn) in
            self.particles.iter().zip(output).filter(|(particle, _)| particle.drip_time > 0.0)
        {
            drawn.size = particle.size * (self.age(particle) / particle.drip_time).at_most(1.0);
            if self.age(particle) < particle.drip_time {
                drawn.velocity = Vec3::ZERO;
            }
        }
    }
}

/// Prefetches both cache lines of the particle that is [`PREFETCH_DISTANCE`] further on in the list.
#[inline(always)]
fn prefetch_ahead(particle: &Particle) {
    prefetch_index(std::slice::from_ref(particle), PREFETCH_DISTANCE);
    prefetch_index(std::slice::from_ref(&particle.end_scale), PREFETCH_DISTANCE * size_of::<Particle>() / 4);
}

/// The emitters in sight, `alpha` of the way through the last tick.
pub(crate) struct Emitters<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) alpha: f32,
}

impl EmitterSource for Emitters<'_> {
    fn particle_count(&mut self) -> usize {
        let emitters = self.engine.level.actors.listed(ActorSet::Emitters);
        emitters.filter_map(|emitter| Some(visible_system(self.engine, emitter)?.particles.len())).sum()
    }

    fn each_emitter(&mut self, show: &mut dyn FnMut(&Emitter)) {
        let lag = if self.alpha < 1.0 { 1.0 - self.alpha.at_least(0.0) } else { 0.0 };
        // One buffer serves every emitter, so it stays in the processor's cache.
        let mut buffer = Vec::new();
        for emitter in self.engine.level.actors.listed(ActorSet::Emitters) {
            // The render cache is not borrowed while `show` runs, since that may make a frame.
            let drawn = {
                let assets = &mut self.engine.render_cache.borrow_mut().assets;
                drawn_emitter(self.engine, assets, emitter, lag, std::mem::take(&mut buffer))
            };
            if let Some(drawn) = drawn {
                show(&drawn);
                buffer = drawn.particles;
            }
        }
    }
}

/// An emitter's particle system, if it has any particles to draw.
fn visible_system(engine: &Engine, emitter: Obj) -> Option<hecs::Ref<'_, ParticleSystem>> {
    let system = engine.level.actors.extra::<ParticleSystem>(emitter)?;
    (system.is_in_sight && !system.particles.is_empty() && !engine.canvas.overlay.hides_world)
        .then_some(system)
}

/// Describes an emitter as it was `lag` of a tick ago. The result's particles reuse the memory of `buffer`.
fn drawn_emitter(
    engine: &Engine,
    assets: &mut DrawnAssets,
    emitter: Obj,
    lag: f32,
    mut buffer: Vec<DrawnParticle>,
) -> Option<Emitter> {
    let system = visible_system(engine, emitter)?;
    for particle in system.particles.iter().take(PREFETCH_DISTANCE) {
        prefetch_index(std::slice::from_ref(particle), 0);
    }
    let level = &engine.level;
    let texture = assets.texture(level, level.read(emitter, particle_fx::TEXTURES)[0])?;
    let style = Style::from_byte(level.read(emitter, actor::STYLE))?;
    let shape = SHAPES
        .get(usize::from(level.read(emitter, particle_fx::RENDER_PRIMITIVE)))
        .copied()
        .unwrap_or_default();
    let palette = assets.palette(level, level.read(emitter, particle_fx::COLOR_PALETTE));
    let evolves = level.read(emitter, particle_fx::UPDATE);
    let number = |variable| level.read(emitter, variable);
    // A particle with a palette keeps its alpha, and a liquid one keeps its size. An endless delay has that effect.
    let applies =
        BVec3A::new(evolves && palette.is_none(), evolves && shape != ParticleShape::Liquid, evolves);
    let delays = [particle_fx::ALPHA_DELAY, particle_fx::SIZE_DELAY, particle_fx::COLOR_DELAY].map(number);
    let grow_periods =
        Vec3A::new(number(particle_fx::ALPHA_GROW_PERIOD), number(particle_fx::SIZE_GROW_PERIOD), 0.0);
    let curves = LifeCurves {
        delay: Vec3A::select(applies, delays.into(), Vec3A::INFINITY),
        grow_period: Vec3A::select(applies, grow_periods, Vec3A::ZERO),
    };
    let scale_glow = number(actor::SCALE_GLOW);
    let ParticleSystem { particles, blend_seconds, .. } = &*system;
    let lag = if *blend_seconds > 0.0 { lag } else { 0.0 };
    let interpolated = Interpolated { particles, scale_glow, lag, seconds_ago: lag * blend_seconds };
    let curve = move |particle: &Particle, age| curves.at(particle, age);
    buffer.resize(particles.len(), DrawnParticle::default());
    if let Some(palette) = palette {
        interpolated.describe(
            curve,
            |particle, age, colour_progress| palette_colour(&palette, particle, age, colour_progress),
            &mut buffer,
        );
    } else if curves.are_linear() {
        interpolated.describe(linear_curves, own_colour, &mut buffer);
    } else {
        interpolated.describe(curve, own_colour, &mut buffer);
    }
    Some(Emitter { texture, style, shape, particles: buffer })
}
