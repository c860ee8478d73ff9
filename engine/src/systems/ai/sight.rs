//! What a pawn can see. Retail's `APawn::LineOfSightTo`, and the natives and events that are built on it.
//!
//! The level's geometry and movers block sight, and other actors do not. The tests take `&mut LevelState` because
//! seeing leaves notes on the pawn: `Stimulus`, `LastSeenPos` and `LastSeeingPos`.

use glam::Vec3;
use wandwork_package::portable::Float;
use wandwork_script::{Obj, Out};

use crate::components::{Collision, Kind, PawnTimers};
use crate::engine::Engine;
use crate::level::variables::pawn;
use crate::level::{LevelState, events};
use crate::math::{horizontal, safe_normal};

/// How many units away `LineOfSightTo` finds a target.
struct SightRange {
    to_pawns: f32,
    to_others: f32,
}

/// The ranges of a pawn with `bIsPlayer`, and of any other. (Retail)
const PLAYER_RANGE: SightRange = SightRange { to_pawns: 5000.0, to_others: 4000.0 };
const NON_PLAYER_RANGE: SightRange = SightRange { to_pawns: 4000.0, to_others: 3000.0 };
/// The range to a pawn is scaled by this × (its `Visibility` + this bias), and at most by 1. (Retail)
const VISIBILITY_SCALE: f32 = 0.015;
const VISIBILITY_BIAS: f32 = 16.0;
/// Beyond this many units, only the line to a target's centre is tried. (Retail)
const CENTRE_ONLY_DISTANCE: f32 = 1000.0;
/// Nearer than that, the line goes to this share of the target's `CollisionHeight` above its centre. (Retail)
const HEAD_HEIGHT: f32 = 0.8;
/// Within this many units, a pawn is also seen by its two side edges. (Retail)
const EDGES_DISTANCE: f32 = 500.0;

/// `CanSee` finds a pawn of this `Visibility` or more at the whole `SightRadius`. (Retail)
const FULL_VISIBILITY: f32 = 128.0;
/// `CanSee` looks at most this many units, for a pawn with `bIsPlayer` and for any other. (Retail)
const MAX_PLAYER_SIGHT_RADIUS: f32 = 4000.0;
const MAX_SIGHT_RADIUS: f32 = 3464.0;
/// `Stimulus` is this at the edge of `PeripheralVision`. It changes with the cosine at one rate inside that edge, and
/// at another outside it. (Retail)
const STIMULUS_AT_EDGE: f32 = 0.2;
const STIMULUS_SLOPE_INSIDE: f32 = 0.8;
const STIMULUS_SLOPE_OUTSIDE: f32 = 0.17;

/// `SightCounter` restarts at this many seconds, plus a random share of this many more. (Port)
const MIN_SIGHT_INTERVAL: f32 = 0.2;
const SIGHT_INTERVAL_SPREAD: f32 = 0.2;

/// `PlayerCanSeeMe` looks within 60° of the view, which has this cosine. (Retail)
const PLAYER_VIEW_COSINE: f32 = 0.5;
/// Its squared range is (the actor's radius + this bias) × this scale. (Retail)
const PLAYER_VIEW_RADIUS_BIAS: f32 = 3.6;
const PLAYER_VIEW_RANGE_SCALE: f32 = 100_000.0;

/// `PickTarget` and `PickAnyTarget` look this many units. (Retail)
const PICK_TARGET_RANGE: f32 = 2000.0;

/// Script's `LineOfSightTo`, which ignores `SightRadius` and where the pawn is facing.
pub(crate) fn line_of_sight_to(level: &mut LevelState, pawn: Obj, other: Obj) -> bool {
    let ranges = if level.read(pawn, pawn::IS_PLAYER) { PLAYER_RANGE } else { NON_PLAYER_RANGE };
    let range = if level.is(other, Kind::PAWN) {
        let visibility = f32::from(level.read(other, pawn::VISIBILITY));
        ranges.to_pawns * (VISIBILITY_SCALE * (visibility + VISIBILITY_BIAS)).at_most(1.0)
    } else {
        ranges.to_others
    };
    level.is_actor(other)
        && level.location(other).distance(level.location(pawn)) <= range
        && trace_sight_lines(level, pawn, other)
}

/// Script's `CanSee`. A target must be nearer the further it is from straight ahead. Sets `Stimulus`.
pub(crate) fn can_see(level: &mut LevelState, pawn: Obj, other: Obj) -> bool {
    if !level.is_actor(other) {
        return false;
    }
    let visibility = if level.is(other, Kind::PAWN) {
        (f32::from(level.read(other, pawn::VISIBILITY)) / FULL_VISIBILITY).at_most(1.0)
    } else {
        1.0
    };
    let max_range =
        if level.read(pawn, pawn::IS_PLAYER) { MAX_PLAYER_SIGHT_RADIUS } else { MAX_SIGHT_RADIUS };
    let range = (level.read(pawn, pawn::SIGHT_RADIUS) * visibility).at_most(max_range);
    let offset = level.location(other) - level.location(pawn);
    let inside_edge =
        level.rotation(pawn).forward().dot(safe_normal(offset)) - level.read(pawn, pawn::PERIPHERAL_VISION);
    let slope = if inside_edge < 0.0 { STIMULUS_SLOPE_OUTSIDE } else { STIMULUS_SLOPE_INSIDE };
    let stimulus = STIMULUS_AT_EDGE + inside_edge * slope;
    level.write(pawn, pawn::STIMULUS, stimulus);
    // A target above or below counts as further off, the more so for a pawn with little `Skill`.
    let height = offset.z / (level.read(pawn, pawn::SKILL) + 1.0).at_least(1.0);
    let distance = (offset.length_squared() + height * height).sqrt();
    stimulus > 0.0 && distance / stimulus <= range && trace_sight_lines(level, pawn, other)
}

/// Whether any of the lines from the pawn's eye to `other` is clear. Seeing the centre of its `Enemy` sets
/// `LastSeenPos` and `LastSeeingPos`.
fn trace_sight_lines(level: &mut LevelState, pawn: Obj, other: Obj) -> bool {
    let (location, centre) = (level.location(pawn), level.location(other));
    let eye = location + Vec3::Z * level.read(pawn, pawn::BASE_EYE_HEIGHT);
    let is_clear = |start, end| level.is_in_sight(start, end, [pawn, other]);
    if other == level.read(pawn, pawn::ENEMY) && (is_clear(eye, centre) || is_clear(location, centre)) {
        level.write(pawn, pawn::LAST_SEEN_POS, centre);
        level.write(pawn, pawn::LAST_SEEING_POS, location);
        return true;
    }
    let distance = location.distance(centre);
    if distance > CENTRE_ONLY_DISTANCE {
        return is_clear(eye, centre);
    }
    let Collision { radius, height, .. } = level.get(other);
    if is_clear(eye, centre + Vec3::Z * (HEAD_HEIGHT * height)) {
        return true;
    }
    let side = Vec3::Z.cross(safe_normal(horizontal(centre - location))) * radius;
    level.is(other, Kind::PAWN)
        && distance <= EDGES_DISTANCE
        && (is_clear(eye, centre + side) || is_clear(eye, centre - side))
}

/// Counts `SightCounter` down. When it runs out, a few times a second, raises `SeePlayer` for each player that the pawn
/// can see, and then `EnemyNotVisible` if its `Enemy` is out of sight.
pub(crate) fn update_sight(engine: &mut Engine, pawn: Obj, delta_time: f32) {
    let level = &mut engine.level;
    let mut timers = level.get(pawn);
    let is_due = count_sight_down(&mut timers, delta_time);
    // A counter that script has made NaN is not restarted.
    if timers.sight_counter <= 0.0 {
        timers.sight_counter = MIN_SIGHT_INTERVAL + SIGHT_INTERVAL_SPREAD * level.vm.random.fraction();
    }
    level.set(pawn, timers);
    if !is_due {
        return;
    }
    if level.vm.handles(pawn, level.event(events::SEE_PLAYER)) {
        for player in level.players().into_iter().filter(|&other| other != pawn) {
            if engine.level.is_alive(player) && can_see(&mut engine.level, pawn, player) {
                engine.call_event(pawn, events::SEE_PLAYER, (player,));
            }
        }
    }
    let level = &mut engine.level;
    let enemy = level.read(pawn, pawn::ENEMY);
    if line_of_sight_to(level, pawn, enemy) {
        level.write(pawn, pawn::LAST_SEEN_TIME, level.clock.seconds as f32);
    } else if !enemy.is_none() {
        engine.call_event(pawn, events::ENEMY_NOT_VISIBLE, ());
    }
}

/// Takes a tick off `SightCounter`, and returns whether the pawn is to look around.
#[inline]
pub(crate) fn count_sight_down(timers: &mut PawnTimers, delta_time: f32) -> bool {
    timers.sight_counter -= delta_time;
    timers.sight_counter <= 0.0 || timers.sight_counter.is_nan()
}

/// Script's `PlayerCanSeeMe`. Only the local player counts, and it sees a wider actor from further off. Raises no
/// event.
pub(crate) fn player_can_see_me(engine: &mut Engine, actor: Obj) -> bool {
    let (level, player) = (&mut engine.level, engine.player.pawn);
    let offset = level.location(actor) - level.location(player);
    let range_squared =
        (level.get::<Collision>(actor).radius + PLAYER_VIEW_RADIUS_BIAS) * PLAYER_VIEW_RANGE_SCALE;
    let is_ahead =
        level.read(player, pawn::VIEW_ROTATION).forward().dot(safe_normal(offset)) >= PLAYER_VIEW_COSINE;
    level.is_alive(player)
        && offset.length_squared() < range_squared
        && (is_ahead || level.read(player, pawn::BEHIND_VIEW))
        && line_of_sight_to(level, player, actor)
}

/// The search of `PickTarget` and `PickAnyTarget`: the candidate nearest to the line of fire, or None.
///
/// A candidate needs `bProjTarget`, a line of sight, and a cosine with `fire_direction` that is over `best_aim`. The
/// winner's cosine and distance are stored in `best_aim` and `best_distance`.
pub(crate) fn pick_target(
    level: &mut LevelState,
    pawn: Obj,
    candidates: Vec<Obj>,
    (best_aim, best_distance): (Out<f32>, Out<f32>),
    (fire_direction, start): (Vec3, Vec3),
) -> Obj {
    let mut best = Obj::NONE;
    for candidate in candidates.into_iter().filter(|&candidate| candidate != pawn) {
        let offset = level.location(candidate) - start;
        let cosine = fire_direction.dot(safe_normal(offset));
        if cosine > best_aim.get().at_least(0.0)
            && level.get::<Collision>(candidate).proj_target
            && offset.length() <= PICK_TARGET_RANGE
            && line_of_sight_to(level, pawn, candidate)
        {
            best_aim.set(cosine);
            best_distance.set(offset.length());
            best = candidate;
        }
    }
    best
}
