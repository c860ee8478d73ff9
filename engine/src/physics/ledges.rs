//! Where a walker's floor ends: seeing that coming, holding back, jumping and falling.

use glam::Vec3;
use wandwork_script::Obj;

use super::TimeLeft;
use crate::actors::{Acceleration, Physics, Stride, Velocity};
use crate::collision::{Aabb, Hit, Layers, Sweep};
use crate::engine::Engine;
use crate::events;
use crate::motion::{flat, is_negligible, slide, unit};
use crate::variables::{pawn, player_pawn, zone};

/// The auto jump is made if it would land this much higher than a fall.
const WORTH_JUMPING: f32 = 10.0;
const FLIGHT_SWEEPS: usize = 10;
const FLIGHT_SWEEP_SECONDS: f32 = 0.2;

/// What a walker has been through this tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Brink {
    was_warned: bool,
}

impl Engine {
    /// Sends `MayFall` at most once a tick, and returns whether the pawn may go over.
    fn may_fall(&mut self, walker: Obj, brink: &mut Brink) -> Option<bool> {
        if self.read(walker, pawn::CAN_JUMP) && !std::mem::replace(&mut brink.was_warned, true) {
            self.send(walker, events::MAY_FALL, ());
            self.continues(walker, Physics::WALKING)?;
        }
        Some(self.read(walker, pawn::CAN_JUMP))
    }

    #[inline(always)]
    fn has_floor_ahead(&self, walker: Obj, ahead: Vec3) -> bool {
        let own = self.probe_box(walker);
        // Deeper by the distance ahead, so that a slope is no ledge.
        let depth = self.read(walker, pawn::MAX_STEP_HEIGHT) + 2.0 + ahead.length();
        let probe = Sweep::of(Aabb { centre: own.centre + ahead, ..own }, Vec3::NEG_Z * depth);
        self.is_blocked(walker, probe)
    }

    /// Traces back along a walk from `beyond`, just below the feet.
    fn cliff_face(&self, walker: Obj, beyond: Vec3, heading: Vec3) -> Option<(Hit, Vec3)> {
        let extent = self.extent(walker);
        let start = beyond - Vec3::Z * (extent.z + 4.0);
        let line = Sweep::line(start, start - heading * (4.0 * extent.x + 32.0));
        let face =
            self.first_hit(walker, line, Layers::SCENERY).filter(|face| face.normal.dot(heading) > 0.25)?;
        Some((face, line.at(face.time)))
    }

    /// The move that a careful walker makes in place of `way`. Retail's probe sizes are not known.
    pub(super) fn look_ahead(&mut self, walker: Obj, way: Vec3, brink: &mut Brink) -> Option<Vec3> {
        let is_player = self.is_player(walker);
        if if is_player { !self.read(walker, pawn::IS_WALKING) } else { self.read(walker, pawn::CAN_FLY) } {
            return Some(way);
        }
        let avoids = self.read(walker, pawn::AVOIDS_LEDGES);
        let heading = unit(way);
        let ahead = heading * (self.extent(walker).x * if avoids { 1.0 } else { 0.5 });
        if self.has_floor_ahead(walker, ahead) || !self.has_floor_ahead(walker, Vec3::ZERO) {
            return Some(way);
        }
        if is_player {
            return Some(Vec3::ZERO);
        }
        let face = self
            .cliff_face(walker, self.location(walker) + ahead, heading)
            .map(|(face, _)| unit(flat(face.normal)));
        if let Some(face) = face.filter(|_| avoids) {
            if self.read(walker, pawn::STOPS_AT_LEDGES) {
                self.write(walker, pawn::MOVE_TIMER, -1.0);
            }
            return Some(-face * way.length());
        }
        if self.may_fall(walker, brink)? {
            return Some(way);
        }
        let aside = Vec3::Z.cross(way);
        let others = face.map_or([aside, -aside], |face| [way - face * way.dot(face); 2]);
        let is_safe = |&other: &Vec3| {
            other.length() > 0.1 * way.length()
                && (face.is_some() || self.has_floor_ahead(walker, unit(other) * ahead.length()))
        };
        let detour = others.into_iter().find(is_safe);
        if detour.is_none() {
            self.write(walker, pawn::MOVE_TIMER, -1.0);
        }
        Some(detour.unwrap_or(Vec3::ZERO))
    }

    /// The floor is gone, after a move by `way`.
    pub(super) fn leave_ledge(
        &mut self,
        walker: Obj,
        way: Vec3,
        time: TimeLeft,
        mut brink: Brink,
    ) -> Option<()> {
        let holds_back = !self.may_fall(walker, &mut brink)? || self.read(walker, pawn::IS_WALKING);
        let start = self.get::<Stride>(walker).start;
        let walked_off = !is_negligible(way) && self.get::<Acceleration>(walker).0 != Vec3::ZERO;
        if holds_back && walked_off && self.has_floor_ahead(walker, start - self.location(walker)) {
            self.set(walker, Velocity::default());
            self.write(walker, pawn::MOVE_TIMER, -1.0);
            self.relocate(walker, start);
            return None;
        }
        self.auto_jump(walker, way);
        self.continues(walker, Physics::WALKING)?;
        self.start_falling(walker, Physics::WALKING, time)
    }

    pub(super) fn start_falling(&mut self, actor: Obj, from: Physics, time: TimeLeft) -> Option<()> {
        self.change(actor, |Velocity(velocity)| velocity.z = 0.0);
        self.send(actor, events::FALLING, ());
        if self.continues(actor, from).is_some() {
            self.set_physics(actor, Physics::FALLING, None);
        }
        self.continues(actor, Physics::FALLING)?;
        self.fall_on(actor, time)
    }

    /// HP1 jumps for the player where that would do any good.
    fn auto_jump(&mut self, player: Obj, way: Vec3) {
        if !self.is_player(player) || !self.read(player, player_pawn::AUTO_JUMPS) {
            return;
        }
        let (location, velocity) = (self.location(player), flat(self.velocity(player)));
        let Some((face, at)) = self.cliff_face(player, location, unit(way)) else { return };
        // Where the pawn's box still has its last sliver on the floor.
        let overhang = face.normal.abs().dot(self.extent(player)) - 1.0;
        let edge = at.with_z(location.z) + unit(way) * (overhang / face.normal.dot(unit(way)));
        let jump = velocity + Vec3::Z * self.read(player, pawn::JUMP_Z);
        if self.landing_height(player, edge, jump)
            > self.landing_height(player, location, velocity) + WORTH_JUMPING
        {
            self.move_by(player, edge - location);
            self.send(player, events::DO_JUMP, (1.0_f32,));
        }
    }

    /// How high a flight would end: on ground, at a wall that can be climbed, or wherever it has got to.
    fn landing_height(&mut self, pawn: Obj, mut location: Vec3, mut velocity: Vec3) -> f32 {
        let gravity = self.read(self.zone(pawn), zone::GRAVITY);
        for _ in 0..FLIGHT_SWEEPS {
            let mut way = (velocity + gravity * (FLIGHT_SWEEP_SECONDS / 2.0)) * FLIGHT_SWEEP_SECONDS;
            velocity += gravity * FLIGHT_SWEEP_SECONDS;
            for _ in 0..2 {
                let Some(hit) = self.try_move(pawn, location, way) else {
                    location += way;
                    break;
                };
                location += way * hit.time;
                if hit.is_walkable() {
                    return location.z;
                }
                if let Some(top) = self.mount_target(pawn, location, &hit, 0.0) {
                    return top.z;
                }
                way = slide(way, &hit);
                velocity -= hit.normal * velocity.dot(hit.normal);
            }
        }
        location.z
    }
}
