//! The links between actors: `Owner`, `Base`, and the chain of `Inventory`.

use std::any::TypeId;
use std::marker::PhantomData;

use smallvec::SmallVec;
use wandwork_script::Obj;

use super::variables::{actor, player_pawn};
use super::{LevelState, work};
use crate::components::{Base, Component, Dependants, Kind, Owner};

/// A chain of owners or bases is followed for this many links. The limit is our choice, and ends a ring that script
/// has made.
const MAX_CHAIN_LENGTH: usize = 64;

impl LevelState {
    /// Moves an actor from the `Dependants` of its old `Owner` or `Base` to those of the new one. Actors based on
    /// the `LevelInfo` are not listed, because most actors are and nothing asks for them.
    pub(super) fn relink<R: Component>(&mut self, actor: Obj, old: Obj, new: Obj) {
        self.actors.change_record(new, |record| record.has_dependants = true);
        let world = if TypeId::of::<R>() == TypeId::of::<Base>() { self.map.info } else { Obj::NONE };
        if let Some(dependants) = self.actors.extra_mut::<Dependants<R>>(old) {
            dependants.0.remove(&actor);
            // Going through a set takes as long as its capacity.
            if dependants.0.capacity() > 16 + 4 * dependants.0.len() {
                dependants.0.shrink_to_fit();
            }
        }
        if let Some(dependants) = self.actors.extra_mut::<Dependants<R>>(new) {
            dependants.0.insert(actor);
        } else if new != world {
            self.actors.set_extra(new, Dependants::<R>(FromIterator::from_iter([actor]), PhantomData));
        }
    }

    /// The living actors whose `Owner` or `Base` this one is, in slot order.
    #[inline]
    pub(crate) fn dependants<R: Component>(&self, actor: Obj) -> SmallVec<[Obj; 4]> {
        let mut living = SmallVec::<[Obj; 4]>::new();
        if self.actors.record(actor).has_dependants {
            self.each_dependant::<R>(actor, |other| living.extend(self.is_alive(other).then_some(other)));
            living.sort_unstable_by_key(|&other| self.actors.record(other).slot);
        }
        living
    }

    /// Whether this is the `Owner` or `Base` of any actor, living or not.
    pub(super) fn has_any_dependant<R: Component>(&self, actor: Obj) -> bool {
        self.actors.record(actor).has_dependants
            && self.actors.extra::<Dependants<R>>(actor).is_some_and(|dependants| !dependants.0.is_empty())
    }

    /// Calls `visit` for each actor whose `Owner` or `Base` this one is, living or not, in no particular order.
    pub(crate) fn each_dependant<R: Component>(&self, actor: Obj, visit: impl FnMut(Obj)) {
        let record = self.actors.record(actor);
        let found = record.has_dependants.then(|| self.actors.extra::<Dependants<R>>(actor));
        if let Some(Some(dependants)) = found {
            self.vm.charge(work::LOOK * dependants.0.len());
            dependants.0.iter().copied().for_each(visit);
        }
    }

    /// Calls `visit` for each actor that `owner` owns, directly or through others, in no particular order.
    pub(crate) fn each_descendant(&self, owner: Obj, mut visit: impl FnMut(Obj)) {
        let mut unvisited = SmallVec::<[Obj; 16]>::from_iter([owner]);
        while let Some(parent) = unvisited.pop() {
            self.each_dependant::<Owner>(parent, |child| {
                visit(child);
                // An actor has one owner, so the only ring that can be reached goes through the first.
                if child != owner {
                    unvisited.push(child);
                }
            });
        }
    }

    /// Whether `rider` stands on `base`, directly or through other actors.
    pub(crate) fn is_based_on(&self, rider: Obj, base: Obj) -> bool {
        self.chain(rider, |below| self.get::<Base>(below).0).any(|below| below == base)
    }

    /// Whether `owner` owns `actor`, directly or through other actors.
    pub(crate) fn is_owned_by(&self, actor: Obj, owner: Obj) -> bool {
        self.chain(actor, |above| self.get::<Owner>(above).0).any(|above| above == owner)
    }

    /// The items in an actor's `Inventory` chain, in order. Script can make the chain a ring, so the number of
    /// slots bounds it.
    pub(crate) fn inventory(&self, holder: Obj) -> impl Iterator<Item = Obj> + use<'_> {
        let next =
            |&holder: &Obj| Some(self.read(holder, actor::INVENTORY)).filter(|&item| self.is_alive(item));
        std::iter::successors(next(&holder), next)
            .take(self.actors.slots().len())
            .inspect(|_| self.vm.charge(work::LOOK))
    }

    fn chain(&self, first: Obj, next: impl Fn(Obj) -> Obj) -> impl Iterator<Item = Obj> {
        let linked = move |&actor: &Obj| Some(next(actor)).filter(|next| !next.is_none());
        std::iter::successors(linked(&first), linked)
            .take(MAX_CHAIN_LENGTH)
            .inspect(|_| self.vm.charge(work::LOOK))
    }

    /// Whether the actor is a `PlayerPawn` that has a `Player`.
    #[inline]
    pub(crate) fn is_player(&self, actor: Obj) -> bool {
        self.is(actor, Kind::PLAYER_PAWN) && !self.read(actor, player_pawn::PLAYER).is_none()
    }
}
