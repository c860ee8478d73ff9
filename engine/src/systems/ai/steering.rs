//! The latent moves and turns. They only set `Acceleration` and `DesiredRotation`; physics does the rest.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use crate::actions;
use crate::components::{Acceleration, Collision, DesiredRotation, Kind, Physics};
use crate::engine::Engine;
use crate::level::variables::{pawn, zone};
use crate::level::{LevelState, events, latent};
use crate::math::{flat, unit};

/// A move ends within this of its goal, seen from above, whatever the speed.
const ARRIVAL_RADIUS: f32 = 16.0;
const LEAST_ARRIVAL_HEIGHT: f32 = 48.0;
/// `MoveTimer` for a move toward a pawn, which will not stay put.
const CHASE_SECONDS: f32 = 1.2;
/// `MoveTimer` is worked out from this speed in a physics mode that has none.
const ASSUMED_SPEED: f32 = 200.0;

pub(crate) fn move_to(engine: &mut Engine, mover: Obj, goal: Vec3, speed: Option<f32>) {
    engine.level.write(mover, pawn::MOVE_TARGET, Obj::NONE);
    engine.level.write(mover, pawn::FOCUS, goal);
    set_off(engine, mover, latent::MOVE_TO, goal, speed.unwrap_or(1.0));
}

pub(crate) fn move_toward(engine: &mut Engine, mover: Obj, target: Obj, speed: Option<f32>) {
    if engine.level.is_actor(target) {
        engine.level.write(mover, pawn::MOVE_TARGET, target);
        set_off(engine, mover, latent::MOVE_TOWARD, engine.level.location(target), speed.unwrap_or(1.0));
        if engine.level.is(target, Kind::PAWN) {
            engine.level.write(mover, pawn::MOVE_TIMER, CHASE_SECONDS);
        }
    }
}

pub(crate) fn strafe_to(engine: &mut Engine, mover: Obj, goal: Vec3, focus: Vec3) {
    engine.level.write(mover, pawn::FOCUS, focus);
    strafe(engine, mover, latent::STRAFE_TO, goal);
}

pub(crate) fn strafe_facing(engine: &mut Engine, mover: Obj, goal: Vec3, target: Obj) {
    if engine.level.is_actor(target) {
        engine.level.write(mover, pawn::FACE_TARGET, target);
        strafe(engine, mover, latent::STRAFE_FACING, goal);
    }
}

pub(crate) fn turn_to(engine: &mut Engine, turner: Obj, focus: Vec3) {
    engine.level.write(turner, pawn::MOVE_TARGET, Obj::NONE);
    engine.level.write(turner, pawn::FOCUS, focus);
    begin_steering(engine, turner, latent::TURN_TO);
}

pub(crate) fn turn_toward(engine: &mut Engine, turner: Obj, target: Obj) {
    if engine.level.is_actor(target) {
        engine.level.write(turner, pawn::FACE_TARGET, target);
        begin_steering(engine, turner, latent::TURN_TOWARD);
    }
}

fn strafe(engine: &mut Engine, mover: Obj, action: u32, goal: Vec3) {
    let share = if engine.level.read(mover, pawn::IS_PLAYER) { 1.0 } else { 0.8 };
    engine.level.write(mover, pawn::MOVE_TARGET, Obj::NONE);
    set_off(engine, mover, action, goal, share * engine.level.read(mover, pawn::MAX_DESIRED_SPEED));
}

fn set_off(engine: &mut Engine, mover: Obj, action: u32, goal: Vec3, speed: f32) {
    let share = speed.min(engine.level.read(mover, pawn::MAX_DESIRED_SPEED)).max(0.0);
    let top_speed = match engine.level.get(mover) {
        Physics::WALKING | Physics::FALLING | Physics::SPIDER => engine.level.read(mover, pawn::GROUND_SPEED),
        Physics::FLYING => engine.level.read(mover, pawn::AIR_SPEED),
        Physics::SWIMMING => engine.level.read(mover, pawn::WATER_SPEED),
        _ => ASSUMED_SPEED,
    };
    let seconds = match share * top_speed {
        0.0 => 0.5,
        speed => 1.0 + 1.3 * goal.distance(engine.level.location(mover)) / speed,
    };
    engine.level.write(mover, pawn::DESTINATION, goal);
    engine.level.write(mover, pawn::DESIRED_SPEED, share);
    engine.level.write(mover, pawn::HAS_REDUCED_SPEED, false);
    engine.level.write(mover, pawn::MOVE_TIMER, seconds);
    begin_steering(engine, mover, action);
}

/// The call itself steers once, since a script that restarts its move every tick is never polled.
fn begin_steering(engine: &mut Engine, pawn: Obj, action: u32) {
    actions::wait_for(engine, pawn, action);
    steer(engine, pawn, action);
}

/// One poll. Returns whether the action is over. Even the last one sets a heading, and the same
/// tick's physics turns toward it.
pub(crate) fn steer(engine: &mut Engine, pawn: Obj, action: u32) -> bool {
    if follow_target(&mut engine.level, pawn, action).is_none() {
        return true;
    }
    if matches!(action, latent::TURN_TO | latent::TURN_TOWARD) {
        if is_glider(&engine.level, pawn) {
            engine.level.set(
                pawn,
                Acceleration(
                    engine.level.rotation(pawn).forward() * engine.level.read(pawn, pawn::ACCEL_RATE),
                ),
            );
        }
        return face_focus(&mut engine.level, pawn);
    }
    face_focus(&mut engine.level, pawn);
    let goal = engine.level.read(pawn, pawn::DESTINATION);
    if engine.level.read(pawn, pawn::HAS_ADVANCED_TACTICS)
        && engine.level.get::<Physics>(pawn) == Physics::WALKING
    {
        engine.call_event(pawn, events::ALTER_DESTINATION, ());
    }
    let altered = engine.level.read(pawn, pawn::DESTINATION);
    let is_over = approach(&mut engine.level, pawn, altered);
    engine.level.write(pawn, pawn::DESTINATION, goal);
    is_over
}

/// `None` if the target is lost.
fn follow_target(level: &mut LevelState, pawn: Obj, action: u32) -> Option<()> {
    let target = match action {
        latent::MOVE_TOWARD => level.read(pawn, pawn::MOVE_TARGET),
        latent::STRAFE_FACING | latent::TURN_TOWARD => level.read(pawn, pawn::FACE_TARGET),
        _ => return Some(()),
    };
    let mut at = level.is_alive(target).then(|| level.location(target))?;
    if action == latent::MOVE_TOWARD {
        if level.is(target, Kind::PAWN) {
            let is_out_of_reach =
                level.read(level.zone(target), zone::IS_WATER) && !level.read(pawn, pawn::CAN_SWIM);
            (!is_out_of_reach).then_some(())?;
            if level.get::<Physics>(pawn) == Physics::FLYING {
                at.z += 0.7 * level.get::<Collision>(target).height;
            }
        }
        level.write(pawn, pawn::DESTINATION, at);
    }
    level.write(pawn, pawn::FOCUS, at);
    Some(())
}

/// It accelerates only the way that it faces, and so flies curves.
fn is_glider(level: &LevelState, pawn: Obj) -> bool {
    matches!(level.get(pawn), Physics::FLYING | Physics::SWIMMING) && !level.read(pawn, pawn::CAN_STRAFE)
}

/// Aims at `Focus`, and returns whether the pawn already faces that.
fn face_focus(level: &mut LevelState, pawn: Obj) -> bool {
    let toward = level.read(pawn, pawn::FOCUS) - level.location(pawn);
    // Scripts stop a pawn with `MoveTo(Location)`, which must give it no heading.
    if toward == Vec3::ZERO {
        return true;
    }
    let is_level = level.get::<Physics>(pawn) == Physics::WALKING
        && !level.is(level.read(pawn, pawn::MOVE_TARGET), Kind::PAWN);
    let heading = Rotator::facing(if is_level { flat(toward) } else { toward });
    level.set(pawn, DesiredRotation(Rotator { yaw: heading.yaw & 0xffff, ..heading }));
    (heading - level.rotation(pawn)).normalized().yaw.abs() < level.vm.dialect().turn_tolerance
}

/// Accelerates toward a goal, and returns whether the move is over. A falling pawn waits to land.
fn approach(level: &mut LevelState, pawn: Obj, goal: Vec3) -> bool {
    if level.get::<Physics>(pawn) == Physics::FALLING {
        return false;
    }
    let (location, own, is_glider) =
        (level.location(pawn), level.get::<Collision>(pawn), self::is_glider(level, pawn));
    let toward =
        if level.get::<Physics>(pawn) == Physics::WALKING { flat(goal - location) } else { goal - location };
    let target = level.read(pawn, pawn::MOVE_TARGET);
    let has_caught = level.is(target, Kind::PAWN)
        && toward.length()
            < own.radius + level.get::<Collision>(target).radius + 0.8 * level.read(pawn, pawn::MELEE_RANGE);
    let has_arrived = flat(toward).length_squared() < ARRIVAL_RADIUS * ARRIVAL_RADIUS
        && toward.z.abs() < own.height.max(LEAST_ARRIVAL_HEIGHT);
    let (rate, velocity, direction) =
        (level.read(pawn, pawn::ACCEL_RATE), level.velocity(pawn), unit(toward));
    let (speed, course) = (velocity.length(), unit(velocity));
    let is_close = toward.length() < 1.4 * level.read(pawn, pawn::AVG_PHYSICS_TIME) * speed;
    // A glider cannot stop on its goal, so it is done when the next tick or so would take it there.
    let is_over =
        has_arrived || has_caught || is_glider && is_close || level.read(pawn, pawn::MOVE_TIMER) < 0.0;
    let acceleration = match () {
        () if is_glider => level.rotation(pawn).forward() * rate,
        () if is_over => Vec3::ZERO,
        // Damping the sideways motion keeps a fast pawn from circling its goal.
        () if speed > 100.0 => {
            direction * rate - (course - direction) * (0.2 * (1.0 - course.dot(direction)) * speed)
        }
        () => direction * rate,
    };
    level.set(pawn, Acceleration(acceleration));
    if !is_over && is_close && !level.read(pawn, pawn::HAS_REDUCED_SPEED) {
        level.write(pawn, pawn::HAS_REDUCED_SPEED, true);
        level.write(pawn, pawn::DESIRED_SPEED, 0.5 * level.read(pawn, pawn::DESIRED_SPEED));
    }
    is_over
}
