//! Turning toward `DesiredRotation`, spinning and banking. The player turns like any other pawn.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use crate::actors::{DesiredRotation, Kind, Physics, Spin};
use crate::engine::Engine;
use crate::events;
use crate::variables::pawn;

/// Roll for each unit of sideways acceleration, as a share of `AccelRate`.
const WALKING_BANK: f32 = 4096.0;
const FLYING_BANK: f32 = 28000.0;

fn reach(rate: i32, step: f32) -> i32 {
    (rate as f32 * step) as i32
}

/// The short way round, never past `to`.
fn turn(from: i32, to: i32, rate: i32, step: f32) -> i32 {
    let most = reach(rate, step).saturating_abs();
    if most == 0 || from == to {
        return from;
    }
    let gap = i32::from(to.wrapping_sub(from) as i16);
    if gap.abs() <= most { to } else { from.wrapping_add(gap.clamp(-most, most)) & 0xffff }
}

/// The way that the rate's sign says, stopping on `to`.
fn turn_one_way(from: i32, to: i32, rate: i32, step: f32) -> i32 {
    let most = reach(rate, step);
    let gap = if most < 0 { from.wrapping_sub(to) } else { to.wrapping_sub(from) } & 0xffff;
    match most {
        0 => from,
        _ if gap <= most.saturating_abs() => to,
        _ => from.wrapping_add(most) & 0xffff,
    }
}

impl Engine {
    pub(super) fn rotate(&mut self, actor: Obj, step: f32, velocity_before: Vec3) {
        let spin = self.get::<Spin>(actor);
        let is_pawn = self.is(actor, Kind::PAWN);
        if !(is_pawn || spin.to_desired || spin.in_fixed_direction) {
            return;
        }
        let (old, DesiredRotation(desired)) = (self.rotation(actor), self.get(actor));
        let new = if is_pawn {
            if old == desired && spin.rate.roll <= 0 && !self.is_player(actor) {
                return;
            }
            self.set(actor, Spin { to_desired: true, in_fixed_direction: false, ..spin });
            let roll = if spin.rate.roll > 0 {
                self.bank(actor, old, spin.rate.roll, step, velocity_before)
            } else {
                0
            };
            Rotator::new(
                turn(old.pitch, desired.pitch, spin.rate.pitch, step),
                turn(old.yaw, desired.yaw, spin.rate.yaw, step),
                roll,
            )
        } else {
            let (from, to, rate) = (old.to_array(), desired.to_array(), spin.rate.to_array());
            Rotator::from_array(std::array::from_fn(|axis| {
                match (spin.to_desired, spin.in_fixed_direction) {
                    (true, false) => turn(from[axis], to[axis], rate[axis], step),
                    (true, true) => turn_one_way(from[axis], to[axis], rate[axis], step),
                    (false, _) if rate[axis] == 0 => from[axis],
                    (false, _) => from[axis].wrapping_add(reach(rate[axis], step)) & 0xffff,
                }
            }))
        };
        if new != old
            && self.move_actor(actor, Vec3::ZERO, Some(new)).at_all
            && new == desired
            && (is_pawn || spin.to_desired)
        {
            self.send(actor, events::ENDED_ROTATION, ());
        }
    }

    fn bank(&self, pawn: Obj, rotation: Rotator, most: i32, step: f32, velocity_before: Vec3) -> i32 {
        let (velocity, is_walking) = (self.velocity(pawn), self.get::<Physics>(pawn) == Physics::WALKING);
        let swerve = (velocity - velocity_before) / step;
        let (target, haste) =
            if is_walking && velocity.length_squared() < 40_000.0 || swerve.length_squared() <= 10_000.0 {
                (0.0, 8.0)
            } else {
                let lean = if is_walking { WALKING_BANK } else { FLYING_BANK };
                let right = Rotator { roll: 0, ..rotation }.axes().y_axis;
                let target = swerve.dot(right) * lean / self.read(pawn, pawn::ACCEL_RATE).max(1.0);
                (target.clamp(-most as f32, most as f32).round_ties_even(), 5.0)
            };
        let roll = f32::from(rotation.roll as i16);
        // Never negative: HP1's broom takes a roll over 32768 for a turn to the left.
        (roll + (target - roll) * (haste * step).min(1.0)).round_ties_even() as i32 & 0xffff
    }
}
