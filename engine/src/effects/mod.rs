//! Particles, the wind that blows them, the gestures that they trace, and decals.

mod decals;
pub(crate) mod gesture;
mod particles;
mod wind;

pub(crate) use self::particles::Emitters;
pub(crate) use decals::Mark;
use glam::Vec3;
pub(crate) use particles::Swarm;
use wandwork_script::{Obj, Random};

use crate::actors::Kind;
use crate::engine::Engine;

impl Engine {
    /// Ages an emitter, which may end it, or stirs a wind.
    pub(crate) fn advance_effect(&mut self, actor: Obj, step: f32) {
        if self.is(actor, Kind::EMITTER) {
            self.age_emitter(actor, step);
        } else if self.is(actor, Kind::WIND) {
            self.stir_wind(actor, step);
        }
    }
}

/// From -0.5 to 0.5 on each axis.
fn in_cube(random: &mut Random) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|_| random.fraction() - 0.5))
}
