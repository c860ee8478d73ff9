//! The one swept move.

use glam::Vec3;
use smallvec::SmallVec;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use super::Touches;
use crate::actors::{Base, Collision, Kind, Location, Rotation};
use crate::collision::{Aabb, Hit, Hits, Sweep};
use crate::engine::Engine;
use crate::events;
use crate::variables::pawn;

/// A move looks this much further than it goes. With a trace's back-off, actors rest 2.5 from a surface.
const LOOK_AHEAD: f32 = 2.0;
/// The least share of a move that is made at all, and the least distance along an axis.
const LEAST: f32 = 0.0001;

#[inline]
pub(crate) fn is_negligible(way: Vec3) -> bool {
    way.abs().max_element() < LEAST || !way.is_finite()
}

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

impl Engine {
    /// Moves as far as it can, and returns what stopped it.
    #[inline]
    pub(crate) fn move_by(&mut self, actor: Obj, way: Vec3) -> Option<Hit> {
        self.move_actor(actor, way, None).blocked
    }

    /// Never pushes an actor out of anything. With no `rotation`, it keeps its own.
    #[inline]
    pub(crate) fn move_actor(&mut self, actor: Obj, way: Vec3, rotation: Option<Rotator>) -> Moved {
        self.move_or_carry(actor, way, rotation, false)
    }

    /// What would stop an actor that stood at `from`. Nothing changes.
    pub(crate) fn try_move(&self, actor: Obj, from: Vec3, way: Vec3) -> Option<Hit> {
        let own = self.swept_box(actor);
        let shape = Aabb { centre: own.centre + (from - self.location(actor)), ..own };
        let mut path = Path::default();
        if !is_negligible(way) {
            self.find_path(actor, shape, way, false, &mut path);
        }
        path.blocked
    }

    pub(crate) fn is_movable(&self, actor: Obj) -> bool {
        !self.actors.record(actor).is_static && self.get::<Collision>(actor).is_movable
    }

    fn move_or_carry(&mut self, actor: Obj, way: Vec3, rotation: Option<Rotator>, is_carried: bool) -> Moved {
        if !self.is_movable(actor) {
            return Moved::REFUSED;
        }
        let turn = rotation.map(|new| (self.rotation(actor), new)).filter(|(old, new)| old != new);
        let mut path = Path::default();
        let mut motion = Vec3::ZERO;
        if is_negligible(way) {
            let Some((_, rotation)) = turn else { return Moved::DONE };
            if !self.has_brush(actor) && self.dependants::<Base>(actor).is_empty() {
                self.set(actor, Rotation(rotation));
                return Moved::DONE;
            }
        } else {
            self.find_path(actor, self.swept_box(actor), way, is_carried, &mut path);
            motion = way * path.blocked.map_or(1.0, |hit| hit.time);
        }
        if self.tracer.is_on() {
            self.trace_move(actor, way, path.blocked);
        }
        if path.blocked.is_some_and(|hit| hit.time == 0.0) {
            return Moved { at_all: false, blocked: path.blocked };
        }

        let was_moving = self.actors.record(actor).is_moving;
        self.actors.change_record(actor, |record| record.is_moving = true);
        let is_allowed = self.take_pose(actor, motion, turn);
        self.actors.change_record(actor, |record| record.is_moving = was_moving);
        if !is_allowed {
            return Moved::REFUSED;
        }
        self.meet(actor, &path);
        Moved { at_all: true, blocked: path.blocked }
    }

    #[inline(always)]
    fn find_path(&self, actor: Obj, shape: Aabb, way: Vec3, is_carried: bool, path: &mut Path) {
        let (collision, is_brush) = (self.get::<Collision>(actor), self.has_brush(actor));
        if !(collision.with_world || collision.with_actors) || is_brush && !self.vm.dialect().sweeps_brushes {
            return;
        }
        let (length, ahead) = (way.length(), if is_brush { 0.0 } else { LOOK_AHEAD });
        let sweep = Sweep::of(shape, way + way * (ahead / length));
        let world = self.world_hit(sweep, collision.with_world);
        if world.is_none() && self.is_alone(actor, sweep) {
            return;
        }
        let carrier = if is_carried { self.get::<Base>(actor).0 } else { Obj::NONE };
        let wanted = |other| other != carrier && !self.is_based_on(other, actor);
        let mut hits = Hits::new();
        self.add_hits(actor, sweep, world, collision.with_actors, &wanted, &mut hits);
        let blocker = hits.iter().position(|hit| self.is_blocked_by(actor, hit.actor));
        path.blocked = blocker.map(|index| {
            let time = ((length + ahead) * hits[index].time - ahead) / length;
            Hit { time: if time > LEAST { time } else { 0.0 }, ..hits[index] }
        });
        if collision.with_actors {
            let travelled = length * path.blocked.map_or(1.0, |hit| hit.time);
            let passed = hits[..blocker.unwrap_or(hits.len())]
                .iter()
                .filter(|hit| hit.time * (length + ahead) <= travelled);
            path.touched.extend(passed.map(|hit| hit.actor));
        }
    }

    /// Carries the riders, checks for encroachment and stores the pose. False if that was refused.
    fn take_pose(&mut self, actor: Obj, motion: Vec3, turn: Option<(Rotator, Rotator)>) -> bool {
        for &rider in &self.dependants::<Base>(actor) {
            self.carry(actor, rider, motion, turn.map_or(0, |(old, new)| new.yaw.wrapping_sub(old.yaw)));
        }
        if !self.is(actor, Kind::PAWN) {
            let rotation = turn.map_or_else(|| self.rotation(actor), |(_, new)| new);
            if !self.may_encroach(actor, self.location(actor) + motion, rotation, Touches::Skip) {
                return false;
            }
        }
        self.change(actor, |Location(location)| *location += motion);
        turn.into_iter().for_each(|(_, new)| self.set(actor, Rotation(new)));
        true
    }

    fn carry(&mut self, base: Obj, rider: Obj, motion: Vec3, yaw: i32) {
        // A mover that pushes its own base would otherwise carry itself for ever.
        if self.actors.record(rider).is_moving || self.get::<Base>(rider).0 != base {
            return;
        }
        let (turn, arm) = (Rotator::new(0, yaw, 0), self.location(rider) - self.location(base));
        let swing = if yaw == 0 { Vec3::ZERO } else { turn.axes() * arm - arm };
        self.move_or_carry(rider, motion + swing, Some(self.rotation(rider) + turn), true);
        if self.is(rider, Kind::PAWN) {
            self.write(rider, pawn::VIEW_ROTATION, self.read(rider, pawn::VIEW_ROTATION) + turn);
        }
    }

    fn meet(&mut self, actor: Obj, path: &Path) {
        if let Some(Hit { actor: other, .. }) = path.blocked
            && other != self.map.info
            && !self.is_based_on(actor, other)
        {
            self.send(other, events::BUMP, (actor,));
            self.send(actor, events::BUMP, (other,));
        }
        for &other in &path.touched {
            if self.is_alive(actor) {
                self.begin_touch(actor, other);
            }
        }
        self.end_stale_touches(actor);
        self.update_zones(actor);
    }
}
