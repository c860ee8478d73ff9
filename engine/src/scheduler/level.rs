//! What a scheduler sees of the level, and the rules that hold in any order: pause, stasis and owners first.

use glam::Vec3;
use smallvec::SmallVec;
use wandwork_script::Obj;

use crate::components::{Owner, Region, Stages, TickFlags};
use crate::engine::Engine;
use crate::level::variables::level_info;
use crate::level::{SlotSet, Turn};
use crate::systems::{Systems, input};

/// A handle to an actor, valid for one tick. Running a system for an actor that has been destroyed does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Actor(pub(super) Obj);

/// The level, while a [`Scheduler`](super::Scheduler) ticks it.
pub struct Level<'a> {
    pub(super) engine: &'a mut Engine,
    pub(super) pause: Pause,
    tick: u64,
    seed: u32,
    counters: &'a mut Counters,
    pub(super) has_run_columns: bool,
    /// The slots whose whole tick has been run over columns.
    pub(super) finished: SlotSet,
    /// The actors whose tick has been run over columns in part.
    pub(super) deferred: Vec<Obj>,
}

/// The sums that a scheduler has reported, by name, in the order in which it first did.
pub(crate) type Counters = Vec<(&'static str, u64)>;

/// Which actors the `LevelInfo` stops for this tick. Actors with `bAlwaysTick` run in any pause.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pause {
    None,
    /// `bPlayersOnly` is set.
    AllButPlayers,
    /// `Pauser` is not empty.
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

    /// An actor's index in the level's actor list, which is its place in retail's order.
    pub fn slot(&self, actor: Actor) -> usize {
        self.engine.level.actors.record(actor.0).slot as usize
    }

    /// Whether the actor is the player's pawn, which reads the keys when its [`Systems::TICK`] runs.
    pub fn is_player(&self, actor: Actor) -> bool {
        actor.0 == self.engine.player.pawn
    }

    /// Every actor that is not static, in slot order.
    pub fn actors(&self) -> Vec<Actor> {
        let actors = &self.engine.level.actors;
        actors.all().filter(|&actor| !actors.record(actor).is_static).map(Actor).collect()
    }

    /// The actors that have work for any of these systems now, in slot order. Those that are paused or in
    /// stasis are left out.
    pub fn gather(&self, systems: Systems) -> Vec<Actor> {
        let actors = &self.engine.level.actors;
        let slots = actors.awake_with(systems.stages());
        slots
            .iter()
            .map(|slot| actors.slots()[slot])
            .filter(|&actor| !self.is_resting(actor))
            .map(Actor)
            .collect()
    }

    /// Runs systems for an actor, in retail's order. They run script, so any actor may have moved or gone
    /// by the time this returns.
    #[inline]
    pub fn run(&mut self, actor: Actor, systems: Systems, delta_time: f32) {
        if !(self.has_run_columns && self.finished.contains(self.slot(actor))) {
            self.run_systems::<false>(actor, systems, delta_time);
        }
    }

    /// Adds to one of the scheduler's own counters, which `simulate`, `profile` and `compare` report.
    pub fn count(&mut self, name: &'static str, amount: u64) {
        match self.counters.iter_mut().find(|(known, _)| *known == name) {
            Some((_, sum)) => *sum = sum.saturating_add(amount),
            None => self.counters.push((name, amount)),
        }
    }

    /// Adds to the seconds of level time that an actor has missed and is to be given later. Snapshots keep the sum.
    pub fn postpone(&mut self, actor: Actor, seconds: f32) {
        self.engine.level.actors.change_record(actor.0, |record| record.postponed += seconds);
    }

    /// Returns an actor's postponed seconds, and zeroes them. They are also zeroed when no system has work for the
    /// actor.
    pub fn take_postponed(&mut self, actor: Actor) -> f32 {
        let seconds = self.engine.level.actors.record(actor.0).postponed;
        self.engine.level.actors.change_record(actor.0, |record| record.postponed = 0.0);
        seconds
    }

    /// Calls `turn` for each actor that has work, in retail's order. Call it once in a tick.
    ///
    /// Actors go by slot, except that an owner goes just before the first actor that it owns. Actors that are
    /// paused or in stasis are skipped. An actor that is spawned meanwhile takes the last slot, and gets a turn
    /// too.
    #[inline]
    pub fn visit_in_slot_order(&mut self, mut turn: impl FnMut(&mut Self, Actor)) {
        self.visit_slots::<false>(&mut turn);
    }

    /// Like [`visit_in_slot_order`](Self::visit_in_slot_order), but in the given order. Owners still go first, and
    /// actors that are spawned meanwhile come last.
    pub fn visit(&mut self, order: Vec<Actor>, mut turn: impl FnMut(&mut Self, Actor)) {
        // With the cursor past every slot, an actor counts as ticked unless it is marked as pending.
        self.engine.level.tick_progress.cursor = self.engine.level.actors.slots().len();
        for actor in &order {
            self.set_turn(actor.0, Turn::Pending);
        }
        for Actor(actor) in order {
            if self.engine.level.actors.record(actor).turn == Turn::Pending {
                self.set_turn(actor, Turn::BySlot);
                if !self.finished.contains(self.slot(Actor(actor))) {
                    self.visit_one::<false>(actor, &mut turn);
                }
            }
        }
        self.visit_slots::<false>(&mut turn);
    }
}

impl<'a> Level<'a> {
    /// Starts a tick. In a full pause this runs script, because the player still gets `PlayerInput`.
    pub(super) fn begin(
        engine: &'a mut Engine,
        counters: &'a mut Counters,
        tick: u64,
        seed: u32,
        delta_time: f32,
    ) -> Self {
        let info = engine.level.map.info;
        let pause = if !engine.level.read(info, level_info::PAUSER).is_none() {
            Pause::All
        } else if engine.level.read(info, level_info::PLAYERS_ONLY) {
            Pause::AllButPlayers
        } else {
            Pause::None
        };
        let level = Self {
            engine,
            pause,
            tick,
            seed,
            counters,
            has_run_columns: false,
            finished: SlotSet::default(),
            deferred: Vec::new(),
        };
        if pause == Pause::All && level.is_skipped(level.engine.player.pawn) {
            input::read_player_input(level.engine, delta_time);
        }
        level
    }

    /// Ends the tick, after which every actor counts as not yet ticked.
    pub(super) fn end(self) {
        for actor in self.engine.level.tick_progress.out_of_turn.drain(..) {
            self.engine.level.actors.change_record(actor, |record| record.turn = Turn::BySlot);
        }
        for actor in self.deferred {
            self.engine.level.actors.change_record(actor, |record| record.batched = Stages::empty());
        }
        self.engine.level.tick_progress.cursor = 0;
        self.engine.level.tick_progress.parity ^= true;
    }

    /// Gives a turn to each awake slot from the cursor on, or with `EXHAUSTIVE` to every slot. The next slot is
    /// looked up after each turn, because script may have spawned or woken an actor.
    #[inline]
    pub(super) fn visit_slots<const EXHAUSTIVE: bool>(&mut self, turn: &mut impl FnMut(&mut Self, Actor)) {
        let next_slot = |Self { engine, finished, .. }: &Self| match engine.level.tick_progress.cursor {
            cursor if EXHAUSTIVE => (cursor < engine.level.actors.slots().len()).then_some(cursor),
            cursor => engine.level.actors.awake.next_except(finished, cursor),
        };
        while let Some(slot) = next_slot(self) {
            self.engine.level.tick_progress.cursor = slot + 1;
            self.visit_one::<EXHAUSTIVE>(self.engine.level.actors.slots()[slot], turn);
        }
        self.engine.level.tick_progress.cursor = self.engine.level.actors.slots().len();
    }

    /// Gives an actor its turn, after its owners, unless it has had one or is skipped in this tick.
    #[inline]
    fn visit_one<const EXHAUSTIVE: bool>(&mut self, actor: Obj, turn: &mut impl FnMut(&mut Self, Actor)) {
        let record = self.engine.level.actors.record(actor);
        let is_owned = EXHAUSTIVE || record.stages.contains(Stages::OWNED);
        if record.turn == Turn::Taken
            || if EXHAUSTIVE { self.is_skipped(actor) } else { self.is_resting(actor) }
        {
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
        // Each owner is marked before the next is looked for, so the loop ends even if the owners form a ring.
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

    /// Gives the same answer as `is_skipped` for an actor that is not static, but usually without reading a
    /// component.
    #[inline]
    fn is_resting(&self, actor: Obj) -> bool {
        let stasis = self.engine.level.actors.record(actor).stages.contains(Stages::STASIS);
        (stasis || self.pause != Pause::None) && self.is_skipped(actor)
    }

    /// Whether retail would skip the actor in this tick: it has `bStatic`, or is paused, or has `bStasis` in a zone
    /// that has not been drawn for a while (docs/movement.md, "A tick").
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
            || engine.level.may_fall_into_stasis(actor)
                && engine.level.is_long_unseen(engine.level.get::<Region>(actor).zone_number)
    }

    /// The actor's `Owner`, if that is still to tick in this tick.
    fn unticked_owner(&self, actor: Obj) -> Option<Obj> {
        let Owner(owner) = self.engine.level.get(actor);
        (self.engine.level.is_alive(owner) && !self.engine.level.has_ticked(owner) && !self.is_skipped(owner))
            .then_some(owner)
    }
}
