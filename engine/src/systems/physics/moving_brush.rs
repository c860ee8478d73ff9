//! Movers: doors, lifts, and HP1's pushed blocks, which also fall.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use super::{continues, velocity};
use crate::actions;
use crate::components::{Collision, Physics, Velocity};
use crate::engine::Engine;
use crate::level::events;
use crate::level::variables::{actor, mover, zone};
use crate::math::unit;

/// Script could otherwise send a mover from key to key for ever within one tick.
const MOST_LEGS: usize = 16;
const GLIDES: u8 = 1;

/// With no shortest-way wrap: a door may turn more than half a circle.
pub(super) fn blend_rotation(from: Rotator, to: Rotator, share: f32) -> Rotator {
    from + (to - from).map(|turn| (turn as f32 * share) as i32)
}

pub(super) fn phys_moving_brush(engine: &mut Engine, brush: Obj, delta_time: f32) -> Option<()> {
    let start = engine.level.location(brush);
    velocity::set_old_location(&mut engine.level, brush);
    let mut left = delta_time;
    for _ in 0..MOST_LEGS {
        if left <= 0.0
            || !engine.level.read(brush, actor::IS_INTERPOLATING)
            || continues(&engine.level, brush, Physics::MOVING_BRUSH).is_none()
        {
            break;
        }
        left = advance_brush(engine, brush, left);
    }
    engine.level.set(brush, Velocity((engine.level.location(brush) - start) / delta_time));
    Some(())
}

/// Returns the time left over at the key.
fn advance_brush(engine: &mut Engine, brush: Obj, seconds: f32) -> f32 {
    let fell = engine.level.vm.dialect().sweeps_brushes
        && engine.level.get::<Collision>(brush).collide_world
        && drop_brush(engine, brush, seconds);
    let (before, rate) =
        (engine.level.read(brush, mover::PHYS_ALPHA), engine.level.read(brush, mover::PHYS_RATE));
    let wanted = before + rate * seconds;
    let left = if before < 1.0 && wanted > 1.0 { (wanted - 1.0) / rate } else { 0.0 };
    let alpha = wanted.min(1.0);
    let share = if engine.level.read(brush, mover::GLIDE_TYPE) == GLIDES {
        alpha * alpha * (3.0 - 2.0 * alpha)
    } else {
        alpha
    };
    let (to, to_rotation) = engine.level.key_pose(brush, engine.level.read(brush, mover::KEY_NUM));
    let location = engine.level.read(brush, mover::OLD_POS).lerp(to, share);
    let rotation = blend_rotation(engine.level.read(brush, mover::OLD_ROT), to_rotation, share);

    let moved = actions::move_actor(engine, brush, location - engine.level.location(brush), Some(rotation));
    if !moved.at_all && moved.blocked.is_none() {
        // Script refused an encroachment, and has set the mover as it wants it.
        return 0.0;
    }
    engine.level.write(
        brush,
        mover::PHYS_ALPHA,
        moved.blocked.map_or(alpha, |hit| before + (alpha - before) * hit.time),
    );
    if fell {
        return left;
    }
    if moved.blocked.is_some() {
        // There is no event and no retry: script notices.
        engine.level.write(brush, actor::IS_INTERPOLATING, false);
    } else if alpha >= 1.0 {
        engine.level.write(brush, actor::IS_INTERPOLATING, false);
        let arrival = if engine.level.vm.dialect().sends_key_frame_reached {
            events::KEY_FRAME_REACHED
        } else {
            events::INTERPOLATE_END
        };
        engine.call_event(brush, arrival, (Obj::NONE,));
    }
    left
}

/// Lets a block fall, taking its keys with it. Returns whether it did.
fn drop_brush(engine: &mut Engine, brush: Obj, seconds: f32) -> bool {
    let (gravity, velocity, start) = (
        engine.level.read(engine.level.zone(brush), zone::GRAVITY),
        engine.level.velocity(brush),
        engine.level.location(brush),
    );
    let delta = unit(gravity) * (velocity.dot(unit(gravity)) * seconds) + gravity * (seconds * seconds / 2.0);
    engine.level.set(brush, Velocity(velocity + gravity * seconds));
    if actions::move_by(engine, brush, delta).is_some_and(|hit| hit.time == 0.0) {
        actions::find_base(engine, brush);
    }
    let fallen = engine.level.location(brush) - start;
    let mut keys = engine.level.read(brush, mover::KEY_POS);
    keys[usize::from(engine.level.read(brush, mover::KEY_NUM).min(7))] += fallen;
    engine.level.write(brush, mover::KEY_POS, keys);
    engine.level.write(brush, mover::OLD_POS, engine.level.read(brush, mover::OLD_POS) + fallen);
    fallen != Vec3::ZERO
}
