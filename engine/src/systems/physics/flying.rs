//! Flying, which HP1's broom is, and swimming.

use glam::Vec3;
use wandwork_script::Obj;

use super::velocity::{self, Friction, MoveLimits};
use super::{continues, is_outside_world, walls};
use crate::actions;
use crate::components::{Collision, OldLocation, Physics, Velocity};
use crate::engine::Engine;
use crate::level::variables::{pawn, zone};
use crate::level::{Hit, LevelState};
use crate::math::{flat, unit};

/// A flyer is nearly level, and steps up what it meets, while the Z of its direction is in this range.
const LEVEL_FLIGHT: std::ops::Range<f32> = -0.5..0.2;

pub(super) fn phys_flying(engine: &mut Engine, flyer: Obj, delta_time: f32) -> Option<()> {
    // One without `bCollideWorld` may wait outside for its scene.
    if is_outside_world(&engine.level, flyer)
        && engine.level.get::<Collision>(flyer).collide_world
        && !engine.level.is_player(flyer)
    {
        actions::destroy(engine, flyer);
        return None;
    }
    let limits = (engine.level.read(flyer, pawn::AIR_SPEED), engine.level.read(flyer, pawn::ACCEL_RATE));
    glide(engine, flyer, Physics::FLYING, limits, Vec3::ZERO, delta_time)
}

pub(super) fn phys_swimming(engine: &mut Engine, swimmer: Obj, delta_time: f32) -> Option<()> {
    let limits =
        (engine.level.read(swimmer, pawn::WATER_SPEED), 0.3 * engine.level.read(swimmer, pawn::ACCEL_RATE));
    let sink = engine.level.read(engine.level.zone(swimmer), zone::GRAVITY).z
        * velocity::sinking(&engine.level, swimmer)
        * delta_time;
    let start = engine.level.location(swimmer);
    let is_swimming = glide(engine, swimmer, Physics::SWIMMING, limits, Vec3::Z * sink, delta_time).is_some();
    if !engine.level.is_alive(swimmer)
        || engine.level.read(engine.level.zone(swimmer), zone::IS_WATER)
        || engine.level.get::<OldLocation>(swimmer).just_teleported
    {
        return Some(());
    }
    // Script may have chosen to fall already, on hearing of the new zone.
    if is_swimming {
        actions::move_by(
            engine,
            swimmer,
            water_line(&engine.level, start, engine.level.location(swimmer)) - engine.level.location(swimmer),
        );
        continues(&engine.level, swimmer, Physics::SWIMMING)?;
        actions::set_physics(engine, swimmer, Physics::FALLING, None);
    }
    continues(&engine.level, swimmer, Physics::FALLING)?;
    engine.level.change(swimmer, |Velocity(velocity)| {
        if velocity.z > 0.0 {
            // A leap that script gave is not cut short.
            let least = if is_swimming { 0.0 } else { velocity.z };
            velocity.z = least.max(40.0 + 0.4 * flat(*velocity).length());
        }
    });
    Some(())
}

/// The first point out of the water, to within a small part of the way.
fn water_line(level: &LevelState, mut wet: Vec3, mut dry: Vec3) -> Vec3 {
    for _ in 0..6 {
        let middle = wet.midpoint(dry);
        *if level.read(level.region_at(middle).zone, zone::IS_WATER) { &mut wet } else { &mut dry } = middle;
    }
    dry
}

fn glide(
    engine: &mut Engine,
    pawn: Obj,
    mode: Physics,
    (top_speed, top_acceleration): (f32, f32),
    push: Vec3,
    delta_time: f32,
) -> Option<()> {
    velocity::set_old_location(&mut engine.level, pawn);
    let zone = engine.level.zone(pawn);
    let friction = Friction::Fluid(engine.level.read(zone, zone::FLUID_FRICTION));
    let limits = MoveLimits { top_speed, top_acceleration, friction };
    let delta = (velocity::calc_velocity(&mut engine.level, pawn, limits, Vec3::ONE, delta_time)
        + push
        + velocity::zone_drift(&engine.level, pawn, zone, delta_time))
        * delta_time;
    let blocked = actions::move_by(engine, pawn, delta);
    continues(&engine.level, pawn, mode)?;
    let mut stepped = 0.0;
    match blocked {
        Some(wall) if wall.is_upright() && LEVEL_FLIGHT.contains(&unit(delta).z) => {
            stepped = glide_over_step(engine, pawn, mode, delta, &wall)?;
        }
        Some(wall) => walls::report_and_slide(engine, pawn, delta, wall, mode)?,
        None => {}
    }
    // The height of a step is no speed, or the pawn would be thrown upward by it.
    let measured = velocity::measured_velocity(&engine.level, pawn, delta_time)?;
    engine.level.set(pawn, Velocity(measured - Vec3::Z * (stepped / delta_time)));
    Some(())
}

/// Makes the rest of a blocked move from a step higher, and comes down again. Returns the height gained.
fn glide_over_step(engine: &mut Engine, pawn: Obj, mode: Physics, delta: Vec3, wall: &Hit) -> Option<f32> {
    let shift = |engine: &mut Engine, height: f32| {
        let before = engine.level.location(pawn).z;
        actions::move_by(engine, pawn, Vec3::Z * height);
        continues(&engine.level, pawn, mode).map(|()| engine.level.location(pawn).z - before)
    };
    let (risen, rest) =
        (shift(engine, engine.level.read(pawn, pawn::MAX_STEP_HEIGHT))?, delta * (1.0 - wall.time));
    let blocked = actions::move_by(engine, pawn, rest);
    continues(&engine.level, pawn, mode)?;
    if let Some(wall) = blocked {
        walls::report_and_slide(engine, pawn, rest, wall, mode)?;
    }
    Some(risen + shift(engine, -risen)?)
}
