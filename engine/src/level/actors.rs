//! Actors as entities: their storage, their slots, and which of them a tick must visit.

use std::rc::Rc;

use hecs::Entity;
use rustc_hash::FxHashMap;
use wandwork_script::{ClassId, Obj};

use super::LevelState;
use super::actor_sets::{ActorSet, SlotSet};
use super::hooks::Hook;
use crate::components::{
    Animation, Base, Bundles, Collision, Component, Components, DesiredRotation, Display, Kind, Location,
    Physics, Prefab, Recent, Region, Rotation, RotationRate, Stages, Touching, Velocity,
};

/// How far an actor's destruction has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LifeState {
    #[default]
    NoActor,
    Alive,
    /// `Destroy` has been called, and script does not see `bDeleteMe` yet.
    Ending,
    /// It gets its last events.
    Deleted,
    /// It is still readable, until references to it are cleared.
    Gone,
}

/// Whether an actor has had its turn in the present tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    /// It has if the scheduler's cursor is past its slot.
    BySlot,
    /// Not yet, in an order of the scheduler's own.
    Pending,
    /// Ahead of its place, because an actor that it owns came first.
    Taken,
}

/// What is needed to find an actor's components, and what the scheduler asks of every actor.
#[derive(Clone)]
pub(crate) struct Record {
    pub(crate) entity: Entity,
    /// What it reads the bundles from that it does not own.
    prefab: Option<Rc<Prefab>>,
    pub(crate) slot: u32,
    pub(crate) kind: Kind,
    pub(crate) stages: Stages,
    pub(crate) life_state: LifeState,
    pub(crate) is_static: bool,
    /// Its own move is under way, so nothing may carry it.
    pub(crate) is_moving: bool,
    pub(crate) turn: Turn,
    /// Level time that a scheduler has still to give it.
    pub(crate) postponed: f32,
    /// It has had some, of either kind. Most never do, and are spared the look-up.
    pub(super) has_dependants: bool,
    owned: Bundles,
    pub(super) actor_sets: u16,
}

impl Record {
    pub(crate) const NONE: Self = Self {
        entity: Entity::DANGLING,
        prefab: None,
        slot: 0,
        kind: Kind::empty(),
        stages: Stages::empty(),
        life_state: LifeState::NoActor,
        is_static: false,
        is_moving: false,
        turn: Turn::BySlot,
        postponed: 0.0,
        has_dependants: false,
        owned: Bundles::empty(),
        actor_sets: 0,
    };

    /// Whether a tick may have work for it.
    pub(crate) fn is_awake(&self) -> bool {
        !self.is_static && !(self.stages - Stages::STASIS).is_empty()
    }
}

pub(crate) struct Actors {
    pub(crate) world: hecs::World,
    recent: Recent,
    /// By the VM's handle. Entry 0 stands for whatever is no actor.
    pub(crate) records: Vec<Record>,
    /// In tick order. A destroyed actor leaves None.
    pub(crate) slots: Vec<Obj>,
    pub(super) awake: SlotSet,
    pub(super) actor_sets: [SlotSet; ActorSet::MOST],
    pub(super) prefabs: FxHashMap<ClassId, Rc<Prefab>>,
    /// Those that are gone, and still referred to.
    pub(crate) destroyed: Vec<Obj>,
}

impl Default for Actors {
    fn default() -> Self {
        let (world, slots, awake, actor_sets, prefabs, destroyed) = Default::default();
        Self {
            world,
            recent: Recent::default(),
            records: vec![Record::NONE],
            slots,
            awake,
            actor_sets,
            prefabs,
            destroyed,
        }
    }
}

macro_rules! fetch {
    ($actors:ident, $actor:ident; $($component:ident: $type:ty),+) => {
        let entity = $actors.record($actor).entity;
        if let Ok(($($component,)+)) = $actors.world.query_one_mut::<($(&$type,)+)>(entity) {
            $(<$type>::recent(&$actors.recent).set(($actor, *$component));)+
        }
    };
}

impl Actors {
    #[inline(always)]
    pub(crate) fn record(&self, actor: Obj) -> &Record {
        self.records.get(actor.index()).unwrap_or(&self.records[0])
    }

    #[inline(always)]
    pub(crate) fn change_record(&mut self, actor: Obj, change: impl FnOnce(&mut Record)) {
        if let Some(record) =
            self.records.get_mut(actor.index()).filter(|record| record.life_state != LifeState::NoActor)
        {
            change(record);
        }
    }

    #[inline(never)]
    fn fetch<C: Component>(&self, actor: Obj) -> C {
        let component =
            self.world.get::<&C>(self.record(actor).entity).map_or_else(|_| C::default(), |found| *found);
        C::recent(&self.recent).set((actor, component));
        component
    }

    /// Finds all that physics reads with one query, which is cheaper than finding each when it is asked for.
    #[inline]
    pub(crate) fn fetch_for_physics(&mut self, actor: Obj) {
        fetch!(
            self, actor;
            location: Location, rotation: Rotation, region: Region, collision: Collision,
            physics: Physics, velocity: Velocity, desired: DesiredRotation, rotation_rate: RotationRate,
            base: Base, touching: Touching
        );
    }

    /// The same for what a frame reads of an animated figure.
    #[inline]
    pub(crate) fn fetch_for_drawing(&mut self, actor: Obj) {
        fetch!(self, actor; location: Location, rotation: Rotation, region: Region, collision: Collision, display: Display, animation: Animation);
    }

    /// The actors in the level, in slot order.
    pub(crate) fn all(&self) -> impl Iterator<Item = Obj> + use<'_> {
        self.slots.iter().copied().filter(|actor| !actor.is_none())
    }

    /// The slots in order. Empty ones hold None.
    pub(crate) fn slots(&self) -> &[Obj] {
        &self.slots
    }

    /// The first awake slot from this one on.
    #[inline]
    pub(crate) fn next_awake(&self, slot: usize) -> Option<usize> {
        self.awake.next(slot)
    }

    pub(crate) fn awake_count(&self) -> usize {
        std::iter::successors(self.next_awake(0), |slot| self.next_awake(slot + 1)).count()
    }

    /// Those that are gone, and still referred to.
    pub(crate) fn destroyed(&self) -> impl Iterator<Item = Obj> + use<'_> {
        self.destroyed.iter().copied()
    }

    /// For queries, whose order must never show.
    pub(crate) fn world(&self) -> &hecs::World {
        &self.world
    }

    /// Gives a new object a slot at the end. It owns the bundles in which `values` differ from its prefab.
    pub(crate) fn add(&mut self, actor: Obj, prefab: Rc<Prefab>, values: &Components) {
        // The handle may have been another actor's.
        self.recent = Recent::default();
        let owned = values.differing_bundles(&prefab.components);
        let record = Record {
            entity: values.spawn(owned, &mut self.world),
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

    /// Closes up the slots, in a new order. It must not happen during a tick.
    pub(crate) fn reorder(&mut self, order: Vec<Obj>) {
        (self.awake, self.actor_sets) = Default::default();
        for (slot, &actor) in order.iter().enumerate() {
            self.records[actor.index()].slot = slot as u32;
            self.review_sleep(actor);
            self.mark_actor_sets(actor, true);
        }
        self.slots = order;
    }

    #[inline]
    pub(crate) fn need(&mut self, actor: Obj, stage: Stages, is_needed: bool) {
        if self.record(actor).stages.contains(stage) != is_needed {
            self.change_record(actor, |record| record.stages.set(stage, is_needed));
            self.review_sleep(actor);
        }
    }

    pub(super) fn review_sleep(&mut self, actor: Obj) {
        let record = self.record(actor);
        if matches!(record.life_state, LifeState::NoActor | LifeState::Gone) {
            return;
        }
        let is_awake = record.is_awake();
        self.awake.set(record.slot as usize, is_awake);
        if !is_awake {
            self.records[actor.index()].postponed = 0.0;
        }
    }

    /// A component that script cannot see, such as an emitter's particles. Few actors have any.
    pub(crate) fn extra<T: hecs::Component>(&self, actor: Obj) -> Option<hecs::Ref<'_, T>> {
        self.world.get::<&T>(self.record(actor).entity).ok()
    }

    pub(crate) fn extra_mut<T: hecs::Component>(&mut self, actor: Obj) -> Option<&mut T> {
        self.world.query_one_mut::<&mut T>(self.record(actor).entity).ok()
    }

    pub(crate) fn extra_or_default<T: hecs::Component + Default>(&mut self, actor: Obj) -> Option<&mut T> {
        if self.extra_mut::<T>(actor).is_none() {
            self.set_extra(actor, T::default());
        }
        self.extra_mut(actor)
    }

    pub(crate) fn set_extra<T: hecs::Component>(&mut self, actor: Obj, value: T) {
        match self.extra_mut(actor) {
            Some(extra) => *extra = value,
            None => _ = self.world.insert_one(self.record(actor).entity, value),
        }
    }

    /// Leaves the default in its place, to be [replaced](Self::set_extra) when the work on it is done.
    pub(crate) fn take_extra<T: hecs::Component + Default>(&mut self, actor: Obj) -> T {
        self.extra_mut(actor).map(std::mem::take).unwrap_or_default()
    }

    pub(crate) fn forget_prefab(&mut self, class: ClassId) {
        self.prefabs.remove(&class);
    }
}

impl LevelState {
    /// A copy of a component. What is no actor has zeros.
    #[inline]
    pub(crate) fn get<C: Component>(&self, actor: Obj) -> C {
        let record = self.actors.record(actor);
        if record.owned.contains(C::BUNDLE) {
            let (holder, component) = C::recent(&self.actors.recent).get();
            return if holder == actor { component } else { self.actors.fetch(actor) };
        }
        record.prefab.as_ref().map_or_else(C::default, |prefab| *C::of(&prefab.components))
    }

    /// What its class had when it was made.
    pub(crate) fn class_default<C: Component>(&self, actor: Obj) -> C {
        self.actors.record(actor).prefab.as_ref().map_or_else(C::default, |prefab| *C::of(&prefab.components))
    }

    #[inline]
    pub(crate) fn set<C: Hook>(&mut self, actor: Obj, value: C) {
        self.change(actor, |component| *component = value);
    }

    /// The one way in which a component changes, for scripts, natives and the console alike. It keeps
    /// the stage masks, the broad phase and the reverse look-ups in step, and runs no script.
    #[inline]
    pub(crate) fn change<C: Hook>(&mut self, actor: Obj, change: impl FnOnce(&mut C)) {
        let record = self.actors.record(actor);
        let (old, new) = if record.owned.contains(C::BUNDLE) {
            let Ok(component) = self.actors.world.query_one_mut::<&mut C>(record.entity) else { return };
            let old = *component;
            change(component);
            C::recent(&self.actors.recent).set((actor, *component));
            (old, *component)
        } else {
            let (old, mut new) = (self.get::<C>(actor), self.get::<C>(actor));
            change(&mut new);
            if new != old {
                self.take_bundle(actor, new);
            }
            (old, new)
        };
        if new != old {
            new.changed(old, self, actor);
        }
    }

    #[cold]
    fn take_bundle<C: Component>(&mut self, actor: Obj, value: C) {
        let Some(record) = self.actors.records.get_mut(actor.index()) else { return };
        let Some(prefab) = &record.prefab else { return };
        let mut values = prefab.components;
        *C::of_mut(&mut values) = value;
        values.insert(C::BUNDLE, record.entity, &mut self.actors.world);
        record.owned |= C::BUNDLE;
    }

    #[inline(always)]
    pub(crate) fn is_actor(&self, object: Obj) -> bool {
        self.actors.record(object).life_state != LifeState::NoActor
    }

    /// Whether it is an actor whose `bDeleteMe` is clear.
    #[inline(always)]
    pub(crate) fn is_alive(&self, actor: Obj) -> bool {
        matches!(self.actors.record(actor).life_state, LifeState::Alive | LifeState::Ending)
    }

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
