//! The natives of HP1's `ParticleFX` and `Wind`. docs/animation.md says which of their rules are our choice.

use glam::Vec3;
use wandwork_script::{Native, Obj, native};

use crate::engine::Engine;
use crate::systems::particles::{self, ParticleParams};
use crate::systems::wind;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("ParticleFX", "NumParticles", |engine: &mut Engine, this: Obj| particles::count_particles(&engine.level, this)),
    native!("ParticleFX", "AddParticle", |engine: &mut Engine, this: Obj, id: i32, location: Vec3| particles::add_particle(&mut engine.level, this, id, location)).costing(10_000),
    native!("ParticleFX", "SetParticleParams", |engine: &mut Engine, this: Obj, id: i32, params: ParticleParams| particles::set_particle_params(&mut engine.level, this, id, params)).costing(5000),
    // These two only tell whether the particle exists. `GetParticleParams` does not declare its struct as `out`,
    // and this engine stores no deltas to recompute.
    native!("ParticleFX", "GetParticleParams", |engine: &mut Engine, this: Obj, id: i32| particles::has_particle(&mut engine.level, this, id)).costing(5000),
    native!("ParticleFX", "RecomputeDeltas", |engine: &mut Engine, this: Obj, id: i32| particles::has_particle(&mut engine.level, this, id)).costing(5000),
    native!("Wind", "GetWind", |engine: &mut Engine, this: Obj, at: Vec3| wind::wind_of(&engine.level, this, at)),
];
