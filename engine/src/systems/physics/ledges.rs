//! Where a walker's floor ends: looking ahead, holding back, HP1's auto jump, and the change to falling.
//!
//! These are parts of retail's `APawn::physWalking`. The rules are retail's, but the sizes of its probes are not known.

use glam::Vec3;
use wandwork_script::Obj;

use super::{Interrupted, TimeLeft, abandon_latent_move, check_mode, falling, is_in_mode, mounting, walking};
use crate::actions::{self, slide};
use crate::components::{Acceleration, Gait, OldLocation, Physics, Velocity};
use crate::engine::Engine;
use crate::level::variables::{pawn, player_pawn, zone};
use crate::level::{Aabb, Hit, Layers, LevelState, Sweep, events};
use crate::math::{horizontal, is_nearly_zero, safe_normal};

/// A pawn without `bAvoidLedges` looks this share of its radius ahead. With that flag it looks a whole radius. (Retail)
const SHORT_LOOK_AHEAD: f32 = 0.5;
/// A step aside from a ledge is worth making if it is over this share of the move. (Our choice)
const MIN_DETOUR_SHARE: f32 = 0.1;

/// The line that looks for a cliff's face runs this many units below the feet. (Our choice)
const CLIFF_TRACE_DEPTH: f32 = 4.0;
/// That line is this many radii long, plus this many units. (Our choice)
const CLIFF_TRACE_RADII: f32 = 4.0;
const CLIFF_TRACE_MARGIN: f32 = 32.0;
/// A surface is a cliff's face if the cosine between its normal and the walk is over this. (Retail)
const MIN_CLIFF_COSINE: f32 = 0.25;

/// The auto jump is made if it would end this many units higher than a fall. (Retail)
const MIN_AUTO_JUMP_GAIN: f32 = 10.0;
/// The auto jump takes off with this many units of the pawn's box still on the floor. (Our choice)
const TAKE_OFF_FOOTING: f32 = 1.0;
/// A flight is predicted in this many steps, each of this many seconds. (Retail)
const PREDICTION_STEPS: usize = 10;
const PREDICTION_STEP_SECONDS: f32 = 0.2;

/// Sees to it that a walker gets `MayFall` at most once in a tick.
#[derive(Clone, Copy, Default)]
pub(super) struct MayFallOnce {
    was_raised: bool,
}

impl MayFallOnce {
    /// Returns whether the pawn may go over a ledge. Raises `MayFall`, in which script refuses by clearing `bCanJump`.
    fn ask(&mut self, engine: &mut Engine, pawn: Obj) -> Result<bool, Interrupted> {
        if engine.level.read(pawn, pawn::CAN_JUMP) && !self.was_raised {
            self.was_raised = true;
            engine.call_event(pawn, events::MAY_FALL, ());
            check_mode(&engine.level, pawn, Physics::WALKING)?;
        }
        Ok(engine.level.read(pawn, pawn::CAN_JUMP))
    }
}

/// Whether the pawn would have a floor under it if it stood `offset` away.
#[inline(always)]
fn has_floor_at(level: &LevelState, pawn: Obj, offset: Vec3) -> bool {
    level.is_blocked(pawn, ledge_probe(level.probe_box(pawn), &level.get(pawn), offset))
}

/// The sweep that looks for a floor `offset` away. It goes deeper by the length of the offset, so that a slope is not
/// taken for a ledge.
#[inline(always)]
pub(super) fn ledge_probe(own: Aabb, gait: &Gait, offset: Vec3) -> Sweep {
    let depth = walking::floor_probe_depth(gait) + offset.length();
    Sweep::of(Aabb { centre: own.centre + offset, ..own }, Vec3::NEG_Z * depth)
}

/// How many units ahead a pawn looks for a ledge.
#[inline(always)]
pub(super) fn look_ahead(radius: f32, gait: &Gait) -> f32 {
    radius * if gait.avoid_ledges { 1.0 } else { SHORT_LOOK_AHEAD }
}

/// Traces back against `direction` from below the feet of a pawn at `beyond`. Returns the hit and its location.
fn find_cliff_face(level: &LevelState, pawn: Obj, beyond: Vec3, direction: Vec3) -> Option<(Hit, Vec3)> {
    let extent = level.extent(pawn);
    let start = beyond - Vec3::Z * (extent.z + CLIFF_TRACE_DEPTH);
    let line = Sweep::line(start, start - direction * (CLIFF_TRACE_RADII * extent.x + CLIFF_TRACE_MARGIN));
    let hit = level.first_hit(pawn, line, Layers::SCENERY)?;
    (hit.normal.dot(direction) > MIN_CLIFF_COSINE).then(|| (hit, line.at(hit.time)))
}

/// Looks for a ledge ahead, and returns the move that the pawn makes in place of `delta`. Raises `MayFall`.
///
/// Only a player with `bIsWalking` looks ahead, and any other pawn that cannot fly.
pub(super) fn avoid_ledge(
    engine: &mut Engine,
    pawn: Obj,
    delta: Vec3,
    may_fall: &mut MayFallOnce,
) -> Result<Vec3, Interrupted> {
    let level = &mut engine.level;
    let is_player = level.is_player(pawn);
    let gait = level.get::<Gait>(pawn);
    let looks_ahead = if is_player { gait.is_walking } else { !gait.can_fly };
    if !looks_ahead {
        return Ok(delta);
    }
    let direction = safe_normal(delta);
    let ahead = direction * look_ahead(level.extent(pawn).x, &gait);
    if has_floor_at(level, pawn, ahead) || !has_floor_at(level, pawn, Vec3::ZERO) {
        return Ok(delta);
    }
    if is_player {
        return Ok(Vec3::ZERO);
    }
    let cliff = find_cliff_face(level, pawn, level.location(pawn) + ahead, direction);
    let cliff_normal = cliff.map(|(hit, _)| safe_normal(horizontal(hit.normal)));
    if gait.avoid_ledges
        && let Some(normal) = cliff_normal
    {
        if level.read(pawn, pawn::STOP_AT_LEDGES) {
            abandon_latent_move(level, pawn);
        }
        return Ok(-normal * delta.length());
    }
    if may_fall.ask(engine, pawn)? {
        return Ok(delta);
    }
    let detour = find_detour(&engine.level, pawn, delta, cliff_normal, ahead.length());
    if detour.is_none() {
        abandon_latent_move(&mut engine.level, pawn);
    }
    Ok(detour.unwrap_or(Vec3::ZERO))
}

/// A move along the cliff's edge. Where no cliff's face was found, a step to whichever side has a floor.
fn find_detour(
    level: &LevelState,
    pawn: Obj,
    delta: Vec3,
    cliff_normal: Option<Vec3>,
    look_ahead: f32,
) -> Option<Vec3> {
    let is_worthwhile = |detour: Vec3| detour.length() > MIN_DETOUR_SHARE * delta.length();
    if let Some(normal) = cliff_normal {
        let along_edge = delta - normal * delta.dot(normal);
        return is_worthwhile(along_edge).then_some(along_edge);
    }
    let aside = Vec3::Z.cross(delta);
    [aside, -aside]
        .into_iter()
        .find(|&side| is_worthwhile(side) && has_floor_at(level, pawn, safe_normal(side) * look_ahead))
}

/// Deals with a walker that has no floor after moving by `delta`. It is put back, or it jumps, or it falls.
///
/// Raises `MayFall`, `DoJump`, the events of a move, and those of [`start_falling`].
pub(super) fn leave_ledge(
    engine: &mut Engine,
    pawn: Obj,
    delta: Vec3,
    time: TimeLeft,
    mut may_fall: MayFallOnce,
) -> Result<(), Interrupted> {
    let holds_back = !may_fall.ask(engine, pawn)? || engine.level.get::<Gait>(pawn).is_walking;
    let level = &mut engine.level;
    let start = level.get::<OldLocation>(pawn).location;
    // A pawn whose floor was taken away has nowhere to be put back to, and must fall.
    let walked_off = !is_nearly_zero(delta) && level.get::<Acceleration>(pawn).0 != Vec3::ZERO;
    if holds_back && walked_off && has_floor_at(level, pawn, start - level.location(pawn)) {
        level.set(pawn, Velocity::default());
        abandon_latent_move(level, pawn);
        actions::relocate(engine, pawn, start);
        return Ok(());
    }
    auto_jump(engine, pawn, delta);
    check_mode(&engine.level, pawn, Physics::WALKING)?;
    start_falling(engine, pawn, Physics::WALKING, time)
}

/// Changes from `mode` to falling, unless script chooses another mode, and falls for the time left.
///
/// Raises `Falling`, the events of [`actions::set_physics`], and those of [`falling::fall`].
pub(super) fn start_falling(
    engine: &mut Engine,
    actor: Obj,
    mode: Physics,
    time: TimeLeft,
) -> Result<(), Interrupted> {
    engine.level.change(actor, |Velocity(velocity)| velocity.z = 0.0);
    engine.call_event(actor, events::FALLING, ());
    if is_in_mode(&engine.level, actor, mode) {
        actions::set_physics(engine, actor, Physics::FALLING, None);
    }
    check_mode(&engine.level, actor, Physics::FALLING)?;
    falling::fall(engine, actor, time)
}

/// HP1's auto jump: a player with `bAutoJump` jumps from a ledge if that ends higher than falling would.
///
/// Raises the events of a move, back to the edge, and then `DoJump`.
fn auto_jump(engine: &mut Engine, pawn: Obj, delta: Vec3) {
    let level = &mut engine.level;
    if !level.is_player(pawn) || !level.read(pawn, player_pawn::AUTO_JUMP) {
        return;
    }
    let (location, direction) = (level.location(pawn), safe_normal(delta));
    let Some((cliff, hit_location)) = find_cliff_face(level, pawn, location, direction) else { return };
    let overhang = cliff.normal.abs().dot(level.extent(pawn)) - TAKE_OFF_FOOTING;
    let take_off = hit_location.with_z(location.z) + direction * (overhang / cliff.normal.dot(direction));

    let fall_velocity = horizontal(level.velocity(pawn));
    let jump_velocity = fall_velocity + Vec3::Z * level.read(pawn, pawn::JUMP_Z);
    let after_jump = predict_landing_height(level, pawn, take_off, jump_velocity);
    let after_fall = predict_landing_height(level, pawn, location, fall_velocity);
    if after_jump > after_fall + MIN_AUTO_JUMP_GAIN {
        actions::move_by(engine, pawn, take_off - location);
        engine.call_event(pawn, events::DO_JUMP, (1.0_f32,));
    }
}

/// The Z at which a flight would end: on a floor, on top of a wall that can be mounted, or where the prediction stops.
fn predict_landing_height(level: &mut LevelState, pawn: Obj, mut location: Vec3, mut velocity: Vec3) -> f32 {
    let gravity = level.read(level.zone(pawn), zone::ZONE_GRAVITY);
    for _ in 0..PREDICTION_STEPS {
        let mut delta = (velocity + gravity * (PREDICTION_STEP_SECONDS / 2.0)) * PREDICTION_STEP_SECONDS;
        velocity += gravity * PREDICTION_STEP_SECONDS;
        // A step is a move and, if a wall blocks that, one slide.
        for _ in 0..2 {
            let Some(hit) = actions::test_move(level, pawn, location, delta) else {
                location += delta;
                break;
            };
            location += delta * hit.time;
            if hit.is_walkable() {
                return location.z;
            }
            if let Some(top) = mounting::find_mount_spot(level, pawn, location, &hit, 0.0) {
                return top.z;
            }
            delta = slide(delta, &hit);
            velocity -= hit.normal * velocity.dot(hit.normal);
        }
    }
    location.z
}
