//! `PHYS_Flying` and `PHYS_Swimming`, which share one way of moving. Retail's `APawn::physFlying` and `physSwimming`.
//!
//! Neither mode has sub-steps. HP1's broom is `PHYS_Flying`, steered by script.

use std::ops::Range;

use glam::Vec3;
use wandwork_package::portable::Float;
use wandwork_script::Obj;

use super::velocity::{self, Friction, MoveLimits};
use super::walls::InLevel;
use super::{Interrupted, check_mode, is_outside_world, move_in_mode, walls};
use crate::actions;
use crate::components::{Collision, Gait, OldLocation, Physics, Velocity};
use crate::engine::Engine;
use crate::level::LevelState;
use crate::level::variables::{pawn, zone};
use crate::math::{horizontal, safe_normal};

/// A pawn is nearly level, and steps up a steep wall, while the Z of its direction is in this range. (Inferred)
const NEARLY_LEVEL: Range<f32> = -0.5..0.2;
/// The share of `AccelRate` that a swimmer has. (Port)
const SWIMMING_ACCEL_SCALE: f32 = 0.3;
/// A swimmer hops out of water at this many units a second, plus this share of its horizontal speed. (Retail)
const HOP_SPEED: f32 = 40.0;
const HOP_SHARE_OF_SPEED: f32 = 0.4;
/// The search for the water's surface halves a move this many times. (Our choice)
const WATER_LINE_BISECTIONS: usize = 6;

/// Flies a pawn, with no gravity. Raises the events of a move and `HitWall`, or destroys a pawn outside the world.
pub(super) fn phys_flying(engine: &mut Engine, pawn: Obj, delta_time: f32) -> Result<(), Interrupted> {
    let level = &engine.level;
    // A pawn without `bCollideWorld` may wait outside the world for its scene.
    if is_outside_world(level, pawn) && level.get::<Collision>(pawn).collide_world && !level.is_player(pawn) {
        actions::destroy(engine, pawn);
        return Ok(());
    }
    let limits = MoveLimits {
        max_speed: level.read(pawn, pawn::AIR_SPEED),
        max_acceleration: level.get::<Gait>(pawn).accel_rate,
        friction: Friction::Fluid(level.read(level.zone(pawn), zone::ZONE_FLUID_FRICTION)),
    };
    move_through_fluid(engine, pawn, Physics::FLYING, limits, Vec3::ZERO, delta_time)
}

/// Swims a pawn, which sinks or floats by its `Buoyancy`. A pawn that leaves the water changes to falling, with a hop.
///
/// Raises the events of a move, `HitWall`, and the events of [`actions::set_physics`].
pub(super) fn phys_swimming(engine: &mut Engine, pawn: Obj, delta_time: f32) -> Result<(), Interrupted> {
    let level = &engine.level;
    let (zone, start) = (level.zone(pawn), level.location(pawn));
    let limits = MoveLimits {
        max_speed: level.read(pawn, pawn::WATER_SPEED),
        max_acceleration: SWIMMING_ACCEL_SCALE * level.get::<Gait>(pawn).accel_rate,
        friction: Friction::Fluid(level.read(zone, zone::ZONE_FLUID_FRICTION)),
    };
    let sinking =
        level.read(zone, zone::ZONE_GRAVITY).z * velocity::gravity_scale_in_water(level, pawn) * delta_time;
    // An interruption is not passed on. Script may have chosen to fall in `ZoneChange`, and the pawn still gets its
    // hop.
    let is_still_swimming =
        move_through_fluid(engine, pawn, Physics::SWIMMING, limits, Vec3::Z * sinking, delta_time).is_ok();

    let level = &engine.level;
    if !level.is_alive(pawn)
        || level.read(level.zone(pawn), zone::WATER_ZONE)
        || level.get::<OldLocation>(pawn).just_teleported
    {
        return Ok(());
    }
    if is_still_swimming {
        let location = level.location(pawn);
        let back_to_surface = find_water_line(level, start, location) - location;
        move_in_mode(engine, pawn, back_to_surface, Physics::SWIMMING)?;
        actions::set_physics(engine, pawn, Physics::FALLING, None);
    }
    check_mode(&engine.level, pawn, Physics::FALLING)?;
    engine.level.change(pawn, |Velocity(velocity)| {
        if velocity.z > 0.0 {
            // The hop does not lower a leap that script has given the pawn.
            let script_leap = if is_still_swimming { 0.0 } else { velocity.z };
            velocity.z =
                script_leap.at_least(HOP_SPEED + HOP_SHARE_OF_SPEED * horizontal(*velocity).length());
        }
    });
    Ok(())
}

/// A point just out of the water, on the line from `wet` to `dry`.
fn find_water_line(level: &LevelState, mut wet: Vec3, mut dry: Vec3) -> Vec3 {
    for _ in 0..WATER_LINE_BISECTIONS {
        let middle = wet.midpoint(dry);
        if level.read(level.region_at(middle).zone, zone::WATER_ZONE) {
            wet = middle;
        } else {
            dry = middle;
        }
    }
    dry
}

/// Makes one tick's move in air or water, with `extra_velocity` added to the pawn's own, and measures `Velocity`.
///
/// Raises the events of a move and `HitWall`. Fails if they end `mode`, or if there is no velocity to measure, as
/// after a teleport.
fn move_through_fluid(
    engine: &mut Engine,
    pawn: Obj,
    mode: Physics,
    limits: MoveLimits,
    extra_velocity: Vec3,
    delta_time: f32,
) -> Result<(), Interrupted> {
    let level = &mut engine.level;
    velocity::set_old_location(level, pawn);
    let zone = level.zone(pawn);
    let own = velocity::calc_velocity(level, pawn, limits, Vec3::ONE, delta_time);
    let delta = (own
        + extra_velocity
        + velocity::scaled_zone_velocity(&level.surroundings(), zone, level.is_player(pawn), delta_time))
        * delta_time;
    let mut step_height = 0.0;
    if let Some(wall) = move_in_mode(engine, pawn, delta, mode)? {
        if wall.is_upright() && NEARLY_LEVEL.contains(&safe_normal(delta).z) {
            step_height = step_over(engine, pawn, mode, delta * (1.0 - wall.time))?;
        } else {
            walls::slide_along_wall(&mut InLevel { engine, actor: pawn, mode }, delta, wall)?;
        }
    }
    let Some(measured) = velocity::measured_velocity(&engine.level, pawn, delta_time) else {
        return Err(Interrupted);
    };
    // The height of a step must not count as speed, or it would throw the pawn upward.
    engine.level.set(pawn, Velocity(measured - Vec3::Z * (step_height / delta_time)));
    Ok(())
}

/// Moves by `delta` from a step higher, and comes down again. Returns the height gained.
///
/// Raises the events of a move and `HitWall`.
fn step_over(engine: &mut Engine, pawn: Obj, mode: Physics, delta: Vec3) -> Result<f32, Interrupted> {
    let risen = move_vertically(engine, pawn, mode, engine.level.get::<Gait>(pawn).max_step_height)?;
    if let Some(wall) = move_in_mode(engine, pawn, delta, mode)? {
        walls::slide_along_wall(&mut InLevel { engine, actor: pawn, mode }, delta, wall)?;
    }
    Ok(risen + move_vertically(engine, pawn, mode, -risen)?)
}

/// Returns how far up the pawn really went. Raises the events of a move.
fn move_vertically(engine: &mut Engine, pawn: Obj, mode: Physics, height: f32) -> Result<f32, Interrupted> {
    let old_z = engine.level.location(pawn).z;
    move_in_mode(engine, pawn, Vec3::Z * height, mode)?;
    Ok(engine.level.location(pawn).z - old_z)
}
