//! `PHYS_Projectile`: straight flight, with no gravity and no sliding. Retail's `AActor::physProjectile`.

use wandwork_package::portable::Float;
use wandwork_script::Obj;

use super::{Interrupted, MAX_BOUNCES, check_mode, is_outside_world, velocity};
use crate::actions;
use crate::components::{Acceleration, Kind, MaxSpeed, OldLocation, Physics, Velocity};
use crate::engine::Engine;
use crate::level::variables::{actor, zone};
use crate::level::{Surroundings, events};
use crate::math::clamp_length;

/// The share of `ZoneFluidFriction` that slows a projectile in water. (Retail)
const WATER_DRAG_SCALE: f32 = 0.2;

/// Flies an actor by its velocity, or destroys it if it is outside the world.
///
/// Raises the events of a move, and `HitWall` for whatever blocks it, floors and pawns included.
pub(super) fn phys_projectile(engine: &mut Engine, actor: Obj, delta_time: f32) -> Result<(), Interrupted> {
    if is_outside_world(&engine.level, actor) {
        actions::destroy(engine, actor);
        return Ok(());
    }
    let level = &mut engine.level;
    velocity::set_old_location(level, actor);
    let max_speed = level.is(actor, Kind::PROJECTILE).then(|| level.get(actor));
    let drag = water_drag(&level.surroundings(), level.zone(actor), delta_time);
    level.set(actor, projectile_velocity(level.get(actor), level.get(actor), max_speed, drag, delta_time));
    let mut time_left = delta_time;
    for _ in 0..=MAX_BOUNCES {
        let Some(hit) = actions::move_by(engine, actor, engine.level.velocity(actor) * time_left) else {
            break;
        };
        check_mode(&engine.level, actor, Physics::PROJECTILE)?;
        if engine.level.get::<OldLocation>(actor).just_teleported {
            return Err(Interrupted);
        }
        // With `bBounce`, script sets the new velocity here, and the next move spends the time left.
        engine.call_event(actor, events::HIT_WALL, (hit.normal, hit.actor));
        check_mode(&engine.level, actor, Physics::PROJECTILE)?;
        if !engine.level.read(actor, actor::BOUNCE) {
            velocity::store_measured_velocity(&mut engine.level, actor, delta_time);
            break;
        }
        time_left *= 1.0 - hit.time;
    }
    Ok(())
}

/// The share of its velocity that a projectile loses in a tick in this zone.
#[inline(always)]
pub(super) fn water_drag(around: &Surroundings, zone: Obj, delta_time: f32) -> f32 {
    if around.read(zone, zone::WATER_ZONE) {
        WATER_DRAG_SCALE * around.read(zone, zone::ZONE_FLUID_FRICTION) * delta_time
    } else {
        0.0
    }
}

/// The velocity after the water's drag and `Acceleration`. Only an actor of class `Projectile` has a `MaxSpeed`.
#[inline(always)]
pub(super) fn projectile_velocity(
    Velocity(velocity): Velocity,
    Acceleration(acceleration): Acceleration,
    max_speed: Option<MaxSpeed>,
    drag: f32,
    delta_time: f32,
) -> Velocity {
    let velocity = velocity * (1.0 - drag).at_least(0.0) + acceleration * delta_time;
    match max_speed {
        Some(MaxSpeed(limit)) => Velocity(clamp_length(velocity, limit)),
        None => Velocity(velocity),
    }
}
