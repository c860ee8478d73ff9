//! Sliding along what is hit.

use glam::Vec3;
use wandwork_script::Obj;

use super::{flat, unit};
use crate::actors::{Acceleration, Kind, Physics};
use crate::collision::Hit;
use crate::engine::Engine;
use crate::events;
use crate::variables::pawn;

/// What is left of a move, laid along the surface that stopped it.
#[inline]
pub(crate) fn slide(way: Vec3, hit: &Hit) -> Vec3 {
    (way - hit.normal * way.dot(hit.normal)) * (1.0 - hit.time)
}

/// What is left of a slide along a first wall once a second has stopped it. It never opposes `wish`.
pub(crate) fn two_wall_adjust(wish: Vec3, sliding: Vec3, first: Vec3, second: &Hit) -> Vec3 {
    if first.dot(second.normal) <= 0.0 {
        let crease = unit(second.normal.cross(first));
        let along = crease * (sliding.dot(crease) * (1.0 - second.time));
        return if along.dot(wish) < 0.0 { -along } else { along };
    }
    Some(slide(sliding, second)).filter(|along| along.dot(wish) > 0.0).unwrap_or(Vec3::ZERO)
}

impl Engine {
    /// Script's `MoveSmooth`: at most three moves.
    ///
    /// There is no floor or slope test, so a move down onto a ramp slides down it. HP1's cutscenes were
    /// tuned around that.
    pub(crate) fn move_smooth(&mut self, actor: Obj, way: Vec3) -> bool {
        let first = self.move_actor(actor, way, None);
        let Some(wall) = first.blocked else { return first.at_all };
        let sliding = slide(way, &wall);
        // Only rounding can make a slide oppose its move, and a flat floor must still send `HitWall`.
        if way.dot(sliding) < -1e-6 * way.length_squared() {
            return first.at_all;
        }
        self.send(actor, events::HIT_WALL, (wall.normal, wall.actor));
        if self.is_alive(actor)
            && let Some(second) = self.move_by(actor, sliding)
            && self.is_alive(actor)
        {
            self.move_by(actor, two_wall_adjust(unit(way), sliding, wall.normal, &second));
        }
        first.at_all
    }

    /// How the physics modes tell of a wall. A pawn hears only of one that it is steering into.
    pub(crate) fn report_wall(&mut self, actor: Obj, wall: &Hit) {
        if self.is(wall.actor, Kind::PAWN) {
            return;
        }
        if self.is(actor, Kind::PAWN) {
            if self.get::<Acceleration>(actor).0 == Vec3::ZERO {
                return;
            }
            let physics = self.get::<Physics>(actor);
            let heading = self.read(actor, pawn::DESTINATION) - self.location(actor);
            let level = |vector| if physics == Physics::WALKING { unit(flat(vector)) } else { unit(vector) };
            if level(heading).dot(level(wall.normal)).min(1.0) > self.read(actor, pawn::MIN_HIT_WALL) {
                return;
            }
            if physics != Physics::FALLING && !self.vm.is_probing(actor, self.event(events::HIT_WALL)) {
                self.write(actor, pawn::MOVE_TIMER, -1.0);
                return self.write(actor, pawn::IS_FROM_WALL, true);
            }
        }
        self.send(actor, events::HIT_WALL, (wall.normal, wall.actor));
    }

    /// Reports a wall and slides along it, then the same for a second. `None` if the mode has ended.
    pub(crate) fn report_and_slide(&mut self, actor: Obj, way: Vec3, wall: Hit, mode: Physics) -> Option<()> {
        self.report_wall(actor, &wall);
        self.continues(actor, mode)?;
        let sliding = slide(way, &wall);
        if let Some(second) = self.move_by(actor, sliding) {
            self.continues(actor, mode)?;
            self.report_wall(actor, &second);
            self.continues(actor, mode)?;
            self.move_by(actor, two_wall_adjust(unit(way), sliding, wall.normal, &second));
        }
        self.continues(actor, mode)
    }

    /// `None` once an event has destroyed the actor or changed its physics.
    #[inline]
    pub(crate) fn continues(&self, actor: Obj, mode: Physics) -> Option<()> {
        (self.is_alive(actor) && self.get::<Physics>(actor) == mode).then_some(())
    }
}
