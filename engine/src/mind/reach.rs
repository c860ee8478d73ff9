//! Trial moves: whether a pawn could get somewhere directly. They move nothing and send no events.

use glam::Vec3;
use wandwork_script::Obj;

use crate::actors::{Collision, Kind, Physics};
use crate::collision::{Aabb, Layers, Sweep};
use crate::engine::Engine;
use crate::motion::{flat, slide, unit};
use crate::variables::{pawn, zone};

/// No goal but a pawn is reachable from further away.
pub(super) const FARTHEST: f32 = 1000.0;
const MOST_SWEEPS: usize = 5;
const CLOSE_ENOUGH: f32 = 1.0;

impl Engine {
    pub(crate) fn can_reach_actor(&mut self, traveller: Obj, goal: Obj) -> bool {
        let is_in_range =
            self.is(goal, Kind::PAWN) || self.location(goal).distance(self.location(traveller)) <= FARTHEST;
        self.is_actor(goal) && is_in_range && self.can_reach(traveller, self.location(goal), goal)
    }

    pub(crate) fn can_reach_point(&mut self, traveller: Obj, goal: Vec3) -> bool {
        goal.distance(self.location(traveller)) <= FARTHEST && self.can_reach(traveller, goal, Obj::NONE)
    }

    /// Meeting `target` counts as arriving.
    fn can_reach(&self, traveller: Obj, goal: Vec3, target: Obj) -> bool {
        if !self.may_enter(traveller, self.region_at(goal).zone) {
            return false;
        }
        let walks = !matches!(self.get(traveller), Physics::FLYING | Physics::SWIMMING);
        let rise = Vec3::Z * if walks { self.read(traveller, pawn::MAX_STEP_HEIGHT) } else { 0.0 };
        let mut at = self.location(traveller);
        let gap = |at: Vec3| if walks { flat(goal - at) } else { goal - at };
        let shift = |at: &mut Vec3, way: Vec3| {
            let blocked = self.try_move(traveller, *at, way);
            *at += way * blocked.map_or(1.0, |hit| hit.time);
            blocked
        };
        for _ in 0..MOST_SWEEPS {
            let before = gap(at).length();
            if before < CLOSE_ENOUGH {
                break;
            }
            shift(&mut at, rise);
            let way = gap(at);
            if let Some(wall) = shift(&mut at, way) {
                if wall.actor == target {
                    return true;
                }
                shift(&mut at, slide(way, &wall));
            }
            shift(&mut at, -rise);
            if before - gap(at).length() < CLOSE_ENOUGH {
                return false;
            }
        }
        // A walker gets there on the level, and may then only go down.
        let height = self.get::<Collision>(traveller).height + self.get::<Collision>(target).height;
        let drop = (goal.z - at.z).min(0.0);
        if walks && gap(at).length() < CLOSE_ENOUGH {
            shift(&mut at, Vec3::Z * drop);
        }
        gap(at).length() < CLOSE_ENOUGH && (goal.z - at.z).abs() <= height.max(CLOSE_ENOUGH)
    }

    fn may_enter(&self, traveller: Obj, zone: Obj) -> bool {
        let hurts = self.read(zone, zone::IS_PAIN)
            && (self.read(zone, zone::DAMAGE_TYPE).is_none()
                || self.read(zone, zone::DAMAGE_TYPE) != self.read(traveller, pawn::REDUCED_DAMAGE_TYPE));
        let drowns = self.read(zone, zone::IS_WATER) && !self.read(traveller, pawn::CAN_SWIM);
        zone == self.zone(traveller) || !(hurts || drowns)
    }

    /// Script's `EAdjustJump`: the velocity of a jump that lands as near to `Destination` as one can.
    pub(crate) fn jump_velocity(&mut self, jumper: Obj) -> Vec3 {
        let toward = self.read(jumper, pawn::DESTINATION) - self.location(jumper);
        let (up, gravity) =
            (self.read(jumper, pawn::JUMP_Z), -self.read(self.zone(jumper), zone::GRAVITY).z.min(-1.0));
        let seconds = (up + (up * up - 2.0 * gravity * toward.z).max(0.0).sqrt()) / gravity;
        let speed = (flat(toward).length() / seconds.max(0.001)).min(self.read(jumper, pawn::GROUND_SPEED));
        (unit(flat(toward)) * speed).with_z(up)
    }

    /// Script's `PickWallAdjust`: tries a jump over what is in the way, then a step to either side.
    pub(crate) fn avoid_wall(&mut self, walker: Obj) -> bool {
        let (at, radius) = (self.location(walker), self.extent(walker).x);
        let ahead = unit(flat(self.read(walker, pawn::DESTINATION) - at)) * (2.0 * radius);
        let is_open = |aside: Vec3| {
            self.try_move(walker, at, aside).is_none() && self.try_move(walker, at + aside, ahead).is_none()
        };
        let (up, gravity) =
            (self.read(walker, pawn::JUMP_Z), -self.read(self.zone(walker), zone::GRAVITY).z.min(-1.0));
        let can_jump = self.get::<Physics>(walker) == Physics::WALKING && self.read(walker, pawn::CAN_JUMP);
        if can_jump && is_open(Vec3::Z * (up * up / (2.0 * gravity))) {
            let velocity = (unit(ahead) * self.read(walker, pawn::GROUND_SPEED)).with_z(up);
            self.set(walker, crate::actors::Velocity(velocity));
            self.set_physics(walker, Physics::FALLING, None);
            return true;
        }
        let aside = Vec3::Z.cross(ahead) * 1.25;
        let detour = [aside, -aside].into_iter().find(|&aside| is_open(aside));
        detour.inspect(|&aside| self.write(walker, pawn::DESTINATION, at + aside)).is_some()
    }

    /// Script's `FindStairRotation`: a view pitch that eases toward the slope of the floor ahead.
    pub(crate) fn stair_pitch(&mut self, walker: Obj, step: f32) -> i32 {
        let view = self.read(walker, pawn::VIEW_ROTATION);
        if step > 0.33 {
            return view.pitch;
        }
        let (own, eye_height) = (self.probe_box(walker), self.read(walker, pawn::EYE_HEIGHT));
        let (reach, eye) = (own.extent.z + eye_height, own.centre + Vec3::Z * eye_height);
        let floor_below = |point: Vec3| {
            let line = Sweep::of(Aabb { centre: point, extent: Vec3::ZERO }, Vec3::NEG_Z * (2.0 * reach));
            self.first_hit(walker, line, Layers::SCENERY).map(|hit| line.at(hit.time).z)
        };
        let ahead = eye + unit(flat(view.forward())) * reach;
        let rise = floor_below(ahead)
            .zip(floor_below(eye))
            .filter(|_| self.is_line_clear(eye, ahead))
            .map_or(0.0, |(there, here)| there - here);
        let target = if rise > 6.0 {
            5400.0
        } else if rise < -6.0 {
            -5000.0
        } else {
            0.0
        };
        let pitch = f32::from(view.pitch as i16);
        let gap = (target - pitch).abs();
        let share = if gap < 1000.0 { 8000.0 * step / gap } else { 8.0 * step };
        (pitch + (target - pitch) * share.min(1.0)) as i32
    }
}
