//! Whether a pawn can get somewhere directly, and how it gets past what is in the way. Retail's
//! `APawn::actorReachable`, `pointReachable` and `pickWallAdjust`, and two smaller natives, mostly as ports have them.
//!
//! The answers come from test moves, which move nothing and raise no event.

use glam::Vec3;
use wandwork_package::portable::Float;
use wandwork_script::Obj;

use crate::actions::{self, slide};
use crate::components::{BodyRegions, Collision, Gait, Kind, Physics, Steering, Velocity};
use crate::engine::Engine;
use crate::level::variables::{pawn, zone};
use crate::level::{Aabb, Layers, LevelState, Sweep};
use crate::math::{horizontal, safe_normal};

/// Only a pawn is reachable from more than this many units away. (Port)
pub(super) const MAX_REACH_DISTANCE: f32 = 1000.0;
/// A test of reach tries this many times to get past a wall. (Port)
const MAX_ATTEMPTS: usize = 5;
/// A test succeeds within this many units of its goal, and gives up on an attempt that gains less. (Port)
const REACH_TOLERANCE: f32 = 1.0;

/// A jump is planned with at least this much gravity, in units a second², and lasts at least this many seconds. Both
/// keep a division finite. (Our choice)
const MIN_GRAVITY: f32 = 1.0;
const MIN_JUMP_SECONDS: f32 = 0.001;
/// `PickWallAdjust` steps aside by this many times the pawn's width. (Our choice)
const SIDESTEP_WIDTHS: f32 = 1.25;

/// `FindStairRotation` leaves the pitch alone in a tick of over this many seconds. (Port)
const MAX_STAIR_DELTA_TIME: f32 = 0.33;
/// The floor ahead is a stair if it is more than this many units higher or lower. (Port)
const MIN_STAIR_HEIGHT: f32 = 6.0;
/// The view's pitch on stairs that go up, and on stairs that go down. (Port)
const STAIRS_UP_PITCH: f32 = 5400.0;
const STAIRS_DOWN_PITCH: f32 = -5000.0;
/// The pitch closes this many times its gap in a second. (Port)
const STAIR_EASING_RATE: f32 = 8.0;
/// Within this gap the pitch turns at a steady rate instead, in units of pitch a second. (Port)
const STAIR_STEADY_GAP: f32 = 1000.0;
const STAIR_STEADY_RATE: f32 = 8000.0;

/// Script's `actorReachable`.
pub(crate) fn actor_reachable(level: &LevelState, pawn: Obj, goal: Obj) -> bool {
    let is_in_range = level.is(goal, Kind::PAWN)
        || level.location(goal).distance(level.location(pawn)) <= MAX_REACH_DISTANCE;
    level.is_actor(goal) && is_in_range && is_reachable(level, pawn, level.location(goal), goal)
}

/// Script's `pointReachable`.
pub(crate) fn point_reachable(level: &LevelState, pawn: Obj, goal: Vec3) -> bool {
    goal.distance(level.location(pawn)) <= MAX_REACH_DISTANCE && is_reachable(level, pawn, goal, Obj::NONE)
}

/// Heads for `goal` by test moves, stepping up and sliding along walls. Running into `goal_actor` counts as arriving.
fn is_reachable(level: &LevelState, pawn: Obj, goal: Vec3, goal_actor: Obj) -> bool {
    if !may_enter_zone(level, pawn, level.region_at(goal).zone) {
        return false;
    }
    let walks = !matches!(level.get(pawn), Physics::FLYING | Physics::SWIMMING);
    let up = Vec3::Z * if walks { level.get::<Gait>(pawn).max_step_height } else { 0.0 };
    let to_goal = |location: Vec3| if walks { horizontal(goal - location) } else { goal - location };
    let advance = |location: &mut Vec3, delta: Vec3| {
        let hit = actions::test_move(level, pawn, *location, delta);
        *location += delta * hit.map_or(1.0, |hit| hit.time);
        hit
    };
    let mut location = level.location(pawn);
    for _ in 0..MAX_ATTEMPTS {
        let old_distance = to_goal(location).length();
        if old_distance < REACH_TOLERANCE {
            break;
        }
        advance(&mut location, up);
        let delta = to_goal(location);
        if let Some(wall) = advance(&mut location, delta) {
            if wall.actor == goal_actor {
                return true;
            }
            advance(&mut location, slide(delta, &wall));
        }
        advance(&mut location, -up);
        if old_distance - to_goal(location).length() < REACH_TOLERANCE {
            return false;
        }
    }
    // A walker has gone horizontally so far. From over the goal it may drop, but it cannot rise.
    if walks && to_goal(location).length() < REACH_TOLERANCE {
        let drop = (goal.z - location.z).at_most(0.0);
        advance(&mut location, Vec3::Z * drop);
    }
    let heights = level.get::<Collision>(pawn).height + level.get::<Collision>(goal_actor).height;
    to_goal(location).length() < REACH_TOLERANCE
        && (goal.z - location.z).abs() <= heights.at_least(REACH_TOLERANCE)
}

/// A pawn keeps out of a zone that would hurt or drown it, unless it is there already.
fn may_enter_zone(level: &LevelState, pawn: Obj, zone: Obj) -> bool {
    let damage_type = level.read(zone, zone::DAMAGE_TYPE);
    let is_immune = !damage_type.is_none() && damage_type == level.read(pawn, pawn::REDUCED_DAMAGE_TYPE);
    let hurts = level.read(zone, zone::PAIN_ZONE) && !is_immune;
    let drowns = level.read(zone, zone::WATER_ZONE) && !level.read(pawn, pawn::CAN_SWIM);
    zone == level.zone(pawn) || !(hurts || drowns)
}

/// The downward pull on a jump, as a positive number.
fn jump_gravity(level: &LevelState, pawn: Obj) -> f32 {
    -level.read(level.zone(pawn), zone::ZONE_GRAVITY).z.at_most(-MIN_GRAVITY)
}

/// Script's `EAdjustJump`: the velocity of the jump that lands nearest to `Destination`.
pub(crate) fn adjust_jump(level: &LevelState, pawn: Obj) -> Vec3 {
    let offset = level.get::<Steering>(pawn).destination - level.location(pawn);
    let (jump_z, gravity) = (level.read(pawn, pawn::JUMP_Z), jump_gravity(level, pawn));
    let seconds = (jump_z + (jump_z * jump_z - 2.0 * gravity * offset.z).at_least(0.0).sqrt()) / gravity;
    let speed = (horizontal(offset).length() / seconds.at_least(MIN_JUMP_SECONDS))
        .at_most(level.get::<Gait>(pawn).ground_speed);
    (safe_normal(horizontal(offset)) * speed).with_z(jump_z)
}

/// Script's `PickWallAdjust`. Jumps over what is in the way, or else moves `Destination` a step to one side. Returns
/// whether it could do either.
///
/// A jump raises the events of [`actions::set_physics`].
pub(crate) fn pick_wall_adjust(engine: &mut Engine, pawn: Obj) -> bool {
    let level = &mut engine.level;
    let location = level.location(pawn);
    let ahead = safe_normal(horizontal(level.get::<Steering>(pawn).destination - location))
        * (2.0 * level.extent(pawn).x);
    let is_open_from = |offset: Vec3| {
        actions::test_move(level, pawn, location, offset).is_none()
            && actions::test_move(level, pawn, location + offset, ahead).is_none()
    };
    let jump_z = level.read(pawn, pawn::JUMP_Z);
    let jump_height = jump_z * jump_z / (2.0 * jump_gravity(level, pawn));
    let can_jump = level.get::<Physics>(pawn) == Physics::WALKING && level.read(pawn, pawn::CAN_JUMP);
    if can_jump && is_open_from(Vec3::Z * jump_height) {
        level.set(pawn, Velocity((safe_normal(ahead) * level.get::<Gait>(pawn).ground_speed).with_z(jump_z)));
        actions::set_physics(engine, pawn, Physics::FALLING, None);
        return true;
    }
    let aside = Vec3::Z.cross(ahead) * SIDESTEP_WIDTHS;
    let Some(sidestep) = [aside, -aside].into_iter().find(|&side| is_open_from(side)) else { return false };
    level.change(pawn, |steering: &mut Steering| steering.destination = location + sidestep);
    true
}

/// Script's `FindStairRotation`: a pitch for the view that eases toward the slope of the floor ahead.
pub(crate) fn find_stair_rotation(level: &LevelState, pawn: Obj, delta_time: f32) -> i32 {
    let view = level.read(pawn, pawn::VIEW_ROTATION);
    if delta_time > MAX_STAIR_DELTA_TIME {
        return view.pitch;
    }
    let (own, eye_height) = (level.probe_box(pawn), level.get::<BodyRegions>(pawn).eye_height);
    let eye = own.centre + Vec3::Z * eye_height;
    let eye_above_feet = own.extent.z + eye_height;
    let floor_below = |point: Vec3| {
        let line =
            Sweep::of(Aabb { centre: point, extent: Vec3::ZERO }, Vec3::NEG_Z * (2.0 * eye_above_feet));
        level.first_hit(pawn, line, Layers::SCENERY).map(|hit| line.at(hit.time).z)
    };
    let ahead = eye + safe_normal(horizontal(view.forward())) * eye_above_feet;
    let rise = match (floor_below(ahead), floor_below(eye)) {
        (Some(there), Some(here)) if level.is_line_clear(eye, ahead) => there - here,
        _ => 0.0,
    };
    let target = if rise > MIN_STAIR_HEIGHT {
        STAIRS_UP_PITCH
    } else if rise < -MIN_STAIR_HEIGHT {
        STAIRS_DOWN_PITCH
    } else {
        0.0
    };
    let pitch = f32::from(view.pitch as i16);
    let gap = (target - pitch).abs();
    let blend = if gap < STAIR_STEADY_GAP {
        STAIR_STEADY_RATE * delta_time / gap
    } else {
        STAIR_EASING_RATE * delta_time
    };
    (pitch + (target - pitch) * blend.at_most(1.0)) as i32
}
