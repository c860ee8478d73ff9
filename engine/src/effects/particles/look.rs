//! What particles look like at their age.

use glam::{Vec3, Vec3A};
use wandwork_script::Obj;
use wandwork_world::{Emitter, Particle, ParticleShape, Style};

use super::{Mote, Swarm};
use crate::engine::Engine;
use crate::variables::{actor, particles};

const FAINTEST: f32 = 0.001;
const SHAPES: [ParticleShape; 5] = {
    use ParticleShape::*;
    [Line, Billboard, Liquid, Shard, TriTube]
};

/// How one quality changes over a life.
#[derive(Clone, Copy)]
struct Course {
    /// Seconds before it starts toward its end value.
    delay: f32,
    /// The share of the life in which it rises from zero.
    growth: f32,
}

impl Course {
    const STILL: Self = Self { delay: f32::INFINITY, growth: 0.0 };

    #[inline]
    fn progress(self, mote: &Mote) -> f32 {
        let is_under_way = mote.lifetime > self.delay && mote.age > self.delay;
        if is_under_way { (mote.age - self.delay) / (mote.lifetime - self.delay) } else { 0.0 }
    }

    #[inline]
    fn value(self, mote: &Mote, [start, end]: [f32; 2]) -> f32 {
        let period = self.growth * mote.lifetime;
        (start + (end - start) * self.progress(mote))
            * if mote.age < period { mote.age / period } else { 1.0 }
    }
}

impl Engine {
    pub(crate) fn drawn_emitter(&mut self, emitter: Obj) -> Option<Emitter> {
        self.actors.extra::<Swarm>(emitter).filter(|swarm| swarm.is_in_sight && !swarm.motes.is_empty())?;
        let texture = self.texture(self.read(emitter, particles::TEXTURES)[0])?;
        let style = Style::from_byte(self.read(emitter, actor::STYLE))?;
        let shape =
            SHAPES.get(usize::from(self.read(emitter, particles::PRIMITIVE))).copied().unwrap_or_default();
        let palette = self.palette(self.read(emitter, particles::PALETTE));
        let (evolves, number) =
            (self.read(emitter, particles::EVOLVES), |variable| self.read(emitter, variable));
        let course = |applies: bool, delay, growth| {
            if evolves && applies { Course { delay, growth } } else { Course::STILL }
        };
        let fading =
            course(palette.is_empty(), number(particles::ALPHA_DELAY), number(particles::ALPHA_GROWTH));
        let swelling = course(
            shape != ParticleShape::Liquid,
            number(particles::SIZE_DELAY),
            number(particles::SIZE_GROWTH),
        );
        let (tinting, glow) = (course(true, number(particles::COLOUR_DELAY), 0.0), number(actor::SCALE_GLOW));
        let draw = |mote: &Mote| {
            let as_vector = |colour: [u8; 3]| Vec3A::from_array(colour.map(f32::from));
            let tint = tinting.progress(mote);
            let colour = if palette.is_empty() {
                as_vector(mote.colour[0]).lerp(as_vector(mote.colour[1]), tint)
            } else {
                let entry = if tint > 0.0 { 255.0 * mote.age / mote.lifetime } else { 0.0 };
                let [red, green, blue, _] = palette[(entry as usize).min(palette.len() - 1)];
                as_vector([red, green, blue])
            };
            let (alpha, is_dripping) = (fading.value(mote, mote.alpha), mote.age < mote.drip_time);
            let scale = match mote.drip_time > 0.0 {
                true => (mote.age / mote.drip_time).min(1.0),
                false => swelling.value(mote, [1.0, mote.end_scale]),
            };
            Particle {
                serial: mote.serial,
                location: mote.location,
                velocity: if is_dripping { Vec3::ZERO } else { mote.velocity },
                size: mote.size * scale,
                spin: mote.spin_rate * mote.age,
                colour: (colour / 255.0).into(),
                alpha: if alpha < FAINTEST { 0.0 } else { alpha * glow },
            }
        };
        let particles = self.actors.extra::<Swarm>(emitter)?.motes.iter().map(draw).collect();
        Some(Emitter { id: emitter.index() as u32, texture, style, shape, particles })
    }
}
