//! The latent moves and turns, such as `MoveTo`. Retail's `APawn::moveToward` and `rotateToward` do their polls.
//!
//! Steering only sets `Acceleration` and `DesiredRotation`, and physics does the rest later in the same tick. Each
//! native steers once at the call, so each move may raise `AlterDestination`, as [`steer`] does. A turn raises no
//! event.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_package::portable::Float;
use wandwork_script::Obj;

use crate::actions;
use crate::components::{
    Acceleration, Collision, DesiredRotation, Gait, Kind, MoveTimer, PawnTimers, Physics, Steering,
};
use crate::engine::Engine;
use crate::level::variables::{pawn, zone};
use crate::level::{LevelState, events, latent};
use crate::math::{horizontal, safe_normal, wrap_angle};

/// A move ends within this many units of its destination, seen from above, whatever the speed. (Retail)
pub(super) const ARRIVAL_RADIUS: f32 = 16.0;
/// It must also be within the pawn's `CollisionHeight` vertically, or this many units if that is more. (Retail)
pub(super) const MIN_ARRIVAL_HEIGHT: f32 = 48.0;
/// A move toward a pawn ends when the gap between the two is under this share of `MeleeRange`. (Inferred)
const MELEE_RANGE_SHARE: f32 = 0.8;
/// A destination is close if the pawn would reach it within this many of its average ticks. (Retail)
const CLOSE_TICKS: f32 = 1.4;
/// A pawn that gets close keeps this share of its `DesiredSpeed`. (Inferred)
const REDUCED_SPEED_SCALE: f32 = 0.5;
/// Above this many units a second, a pawn's sideways motion is damped by this factor. (Inferred)
const MIN_DAMPED_SPEED: f32 = 100.0;
const SIDEWAYS_DAMPING: f32 = 0.2;
/// A flyer aims this share of a target pawn's `CollisionHeight` above its centre. (Retail)
const FLYER_AIM_HEIGHT: f32 = 0.7;
/// A pawn without `bIsPlayer` strafes at this share of its `MaxDesiredSpeed`. (Port)
const STRAFE_SPEED_SCALE: f32 = 0.8;

/// `MoveTimer` starts at this many seconds, plus this many times the straight trip's duration. (Port)
const MOVE_TIMER_BASE: f32 = 1.0;
const MOVE_TIMER_SLACK: f32 = 1.3;
/// `MoveTimer` starts at this many seconds for a pawn with no speed. (Port)
const MOVE_TIMER_AT_REST: f32 = 0.5;
/// `MoveTimer` starts at this many seconds for a move toward a pawn, which will not stay put. (Retail)
const MOVE_TIMER_TOWARD_PAWN: f32 = 1.2;
/// `MoveTimer` assumes this many units a second in a physics mode that has no speed of its own. (Retail)
const ASSUMED_SPEED: f32 = 200.0;

/// Script's `MoveTo`. `speed` is a share of the pawn's top speed. May raise `AlterDestination`.
pub(crate) fn move_to(engine: &mut Engine, pawn: Obj, destination: Vec3, speed: Option<f32>) {
    engine.level.write(pawn, pawn::MOVE_TARGET, Obj::NONE);
    engine.level.write(pawn, pawn::FOCUS, destination);
    set_destination(&mut engine.level, pawn, destination, speed.unwrap_or(1.0));
    begin_action(engine, pawn, latent::MOVE_TO);
}

/// Script's `MoveToward`, which follows an actor. May raise `AlterDestination`.
pub(crate) fn move_toward(engine: &mut Engine, pawn: Obj, target: Obj, speed: Option<f32>) {
    let level = &mut engine.level;
    if !level.is_actor(target) {
        return;
    }
    level.write(pawn, pawn::MOVE_TARGET, target);
    set_destination(level, pawn, level.location(target), speed.unwrap_or(1.0));
    begin_action(engine, pawn, latent::MOVE_TOWARD);
    if engine.level.is(target, Kind::PAWN) {
        engine.level.change(pawn, |timer: &mut MoveTimer| timer.left = MOVE_TIMER_TOWARD_PAWN);
    }
}

/// Script's `StrafeTo`, which moves to one point while facing another. May raise `AlterDestination`.
pub(crate) fn strafe_to(engine: &mut Engine, pawn: Obj, destination: Vec3, focus: Vec3) {
    engine.level.write(pawn, pawn::FOCUS, focus);
    set_strafe_destination(&mut engine.level, pawn, destination);
    begin_action(engine, pawn, latent::STRAFE_TO);
}

/// Script's `StrafeFacing`, which moves to a point while facing an actor. May raise `AlterDestination`.
pub(crate) fn strafe_facing(engine: &mut Engine, pawn: Obj, destination: Vec3, target: Obj) {
    if engine.level.is_actor(target) {
        engine.level.write(pawn, pawn::FACE_TARGET, target);
        set_strafe_destination(&mut engine.level, pawn, destination);
        begin_action(engine, pawn, latent::STRAFE_FACING);
    }
}

/// Script's `TurnTo`. Raises no event.
pub(crate) fn turn_to(engine: &mut Engine, pawn: Obj, focus: Vec3) {
    engine.level.write(pawn, pawn::MOVE_TARGET, Obj::NONE);
    engine.level.write(pawn, pawn::FOCUS, focus);
    begin_action(engine, pawn, latent::TURN_TO);
}

/// Script's `TurnToward`, which follows an actor. Raises no event.
pub(crate) fn turn_toward(engine: &mut Engine, pawn: Obj, target: Obj) {
    if engine.level.is_actor(target) {
        engine.level.write(pawn, pawn::FACE_TARGET, target);
        begin_action(engine, pawn, latent::TURN_TOWARD);
    }
}

fn set_strafe_destination(level: &mut LevelState, pawn: Obj, destination: Vec3) {
    let scale = if level.read(pawn, pawn::IS_PLAYER) { 1.0 } else { STRAFE_SPEED_SCALE };
    level.write(pawn, pawn::MOVE_TARGET, Obj::NONE);
    set_destination(level, pawn, destination, scale * level.read(pawn, pawn::MAX_DESIRED_SPEED));
}

/// Sets `Destination` and `DesiredSpeed`, and sets `MoveTimer` to the time after which the move is given up.
fn set_destination(level: &mut LevelState, pawn: Obj, destination: Vec3, speed: f32) {
    let desired_speed = speed.at_most(level.read(pawn, pawn::MAX_DESIRED_SPEED)).at_least(0.0);
    let max_speed = match level.get(pawn) {
        Physics::WALKING | Physics::FALLING | Physics::SPIDER => level.get::<Gait>(pawn).ground_speed,
        Physics::FLYING => level.read(pawn, pawn::AIR_SPEED),
        Physics::SWIMMING => level.read(pawn, pawn::WATER_SPEED),
        _ => ASSUMED_SPEED,
    };
    let move_timer = match desired_speed * max_speed {
        0.0 => MOVE_TIMER_AT_REST,
        speed => MOVE_TIMER_BASE + MOVE_TIMER_SLACK * destination.distance(level.location(pawn)) / speed,
    };
    level.change(pawn, |steering: &mut Steering| steering.destination = destination);
    level.change(pawn, |gait: &mut Gait| gait.desired_speed = desired_speed);
    level.write(pawn, pawn::REDUCED_SPEED, false);
    level.change(pawn, |timer: &mut MoveTimer| timer.left = move_timer);
}

/// Starts the latent action and steers once, with the events of [`steer`]. A script that restarts its move in every
/// tick is never polled, and must still move.
fn begin_action(engine: &mut Engine, pawn: Obj, action: u32) {
    actions::wait_for(engine, pawn, action);
    steer(engine, pawn, action);
}

/// Polls a latent move or turn, and returns whether it is over. Even the last poll sets `DesiredRotation`.
///
/// Raises `AlterDestination` on a moving walker with `bAdvancedTactics`. Script's change lasts for this poll only.
pub(crate) fn steer(engine: &mut Engine, pawn: Obj, action: u32) -> bool {
    let level = &mut engine.level;
    if !track_target(level, pawn, action) {
        return true;
    }
    if matches!(action, latent::TURN_TO | latent::TURN_TOWARD) {
        if is_glider(level, pawn) {
            level
                .set(pawn, Acceleration(level.rotation(pawn).forward() * level.get::<Gait>(pawn).accel_rate));
        }
        return rotate_toward_focus(level, pawn);
    }
    rotate_toward_focus(level, pawn);
    let destination = level.get::<Steering>(pawn).destination;
    if level.get::<PawnTimers>(pawn).advanced_tactics && level.get::<Physics>(pawn) == Physics::WALKING {
        engine.call_event(pawn, events::ALTER_DESTINATION, ());
    }
    let is_over = accelerate_toward_destination(&mut engine.level, pawn);
    engine.level.change(pawn, |steering: &mut Steering| steering.destination = destination);
    is_over
}

/// Moves `Focus`, and for `MoveToward` also `Destination`, to the action's target if it has one.
///
/// Returns false if the target is lost: it is dead, or it is a pawn in water that this pawn cannot swim to.
fn track_target(level: &mut LevelState, pawn: Obj, action: u32) -> bool {
    let target = match action {
        latent::MOVE_TOWARD => level.read(pawn, pawn::MOVE_TARGET),
        latent::STRAFE_FACING | latent::TURN_TOWARD => level.read(pawn, pawn::FACE_TARGET),
        _ => return true,
    };
    if !level.is_alive(target) {
        return false;
    }
    let mut location = level.location(target);
    if action == latent::MOVE_TOWARD {
        if level.is(target, Kind::PAWN) {
            if level.read(level.zone(target), zone::WATER_ZONE) && !level.read(pawn, pawn::CAN_SWIM) {
                return false;
            }
            if level.get::<Physics>(pawn) == Physics::FLYING {
                location.z += FLYER_AIM_HEIGHT * level.get::<Collision>(target).height;
            }
        }
        level.change(pawn, |steering: &mut Steering| steering.destination = location);
    }
    level.write(pawn, pawn::FOCUS, location);
    true
}

/// A glider is a flying or swimming pawn without `bCanStrafe`. It accelerates only forward, and so moves in curves.
fn is_glider(level: &LevelState, pawn: Obj) -> bool {
    matches!(level.get(pawn), Physics::FLYING | Physics::SWIMMING) && !level.read(pawn, pawn::CAN_STRAFE)
}

/// Points `DesiredRotation` at `Focus`, and returns whether the pawn's yaw is already close enough to that.
fn rotate_toward_focus(level: &mut LevelState, pawn: Obj) -> bool {
    let to_focus = level.read(pawn, pawn::FOCUS) - level.location(pawn);
    // Scripts stop a pawn with `MoveTo(Location)`, which must not turn it.
    if to_focus == Vec3::ZERO {
        return true;
    }
    let stays_level = level.get::<Physics>(pawn) == Physics::WALKING
        && !level.is(level.read(pawn, pawn::MOVE_TARGET), Kind::PAWN);
    let desired = Rotator::facing(if stays_level { horizontal(to_focus) } else { to_focus });
    level.set(pawn, DesiredRotation(Rotator { yaw: wrap_angle(desired.yaw), ..desired }));
    (desired - level.rotation(pawn)).normalized().yaw.abs() < level.vm.dialect().turn_tolerance
}

/// Points `Acceleration` at `Destination`, and returns whether the move is over. A falling pawn waits until it lands.
fn accelerate_toward_destination(level: &mut LevelState, pawn: Obj) -> bool {
    let mode = level.get::<Physics>(pawn);
    if mode == Physics::FALLING {
        return false;
    }
    let offset = level.get::<Steering>(pawn).destination - level.location(pawn);
    let offset = if mode == Physics::WALKING { horizontal(offset) } else { offset };
    let velocity = level.velocity(pawn);
    let (speed, glides) = (velocity.length(), is_glider(level, pawn));
    let is_close = offset.length() < CLOSE_TICKS * level.get::<MoveTimer>(pawn).avg_physics_time * speed;
    // A glider cannot stop on its destination, so being close is enough.
    let is_over =
        has_arrived(level, pawn, offset) || glides && is_close || level.get::<MoveTimer>(pawn).left < 0.0;

    let (accel_rate, direction) = (level.get::<Gait>(pawn).accel_rate, safe_normal(offset));
    let acceleration = if glides {
        level.rotation(pawn).forward() * accel_rate
    } else if is_over {
        Vec3::ZERO
    } else if speed > MIN_DAMPED_SPEED {
        // Damping the sideways motion keeps a fast pawn from circling its destination.
        let course = safe_normal(velocity);
        direction * accel_rate
            - (course - direction) * (SIDEWAYS_DAMPING * (1.0 - course.dot(direction)) * speed)
    } else {
        direction * accel_rate
    };
    level.set(pawn, Acceleration(acceleration));
    if !is_over && is_close && !level.read(pawn, pawn::REDUCED_SPEED) {
        level.write(pawn, pawn::REDUCED_SPEED, true);
        level.change(pawn, |gait: &mut Gait| gait.desired_speed *= REDUCED_SPEED_SCALE);
    }
    is_over
}

/// Whether a pawn whose destination is `offset` away is there, or is within striking range of its `MoveTarget`.
#[inline]
fn has_arrived(level: &LevelState, pawn: Obj, offset: Vec3) -> bool {
    let (own, target) = (level.get::<Collision>(pawn), level.read(pawn, pawn::MOVE_TARGET));
    if level.is(target, Kind::PAWN) {
        let range = own.radius
            + level.get::<Collision>(target).radius
            + MELEE_RANGE_SHARE * level.read(pawn, pawn::MELEE_RANGE);
        if offset.length() < range {
            return true;
        }
    }
    horizontal(offset).length_squared() < ARRIVAL_RADIUS * ARRIVAL_RADIUS
        && offset.z.abs() < own.height.at_least(MIN_ARRIVAL_HEIGHT)
}
