//! Counts `LifeSpan` down, and destroys the actor when it runs out.

use wandwork_script::Obj;

use crate::actions;
use crate::components::LifeSpan;
use crate::engine::Engine;
use crate::level::events;

/// Destroys an actor whose `LifeSpan` has run out.
pub(super) fn run(engine: &mut Engine, actor: Obj, delta_time: f32) {
    let LifeSpan(left) = engine.level.get(actor);
    if left == 0.0 {
        return;
    }
    engine.level.set(actor, LifeSpan(left - delta_time));
    if left - delta_time <= 0.0001 {
        engine.call_event(actor, events::EXPIRED, ());
        actions::destroy(engine, actor);
    }
}
