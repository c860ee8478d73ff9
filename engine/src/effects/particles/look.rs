//! What particles look like at their age, at a tick's end or on the way there.

use std::mem::offset_of;

use glam::{BVec3A, Vec3, Vec3A, Vec4};
use prefetch_index::prefetch_index;
use wandwork_script::Obj;
use wandwork_world::{Emitter, EmitterSource, Particle, ParticleShape, Style};

use super::{Mote, Swarm};
use crate::actors::Roster;
use crate::engine::Engine;
use crate::variables::{actor, particles};

const FAINTEST: f32 = 0.001;
const SHAPES: [ParticleShape; 5] = {
    use ParticleShape::*;
    [Line, Billboard, Liquid, Shard, TriTube]
};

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
    fn at(self, mote: &Mote, age: f32) -> [f32; 3] {
        let (age, lifetime) = (Vec3A::splat(age), Vec3A::splat(mote.lifetime));
        let (is_under_way, period) =
            (lifetime.cmpgt(self.delay) & age.cmpgt(self.delay), self.growth * lifetime);
        let progress = Vec3A::select(is_under_way, (age - self.delay) / (lifetime - self.delay), Vec3A::ZERO);
        let risen = Vec3A::select(age.cmplt(period), age / period, Vec3A::ONE);
        let (start, end) =
            (Vec3A::new(mote.alpha[0], 1.0, 0.0), Vec3A::new(mote.alpha[1], mote.end_scale, 1.0));
        ((start + (end - start) * progress) * risen).to_array()
    }
}

/// [`Courses::at`] for even ones, at half the cost.
#[inline(always)]
fn evenly(mote: &Mote, age: f32) -> [f32; 3] {
    let (share, [start, end]) = (age / mote.lifetime, mote.alpha);
    let progress = if mote.lifetime > 0.0 { share } else { 0.0 };
    [start + (end - start) * progress, 1.0 + (mote.end_scale - 1.0) * progress, progress]
}

/// Four bytes, each still times its place in the word. Shifting them down would take thrice the instructions.
#[inline(always)]
fn spread(word: i32) -> Vec4 {
    [0xff, 0xff << 8, 0xff << 16, 0xff << 24].map(|mask: i32| (word & mask) as f32).into()
}

/// [Spread](spread), and `tint` of the way from its first colour to its last.
#[inline(always)]
fn own_colour(mote: &Mote, _age: f32, tint: f32) -> Vec4 {
    let [[a, b, c], [d, e, f]] = mote.colour;
    let (start, end) =
        (spread(i32::from_le_bytes([a, b, c, d])), spread(i32::from_le_bytes([c, d, e, f]) >> 8));
    start + (end - start) * tint
}

/// [Spread](spread). A palette runs over the whole life, but only shows once the colour has started to change.
fn palette_colour(palette: &[[u8; 4]], mote: &Mote, age: f32, tint: f32) -> Vec4 {
    let entry = if tint > 0.0 { 255.0 * age / mote.lifetime } else { 0.0 };
    spread(i32::from_le_bytes(palette[(entry as usize).min(palette.len() - 1)]))
}

/// One emitter's particles, a little before the end of the last tick.
#[derive(Clone, Copy)]
struct Shown<'a> {
    motes: &'a [Mote],
    glow: f32,
    /// How long before, as a share of the tick and in seconds.
    lag: f32,
    seconds_ago: f32,
}

impl Shown<'_> {
    #[inline(always)]
    fn age(self, mote: &Mote) -> f32 {
        if mote.age > self.seconds_ago { mote.age - self.seconds_ago } else { 0.0 }
    }

    /// This is the hottest loop of a crowded frame, so each kind of emitter gets a copy with no branches.
    #[inline(never)]
    fn paint(
        self,
        course: impl Fn(&Mote, f32) -> [f32; 3],
        colour: impl Fn(&Mote, f32, f32) -> Vec4,
        particles: &mut [Particle],
    ) {
        let (unspread, mut longest_drip) = (spread(-1).recip(), 0.0);
        for (mote, particle) in self.motes.iter().zip(&mut *particles) {
            prefetch_ahead(mote);
            let age = self.age(mote);
            let [alpha, swelling, tint] = course(mote, age);
            // Four numbers are written for three, and the fourth is overwritten below.
            let (to, from) = (mote.location.extend(mote.velocity.x), mote.came_from.extend(mote.age));
            let numbers: &mut [f32; size_of::<Particle>() / 4] = bytemuck::cast_mut(particle);
            (to + (from - to) * self.lag).write_to_slice(&mut numbers[offset_of!(Particle, location) / 4..]);
            (colour(mote, age, tint) * unspread)
                .write_to_slice(&mut numbers[offset_of!(Particle, colour) / 4..]);
            (particle.serial, particle.velocity) = (mote.serial, mote.velocity);
            (particle.size, particle.spin) = (mote.size * swelling, mote.spin_rate * age);
            particle.alpha = if alpha < FAINTEST { 0.0 } else { alpha * self.glow };
            longest_drip = if mote.drip_time > longest_drip { mote.drip_time } else { longest_drip };
        }
        if longest_drip > 0.0 {
            self.drip(particles);
        }
    }

    /// A drop swells where it hangs, and then keeps its size.
    fn drip(self, particles: &mut [Particle]) {
        for (mote, particle) in self.motes.iter().zip(particles).filter(|(mote, _)| mote.drip_time > 0.0) {
            particle.size = mote.size * (self.age(mote) / mote.drip_time).min(1.0);
            if self.age(mote) < mote.drip_time {
                particle.velocity = Vec3::ZERO;
            }
        }
    }
}

const MOTES_AHEAD: usize = 12;

/// Both cache lines of a later one in its list.
#[inline(always)]
fn prefetch_ahead(mote: &Mote) {
    prefetch_index(std::slice::from_ref(mote), MOTES_AHEAD);
    prefetch_index(std::slice::from_ref(&mote.end_scale), MOTES_AHEAD * size_of::<Mote>() / 4);
}

/// The emitters in sight, `alpha` of the way through the last tick.
pub(crate) struct Emitters<'a> {
    pub(crate) engine: &'a mut Engine,
    pub(crate) alpha: f32,
}

impl EmitterSource for Emitters<'_> {
    fn particle_count(&mut self) -> usize {
        let emitters = self.engine.actors.roster(Roster::Emitters);
        emitters.into_iter().filter_map(|emitter| Some(self.engine.seen_swarm(emitter)?.motes.len())).sum()
    }

    fn each_emitter(&mut self, show: &mut dyn FnMut(&Emitter)) {
        let lag = if self.alpha < 1.0 { 1.0 - self.alpha.max(0.0) } else { 0.0 };
        // One list serves them all, so it stays in the cache.
        let mut list = Vec::new();
        for emitter in self.engine.actors.roster(Roster::Emitters) {
            if let Some(drawn) = self.engine.drawn_emitter(emitter, lag, std::mem::take(&mut list)) {
                show(&drawn);
                list = drawn.particles;
            }
        }
    }
}

impl Engine {
    fn seen_swarm(&mut self, emitter: Obj) -> Option<&Swarm> {
        let swarm = self.actors.extra::<Swarm>(emitter)?;
        (swarm.is_in_sight && !swarm.motes.is_empty() && !self.overlay.hides_world).then_some(swarm)
    }

    /// As it was `lag` of a tick ago. The particles take the memory of `list`.
    fn drawn_emitter(&mut self, emitter: Obj, lag: f32, mut list: Vec<Particle>) -> Option<Emitter> {
        self.seen_swarm(emitter)?
            .motes
            .iter()
            .take(MOTES_AHEAD)
            .for_each(|mote| prefetch_index(std::slice::from_ref(mote), 0));
        let texture = self.texture(self.read(emitter, particles::TEXTURES)[0])?;
        let style = Style::from_byte(self.read(emitter, actor::STYLE))?;
        let shape =
            SHAPES.get(usize::from(self.read(emitter, particles::PRIMITIVE))).copied().unwrap_or_default();
        let palette = self.palette(self.read(emitter, particles::PALETTE));
        let (evolves, number) =
            (self.read(emitter, particles::EVOLVES), |variable| self.read(emitter, variable));
        let applies =
            BVec3A::new(evolves && palette.is_empty(), evolves && shape != ParticleShape::Liquid, evolves);
        let delays = [particles::ALPHA_DELAY, particles::SIZE_DELAY, particles::COLOUR_DELAY].map(number);
        let growths = Vec3A::new(number(particles::ALPHA_GROWTH), number(particles::SIZE_GROWTH), 0.0);
        let courses = Courses {
            delay: Vec3A::select(applies, delays.into(), Vec3A::INFINITY),
            growth: Vec3A::select(applies, growths, Vec3A::ZERO),
        };
        let glow = number(actor::SCALE_GLOW);
        let Swarm { motes, glide, .. } = self.seen_swarm(emitter)?;
        let lag = if *glide > 0.0 { lag } else { 0.0 };
        let shown = Shown { motes, glow, lag, seconds_ago: lag * glide };
        let course = move |mote: &Mote, age| courses.at(mote, age);
        list.resize(motes.len(), Particle::default());
        if !palette.is_empty() {
            shown.paint(course, |mote, age, tint| palette_colour(&palette, mote, age, tint), &mut list);
        } else if courses.are_even() {
            shown.paint(evenly, own_colour, &mut list);
        } else {
            shown.paint(course, own_colour, &mut list);
        }
        Some(Emitter { texture, style, shape, particles: list })
    }
}
