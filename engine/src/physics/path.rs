//! Unreal Tournament's `PHYS_Interpolating`, and what it shares with HP1's `InterpolationManager`.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use super::mover::blend_rotation;
use crate::actors::{Kind, Physics};
use crate::engine::Engine;
use crate::events;
use crate::variables::{actor, path_point};

/// Script could otherwise send a traveller from point to point for ever within one tick.
pub(super) const MOST_SEGMENTS: usize = 16;

impl Engine {
    pub(super) fn path_point(&self, object: Obj) -> Option<Obj> {
        self.is(object, Kind::PATH_POINT).then_some(object)
    }

    /// Between two actors' rotations, the short way round.
    pub(super) fn blend_facing(&self, from: Obj, to: Obj, share: f32) -> Rotator {
        let start = self.rotation(from);
        blend_rotation(start, start + (self.rotation(to) - start).normalized(), share)
    }

    /// The traveller's own physics takes it from `Target` to that point's `Next`.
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
