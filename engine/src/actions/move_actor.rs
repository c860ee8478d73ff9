//! The swept move, through which every physics mode and script's `Move` and `SetRotation` go. Retail's
//! `ULevel::MoveActor`.

use glam::Vec3;
use smallvec::SmallVec;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use super::encroach::{self, Pose, Touches};
use super::{touch, zones};
use crate::components::{Base, Collision, Kind, Location, Rotation, Stages};
use crate::engine::Engine;
use crate::level::variables::pawn;
use crate::level::{Aabb, Hit, Hits, LevelState, Sweep, events};
use crate::math::{MOVE_EPSILON, is_nearly_zero};

/// A move sweeps this many units further than it goes, unless the actor is a brush. A sweep also backs off by 0.5,
/// so an actor comes to rest 2.5 from a surface. (Retail)
pub(crate) const LOOK_AHEAD: f32 = 2.0;

/// What came of [`move_actor`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct MoveResult {
    /// False if the actor is immovable, was blocked at its very start, or was refused an encroachment.
    pub(crate) succeeded: bool,
    /// What blocked the move. Its `time` is the share of the move that was made.
    pub(crate) hit: Option<Hit>,
}

impl MoveResult {
    const REFUSED: Self = Self { succeeded: false, hit: None };
    const DONE: Self = Self { succeeded: true, hit: None };
}

/// What a move's sweep met.
#[derive(Default)]
struct Contacts {
    blocker: Option<Hit>,
    /// The actors that do not block and are met before the move stops, nearest first.
    touched: SmallVec<[Obj; 4]>,
}

/// Moves an actor by as much of `delta` as is free, and gives it `rotation` if there is one. It never pushes the actor
/// out of anything.
///
/// *The events of a move* are these, in this order. A move that is blocked at its very start raises none, and nor does
/// a turn on the spot by an actor with no brush and no rider.
///
/// 1. The events of each rider's move, since the actors based on this one are carried with it.
/// 2. Unless the actor is a pawn, those of [`encroach::check_encroachment`]. The new pose is stored after them.
/// 3. `Bump` on the blocking actor, and then on this one.
/// 4. `Touch` for each actor passed, and then `UnTouch` for each that no longer overlaps.
/// 5. The events of [`zones::update_zones`].
#[inline]
pub(crate) fn move_actor(
    engine: &mut Engine,
    actor: Obj,
    delta: Vec3,
    rotation: Option<Rotator>,
) -> MoveResult {
    move_actor_or_rider(engine, actor, delta, rotation, false)
}

/// [`move_actor`] with no turn. Returns what blocked the move, and raises the events of a move.
#[inline]
pub(crate) fn move_by(engine: &mut Engine, actor: Obj, delta: Vec3) -> Option<Hit> {
    move_actor(engine, actor, delta, None).hit
}

/// What would block a move by `delta` if the actor stood at `start`. Nothing is moved.
pub(crate) fn test_move(level: &LevelState, actor: Obj, start: Vec3, delta: Vec3) -> Option<Hit> {
    let own = level.swept_box(actor);
    let shape = Aabb { centre: own.centre + (start - level.location(actor)), ..own };
    let mut contacts = Contacts::default();
    if !is_nearly_zero(delta) {
        find_contacts(level, actor, shape, delta, false, &mut contacts);
    }
    contacts.blocker
}

/// Whether the actor has `bMovable` and not `bStatic`.
pub(super) fn is_movable(level: &LevelState, actor: Obj) -> bool {
    !level.actors.record(actor).is_static && level.get::<Collision>(actor).movable
}

/// The body of [`move_actor`], with its events. An actor that `is_carried` is not blocked by its own base.
fn move_actor_or_rider(
    engine: &mut Engine,
    actor: Obj,
    delta: Vec3,
    rotation: Option<Rotator>,
    is_carried: bool,
) -> MoveResult {
    let level = &mut engine.level;
    if !is_movable(level, actor) {
        return MoveResult::REFUSED;
    }
    let turn = rotation.map(|new| (level.rotation(actor), new)).filter(|(old, new)| old != new);
    let mut contacts = Contacts::default();
    let mut displacement = Vec3::ZERO;
    if is_nearly_zero(delta) {
        let Some((_, rotation)) = turn else { return MoveResult::DONE };
        // A turn on the spot concerns other actors only if it swings a brush or a rider.
        if !level.has_brush(actor) && level.dependants::<Base>(actor).is_empty() {
            level.set(actor, Rotation(rotation));
            return MoveResult::DONE;
        }
    } else {
        find_contacts(level, actor, level.swept_box(actor), delta, is_carried, &mut contacts);
        displacement = delta * contacts.blocker.map_or(1.0, |hit| hit.time);
    }
    if engine.session.tracer.is_on() {
        trace_move(engine, actor, engine.level.location(actor), delta, contacts.blocker);
    }
    if contacts.blocker.is_some_and(|hit| hit.time == 0.0) {
        return MoveResult { succeeded: false, hit: contacts.blocker };
    }

    let was_moving = engine.level.actors.record(actor).is_moving;
    engine.level.actors.change_record(actor, |record| record.is_moving = true);
    let is_allowed = apply_move(engine, actor, displacement, turn);
    engine.level.actors.change_record(actor, |record| record.is_moving = was_moving);
    if !is_allowed {
        return MoveResult::REFUSED;
    }
    raise_contact_events(engine, actor, &contacts);
    MoveResult { succeeded: true, hit: contacts.blocker }
}

/// The sweep that a move by `delta` makes, which goes `look_ahead` units further.
#[inline(always)]
pub(crate) fn sweep_of_move(shape: Aabb, delta: Vec3, look_ahead: f32) -> Sweep {
    Sweep::of(shape, delta + delta * (look_ahead / delta.length()))
}

/// The share of a move of this `length` that stops `look_ahead` units short of where its sweep was hit.
#[inline(always)]
pub(crate) fn time_of_move(time_of_sweep: f32, length: f32, look_ahead: f32) -> f32 {
    let time = ((length + look_ahead) * time_of_sweep - look_ahead) / length;
    if time > MOVE_EPSILON { time } else { 0.0 }
}

/// Sweeps `shape` by `delta`, and fills in `contacts`, which must be empty.
#[inline(always)]
fn find_contacts(
    level: &LevelState,
    actor: Obj,
    shape: Aabb,
    delta: Vec3,
    is_carried: bool,
    contacts: &mut Contacts,
) {
    let (collision, is_brush) = (level.get::<Collision>(actor), level.has_brush(actor));
    if !(collision.collide_world || collision.collide_actors)
        || is_brush && !level.vm.dialect().sweeps_brushes
    {
        return;
    }
    let length = delta.length();
    let look_ahead = if is_brush { 0.0 } else { LOOK_AHEAD };
    let sweep = sweep_of_move(shape, delta, look_ahead);
    let world_hit = level.world_hit(sweep, collision.collide_world);
    if world_hit.is_none() && level.is_alone(actor, sweep) {
        return;
    }
    let carrier = if is_carried { level.get::<Base>(actor).0 } else { Obj::NONE };
    let can_hit = |other| other != carrier && !level.is_based_on(other, actor);
    let mut hits = Hits::new();
    level.add_hits(actor, sweep, world_hit, collision.collide_actors, &can_hit, &mut hits);
    let first_blocker = hits.iter().position(|hit| level.is_blocked_by(actor, hit.actor));
    contacts.blocker = first_blocker
        .map(|index| Hit { time: time_of_move(hits[index].time, length, look_ahead), ..hits[index] });
    if collision.collide_actors {
        let travelled = length * contacts.blocker.map_or(1.0, |hit| hit.time);
        let before_blocker = &hits[..first_blocker.unwrap_or(hits.len())];
        let passed = before_blocker.iter().filter(|hit| hit.time * (length + look_ahead) <= travelled);
        contacts.touched.extend(passed.map(|hit| hit.actor));
    }
}

/// Carries the riders, checks encroachment, and stores the new pose. `turn` is the old rotation and the new.
///
/// Returns false if script refused the encroachment. Raises the first two groups of the events of a move.
fn apply_move(engine: &mut Engine, actor: Obj, displacement: Vec3, turn: Option<(Rotator, Rotator)>) -> bool {
    if engine.level.actors.record(actor).stages.contains(Stages::ENTANGLED) {
        for &rider in &engine.level.dependants::<Base>(actor) {
            let yaw = turn.map_or(0, |(old, new)| new.yaw.wrapping_sub(old.yaw));
            carry_rider(engine, actor, rider, displacement, yaw);
        }
    }
    let level = &engine.level;
    if !level.is(actor, Kind::PAWN) {
        let rotation = turn.map_or_else(|| level.rotation(actor), |(_, new)| new);
        let pose = Pose { location: level.location(actor) + displacement, rotation };
        if !encroach::check_encroachment(engine, actor, pose, Touches::Skip) {
            return false;
        }
    }
    engine.level.change(actor, |Location(location)| *location += displacement);
    if let Some((_, new)) = turn {
        engine.level.set(actor, Rotation(new));
    }
    true
}

/// Moves a rider with its base, and swings it about the base by `yaw`. Raises the events of the rider's move.
fn carry_rider(engine: &mut Engine, base: Obj, rider: Obj, displacement: Vec3, yaw: i32) {
    let level = &engine.level;
    // A rider whose own move is under way is left, or a mover that pushes its own base would carry itself for ever.
    if level.actors.record(rider).is_moving || level.get::<Base>(rider).0 != base {
        return;
    }
    let turn = Rotator::new(0, yaw, 0);
    let offset = level.location(rider) - level.location(base);
    let swing = if yaw == 0 { Vec3::ZERO } else { turn.axes() * offset - offset };
    let rotation = level.rotation(rider) + turn;
    move_actor_or_rider(engine, rider, displacement + swing, Some(rotation), true);
    let level = &mut engine.level;
    if level.is(rider, Kind::PAWN) {
        level.write(rider, pawn::VIEW_ROTATION, level.read(rider, pawn::VIEW_ROTATION) + turn);
    }
}

/// Raises `Bump`, `Touch`, `UnTouch` and the zone events. Neither the level nor the actor's own base is bumped.
fn raise_contact_events(engine: &mut Engine, actor: Obj, contacts: &Contacts) {
    if let Some(Hit { actor: other, .. }) = contacts.blocker
        && other != engine.level.map.info
        && !engine.level.is_based_on(actor, other)
    {
        engine.call_event(other, events::BUMP, (actor,));
        engine.call_event(actor, events::BUMP, (other,));
    }
    for &other in &contacts.touched {
        if engine.level.is_alive(actor) {
            touch::begin_touch(engine, actor, other);
        }
    }
    touch::end_stale_touches(engine, actor);
    zones::update_zones(engine, actor);
}

/// Logs a move that starts at `start` for `--events`. Raises no event.
#[inline(always)]
pub(crate) fn trace_move(engine: &mut Engine, actor: Obj, start: Vec3, delta: Vec3, blocker: Option<Hit>) {
    engine.trace(actor, |level| describe_move(level, start, delta, blocker));
}

#[cold]
fn describe_move(level: &LevelState, start: Vec3, delta: Vec3, blocker: Option<Hit>) -> String {
    let end = start + delta * blocker.map_or(1.0, |hit| hit.time);
    let obstacle = blocker.map(|Hit { time, normal, actor, .. }| {
        format!(", stopped at {time:.4} by {} with normal {normal:.3}", level.vm.object_name(actor))
    });
    format!("moves by {delta:.2} to {end:.2}{}", obstacle.unwrap_or_default())
}
