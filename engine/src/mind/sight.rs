//! What pawns can see. The world and movers block a line of sight.

use glam::Vec3;
use smallvec::SmallVec;
use wandwork_script::{Obj, Out};

use crate::actors::{Collision, Kind};
use crate::engine::Engine;
use crate::events;
use crate::motion::{flat, unit};
use crate::variables::pawn;

/// Beyond this, only the line to a target's centre is tried.
const FAR: f32 = 1000.0;
/// Within this, a pawn is also seen by its edges.
const NEAR: f32 = 500.0;
/// `PickTarget` and `PickAnyTarget` look this far.
const AIMING_RANGE: f32 = 2000.0;
/// `PlayerCanSeeMe` looks within 60° of the view, whose cosine this is.
const PLAYER_CONE: f32 = 0.5;

impl Engine {
    pub(crate) fn eye(&self, pawn: Obj) -> Vec3 {
        self.location(pawn) + Vec3::Z * self.read(pawn, pawn::BASE_EYE_HEIGHT)
    }

    /// Ignores `SightRadius` and facing.
    pub(crate) fn has_line_of_sight(&mut self, seer: Obj, other: Obj) -> bool {
        let (to_pawns, to_things) =
            if self.read(seer, pawn::IS_PLAYER) { (5000.0, 4000.0) } else { (4000.0, 3000.0) };
        let range = match self.is(other, Kind::PAWN) {
            true => to_pawns * (0.015 * (f32::from(self.read(other, pawn::VISIBILITY)) + 16.0)).min(1.0),
            false => to_things,
        };
        self.is_actor(other)
            && self.location(other).distance(self.location(seer)) <= range
            && self.is_in_view(seer, other)
    }

    pub(crate) fn can_see(&mut self, seer: Obj, other: Obj) -> bool {
        if !self.is_actor(other) {
            return false;
        }
        let visibility = if self.is(other, Kind::PAWN) {
            (f32::from(self.read(other, pawn::VISIBILITY)) / 128.0).min(1.0)
        } else {
            1.0
        };
        let limit = if self.read(seer, pawn::IS_PLAYER) { 4000.0 } else { 3464.0 };
        let range = (self.read(seer, pawn::SIGHT_RADIUS) * visibility).min(limit);
        let toward = self.location(other) - self.location(seer);
        let cone = self.rotation(seer).forward().dot(unit(toward)) - self.read(seer, pawn::PERIPHERAL_VISION);
        let stimulus = 0.2 + cone * if cone < 0.0 { 0.17 } else { 0.8 };
        self.write(seer, pawn::STIMULUS, stimulus);
        // What is above or below counts as further off, the more so for a pawn with little `Skill`.
        let height = toward.z / (self.read(seer, pawn::SKILL) + 1.0).max(1.0);
        let distance = (toward.length_squared() + height * height).sqrt();
        stimulus > 0.0 && distance / stimulus <= range && self.is_in_view(seer, other)
    }

    fn is_in_view(&mut self, seer: Obj, other: Obj) -> bool {
        let (eye, own, centre) = (self.eye(seer), self.location(seer), self.location(other));
        let ends = [seer, other];
        if other == self.read(seer, pawn::ENEMY)
            && [eye, own].iter().any(|&from| self.is_in_sight(from, centre, ends))
        {
            self.write(seer, pawn::LAST_SEEN_POS, centre);
            self.write(seer, pawn::LAST_SEEING_POS, own);
            return true;
        }
        let (distance, Collision { radius, height, .. }) = (own.distance(centre), self.get(other));
        if distance > FAR {
            return self.is_in_sight(eye, centre, ends);
        }
        let edge = Vec3::Z.cross(unit(flat(centre - own))) * radius;
        self.is_in_sight(eye, centre + Vec3::Z * (0.8 * height), ends)
            || self.is(other, Kind::PAWN)
                && distance <= NEAR
                && [edge, -edge].iter().any(|&edge| self.is_in_sight(eye, centre + edge, ends))
    }

    /// A few times a second, tells a pawn of the players that it sees and of an enemy that it does not.
    pub(crate) fn look_around(&mut self, seer: Obj, step: f32) {
        let left = self.read(seer, pawn::SIGHT_COUNTER) - step;
        let restart = if left <= 0.0 { 0.2 + 0.2 * self.vm.random.fraction() } else { left };
        self.write(seer, pawn::SIGHT_COUNTER, restart);
        if left > 0.0 {
            return;
        }
        if self.vm.handles(seer, self.event(events::SEE_PLAYER)) {
            let players: SmallVec<[Obj; 4]> =
                self.pawns().filter(|&other| other != seer && self.read(other, pawn::IS_PLAYER)).collect();
            for player in players {
                if self.is_alive(player) && self.can_see(seer, player) {
                    self.send(seer, events::SEE_PLAYER, (player,));
                }
            }
        }
        let enemy = self.read(seer, pawn::ENEMY);
        if self.has_line_of_sight(seer, enemy) {
            self.write(seer, pawn::LAST_SEEN_TIME, self.clock.seconds as f32);
        } else if !enemy.is_none() {
            self.send(seer, events::ENEMY_NOT_VISIBLE, ());
        }
    }

    /// Script's `PlayerCanSeeMe`. Only the local player counts, and it sees a wider actor from further off.
    pub(crate) fn is_watched(&mut self, actor: Obj) -> bool {
        let player = self.player.pawn;
        let toward = self.location(actor) - self.location(player);
        let range_squared = (self.get::<Collision>(actor).radius + 3.6) * 100_000.0;
        let is_faced = self.read(player, pawn::VIEW_ROTATION).forward().dot(unit(toward)) >= PLAYER_CONE;
        self.is_alive(player)
            && toward.length_squared() < range_squared
            && (is_faced || self.read(player, pawn::HAS_BEHIND_VIEW))
            && self.has_line_of_sight(player, actor)
    }

    /// Of the candidates with `bProjTarget` in sight and range, the one nearest to the line of fire, if it beats `best_aim`.
    pub(crate) fn pick_target(
        &mut self,
        aimer: Obj,
        candidates: Vec<Obj>,
        (best_aim, best_distance): (Out<f32>, Out<f32>),
        (aim, start): (Vec3, Vec3),
    ) -> Obj {
        let mut best = Obj::NONE;
        for candidate in candidates.into_iter().filter(|&candidate| candidate != aimer) {
            let toward = self.location(candidate) - start;
            let cosine = aim.dot(unit(toward));
            if cosine > best_aim.get().max(0.0)
                && self.get::<Collision>(candidate).is_target
                && toward.length() <= AIMING_RANGE
                && self.has_line_of_sight(aimer, candidate)
            {
                best_aim.set(cosine);
                best_distance.set(toward.length());
                best = candidate;
            }
        }
        best
    }
}
