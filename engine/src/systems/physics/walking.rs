//! `PHYS_Walking`: moving along the floor, stepping up, and keeping to the floor. Retail's `APawn::physWalking`.
//!
//! A walker always moves horizontally. It climbs stairs and slopes alike by being blocked and then stepping up, and
//! it descends by the floor check that ends each sub-step.

use std::ops::RangeInclusive;

use glam::Vec3;
use wandwork_package::portable::Float;
use wandwork_script::Obj;

use super::ledges::{self, MayFallOnce};
use super::steps::step_up;
use super::velocity::{self, Friction, MoveLimits};
use super::walls::InLevel;
use super::{Interrupted, TimeLeft, check_mode, is_outside_world, move_in_mode};
use crate::actions::{self};
use crate::components::{Acceleration, Base, Gait, Physics, Velocity};
use crate::engine::Engine;
use crate::level::variables::zone;
use crate::level::{Hit, Layers, Surroundings, Sweep, events};
use crate::math::{horizontal, is_nearly_zero};

/// The longest sub-step, in seconds. (Retail)
const MAX_SUB_STEP: f32 = 0.05;
/// A pawn that is not a player takes a tick as one sub-step if it goes no further than this many units. (Inferred)
const MAX_UNDIVIDED_DISTANCE: f32 = 20.0;
/// The share of `GroundSpeed` and `AccelRate` that a player has with `bIsWalking`. (Retail)
const IS_WALKING_SCALE: f32 = 0.3;

/// The floor probe reaches this many units further down than `MaxStepHeight`. (Retail)
pub(super) const FLOOR_PROBE_MARGIN: f32 = 2.0;
/// A walker is left at its height while the floor probe measures a gap in this range, in units. (Retail)
pub(super) const FLOOR_BAND: RangeInclusive<f32> = 1.9..=2.4;
/// A walker that is too low is lifted to this gap, in units. (Retail)
const FLOOR_GAP: f32 = 2.1;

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
    let pace = Pace { velocity: level.get(pawn), acceleration: level.get(pawn) };
    let (pace, velocity) =
        pace.advance(&level.surroundings(), level.zone(pawn), &level.get(pawn), is_player, delta_time);
    level.set(pawn, pace.acceleration);
    level.set(pawn, pace.velocity);
    level.focus_on_walker(pawn, velocity, delta_time);

    let longest =
        if is_player || is_divided(velocity.length() * delta_time) { MAX_SUB_STEP } else { f32::MAX };
    let mut may_fall = MayFallOnce::default();
    while let Some(sub_step) = time.next_sub_step(longest) {
        let mut delta = velocity * sub_step;
        if !is_nearly_zero(delta) {
            delta = ledges::avoid_ledge(engine, pawn, delta, &mut may_fall)?;
        }
        if is_nearly_zero(delta) {
            time.seconds = 0.0;
        } else if let Some(wall) = actions::move_by(engine, pawn, delta) {
            check_mode(&engine.level, pawn, Physics::WALKING)?;
            step_up(&mut InLevel { engine, actor: pawn, mode: Physics::WALKING }, delta, wall)?;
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

/// A walker's own `Velocity` and `Acceleration`.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub(super) velocity: Velocity,
    pub(super) acceleration: Acceleration,
}

impl Pace {
    /// Returns the pace after a tick in `zone`, and the horizontal velocity of that tick's moves, with the zone's added.
    #[inline(always)]
    pub(super) fn advance(
        self,
        around: &Surroundings,
        zone: Obj,
        gait: &Gait,
        is_player: bool,
        delta_time: f32,
    ) -> (Self, Vec3) {
        let scale = if is_player && gait.is_walking { IS_WALKING_SCALE } else { 1.0 };
        let limits = MoveLimits {
            max_speed: scale * gait.ground_speed * velocity::desired_speed(gait, is_player),
            max_acceleration: scale * gait.accel_rate,
            friction: Friction::Ground(around.read(zone, zone::ZONE_GROUND_FRICTION)),
        };
        let (velocity, acceleration) = velocity::accelerate(
            self.velocity,
            self.acceleration,
            limits,
            Vec3::new(1.0, 1.0, 0.0),
            delta_time,
        );
        let drift = velocity::scaled_zone_velocity(around, zone, is_player, delta_time);
        (Self { velocity, acceleration }, horizontal(velocity.0 + drift))
    }
}

/// Whether a pawn that is not a player takes a tick in sub-steps, if it goes this many units in it.
#[inline]
pub(super) fn is_divided(distance: f32) -> bool {
    distance > MAX_UNDIVIDED_DISTANCE
}

/// How many units below the pawn its floor is looked for.
#[inline]
pub(super) fn floor_probe_depth(gait: &Gait) -> f32 {
    gait.max_step_height + FLOOR_PROBE_MARGIN
}

/// Keeps a walker just above its floor and based on it. Returns false if there is no walkable floor within a step.
///
/// A pawn that a map has sunk in the floor is lifted a little in each tick, which maps rely on. Raises the events of
/// a move and of [`actions::set_base`].
fn keep_to_floor(engine: &mut Engine, pawn: Obj, sub_step: f32) -> Result<bool, Interrupted> {
    let level = &engine.level;
    let depth = floor_probe_depth(&level.get(pawn));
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
            * (sub_step * sub_step / (2.0 * friction.at_least(MIN_SLIP_FRICTION)));
        actions::move_by(engine, actor, fall - normal * fall.dot(normal));
    }
}
