//! The modes of things without a will: projectiles, things that roll, and trailers.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use super::{MOST_BOUNCES, TimeLeft};
use crate::actors::{Acceleration, Kind, Look, Owner, Physics, Rotation, Stride, Velocity};
use crate::collision::{Hit, Layers, Sweep};
use crate::engine::Engine;
use crate::events;
use crate::motion::{capped, flat, slide, unit};
use crate::variables::{actor, projectile, zone};

/// How far below itself a rolling actor looks for the floor.
const ROLLING_REACH: f32 = 16.0;

impl Engine {
    /// No gravity and no sliding.
    pub(super) fn fly_straight(&mut self, shot: Obj, step: f32) -> Option<()> {
        if self.is_outside_world(shot) {
            self.destroy(shot);
            return None;
        }
        self.begin_stride(shot);
        let zone = self.zone(shot);
        let drag = if self.read(zone, zone::IS_WATER) {
            0.2 * self.read(zone, zone::FLUID_FRICTION) * step
        } else {
            0.0
        };
        let velocity = self.velocity(shot) * (1.0 - drag).max(0.0) + self.get::<Acceleration>(shot).0 * step;
        let top_speed = if self.is(shot, Kind::PROJECTILE) {
            self.read(shot, projectile::MAX_SPEED)
        } else {
            f32::INFINITY
        };
        self.set(shot, Velocity(capped(velocity, top_speed)));
        let mut left = step;
        for _ in 0..=MOST_BOUNCES {
            let wall = self.move_by(shot, self.velocity(shot) * left)?;
            self.continues(shot, Physics::PROJECTILE)
                .filter(|()| !self.get::<Stride>(shot).has_teleported)?;
            self.send(shot, events::HIT_WALL, (wall.normal, wall.actor));
            self.continues(shot, Physics::PROJECTILE)?;
            if !self.read(shot, actor::BOUNCES) {
                self.take_measured_velocity(shot, step);
                break;
            }
            left *= 1.0 - wall.time;
        }
        Some(())
    }

    pub(super) fn roll(&mut self, thing: Obj, mut time: TimeLeft) -> Option<()> {
        self.begin_stride(thing);
        let (zone, step, Acceleration(push)) = (self.zone(thing), time.seconds, self.get(thing));
        let mut velocity = self.velocity(thing);
        velocity -= (unit(velocity) - unit(push))
            * (velocity.length() * (self.read(zone, zone::GROUND_FRICTION) * step).min(1.0));
        velocity = velocity * (1.0 - self.read(zone, zone::FLUID_FRICTION) * step) + push * step;
        self.set(thing, Velocity(velocity));
        while let Some(slice) = time.slice(0.1) {
            let way = (velocity + self.drift(thing, zone, step)) * slice;
            if let Some(wall) = self.move_by(thing, way) {
                if !wall.is_walkable() {
                    self.report_wall(thing, &wall);
                }
                self.continues(thing, Physics::ROLLING)?;
                self.move_by(thing, slide(way, &wall));
            }
            self.continues(thing, Physics::ROLLING)?;
            let down = Vec3::NEG_Z * ROLLING_REACH;
            let floor = self.first_hit(thing, Sweep::of(self.probe_box(thing), down), Layers::SOLIDS);
            let Some(floor) = floor.filter(Hit::is_walkable) else {
                return self.start_falling(thing, Physics::ROLLING, time);
            };
            self.move_by(thing, down);
            self.set_base(thing, floor.actor);
            self.continues(thing, Physics::ROLLING)?;
            self.slip(thing, floor.normal, slice);
        }
        let measured = self.measured_velocity(thing, step)?;
        self.set(thing, Velocity(flat(measured)));
        Some(())
    }

    /// Follows the owner with no sweep. Owners tick first, so it does not lag.
    pub(super) fn trail(&mut self, trailer: Obj) -> Option<()> {
        let owner = Some(self.get::<Owner>(trailer).0).filter(|&owner| self.is_actor(owner))?;
        let (look, facing) = (self.get::<Look>(trailer), self.rotation(owner));
        let (pivots, turns) =
            (self.read(trailer, actor::TRAILS_PRE_PIVOT), self.read(trailer, actor::TRAILS_SAME_ROTATION));
        let is_sprite = look.draw_type == Look::SPRITE;
        let bone = usize::from(self.read(trailer, actor::ANIM_BONE)).checked_sub(1).filter(|_| !is_sprite);
        if let Some(frame) = bone.and_then(|bone| self.bone_frame(owner, bone)) {
            self.set(trailer, Rotation(Rotator::from_axes(frame.matrix3.into())));
            self.relocate(trailer, frame.translation.into());
            return Some(());
        }
        let offset = match (is_sprite, pivots, turns) {
            (_, false, false) => Vec3::ZERO,
            (true, true, _) => look.pre_pivot,
            (true, false, true) => facing.forward() * -self.read(trailer, actor::MASS),
            (false, ..) => facing.axes() * look.pre_pivot,
        };
        if !is_sprite {
            let rotation = match self.velocity(owner) {
                _ if turns => facing,
                Vec3::ZERO => Rotator::new(16384, 0, 0),
                velocity => Rotator::facing(-velocity),
            };
            self.set(trailer, Rotation(rotation));
        }
        self.relocate(trailer, self.location(owner) + offset);
        Some(())
    }
}
