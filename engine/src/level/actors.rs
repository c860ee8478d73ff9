//! Actors as `hecs` entities: their components, their slots, and which of them a tick must visit.
//!
//! An actor is known everywhere by its VM handle, which indexes its [`Record`]. Its slot is its index in retail's
//! actor list, and decides every order that script can see.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use wandwork_script::{ClassId, Obj};

use super::LevelState;
use super::actor_sets::ActorSet;
use super::hooks::Hook;
use super::slot_set::SlotSet;
use crate::components::{
    Bundles, Component, Components, Dynamic, Kind, Location, Prefab, Rotation, Stages, Storage, Velocity,
};

/// How far an actor's destruction has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LifeState {
    /// The object is not an actor.
    #[default]
    NoActor,
    Alive,
    /// `Destroy` has been called, and script does not see `bDeleteMe` yet.
    Ending,
    /// `bDeleteMe` is set, and the actor is getting its last events, such as `Destroyed`.
    Deleted,
    /// The actor has left its slot. Its variables stay readable until references to it are cleared.
    Gone,
}

/// Whether an actor has had its turn in the present tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    /// The actor has had its turn if the scheduler's cursor is past its slot.
    BySlot,
    /// The actor is waiting for its turn in an order that the scheduler chose.
    Pending,
    /// The actor had its turn early, because an actor that it owns came first.
    Taken,
}

/// The facts that the scheduler checks for every actor. Records lie in a plain array.
#[derive(Clone)]
pub(crate) struct Record {
    /// The class's defaults, from which the actor reads each bundle that it does not own.
    prefab: Option<Rc<Prefab>>,
    pub(crate) slot: u32,
    pub(crate) kind: Kind,
    /// The systems that have work for the actor. The hooks keep this up to date.
    pub(crate) stages: Stages,
    /// The stages that have already run for the actor in this tick, over columns.
    pub(crate) batched: Stages,
    pub(crate) life_state: LifeState,
    pub(crate) is_static: bool,
    /// Whether the actor's own move is under way, during which no base may carry it.
    pub(crate) is_moving: bool,
    pub(crate) turn: Turn,
    /// Seconds of level time that a scheduler has still to give the actor.
    pub(crate) postponed: f32,
    /// Whether the actor has ever been an `Owner` or a `Base`. Most never are, which saves looking for their
    /// `Dependants`.
    pub(super) has_dependants: bool,
    /// The bundles of which the entity has a copy of its own.
    owned: Bundles,
    /// A bit for each [`ActorSet`] that the actor is in.
    pub(super) actor_sets: u16,
}

impl Record {
    pub(crate) const NONE: Self = Self {
        prefab: None,
        slot: 0,
        kind: Kind::empty(),
        stages: Stages::empty(),
        batched: Stages::empty(),
        life_state: LifeState::NoActor,
        is_static: false,
        is_moving: false,
        turn: Turn::BySlot,
        postponed: 0.0,
        has_dependants: false,
        owned: Bundles::empty(),
        actor_sets: 0,
    };

    /// Whether the object is an actor whose `bDeleteMe` is clear.
    #[inline(always)]
    pub(crate) fn is_alive(&self) -> bool {
        matches!(self.life_state, LifeState::Alive | LifeState::Ending)
    }

    /// Whether any system may have work for the actor. A tick does not visit the others.
    pub(crate) fn is_awake(&self) -> bool {
        !self.is_static && !(self.stages - Stages::TRAITS).is_empty()
    }
}

pub(crate) struct Actors {
    /// The components. Whoever writes one other than through `LevelState::change` must do the work of its hook.
    pub(crate) storage: Storage,
    /// The records, indexed by VM handle. Entry 0 stands in for any object that is not an actor.
    pub(crate) records: Vec<Record>,
    /// Retail's actor list, which gives the order of a tick. A destroyed actor leaves None in its slot.
    pub(crate) slots: Vec<Obj>,
    pub(crate) awake: SlotSet,
    /// For each bit of [`Stages`], the slots whose actors have it.
    by_stage: [SlotSet; u16::BITS as usize],
    pub(super) actor_sets: [SlotSet; ActorSet::MAX_COUNT],
    pub(super) prefabs: FxHashMap<ClassId, Rc<Prefab>>,
    /// The components that an object has which is not an actor.
    blank: Components,
    /// Destroyed actors to which references have not been cleared yet.
    pub(crate) destroyed: Vec<Obj>,
}

impl Default for Actors {
    fn default() -> Self {
        Self {
            storage: Storage::default(),
            records: vec![Record::NONE],
            slots: Vec::new(),
            awake: SlotSet::default(),
            by_stage: Default::default(),
            actor_sets: Default::default(),
            prefabs: FxHashMap::default(),
            blank: Components::default(),
            destroyed: Vec::new(),
        }
    }
}

impl Actors {
    #[inline(always)]
    pub(crate) fn record(&self, actor: Obj) -> &Record {
        self.records.get(actor.index()).unwrap_or(&self.records[0])
    }

    /// Changes an actor's record. Does nothing for an object that is not an actor.
    #[inline(always)]
    pub(crate) fn change_record(&mut self, actor: Obj, change: impl FnOnce(&mut Record)) {
        if let Some(record) =
            self.records.get_mut(actor.index()).filter(|record| record.life_state != LifeState::NoActor)
        {
            change(record);
        }
    }

    /// Borrows a component from the actor's prefab. An object that is not an actor gives the component's default.
    #[inline(never)]
    fn inherited<C: Component>(&self, actor: Obj) -> &C {
        C::of(self.record(actor).prefab.as_ref().map_or(&self.blank, |prefab| &prefab.components))
    }

    /// Gives an actor its own copies of those of these bundles that it still reads from its prefab.
    #[cold]
    fn take_bundles(&mut self, actor: Obj, bundles: Bundles) {
        let Some(record) = self.records.get_mut(actor.index()) else { return };
        let Some(prefab) = &record.prefab else { return };
        prefab.components.insert(bundles - record.owned, actor, &mut self.storage);
        record.owned |= bundles;
    }

    /// The actors in the level, in slot order.
    pub(crate) fn all(&self) -> impl Iterator<Item = Obj> + use<'_> {
        self.slots.iter().copied().filter(|actor| !actor.is_none())
    }

    /// The slots in order. Empty ones hold None.
    pub(crate) fn slots(&self) -> &[Obj] {
        &self.slots
    }

    pub(crate) fn awake_count(&self) -> usize {
        self.awake.len()
    }

    /// The slots of the awake actors that have any of these stages.
    pub(crate) fn awake_with(&self, stages: Stages) -> SlotSet {
        let mut slots = SlotSet::default();
        for stage in stages {
            slots.add_all(&self.by_stage[stage.bits().trailing_zeros() as usize]);
        }
        slots.keep_only(&self.awake);
        slots
    }

    /// The destroyed actors to which references have not been cleared yet.
    pub(crate) fn destroyed(&self) -> impl Iterator<Item = Obj> + use<'_> {
        self.destroyed.iter().copied()
    }

    /// Makes an entity for a new actor, in a new last slot. The entity owns only the bundles in which `values`
    /// differ from the prefab. The caller must then call `LevelState::on_add`.
    pub(crate) fn add(&mut self, actor: Obj, prefab: Rc<Prefab>, values: &Components) {
        let owned = values.differing_bundles(&prefab.components);
        values.insert(owned, actor, &mut self.storage);
        let record = Record {
            slot: self.slots.len() as u32,
            kind: prefab.kind,
            prefab: Some(prefab),
            life_state: LifeState::Alive,
            owned,
            ..Record::NONE
        };
        self.records.resize(self.records.len().max(actor.index() + 1), Record::NONE);
        self.records[actor.index()] = record;
        self.slots.push(actor);
    }

    /// Renumbers the slots in the given order, leaving none empty. It must not be called during a tick.
    pub(crate) fn reorder(&mut self, order: Vec<Obj>) {
        self.awake = SlotSet::default();
        self.by_stage = Default::default();
        self.actor_sets = Default::default();
        self.slots = order;
        for slot in 0..self.slots.len() {
            let actor = self.slots[slot];
            self.records[actor.index()].slot = slot as u32;
            self.mark_stages(actor, self.record(actor).stages, true);
            self.review_sleep(actor);
            self.mark_actor_sets(actor, true);
        }
    }

    /// Sets or clears one of an actor's stages, which may wake it or put it to sleep.
    #[inline]
    pub(crate) fn need(&mut self, actor: Obj, stage: Stages, is_needed: bool) {
        if self.record(actor).stages.contains(stage) != is_needed {
            self.change_record(actor, |record| record.stages.set(stage, is_needed));
            self.mark_stages(actor, stage, is_needed);
            self.review_sleep(actor);
        }
    }

    fn mark_stages(&mut self, actor: Obj, stages: Stages, is_in: bool) {
        let slot = self.record(actor).slot as usize;
        if self.slots.get(slot) == Some(&actor) && !actor.is_none() {
            for stage in stages {
                self.by_stage[stage.bits().trailing_zeros() as usize].set(slot, is_in);
            }
        }
    }

    /// Brings the set of awake slots and the actor's [`Dynamic`] up to date with its record. An awake actor also gets
    /// the bundles that its stages' queries ask for, since a query cannot see a prefab.
    pub(crate) fn review_sleep(&mut self, actor: Obj) {
        let record = self.record(actor);
        let (kind, slot, is_awake) = (record.kind, record.slot as usize, record.is_awake());
        let mut stages = Stages::empty();
        match record.life_state {
            LifeState::NoActor => return,
            LifeState::Gone => {}
            _ if is_awake => {
                stages = record.stages;
                let needed = Bundles::queried_for(stages);
                if !record.owned.contains(needed) {
                    self.take_bundles(actor, needed);
                }
                self.awake.set(slot, true);
            }
            _ => {
                self.awake.set(slot, false);
                self.records[actor.index()].postponed = 0.0;
            }
        }
        if let Some(dynamic) = self.storage.get_mut(actor) {
            *dynamic = Dynamic { actor, kind, stages };
        }
    }

    /// As [`Dynamic::defer`], for one actor.
    pub(crate) fn defer(&mut self, actor: Obj, deferred: &mut Vec<Obj>) {
        if let Some(dynamic) =
            self.storage.get_mut::<Dynamic>(actor).filter(|dynamic| !dynamic.stages.is_empty())
        {
            dynamic.defer(deferred);
        }
    }

    /// Lets queries find an actor again that has been deferred.
    #[inline]
    pub(crate) fn resume(&mut self, actor: Obj) {
        let stages = self.record(actor).stages;
        if let Some(dynamic) = self.storage.get_mut::<Dynamic>(actor) {
            dynamic.stages = stages;
        }
    }

    /// Borrows an extra component: one that script cannot see and few actors have, such as an emitter's particles.
    pub(crate) fn extra<T: hecs::Component>(&self, actor: Obj) -> Option<hecs::Ref<'_, T>> {
        self.storage.extra(actor)
    }

    pub(crate) fn extra_mut<T: hecs::Component>(&mut self, actor: Obj) -> Option<&mut T> {
        self.storage.extra_mut(actor)
    }

    pub(crate) fn extra_or_default<T: hecs::Component + Default>(&mut self, actor: Obj) -> Option<&mut T> {
        if self.extra_mut::<T>(actor).is_none() {
            self.set_extra(actor, T::default());
        }
        self.extra_mut(actor)
    }

    pub(crate) fn set_extra<T: hecs::Component>(&mut self, actor: Obj, value: T) {
        if let Some(extra) = self.extra_mut(actor) {
            *extra = value;
        } else if self.record(actor).life_state != LifeState::NoActor {
            self.storage.insert_extra(actor, value);
        }
    }

    /// Takes an extra component out and leaves its default, so that it can be worked on beside the level.
    /// [`set_extra`](Self::set_extra) puts it back.
    pub(crate) fn take_extra<T: hecs::Component + Default>(&mut self, actor: Obj) -> T {
        self.extra_mut(actor).map(std::mem::take).unwrap_or_default()
    }

    /// Makes the class's next actor read the class's defaults afresh. Existing actors keep the old prefab.
    pub(crate) fn forget_prefab(&mut self, class: ClassId) {
        self.prefabs.remove(&class);
    }
}

impl LevelState {
    /// Returns a copy of a component, from the entity if that owns it and otherwise from the prefab. An object that
    /// is not an actor gives the component's default.
    #[inline(always)]
    pub(crate) fn get<C: Component>(&self, actor: Obj) -> C {
        match self.actors.storage.get(actor) {
            Some(own) => *own,
            None => *self.actors.inherited(actor),
        }
    }

    /// Returns the value that the actor's class had for a component when the actor was made.
    pub(crate) fn class_default<C: Component>(&self, actor: Obj) -> C {
        *self.actors.inherited(actor)
    }

    #[inline(always)]
    pub(crate) fn set<C: Hook>(&mut self, actor: Obj, value: C) {
        self.change(actor, |component| *component = value);
    }

    /// The one way in which a component changes, for scripts, natives and the console alike. The
    /// component's [`Hook`] then keeps the stages, the broad phase and the reverse look-ups in step. No script runs.
    #[inline(always)]
    pub(crate) fn change<C: Hook>(&mut self, actor: Obj, change: impl FnOnce(&mut C)) {
        let (old, new);
        if let Some(own) = self.actors.storage.get_mut::<C>(actor) {
            old = *own;
            change(own);
            new = *own;
        } else {
            old = *self.actors.inherited(actor);
            let mut changed = old;
            change(&mut changed);
            new = changed;
            self.take_bundle(actor, new);
        }
        if new != old {
            new.changed(old, self, actor);
        }
    }

    /// Gives an actor its own copy of a bundle, the first time that one of its components differs from the prefab.
    #[inline(never)]
    fn take_bundle<C: Component>(&mut self, actor: Obj, value: C) {
        if value != *self.actors.inherited(actor) {
            self.actors.take_bundles(actor, C::BUNDLE);
            if let Some(own) = self.actors.storage.get_mut(actor) {
                *own = value;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn is_actor(&self, object: Obj) -> bool {
        self.actors.record(object).life_state != LifeState::NoActor
    }

    /// Whether the object is an actor whose `bDeleteMe` is clear.
    #[inline(always)]
    pub(crate) fn is_alive(&self, actor: Obj) -> bool {
        self.actors.record(actor).is_alive()
    }

    /// Whether the actor's class derives from any of the classes in `kind`.
    #[inline(always)]
    pub(crate) fn is(&self, actor: Obj, kind: Kind) -> bool {
        self.actors.record(actor).kind.intersects(kind)
    }

    #[inline]
    pub(crate) fn location(&self, actor: Obj) -> glam::Vec3 {
        self.get::<Location>(actor).0
    }

    #[inline]
    pub(crate) fn rotation(&self, actor: Obj) -> wandwork_package::Rotator {
        self.get::<Rotation>(actor).0
    }

    #[inline]
    pub(crate) fn velocity(&self, actor: Obj) -> glam::Vec3 {
        self.get::<Velocity>(actor).0
    }
}
