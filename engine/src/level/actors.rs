//! Actors as `hecs` entities: their components, their slots, and which of them a tick must visit.
//!
//! An actor is known everywhere by its VM handle, which indexes its [`Record`]. Its slot is its index in retail's
//! actor list, and decides every order that script can see.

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

/// What is needed to find an actor's components, and the facts that the scheduler checks for every actor. Records
/// lie in a plain array, which is much quicker to read than an entity.
#[derive(Clone)]
pub(crate) struct Record {
    pub(crate) entity: Entity,
    /// The class's defaults, from which the actor reads each bundle that it does not own.
    prefab: Option<Rc<Prefab>>,
    pub(crate) slot: u32,
    pub(crate) kind: Kind,
    /// The systems that have work for the actor. The hooks keep this up to date.
    pub(crate) stages: Stages,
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

    /// Whether any system may have work for the actor. A tick does not visit the others.
    pub(crate) fn is_awake(&self) -> bool {
        !self.is_static && !(self.stages - Stages::STASIS).is_empty()
    }
}

pub(crate) struct Actors {
    pub(crate) world: hecs::World,
    /// The component of each type that was last read or written. Every write must go through `LevelState::change`,
    /// or this cache would go stale.
    recent: Recent,
    /// The records, indexed by VM handle. Entry 0 stands in for any object that is not an actor.
    pub(crate) records: Vec<Record>,
    /// Retail's actor list, which gives the order of a tick. A destroyed actor leaves None in its slot.
    pub(crate) slots: Vec<Obj>,
    pub(super) awake: SlotSet,
    pub(super) actor_sets: [SlotSet; ActorSet::MAX_COUNT],
    pub(super) prefabs: FxHashMap<ClassId, Rc<Prefab>>,
    /// Destroyed actors to which references have not been cleared yet.
    pub(crate) destroyed: Vec<Obj>,
}

impl Default for Actors {
    fn default() -> Self {
        Self {
            world: hecs::World::default(),
            recent: Recent::default(),
            records: vec![Record::NONE],
            slots: Vec::new(),
            awake: SlotSet::default(),
            actor_sets: Default::default(),
            prefabs: FxHashMap::default(),
            destroyed: Vec::new(),
        }
    }
}

/// Fills the `recent` cache with several components of one actor, if it owns all of them, in a single query.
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

    /// Changes an actor's record. Does nothing for an object that is not an actor.
    #[inline(always)]
    pub(crate) fn change_record(&mut self, actor: Obj, change: impl FnOnce(&mut Record)) {
        if let Some(record) =
            self.records.get_mut(actor.index()).filter(|record| record.life_state != LifeState::NoActor)
        {
            change(record);
        }
    }

    /// Reads a component from the entity when the `recent` cache misses, and caches it.
    #[inline(never)]
    fn fetch<C: Component>(&self, actor: Obj) -> C {
        let component =
            self.world.get::<&C>(self.record(actor).entity).map_or_else(|_| C::default(), |found| *found);
        C::recent(&self.recent).set((actor, component));
        component
    }

    /// Caches all the components that physics reads with one query, which is cheaper than a query for each.
    #[inline]
    pub(crate) fn fetch_for_physics(&mut self, actor: Obj) {
        fetch!(
            self, actor;
            location: Location, rotation: Rotation, region: Region, collision: Collision,
            physics: Physics, velocity: Velocity, desired: DesiredRotation, rotation_rate: RotationRate,
            base: Base, touching: Touching
        );
    }

    /// Returns a function that fetches, with one query, the components that a frame reads of an animated actor.
    /// The components are borrowed once for all its calls, since a shared borrow costs an atomic operation.
    #[inline]
    pub(crate) fn fetcher_for_drawing(&self) -> impl Fn(Obj) {
        let view = self.world.view::<(&Location, &Rotation, &Region, &Collision, &Display, &Animation)>();
        move |actor| {
            if let Some((location, rotation, region, collision, display, animation)) =
                view.get(self.record(actor).entity)
            {
                Location::recent(&self.recent).set((actor, *location));
                Rotation::recent(&self.recent).set((actor, *rotation));
                Region::recent(&self.recent).set((actor, *region));
                Collision::recent(&self.recent).set((actor, *collision));
                Display::recent(&self.recent).set((actor, *display));
                Animation::recent(&self.recent).set((actor, *animation));
            }
        }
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

    /// The destroyed actors to which references have not been cleared yet.
    pub(crate) fn destroyed(&self) -> impl Iterator<Item = Obj> + use<'_> {
        self.destroyed.iter().copied()
    }

    /// The entities, for queries. A query's order is arbitrary, so sort by slot whatever script or a hash may see.
    pub(crate) fn world(&self) -> &hecs::World {
        &self.world
    }

    /// Makes an entity for a new actor, in a new last slot. The entity owns only the bundles in which `values`
    /// differ from the prefab. The caller must then call `LevelState::on_add`.
    pub(crate) fn add(&mut self, actor: Obj, prefab: Rc<Prefab>, values: &Components) {
        // The handle may have belonged to another actor, whose components may still be cached.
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

    /// Renumbers the slots in the given order, leaving none empty. It must not be called during a tick.
    pub(crate) fn reorder(&mut self, order: Vec<Obj>) {
        self.awake = SlotSet::default();
        self.actor_sets = Default::default();
        for (slot, &actor) in order.iter().enumerate() {
            self.records[actor.index()].slot = slot as u32;
            self.review_sleep(actor);
            self.mark_actor_sets(actor, true);
        }
        self.slots = order;
    }

    /// Sets or clears one of an actor's stages, which may wake it or put it to sleep.
    #[inline]
    pub(crate) fn need(&mut self, actor: Obj, stage: Stages, is_needed: bool) {
        if self.record(actor).stages.contains(stage) != is_needed {
            self.change_record(actor, |record| record.stages.set(stage, is_needed));
            self.review_sleep(actor);
        }
    }

    /// Brings the set of awake slots up to date with an actor's record.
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

    /// Borrows an extra component: one that script cannot see and few actors have, such as an emitter's particles.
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
    #[inline]
    pub(crate) fn get<C: Component>(&self, actor: Obj) -> C {
        let record = self.actors.record(actor);
        if record.owned.contains(C::BUNDLE) {
            let (holder, component) = C::recent(&self.actors.recent).get();
            return if holder == actor { component } else { self.actors.fetch(actor) };
        }
        record.prefab.as_ref().map_or_else(C::default, |prefab| *C::of(&prefab.components))
    }

    /// Returns the value that the actor's class had for a component when the actor was made.
    pub(crate) fn class_default<C: Component>(&self, actor: Obj) -> C {
        self.actors.record(actor).prefab.as_ref().map_or_else(C::default, |prefab| *C::of(&prefab.components))
    }

    #[inline]
    pub(crate) fn set<C: Hook>(&mut self, actor: Obj, value: C) {
        self.change(actor, |component| *component = value);
    }

    /// The one way in which a component changes, for scripts, natives and the console alike. The
    /// component's [`Hook`] then keeps the stages, the broad phase and the reverse look-ups in step. No script runs.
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

    /// Gives an actor its own copy of a bundle, the first time that one of its components differs from the prefab.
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

    /// Whether the object is an actor whose `bDeleteMe` is clear.
    #[inline(always)]
    pub(crate) fn is_alive(&self, actor: Obj) -> bool {
        matches!(self.actors.record(actor).life_state, LifeState::Alive | LifeState::Ending)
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
