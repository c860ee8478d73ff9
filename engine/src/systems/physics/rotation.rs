//! Turning toward `DesiredRotation`, spinning and banking. The player turns like any other pawn.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use crate::actions;
use crate::components::{DesiredRotation, Kind, Physics, RotationRate};
use crate::engine::Engine;
use crate::level::variables::pawn;
use crate::level::{LevelState, events};

/// Roll for each unit of sideways acceleration, as a share of `AccelRate`.
const WALKING_BANK: f32 = 4096.0;
const FLYING_BANK: f32 = 28000.0;

fn reach(rate: i32, delta_time: f32) -> i32 {
    (rate as f32 * delta_time) as i32
}

/// The short way round, never past `to`.
fn turn(from: i32, to: i32, rate: i32, delta_time: f32) -> i32 {
    let most = reach(rate, delta_time).saturating_abs();
    if most == 0 || from == to {
        return from;
    }
    let gap = i32::from(to.wrapping_sub(from) as i16);
    if gap.abs() <= most { to } else { from.wrapping_add(gap.clamp(-most, most)) & 0xffff }
}

/// The way that the rate's sign says, stopping on `to`.
fn turn_one_way(from: i32, to: i32, rate: i32, delta_time: f32) -> i32 {
    let most = reach(rate, delta_time);
    let gap = if most < 0 { from.wrapping_sub(to) } else { to.wrapping_sub(from) } & 0xffff;
    match most {
        0 => from,
        _ if gap <= most.saturating_abs() => to,
        _ => from.wrapping_add(most) & 0xffff,
    }
}

pub(super) fn rotate_to_desired(engine: &mut Engine, actor: Obj, delta_time: f32, velocity_before: Vec3) {
    let rotation_rate = engine.level.get::<RotationRate>(actor);
    let is_pawn = engine.level.is(actor, Kind::PAWN);
    if !(is_pawn || rotation_rate.rotate_to_desired || rotation_rate.fixed_rotation_dir) {
        return;
    }
    let (old, DesiredRotation(desired)) = (engine.level.rotation(actor), engine.level.get(actor));
    let new = if is_pawn {
        if old == desired && rotation_rate.rate.roll <= 0 && !engine.level.is_player(actor) {
            return;
        }
        engine
            .level
            .set(actor, RotationRate { rotate_to_desired: true, fixed_rotation_dir: false, ..rotation_rate });
        let roll = if rotation_rate.rate.roll > 0 {
            bank(&engine.level, actor, old, rotation_rate.rate.roll, delta_time, velocity_before)
        } else {
            0
        };
        Rotator::new(
            turn(old.pitch, desired.pitch, rotation_rate.rate.pitch, delta_time),
            turn(old.yaw, desired.yaw, rotation_rate.rate.yaw, delta_time),
            roll,
        )
    } else {
        let (from, to, rate) = (old.to_array(), desired.to_array(), rotation_rate.rate.to_array());
        Rotator::from_array(std::array::from_fn(|axis| {
            match (rotation_rate.rotate_to_desired, rotation_rate.fixed_rotation_dir) {
                (true, false) => turn(from[axis], to[axis], rate[axis], delta_time),
                (true, true) => turn_one_way(from[axis], to[axis], rate[axis], delta_time),
                (false, _) if rate[axis] == 0 => from[axis],
                (false, _) => from[axis].wrapping_add(reach(rate[axis], delta_time)) & 0xffff,
            }
        }))
    };
    if new != old
        && actions::move_actor(engine, actor, Vec3::ZERO, Some(new)).at_all
        && new == desired
        && (is_pawn || rotation_rate.rotate_to_desired)
    {
        engine.call_event(actor, events::ENDED_ROTATION, ());
    }
}

fn bank(
    level: &LevelState,
    pawn: Obj,
    rotation: Rotator,
    most: i32,
    delta_time: f32,
    velocity_before: Vec3,
) -> i32 {
    let (velocity, is_walking) = (level.velocity(pawn), level.get::<Physics>(pawn) == Physics::WALKING);
    let swerve = (velocity - velocity_before) / delta_time;
    let (target, haste) =
        if is_walking && velocity.length_squared() < 40_000.0 || swerve.length_squared() <= 10_000.0 {
            (0.0, 8.0)
        } else {
            let lean = if is_walking { WALKING_BANK } else { FLYING_BANK };
            let right = Rotator { roll: 0, ..rotation }.axes().y_axis;
            let target = swerve.dot(right) * lean / level.read(pawn, pawn::ACCEL_RATE).max(1.0);
            (target.clamp(-most as f32, most as f32).round_ties_even(), 5.0)
        };
    let roll = f32::from(rotation.roll as i16);
    // Never negative: HP1's broom takes a roll over 32768 for a turn to the left.
    (roll + (target - roll) * (haste * delta_time).min(1.0)).round_ties_even() as i32 & 0xffff
}
