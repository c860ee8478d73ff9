//! Polls an actor's latent action, and then runs its state code.

use wandwork_script::{Obj, run_state_code};

use super::ai;
use crate::components::{Animation, Kind, Physics, TickFlags};
use crate::engine::Engine;
use crate::level::variables::actor;
use crate::level::{LevelState, events, latent};

/// Polls the latent action once, and runs state code if no action is left. Ports retail's `AActor::ProcessState`.
///
/// As in retail, an actor with no state code to resume is never polled. A poll writes `LatentFloat`, or steers a
/// pawn through `Acceleration` and `DesiredRotation`. It may raise `LongFall` or `AlterDestination`. State code may
/// do anything.
pub(super) fn run(engine: &mut Engine, actor: Obj, delta_time: f32) {
    if !engine.level.vm.has_state_code(actor)
        || engine.level.get::<TickFlags>(actor).role < TickFlags::AUTHORITY
            && !engine.level.vm.is_state_simulated(actor)
    {
        return;
    }
    let action = engine.level.vm.latent(actor);
    // An event raised by the poll may have started another action, which must not be cleared.
    if action != latent::NONE
        && poll_latent_action(engine, actor, action, delta_time)
        && engine.level.vm.latent(actor) == action
    {
        engine.trace(actor, |_| format!("finishes {}", latent::name(action)));
        engine.level.vm.set_latent(actor, latent::NONE);
    }
    if engine.level.vm.latent(actor) == latent::NONE && engine.level.is_alive(actor) {
        run_state_code(engine, actor);
    }
}

/// Advances a latent action, and returns whether it is over. Runs script.
fn poll_latent_action(engine: &mut Engine, actor: Obj, action: u32, delta_time: f32) -> bool {
    match action {
        // Retail ends a sleep on the tick that is nearest to its end, which may be before it.
        latent::SLEEP => count_down(&mut engine.level, actor, delta_time) < delta_time / 2.0,
        latent::ANIMATION => engine.level.get::<Animation>(actor).finished,
        latent::INTERPOLATION => !engine.level.read(actor, actor::INTERPOLATING),
        latent::LANDING if engine.level.get::<Physics>(actor) == Physics::FALLING => {
            if count_down(&mut engine.level, actor, delta_time) < 0.0 {
                engine.call_event(actor, events::LONG_FALL, ());
            }
            false
        }
        latent::LANDING => true,
        _ => !engine.level.is(actor, Kind::PAWN) || ai::steer(engine, actor, action),
    }
}

/// Takes `delta_time` off `LatentFloat`, and returns the seconds that are left.
fn count_down(level: &mut LevelState, actor: Obj, delta_time: f32) -> f32 {
    let left = level.read(actor, actor::LATENT_FLOAT) - delta_time;
    level.write(actor, actor::LATENT_FLOAT, left);
    left
}
