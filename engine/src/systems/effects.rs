//! Advances an emitter or a wind.

use wandwork_script::Obj;

use super::{particles, wind};
use crate::components::Kind;
use crate::engine::Engine;

/// Ages an emitter, which may end it, or stirs a wind.
pub(crate) fn run(engine: &mut Engine, actor: Obj, delta_time: f32) {
    if engine.level.is(actor, Kind::EMITTER) {
        particles::age_emitter(engine, actor, delta_time);
    } else if engine.level.is(actor, Kind::WIND) {
        wind::stir_wind(&mut engine.level, actor, delta_time);
    }
}
