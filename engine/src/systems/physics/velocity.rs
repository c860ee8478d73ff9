//! How `Acceleration`, friction and the zone change a velocity. Retail's `APawn::calcVelocity`.
//!
//! Most modes end by measuring `Velocity` from how far the actor really went. That is how a wall takes speed away.

use glam::Vec3;
use wandwork_package::portable::Float;
use wandwork_script::Obj;

use crate::components::{Acceleration, Gait, OldLocation, Velocity};
use crate::level::variables::{actor, zone};
use crate::level::{LevelState, Surroundings};
use crate::math::{clamp_length, safe_normal};

/// A braking walker stops dead below this many units a second. Scripts wait for exactly zero. (Retail)
const STOPPING_SPEED: f32 = 10.0;
/// Braking is worked out in sub-steps of at most this many seconds. (Retail)
const MAX_BRAKING_SUB_STEP: f32 = 0.03;
/// Braking uses this many times the zone's friction. (Retail)
const BRAKING_FRICTION_SCALE: f32 = 2.0;
/// Braking covers at most this many seconds, which bounds its loop. (Our choice)
const MAX_BRAKING_SECONDS: f32 = 1.0;
/// However thin a fluid is, a pawn steers in it with at least this much friction. (Retail)
const MIN_FLUID_STEERING: f32 = 1.0;
/// A player that is not falling ignores a `ZoneVelocity` of up to this many units a second. (Retail)
const PLAYER_IGNORED_ZONE_SPEED: f32 = 300.0;
/// Except in a fall, `ZoneVelocity` is scaled by this × `delta_time`. (Port)
const ZONE_VELOCITY_SCALE: f32 = 25.0;

/// The limits within which a pawn moves under its own power.
pub(super) struct MoveLimits {
    pub(super) max_speed: f32,
    pub(super) max_acceleration: f32,
    pub(super) friction: Friction,
}

/// What holds a pawn back, with the zone's value for it.
#[derive(Clone, Copy)]
pub(super) enum Friction {
    /// `ZoneGroundFriction`, which steers a pawn that accelerates and brakes a pawn that does not.
    Ground(f32),
    /// `ZoneFluidFriction`, which steers a pawn and also slows it in every tick.
    Fluid(f32),
}

/// Starts a measurement: stores `OldLocation` and clears `bJustTeleported`.
pub(super) fn set_old_location(level: &mut LevelState, actor: Obj) {
    level.set(actor, OldLocation { location: level.location(actor), just_teleported: false });
}

/// The actor's mean velocity in the `seconds` since [`set_old_location`]. `None` after a teleport, or if no time
/// passed.
pub(super) fn measured_velocity(level: &LevelState, actor: Obj, seconds: f32) -> Option<Vec3> {
    let old_location = level.get::<OldLocation>(actor);
    (!old_location.just_teleported && seconds > 0.0)
        .then(|| mean_velocity(old_location.location, level.location(actor), seconds))
}

#[inline]
pub(super) fn mean_velocity(from: Vec3, to: Vec3, seconds: f32) -> Vec3 {
    (to - from) / seconds
}

/// Sets `Velocity` to the [`measured_velocity`], if there is one.
pub(super) fn store_measured_velocity(level: &mut LevelState, actor: Obj, seconds: f32) {
    if let Some(velocity) = measured_velocity(level, actor, seconds) {
        level.set(actor, Velocity(velocity));
    }
}

/// The zone's `ZoneVelocity`, or zero for a player if that is no faster than `ignored_speed`.
#[inline(always)]
pub(super) fn zone_velocity(around: &Surroundings, zone: Obj, is_player: bool, ignored_speed: f32) -> Vec3 {
    let velocity = around.read(zone, zone::ZONE_VELOCITY);
    let is_ignored = is_player && velocity.length_squared() <= ignored_speed * ignored_speed;
    if is_ignored { Vec3::ZERO } else { velocity }
}

/// What `ZoneVelocity` adds to the velocity of one tick's moves, in every mode but falling.
#[inline(always)]
pub(super) fn scaled_zone_velocity(
    around: &Surroundings,
    zone: Obj,
    is_player: bool,
    delta_time: f32,
) -> Vec3 {
    zone_velocity(around, zone, is_player, PLAYER_IGNORED_ZONE_SPEED) * (ZONE_VELOCITY_SCALE * delta_time)
}

/// The share of its top speed that a pawn keeps to. The player ignores `DesiredSpeed`.
#[inline]
pub(super) fn desired_speed(gait: &Gait, is_player: bool) -> f32 {
    if is_player { 1.0 } else { gait.desired_speed }
}

/// Runs [`accelerate`] on a pawn's own `Velocity` and `Acceleration`, at its `DesiredSpeed`. Returns the new velocity.
pub(super) fn calc_velocity(
    level: &mut LevelState,
    pawn: Obj,
    mut limits: MoveLimits,
    axes: Vec3,
    delta_time: f32,
) -> Vec3 {
    limits.max_speed *= desired_speed(&level.get(pawn), level.is_player(pawn));
    let (velocity, acceleration) = accelerate(level.get(pawn), level.get(pawn), limits, axes, delta_time);
    level.set(pawn, acceleration);
    level.set(pawn, velocity);
    velocity.0
}

/// Caps an acceleration, then steers, brakes and accelerates a velocity.
///
/// `axes` is 1 on each axis along which the pawn may move, and 0 on the others.
#[inline(always)]
pub(super) fn accelerate(
    Velocity(velocity): Velocity,
    Acceleration(acceleration): Acceleration,
    limits: MoveLimits,
    axes: Vec3,
    delta_time: f32,
) -> (Velocity, Acceleration) {
    let mut velocity = velocity * axes;
    let acceleration = clamp_length(acceleration * axes, limits.max_acceleration);
    // Friction swings the velocity toward the direction of the acceleration, which is how a pawn takes a corner.
    let swing = velocity - safe_normal(acceleration) * velocity.length();
    let steered = |friction: f32| velocity - swing * (friction * delta_time);
    velocity = match limits.friction {
        Friction::Ground(friction) if acceleration == Vec3::ZERO => braked(velocity, friction, delta_time),
        Friction::Ground(friction) => steered(friction),
        Friction::Fluid(friction) => {
            steered(friction.at_least(MIN_FLUID_STEERING).at_most(delta_time.recip()))
                * (1.0 - friction * delta_time).at_least(0.0)
        }
    };
    (
        Velocity(clamp_length(velocity + acceleration * delta_time, limits.max_speed)),
        Acceleration(acceleration),
    )
}

/// The share of gravity that an actor feels in water. It is negative if `Buoyancy` is over `Mass`.
pub(super) fn gravity_scale_in_water(level: &LevelState, actor: Obj) -> f32 {
    1.0 - level.read(actor, actor::BUOYANCY) / level.read(actor, actor::MASS).at_least(1.0)
}

/// A walker's velocity after `delta_time` with no acceleration.
#[inline]
fn braked(mut velocity: Vec3, friction: f32, delta_time: f32) -> Vec3 {
    let mut time_left = delta_time.at_most(MAX_BRAKING_SECONDS);
    while time_left > 0.0 && velocity != Vec3::ZERO {
        velocity *=
            (1.0 - BRAKING_FRICTION_SCALE * friction * time_left.at_most(MAX_BRAKING_SUB_STEP)).at_least(0.0);
        time_left -= MAX_BRAKING_SUB_STEP;
    }
    if velocity.length_squared() < STOPPING_SPEED * STOPPING_SPEED { Vec3::ZERO } else { velocity }
}
