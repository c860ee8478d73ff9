//! Falling and landing. Free flight is an exact parabola.

use glam::Vec3;
use wandwork_script::Obj;

use super::{MOST_BOUNCES, TimeLeft, continues, is_outside_world, mounting, velocity, walking, walls};
use crate::actions::{self, slide, two_wall_adjust};
use crate::components::{Acceleration, Kind, Physics, Velocity};
use crate::engine::Engine;
use crate::level::variables::{actor, decoration, pawn, zone};
use crate::level::{Hit, Layers, LevelState, Sweep, events};
use crate::math::{capped, flat, is_negligible, unit};

const LONGEST_SLICE: f32 = 0.1;
/// Just before a collision, no pawn has more air control than the second of these if it has over the first.
const STRONG_AIR_CONTROL: (f32, f32) = (0.15, 0.05);
/// Air control can always bring a pawn up to this horizontal speed at once, which gets it off a dead stop.
const LEAST_AIR_SPEED: f32 = 10.0;
/// A decoration rolls off an edge at most this often.
const MOST_ROLLS: i32 = 5;

pub(super) fn phys_falling(engine: &mut Engine, faller: Obj, time: TimeLeft) -> Option<()> {
    if is_outside_world(&engine.level, faller) {
        engine.call_event(faller, events::FELL_OUT_OF_WORLD, ());
        return None;
    }
    continue_falling(engine, faller, time)
}

pub(super) fn continue_falling(engine: &mut Engine, faller: Obj, mut time: TimeLeft) -> Option<()> {
    let acceleration = air_acceleration(&engine.level, faller, time.seconds);
    let (mut may_cut, mut bounces_left) = (true, MOST_BOUNCES);
    while let Some(mut slice) = time.slice(LONGEST_SLICE) {
        velocity::set_old_location(&mut engine.level, faller);
        let (zone, before) = (engine.level.zone(faller), engine.level.velocity(faller));
        let pull = acceleration + gravity_on(&engine.level, faller, zone);
        let to_top = -before.z / pull.z;
        if may_cut && before.z > 0.0 && (0.001..slice - 0.001).contains(&to_top) {
            (time, slice, may_cut) = (time.plus(slice - to_top), to_top, false);
        }
        let mean = mean_velocity(&engine.level, faller, zone, before, pull, slice);
        engine.level.set(faller, Velocity(mean));
        let delta = (mean + velocity::zone_velocity(&engine.level, faller, zone, 200.0)) * slice;
        let blocked = actions::move_by(engine, faller, delta);
        continues(&engine.level, faller, Physics::FALLING)?;
        let bounces = engine.level.read(faller, actor::BOUNCES);
        match blocked {
            Some(hit) if bounces => {
                // Script decides the new velocity, and the next slice moves by it.
                engine.call_event(faller, events::HIT_WALL, (hit.normal, hit.actor));
                continues(&engine.level, faller, Physics::FALLING)?;
                if bounces_left > 0 {
                    bounces_left -= 1;
                    time = time.plus(slice * (1.0 - hit.time));
                }
            }
            Some(hit) => {
                if let Some(floor) = strike(engine, faller, delta, hit)? {
                    let unspent = if hit.is_walkable() { slice * (1.0 - hit.time) } else { 0.0 };
                    return process_landed(engine, faller, &floor, time.plus(unspent));
                }
            }
            None => {}
        }
        if !bounces && let Some(measured) = velocity::measured_velocity(&engine.level, faller, slice) {
            // Unhindered, the mean is known exactly, and measuring it would only add rounding.
            let measured = if blocked.is_none() {
                mean
            } else {
                measured - velocity::zone_velocity(&engine.level, faller, zone, 200.0)
            };
            let was_slowed = before.z < 0.0 && measured.z >= before.z;
            let after = if was_slowed { measured } else { 2.0 * measured - before };
            let after = if blocked.is_some() { flat(measured).with_z(after.z) } else { after };
            engine
                .level
                .set(faller, Velocity(capped(after, engine.level.read(zone, zone::TERMINAL_VELOCITY))));
        }
    }
    Some(())
}

fn air_acceleration(level: &LevelState, faller: Obj, delta_time: f32) -> Vec3 {
    let Acceleration(wanted) = level.get(faller);
    if !level.is(faller, Kind::PAWN) || wanted == Vec3::ZERO {
        return wanted;
    }
    let wanted = flat(wanted);
    let (rate, mut control) = (level.read(faller, pawn::ACCEL_RATE), level.read(faller, pawn::AIR_CONTROL));
    if control > STRONG_AIR_CONTROL.0 {
        let next = flat(level.velocity(faller) + unit(wanted) * (control * rate)) * delta_time;
        if level.first_hit(faller, Sweep::of(level.probe_box(faller), next), Layers::SCENERY).is_some() {
            control = STRONG_AIR_CONTROL.1;
        }
    }
    let shortfall = (LEAST_AIR_SPEED - flat(level.velocity(faller)).length()).max(0.0);
    let boost = if delta_time > 0.0 { shortfall / delta_time } else { 0.0 };
    capped(wanted, control * rate + boost)
}

fn gravity_on(level: &LevelState, faller: Obj, zone: Obj) -> Vec3 {
    let share = match level.read(zone, zone::IS_WATER) {
        true => velocity::sinking(level, faller),
        false if level.is(faller, Kind::DECORATION) && level.read(faller, decoration::IS_BOBBING) => 0.5,
        false => 1.0,
    };
    level.read(zone, zone::GRAVITY) * share
}

fn mean_velocity(level: &LevelState, faller: Obj, zone: Obj, before: Vec3, pull: Vec3, slice: f32) -> Vec3 {
    let wades = before.z < 0.0 && level.is_player(faller);
    let water = if wades && !level.read(zone, zone::IS_WATER) {
        level.read(faller, pawn::FOOT_REGION).zone
    } else {
        zone
    };
    let drag =
        if level.read(water, zone::IS_WATER) { level.read(water, zone::FLUID_FRICTION) * slice } else { 0.0 };
    let mean = before * (1.0 - drag) + pull * (slice / 2.0);
    let speed = flat(before).length();
    // At full speed, air control may turn a pawn but not make it faster.
    if level.is(faller, Kind::PAWN) && speed >= level.read(faller, pawn::GROUND_SPEED) {
        return capped(flat(mean), speed).with_z(mean.z);
    }
    mean
}

/// Slides down what a fall has met, and returns the floor if that ends on one.
fn strike(engine: &mut Engine, faller: Obj, delta: Vec3, wall: Hit) -> Option<Option<Hit>> {
    if wall.is_walkable() {
        return Some(Some(wall));
    }
    // HP1's hero answers `Mount` by falling on, until he hangs low enough to climb.
    mounting::mount(engine, faller, &wall);
    continues(&engine.level, faller, Physics::FALLING)?;
    let fall_by = |engine: &mut Engine, wall: &Hit, delta| {
        walls::process_hit_wall(engine, faller, wall);
        continues(&engine.level, faller, Physics::FALLING)?;
        let blocked = actions::move_by(engine, faller, delta);
        continues(&engine.level, faller, Physics::FALLING).map(|()| blocked)
    };
    let sliding = slide(delta, &wall);
    let second = match fall_by(engine, &wall, sliding)? {
        Some(second) if !second.is_walkable() => second,
        floor_or_nothing => return Some(floor_or_nothing),
    };
    let crease = two_wall_adjust(unit(delta), sliding, wall.normal, &second);
    let third = fall_by(engine, &second, crease)?;
    let is_stuck =
        crease.z > -0.0001 || is_negligible(crease) || third.is_some_and(|third| third.time == 0.0);
    let is_wedged = delta.z < 0.0
        && is_stuck
        && wall.normal.z + second.normal.z > 0.0
        && wall.normal.dot(second.normal) < 0.0;
    Some(third.filter(Hit::is_walkable).or(is_wedged.then_some(second)))
}

fn process_landed(engine: &mut Engine, faller: Obj, floor: &Hit, time: TimeLeft) -> Option<()> {
    let (is_pawn, zone) = (engine.level.is(faller, Kind::PAWN), engine.level.zone(faller));
    let current = engine.level.read(zone, zone::VELOCITY);
    if !is_pawn && engine.level.read(zone, zone::BOUNCES) && current != Vec3::ZERO {
        engine.level.set(faller, Velocity(current + Vec3::Z * 80.0));
        return None;
    }
    if engine.level.is(faller, Kind::DECORATION) && roll_off_edge(&mut engine.level, faller) {
        return None;
    }
    engine.call_event(faller, events::LANDED, (floor.normal,));
    if continues(&engine.level, faller, Physics::FALLING).is_some() {
        actions::set_physics(
            engine,
            faller,
            if is_pawn { Physics::WALKING } else { Physics::NONE },
            Some(floor.actor),
        );
    }
    continues(&engine.level, faller, Physics::WALKING).filter(|()| is_pawn && time.seconds > 0.0001)?;
    walking::phys_walking(engine, faller, time)
}

/// A decoration with nothing under its centre tips toward its unsupported corners.
fn roll_off_edge(level: &mut LevelState, decoration: Obj) -> bool {
    let (own, landings) = (level.probe_box(decoration), level.read(decoration, decoration::LANDINGS));
    let is_unsupported = |offset: Vec3| {
        let line = Sweep::line(
            own.centre + offset,
            own.centre + offset - Vec3::Z * (own.extent.z + own.extent.x + 8.0),
        );
        level.first_hit(decoration, line, Layers::SOLIDS).is_none()
    };
    let corners =
        [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|[x, y]| Vec3::new(x, y, 0.0) * own.extent);
    let tips = landings < MOST_ROLLS && is_unsupported(Vec3::ZERO);
    let toward: Vec3 = corners.into_iter().filter(|&corner| tips && is_unsupported(corner)).sum();
    let rolls = toward != Vec3::ZERO;
    level.write(decoration, decoration::LANDINGS, if rolls { landings + 1 } else { 0 });
    if rolls {
        let speed = 2.0 * (-level.velocity(decoration).z).clamp(30.0, own.extent.x.max(0.0) + 30.0);
        level.set(decoration, Velocity(unit(toward) * speed));
    }
    rolls
}
