//! Particles, wind, gestures and decals.

use glam::Vec3;
use wandwork_script::{Array, Native, Obj, native};

use crate::effects::gesture;
use crate::engine::Engine;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("ParticleFX", "NumParticles", Engine::count_particles),
    native!("ParticleFX", "AddParticle", Engine::add_particle),
    native!("ParticleFX", "SetParticleParams", Engine::set_particle_params),
    // The first's struct is no `out` parameter, and a particle's rates of change are never stored.
    native!("ParticleFX", "GetParticleParams", Engine::has_particle),
    native!("ParticleFX", "RecomputeDeltas", Engine::has_particle),
    native!("Wind", "GetWind", |engine: &mut Engine, this: Obj, at: Vec3| engine.wind_of(this, at)),

    native!("Gesture", "CompareGesture", compare_gesture),
    native!("Gesture", "CompareGesturePoint", |engine: &mut Engine, this: Obj, point: Vec3| gesture::distance(&engine.gesture_points(this), point)),

    native!("Decal", "AttachDecal", |engine: &mut Engine, this: Obj, distance: f32, along: Vec3| engine.attach_decal(this, distance, along).unwrap_or_default()),
    native!("Decal", "DetachDecal", Engine::detach_decal),
];

fn compare_gesture(engine: &mut Engine, this: Obj, drawn: Array, accuracy: f32) -> f32 {
    let shape = engine.gesture_points(this);
    gesture::score(&shape, engine.vm.elements(drawn), accuracy)
}
