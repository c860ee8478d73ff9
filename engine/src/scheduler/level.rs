//! What a scheduler sees of the level, and the rules that hold in any order: pause, stasis and owners first.

use glam::Vec3;
use smallvec::SmallVec;
use wandwork_script::Obj;

use crate::components::{Dynamic, Owner, Physics, Region, Stages, TickFlags};
use crate::engine::Engine;
use crate::level::Turn;
use crate::level::variables::level_info;
use crate::systems::{Systems, input};

/// An actor, for the length of one tick. Running a system for one that has been destroyed does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Actor(pub(super) Obj);

/// The level, while a [`Scheduler`](super::Scheduler) ticks it.
pub struct Level<'a> {
    pub(super) engine: &'a mut Engine,
    pause: Pause,
    tick: u64,
    seed: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pause {
    None,
    AllButPlayers,
    All,
}

impl Level<'_> {
    /// The number of this tick, from 1.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The seed that the game was started with.
    pub fn seed(&self) -> u32 {
        self.seed
    }

    /// Where the camera was at the end of the last tick.
    pub fn viewer(&self) -> Vec3 {
        self.engine.level.camera().location
    }

    /// Where an actor is.
    pub fn location(&self, actor: Actor) -> Vec3 {
        self.engine.level.location(actor.0)
    }

    /// An actor's place in retail's order.
    pub fn slot(&self, actor: Actor) -> usize {
        self.engine.level.actors.record(actor.0).slot as usize
    }

    /// Whether it is the player's pawn, which reads the keys when its `TICK` runs.
    pub fn is_player(&self, actor: Actor) -> bool {
        actor.0 == self.engine.player.pawn
    }

    /// Every actor that is not static, in slot order.
    pub fn actors(&self) -> Vec<Actor> {
        self.query(|_| true)
    }

    /// The actors that have work for any of these systems now, in slot order. Those that are paused or in
    /// stasis are left out.
    pub fn gather(&self, systems: Systems) -> Vec<Actor> {
        let stages = systems.stages();
        self.query(|actor| {
            self.engine.level.actors.record(actor).stages.intersects(stages) && !self.rests(actor)
        })
    }

    /// Runs systems for an actor, in retail's order. They run script, so any actor may have moved or gone
    /// by the time this returns.
    #[inline]
    pub fn run(&mut self, actor: Actor, systems: Systems, delta_time: f32) {
        self.offer::<false>(actor, systems, delta_time);
    }

    /// Notes level time that an actor is to be given later. Snapshots keep it.
    pub fn postpone(&mut self, actor: Actor, seconds: f32) {
        self.engine.level.actors.change_record(actor.0, |record| record.postponed += seconds);
    }

    /// Returns the time that is noted for an actor, and forgets it. An actor that falls asleep loses it.
    pub fn take_postponed(&mut self, actor: Actor) -> f32 {
        let seconds = self.engine.level.actors.record(actor.0).postponed;
        self.engine.level.actors.change_record(actor.0, |record| record.postponed = 0.0);
        seconds
    }

    /// Shows `turn` each actor that has work, as retail does: by slot, but an owner just before the first
    /// actor that it owns, and not if it is paused or in stasis. One that is spawned meanwhile gets a turn too. Call
    /// it once in a tick.
    #[inline]
    pub fn visit_in_slot_order(&mut self, mut turn: impl FnMut(&mut Self, Actor)) {
        self.visit_slots::<false>(&mut turn);
    }

    /// As [`visit_in_slot_order`](Self::visit_in_slot_order), but in this order. Those that are spawned
    /// meanwhile come last.
    pub fn visit(&mut self, order: Vec<Actor>, mut turn: impl FnMut(&mut Self, Actor)) {
        self.engine.level.tick_progress.cursor = self.engine.level.actors.slots().len();
        order.iter().for_each(|actor| self.set_turn(actor.0, Turn::Pending));
        for Actor(actor) in order {
            if self.engine.level.actors.record(actor).turn == Turn::Pending {
                self.set_turn(actor, Turn::BySlot);
                self.visit_one::<false>(actor, &mut turn);
            }
        }
        self.visit_slots::<false>(&mut turn);
    }
}

impl<'a> Level<'a> {
    pub(super) fn begin(engine: &'a mut Engine, tick: u64, seed: u32, delta_time: f32) -> Self {
        let pause = match () {
            () if !engine.level.read(engine.level.map.info, level_info::PAUSER).is_none() => Pause::All,
            () if engine.level.read(engine.level.map.info, level_info::IS_PLAYERS_ONLY) => {
                Pause::AllButPlayers
            }
            () => Pause::None,
        };
        let level = Self { engine, pause, tick, seed };
        if pause == Pause::All && level.is_skipped(level.engine.player.pawn) {
            input::read_player_input(level.engine, delta_time);
        }
        level
    }

    pub(super) fn end(self) {
        for actor in self.engine.level.tick_progress.out_of_turn.drain(..) {
            self.engine.level.actors.change_record(actor, |record| record.turn = Turn::BySlot);
        }
        self.engine.level.tick_progress.cursor = 0;
        self.engine.level.tick_progress.parity ^= true;
    }

    /// Static actors are of other archetypes, so they are never looked at.
    fn query(&self, is_wanted: impl Fn(Obj) -> bool) -> Vec<Actor> {
        let mut query = self.engine.level.actors.world().query::<&Dynamic>();
        let living = query.iter().map(|dynamic| dynamic.0).filter(|&actor| self.engine.level.is_alive(actor));
        let ticking =
            living.filter(|&actor| !self.engine.level.actors.record(actor).is_static && is_wanted(actor));
        let mut actors: Vec<Actor> = ticking.map(Actor).collect();
        actors.sort_by_key(|&actor| self.slot(actor));
        actors
    }

    #[inline]
    pub(super) fn visit_slots<const EXHAUSTIVE: bool>(&mut self, turn: &mut impl FnMut(&mut Self, Actor)) {
        let next_slot = |engine: &Engine| match engine.level.tick_progress.cursor {
            cursor if EXHAUSTIVE => (cursor < engine.level.actors.slots().len()).then_some(cursor),
            cursor => engine.level.actors.next_awake(cursor),
        };
        while let Some(slot) = next_slot(self.engine) {
            self.engine.level.tick_progress.cursor = slot + 1;
            self.visit_one::<EXHAUSTIVE>(self.engine.level.actors.slots()[slot], turn);
        }
        self.engine.level.tick_progress.cursor = self.engine.level.actors.slots().len();
    }

    #[inline]
    fn visit_one<const EXHAUSTIVE: bool>(&mut self, actor: Obj, turn: &mut impl FnMut(&mut Self, Actor)) {
        let record = self.engine.level.actors.record(actor);
        let is_owned = EXHAUSTIVE || record.stages.contains(Stages::OWNED);
        if record.turn == Turn::Taken || if EXHAUSTIVE { self.is_skipped(actor) } else { self.rests(actor) } {
            return;
        }
        if is_owned && self.unticked_owner(actor).is_some() {
            self.visit_owners::<EXHAUSTIVE>(actor, turn);
        }
        turn(self, Actor(actor));
    }

    /// Ticks at once those of an actor's owners that have yet to tick, the topmost first.
    #[inline(never)]
    fn visit_owners<const EXHAUSTIVE: bool>(&mut self, actor: Obj, turn: &mut impl FnMut(&mut Self, Actor)) {
        let mut owners = SmallVec::<[Obj; 4]>::new();
        // Each is marked before the next is looked for, which ends a ring of owners.
        while let Some(owner) = self.unticked_owner(owners.last().copied().unwrap_or(actor)) {
            self.set_turn(owner, Turn::Taken);
            owners.push(owner);
        }
        for owner in owners.into_iter().rev() {
            if EXHAUSTIVE || self.engine.level.actors.record(owner).is_awake() {
                turn(self, Actor(owner));
            }
        }
    }

    fn set_turn(&mut self, actor: Obj, turn: Turn) {
        if turn != Turn::BySlot {
            self.engine.level.tick_progress.out_of_turn.push(actor);
        }
        self.engine.level.actors.change_record(actor, |record| record.turn = turn);
    }

    /// As `is_skipped`, for an actor that is not static. The mask spares asking.
    #[inline]
    fn rests(&self, actor: Obj) -> bool {
        let stasis = self.engine.level.actors.record(actor).stages.contains(Stages::STASIS);
        (stasis || self.pause != Pause::None) && self.is_skipped(actor)
    }

    /// Whether it is static, paused, or in stasis where nobody has looked for a while.
    fn is_skipped(&self, actor: Obj) -> bool {
        let engine = &*self.engine;
        let tick_flags = engine.level.get::<TickFlags>(actor);
        let is_paused = match self.pause {
            Pause::None => false,
            Pause::AllButPlayers => !tick_flags.always_tick && !engine.level.is_player(actor),
            Pause::All => !tick_flags.always_tick,
        };
        tick_flags.is_static
            || is_paused
            || tick_flags.stasis
                && (tick_flags.force_stasis
                    || matches!(engine.level.get(actor), Physics::NONE | Physics::ROTATING))
                && engine.level.is_forgotten(engine.level.get::<Region>(actor).zone_number)
    }

    fn unticked_owner(&self, actor: Obj) -> Option<Obj> {
        let Owner(owner) = self.engine.level.get(actor);
        (self.engine.level.is_alive(owner) && !self.engine.level.has_ticked(owner) && !self.is_skipped(owner))
            .then_some(owner)
    }
}
