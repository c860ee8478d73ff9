//! `PHYS_MovingBrush`: doors, lifts, and HP1's pushed blocks, which also fall. Retail's `AActor::physMovingBrush`.
//!
//! A mover goes from `OldPos` and `OldRot` to its key `KeyNum` as `PhysAlpha` runs from 0 to 1. Script picks the keys.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_package::portable::Float;
use wandwork_script::Obj;

use super::{is_in_mode, velocity};
use crate::actions;
use crate::components::{Collision, Physics, Velocity};
use crate::engine::Engine;
use crate::level::events;
use crate::level::variables::{actor, mover, zone};
use crate::math::safe_normal;

/// A mover reaches at most this many keys in a tick, or script could send it on for ever. (Our choice)
const MAX_KEYS_PER_TICK: usize = 16;
/// The `MoverGlideType` that eases in and out, `MV_GlideByTime`.
const GLIDE_BY_TIME: u8 = 1;

/// Blends each angle as a plain number, and not the short way round, since a door may turn more than half a circle.
pub(super) fn lerp_rotation(from: Rotator, to: Rotator, alpha: f32) -> Rotator {
    from + (to - from).map(|turn| (turn as f32 * alpha) as i32)
}

/// Moves a mover while it has `bInterpolating`, and measures its `Velocity`. Raises the events of [`move_toward_key`].
pub(super) fn phys_moving_brush(engine: &mut Engine, mover: Obj, delta_time: f32) {
    let start = engine.level.location(mover);
    velocity::set_old_location(&mut engine.level, mover);
    let mut time_left = delta_time;
    for _ in 0..MAX_KEYS_PER_TICK {
        let level = &engine.level;
        if time_left <= 0.0
            || !level.read(mover, actor::INTERPOLATING)
            || !is_in_mode(level, mover, Physics::MOVING_BRUSH)
        {
            break;
        }
        time_left = move_toward_key(engine, mover, time_left);
    }
    engine.level.set(mover, Velocity((engine.level.location(mover) - start) / delta_time));
}

/// Moves for `seconds`, or until the key is reached. Returns the seconds left over at the key.
///
/// Raises the events of a move. At the key it raises `KeyFrameReached`, or in Unreal Tournament `InterpolateEnd`.
fn move_toward_key(engine: &mut Engine, mover: Obj, seconds: f32) -> f32 {
    let can_fall =
        engine.level.vm.dialect().sweeps_brushes && engine.level.get::<Collision>(mover).collide_world;
    let has_fallen = can_fall && apply_gravity(engine, mover, seconds);

    let level = &engine.level;
    let (old_alpha, rate) = (level.read(mover, mover::PHYS_ALPHA), level.read(mover, mover::PHYS_RATE));
    let unclamped = old_alpha + rate * seconds;
    let time_left = if old_alpha < 1.0 && unclamped > 1.0 { (unclamped - 1.0) / rate } else { 0.0 };
    let alpha = unclamped.at_most(1.0);
    let glides = level.read(mover, mover::MOVER_GLIDE_TYPE) == GLIDE_BY_TIME;
    let blend = if glides { smoothstep(alpha) } else { alpha };
    let (key_location, key_rotation) = level.key_pose(mover, level.read(mover, mover::KEY_NUM));
    let delta = level.read(mover, mover::OLD_POS).lerp(key_location, blend) - level.location(mover);
    let rotation = lerp_rotation(level.read(mover, mover::OLD_ROT), key_rotation, blend);

    let result = actions::move_actor(engine, mover, delta, Some(rotation));
    if !result.succeeded && result.hit.is_none() {
        // Script refused an encroachment, and has already set the mover's variables as it wants them.
        return 0.0;
    }
    let level = &mut engine.level;
    let reached = result.hit.map_or(alpha, |hit| old_alpha + (alpha - old_alpha) * hit.time);
    level.write(mover, mover::PHYS_ALPHA, reached);
    if has_fallen {
        // A falling block keeps `bInterpolating`, even at its key, until it lands.
        return time_left;
    }
    if result.hit.is_some() {
        // A blocked mover stops with no event and no retry. Script sees only that `bInterpolating` is clear.
        level.write(mover, actor::INTERPOLATING, false);
    } else if alpha >= 1.0 {
        level.write(mover, actor::INTERPOLATING, false);
        let event = if level.vm.dialect().sends_key_frame_reached {
            events::KEY_FRAME_REACHED
        } else {
            events::INTERPOLATE_END
        };
        engine.call_event(mover, event, (Obj::NONE,));
    }
    time_left
}

/// Eases from 0 to 1, starting and ending at rest.
fn smoothstep(alpha: f32) -> f32 {
    alpha * alpha * (3.0 - 2.0 * alpha)
}

/// Lets one of HP1's blocks fall, and lowers both ends of its path with it. Returns whether the block moved.
///
/// Raises the events of a move and of [`actions::find_base`].
fn apply_gravity(engine: &mut Engine, mover: Obj, seconds: f32) -> bool {
    let level = &mut engine.level;
    let gravity = level.read(level.zone(mover), zone::ZONE_GRAVITY);
    let (start, velocity, down) = (level.location(mover), level.velocity(mover), safe_normal(gravity));
    let delta = down * (velocity.dot(down) * seconds) + gravity * (seconds * seconds / 2.0);
    level.set(mover, Velocity(velocity + gravity * seconds));
    if actions::move_by(engine, mover, delta).is_some_and(|hit| hit.time == 0.0) {
        actions::find_base(engine, mover);
    }
    let level = &mut engine.level;
    let fallen = level.location(mover) - start;
    let mut keys = level.read(mover, mover::KEY_POS);
    let key = usize::from(level.read(mover, mover::KEY_NUM)).min(keys.len() - 1);
    keys[key] += fallen;
    level.write(mover, mover::KEY_POS, keys);
    level.write(mover, mover::OLD_POS, level.read(mover, mover::OLD_POS) + fallen);
    fallen != Vec3::ZERO
}
