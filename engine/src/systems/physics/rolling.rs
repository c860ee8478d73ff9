//! `PHYS_Rolling`: an actor that follows the floor until friction stops it. Retail's `AActor::physRolling`.
//!
//! The sub-steps and the floor probe are retail's. The rest is from a port.

use glam::Vec3;
use wandwork_package::portable::Float;
use wandwork_script::Obj;

use super::{Interrupted, TimeLeft, check_mode, ledges, velocity, walking, walls};
use crate::actions::{self, slide};
use crate::components::{Acceleration, Physics, Velocity};
use crate::engine::Engine;
use crate::level::variables::zone;
use crate::level::{Hit, Layers, LevelState, Sweep};
use crate::math::{horizontal, safe_normal};

/// The longest sub-step, in seconds. (Retail)
const MAX_SUB_STEP: f32 = 0.1;
/// A rolling actor looks this many units down for the floor. (Retail)
const FLOOR_PROBE_DEPTH: f32 = 16.0;

/// Rolls an actor for the time left, and hands the rest to falling if the floor ends.
///
/// Raises the events of a move, `HitWall`, and the events of [`actions::set_base`] and [`ledges::start_falling`].
pub(super) fn phys_rolling(engine: &mut Engine, actor: Obj, mut time: TimeLeft) -> Result<(), Interrupted> {
    let (level, delta_time) = (&mut engine.level, time.seconds);
    velocity::set_old_location(level, actor);
    let zone = level.zone(actor);
    let velocity = rolling_velocity(level, actor, zone, delta_time);
    level.set(actor, Velocity(velocity));
    while let Some(sub_step) = time.next_sub_step(MAX_SUB_STEP) {
        let delta = (velocity
            + velocity::scaled_zone_velocity(
                &engine.level.surroundings(),
                zone,
                engine.level.is_player(actor),
                delta_time,
            ))
            * sub_step;
        if let Some(hit) = actions::move_by(engine, actor, delta) {
            if !hit.is_walkable() {
                walls::process_hit_wall(engine, actor, &hit);
            }
            check_mode(&engine.level, actor, Physics::ROLLING)?;
            actions::move_by(engine, actor, slide(delta, &hit));
        }
        check_mode(&engine.level, actor, Physics::ROLLING)?;

        let down = Vec3::NEG_Z * FLOOR_PROBE_DEPTH;
        let probe = Sweep::of(engine.level.probe_box(actor), down);
        let Some(floor) = engine.level.first_hit(actor, probe, Layers::SOLIDS).filter(Hit::is_walkable)
        else {
            return ledges::start_falling(engine, actor, Physics::ROLLING, time);
        };
        actions::move_by(engine, actor, down);
        actions::set_base(engine, actor, floor.actor);
        check_mode(&engine.level, actor, Physics::ROLLING)?;
        walking::slip_down_slope(engine, actor, floor.normal, sub_step);
    }
    if let Some(measured) = velocity::measured_velocity(&engine.level, actor, delta_time) {
        engine.level.set(actor, Velocity(horizontal(measured)));
    }
    Ok(())
}

/// The velocity once ground friction has swung it toward `Acceleration`, and fluid friction has slowed it.
fn rolling_velocity(level: &LevelState, actor: Obj, zone: Obj, delta_time: f32) -> Vec3 {
    let Acceleration(acceleration) = level.get(actor);
    let mut velocity = level.velocity(actor);
    let grip = (level.read(zone, zone::ZONE_GROUND_FRICTION) * delta_time).at_most(1.0);
    velocity -= (safe_normal(velocity) - safe_normal(acceleration)) * (velocity.length() * grip);
    velocity * (1.0 - level.read(zone, zone::ZONE_FLUID_FRICTION) * delta_time) + acceleration * delta_time
}
