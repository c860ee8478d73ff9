//! Turning toward `DesiredRotation`, spinning and banking. Retail's `physicsRotation`, of `APawn` and of `AActor`.
//!
//! This runs after the physics mode. The player turns like any other pawn, so a script that steers the player itself
//! must copy `Rotation` to `DesiredRotation`.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_package::portable::Float;
use wandwork_script::Obj;

use crate::actions;
use crate::components::{DesiredRotation, Gait, Kind, Physics, RotationRate};
use crate::engine::Engine;
use crate::level::events;
use crate::math::wrap_angle;

/// The roll of a walker, and of any other pawn, whose sideways acceleration equals its `AccelRate`. (Retail)
const WALKING_BANK: f32 = 4096.0;
const FLYING_BANK: f32 = 28000.0;
/// A walker banks only from this speed on, in units a second. (Retail)
const MIN_BANKING_SPEED: f32 = 200.0;
/// A pawn banks only while its velocity changes by more than this, in units a second². (Retail)
const MIN_BANKING_ACCELERATION: f32 = 100.0;
/// Roll closes this many times its gap in a second, while a pawn banks and while it levels out. (Retail)
const BANKING_RATE: f32 = 5.0;
const LEVELLING_RATE: f32 = 8.0;

/// Turns an actor at its `RotationRate`. `old_velocity` is its velocity before this tick's physics mode ran.
///
/// Raises the events of a move, and `EndedRotation` if the turn reaches `DesiredRotation`.
pub(super) fn rotate_to_desired(engine: &mut Engine, actor: Obj, delta_time: f32, old_velocity: Vec3) {
    let level = &mut engine.level;
    let mut rate = level.get::<RotationRate>(actor);
    let is_pawn = level.is(actor, Kind::PAWN);
    if !(is_pawn || rate.turns()) {
        return;
    }
    let (old, DesiredRotation(desired)) = (level.rotation(actor), level.get(actor));
    let new = if is_pawn {
        let banking = || Banking {
            is_walking: level.get::<Physics>(actor) == Physics::WALKING,
            velocity: level.velocity(actor),
            old_velocity,
            accel_rate: level.get::<Gait>(actor).accel_rate,
        };
        let new = turn_pawn(old, desired, &mut rate, level.is_player(actor), banking, delta_time);
        level.set(actor, rate);
        new
    } else {
        turn_actor(old, desired, &rate, delta_time)
    };
    if new == old {
        return;
    }
    let has_turned = actions::move_actor(engine, actor, Vec3::ZERO, Some(new)).succeeded;
    if has_turned && ends_rotation(new, desired, &rate) {
        engine.call_event(actor, events::ENDED_ROTATION, ());
    }
}

/// Whether a turn that has changed the rotation to `new` raises `EndedRotation`.
#[inline]
pub(super) fn ends_rotation(new: Rotator, desired: Rotator, rate: &RotationRate) -> bool {
    rate.rotate_to_desired && new == desired
}

/// What a pawn's lean into a turn depends on.
pub(super) struct Banking {
    pub(super) is_walking: bool,
    pub(super) velocity: Vec3,
    pub(super) old_velocity: Vec3,
    pub(super) accel_rate: f32,
}

/// A pawn's rotation after a tick. A pawn that has anything to do also gets `bRotateToDesired`.
#[inline(always)]
pub(super) fn turn_pawn(
    old: Rotator,
    desired: Rotator,
    rotation_rate: &mut RotationRate,
    is_player: bool,
    banking: impl FnOnce() -> Banking,
    delta_time: f32,
) -> Rotator {
    let rate = rotation_rate.rate;
    let banks = rate.roll > 0;
    if old == desired && !banks && !is_player {
        return old;
    }
    *rotation_rate = RotationRate { rate, rotate_to_desired: true, fixed_rotation_dir: false };
    Rotator::new(
        turn_short_way(old.pitch, desired.pitch, rate.pitch, delta_time),
        turn_short_way(old.yaw, desired.yaw, rate.yaw, delta_time),
        if banks { banked_roll(banking(), old, rate.roll, delta_time) } else { 0 },
    )
}

/// The rotation after a tick of an actor that is not a pawn.
#[inline(always)]
pub(super) fn turn_actor(old: Rotator, desired: Rotator, rate: &RotationRate, delta_time: f32) -> Rotator {
    let (to, by) = (desired, rate.rate);
    match (rate.rotate_to_desired, rate.fixed_rotation_dir) {
        (true, false) => Rotator::new(
            turn_short_way(old.pitch, to.pitch, by.pitch, delta_time),
            turn_short_way(old.yaw, to.yaw, by.yaw, delta_time),
            turn_short_way(old.roll, to.roll, by.roll, delta_time),
        ),
        (true, true) => Rotator::new(
            turn_fixed_way(old.pitch, to.pitch, by.pitch, delta_time),
            turn_fixed_way(old.yaw, to.yaw, by.yaw, delta_time),
            turn_fixed_way(old.roll, to.roll, by.roll, delta_time),
        ),
        (false, true) => Rotator::new(
            spin(old.pitch, by.pitch, delta_time),
            spin(old.yaw, by.yaw, delta_time),
            spin(old.roll, by.roll, delta_time),
        ),
        (false, false) => old,
    }
}

/// The angle that `rate` covers in a tick, cut to a whole number.
#[inline(always)]
fn angle_in_tick(rate: i32, delta_time: f32) -> i32 {
    (rate as f32 * delta_time) as i32
}

/// Turns an angle the short way round, and stops on `to`.
#[inline]
fn turn_short_way(from: i32, to: i32, rate: i32, delta_time: f32) -> i32 {
    let max_turn = if from == to { 0 } else { angle_in_tick(rate, delta_time).saturating_abs() };
    if max_turn == 0 {
        return from;
    }
    let gap = i32::from(to.wrapping_sub(from) as i16);
    if gap.abs() <= max_turn { to } else { wrap_angle(from.wrapping_add(gap.clamp(-max_turn, max_turn))) }
}

/// Turns an angle in the direction of the rate's sign, as `bFixedRotationDir` asks, and stops on `to`.
fn turn_fixed_way(from: i32, to: i32, rate: i32, delta_time: f32) -> i32 {
    let turn = angle_in_tick(rate, delta_time);
    if turn == 0 {
        return from;
    }
    let gap = wrap_angle(if turn < 0 { from.wrapping_sub(to) } else { to.wrapping_sub(from) });
    if gap <= turn.saturating_abs() { to } else { wrap_angle(from.wrapping_add(turn)) }
}

/// Turns an angle without end.
#[inline(always)]
fn spin(from: i32, rate: i32, delta_time: f32) -> i32 {
    if rate == 0 { from } else { wrap_angle(from.wrapping_add(angle_in_tick(rate, delta_time))) }
}

/// A pawn's new roll, which eases toward a lean into its turn. `max_roll` is `RotationRate.Roll`, which for a pawn is
/// a limit and not a rate.
fn banked_roll(banking: Banking, rotation: Rotator, max_roll: i32, delta_time: f32) -> i32 {
    let Banking { is_walking, velocity, old_velocity, accel_rate } = banking;
    let acceleration = (velocity - old_velocity) / delta_time;
    let is_slow = is_walking && velocity.length_squared() < MIN_BANKING_SPEED * MIN_BANKING_SPEED;
    let is_steady = acceleration.length_squared() <= MIN_BANKING_ACCELERATION * MIN_BANKING_ACCELERATION;
    let (target, rate) = if is_slow || is_steady {
        (0.0, LEVELLING_RATE)
    } else {
        let bank = if is_walking { WALKING_BANK } else { FLYING_BANK };
        let right = Rotator { roll: 0, ..rotation }.axes().y_axis;
        let target = acceleration.dot(right) * bank / accel_rate.at_least(1.0);
        (target.clamp(-max_roll as f32, max_roll as f32).round_ties_even(), BANKING_RATE)
    };
    let roll = f32::from(rotation.roll as i16);
    // The result must not be negative, because HP1's broom takes a roll over 32768 for a turn to the left.
    wrap_angle((roll + (target - roll) * (rate * delta_time).at_most(1.0)).round_ties_even() as i32)
}
