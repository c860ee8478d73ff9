//! `PHYS_Walking`: moving along the floor, stepping up, and keeping to the floor. Retail's `APawn::physWalking`.
//!
//! A walker always moves horizontally. It climbs stairs and slopes alike by being blocked and then stepping up, and
//! it descends by the floor check that ends each sub-step.

use std::ops::RangeInclusive;

use glam::Vec3;
use wandwork_script::Obj;

use super::ledges::{self, MayFallOnce};
use super::velocity::{self, Friction, MoveLimits};
use super::{Interrupted, TimeLeft, check_mode, is_outside_world, mounting, move_in_mode, walls};
use crate::actions::{self, slide};
use crate::components::{Base, Kind, OldLocation, Physics, Velocity};
use crate::engine::Engine;
use crate::level::variables::{actor, decoration, pawn, zone};
use crate::level::{Hit, Layers, LevelState, Sweep, events};
use crate::math::{horizontal, is_nearly_zero, safe_normal};

/// The longest sub-step, in seconds. (Retail)
const MAX_SUB_STEP: f32 = 0.05;
/// A pawn that is not a player takes a tick as one sub-step if it goes no further than this many units. (Inferred)
const MAX_UNDIVIDED_DISTANCE: f32 = 20.0;
/// The share of `GroundSpeed` and `AccelRate` that a player has with `bIsWalking`. (Retail)
const IS_WALKING_SCALE: f32 = 0.3;

/// The floor probe reaches this many units further down than `MaxStepHeight`. (Retail)
pub(super) const FLOOR_PROBE_MARGIN: f32 = 2.0;
/// A walker is left at its height while the floor probe measures a gap in this range, in units. (Retail)
const FLOOR_BAND: RangeInclusive<f32> = 1.9..=2.4;
/// A walker that is too low is lifted to this gap, in units. (Retail)
const FLOOR_GAP: f32 = 2.1;

/// One blocked move climbs at most this many steps. (Our choice)
const MAX_STEPS_UP: u32 = 4;
/// A raised move that meets another riser steps up again if its hit time × its length² is over this, in units².
/// (Retail)
const MIN_STEP_PROGRESS: f32 = 144.0;
/// A step that comes down on a normal whose Z is below this slides off that surface. (Inferred)
const MIN_STEP_NORMAL_Z: f32 = 0.5;
/// A player pushes a decoration if the cosine between its move and the hit's normal is below this. (Port)
const HEAD_ON_COSINE: f32 = -0.9;

/// A slope is slippery if its normal's Z × `ZoneGroundFriction` is below this. (Retail)
const MIN_GRIP: f32 = 3.3;
/// The slip down a slope is worked out with at least this `ZoneGroundFriction`. (Inferred)
const MIN_SLIP_FRICTION: f32 = 0.5;

/// Walks a pawn for the time left, and hands the rest to falling if the floor ends.
///
/// Raises `FellOutOfWorld`, the events of a move, `BaseChange`, `HitWall`, `Mount`, and the events of [`ledges`].
pub(super) fn phys_walking(engine: &mut Engine, pawn: Obj, mut time: TimeLeft) -> Result<(), Interrupted> {
    if is_outside_world(&engine.level, pawn) {
        engine.call_event(pawn, events::FELL_OUT_OF_WORLD, ());
        return Ok(());
    }
    let (level, delta_time) = (&mut engine.level, time.seconds);
    velocity::set_old_location(level, pawn);
    let is_player = level.is_player(pawn);
    let velocity = walking_velocity(level, pawn, is_player, delta_time);
    level.focus_on_walker(pawn, velocity, delta_time, 0.0);

    let is_divided = is_player || velocity.length() * delta_time > MAX_UNDIVIDED_DISTANCE;
    let longest = if is_divided { MAX_SUB_STEP } else { f32::MAX };
    let mut may_fall = MayFallOnce::default();
    while let Some(sub_step) = time.next_sub_step(longest) {
        let mut delta = velocity * sub_step;
        if !is_nearly_zero(delta) {
            delta = ledges::avoid_ledge(engine, pawn, delta, &mut may_fall)?;
        }
        if is_nearly_zero(delta) {
            time.seconds = 0.0;
        } else if let Some(wall) = actions::move_by(engine, pawn, delta) {
            let level = &mut engine.level;
            check_mode(level, pawn, Physics::WALKING)?;
            level.focus_on_walker(pawn, velocity, delta_time, level.read(pawn, pawn::MAX_STEP_HEIGHT));
            step_up(engine, pawn, delta * (1.0 - wall.time), wall, MAX_STEPS_UP)?;
        }
        check_mode(&engine.level, pawn, Physics::WALKING)?;
        // Even an idle pawn checks its floor, so that it falls when the floor is taken away.
        if !keep_to_floor(engine, pawn, sub_step)? {
            return ledges::leave_ledge(engine, pawn, delta, time, may_fall);
        }
    }
    if let Some(measured) = velocity::measured_velocity(&engine.level, pawn, delta_time) {
        engine.level.set(pawn, Velocity(horizontal(measured)));
    }
    Ok(())
}

/// Updates the pawn's `Velocity`, and returns the horizontal velocity of this tick's moves, with the zone's added.
#[inline(always)]
fn walking_velocity(level: &mut LevelState, pawn: Obj, is_player: bool, delta_time: f32) -> Vec3 {
    let zone = level.zone(pawn);
    let scale = if is_player && level.read(pawn, pawn::IS_WALKING) { IS_WALKING_SCALE } else { 1.0 };
    let limits = MoveLimits {
        max_speed: scale * level.read(pawn, pawn::GROUND_SPEED),
        max_acceleration: scale * level.read(pawn, pawn::ACCEL_RATE),
        friction: Friction::Ground(level.read(zone, zone::ZONE_GROUND_FRICTION)),
    };
    let own = velocity::calc_velocity(level, pawn, limits, Vec3::new(1.0, 1.0, 0.0), delta_time);
    horizontal(own + velocity::scaled_zone_velocity(level, pawn, zone, delta_time))
}

/// Finishes a move that `wall` has blocked: up by `MaxStepHeight`, on by `delta`, and down again. Retail's
/// `APawn::stepUp`.
///
/// Raises `Mount`, which takes the place of the step and ends this tick's walk, or else the events of a move and
/// `HitWall`.
fn step_up(
    engine: &mut Engine,
    pawn: Obj,
    delta: Vec3,
    wall: Hit,
    steps_left: u32,
) -> Result<(), Interrupted> {
    if mounting::try_mount(engine, pawn, &wall) {
        return Err(Interrupted);
    }
    let up = Vec3::Z * engine.level.read(pawn, pawn::MAX_STEP_HEIGHT);
    move_in_mode(engine, pawn, up, Physics::WALKING)?;
    if let Some(wall) = move_in_mode(engine, pawn, delta, Physics::WALKING)? {
        if is_pushing_decoration(&engine.level, pawn, delta, &wall) {
            share_momentum(&mut engine.level, pawn, wall.actor);
            walls::process_hit_wall(engine, pawn, &wall);
            check_mode(&engine.level, pawn, Physics::WALKING)?;
        } else if wall.is_upright()
            && wall.time * delta.length_squared() > MIN_STEP_PROGRESS
            && steps_left > 1
        {
            step_up(engine, pawn, delta * (1.0 - wall.time), wall, steps_left - 1)?;
        } else {
            walls::slide_along_wall(engine, pawn, delta, wall, Physics::WALKING)?;
        }
    }
    if let Some(floor) = move_in_mode(engine, pawn, -up, Physics::WALKING)?
        && floor.normal.z < MIN_STEP_NORMAL_Z
    {
        move_in_mode(engine, pawn, slide(-up, &floor), Physics::WALKING)?;
    }
    Ok(())
}

/// Whether a player has walked head on into a decoration with `bPushable`.
fn is_pushing_decoration(level: &LevelState, pawn: Obj, delta: Vec3, wall: &Hit) -> bool {
    level.is(wall.actor, Kind::DECORATION)
        && level.read(wall.actor, decoration::PUSHABLE)
        && level.is_player(pawn)
        && wall.normal.dot(safe_normal(delta)) < HEAD_ON_COSINE
}

/// Slows a pawn by the mass of the decoration that it pushes.
fn share_momentum(level: &mut LevelState, pawn: Obj, decoration: Obj) {
    let mass = level.read(pawn, actor::MASS);
    let share = mass / (mass + level.read(decoration, actor::MASS)).max(f32::MIN_POSITIVE);
    level.change(pawn, |Velocity(velocity)| *velocity *= share);
    // `bJustTeleported` keeps the end of the tick from replacing this velocity with the measured one.
    level.change(pawn, |old_location: &mut OldLocation| old_location.just_teleported = true);
}

/// Keeps a walker just above its floor and based on it. Returns false if there is no walkable floor within a step.
///
/// A pawn that a map has sunk in the floor is lifted a little in each tick, which maps rely on. Raises the events of
/// a move and of [`actions::set_base`].
fn keep_to_floor(engine: &mut Engine, pawn: Obj, sub_step: f32) -> Result<bool, Interrupted> {
    let level = &engine.level;
    let depth = level.read(pawn, pawn::MAX_STEP_HEIGHT) + FLOOR_PROBE_MARGIN;
    let probe = Sweep::of(level.probe_box(pawn), Vec3::NEG_Z * depth);
    let Some(floor) = level.first_hit_inline(pawn, probe, Layers::SOLIDS).filter(Hit::is_walkable) else {
        return Ok(false);
    };
    let gap = depth * floor.time;
    if gap > *FLOOR_BAND.end() || floor.actor != level.get::<Base>(pawn).0 {
        let hit = move_in_mode(engine, pawn, Vec3::NEG_Z * depth, Physics::WALKING)?;
        actions::set_base(engine, pawn, hit.unwrap_or(floor).actor);
    } else if gap < *FLOOR_BAND.start() {
        actions::move_by(engine, pawn, Vec3::Z * (FLOOR_GAP - gap));
    } else if floor.normal.z == 1.0 {
        // This is the usual case. No script has run and a level floor has no slip, so the rest is skipped.
        return Ok(true);
    }
    check_mode(&engine.level, pawn, Physics::WALKING)?;
    slip_down_slope(engine, pawn, floor.normal, sub_step);
    check_mode(&engine.level, pawn, Physics::WALKING)?;
    Ok(true)
}

/// Moves an actor down a slope that has too little friction to hold it. Raises the events of a move.
pub(super) fn slip_down_slope(engine: &mut Engine, actor: Obj, normal: Vec3, sub_step: f32) {
    let level = &engine.level;
    let zone = level.zone(actor);
    let friction = level.read(zone, zone::ZONE_GROUND_FRICTION);
    if normal.z < 1.0 && normal.z * friction < MIN_GRIP {
        let fall = level.read(zone, zone::ZONE_GRAVITY)
            * (sub_step * sub_step / (2.0 * friction.max(MIN_SLIP_FRICTION)));
        actions::move_by(engine, actor, fall - normal * fall.dot(normal));
    }
}
