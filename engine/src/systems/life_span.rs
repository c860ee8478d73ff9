//! Counts `LifeSpan` down, and destroys the actor when it runs out.

use wandwork_script::Obj;

use crate::actions;
use crate::components::{Dynamic, LifeSpan, Stages};
use crate::engine::Engine;
use crate::level::{LevelState, events};

/// An actor expires with this many seconds left, or fewer. The value is inferred from the engine family.
const EXPIRY_THRESHOLD: f32 = 0.0001;

/// Takes `delta_time` off `LifeSpan`, for which zero means no limit. Ports the life span step of retail's
/// `AActor::Tick`.
///
/// When the time runs out, raises `Expired` and then the events of `Destroy`.
pub(super) fn run(engine: &mut Engine, actor: Obj, delta_time: f32) {
    let life_span = engine.level.get(actor);
    if life_span == LifeSpan(0.0) {
        return;
    }
    let (life_span, has_expired) = aged(life_span, delta_time);
    engine.level.set(actor, life_span);
    if has_expired {
        engine.call_event(actor, events::EXPIRED, ());
        actions::destroy(engine, actor);
    }
}

/// Counts down every life span that does not run out, and defers the actors of the others.
pub(super) fn run_columns(level: &mut LevelState, delta_time: f32, deferred: &mut Vec<Obj>) {
    for (dynamic, life_span) in level.actors.storage.query::<(&mut Dynamic, &mut LifeSpan)>() {
        if dynamic.stages.contains(Stages::LIFE_SPAN) {
            match aged(*life_span, delta_time) {
                (left, false) => *life_span = left,
                (_, true) => dynamic.defer(deferred),
            }
        }
    }
}

/// A life span after a tick, and whether it has then run out.
#[inline(always)]
fn aged(LifeSpan(left): LifeSpan, delta_time: f32) -> (LifeSpan, bool) {
    (LifeSpan(left - delta_time), left - delta_time <= EXPIRY_THRESHOLD)
}
