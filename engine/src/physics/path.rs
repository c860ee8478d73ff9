//! Flying along a path of interpolation points, which the two engines do quite differently.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use super::mover::blend_rotation;
use crate::actors::{Kind, Owner, Physics, Velocity};
use crate::engine::Engine;
use crate::events;
use crate::variables::{actor, path_manager, path_point};

/// Script could otherwise send a traveller from point to point for ever within one tick.
const MOST_SEGMENTS: usize = 16;

/// A point of a cubic Bézier curve, and its tangent there.
fn bezier([a, b, c, d]: [Vec3; 4], share: f32) -> (Vec3, Vec3) {
    let [ab, bc, cd] = [a.lerp(b, share), b.lerp(c, share), c.lerp(d, share)];
    let [early, late] = [ab.lerp(bc, share), bc.lerp(cd, share)];
    (early.lerp(late, share), if late == early { d - a } else { late - early })
}

impl Engine {
    fn path_point(&self, object: Obj) -> Option<Obj> {
        self.is(object, Kind::PATH_POINT).then_some(object)
    }

    fn blend_facing(&self, from: Obj, to: Obj, share: f32) -> Rotator {
        let start = self.rotation(from);
        blend_rotation(start, start + (self.rotation(to) - start).normalized(), share)
    }

    /// HP1: a manager moves its owner along Bézier segments, whatever its own physics is.
    pub(crate) fn manage_path(&mut self, manager: Obj, step: f32) {
        let Owner(traveller) = self.get(manager);
        if !self.is(manager, Kind::PATH_MANAGER) {
            return;
        }
        let (start, mut left) = (self.location(traveller), step);
        for _ in 0..MOST_SEGMENTS {
            if left <= 0.0
                || !self.is_alive(manager)
                || !self.is_alive(traveller)
                || !self.read(traveller, actor::IS_INTERPOLATING)
            {
                break;
            }
            left = self.advance_manager(manager, traveller, left).unwrap_or(0.0);
            self.set(traveller, Velocity((self.location(traveller) - start) / step));
        }
    }

    /// Returns the time left, if the path goes on in this tick.
    fn advance_manager(&mut self, manager: Obj, traveller: Obj, seconds: f32) -> Option<f32> {
        let dest = self.read(manager, path_manager::DEST);
        let Some((to, from)) = self
            .path_point(dest)
            .and_then(|to| Some((to, self.path_point(self.read(to, path_point::PREV))?)))
        else {
            self.send(manager, events::FINISHED_INTERPOLATION, (Obj::NONE,));
            return None;
        };
        let (rate, pause) =
            (self.read(manager, path_manager::PHYS_RATE), self.read(manager, path_manager::REMAINING_PAUSE));
        if pause > 0.0 {
            self.write(manager, path_manager::REMAINING_PAUSE, (pause - seconds).max(0.0));
            return (pause <= seconds)
                .then(|| self.end_segment(manager, to, rate >= 0.0, seconds - pause))?;
        }
        let before = self.read(manager, path_manager::PHYS_ALPHA);
        let [first, second] = [from, to].map(|point| self.read(point, path_point::DESIRED_SPEED));
        let speed = match self.read(traveller, actor::PATH_SPEED) {
            own if own > 0.0 => own,
            _ if second == 0.0 => self.velocity(traveller).length(),
            _ => first + (second - first) * before,
        };
        let length = self.read(to, path_point::PATH_DIST);
        let pace = if length > 0.0 { rate * speed / length } else { rate };
        let wanted = before + pace * seconds;
        let alpha = wanted.clamp(0.0, 1.0);
        self.write(manager, path_manager::PHYS_ALPHA, alpha);
        self.send(manager, events::UPDATE_CAMERA, (alpha,));

        let (leaves, arrives) = (self.location(from), self.location(to));
        let controls = [
            leaves + self.read(from, path_point::START_CONTROL),
            arrives + self.read(to, path_point::END_CONTROL),
        ];
        let (location, tangent) = bezier([leaves, controls[0], controls[1], arrives], alpha);
        let faces_ahead = self.read(to, path_point::FACES_MOVE);
        let rotation = if faces_ahead {
            Rotator::facing(tangent * rate.signum())
        } else {
            self.blend_facing(from, to, alpha)
        };
        self.move_actor(traveller, location - self.location(traveller), Some(rotation));
        let has_arrived = pace > 0.0 && wanted >= 1.0 || pace < 0.0 && wanted <= 0.0;
        has_arrived.then(|| self.end_segment(manager, to, pace > 0.0, (wanted - alpha) / pace))?
    }

    fn end_segment(&mut self, manager: Obj, point: Obj, is_forward: bool, left: f32) -> Option<f32> {
        self.write(manager, path_manager::PHYS_ALPHA, if is_forward { 0.0 } else { 1.0 });
        self.send(point, events::INTERPOLATE_END, (manager, is_forward));
        let goes_on = self.read(manager, path_manager::DEST) != point
            || self.read(manager, path_manager::REMAINING_PAUSE) > 0.0;
        goes_on.then_some(left)
    }

    /// UT: the traveller's own physics takes it from `Target` to that point's `Next`.
    pub(super) fn follow_points(&mut self, traveller: Obj, step: f32) -> Option<()> {
        self.begin_stride(traveller);
        let mut left = step;
        for _ in 0..MOST_SEGMENTS {
            if left <= 0.0 || !self.read(traveller, actor::IS_INTERPOLATING) {
                break;
            }
            left = self.advance_on_points(traveller, left)?;
            self.continues(traveller, Physics::INTERPOLATING)?;
        }
        self.take_measured_velocity(traveller, step);
        Some(())
    }

    fn advance_on_points(&mut self, traveller: Obj, seconds: f32) -> Option<f32> {
        let from = self.path_point(self.read(traveller, actor::TARGET))?;
        let to = self.path_point(self.read(from, path_point::NEXT))?;
        let before = self.read(traveller, actor::PHYS_ALPHA);
        let [first, second] = [from, to].map(|point| self.read(point, path_point::RATE_MODIFIER));
        let pace = self.read(traveller, actor::PHYS_RATE) * (first + (second - first) * before);
        let wanted = before + pace * seconds;
        let alpha = wanted.clamp(0.0, 1.0);
        self.write(traveller, actor::PHYS_ALPHA, alpha);

        let outer = self
            .path_point(self.read(from, path_point::PREV))
            .zip(self.path_point(self.read(to, path_point::NEXT)));
        let location = match outer {
            Some((earlier, later)) => {
                let weights = [alpha + 1.0, alpha, alpha - 1.0, alpha - 2.0]
                    .map(|x| x * x * (x * x / 16.0 - 0.5) + 1.0);
                let points = [earlier, from, to, later].map(|point| self.location(point));
                points.iter().zip(weights).map(|(&point, weight)| point * weight).sum::<Vec3>()
                    / weights.iter().sum::<f32>()
            }
            None => self.location(from).lerp(self.location(to), alpha),
        };
        self.move_actor(
            traveller,
            location - self.location(traveller),
            Some(self.blend_facing(from, to, alpha)),
        );
        let is_forward = pace > 0.0;
        if !(is_forward && wanted >= 1.0 || pace < 0.0 && wanted <= 0.0) {
            return Some(0.0);
        }
        self.send(from, events::INTERPOLATE_END, (traveller,));
        self.send(traveller, events::INTERPOLATE_END, (from,));
        self.write(traveller, actor::PHYS_ALPHA, if is_forward { 0.0 } else { 1.0 });
        self.write(traveller, actor::TARGET, if is_forward { to } else { self.read(from, path_point::PREV) });
        Some((wanted - alpha) / pace)
    }
}
