//! What particles look like at their age.

use glam::{BVec3A, Vec3, Vec3A};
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

/// How a particle's alpha, size and colour change over its life: a lane for each, so that one division serves all.
#[derive(Clone, Copy)]
struct Courses {
    /// Seconds before it starts toward its end value.
    delay: Vec3A,
    /// The share of the life in which it rises from zero.
    growth: Vec3A,
}

impl Courses {
    /// How far each has come toward its end value, and how far it has risen.
    #[inline(always)]
    fn at(self, mote: &Mote) -> (Vec3A, Vec3A) {
        let (age, lifetime) = (Vec3A::splat(mote.age), Vec3A::splat(mote.lifetime));
        let (is_under_way, period) =
            (lifetime.cmpgt(self.delay) & age.cmpgt(self.delay), self.growth * lifetime);
        (
            Vec3A::select(is_under_way, (age - self.delay) / (lifetime - self.delay), Vec3A::ZERO),
            Vec3A::select(age.cmplt(period), age / period, Vec3A::ONE),
        )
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
        let applies =
            BVec3A::new(evolves && palette.is_empty(), evolves && shape != ParticleShape::Liquid, evolves);
        let delays = [particles::ALPHA_DELAY, particles::SIZE_DELAY, particles::COLOUR_DELAY].map(number);
        let growths = Vec3A::new(number(particles::ALPHA_GROWTH), number(particles::SIZE_GROWTH), 0.0);
        let courses = Courses {
            delay: Vec3A::select(applies, delays.into(), Vec3A::INFINITY),
            growth: Vec3A::select(applies, growths, Vec3A::ZERO),
        };
        let (glow, palette) = (number(actor::SCALE_GLOW), &palette[..]);
        let draw = move |mote: &Mote| {
            let as_vector = |colour: [u8; 3]| Vec3A::from_array(colour.map(f32::from));
            let (progress, risen) = courses.at(mote);
            let (start, end) =
                (Vec3A::new(mote.alpha[0], 1.0, 0.0), Vec3A::new(mote.alpha[1], mote.end_scale, 1.0));
            let [alpha, swelling, tint] = ((start + (end - start) * progress) * risen).to_array();
            let colour = if palette.is_empty() {
                as_vector(mote.colour[0]).lerp(as_vector(mote.colour[1]), tint)
            } else {
                let entry = if tint > 0.0 { 255.0 * mote.age / mote.lifetime } else { 0.0 };
                let [red, green, blue, _] = palette[(entry as usize).min(palette.len() - 1)];
                as_vector([red, green, blue])
            };
            let is_dripping = mote.age < mote.drip_time;
            let scale = match mote.drip_time > 0.0 {
                true => (mote.age / mote.drip_time).min(1.0),
                false => swelling,
            };
            Particle {
                serial: mote.serial,
                location: mote.location,
                velocity: if is_dripping { Vec3::ZERO } else { mote.velocity },
                size: mote.size * scale,
                spin: mote.spin_rate * mote.age,
                colour: (colour * (1.0 / 255.0)).into(),
                alpha: if alpha < FAINTEST { 0.0 } else { alpha * glow },
            }
        };
        let particles = self.actors.extra::<Swarm>(emitter)?.motes.iter().map(draw).collect();
        Some(Emitter { id: emitter.index() as u32, texture, style, shape, particles })
    }
}
