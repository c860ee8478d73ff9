//! Unreal Tournament's `PHYS_Interpolating`, and what it shares with HP1's `InterpolationManager`.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use super::moving_brush::blend_rotation;
use super::{continues, velocity};
use crate::actions;
use crate::components::{Kind, Physics};
use crate::engine::Engine;
use crate::level::variables::{actor, path_point};
use crate::level::{LevelState, events};

/// Script could otherwise send a traveller from point to point for ever within one tick.
pub(super) const MOST_SEGMENTS: usize = 16;

pub(super) fn path_point(level: &LevelState, object: Obj) -> Option<Obj> {
    level.is(object, Kind::PATH_POINT).then_some(object)
}

/// Between two actors' rotations, the short way round.
pub(super) fn blend_facing(level: &LevelState, from: Obj, to: Obj, share: f32) -> Rotator {
    let start = level.rotation(from);
    blend_rotation(start, start + (level.rotation(to) - start).normalized(), share)
}

/// The traveller's own physics takes it from `Target` to that point's `Next`.
pub(super) fn phys_interpolating(engine: &mut Engine, traveller: Obj, delta_time: f32) -> Option<()> {
    velocity::set_old_location(&mut engine.level, traveller);
    let mut left = delta_time;
    for _ in 0..MOST_SEGMENTS {
        if left <= 0.0 || !engine.level.read(traveller, actor::IS_INTERPOLATING) {
            break;
        }
        left = advance_on_points(engine, traveller, left)?;
        continues(&engine.level, traveller, Physics::INTERPOLATING)?;
    }
    velocity::take_measured_velocity(&mut engine.level, traveller, delta_time);
    Some(())
}

fn advance_on_points(engine: &mut Engine, traveller: Obj, seconds: f32) -> Option<f32> {
    let from = path_point(&engine.level, engine.level.read(traveller, actor::TARGET))?;
    let to = path_point(&engine.level, engine.level.read(from, path_point::NEXT))?;
    let before = engine.level.read(traveller, actor::PHYS_ALPHA);
    let [first, second] = [from, to].map(|point| engine.level.read(point, path_point::RATE_MODIFIER));
    let pace = engine.level.read(traveller, actor::PHYS_RATE) * (first + (second - first) * before);
    let wanted = before + pace * seconds;
    let alpha = wanted.clamp(0.0, 1.0);
    engine.level.write(traveller, actor::PHYS_ALPHA, alpha);

    let outer = path_point(&engine.level, engine.level.read(from, path_point::PREV))
        .zip(path_point(&engine.level, engine.level.read(to, path_point::NEXT)));
    let location = match outer {
        Some((earlier, later)) => {
            let weights =
                [alpha + 1.0, alpha, alpha - 1.0, alpha - 2.0].map(|x| x * x * (x * x / 16.0 - 0.5) + 1.0);
            let points = [earlier, from, to, later].map(|point| engine.level.location(point));
            points.iter().zip(weights).map(|(&point, weight)| point * weight).sum::<Vec3>()
                / weights.iter().sum::<f32>()
        }
        None => engine.level.location(from).lerp(engine.level.location(to), alpha),
    };
    actions::move_actor(
        engine,
        traveller,
        location - engine.level.location(traveller),
        Some(blend_facing(&engine.level, from, to, alpha)),
    );
    let is_forward = pace > 0.0;
    if !(is_forward && wanted >= 1.0 || pace < 0.0 && wanted <= 0.0) {
        return Some(0.0);
    }
    engine.call_event(from, events::INTERPOLATE_END, (traveller,));
    engine.call_event(traveller, events::INTERPOLATE_END, (from,));
    engine.level.write(traveller, actor::PHYS_ALPHA, if is_forward { 0.0 } else { 1.0 });
    engine.level.write(
        traveller,
        actor::TARGET,
        if is_forward { to } else { engine.level.read(from, path_point::PREV) },
    );
    Some((wanted - alpha) / pace)
}
