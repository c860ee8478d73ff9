//! The physics modes, one of which moves an actor in each tick. Retail's `performPhysics`.
//!
//! Start at [`perform_physics`]. A mode gets the tick's whole `delta_time`, and cuts it into sub-steps itself if it
//! must. Every swept move goes through [`move_actor`](crate::actions::move_actor()), which raises `Bump`, `Touch`, the
//! zone events and others in the middle of the mode. The comments here call those *the events of a move*.
//!
//! Any event may destroy the actor or change its `Physics`. So a mode calls [`check_mode`] after each one, and `?`
//! carries the [`Interrupted`] out to `perform_physics`.
//!
//! Lengths are in Unreal units, times in seconds, and angles in 65,536ths of a turn. Z is up. A constant's comment
//! ends with its source, in the marks of `docs/movement.md`: *Retail*, *Port* (a public reimplementation) or *Inferred*
//! (taken from the engine family, or chosen here). *Our choice* marks a number with no source at all.

mod arena;
mod columns;
mod falling;
mod flying;
mod interpolating;
mod interpolation_manager;
mod ledges;
mod mounting;
mod moving_brush;
mod projectile;
mod rolling;
mod rotation;
mod steps;
mod stride;
mod trailer;
mod velocity;
mod walking;
mod walls;

use glam::Vec3;
use wandwork_package::portable::Float;
use wandwork_script::Obj;

pub(crate) use self::arena::{take_arena_keys, use_arena_movement};
pub(crate) use self::columns::run_columns;
pub(crate) use self::interpolation_manager::tick_interpolation_manager;
use crate::actions;
use crate::components::{Kind, MoveTimer, PendingTouch, Physics, Region};
use crate::engine::Engine;
use crate::level::{Hit, LevelState, events};

/// A tick has at most this many sub-steps. Walking and falling share them, since each hands its time left to the
/// other. (Retail)
const MAX_SUB_STEPS: u32 = 8;
/// An actor with `bBounce` gets back the unused time of at most this many bounces in one tick. (Retail)
const MAX_BOUNCES: usize = 2;
/// In each tick, `AvgPhysicsTime` becomes these shares of its old value and of `delta_time`. (Inferred)
const AVG_PHYSICS_TIME_OLD_SHARE: f32 = 0.8;
const AVG_PHYSICS_TIME_NEW_SHARE: f32 = 0.2;

/// Script has taken the actor away from the running mode, by destroying it or changing its `Physics`. In some modes
/// a teleport counts too. The mode must stop at once, and leave the actor as script left it.
#[derive(Clone, Copy, Debug)]
struct Interrupted;

/// The part of a tick that a mode has still to spend.
#[derive(Clone, Copy)]
struct TimeLeft {
    seconds: f32,
    sub_steps: u32,
}

impl TimeLeft {
    fn new(seconds: f32) -> Self {
        Self { seconds, sub_steps: MAX_SUB_STEPS }
    }

    /// Takes the seconds of the next sub-step, or returns `None` if the time or the sub-steps have run out.
    ///
    /// A sub-step is all the time left, unless that is over `longest`. It is then at most half, so that the last
    /// sub-step is never tiny.
    fn next_sub_step(&mut self, longest: f32) -> Option<f32> {
        let has_time = self.seconds > 0.0;
        if !has_time || self.sub_steps == 0 {
            return None;
        }
        let sub_step =
            if self.seconds > longest { longest.at_most(self.seconds / 2.0) } else { self.seconds };
        self.sub_steps -= 1;
        self.seconds -= sub_step;
        Some(sub_step)
    }

    /// Returns the unused seconds of a sub-step that was cut short.
    fn give_back(&mut self, seconds: f32) {
        self.seconds += seconds;
    }
}

/// Runs an actor's physics mode, turns the actor, and counts a pawn's `MoveTimer` down.
///
/// Raises the events of the mode, then those of [`rotation::rotate_to_desired`], then `PostTouch`.
pub(crate) fn perform_physics(engine: &mut Engine, actor: Obj, delta_time: f32) {
    let mode = engine.level.get::<Physics>(actor);
    if mode != Physics::NONE && !(mode == Physics::WALKING && stride::try_stride(engine, actor, delta_time)) {
        perform_with_events(engine, actor, mode, delta_time);
    }
}

#[inline(never)]
fn perform_with_events(engine: &mut Engine, actor: Obj, mode: Physics, delta_time: f32) {
    let is_pawn = engine.level.is(actor, Kind::PAWN);
    let old_velocity = engine.level.velocity(actor);
    if !arena::try_arena_movement(engine, actor, delta_time) {
        // An interruption ends only the mode. An actor that survives it still turns.
        _ = run_mode(engine, actor, mode, is_pawn, delta_time);
    }
    if !engine.level.is_alive(actor) {
        return;
    }
    if !matches!(engine.level.get(actor), Physics::NONE | Physics::SPIDER) {
        rotation::rotate_to_desired(engine, actor, delta_time, old_velocity);
    }
    if is_pawn {
        engine.level.change(actor, |timer| advance_move_timer(timer, delta_time));
    }
    raise_post_touch(engine, actor);
}

/// Calls the function of `mode`, and raises its events. `PHYS_Rotating` has no function, since it only turns.
#[inline(always)]
fn run_mode(
    engine: &mut Engine,
    actor: Obj,
    mode: Physics,
    is_pawn: bool,
    delta_time: f32,
) -> Result<(), Interrupted> {
    match mode {
        Physics::WALKING if is_pawn => walking::phys_walking(engine, actor, TimeLeft::new(delta_time))?,
        Physics::FALLING => falling::phys_falling(engine, actor, TimeLeft::new(delta_time))?,
        Physics::SWIMMING if is_pawn => flying::phys_swimming(engine, actor, delta_time)?,
        Physics::FLYING if is_pawn => flying::phys_flying(engine, actor, delta_time)?,
        Physics::PROJECTILE => projectile::phys_projectile(engine, actor, delta_time)?,
        Physics::ROLLING => rolling::phys_rolling(engine, actor, TimeLeft::new(delta_time))?,
        Physics::INTERPOLATING if !engine.level.vm.dialect().has_path_managers => {
            interpolating::phys_interpolating(engine, actor, delta_time)?
        }
        Physics::MOVING_BRUSH if engine.level.is(actor, Kind::MOVER) => {
            moving_brush::phys_moving_brush(engine, actor, delta_time)
        }
        Physics::TRAILER => trailer::phys_trailer(engine, actor),
        Physics::SPIDER | Physics(Physics::FIRST_UNKNOWN..) => {
            report_missing_mode(&mut engine.level, actor, mode)
        }
        _ => {}
    }
    Ok(())
}

/// Counts `MoveTimer` down and updates `AvgPhysicsTime`.
#[inline]
fn advance_move_timer(timer: &mut MoveTimer, delta_time: f32) {
    timer.left -= delta_time;
    timer.avg_physics_time =
        AVG_PHYSICS_TIME_OLD_SHARE * timer.avg_physics_time + AVG_PHYSICS_TIME_NEW_SHARE * delta_time;
}

/// Takes the first actor off the `PendingTouch` list, and raises `PostTouch` on it.
#[inline]
fn raise_post_touch(engine: &mut Engine, actor: Obj) {
    let level = &mut engine.level;
    let pending = level.get::<PendingTouch>(actor).0;
    if !pending.is_none() {
        level.set(actor, level.get::<PendingTouch>(pending));
        level.set(pending, PendingTouch::default());
        engine.call_event(pending, events::POST_TOUCH, (actor,));
    }
}

#[cold]
fn report_missing_mode(level: &mut LevelState, actor: Obj, mode: Physics) {
    let name = if mode == Physics::SPIDER { "PHYS_Spider".to_owned() } else { mode.0.to_string() };
    let class = level.vm.name_text(level.vm.class_name(level.vm.class_of(actor)));
    level.notice(format!("the physics mode {name} is not built, so a {class} in it does not move"));
}

/// Retail takes zone 0 for the outside of the world.
fn is_outside_world(level: &LevelState, actor: Obj) -> bool {
    level.get::<Region>(actor).zone_number == 0
}

/// Whether the actor is alive and its `Physics` is `mode`.
#[inline]
fn is_in_mode(level: &LevelState, actor: Obj, mode: Physics) -> bool {
    level.is_alive(actor) && level.get::<Physics>(actor) == mode
}

/// Fails if an event has destroyed the actor or changed its `Physics`.
#[inline]
fn check_mode(level: &LevelState, actor: Obj, mode: Physics) -> Result<(), Interrupted> {
    if is_in_mode(level, actor, mode) { Ok(()) } else { Err(Interrupted) }
}

/// Moves an actor and returns what blocked it. Raises the events of a move, and fails if they end `mode`.
#[inline]
fn move_in_mode(
    engine: &mut Engine,
    actor: Obj,
    delta: Vec3,
    mode: Physics,
) -> Result<Option<Hit>, Interrupted> {
    let hit = actions::move_by(engine, actor, delta);
    check_mode(&engine.level, actor, mode)?;
    Ok(hit)
}

/// Makes the pawn's latent move end at its next poll.
fn abandon_latent_move(level: &mut LevelState, pawn: Obj) {
    level.change(pawn, MoveTimer::abandon);
}
