//! Advances an emitter or a wind.

use wandwork_script::Obj;

use super::{particles, wind};
use crate::components::Kind;
use crate::engine::Engine;

/// Ages an emitter or advances a wind's gusts. An emitter that has finished is destroyed, which runs script.
pub(crate) fn run(engine: &mut Engine, actor: Obj, delta_time: f32) {
    if engine.level.is(actor, Kind::EMITTER) {
        particles::age_emitter(engine, actor, delta_time);
    } else if engine.level.is(actor, Kind::WIND) {
        wind::update_gusts(&mut engine.level, actor, delta_time);
    }
}
