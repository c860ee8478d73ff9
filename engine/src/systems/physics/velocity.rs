//! How a velocity is driven, braked, carried by a zone, and measured after a move.

use glam::Vec3;
use wandwork_script::Obj;

use crate::components::{Acceleration, OldLocation, Velocity};
use crate::level::LevelState;
use crate::level::variables::{actor, pawn, zone};
use crate::math::{capped, unit};

/// Below this speed, a walker that is braking stops exactly. Scripts wait for zero.
const STOPPING_SPEED: f32 = 10.0;
/// However thin a fluid is, a pawn steers in it with this much friction.
const LEAST_FLUID_STEERING: f32 = 1.0;

/// The limits within which a pawn drives itself.
pub(super) struct MoveLimits {
    pub(super) top_speed: f32,
    pub(super) top_acceleration: f32,
    pub(super) friction: Friction,
}

/// What holds a pawn back, with the zone's figure for it.
#[derive(Clone, Copy)]
pub(super) enum Friction {
    /// `ZoneGroundFriction`. It steers a pawn under power, and brakes one that is not.
    Ground(f32),
    /// `ZoneFluidFriction`. It steers too, and drags on every tick.
    Fluid(f32),
}

pub(super) fn set_old_location(level: &mut LevelState, actor: Obj) {
    level.set(actor, OldLocation { location: level.location(actor), just_teleported: false });
}

/// How fast it has really gone since the stride began, unless it was teleported.
pub(super) fn measured_velocity(level: &LevelState, actor: Obj, seconds: f32) -> Option<Vec3> {
    let old_location = level.get::<OldLocation>(actor);
    (!old_location.just_teleported && seconds > 0.0)
        .then(|| (level.location(actor) - old_location.location) / seconds)
}

pub(super) fn take_measured_velocity(level: &mut LevelState, actor: Obj, seconds: f32) {
    measured_velocity(level, actor, seconds)
        .into_iter()
        .for_each(|velocity| level.set(actor, Velocity(velocity)));
}

/// A zone's current. A player ignores one of `ignored` or less.
pub(super) fn zone_velocity(level: &LevelState, actor: Obj, zone: Obj, ignored: f32) -> Vec3 {
    let current = level.read(zone, zone::VELOCITY);
    if current.length_squared() <= ignored * ignored && level.is_player(actor) { Vec3::ZERO } else { current }
}

/// What the current adds to a velocity for one move.
pub(super) fn zone_drift(level: &LevelState, actor: Obj, zone: Obj, delta_time: f32) -> Vec3 {
    zone_velocity(level, actor, zone, 300.0) * (25.0 * delta_time)
}

/// Steers, brakes and speeds up a pawn. `axes` has a one for each direction that it may move in.
pub(super) fn calc_velocity(
    level: &mut LevelState,
    pawn: Obj,
    limits: MoveLimits,
    axes: Vec3,
    delta_time: f32,
) -> Vec3 {
    let mut velocity = level.velocity(pawn) * axes;
    let mut acceleration = Vec3::ZERO;
    level.change(pawn, |Acceleration(stored)| {
        *stored = capped(*stored * axes, limits.top_acceleration);
        acceleration = *stored;
    });
    let steered = |friction: f32| {
        velocity - (velocity - unit(acceleration) * velocity.length()) * (friction * delta_time)
    };
    velocity = match limits.friction {
        Friction::Ground(friction) if acceleration == Vec3::ZERO => braked(velocity, friction, delta_time),
        Friction::Ground(friction) => steered(friction),
        Friction::Fluid(friction) => {
            steered(friction.max(LEAST_FLUID_STEERING).min(delta_time.recip()))
                * (1.0 - friction * delta_time).max(0.0)
        }
    };
    let share = if level.is_player(pawn) { 1.0 } else { level.read(pawn, pawn::DESIRED_SPEED) };
    velocity = capped(velocity + acceleration * delta_time, limits.top_speed * share);
    level.set(pawn, Velocity(velocity));
    velocity
}

/// The share of gravity that water leaves.
pub(super) fn sinking(level: &LevelState, actor: Obj) -> f32 {
    1.0 - level.read(actor, actor::BUOYANCY) / level.read(actor, actor::MASS).max(1.0)
}

/// A walker's velocity after `delta_time` seconds with no acceleration.
#[inline]
fn braked(mut velocity: Vec3, friction: f32, delta_time: f32) -> Vec3 {
    const LONGEST_SLICE: f32 = 0.03;
    let mut left = delta_time.min(1.0);
    while left > 0.0 && velocity != Vec3::ZERO {
        velocity *= (1.0 - 2.0 * friction * left.min(LONGEST_SLICE)).max(0.0);
        left -= LONGEST_SLICE;
    }
    if velocity.length_squared() < STOPPING_SPEED * STOPPING_SPEED { Vec3::ZERO } else { velocity }
}
