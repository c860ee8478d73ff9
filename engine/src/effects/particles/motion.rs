//! How particles fly.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::{Obj, Random};
use wandwork_world::NodeMask;

use super::{Mote, Swarm};
use crate::effects::in_cube;
use crate::engine::Engine;
use crate::variables::{particles, zone};

/// In seconds, for the forces that have no exact solution.
pub(super) const LONGEST_STEP: f32 = 1.0 / 15.0;
/// An immortal system may have been out of sight for hours.
const MOST_STEPS: f32 = 64.0;

pub(super) struct Forces {
    pub(super) centre: Vec3,
    gravity: Vec3,
    attraction: Vec3,
    damping: f32,
    wind_share: f32,
    /// At the emitter, unless each particle samples its own.
    wind: Option<Vec3>,
    chaos: f32,
    chaos_delay: f32,
    elasticity: f32,
}

/// Forces over a time, cut into equal parts.
pub(super) struct Step<'a> {
    forces: &'a Forces,
    seconds: f32,
    parts: u32,
    /// The share of its speed through the air that a particle keeps in one part.
    kept: f32,
}

impl Engine {
    pub(super) fn forces(&self, emitter: Obj) -> Forces {
        let (centre, number) = (self.location(emitter), |variable| self.read(emitter, variable));
        let (damping, wind_share) = (number(particles::DAMPING), number(particles::WIND_MODIFIER));
        let wind = match damping > 0.0 && wind_share != 0.0 {
            true => (!self.read(emitter, particles::SAMPLES_WIND_EACH)).then(|| self.wind_at(centre)),
            false => Some(Vec3::ZERO),
        };
        let of_zone = self.read(self.zone(emitter), zone::GRAVITY) * number(particles::GRAVITY_MODIFIER);
        Forces {
            centre,
            gravity: self.read(emitter, particles::GRAVITY) + of_zone,
            attraction: self.read(emitter, particles::ATTRACTION),
            damping,
            wind_share,
            wind,
            chaos: number(particles::CHAOS),
            chaos_delay: number(particles::CHAOS_DELAY),
            elasticity: number(particles::ELASTICITY),
        }
    }
}

impl Forces {
    pub(super) fn over(&self, seconds: f32) -> Step<'_> {
        let is_exact = self.attraction == Vec3::ZERO && self.elasticity <= 0.0;
        let parts = if is_exact { 1.0 } else { (seconds / LONGEST_STEP).ceil().clamp(1.0, MOST_STEPS) };
        let seconds = seconds / parts;
        let kept = if self.damping > 0.0 { libm::expf(-self.damping * seconds) } else { 1.0 };
        Step { forces: self, seconds, parts: parts as u32, kept }
    }
}

impl Step<'_> {
    /// Returns whether the particle lives on.
    #[inline]
    pub(super) fn apply(&self, engine: &Engine, mote: &mut Mote, random: &mut Random) -> bool {
        for _ in 0..self.parts {
            mote.age += self.seconds;
            if mote.lifetime > 0.0 && mote.age >= mote.lifetime {
                return false;
            }
            if mote.age >= mote.drip_time {
                self.fly(engine, mote, random);
            }
        }
        true
    }

    #[inline]
    fn fly(&self, engine: &Engine, mote: &mut Mote, random: &mut Random) {
        let (forces, seconds, start) = (self.forces, self.seconds, mote.location);
        if forces.damping > 0.0 {
            let wind = forces.wind.unwrap_or_else(|| engine.wind_at(start));
            let drift = forces.gravity / forces.damping + wind * forces.wind_share;
            mote.location += drift * seconds + (mote.velocity - drift) * ((1.0 - self.kept) / forces.damping);
            mote.velocity = drift + (mote.velocity - drift) * self.kept;
        } else {
            mote.location += (mote.velocity + forces.gravity * (seconds / 2.0)) * seconds;
            mote.velocity += forces.gravity * seconds;
        }
        mote.velocity += (forces.centre - mote.location) * forces.attraction * seconds;
        if forces.chaos != 0.0 {
            mote.chaos_timer -= seconds;
            if mote.chaos_timer <= 0.0 {
                // Retail does not scale this by the step.
                mote.velocity += in_cube(random).normalize_or_zero() * forces.chaos;
                mote.chaos_timer = forces.chaos_delay;
            }
        }
        if forces.elasticity > 0.0
            && mote.location.is_finite()
            && let Some(hit) = engine.map.bsp.trace(start, mote.location, Vec3::ZERO, NodeMask::MOVEMENT)
        {
            mote.location = start.lerp(mote.location, hit.time);
            mote.velocity = mote.velocity.reflect(hit.normal) * forces.elasticity;
        }
    }
}

impl Swarm {
    /// Moves and turns the particles as their emitter has.
    pub(super) fn carry(&mut self, from: (Vec3, Rotator), to: (Vec3, Rotator)) {
        if from != to {
            let turn = to.1.axes() * from.1.axes().transpose();
            for mote in &mut self.motes {
                (mote.location, mote.velocity) =
                    (to.0 + turn * (mote.location - from.0), turn * mote.velocity);
            }
        }
    }
}
