//! The `hecs` world, with a short cut from an actor's handle to its components.
//!
//! hecs finds one entity's component by a binary search of its archetype's types. Retail's order asks for single
//! components all the time, and those searches took a quarter of a crowd's tick (docs/performance.md). So each
//! archetype's columns are looked up once, and each actor's row is kept. This is the engine's only `unsafe` code.
//!
//! # The invariant
//!
//! For every actor with an entity, `places` names the archetype and the row that hecs has it in, and `columns` has
//! that archetype's present columns. Any other handle has archetype 0, which has no columns.
//!
//! Only [`Storage::insert`] and [`Storage::despawn`] move rows or columns, and both restore the invariant. The world
//! is private, and through `&Storage` it is only ever read. So Rust's rules for borrowing the `Storage` keep a
//! reference from the short cut apart from any write.

#![allow(unsafe_code, reason = "the gain and the invariant are stated above")]

use std::any::{TypeId, type_name};

use hecs::{Archetype, Bundle, Entity, Fetch, Query, World};
use wandwork_script::Obj;

use super::bundles::{Columns, Component, describe};
use super::relations::Touching;
use super::rows::PawnRow;

/// The columns of one archetype that a query `Q` reaches, as hecs holds them while that query runs.
pub(crate) struct Cursor<Q: Query> {
    fetch: Q::Fetch,
    state: <Q::Fetch as Fetch>::State,
}

impl<Q: Query> Cursor<Q> {
    pub(super) fn of(archetype: &Archetype) -> Option<Self> {
        let state = Q::Fetch::prepare(archetype)?;
        Some(Self { fetch: Fetch::execute(archetype, state), state })
    }

    /// Finds the columns again, in the archetype that the cursor was made of.
    #[inline]
    pub(super) fn follow(cursor: &mut Option<Self>, archetype: &Archetype) {
        if let Some(cursor) = cursor {
            cursor.fetch = Fetch::execute(archetype, cursor.state);
        }
    }
}

/// One column of one archetype, if the archetype has it, for reading and for writing.
pub(crate) struct Column<C: hecs::Component> {
    reader: Option<Cursor<&'static C>>,
    writer: Option<Cursor<&'static mut C>>,
}

impl<C: hecs::Component> Column<C> {
    pub(super) fn of(archetype: &Archetype) -> Self {
        Self { reader: Cursor::of(archetype), writer: Cursor::of(archetype) }
    }

    #[inline]
    pub(super) fn follow(&mut self, archetype: &Archetype) {
        Cursor::follow(&mut self.reader, archetype);
        Cursor::follow(&mut self.writer, archetype);
    }
}

/// An index into the world's archetypes, and a row of that archetype.
#[derive(Clone, Copy, Default)]
struct Place {
    archetype: u32,
    row: u32,
}

/// Every actor's entity.
pub(crate) struct Storage {
    world: World,
    /// The columns of each of the world's archetypes, in its order.
    columns: Vec<Columns>,
    /// Each actor's place and entity, by its handle.
    places: Vec<Place>,
    entities: Vec<Entity>,
    /// Each entity's actor, by the entity's id.
    actors: Vec<Obj>,
    /// The types of extra component that have been added, with their names.
    extras: Vec<(TypeId, &'static str)>,
}

impl Default for Storage {
    fn default() -> Self {
        let world = World::new();
        let is_empty = |archetype: &Archetype| archetype.component_types().len() == 0;
        assert!(world.archetypes().next().is_some_and(is_empty), "archetype 0 must have no columns");
        let columns = world.archetypes().map(Columns::of).collect();
        Self {
            world,
            columns,
            places: Vec::new(),
            entities: Vec::new(),
            actors: Vec::new(),
            extras: Vec::new(),
        }
    }
}

impl Storage {
    /// An actor's own copy of a component, if it has one.
    #[inline(always)]
    pub(crate) fn get<C: Component>(&self, actor: Obj) -> Option<&C> {
        let (columns, row) = self.place(actor)?;
        let cursor = C::column(columns).reader.as_ref()?;
        // SAFETY: By the invariant, the row lies within the column. Nothing writes while `self` is borrowed.
        Some(unsafe { <&C as Query>::get(&[], &cursor.fetch, row) })
    }

    #[inline(always)]
    pub(crate) fn get_mut<C: Component>(&mut self, actor: Obj) -> Option<&mut C> {
        let (columns, row) = self.place(actor)?;
        let cursor = C::column(columns).writer.as_ref()?;
        // SAFETY: As in `get`, and nothing else reads while `self` is borrowed uniquely.
        Some(unsafe { <&mut C as Query>::get(&[], &cursor.fetch, row) })
    }

    /// One pawn's row, with a function that reads any actor's `Touching` meanwhile.
    #[inline(always)]
    pub(crate) fn pawn(&mut self, actor: Obj) -> Option<(PawnRow<'_>, impl Fn(Obj) -> Option<Touching>)> {
        let storage = &*self;
        let (columns, row) = storage.place(actor)?;
        // SAFETY: As in `get_mut`. A `PawnRow` names each component once and no `Entity`, and only reads `Touching`.
        let pawn = unsafe { PawnRow::get(&[], &columns.pawns.as_ref()?.fetch, row) };
        Some((pawn, |other| storage.get(other).copied()))
    }

    /// As [`pawn`](Self::pawn), for all pawns.
    #[inline]
    pub(crate) fn pawns(
        &mut self,
    ) -> (hecs::QueryBorrow<'_, PawnRow<'static>>, impl Fn(Obj) -> Option<Touching>) {
        let storage = &*self;
        (storage.world.query(), |other| storage.get(other).copied())
    }

    #[inline(always)]
    fn place(&self, actor: Obj) -> Option<(&Columns, usize)> {
        let place = self.places.get(actor.index())?;
        // SAFETY: By the invariant, every place names an archetype that has an entry.
        Some((unsafe { self.columns.get_unchecked(place.archetype as usize) }, place.row as usize))
    }

    /// An actor's entity. Unlike its handle, that is never given to another actor.
    #[inline]
    pub(crate) fn entity(&self, actor: Obj) -> Entity {
        self.entities.get(actor.index()).copied().unwrap_or(Entity::DANGLING)
    }

    /// Borrows an extra component: one that is in no bundle, such as an emitter's particles.
    pub(crate) fn extra<T: hecs::Component>(&self, actor: Obj) -> Option<hecs::Ref<'_, T>> {
        self.world.get::<&T>(self.entity(actor)).ok()
    }

    pub(crate) fn extra_mut<T: hecs::Component>(&mut self, actor: Obj) -> Option<&mut T> {
        self.world.query_one_mut::<&mut T>(self.entity(actor)).ok()
    }

    /// Runs a query over whole columns. Its order is arbitrary, so script or a hash must never see that.
    #[inline]
    pub(crate) fn query<Q: Query>(&mut self) -> hecs::QueryMut<'_, Q> {
        self.world.query_mut()
    }

    /// The components of each archetype that has actors which are `counted`, with the number of those.
    pub(crate) fn archetypes(&self, counted: impl Fn(Obj) -> bool) -> Vec<(String, usize)> {
        let row = |archetype: &Archetype| {
            let actors = archetype.ids().iter().filter(|&&id| counted(self.actors[id as usize])).count();
            (actors > 0).then(|| (describe(archetype, &self.extras), actors))
        };
        self.world.archetypes().filter_map(row).collect()
    }

    /// Adds a component that is in no bundle.
    pub(crate) fn insert_extra<T: hecs::Component>(&mut self, actor: Obj, value: T) {
        if self.extras.iter().all(|&(id, _)| id != TypeId::of::<T>()) {
            self.extras.push((TypeId::of::<T>(), type_name::<T>()));
        }
        self.insert(actor, (value,));
    }

    /// Adds components to an actor's entity, or replaces them. The entity is spawned if there is none.
    pub(crate) fn insert(&mut self, actor: Obj, components: impl Bundle + 'static) {
        if self.world.contains(self.entity(actor)) {
            self.world.insert(self.entity(actor), components).expect("the entity exists");
            self.refill(self.places[actor.index()]);
        } else {
            let entity = self.world.spawn(components);
            let handles = self.places.len().max(actor.index() + 1);
            self.places.resize(handles, Place::default());
            self.entities.resize(handles, Entity::DANGLING);
            self.entities[actor.index()] = entity;
            self.actors.resize(self.actors.len().max(entity.id() as usize + 1), Obj::NONE);
            self.actors[entity.id() as usize] = actor;
        }
        self.locate(actor);
    }

    pub(crate) fn despawn(&mut self, actor: Obj) {
        if self.world.despawn(self.entity(actor)).is_ok() {
            self.entities[actor.index()] = Entity::DANGLING;
            let vacated = std::mem::take(&mut self.places[actor.index()]);
            self.refill(vacated);
        }
    }

    /// Notes which actor is in a place that one has left. hecs moves the archetype's last row there.
    fn refill(&mut self, place: Place) {
        let archetype = self.world.archetypes().nth(place.archetype as usize).expect("archetypes stay");
        if let Some(&id) = archetype.ids().get(place.row as usize) {
            self.places[self.actors[id as usize].index()] = place;
        }
    }

    /// Finds an entity that has just been given components. It has either stayed, or become an archetype's last row.
    fn locate(&mut self, actor: Obj) {
        self.columns.extend(self.world.archetypes().skip(self.columns.len()).map(Columns::of));
        let (id, old) = (self.entity(actor).id(), self.places[actor.index()]);
        for (index, archetype) in self.world.archetypes().enumerate() {
            let ids = archetype.ids();
            if index == old.archetype as usize && ids.get(old.row as usize) == Some(&id) {
                return;
            }
            if ids.last() == Some(&id) {
                self.places[actor.index()] = Place { archetype: index as u32, row: archetype.len() - 1 };
                return self.columns[index].follow(archetype);
            }
        }
        unreachable!("hecs appends an entity to its new archetype");
    }
}

#[cfg(test)]
mod tests {
    use wandwork_script::{Random, Value};

    use super::*;
    use crate::components::{LifeSpan, MaxSpeed, Physics};

    /// The invariant, checked against hecs's own look-up while rows and columns move in every way.
    #[test]
    fn the_short_cut_finds_what_hecs_finds() {
        fn check<C: Component>(storage: &Storage, actor: Obj) {
            let slow = storage.extra::<C>(actor);
            assert_eq!(
                storage.get::<C>(actor).map(std::ptr::from_ref),
                slow.as_deref().map(std::ptr::from_ref)
            );
        }
        const HANDLES: u32 = 600;
        let handle = |index: u32| Obj::load(|_| index);
        let (mut storage, mut random) = (Storage::default(), Random::default());
        for step in 0..4000 {
            let actor = handle(1 + (random.fraction() * (HANDLES - 2) as f32) as u32);
            match (random.fraction() * 6.0) as u32 {
                0 => storage.despawn(actor),
                1 => storage.insert(actor, (Physics(step as u8),)),
                2 => storage.insert(actor, (MaxSpeed(step as f32), LifeSpan(1.0))),
                3 => storage.insert(actor, (format!("an extra of step {step}"),)),
                _ => storage.insert(actor, (LifeSpan(step as f32),)),
            }
            for actor in (0..HANDLES).filter(|_| step % 16 == 0).map(handle).chain([actor]) {
                check::<Physics>(&storage, actor);
                check::<MaxSpeed>(&storage, actor);
                check::<LifeSpan>(&storage, actor);
            }
        }
        assert!(storage.archetypes(|_| true).iter().any(|&(_, actors)| actors > 64), "no column had to grow");
    }
}
