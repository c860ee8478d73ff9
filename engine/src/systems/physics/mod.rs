//! The physics modes. Each runs once a tick with the whole step, and slices that itself if it must.
//!
//! A mode stops when an event destroys the actor or changes its physics. Its functions return `None`
//! then, which `?` passes on.

mod arena;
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
mod trailer;
mod velocity;
mod walking;
mod walls;

use wandwork_script::Obj;

pub(crate) use self::arena::{take_arena_keys, use_arena_movement};
pub(crate) use self::interpolation_manager::tick_interpolation_manager;
use crate::components::{Kind, Physics, Region};
use crate::engine::Engine;
use crate::level::variables::{actor, pawn};
use crate::level::{LevelState, events};

/// For walking and falling together, since each hands the time left to the other.
const MOST_SLICES: u32 = 8;
/// An actor with `bBounce` gets back the rest of its time after this many bounces in one tick.
const MOST_BOUNCES: usize = 2;

/// The part of a step that a mode has still to spend.
#[derive(Clone, Copy)]
struct TimeLeft {
    seconds: f32,
    slices: u32,
}

impl TimeLeft {
    fn new(seconds: f32) -> Self {
        Self { seconds, slices: MOST_SLICES }
    }

    /// Takes all that is left, unless that is over `longest`.
    fn slice(&mut self, longest: f32) -> Option<f32> {
        self.slices = self.slices.checked_sub(1).filter(|_| self.seconds > 0.0)?;
        let slice = if self.seconds > longest { longest.min(self.seconds / 2.0) } else { self.seconds };
        self.seconds -= slice;
        Some(slice)
    }

    fn plus(self, seconds: f32) -> Self {
        Self { seconds: self.seconds + seconds, ..self }
    }
}

/// Runs an actor's mode, then turns it.
pub(crate) fn perform_physics(engine: &mut Engine, actor: Obj, delta_time: f32) {
    engine.level.actors.fetch_for_physics(actor);
    let mode = engine.level.get::<Physics>(actor);
    if mode == Physics::NONE {
        return;
    }
    let (is_pawn, velocity_before) = (engine.level.is(actor, Kind::PAWN), engine.level.velocity(actor));
    _ = match mode {
        _ if arena::move_in_arena(engine, actor, delta_time) => None,
        Physics::WALKING if is_pawn => walking::phys_walking(engine, actor, TimeLeft::new(delta_time)),
        Physics::FALLING => falling::phys_falling(engine, actor, TimeLeft::new(delta_time)),
        Physics::SWIMMING if is_pawn => flying::phys_swimming(engine, actor, delta_time),
        Physics::FLYING if is_pawn => flying::phys_flying(engine, actor, delta_time),
        Physics::PROJECTILE => projectile::phys_projectile(engine, actor, delta_time),
        Physics::ROLLING => rolling::phys_rolling(engine, actor, TimeLeft::new(delta_time)),
        Physics::INTERPOLATING if !engine.level.vm.dialect().has_path_managers => {
            interpolating::phys_interpolating(engine, actor, delta_time)
        }
        Physics::MOVING_BRUSH if engine.level.is(actor, Kind::MOVER) => {
            moving_brush::phys_moving_brush(engine, actor, delta_time)
        }
        Physics::TRAILER => trailer::phys_trailer(engine, actor),
        Physics::SPIDER | Physics(Physics::FIRST_UNKNOWN..) => {
            tell_of_missing_mode(&mut engine.level, actor, mode);
            None
        }
        _ => None,
    };
    if !engine.level.is_alive(actor) {
        return;
    }
    if !matches!(engine.level.get(actor), Physics::NONE | Physics::SPIDER) {
        rotation::rotate_to_desired(engine, actor, delta_time, velocity_before);
    }
    if is_pawn {
        engine.level.write(actor, pawn::MOVE_TIMER, engine.level.read(actor, pawn::MOVE_TIMER) - delta_time);
        engine.level.write(
            actor,
            pawn::AVG_PHYSICS_TIME,
            0.8 * engine.level.read(actor, pawn::AVG_PHYSICS_TIME) + 0.2 * delta_time,
        );
    }
    let pending = engine.level.read(actor, actor::PENDING_TOUCH);
    if !pending.is_none() {
        engine.level.write(actor, actor::PENDING_TOUCH, engine.level.read(pending, actor::PENDING_TOUCH));
        engine.level.write(pending, actor::PENDING_TOUCH, Obj::NONE);
        engine.call_event(pending, events::POST_TOUCH, (actor,));
    }
}

#[cold]
fn tell_of_missing_mode(level: &mut LevelState, actor: Obj, mode: Physics) {
    let name = if mode == Physics::SPIDER { "PHYS_Spider".to_owned() } else { mode.0.to_string() };
    let class = level.vm.name_text(level.vm.class_name(level.vm.class_of(actor)));
    level.notice(format!("the physics mode {name} is not built, so a {class} in it does not move"));
}

fn is_outside_world(level: &LevelState, actor: Obj) -> bool {
    level.get::<Region>(actor).zone_number == 0
}

/// `None` once an event has destroyed the actor or changed its physics.
#[inline]
fn continues(level: &LevelState, actor: Obj, mode: Physics) -> Option<()> {
    (level.is_alive(actor) && level.get::<Physics>(actor) == mode).then_some(())
}
