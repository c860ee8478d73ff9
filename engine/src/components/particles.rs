//! The particles of a `ParticleFX` actor.

use glam::{Vec2, Vec3};
use wandwork_script::Random;

/// One particle. Its alpha, colour and size follow from its age when it is drawn.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Particle {
    pub(crate) location: Vec3,
    pub(crate) velocity: Vec3,
    /// Where the particle was before the last tick, or where it was born if that was in the last tick.
    pub(crate) old_location: Vec3,
    pub(crate) age: f32,
    /// The lifetime in seconds. A particle with zero never expires.
    pub(crate) lifetime: f32,
    pub(crate) drip_time: f32,
    pub(crate) chaos_timer: f32,
    pub(crate) spin_rate: f32,
    pub(crate) size: Vec2,
    pub(crate) end_scale: f32,
    /// The alpha at birth and at death. `colour` is a pair in the same way.
    pub(crate) alpha: [f32; 2],
    pub(crate) colour: [[u8; 3]; 2],
    pub(crate) serial: u32,
    /// The `Id` that script gave to `AddParticle`, if script added the particle.
    pub(crate) id: Option<i32>,
}

/// The particles of one `ParticleFX` actor, and the state of its emission.
#[derive(Clone, Default)]
pub(crate) struct ParticleSystem {
    /// The living particles, oldest first.
    pub(crate) particles: Vec<Particle>,
    /// The emitter's own random stream, so that particles take no numbers from script's.
    pub(crate) random: Random,
    pub(crate) serial: u32,
    /// The emitter's `Age`. Maps store values so large that a tick added to an `f32` would be lost.
    pub(crate) age: f64,
    /// The age up to which the particles have been simulated.
    pub(crate) simulated_age: f64,
    /// The seconds that have been simulated since the last birth.
    pub(crate) since_last_birth: f32,
    /// The emitter's location and rotation at the last update.
    pub(crate) last_transform: Option<(Vec3, [i32; 3])>,
    /// The distance from the emitter to its farthest particle.
    pub(crate) bounding_radius: f32,
    pub(crate) is_in_sight: bool,
    /// The seconds across which drawing may blend the particles. This is the last tick's length if they were in sight
    /// throughout, and otherwise zero.
    pub(crate) blend_seconds: f32,
}
