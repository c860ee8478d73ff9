//! The particles of a `ParticleFX` actor.

use glam::{Vec2, Vec3};
use wandwork_script::Random;

/// One particle. Its alpha, colour and size follow from its age when it is drawn.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Particle {
    pub(crate) location: Vec3,
    pub(crate) velocity: Vec3,
    /// Where it was before the last tick, or was born in it.
    pub(crate) old_location: Vec3,
    pub(crate) age: f32,
    /// Zero for no end.
    pub(crate) lifetime: f32,
    pub(crate) drip_time: f32,
    pub(crate) chaos_timer: f32,
    pub(crate) spin_rate: f32,
    pub(crate) size: Vec2,
    pub(crate) end_scale: f32,
    /// At birth and at death.
    pub(crate) alpha: [f32; 2],
    pub(crate) colour: [[u8; 3]; 2],
    pub(crate) serial: u32,
    /// What script knows it by, if script added it.
    pub(crate) id: Option<i32>,
}

/// The state of one emitter.
#[derive(Clone, Default)]
pub(crate) struct ParticleSystem {
    /// Oldest first.
    pub(crate) particles: Vec<Particle>,
    pub(crate) random: Random,
    pub(crate) serial: u32,
    /// `Age`, of which maps store values so large that a float would lose a tick.
    pub(crate) age: f64,
    /// The age up to which it has been simulated.
    pub(crate) simulated_age: f64,
    /// Seconds simulated since the last birth.
    pub(crate) since_last_birth: f32,
    /// The emitter's place at the last update.
    pub(crate) last_transform: Option<(Vec3, [i32; 3])>,
    /// How far from the emitter a particle lies.
    pub(crate) bounding_radius: f32,
    pub(crate) is_in_sight: bool,
    /// The seconds of the last tick, if its particles were seen to fly through it, or else zero.
    pub(crate) blend_seconds: f32,
}
