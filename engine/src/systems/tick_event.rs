//! Raises `Tick`, or `PlayerInput` and `PlayerTick` for the player's pawn.

use wandwork_script::Obj;

use super::input;
use crate::engine::Engine;
use crate::level::events;

/// Raises `Tick`, as retail's `AActor::Tick` does after animation. The local player's pawn gets its input axes,
/// `PlayerInput` and `PlayerTick` instead, and never gets `Tick`.
#[inline]
pub(super) fn run(engine: &mut Engine, actor: Obj, delta_time: f32) {
    if actor == engine.player.pawn {
        input::tick_player(engine, delta_time);
    } else {
        engine.call_event(actor, events::TICK, (delta_time,));
    }
}
