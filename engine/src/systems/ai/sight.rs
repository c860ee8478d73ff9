//! What pawns can see. The world and movers block a line of sight.

use glam::Vec3;
use smallvec::SmallVec;
use wandwork_script::{Obj, Out};

use crate::components::{Collision, Kind};
use crate::engine::Engine;
use crate::level::variables::pawn;
use crate::level::{LevelState, events};
use crate::math::{flat, unit};

/// Beyond this, only the line to a target's centre is tried.
const FAR: f32 = 1000.0;
/// Within this, a pawn is also seen by its edges.
const NEAR: f32 = 500.0;
/// `PickTarget` and `PickAnyTarget` look this far.
const AIMING_RANGE: f32 = 2000.0;
/// `PlayerCanSeeMe` looks within 60° of the view, whose cosine this is.
const PLAYER_CONE: f32 = 0.5;

fn eye_location(level: &LevelState, pawn: Obj) -> Vec3 {
    level.location(pawn) + Vec3::Z * level.read(pawn, pawn::BASE_EYE_HEIGHT)
}

/// Ignores `SightRadius` and facing.
pub(crate) fn has_line_of_sight(level: &mut LevelState, seer: Obj, other: Obj) -> bool {
    let (to_pawns, to_things) =
        if level.read(seer, pawn::IS_PLAYER) { (5000.0, 4000.0) } else { (4000.0, 3000.0) };
    let range = match level.is(other, Kind::PAWN) {
        true => to_pawns * (0.015 * (f32::from(level.read(other, pawn::VISIBILITY)) + 16.0)).min(1.0),
        false => to_things,
    };
    level.is_actor(other)
        && level.location(other).distance(level.location(seer)) <= range
        && is_in_view(level, seer, other)
}

pub(crate) fn can_see(level: &mut LevelState, seer: Obj, other: Obj) -> bool {
    if !level.is_actor(other) {
        return false;
    }
    let visibility = if level.is(other, Kind::PAWN) {
        (f32::from(level.read(other, pawn::VISIBILITY)) / 128.0).min(1.0)
    } else {
        1.0
    };
    let limit = if level.read(seer, pawn::IS_PLAYER) { 4000.0 } else { 3464.0 };
    let range = (level.read(seer, pawn::SIGHT_RADIUS) * visibility).min(limit);
    let toward = level.location(other) - level.location(seer);
    let cone = level.rotation(seer).forward().dot(unit(toward)) - level.read(seer, pawn::PERIPHERAL_VISION);
    let stimulus = 0.2 + cone * if cone < 0.0 { 0.17 } else { 0.8 };
    level.write(seer, pawn::STIMULUS, stimulus);
    // What is above or below counts as further off, the more so for a pawn with little `Skill`.
    let height = toward.z / (level.read(seer, pawn::SKILL) + 1.0).max(1.0);
    let distance = (toward.length_squared() + height * height).sqrt();
    stimulus > 0.0 && distance / stimulus <= range && is_in_view(level, seer, other)
}

fn is_in_view(level: &mut LevelState, seer: Obj, other: Obj) -> bool {
    let (eye, own, centre) = (eye_location(level, seer), level.location(seer), level.location(other));
    let ends = [seer, other];
    if other == level.read(seer, pawn::ENEMY)
        && [eye, own].iter().any(|&from| level.is_in_sight(from, centre, ends))
    {
        level.write(seer, pawn::LAST_SEEN_POS, centre);
        level.write(seer, pawn::LAST_SEEING_POS, own);
        return true;
    }
    let (distance, Collision { radius, height, .. }) = (own.distance(centre), level.get(other));
    if distance > FAR {
        return level.is_in_sight(eye, centre, ends);
    }
    let edge = Vec3::Z.cross(unit(flat(centre - own))) * radius;
    level.is_in_sight(eye, centre + Vec3::Z * (0.8 * height), ends)
        || level.is(other, Kind::PAWN)
            && distance <= NEAR
            && [edge, -edge].iter().any(|&edge| level.is_in_sight(eye, centre + edge, ends))
}

/// A few times a second, tells a pawn of the players that it sees and of an enemy that it does not.
pub(crate) fn look_around(engine: &mut Engine, seer: Obj, delta_time: f32) {
    let left = engine.level.read(seer, pawn::SIGHT_COUNTER) - delta_time;
    let restart = if left <= 0.0 { 0.2 + 0.2 * engine.level.vm.random.fraction() } else { left };
    engine.level.write(seer, pawn::SIGHT_COUNTER, restart);
    if left > 0.0 {
        return;
    }
    if engine.level.vm.handles(seer, engine.level.event(events::SEE_PLAYER)) {
        let players: SmallVec<[Obj; 4]> = engine
            .level
            .pawns()
            .filter(|&other| other != seer && engine.level.read(other, pawn::IS_PLAYER))
            .collect();
        for player in players {
            if engine.level.is_alive(player) && can_see(&mut engine.level, seer, player) {
                engine.call_event(seer, events::SEE_PLAYER, (player,));
            }
        }
    }
    let enemy = engine.level.read(seer, pawn::ENEMY);
    if has_line_of_sight(&mut engine.level, seer, enemy) {
        engine.level.write(seer, pawn::LAST_SEEN_TIME, engine.level.clock.seconds as f32);
    } else if !enemy.is_none() {
        engine.call_event(seer, events::ENEMY_NOT_VISIBLE, ());
    }
}

/// Script's `PlayerCanSeeMe`. Only the local player counts, and it sees a wider actor from further off.
pub(crate) fn is_watched(engine: &mut Engine, actor: Obj) -> bool {
    let player = engine.player.pawn;
    let toward = engine.level.location(actor) - engine.level.location(player);
    let range_squared = (engine.level.get::<Collision>(actor).radius + 3.6) * 100_000.0;
    let is_faced = engine.level.read(player, pawn::VIEW_ROTATION).forward().dot(unit(toward)) >= PLAYER_CONE;
    engine.level.is_alive(player)
        && toward.length_squared() < range_squared
        && (is_faced || engine.level.read(player, pawn::HAS_BEHIND_VIEW))
        && has_line_of_sight(&mut engine.level, player, actor)
}

/// Of the candidates with `bProjTarget` in sight and range, the one nearest to the line of fire, if it beats `best_aim`.
pub(crate) fn pick_target(
    level: &mut LevelState,
    aimer: Obj,
    candidates: Vec<Obj>,
    (best_aim, best_distance): (Out<f32>, Out<f32>),
    (aim, start): (Vec3, Vec3),
) -> Obj {
    let mut best = Obj::NONE;
    for candidate in candidates.into_iter().filter(|&candidate| candidate != aimer) {
        let toward = level.location(candidate) - start;
        let cosine = aim.dot(unit(toward));
        if cosine > best_aim.get().max(0.0)
            && level.get::<Collision>(candidate).proj_target
            && toward.length() <= AIMING_RANGE
            && has_line_of_sight(level, aimer, candidate)
        {
            best_aim.set(cosine);
            best_distance.set(toward.length());
            best = candidate;
        }
    }
    best
}
