//! What particles look like at their age, at a tick's end or on the way there.

use std::mem::offset_of;

use glam::{BVec3A, Vec3, Vec3A, Vec4};
use prefetch_index::prefetch_index;
use wandwork_script::Obj;
use wandwork_world::{Emitter, EmitterSource, Particle as DrawnParticle, ParticleShape, Style};

use crate::components::{Particle, ParticleSystem};
use crate::engine::Engine;
use crate::level::ActorSet;
use crate::level::variables::{actor, particle_fx};
use crate::state::DrawnAssets;

const FAINTEST: f32 = 0.001;
const SHAPES: [ParticleShape; 5] = {
    use ParticleShape::*;
    [Line, Billboard, Liquid, Shard, TriTube]
};
const PARTICLES_AHEAD: usize = 12;

/// How a particle's alpha, size and colour change over its life: a lane for each, so that one division serves all.
#[derive(Clone, Copy)]
struct Courses {
    /// Seconds before it starts toward its end value.
    delay: Vec3A,
    /// The share of the life in which it rises from zero.
    growth: Vec3A,
}

impl Courses {
    /// Whether all three go evenly from birth to death.
    fn are_even(self) -> bool {
        self.delay == Vec3A::ZERO && self.growth == Vec3A::ZERO
    }

    /// Its alpha, what multiplies its size, and how far its colour has come.
    #[inline(always)]
    fn at(self, particle: &Particle, age: f32) -> [f32; 3] {
        let (age, lifetime) = (Vec3A::splat(age), Vec3A::splat(particle.lifetime));
        let (is_under_way, period) =
            (lifetime.cmpgt(self.delay) & age.cmpgt(self.delay), self.growth * lifetime);
        let progress = Vec3A::select(is_under_way, (age - self.delay) / (lifetime - self.delay), Vec3A::ZERO);
        let risen = Vec3A::select(age.cmplt(period), age / period, Vec3A::ONE);
        let (start, end) =
            (Vec3A::new(particle.alpha[0], 1.0, 0.0), Vec3A::new(particle.alpha[1], particle.end_scale, 1.0));
        ((start + (end - start) * progress) * risen).to_array()
    }
}

/// [`Courses::at`] for even ones, at half the cost.
#[inline(always)]
fn evenly(particle: &Particle, age: f32) -> [f32; 3] {
    let (share, [start, end]) = (age / particle.lifetime, particle.alpha);
    let progress = if particle.lifetime > 0.0 { share } else { 0.0 };
    [start + (end - start) * progress, 1.0 + (particle.end_scale - 1.0) * progress, progress]
}

/// Four bytes, each still times its place in the word. Shifting them down would take thrice the instructions.
#[inline(always)]
fn spread(word: i32) -> Vec4 {
    [0xff, 0xff << 8, 0xff << 16, 0xff << 24].map(|mask: i32| (word & mask) as f32).into()
}

/// [Spread](spread), and `tint` of the way from its first colour to its last.
#[inline(always)]
fn own_colour(particle: &Particle, _age: f32, tint: f32) -> Vec4 {
    let [[a, b, c], [d, e, f]] = particle.colour;
    let (start, end) =
        (spread(i32::from_le_bytes([a, b, c, d])), spread(i32::from_le_bytes([c, d, e, f]) >> 8));
    start + (end - start) * tint
}

/// [Spread](spread). A palette runs over the whole life, but only shows once the colour has started to change.
fn palette_colour(palette: &[[u8; 4]], particle: &Particle, age: f32, tint: f32) -> Vec4 {
    let entry = if tint > 0.0 { 255.0 * age / particle.lifetime } else { 0.0 };
    spread(i32::from_le_bytes(palette[(entry as usize).min(palette.len() - 1)]))
}

/// One emitter's particles, a little before the end of the last tick.
#[derive(Clone, Copy)]
struct Shown<'a> {
    motes: &'a [Particle],
    glow: f32,
    /// How long before, as a share of the tick and in seconds.
    lag: f32,
    seconds_ago: f32,
}

impl Shown<'_> {
    #[inline(always)]
    fn age(self, particle: &Particle) -> f32 {
        if particle.age > self.seconds_ago { particle.age - self.seconds_ago } else { 0.0 }
    }

    /// This is the hottest loop of a crowded frame, so each kind of emitter gets a copy with no branches.
    #[inline(never)]
    fn paint(
        self,
        course: impl Fn(&Particle, f32) -> [f32; 3],
        colour: impl Fn(&Particle, f32, f32) -> Vec4,
        particles: &mut [DrawnParticle],
    ) {
        let (unspread, mut longest_drip) = (spread(-1).recip(), 0.0);
        for (particle, drawn) in self.motes.iter().zip(&mut *particles) {
            prefetch_ahead(particle);
            let age = self.age(particle);
            let [alpha, swelling, tint] = course(particle, age);
            // Four numbers are written for three, and the fourth is overwritten below.
            let (to, from) =
                (particle.location.extend(particle.velocity.x), particle.old_location.extend(particle.age));
            let numbers: &mut [f32; size_of::<DrawnParticle>() / 4] = bytemuck::cast_mut(drawn);
            (to + (from - to) * self.lag)
                .write_to_slice(&mut numbers[offset_of!(DrawnParticle, location) / 4..]);
            (colour(particle, age, tint) * unspread)
                .write_to_slice(&mut numbers[offset_of!(DrawnParticle, colour) / 4..]);
            (drawn.serial, drawn.velocity) = (particle.serial, particle.velocity);
            (drawn.size, drawn.spin) = (particle.size * swelling, particle.spin_rate * age);
            drawn.alpha = if alpha < FAINTEST { 0.0 } else { alpha * self.glow };
            longest_drip = if particle.drip_time > longest_drip { particle.drip_time } else { longest_drip };
        }
        if longest_drip > 0.0 {
            self.drip(particles);
        }
    }

    /// A drop swells where it hangs, and then keeps its size.
    fn drip(self, particles: &mut [DrawnParticle]) {
        for (particle, drawn) in
            self.motes.iter().zip(particles).filter(|(particle, _)| particle.drip_time > 0.0)
        {
            drawn.size = particle.size * (self.age(particle) / particle.drip_time).min(1.0);
            if self.age(particle) < particle.drip_time {
                drawn.velocity = Vec3::ZERO;
            }
        }
    }
}

/// Both cache lines of a later one in its list.
#[inline(always)]
fn prefetch_ahead(particle: &Particle) {
    prefetch_index(std::slice::from_ref(particle), PARTICLES_AHEAD);
    prefetch_index(std::slice::from_ref(&particle.end_scale), PARTICLES_AHEAD * size_of::<Particle>() / 4);
}

/// The emitters in sight, `alpha` of the way through the last tick.
pub(crate) struct Emitters<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) alpha: f32,
}

impl EmitterSource for Emitters<'_> {
    fn particle_count(&mut self) -> usize {
        let emitters = self.engine.level.actors.listed(ActorSet::Emitters);
        emitters.filter_map(|emitter| Some(seen_system(self.engine, emitter)?.particles.len())).sum()
    }

    fn each_emitter(&mut self, show: &mut dyn FnMut(&Emitter)) {
        let lag = if self.alpha < 1.0 { 1.0 - self.alpha.max(0.0) } else { 0.0 };
        // One list serves them all, so it stays in the cache.
        let mut list = Vec::new();
        for emitter in self.engine.level.actors.listed(ActorSet::Emitters) {
            // The cache is not borrowed while `show` runs, since that may make a frame.
            let drawn = {
                let assets = &mut self.engine.render_cache.borrow_mut().assets;
                drawn_emitter(self.engine, assets, emitter, lag, std::mem::take(&mut list))
            };
            if let Some(drawn) = drawn {
                show(&drawn);
                list = drawn.particles;
            }
        }
    }
}

fn seen_system(engine: &Engine, emitter: Obj) -> Option<hecs::Ref<'_, ParticleSystem>> {
    let system = engine.level.actors.extra::<ParticleSystem>(emitter)?;
    (system.is_in_sight && !system.particles.is_empty() && !engine.canvas.overlay.hides_world)
        .then_some(system)
}

/// As it was `lag` of a tick ago. The particles take the memory of `list`.
fn drawn_emitter(
    engine: &Engine,
    assets: &mut DrawnAssets,
    emitter: Obj,
    lag: f32,
    mut list: Vec<DrawnParticle>,
) -> Option<Emitter> {
    let system = seen_system(engine, emitter)?;
    system
        .particles
        .iter()
        .take(PARTICLES_AHEAD)
        .for_each(|particle| prefetch_index(std::slice::from_ref(particle), 0));
    let texture = assets.texture(&engine.level, engine.level.read(emitter, particle_fx::TEXTURES)[0])?;
    let style = Style::from_byte(engine.level.read(emitter, actor::STYLE))?;
    let shape = SHAPES
        .get(usize::from(engine.level.read(emitter, particle_fx::PRIMITIVE)))
        .copied()
        .unwrap_or_default();
    let palette = assets.palette(&engine.level, engine.level.read(emitter, particle_fx::PALETTE));
    let (evolves, number) =
        (engine.level.read(emitter, particle_fx::UPDATE), |variable| engine.level.read(emitter, variable));
    let applies =
        BVec3A::new(evolves && palette.is_none(), evolves && shape != ParticleShape::Liquid, evolves);
    let delays = [particle_fx::ALPHA_DELAY, particle_fx::SIZE_DELAY, particle_fx::COLOUR_DELAY].map(number);
    let growths = Vec3A::new(number(particle_fx::ALPHA_GROWTH), number(particle_fx::SIZE_GROWTH), 0.0);
    let courses = Courses {
        delay: Vec3A::select(applies, delays.into(), Vec3A::INFINITY),
        growth: Vec3A::select(applies, growths, Vec3A::ZERO),
    };
    let glow = number(actor::SCALE_GLOW);
    let ParticleSystem { particles: motes, blend_seconds: glide, .. } = &*system;
    let lag = if *glide > 0.0 { lag } else { 0.0 };
    let shown = Shown { motes, glow, lag, seconds_ago: lag * glide };
    let course = move |particle: &Particle, age| courses.at(particle, age);
    list.resize(motes.len(), DrawnParticle::default());
    if let Some(palette) = palette {
        shown.paint(course, |particle, age, tint| palette_colour(&palette, particle, age, tint), &mut list);
    } else if courses.are_even() {
        shown.paint(evenly, own_colour, &mut list);
    } else {
        shown.paint(course, own_colour, &mut list);
    }
    Some(Emitter { texture, style, shape, particles: list })
}
