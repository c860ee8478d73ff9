//! The systems that advance one actor, in retail's order.

use wandwork_script::Obj;

use super::{Actor, Level};
use crate::actors::Stages;
use crate::engine::Engine;

bitflags::bitflags! {
    /// A choice of the systems that advance an actor. Retail runs them in this order.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Systems: u32 {
        /// Animation, with its notifies and `AnimEnd`.
        const ANIMATION = 1;
        /// `Tick`; for the player, `PlayerInput` and `PlayerTick`.
        const TICK = 1 << 1;
        /// One poll of the latent action, then state code.
        const STATE_CODE = 1 << 2;
        /// `Timer`, then `LifeSpan`.
        const TIMERS = 1 << 3;
        /// Paths, the physics mode, and the turn toward `DesiredRotation`.
        const PHYSICS = 1 << 4;
        /// A pawn's sight, eye height and pain.
        const PAWN = 1 << 5;
        /// Root motion, then particles and wind.
        const EFFECTS = 1 << 6;
    }
}

type System = fn(&mut Engine, Obj, f32);

/// Shows `each` every system: its group, the stages that give it work, and its name in a profile.
#[inline(always)]
fn in_order(mut each: impl FnMut(Systems, Stages, &'static str, System)) {
    each(Systems::ANIMATION, Stages::ANIMATE | Stages::CHANNELS, "animation", Engine::animate);
    each(Systems::TICK, Stages::TICK | Stages::PAWN, "tick_events", Engine::send_tick);
    each(Systems::STATE_CODE, Stages::STATE_CODE, "state_code", Engine::process_state);
    each(Systems::TIMERS, Stages::TIMER, "timers", Engine::run_timer);
    each(Systems::TIMERS, Stages::LIFE_SPAN, "life_spans", Engine::expire);
    each(Systems::PHYSICS, Stages::PATH, "paths", Engine::manage_path);
    each(Systems::PHYSICS, Stages::PHYSICS, "physics", Engine::run_physics);
    each(Systems::PAWN, Stages::PAWN, "pawns", Engine::update_pawn);
    each(Systems::EFFECTS, Stages::ROOT_MOTION, "root_motion", Engine::move_with_root);
    each(Systems::EFFECTS, Stages::EFFECT, "particles", Engine::advance_effect);
}

impl Systems {
    pub(super) fn stages(self) -> Stages {
        let mut all = Stages::empty();
        in_order(|group, stages, _, _| all |= if self.contains(group) { stages } else { Stages::empty() });
        all
    }
}

impl Level<'_> {
    /// Every system checks for itself whether it has work. The mask, which is read afresh after each,
    /// only spares asking.
    #[inline(always)]
    pub(super) fn offer<const EXHAUSTIVE: bool>(&mut self, Actor(actor): Actor, systems: Systems, step: f32) {
        let engine = &mut *self.engine;
        if engine.vm.is_timing() {
            return offer_timed::<EXHAUSTIVE>(engine, actor, systems, step);
        }
        in_order(
            #[inline(always)]
            |group, stages, _, system| {
                if systems.contains(group) && has_work::<EXHAUSTIVE>(engine, actor, stages) {
                    system(engine, actor, step);
                }
            },
        );
    }
}

#[inline(always)]
fn has_work<const EXHAUSTIVE: bool>(engine: &Engine, actor: Obj, stages: Stages) -> bool {
    (EXHAUSTIVE || engine.actors.record(actor).stages.intersects(stages)) && engine.is_alive(actor)
}

#[cold]
#[inline(never)]
fn offer_timed<const EXHAUSTIVE: bool>(engine: &mut Engine, actor: Obj, systems: Systems, step: f32) {
    engine.time_actor(actor, |engine, stopwatch| {
        in_order(
            #[inline(always)]
            |group, stages, name, system| {
                if systems.contains(group) && has_work::<EXHAUSTIVE>(engine, actor, stages) {
                    stopwatch.lap(engine, name, |engine| system(engine, actor, step));
                }
            },
        );
    });
}
