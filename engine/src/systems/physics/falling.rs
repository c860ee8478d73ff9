//! `PHYS_Falling`, which is also how a pawn jumps, and landing. Retail's `AActor::physFalling` and `processLanded`.
//!
//! Each sub-step moves by its mean velocity, and the velocity at its end is worked out from that. So free flight is
//! an exact parabola at any tick rate.

use glam::Vec3;
use wandwork_package::portable::Float;
use wandwork_script::Obj;

use super::{
    Interrupted, MAX_BOUNCES, TimeLeft, check_mode, is_in_mode, is_outside_world, mounting, move_in_mode,
    velocity, walking, walls,
};
use crate::actions::{self, slide, two_wall_adjust};
use crate::components::{Acceleration, BodyRegions, Gait, Kind, Physics, Velocity};
use crate::engine::Engine;
use crate::level::variables::{actor, decoration, pawn, zone};
use crate::level::{Hit, Layers, LevelState, Sweep, events};
use crate::math::{MOVE_EPSILON, clamp_length, horizontal, is_nearly_zero, safe_normal};

/// The longest sub-step, in seconds. (Retail)
const MAX_SUB_STEP: f32 = 0.1;
/// A sub-step is cut at the top of the arc only if both parts last this many seconds. (Our choice)
const MIN_APEX_SUB_STEP: f32 = 0.001;
/// A falling player ignores a `ZoneVelocity` of up to this many units a second. (Retail)
const PLAYER_IGNORED_ZONE_SPEED: f32 = 200.0;
/// The share of gravity that a decoration with `bBobbing` feels. (Retail)
const BOBBING_GRAVITY_SCALE: f32 = 0.5;

/// An `AirControl` over this counts as [`AIR_CONTROL_NEAR_WALL`] when the pawn is about to hit something. (Retail)
const STRONG_AIR_CONTROL: f32 = 0.15;
const AIR_CONTROL_NEAR_WALL: f32 = 0.05;
/// Air control can bring a pawn up to this many units a second at once, which gets it off a dead stop. (Retail)
const MIN_AIR_SPEED: f32 = 10.0;

/// A pawn that lands walks for the rest of the tick if over this many seconds are left. (Our choice)
const MIN_TIME_TO_WALK: f32 = 0.0001;
/// A zone with `bBounceVelocity` adds this many units a second upward to what it throws. (Inferred)
const ZONE_BOUNCE_SPEED: f32 = 80.0;
/// A decoration rolls off an edge at most this many times in a row. (Retail)
const MAX_ROLLS: i32 = 5;
/// A decoration looks for support as far below its bottom as its radius plus this many units. (Inferred)
const SUPPORT_PROBE_MARGIN: f32 = 8.0;
/// A decoration rolls off at this many times its speed of fall. (Inferred)
const ROLL_SPEED_SCALE: f32 = 2.0;
/// That speed of fall counts as at least this many units a second, and at most this plus the radius. (Inferred)
const MIN_ROLL_FALL_SPEED: f32 = 30.0;

/// Raises `FellOutOfWorld` for an actor outside the world, and otherwise the events of [`fall`].
pub(super) fn phys_falling(engine: &mut Engine, actor: Obj, time: TimeLeft) -> Result<(), Interrupted> {
    if is_outside_world(&engine.level, actor) {
        engine.call_event(actor, events::FELL_OUT_OF_WORLD, ());
        return Ok(());
    }
    fall(engine, actor, time)
}

/// Falls for the time left, or until the actor lands.
///
/// Raises the events of a move, `HitWall`, `Mount`, and the events of [`process_landed`].
pub(super) fn fall(engine: &mut Engine, actor: Obj, mut time: TimeLeft) -> Result<(), Interrupted> {
    let own_acceleration = air_acceleration(&engine.level, actor, time.seconds);
    let mut was_cut_at_apex = false;
    let mut bounces_left = MAX_BOUNCES;
    while let Some(mut sub_step) = time.next_sub_step(MAX_SUB_STEP) {
        let level = &mut engine.level;
        velocity::set_old_location(level, actor);
        let (zone, old_velocity) = (level.zone(actor), level.velocity(actor));
        let acceleration = own_acceleration + gravity_on(level, actor, zone);

        // A move is straight, so a sub-step that spanned the top of the arc would cut the top off.
        let time_to_apex = -old_velocity.z / acceleration.z;
        if !was_cut_at_apex
            && old_velocity.z > 0.0
            && (MIN_APEX_SUB_STEP..sub_step - MIN_APEX_SUB_STEP).contains(&time_to_apex)
        {
            time.give_back(sub_step - time_to_apex);
            sub_step = time_to_apex;
            was_cut_at_apex = true;
        }

        let mean = mean_velocity(level, actor, zone, old_velocity, acceleration, sub_step);
        level.set(actor, Velocity(mean));
        let delta = (mean
            + velocity::zone_velocity(
                &level.surroundings(),
                zone,
                level.is_player(actor),
                PLAYER_IGNORED_ZONE_SPEED,
            ))
            * sub_step;
        let blocked = move_in_mode(engine, actor, delta, Physics::FALLING)?;

        if engine.level.read(actor, actor::BOUNCE) {
            // Script sets the velocity of the bounce in `HitWall`, and the next sub-step moves by that.
            if let Some(hit) = blocked {
                engine.call_event(actor, events::HIT_WALL, (hit.normal, hit.actor));
                check_mode(&engine.level, actor, Physics::FALLING)?;
                if bounces_left > 0 {
                    bounces_left -= 1;
                    time.give_back(sub_step * (1.0 - hit.time));
                }
            }
            continue;
        }
        if let Some(hit) = blocked {
            if hit.is_walkable() {
                time.give_back(sub_step * (1.0 - hit.time));
                return process_landed(engine, actor, &hit, time);
            }
            if let Some(floor) = slide_down_wall(engine, actor, delta, hit)? {
                return process_landed(engine, actor, &floor, time);
            }
        }

        let level = &mut engine.level;
        if let Some(measured) = velocity::measured_velocity(level, actor, sub_step) {
            let new_velocity = if blocked.is_some() {
                let measured = measured
                    - velocity::zone_velocity(
                        &level.surroundings(),
                        zone,
                        level.is_player(actor),
                        PLAYER_IGNORED_ZONE_SPEED,
                    );
                measured.with_z(final_velocity(old_velocity, measured).z)
            } else {
                // The mean of a free move is known exactly, and measuring it would only add rounding.
                final_velocity(old_velocity, mean)
            };
            level.set(
                actor,
                Velocity(clamp_length(new_velocity, level.read(zone, zone::ZONE_TERMINAL_VELOCITY))),
            );
        }
    }
    Ok(())
}

/// The velocity at the end of a sub-step, from the velocity at its start and its mean.
///
/// A fall that was slowed keeps the mean, since extrapolating could send the actor upward.
fn final_velocity(old_velocity: Vec3, mean: Vec3) -> Vec3 {
    let was_slowed = old_velocity.z < 0.0 && mean.z >= old_velocity.z;
    if was_slowed { mean } else { 2.0 * mean - old_velocity }
}

/// The part of `Acceleration` that acts in the air. A pawn's is horizontal, and limited by `AirControl`.
fn air_acceleration(level: &LevelState, actor: Obj, delta_time: f32) -> Vec3 {
    let Acceleration(wanted) = level.get(actor);
    if !level.is(actor, Kind::PAWN) || wanted == Vec3::ZERO {
        return wanted;
    }
    let wanted = horizontal(wanted);
    let accel_rate = level.get::<Gait>(actor).accel_rate;
    let mut air_control = level.read(actor, pawn::AIR_CONTROL);
    if air_control > STRONG_AIR_CONTROL {
        let next_move =
            horizontal(level.velocity(actor) + safe_normal(wanted) * (air_control * accel_rate)) * delta_time;
        if level.first_hit(actor, Sweep::of(level.probe_box(actor), next_move), Layers::SCENERY).is_some() {
            air_control = AIR_CONTROL_NEAR_WALL;
        }
    }
    let shortfall = (MIN_AIR_SPEED - horizontal(level.velocity(actor)).length()).at_least(0.0);
    let boost = if delta_time > 0.0 { shortfall / delta_time } else { 0.0 };
    clamp_length(wanted, air_control * accel_rate + boost)
}

/// The zone's gravity, less what buoyancy or bobbing takes away.
fn gravity_on(level: &LevelState, actor: Obj, zone: Obj) -> Vec3 {
    let scale = if level.read(zone, zone::WATER_ZONE) {
        velocity::gravity_scale_in_water(level, actor)
    } else if level.is(actor, Kind::DECORATION) && level.read(actor, decoration::BOBBING) {
        BOBBING_GRAVITY_SCALE
    } else {
        1.0
    };
    level.read(zone, zone::ZONE_GRAVITY) * scale
}

/// The mean velocity over a sub-step. Water drags on an actor in it, and on a descending player whose feet are in it.
fn mean_velocity(
    level: &LevelState,
    actor: Obj,
    zone: Obj,
    old_velocity: Vec3,
    acceleration: Vec3,
    sub_step: f32,
) -> Vec3 {
    let feet_count = old_velocity.z < 0.0 && level.is_player(actor) && !level.read(zone, zone::WATER_ZONE);
    let drag_zone = if feet_count { level.get::<BodyRegions>(actor).foot.zone } else { zone };
    let friction =
        level.read(drag_zone, zone::WATER_ZONE).then(|| level.read(drag_zone, zone::ZONE_FLUID_FRICTION));
    let drag = friction.map_or(0.0, |friction| friction * sub_step);
    let mean = old_velocity * (1.0 - drag) + acceleration * (sub_step / 2.0);
    let speed = horizontal(old_velocity).length();
    // At full speed, air control may turn a pawn but not make it faster.
    if level.is(actor, Kind::PAWN) && speed >= level.get::<Gait>(actor).ground_speed {
        return clamp_length(horizontal(mean), speed).with_z(mean.z);
    }
    mean
}

/// Spends the rest of `delta` along a wall that is too steep to land on, and then along a second one. Returns the
/// surface to land on, if the slide ends on a floor or wedged between the two walls.
///
/// Raises `Mount`, `HitWall` before each slide, and the events of a move.
fn slide_down_wall(
    engine: &mut Engine,
    actor: Obj,
    delta: Vec3,
    wall: Hit,
) -> Result<Option<Hit>, Interrupted> {
    // The fall goes on after `Mount`, because HP1's hero keeps falling until he hangs low enough to climb.
    mounting::try_mount(engine, actor, &wall);
    check_mode(&engine.level, actor, Physics::FALLING)?;

    walls::process_hit_wall(engine, actor, &wall);
    check_mode(&engine.level, actor, Physics::FALLING)?;
    let along_wall = slide(delta, &wall);
    let Some(second) = move_in_mode(engine, actor, along_wall, Physics::FALLING)? else { return Ok(None) };
    if second.is_walkable() {
        return Ok(Some(second));
    }

    walls::process_hit_wall(engine, actor, &second);
    check_mode(&engine.level, actor, Physics::FALLING)?;
    let along_both = two_wall_adjust(safe_normal(delta), along_wall, wall.normal, &second);
    let third = move_in_mode(engine, actor, along_both, Physics::FALLING)?;
    if let Some(floor) = third.filter(Hit::is_walkable) {
        return Ok(Some(floor));
    }

    // An actor that can get no further down a V of two slopes lands there, or it would fall for ever.
    let is_stuck = along_both.z > -MOVE_EPSILON
        || is_nearly_zero(along_both)
        || third.is_some_and(|hit| hit.time == 0.0);
    let is_in_ditch = wall.normal.z + second.normal.z > 0.0 && wall.normal.dot(second.normal) < 0.0;
    Ok((delta.z < 0.0 && is_stuck && is_in_ditch).then_some(second))
}

/// Ends a fall on `floor`. A pawn walks for the time left, and any other actor comes to rest.
///
/// Raises `Landed`, the events of [`actions::set_physics`], and those of [`walking::phys_walking`]. An actor that a
/// zone throws up again, or a decoration that rolls off an edge, gets no event and goes on falling in the next tick.
fn process_landed(engine: &mut Engine, actor: Obj, floor: &Hit, time: TimeLeft) -> Result<(), Interrupted> {
    let level = &mut engine.level;
    let (is_pawn, zone) = (level.is(actor, Kind::PAWN), level.zone(actor));
    let zone_velocity = level.read(zone, zone::ZONE_VELOCITY);
    if !is_pawn && level.read(zone, zone::BOUNCE_VELOCITY) && zone_velocity != Vec3::ZERO {
        level.set(actor, Velocity(zone_velocity + Vec3::Z * ZONE_BOUNCE_SPEED));
        return Ok(());
    }
    if level.is(actor, Kind::DECORATION) && roll_off_edge(level, actor) {
        return Ok(());
    }
    engine.call_event(actor, events::LANDED, (floor.normal,));
    if is_in_mode(&engine.level, actor, Physics::FALLING) {
        let mode = if is_pawn { Physics::WALKING } else { Physics::NONE };
        actions::set_physics(engine, actor, mode, Some(floor.actor));
    }
    if is_pawn && is_in_mode(&engine.level, actor, Physics::WALKING) && time.seconds > MIN_TIME_TO_WALK {
        walking::phys_walking(engine, actor, time)?;
    }
    Ok(())
}

/// Sends a decoration with nothing under its centre toward its unsupported corners. Returns whether it did.
fn roll_off_edge(level: &mut LevelState, decoration: Obj) -> bool {
    let own = level.probe_box(decoration);
    let landings = level.read(decoration, decoration::NUM_LANDINGS);
    let is_unsupported = |offset: Vec3| {
        let start = own.centre + offset;
        let end = start - Vec3::Z * (own.extent.z + own.extent.x + SUPPORT_PROBE_MARGIN);
        level.first_hit(decoration, Sweep::line(start, end), Layers::SOLIDS).is_none()
    };
    let mut direction = Vec3::ZERO;
    if landings < MAX_ROLLS && is_unsupported(Vec3::ZERO) {
        let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]
            .map(|[x, y]| Vec3::new(x, y, 0.0) * own.extent);
        direction = corners.into_iter().filter(|&corner| is_unsupported(corner)).sum();
    }
    let rolls = direction != Vec3::ZERO;
    level.write(decoration, decoration::NUM_LANDINGS, if rolls { landings + 1 } else { 0 });
    if rolls {
        let fall_speed = (-level.velocity(decoration).z)
            .clamp(MIN_ROLL_FALL_SPEED, own.extent.x.at_least(0.0) + MIN_ROLL_FALL_SPEED);
        level.set(decoration, Velocity(safe_normal(direction) * (ROLL_SPEED_SCALE * fall_speed)));
    }
    rolls
}
