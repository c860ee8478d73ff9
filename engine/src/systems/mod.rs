//! The systems: free functions that advance the game, a file or a folder for each.
//!
//! [`in_order`] lists those that advance one actor, in retail's order. `Game::tick` calls the others once a tick.

pub(crate) mod ai;
pub(crate) mod animation;
pub(crate) mod camera;
pub(crate) mod decals;
pub(crate) mod effects;
pub(crate) mod entry_level;
pub(crate) mod garbage;
pub(crate) mod input;
mod life_span;
pub(crate) mod particles;
mod pawn;
pub(crate) mod physics;
pub(crate) mod poses;
pub(crate) mod render_events;
mod root_motion;
mod scripted_textures;
pub(crate) mod sound;
mod state_code;
mod tick_event;
mod timers;
pub(crate) mod warps;
pub(crate) mod wind;

use wandwork_script::Obj;

use crate::components::Stages;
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

pub(crate) type System = fn(&mut Engine, Obj, f32);

/// Shows `each` every system: its group, the stages that give it work, and its name in a profile.
#[inline(always)]
pub(crate) fn in_order(mut each: impl FnMut(Systems, Stages, &'static str, System)) {
    each(Systems::ANIMATION, Stages::ANIMATE | Stages::CHANNELS, "animation", animation::run);
    each(Systems::TICK, Stages::TICK | Stages::PAWN, "tick_events", tick_event::run);
    each(Systems::STATE_CODE, Stages::STATE_CODE, "state_code", state_code::run);
    each(Systems::TIMERS, Stages::TIMER, "timers", timers::run);
    each(Systems::TIMERS, Stages::LIFE_SPAN, "life_spans", life_span::run);
    each(Systems::PHYSICS, Stages::PATH, "paths", physics::tick_interpolation_manager);
    each(Systems::PHYSICS, Stages::PHYSICS, "physics", physics::perform_physics);
    each(Systems::PAWN, Stages::PAWN, "pawns", pawn::run);
    each(Systems::EFFECTS, Stages::ROOT_MOTION, "root_motion", root_motion::run);
    each(Systems::EFFECTS, Stages::EFFECT, "particles", effects::run);
}

impl Systems {
    pub(crate) fn stages(self) -> Stages {
        let mut all = Stages::empty();
        in_order(|group, stages, _, _| all |= if self.contains(group) { stages } else { Stages::empty() });
        all
    }
}
