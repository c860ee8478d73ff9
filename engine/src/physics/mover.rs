//! Movers: doors, lifts, and HP1's pushed blocks, which also fall.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use crate::actors::{Collision, Physics, Velocity};
use crate::engine::Engine;
use crate::events;
use crate::motion::unit;
use crate::variables::{actor, mover, zone};

/// Script could otherwise send a mover from key to key for ever within one tick.
const MOST_LEGS: usize = 16;
const GLIDES: u8 = 1;

/// With no shortest-way wrap: a door may turn more than half a circle.
pub(super) fn blend_rotation(from: Rotator, to: Rotator, share: f32) -> Rotator {
    from + (to - from).map(|turn| (turn as f32 * share) as i32)
}

impl Engine {
    /// A key's location and rotation.
    pub(crate) fn key_pose(&self, brush: Obj, key: u8) -> (Vec3, Rotator) {
        let key = usize::from(key.min(7));
        let location = self.read(brush, mover::BASE_POS) + self.read(brush, mover::KEY_POS)[key];
        (location, self.read(brush, mover::BASE_ROT) + self.read(brush, mover::KEY_ROT)[key])
    }

    pub(super) fn move_brush(&mut self, brush: Obj, step: f32) -> Option<()> {
        let start = self.location(brush);
        self.begin_stride(brush);
        let mut left = step;
        for _ in 0..MOST_LEGS {
            if left <= 0.0
                || !self.read(brush, actor::IS_INTERPOLATING)
                || self.continues(brush, Physics::MOVING_BRUSH).is_none()
            {
                break;
            }
            left = self.advance_brush(brush, left);
        }
        self.set(brush, Velocity((self.location(brush) - start) / step));
        Some(())
    }

    /// Returns the time left over at the key.
    fn advance_brush(&mut self, brush: Obj, seconds: f32) -> f32 {
        let fell = self.vm.dialect().sweeps_brushes
            && self.get::<Collision>(brush).with_world
            && self.drop_brush(brush, seconds);
        let (before, rate) = (self.read(brush, mover::PHYS_ALPHA), self.read(brush, mover::PHYS_RATE));
        let wanted = before + rate * seconds;
        let left = if before < 1.0 && wanted > 1.0 { (wanted - 1.0) / rate } else { 0.0 };
        let alpha = wanted.min(1.0);
        let share = if self.read(brush, mover::GLIDE_TYPE) == GLIDES {
            alpha * alpha * (3.0 - 2.0 * alpha)
        } else {
            alpha
        };
        let (to, to_rotation) = self.key_pose(brush, self.read(brush, mover::KEY_NUM));
        let location = self.read(brush, mover::OLD_POS).lerp(to, share);
        let rotation = blend_rotation(self.read(brush, mover::OLD_ROT), to_rotation, share);

        let moved = self.move_actor(brush, location - self.location(brush), Some(rotation));
        if !moved.at_all && moved.blocked.is_none() {
            // Script refused an encroachment, and has set the mover as it wants it.
            return 0.0;
        }
        self.write(
            brush,
            mover::PHYS_ALPHA,
            moved.blocked.map_or(alpha, |hit| before + (alpha - before) * hit.time),
        );
        if fell {
            return left;
        }
        if moved.blocked.is_some() {
            // There is no event and no retry: script notices.
            self.write(brush, actor::IS_INTERPOLATING, false);
        } else if alpha >= 1.0 {
            self.write(brush, actor::IS_INTERPOLATING, false);
            let arrival = if self.vm.dialect().sends_key_frame_reached {
                events::KEY_FRAME_REACHED
            } else {
                events::INTERPOLATE_END
            };
            self.send(brush, arrival, (Obj::NONE,));
        }
        left
    }

    /// Lets a block fall, taking its keys with it. Returns whether it did.
    fn drop_brush(&mut self, brush: Obj, seconds: f32) -> bool {
        let (gravity, velocity, start) =
            (self.read(self.zone(brush), zone::GRAVITY), self.velocity(brush), self.location(brush));
        let way =
            unit(gravity) * (velocity.dot(unit(gravity)) * seconds) + gravity * (seconds * seconds / 2.0);
        self.set(brush, Velocity(velocity + gravity * seconds));
        if self.move_by(brush, way).is_some_and(|hit| hit.time == 0.0) {
            self.find_base(brush);
        }
        let fallen = self.location(brush) - start;
        let mut keys = self.read(brush, mover::KEY_POS);
        keys[usize::from(self.read(brush, mover::KEY_NUM).min(7))] += fallen;
        self.write(brush, mover::KEY_POS, keys);
        self.write(brush, mover::OLD_POS, self.read(brush, mover::OLD_POS) + fallen);
        fallen != Vec3::ZERO
    }
}
