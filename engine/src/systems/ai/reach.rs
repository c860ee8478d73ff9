//! Trial moves: whether a pawn could get somewhere directly. They move nothing and send no events.

use glam::Vec3;
use wandwork_script::Obj;

use crate::actions::{self, slide};
use crate::components::{Collision, Kind, Physics, Velocity};
use crate::engine::Engine;
use crate::level::variables::{pawn, zone};
use crate::level::{Aabb, Layers, LevelState, Sweep};
use crate::math::{flat, unit};

/// No goal but a pawn is reachable from further away.
pub(super) const FARTHEST: f32 = 1000.0;
const MOST_SWEEPS: usize = 5;
const CLOSE_ENOUGH: f32 = 1.0;

pub(crate) fn can_reach_actor(level: &LevelState, traveller: Obj, goal: Obj) -> bool {
    let is_in_range =
        level.is(goal, Kind::PAWN) || level.location(goal).distance(level.location(traveller)) <= FARTHEST;
    level.is_actor(goal) && is_in_range && can_reach(level, traveller, level.location(goal), goal)
}

pub(crate) fn can_reach_point(level: &LevelState, traveller: Obj, goal: Vec3) -> bool {
    goal.distance(level.location(traveller)) <= FARTHEST && can_reach(level, traveller, goal, Obj::NONE)
}

/// Meeting `target` counts as arriving.
fn can_reach(level: &LevelState, traveller: Obj, goal: Vec3, target: Obj) -> bool {
    if !may_enter(level, traveller, level.region_at(goal).zone) {
        return false;
    }
    let walks = !matches!(level.get(traveller), Physics::FLYING | Physics::SWIMMING);
    let rise = Vec3::Z * if walks { level.read(traveller, pawn::MAX_STEP_HEIGHT) } else { 0.0 };
    let mut at = level.location(traveller);
    let gap = |at: Vec3| if walks { flat(goal - at) } else { goal - at };
    let shift = |at: &mut Vec3, delta: Vec3| {
        let blocked = actions::try_move(level, traveller, *at, delta);
        *at += delta * blocked.map_or(1.0, |hit| hit.time);
        blocked
    };
    for _ in 0..MOST_SWEEPS {
        let before = gap(at).length();
        if before < CLOSE_ENOUGH {
            break;
        }
        shift(&mut at, rise);
        let delta = gap(at);
        if let Some(wall) = shift(&mut at, delta) {
            if wall.actor == target {
                return true;
            }
            shift(&mut at, slide(delta, &wall));
        }
        shift(&mut at, -rise);
        if before - gap(at).length() < CLOSE_ENOUGH {
            return false;
        }
    }
    // A walker gets there on the level, and may then only go down.
    let height = level.get::<Collision>(traveller).height + level.get::<Collision>(target).height;
    let drop = (goal.z - at.z).min(0.0);
    if walks && gap(at).length() < CLOSE_ENOUGH {
        shift(&mut at, Vec3::Z * drop);
    }
    gap(at).length() < CLOSE_ENOUGH && (goal.z - at.z).abs() <= height.max(CLOSE_ENOUGH)
}

fn may_enter(level: &LevelState, traveller: Obj, zone: Obj) -> bool {
    let hurts = level.read(zone, zone::IS_PAIN)
        && (level.read(zone, zone::DAMAGE_TYPE).is_none()
            || level.read(zone, zone::DAMAGE_TYPE) != level.read(traveller, pawn::REDUCED_DAMAGE_TYPE));
    let drowns = level.read(zone, zone::IS_WATER) && !level.read(traveller, pawn::CAN_SWIM);
    zone == level.zone(traveller) || !(hurts || drowns)
}

/// Script's `EAdjustJump`: the velocity of a jump that lands as near to `Destination` as one can.
pub(crate) fn jump_velocity(level: &LevelState, jumper: Obj) -> Vec3 {
    let toward = level.read(jumper, pawn::DESTINATION) - level.location(jumper);
    let (up, gravity) =
        (level.read(jumper, pawn::JUMP_Z), -level.read(level.zone(jumper), zone::GRAVITY).z.min(-1.0));
    let seconds = (up + (up * up - 2.0 * gravity * toward.z).max(0.0).sqrt()) / gravity;
    let speed = (flat(toward).length() / seconds.max(0.001)).min(level.read(jumper, pawn::GROUND_SPEED));
    (unit(flat(toward)) * speed).with_z(up)
}

/// Script's `PickWallAdjust`: tries a jump over what is in the way, then a step to either side.
pub(crate) fn avoid_wall(engine: &mut Engine, walker: Obj) -> bool {
    let (at, radius) = (engine.level.location(walker), engine.level.extent(walker).x);
    let ahead = unit(flat(engine.level.read(walker, pawn::DESTINATION) - at)) * (2.0 * radius);
    let is_open = |aside: Vec3| {
        actions::try_move(&engine.level, walker, at, aside).is_none()
            && actions::try_move(&engine.level, walker, at + aside, ahead).is_none()
    };
    let (up, gravity) = (
        engine.level.read(walker, pawn::JUMP_Z),
        -engine.level.read(engine.level.zone(walker), zone::GRAVITY).z.min(-1.0),
    );
    let can_jump =
        engine.level.get::<Physics>(walker) == Physics::WALKING && engine.level.read(walker, pawn::CAN_JUMP);
    if can_jump && is_open(Vec3::Z * (up * up / (2.0 * gravity))) {
        let velocity = (unit(ahead) * engine.level.read(walker, pawn::GROUND_SPEED)).with_z(up);
        engine.level.set(walker, Velocity(velocity));
        actions::set_physics(engine, walker, Physics::FALLING, None);
        return true;
    }
    let aside = Vec3::Z.cross(ahead) * 1.25;
    let detour = [aside, -aside].into_iter().find(|&aside| is_open(aside));
    detour.inspect(|&aside| engine.level.write(walker, pawn::DESTINATION, at + aside)).is_some()
}

/// Script's `FindStairRotation`: a view pitch that eases toward the slope of the floor ahead.
pub(crate) fn stair_pitch(level: &LevelState, walker: Obj, delta_time: f32) -> i32 {
    let view = level.read(walker, pawn::VIEW_ROTATION);
    if delta_time > 0.33 {
        return view.pitch;
    }
    let (own, eye_height) = (level.probe_box(walker), level.read(walker, pawn::EYE_HEIGHT));
    let (reach, eye) = (own.extent.z + eye_height, own.centre + Vec3::Z * eye_height);
    let floor_below = |point: Vec3| {
        let line = Sweep::of(Aabb { centre: point, extent: Vec3::ZERO }, Vec3::NEG_Z * (2.0 * reach));
        level.first_hit(walker, line, Layers::SCENERY).map(|hit| line.at(hit.time).z)
    };
    let ahead = eye + unit(flat(view.forward())) * reach;
    let rise = floor_below(ahead)
        .zip(floor_below(eye))
        .filter(|_| level.is_line_clear(eye, ahead))
        .map_or(0.0, |(there, here)| there - here);
    let target = if rise > 6.0 {
        5400.0
    } else if rise < -6.0 {
        -5000.0
    } else {
        0.0
    };
    let pitch = f32::from(view.pitch as i16);
    let gap = (target - pitch).abs();
    let share = if gap < 1000.0 { 8000.0 * delta_time / gap } else { 8.0 * delta_time };
    (pitch + (target - pitch) * share.min(1.0)) as i32
}
