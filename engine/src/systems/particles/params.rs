//! Script's `ParticleFX.ParticleParams`: one particle, for a script that steers it.

use glam::{Vec2, Vec3};
use wandwork_script::Value;

/// The values of one particle. The members are in retail's order.
#[derive(Clone, Copy)]
pub(crate) struct ParticleParams {
    pub(super) position: Vec3,
    pub(crate) velocity: Vec3,
    pub(crate) lifetime: f32,
    pub(crate) alpha: f32,
    pub(crate) colour: [u8; 4],
    /// `Width` and `Length`.
    pub(crate) size: Vec2,
    pub(super) drip_timer: f32,
    pub(crate) spin_rate: f32,
}

/// The struct's members, grouped into types that are already a `Value`.
type Members = (([Vec3; 2], [f32; 2]), ([u8; 4], [f32; 4]));

impl Value for ParticleParams {
    const WORDS: usize = Members::WORDS;

    fn load(word: impl Fn(usize) -> u32) -> Self {
        let (([position, velocity], [lifetime, alpha]), (colour, [width, length, drip_timer, spin_rate])) =
            Members::load(word);
        Self {
            position,
            velocity,
            lifetime,
            alpha,
            colour,
            size: Vec2::new(width, length),
            drip_timer,
            spin_rate,
        }
    }

    fn store(self, word: impl FnMut(usize, u32)) {
        let Self { position, velocity, lifetime, alpha, colour, size, drip_timer, spin_rate } = self;
        let members: Members =
            (([position, velocity], [lifetime, alpha]), (colour, [size.x, size.y, drip_timer, spin_rate]));
        members.store(word);
    }
}
