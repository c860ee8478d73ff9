//! The systems: free functions that advance the game, a file or a folder for each.
//!
//! [`in_order`] is the table of the systems that advance one actor. Read from top to bottom, it is retail's
//! `AActor::Tick`. A scheduler decides which actor goes next, and runs some or all of the rows for it. The other
//! systems, such as the camera and sound, belong to no actor, and `Game::tick` calls them once a tick.
//!
//! A system takes one actor, not a query, because it raises script events in the middle of its work. An event may
//! read, move, spawn or destroy any actor, and the games depend on what it sees. So each system keeps three rules:
//!
//! - It copies a component out and stores it back, and holds no borrow while script runs.
//! - After an event it reads again whatever script may have changed.
//! - It checks for itself whether it has work. An actor's [`Stages`] only save the call.
//!
//! Some systems also have a form that runs over whole columns, for the ticks in which they raise no event. Both forms
//! call the same functions for their arithmetic.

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
use crate::level::LevelState;

bitflags::bitflags! {
    /// A set of the systems that advance an actor. Retail runs them in the order in which they are declared here.
    ///
    /// Each of them may run script, which may write any variable of any actor. The lists below give only what the
    /// engine itself writes and raises.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Systems: u32 {
        /// Advances `AnimFrame` and the tween. Raises the sequence's notifies and `AnimEnd`.
        const ANIMATION = 1;
        /// Raises `Tick`. For the player's pawn, writes the input axes and raises `PlayerInput` and `PlayerTick`
        /// instead.
        const TICK = 1 << 1;
        /// Polls the latent action once, and then runs state code. A pawn's latent move or turn writes
        /// `Acceleration` and `DesiredRotation`.
        const STATE_CODE = 1 << 2;
        /// Advances `TimerCounter` and raises `Timer`. Then counts `LifeSpan` down, and at its end raises `Expired`
        /// and destroys the actor.
        const TIMERS = 1 << 3;
        /// Runs an `InterpolationManager`, the physics mode, and the turn toward `DesiredRotation`. Writes
        /// `Location`, `Velocity`, `Rotation` and `Base`, and raises the events of movement, such as `Touch`,
        /// `Bump`, `HitWall`, `Landed` and `ZoneChange`.
        const PHYSICS = 1 << 4;
        /// Places a pawn's weapon. Raises `SeePlayer`, `EnemyNotVisible`, `UpdateEyeHeight`, `PainTimer`,
        /// `SpeechTimer` and `UpdateTactics`.
        const PAWN = 1 << 5;
        /// Moves the actor by its root motion, with the events of any move. Then ages a particle emitter, which may
        /// destroy it, or advances a wind's gusts.
        const EFFECTS = 1 << 6;
    }
}

/// Advances one actor by `DeltaTime`, in seconds of level time.
pub(crate) type System = fn(&mut Engine, Obj, f32);

/// Advances, by one query, every actor for which a system would raise no event. Any other that has work is left as it
/// was, and [deferred](crate::components::Dynamic::defer) to the list.
pub(crate) type ColumnSystem = fn(&mut LevelState, f32, &mut Vec<Obj>);

/// Calls `row` for each system that advances an actor, in retail's order (docs/movement.md, "A tick").
///
/// The table is written as calls and not as an array, so that inlining turns each row into a direct call.
#[inline(always)]
#[rustfmt::skip]
pub(crate) fn in_order(mut row: impl FnMut(Systems, Stages, &'static str, System, Option<ColumnSystem>)) {
    use physics::{perform_physics, tick_interpolation_manager};
    //  Group                Stages that give it work            In a profile   For one actor               Over columns
    row(Systems::ANIMATION,  Stages::ANIMATE | Stages::CHANNELS, "animation",   animation::run,             Some(animation::run_columns));
    row(Systems::TICK,       Stages::TICK | Stages::PLAYER,      "tick_events", tick_event::run,            None);
    row(Systems::STATE_CODE, Stages::STATE_CODE,                 "state_code",  state_code::run,            None);
    row(Systems::TIMERS,     Stages::TIMER,                      "timers",      timers::run,                Some(timers::run_columns));
    row(Systems::TIMERS,     Stages::LIFE_SPAN,                  "life_spans",  life_span::run,             Some(life_span::run_columns));
    row(Systems::PHYSICS,    Stages::PATH,                       "paths",       tick_interpolation_manager, None);
    row(Systems::PHYSICS,    Stages::PHYSICS,                    "physics",     perform_physics,            Some(physics::run_columns));
    row(Systems::PAWN,       Stages::PAWN,                       "pawns",       pawn::run,                  Some(pawn::run_columns));
    row(Systems::EFFECTS,    Stages::ROOT_MOTION,                "root_motion", root_motion::run,           None);
    row(Systems::EFFECTS,    Stages::EFFECT,                     "particles",   effects::run,               None);
}

impl Systems {
    /// The stages that give any of these systems work.
    pub(crate) fn stages(self) -> Stages {
        let mut all = Stages::empty();
        in_order(|group, stages, _, _, _| {
            if self.contains(group) {
                all |= stages;
            }
        });
        all
    }
}
