//! Polls an actor's latent action, and then runs its state code.

use wandwork_script::{Obj, run_state_code};

use super::ai;
use crate::components::{Animation, Kind, Physics, TickFlags};
use crate::engine::Engine;
use crate::level::variables::actor;
use crate::level::{events, latent};

/// Polls the latent action, then runs state code. With no code to resume, an action is never polled.
pub(super) fn run(engine: &mut Engine, actor: Obj, delta_time: f32) {
    if !engine.level.vm.has_state_code(actor)
        || engine.level.get::<TickFlags>(actor).role < TickFlags::AUTHORITY
            && !engine.level.vm.is_state_simulated(actor)
    {
        return;
    }
    let action = engine.level.vm.latent(actor);
    if action != 0
        && poll_latent_action(engine, actor, action, delta_time)
        && engine.level.vm.latent(actor) == action
    {
        engine.trace(actor, |_| format!("finishes {}", latent::name(action)));
        engine.level.vm.set_latent(actor, 0);
    }
    if engine.level.vm.latent(actor) == 0 && engine.level.is_alive(actor) {
        run_state_code(engine, actor);
    }
}

/// Returns whether the action is over.
fn poll_latent_action(engine: &mut Engine, actor: Obj, action: u32, delta_time: f32) -> bool {
    let count_down = |engine: &mut Engine| {
        let left = engine.level.read(actor, actor::LATENT_FLOAT) - delta_time;
        engine.level.write(actor, actor::LATENT_FLOAT, left);
        left
    };
    match action {
        latent::SLEEP => count_down(engine) < delta_time / 2.0,
        latent::ANIMATION => engine.level.get::<Animation>(actor).finished,
        latent::INTERPOLATION => !engine.level.read(actor, actor::IS_INTERPOLATING),
        latent::LANDING if engine.level.get::<Physics>(actor) == Physics::FALLING => {
            if count_down(engine) < 0.0 {
                engine.call_event(actor, events::LONG_FALL, ());
            }
            false
        }
        latent::LANDING => true,
        _ => !engine.level.is(actor, Kind::PAWN) || ai::steer(engine, actor, action),
    }
}
