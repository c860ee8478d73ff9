//! Unreal Tournament's `PHYS_Interpolating`, which follows a chain of `InterpolationPoint`s. Retail's
//! `AActor::physPathing`, as a port has it.
//!
//! HP1 does not move an actor in this mode. Its `InterpolationManager` flies paths, and shares the helpers here.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use super::moving_brush::lerp_rotation;
use super::{Interrupted, check_mode, velocity};
use crate::actions;
use crate::components::{Kind, Physics};
use crate::engine::Engine;
use crate::level::variables::{actor, interpolation_point};
use crate::level::{LevelState, events};

/// An actor passes at most this many points in a tick, or script could send it on for ever. (Our choice)
pub(super) const MAX_SEGMENTS_PER_TICK: usize = 16;

/// Returns `object` if it is an `InterpolationPoint`.
pub(super) fn as_interpolation_point(level: &LevelState, object: Obj) -> Option<Obj> {
    level.is(object, Kind::PATH_POINT).then_some(object)
}

/// Blends two actors' rotations, the short way round.
pub(super) fn rotation_between(level: &LevelState, from: Obj, to: Obj, alpha: f32) -> Rotator {
    let start = level.rotation(from);
    lerp_rotation(start, start + (level.rotation(to) - start).normalized(), alpha)
}

/// Moves an actor with `bInterpolating` from its `Target` toward that point's `Next`.
///
/// Raises the events of [`move_along_segment`].
pub(super) fn phys_interpolating(
    engine: &mut Engine,
    actor: Obj,
    delta_time: f32,
) -> Result<(), Interrupted> {
    velocity::set_old_location(&mut engine.level, actor);
    let mut time_left = delta_time;
    for _ in 0..MAX_SEGMENTS_PER_TICK {
        if time_left <= 0.0 || !engine.level.read(actor, actor::INTERPOLATING) {
            break;
        }
        let Some(segment) = segment_of(&engine.level, actor) else { return Ok(()) };
        time_left = move_along_segment(engine, actor, segment, time_left);
        check_mode(&engine.level, actor, Physics::INTERPOLATING)?;
    }
    velocity::store_measured_velocity(&mut engine.level, actor, delta_time);
    Ok(())
}

/// The two points between which the actor is moving, if both exist.
fn segment_of(level: &LevelState, actor: Obj) -> Option<[Obj; 2]> {
    let from = as_interpolation_point(level, level.read(actor, actor::TARGET))?;
    let to = as_interpolation_point(level, level.read(from, interpolation_point::NEXT))?;
    Some([from, to])
}

/// Moves for `seconds`, or to an end of the segment. Returns the seconds left over at that end.
///
/// Raises the events of a move. At an end it raises `InterpolateEnd` on the point, and then on the actor.
fn move_along_segment(engine: &mut Engine, actor: Obj, [from, to]: [Obj; 2], seconds: f32) -> f32 {
    let level = &mut engine.level;
    let old_alpha = level.read(actor, actor::PHYS_ALPHA);
    let [from_rate, to_rate] = [from, to].map(|point| level.read(point, interpolation_point::RATE_MODIFIER));
    let rate = level.read(actor, actor::PHYS_RATE) * (from_rate + (to_rate - from_rate) * old_alpha);
    let unclamped = old_alpha + rate * seconds;
    let alpha = unclamped.clamp(0.0, 1.0);
    level.write(actor, actor::PHYS_ALPHA, alpha);
    let delta = location_between(level, from, to, alpha) - level.location(actor);
    let rotation = rotation_between(level, from, to, alpha);
    actions::move_actor(engine, actor, delta, Some(rotation));

    let is_forward = rate > 0.0;
    let has_arrived = is_forward && unclamped >= 1.0 || rate < 0.0 && unclamped <= 0.0;
    if !has_arrived {
        return 0.0;
    }
    engine.call_event(from, events::INTERPOLATE_END, (actor,));
    engine.call_event(actor, events::INTERPOLATE_END, (from,));
    let level = &mut engine.level;
    level.write(actor, actor::PHYS_ALPHA, if is_forward { 0.0 } else { 1.0 });
    level.write(
        actor,
        actor::TARGET,
        if is_forward { to } else { level.read(from, interpolation_point::PREV) },
    );
    (unclamped - alpha) / rate
}

/// A location on the segment. It is on a spline if both ends have a further neighbour, and otherwise on a line.
fn location_between(level: &LevelState, from: Obj, to: Obj, alpha: f32) -> Vec3 {
    let before = as_interpolation_point(level, level.read(from, interpolation_point::PREV));
    let after = as_interpolation_point(level, level.read(to, interpolation_point::NEXT));
    let (Some(before), Some(after)) = (before, after) else {
        return level.location(from).lerp(level.location(to), alpha);
    };
    let weights = [alpha + 1.0, alpha, alpha - 1.0, alpha - 2.0].map(spline_weight);
    let points = [before, from, to, after].map(|point| level.location(point));
    points.iter().zip(weights).map(|(&point, weight)| point * weight).sum::<Vec3>()
        / weights.iter().sum::<f32>()
}

/// The weight of a point that is `x` segments away: x⁴/16 − x²/2 + 1, which falls to 0 at two segments. (Port)
fn spline_weight(x: f32) -> f32 {
    x * x * (x * x / 16.0 - 0.5) + 1.0
}
