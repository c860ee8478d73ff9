//! Starts a `ParticleFX` actor's particle system, and reads the parameters of its particles.

use std::hash::Hasher;

use wandwork_package::portable::Float;
use wandwork_script::{Obj, Random};

use crate::components::{Kind, ParticleSystem};
use crate::hasher::StableHasher;
use crate::level::LevelState;
use crate::level::variables::{Variable, particle_fx};

/// The `Distribution` that spaces particles evenly. With it, `ParticlesPerSec` is the distance between particles.
pub(crate) const UNIFORM_DISTRIBUTION: u8 = 1;

/// A random parameter of an emitter: its `Base`, and the `Rand` that may be added to that.
pub(crate) type FloatParams = [f32; 2];

/// The value of a random parameter, for a `chance` from 0 to 1.
pub(crate) fn pick([base, spread]: FloatParams, chance: f32) -> f32 {
    base + chance * spread
}

/// Reads an emitter's parameters, blended by its `ParentBlend` toward the defaults of its class's parent.
#[derive(Clone, Copy)]
pub(crate) struct ParentBlend {
    own: Obj,
    parent: Obj,
    share: f32,
}

impl ParentBlend {
    fn mix(self, own: f32, parent: f32) -> f32 {
        own + (parent - own) * self.share.clamp(0.0, 1.0)
    }

    #[inline]
    pub(crate) fn pair(self, level: &LevelState, variable: Variable<FloatParams>) -> FloatParams {
        let [own, parent] = [self.own, self.parent].map(|object| level.read(object, variable));
        [0, 1].map(|part| self.mix(own[part], parent[part]))
    }

    /// A random colour's parameters, for red, green and blue.
    pub(crate) fn colours(self, level: &LevelState, variable: Variable<[[u8; 4]; 2]>) -> [FloatParams; 3] {
        let [own, parent] = [self.own, self.parent].map(|object| level.read(object, variable));
        [0, 1, 2].map(|channel| {
            [0, 1].map(|part| self.mix(own[part][channel].into(), parent[part][channel].into()))
        })
    }

    /// Draws a value of `ParticlesPerSec`. Retail blends two separate draws here, and does not clamp the share.
    pub(crate) fn rate(self, level: &LevelState, random: &mut Random) -> f32 {
        let [own, parent] = [self.own, self.parent]
            .map(|object| pick(level.read(object, particle_fx::PARTICLES_PER_SEC), random.fraction()));
        own + (parent - own) * self.share
    }
}

pub(crate) fn blend_of(level: &mut LevelState, own: Obj) -> ParentBlend {
    let share = level.read(own, particle_fx::PARENT_BLEND);
    let parent =
        (share != 0.0 && share.is_finite()).then(|| level.vm.parent_class(level.vm.class_of(own))).flatten();
    match parent.filter(|&parent| level.vm.derives(parent, level.variables.particle_fx.class)) {
        Some(parent) => ParentBlend { own, parent: level.vm.defaults(parent), share },
        None => ParentBlend { own, parent: own, share: 0.0 },
    }
}

/// Starts an emitter when it is spawned or its map starts. Any other actor is left alone. A steady emitter that is
/// there from the start is primed, so that a torch is already alight.
pub(crate) fn start_emitter(level: &mut LevelState, emitter: Obj) {
    if level.is(emitter, Kind::EMITTER) {
        let is_steady = level.read(emitter, particle_fx::PARTICLES_MAX) == 0
            && level.read(emitter, particle_fx::DISTRIBUTION) != UNIFORM_DISTRIBUTION;
        level.write(emitter, particle_fx::STEADY_STATE, is_steady);
        add_particle_system(
            level,
            emitter,
            level.read(emitter, particle_fx::PRIME) || level.clock.seconds == 0.0,
        );
    }
}

/// Gives an emitter its particle system, with no particles yet. If the emitter is steady and `is_primed`, its first
/// update simulates a whole lifetime. The system's random stream is seeded by the emitter's name.
pub(crate) fn add_particle_system(level: &mut LevelState, emitter: Obj, is_primed: bool) {
    let mut seed = StableHasher::default();
    seed.write(level.vm.object_name(emitter).to_ascii_lowercase().as_bytes());
    let finite = |seconds: f32| if seconds.is_finite() { f64::from(seconds) } else { 0.0 };
    let [mut age, mut elapsed] =
        [particle_fx::AGE, particle_fx::ELAPSED_TIME].map(|time| finite(level.read(emitter, time)));
    if is_primed && level.read(emitter, particle_fx::STEADY_STATE) {
        let longest = finite(longest_life(level, emitter));
        age = age.at_least(longest);
        elapsed = age - longest;
    }
    level.write(emitter, particle_fx::AGE, age as f32);
    let random = Random::new((seed.finish() >> 32) as u32);
    level.actors.set_extra(
        emitter,
        ParticleSystem { random, age, simulated_age: elapsed.at_most(age), ..ParticleSystem::default() },
    );
}

/// The longest lifetime of an emitter's particles, in seconds. Zero means that they are immortal.
pub(crate) fn longest_life(level: &mut LevelState, emitter: Obj) -> f32 {
    let [base, spread] = blend_of(level, emitter).pair(level, particle_fx::LIFETIME);
    (base + spread.at_least(0.0)).at_least(0.0)
}
