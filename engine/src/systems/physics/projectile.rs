//! `PHYS_Projectile`: straight flight, with no gravity and no sliding. Retail's `AActor::physProjectile`.

use glam::Vec3;
use wandwork_script::Obj;

use super::{Interrupted, MAX_BOUNCES, check_mode, is_outside_world, velocity};
use crate::actions;
use crate::components::{Acceleration, Kind, OldLocation, Physics, Velocity};
use crate::engine::Engine;
use crate::level::variables::{actor, projectile, zone};
use crate::level::{LevelState, events};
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
    level.set(actor, Velocity(projectile_velocity(level, actor, delta_time)));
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

/// The velocity after the water's drag and `Acceleration`. Only an actor of class `Projectile` has a `MaxSpeed`.
#[inline]
fn projectile_velocity(level: &LevelState, actor: Obj, delta_time: f32) -> Vec3 {
    let zone = level.zone(actor);
    let drag = if level.read(zone, zone::WATER_ZONE) {
        WATER_DRAG_SCALE * level.read(zone, zone::ZONE_FLUID_FRICTION) * delta_time
    } else {
        0.0
    };
    let velocity =
        level.velocity(actor) * (1.0 - drag).max(0.0) + level.get::<Acceleration>(actor).0 * delta_time;
    let max_speed = if level.is(actor, Kind::PROJECTILE) {
        level.read(actor, projectile::MAX_SPEED)
    } else {
        f32::INFINITY
    };
    clamp_length(velocity, max_speed)
}
