//! `PHYS_Rolling`.

use glam::Vec3;
use wandwork_script::Obj;

use super::{TimeLeft, continues, ledges, velocity, walking, walls};
use crate::actions::{self, slide};
use crate::components::{Acceleration, Physics, Velocity};
use crate::engine::Engine;
use crate::level::variables::zone;
use crate::level::{Hit, Layers, Sweep};
use crate::math::{flat, unit};

/// How far below itself a rolling actor looks for the floor.
const ROLLING_REACH: f32 = 16.0;

pub(super) fn phys_rolling(engine: &mut Engine, thing: Obj, mut time: TimeLeft) -> Option<()> {
    velocity::set_old_location(&mut engine.level, thing);
    let (zone, delta_time, Acceleration(push)) =
        (engine.level.zone(thing), time.seconds, engine.level.get(thing));
    let mut velocity = engine.level.velocity(thing);
    velocity -= (unit(velocity) - unit(push))
        * (velocity.length() * (engine.level.read(zone, zone::GROUND_FRICTION) * delta_time).min(1.0));
    velocity =
        velocity * (1.0 - engine.level.read(zone, zone::FLUID_FRICTION) * delta_time) + push * delta_time;
    engine.level.set(thing, Velocity(velocity));
    while let Some(slice) = time.slice(0.1) {
        let delta = (velocity + velocity::zone_drift(&engine.level, thing, zone, delta_time)) * slice;
        if let Some(wall) = actions::move_by(engine, thing, delta) {
            if !wall.is_walkable() {
                walls::process_hit_wall(engine, thing, &wall);
            }
            continues(&engine.level, thing, Physics::ROLLING)?;
            actions::move_by(engine, thing, slide(delta, &wall));
        }
        continues(&engine.level, thing, Physics::ROLLING)?;
        let down = Vec3::NEG_Z * ROLLING_REACH;
        let floor =
            engine.level.first_hit(thing, Sweep::of(engine.level.probe_box(thing), down), Layers::SOLIDS);
        let Some(floor) = floor.filter(Hit::is_walkable) else {
            return ledges::start_falling(engine, thing, Physics::ROLLING, time);
        };
        actions::move_by(engine, thing, down);
        actions::set_base(engine, thing, floor.actor);
        continues(&engine.level, thing, Physics::ROLLING)?;
        walking::slip(engine, thing, floor.normal, slice);
    }
    let measured = velocity::measured_velocity(&engine.level, thing, delta_time)?;
    engine.level.set(thing, Velocity(flat(measured)));
    Some(())
}
