//! Counts `LifeSpan` down, and destroys the actor when it runs out.

use wandwork_script::Obj;

use crate::actions;
use crate::components::LifeSpan;
use crate::engine::Engine;
use crate::level::events;

/// An actor expires with this many seconds left, or fewer. The value is inferred from the engine family.
const EXPIRY_THRESHOLD: f32 = 0.0001;

/// Takes `delta_time` off `LifeSpan`, for which zero means no limit. Ports the life span step of retail's
/// `AActor::Tick`.
///
/// When the time runs out, raises `Expired` and then the events of `Destroy`.
pub(super) fn run(engine: &mut Engine, actor: Obj, delta_time: f32) {
    let LifeSpan(left) = engine.level.get(actor);
    if left == 0.0 {
        return;
    }
    engine.level.set(actor, LifeSpan(left - delta_time));
    if left - delta_time <= EXPIRY_THRESHOLD {
        engine.call_event(actor, events::EXPIRED, ());
        actions::destroy(engine, actor);
    }
}
