//! The one swept move.

use glam::Vec3;
use smallvec::SmallVec;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use super::encroach::{self, Touches};
use super::{touch, zones};
use crate::components::{Base, Collision, Kind, Location, Rotation};
use crate::engine::Engine;
use crate::level::variables::pawn;
use crate::level::{Aabb, Hit, Hits, LevelState, Sweep, events};
use crate::math::{LEAST, is_negligible};

/// A move looks this much further than it goes. With a trace's back-off, actors rest 2.5 from a surface.
const LOOK_AHEAD: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Moved {
    /// False if nothing changed.
    pub(crate) at_all: bool,
    /// What stopped it, with the share of the move that was made.
    pub(crate) blocked: Option<Hit>,
}

impl Moved {
    const REFUSED: Self = Self { at_all: false, blocked: None };
    const DONE: Self = Self { at_all: true, blocked: None };
}

#[derive(Default)]
struct Path {
    blocked: Option<Hit>,
    /// Those that do not block and are met before the stop, nearest first.
    touched: SmallVec<[Obj; 4]>,
}

/// Moves as far as it can, and returns what stopped it.
#[inline]
pub(crate) fn move_by(engine: &mut Engine, actor: Obj, delta: Vec3) -> Option<Hit> {
    move_actor(engine, actor, delta, None).blocked
}

/// Never pushes an actor out of anything. With no `rotation`, it keeps its own.
#[inline]
pub(crate) fn move_actor(engine: &mut Engine, actor: Obj, delta: Vec3, rotation: Option<Rotator>) -> Moved {
    move_or_carry(engine, actor, delta, rotation, false)
}

/// What would stop an actor that stood at `from`. Nothing changes.
pub(crate) fn try_move(level: &LevelState, actor: Obj, from: Vec3, delta: Vec3) -> Option<Hit> {
    let own = level.swept_box(actor);
    let shape = Aabb { centre: own.centre + (from - level.location(actor)), ..own };
    let mut path = Path::default();
    if !is_negligible(delta) {
        find_path(level, actor, shape, delta, false, &mut path);
    }
    path.blocked
}

pub(super) fn is_movable(level: &LevelState, actor: Obj) -> bool {
    !level.actors.record(actor).is_static && level.get::<Collision>(actor).movable
}

fn move_or_carry(
    engine: &mut Engine,
    actor: Obj,
    delta: Vec3,
    rotation: Option<Rotator>,
    is_carried: bool,
) -> Moved {
    if !is_movable(&engine.level, actor) {
        return Moved::REFUSED;
    }
    let turn = rotation.map(|new| (engine.level.rotation(actor), new)).filter(|(old, new)| old != new);
    let mut path = Path::default();
    let mut motion = Vec3::ZERO;
    if is_negligible(delta) {
        let Some((_, rotation)) = turn else { return Moved::DONE };
        if !engine.level.has_brush(actor) && engine.level.dependants::<Base>(actor).is_empty() {
            engine.level.set(actor, Rotation(rotation));
            return Moved::DONE;
        }
    } else {
        find_path(&engine.level, actor, engine.level.swept_box(actor), delta, is_carried, &mut path);
        motion = delta * path.blocked.map_or(1.0, |hit| hit.time);
    }
    if engine.session.tracer.is_on() {
        trace_move(engine, actor, delta, path.blocked);
    }
    if path.blocked.is_some_and(|hit| hit.time == 0.0) {
        return Moved { at_all: false, blocked: path.blocked };
    }

    let was_moving = engine.level.actors.record(actor).is_moving;
    engine.level.actors.change_record(actor, |record| record.is_moving = true);
    let is_allowed = take_pose(engine, actor, motion, turn);
    engine.level.actors.change_record(actor, |record| record.is_moving = was_moving);
    if !is_allowed {
        return Moved::REFUSED;
    }
    raise_contact_events(engine, actor, &path);
    Moved { at_all: true, blocked: path.blocked }
}

#[inline(always)]
fn find_path(level: &LevelState, actor: Obj, shape: Aabb, delta: Vec3, is_carried: bool, path: &mut Path) {
    let (collision, is_brush) = (level.get::<Collision>(actor), level.has_brush(actor));
    if !(collision.collide_world || collision.collide_actors)
        || is_brush && !level.vm.dialect().sweeps_brushes
    {
        return;
    }
    let (length, ahead) = (delta.length(), if is_brush { 0.0 } else { LOOK_AHEAD });
    let sweep = Sweep::of(shape, delta + delta * (ahead / length));
    let world = level.world_hit(sweep, collision.collide_world);
    if world.is_none() && level.is_alone(actor, sweep) {
        return;
    }
    let carrier = if is_carried { level.get::<Base>(actor).0 } else { Obj::NONE };
    let wanted = |other| other != carrier && !level.is_based_on(other, actor);
    let mut hits = Hits::new();
    level.add_hits(actor, sweep, world, collision.collide_actors, &wanted, &mut hits);
    let blocker = hits.iter().position(|hit| level.is_blocked_by(actor, hit.actor));
    path.blocked = blocker.map(|index| {
        let time = ((length + ahead) * hits[index].time - ahead) / length;
        Hit { time: if time > LEAST { time } else { 0.0 }, ..hits[index] }
    });
    if collision.collide_actors {
        let travelled = length * path.blocked.map_or(1.0, |hit| hit.time);
        let passed = hits[..blocker.unwrap_or(hits.len())]
            .iter()
            .filter(|hit| hit.time * (length + ahead) <= travelled);
        path.touched.extend(passed.map(|hit| hit.actor));
    }
}

/// Carries the riders, checks for encroachment and stores the pose. False if that was refused.
fn take_pose(engine: &mut Engine, actor: Obj, motion: Vec3, turn: Option<(Rotator, Rotator)>) -> bool {
    for &rider in &engine.level.dependants::<Base>(actor) {
        carry_rider(engine, actor, rider, motion, turn.map_or(0, |(old, new)| new.yaw.wrapping_sub(old.yaw)));
    }
    if !engine.level.is(actor, Kind::PAWN) {
        let rotation = turn.map_or_else(|| engine.level.rotation(actor), |(_, new)| new);
        if !encroach::may_encroach(
            engine,
            actor,
            engine.level.location(actor) + motion,
            rotation,
            Touches::Skip,
        ) {
            return false;
        }
    }
    engine.level.change(actor, |Location(location)| *location += motion);
    turn.into_iter().for_each(|(_, new)| engine.level.set(actor, Rotation(new)));
    true
}

fn carry_rider(engine: &mut Engine, base: Obj, rider: Obj, motion: Vec3, yaw: i32) {
    // A mover that pushes its own base would otherwise carry itself for ever.
    if engine.level.actors.record(rider).is_moving || engine.level.get::<Base>(rider).0 != base {
        return;
    }
    let (turn, arm) = (Rotator::new(0, yaw, 0), engine.level.location(rider) - engine.level.location(base));
    let swing = if yaw == 0 { Vec3::ZERO } else { turn.axes() * arm - arm };
    move_or_carry(engine, rider, motion + swing, Some(engine.level.rotation(rider) + turn), true);
    if engine.level.is(rider, Kind::PAWN) {
        engine.level.write(rider, pawn::VIEW_ROTATION, engine.level.read(rider, pawn::VIEW_ROTATION) + turn);
    }
}

fn raise_contact_events(engine: &mut Engine, actor: Obj, path: &Path) {
    if let Some(Hit { actor: other, .. }) = path.blocked
        && other != engine.level.map.info
        && !engine.level.is_based_on(actor, other)
    {
        engine.call_event(other, events::BUMP, (actor,));
        engine.call_event(actor, events::BUMP, (other,));
    }
    for &other in &path.touched {
        if engine.level.is_alive(actor) {
            touch::begin_touch(engine, actor, other);
        }
    }
    touch::end_stale_touches(engine, actor);
    zones::update_zones(engine, actor);
}

#[cold]
fn trace_move(engine: &mut Engine, actor: Obj, delta: Vec3, blocked: Option<Hit>) {
    engine.trace(actor, |level| {
        let end = level.location(actor) + delta * blocked.map_or(1.0, |hit| hit.time);
        let obstacle = blocked.map(|Hit { time, normal, actor, .. }| {
            format!(", stopped at {time:.4} by {} with normal {normal:.3}", level.vm.object_name(actor))
        });
        format!("moves by {delta:.2} to {end:.2}{}", obstacle.unwrap_or_default())
    });
}
