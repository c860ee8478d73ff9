//! How particles move under gravity, damping, wind, attraction, chaos and bounces.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::{Obj, Random};
use wandwork_world::NodeMask;

use crate::components::{Particle, ParticleSystem};
use crate::level::LevelState;
use crate::level::variables::{particle_fx, zone};
use crate::math::in_cube;
use crate::systems::wind;

/// Retail's longest step for `Attraction` and `Elasticity`, which have no exact solution.
pub(super) const MAX_STEP_SECONDS: f32 = 1.0 / 15.0;
/// Our limit on the steps of one update, since an immortal system may have been out of sight for hours.
const MAX_STEPS: f32 = 64.0;

/// The forces on one emitter's particles, read once for an update.
pub(super) struct Forces {
    pub(super) centre: Vec3,
    gravity: Vec3,
    attraction: Vec3,
    damping: f32,
    wind_share: f32,
    /// The wind at the emitter, or `None` if `bWindPerParticle` has each particle sample its own.
    wind: Option<Vec3>,
    chaos: f32,
    chaos_delay: f32,
    elasticity: f32,
}

/// The forces over a span of time that is cut into `parts` equal steps, each `seconds` long.
pub(super) struct Step<'a> {
    forces: &'a Forces,
    seconds: f32,
    parts: u32,
    /// The share of its speed through the air that a particle keeps in one part.
    kept: f32,
}

pub(super) fn forces_on(level: &LevelState, emitter: Obj) -> Forces {
    let centre = level.location(emitter);
    let number = |variable| level.read(emitter, variable);
    let (damping, wind_share) = (number(particle_fx::DAMPING), number(particle_fx::WIND_MODIFIER));
    // Wind acts only through damping.
    let wind = if damping > 0.0 && wind_share != 0.0 {
        (!level.read(emitter, particle_fx::WIND_PER_PARTICLE)).then(|| wind::wind_at(level, centre))
    } else {
        Some(Vec3::ZERO)
    };
    let zone_gravity =
        level.read(level.zone(emitter), zone::ZONE_GRAVITY) * number(particle_fx::GRAVITY_MODIFIER);
    Forces {
        centre,
        gravity: level.read(emitter, particle_fx::GRAVITY) + zone_gravity,
        attraction: level.read(emitter, particle_fx::ATTRACTION),
        damping,
        wind_share,
        wind,
        chaos: number(particle_fx::CHAOS),
        chaos_delay: number(particle_fx::CHAOS_DELAY),
        elasticity: number(particle_fx::ELASTICITY),
    }
}

impl Forces {
    pub(super) fn over(&self, seconds: f32) -> Step<'_> {
        let is_exact = self.attraction == Vec3::ZERO && self.elasticity <= 0.0;
        let parts = if is_exact { 1.0 } else { (seconds / MAX_STEP_SECONDS).ceil().clamp(1.0, MAX_STEPS) };
        let seconds = seconds / parts;
        let kept = if self.damping > 0.0 { libm::expf(-self.damping * seconds) } else { 1.0 };
        Step { forces: self, seconds, parts: parts as u32, kept }
    }
}

impl Step<'_> {
    /// Ages and moves a particle, and returns whether it is still alive.
    #[inline]
    pub(super) fn apply(&self, level: &LevelState, particle: &mut Particle, random: &mut Random) -> bool {
        for _ in 0..self.parts {
            particle.age += self.seconds;
            if particle.lifetime > 0.0 && particle.age >= particle.lifetime {
                return false;
            }
            if particle.age >= particle.drip_time {
                self.fly(level, particle, random);
            }
        }
        true
    }

    #[inline]
    fn fly(&self, level: &LevelState, particle: &mut Particle, random: &mut Random) {
        let (forces, seconds, start) = (self.forces, self.seconds, particle.location);
        if forces.damping > 0.0 {
            let wind = forces.wind.unwrap_or_else(|| wind::wind_at(level, start));
            let terminal_velocity = forces.gravity / forces.damping + wind * forces.wind_share;
            particle.location += terminal_velocity * seconds
                + (particle.velocity - terminal_velocity) * ((1.0 - self.kept) / forces.damping);
            particle.velocity = terminal_velocity + (particle.velocity - terminal_velocity) * self.kept;
        } else {
            particle.location += (particle.velocity + forces.gravity * (seconds / 2.0)) * seconds;
            particle.velocity += forces.gravity * seconds;
        }
        particle.velocity += (forces.centre - particle.location) * forces.attraction * seconds;
        if forces.chaos != 0.0 {
            particle.chaos_timer -= seconds;
            if particle.chaos_timer <= 0.0 {
                // Retail does not scale this by the step.
                particle.velocity += in_cube(random).normalize_or_zero() * forces.chaos;
                particle.chaos_timer = forces.chaos_delay;
            }
        }
        if forces.elasticity > 0.0
            && particle.location.is_finite()
            && let Some(hit) = level.map.bsp.trace(start, particle.location, Vec3::ZERO, NodeMask::MOVEMENT)
        {
            particle.location = start.lerp(particle.location, hit.time);
            particle.velocity = particle.velocity.reflect(hit.normal) * forces.elasticity;
        }
    }
}

impl ParticleSystem {
    /// Moves and turns the particles as their emitter has moved and turned, for `bSystemRelative`.
    pub(super) fn carry(&mut self, from: (Vec3, Rotator), to: (Vec3, Rotator)) {
        if from != to {
            let turn = to.1.axes() * from.1.axes().transpose();
            for particle in &mut self.particles {
                particle.location = to.0 + turn * (particle.location - from.0);
                particle.velocity = turn * particle.velocity;
            }
        }
    }
}
