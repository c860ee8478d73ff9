//! `PHYS_Projectile`.

use wandwork_script::Obj;

use super::{MOST_BOUNCES, continues, is_outside_world, velocity};
use crate::actions;
use crate::components::{Acceleration, Kind, OldLocation, Physics, Velocity};
use crate::engine::Engine;
use crate::level::events;
use crate::level::variables::{actor, projectile, zone};
use crate::math::capped;

/// No gravity and no sliding.
pub(super) fn phys_projectile(engine: &mut Engine, shot: Obj, delta_time: f32) -> Option<()> {
    if is_outside_world(&engine.level, shot) {
        actions::destroy(engine, shot);
        return None;
    }
    velocity::set_old_location(&mut engine.level, shot);
    let zone = engine.level.zone(shot);
    let drag = if engine.level.read(zone, zone::IS_WATER) {
        0.2 * engine.level.read(zone, zone::FLUID_FRICTION) * delta_time
    } else {
        0.0
    };
    let velocity = engine.level.velocity(shot) * (1.0 - drag).max(0.0)
        + engine.level.get::<Acceleration>(shot).0 * delta_time;
    let top_speed = if engine.level.is(shot, Kind::PROJECTILE) {
        engine.level.read(shot, projectile::MAX_SPEED)
    } else {
        f32::INFINITY
    };
    engine.level.set(shot, Velocity(capped(velocity, top_speed)));
    let mut left = delta_time;
    for _ in 0..=MOST_BOUNCES {
        let wall = actions::move_by(engine, shot, engine.level.velocity(shot) * left)?;
        continues(&engine.level, shot, Physics::PROJECTILE)
            .filter(|()| !engine.level.get::<OldLocation>(shot).just_teleported)?;
        engine.call_event(shot, events::HIT_WALL, (wall.normal, wall.actor));
        continues(&engine.level, shot, Physics::PROJECTILE)?;
        if !engine.level.read(shot, actor::BOUNCES) {
            velocity::take_measured_velocity(&mut engine.level, shot, delta_time);
            break;
        }
        left *= 1.0 - wall.time;
    }
    Some(())
}
