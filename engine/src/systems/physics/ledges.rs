//! Where a walker's floor ends: seeing that coming, holding back, jumping and falling.

use glam::Vec3;
use wandwork_script::Obj;

use super::{TimeLeft, continues, falling, mounting};
use crate::actions::{self, slide};
use crate::components::{Acceleration, OldLocation, Physics, Velocity};
use crate::engine::Engine;
use crate::level::variables::{pawn, player_pawn, zone};
use crate::level::{Aabb, Hit, Layers, LevelState, Sweep, events};
use crate::math::{flat, is_negligible, unit};

/// The auto jump is made if it would land this much higher than a fall.
const WORTH_JUMPING: f32 = 10.0;
const FLIGHT_SWEEPS: usize = 10;
const FLIGHT_SWEEP_SECONDS: f32 = 0.2;

/// What a walker has been through this tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Brink {
    was_warned: bool,
}

/// Sends `MayFall` at most once a tick, and returns whether the pawn may go over.
fn may_fall(engine: &mut Engine, walker: Obj, brink: &mut Brink) -> Option<bool> {
    if engine.level.read(walker, pawn::CAN_JUMP) && !std::mem::replace(&mut brink.was_warned, true) {
        engine.call_event(walker, events::MAY_FALL, ());
        continues(&engine.level, walker, Physics::WALKING)?;
    }
    Some(engine.level.read(walker, pawn::CAN_JUMP))
}

#[inline(always)]
fn has_floor_ahead(level: &LevelState, walker: Obj, ahead: Vec3) -> bool {
    let own = level.probe_box(walker);
    // Deeper by the distance ahead, so that a slope is no ledge.
    let depth = level.read(walker, pawn::MAX_STEP_HEIGHT) + 2.0 + ahead.length();
    let probe = Sweep::of(Aabb { centre: own.centre + ahead, ..own }, Vec3::NEG_Z * depth);
    level.is_blocked(walker, probe)
}

/// Traces back along a walk from `beyond`, just below the feet.
fn cliff_face(level: &LevelState, walker: Obj, beyond: Vec3, heading: Vec3) -> Option<(Hit, Vec3)> {
    let extent = level.extent(walker);
    let start = beyond - Vec3::Z * (extent.z + 4.0);
    let line = Sweep::line(start, start - heading * (4.0 * extent.x + 32.0));
    let face =
        level.first_hit(walker, line, Layers::SCENERY).filter(|face| face.normal.dot(heading) > 0.25)?;
    Some((face, line.at(face.time)))
}

/// The move that a careful walker makes in place of `delta`. Retail's probe sizes are not known.
pub(super) fn look_ahead(engine: &mut Engine, walker: Obj, delta: Vec3, brink: &mut Brink) -> Option<Vec3> {
    let is_player = engine.level.is_player(walker);
    if if is_player {
        !engine.level.read(walker, pawn::IS_WALKING)
    } else {
        engine.level.read(walker, pawn::CAN_FLY)
    } {
        return Some(delta);
    }
    let avoids = engine.level.read(walker, pawn::AVOIDS_LEDGES);
    let heading = unit(delta);
    let ahead = heading * (engine.level.extent(walker).x * if avoids { 1.0 } else { 0.5 });
    if has_floor_ahead(&engine.level, walker, ahead) || !has_floor_ahead(&engine.level, walker, Vec3::ZERO) {
        return Some(delta);
    }
    if is_player {
        return Some(Vec3::ZERO);
    }
    let face = cliff_face(&engine.level, walker, engine.level.location(walker) + ahead, heading)
        .map(|(face, _)| unit(flat(face.normal)));
    if let Some(face) = face.filter(|_| avoids) {
        if engine.level.read(walker, pawn::STOPS_AT_LEDGES) {
            engine.level.write(walker, pawn::MOVE_TIMER, -1.0);
        }
        return Some(-face * delta.length());
    }
    if may_fall(engine, walker, brink)? {
        return Some(delta);
    }
    let aside = Vec3::Z.cross(delta);
    let others = face.map_or([aside, -aside], |face| [delta - face * delta.dot(face); 2]);
    let is_safe = |&other: &Vec3| {
        other.length() > 0.1 * delta.length()
            && (face.is_some() || has_floor_ahead(&engine.level, walker, unit(other) * ahead.length()))
    };
    let detour = others.into_iter().find(is_safe);
    if detour.is_none() {
        engine.level.write(walker, pawn::MOVE_TIMER, -1.0);
    }
    Some(detour.unwrap_or(Vec3::ZERO))
}

/// The floor is gone, after a move by `delta`.
pub(super) fn leave_ledge(
    engine: &mut Engine,
    walker: Obj,
    delta: Vec3,
    time: TimeLeft,
    mut brink: Brink,
) -> Option<()> {
    let holds_back = !may_fall(engine, walker, &mut brink)? || engine.level.read(walker, pawn::IS_WALKING);
    let start = engine.level.get::<OldLocation>(walker).location;
    let walked_off = !is_negligible(delta) && engine.level.get::<Acceleration>(walker).0 != Vec3::ZERO;
    if holds_back
        && walked_off
        && has_floor_ahead(&engine.level, walker, start - engine.level.location(walker))
    {
        engine.level.set(walker, Velocity::default());
        engine.level.write(walker, pawn::MOVE_TIMER, -1.0);
        actions::relocate(engine, walker, start);
        return None;
    }
    auto_jump(engine, walker, delta);
    continues(&engine.level, walker, Physics::WALKING)?;
    start_falling(engine, walker, Physics::WALKING, time)
}

pub(super) fn start_falling(engine: &mut Engine, actor: Obj, from: Physics, time: TimeLeft) -> Option<()> {
    engine.level.change(actor, |Velocity(velocity)| velocity.z = 0.0);
    engine.call_event(actor, events::FALLING, ());
    if continues(&engine.level, actor, from).is_some() {
        actions::set_physics(engine, actor, Physics::FALLING, None);
    }
    continues(&engine.level, actor, Physics::FALLING)?;
    falling::continue_falling(engine, actor, time)
}

/// HP1 jumps for the player where that would do any good.
fn auto_jump(engine: &mut Engine, player: Obj, delta: Vec3) {
    if !engine.level.is_player(player) || !engine.level.read(player, player_pawn::AUTO_JUMPS) {
        return;
    }
    let (location, velocity) = (engine.level.location(player), flat(engine.level.velocity(player)));
    let Some((face, at)) = cliff_face(&engine.level, player, location, unit(delta)) else { return };
    // Where the pawn's box still has its last sliver on the floor.
    let overhang = face.normal.abs().dot(engine.level.extent(player)) - 1.0;
    let edge = at.with_z(location.z) + unit(delta) * (overhang / face.normal.dot(unit(delta)));
    let jump = velocity + Vec3::Z * engine.level.read(player, pawn::JUMP_Z);
    if landing_height(&mut engine.level, player, edge, jump)
        > landing_height(&mut engine.level, player, location, velocity) + WORTH_JUMPING
    {
        actions::move_by(engine, player, edge - location);
        engine.call_event(player, events::DO_JUMP, (1.0_f32,));
    }
}

/// How high a flight would end: on ground, at a wall that can be climbed, or wherever it has got to.
fn landing_height(level: &mut LevelState, pawn: Obj, mut location: Vec3, mut velocity: Vec3) -> f32 {
    let gravity = level.read(level.zone(pawn), zone::GRAVITY);
    for _ in 0..FLIGHT_SWEEPS {
        let mut delta = (velocity + gravity * (FLIGHT_SWEEP_SECONDS / 2.0)) * FLIGHT_SWEEP_SECONDS;
        velocity += gravity * FLIGHT_SWEEP_SECONDS;
        for _ in 0..2 {
            let Some(hit) = actions::try_move(level, pawn, location, delta) else {
                location += delta;
                break;
            };
            location += delta * hit.time;
            if hit.is_walkable() {
                return location.z;
            }
            if let Some(top) = mounting::mount_target(level, pawn, location, &hit, 0.0) {
                return top.z;
            }
            delta = slide(delta, &hit);
            velocity -= hit.normal * velocity.dot(hit.normal);
        }
    }
    location.z
}
