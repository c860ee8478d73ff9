//! The links between actors: `Owner`, `Base`, the chain of `Inventory`, and the level's `PawnList`.

use smallvec::SmallVec;
use wandwork_script::Obj;

use super::LevelState;
use super::variables::{actor, level_info, pawn, player_pawn};
use crate::components::{Base, Component, Dependants, Kind, Owner};

/// A chain of owners or bases is followed for this many links. The limit is our choice, and ends a ring that script
/// has made.
const MAX_CHAIN_LENGTH: usize = 64;

impl LevelState {
    /// Moves an actor from the `Dependants` of its old `Owner` or `Base` to those of the new one. Actors based on
    /// the `LevelInfo` are not listed, because most actors are and nothing asks for them.
    pub(super) fn relink<R: Component>(&mut self, actor: Obj, old: Obj, new: Obj) {
        self.actors.change_record(new, |record| record.has_dependants = true);
        let [old, new] = [old, new].map(|other| {
            let is_world =
                other == self.map.info && std::any::TypeId::of::<R>() == std::any::TypeId::of::<Base>();
            (self.is_actor(other) && !is_world).then(|| self.actors.record(other).entity)
        });
        let world = &mut self.actors.world;
        if let Some(Ok(dependants)) = old.map(|old| world.query_one_mut::<&mut Dependants<R>>(old)) {
            dependants.0.retain(|other| *other != actor);
        }
        let Some(new) = new else { return };
        match world.query_one_mut::<&mut Dependants<R>>(new) {
            Ok(dependants) => dependants.0.push(actor),
            Err(_) => {
                _ = world.insert_one(new, Dependants::<R>([actor][..].into(), std::marker::PhantomData))
            }
        }
    }

    /// The living actors whose `Owner` or `Base` this one is, in slot order.
    #[inline]
    pub(crate) fn dependants<R: Component>(&self, actor: Obj) -> SmallVec<[Obj; 4]> {
        let record = self.actors.record(actor);
        let found = record.has_dependants.then(|| self.actors.world.get::<&Dependants<R>>(record.entity));
        let Some(Ok(dependants)) = found else { return SmallVec::new() };
        let mut living: SmallVec<[Obj; 4]> =
            dependants.0.iter().copied().filter(|&other| self.is_alive(other)).collect();
        living.sort_unstable_by_key(|&other| self.actors.record(other).slot);
        living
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
        std::iter::successors(next(&holder), next).take(self.actors.slots().len())
    }

    fn chain(&self, first: Obj, next: impl Fn(Obj) -> Obj) -> impl Iterator<Item = Obj> {
        let linked = move |&actor: &Obj| Some(next(actor)).filter(|next| !next.is_none());
        std::iter::successors(linked(&first), linked).take(MAX_CHAIN_LENGTH)
    }

    /// Whether the actor is a `PlayerPawn` that has a `Player`.
    #[inline]
    pub(crate) fn is_player(&self, actor: Obj) -> bool {
        self.is(actor, Kind::PLAYER_PAWN) && !self.read(actor, player_pawn::PLAYER).is_none()
    }

    /// The pawns in `Level.PawnList`, in order. Script can make the list a ring, so the number of slots bounds it.
    pub(crate) fn pawns(&self) -> impl Iterator<Item = Obj> + use<'_> {
        let listed = |pawn: Obj| self.is(pawn, Kind::PAWN).then_some(pawn);
        let first = listed(self.read(self.map.info, level_info::PAWN_LIST));
        std::iter::successors(first, move |&pawn| listed(self.read(pawn, pawn::NEXT_PAWN)))
            .take(self.actors.slots().len())
    }

    /// Script's `AddPawn`, which puts the pawn at the head of `PawnList`.
    pub(crate) fn add_pawn(&mut self, pawn: Obj) {
        self.write(pawn, pawn::NEXT_PAWN, self.read(self.map.info, level_info::PAWN_LIST));
        self.write(self.map.info, level_info::PAWN_LIST, pawn);
    }

    /// Script's `RemovePawn`. The pawn keeps its own `nextPawn`, so that a loop over the list can go on from it.
    pub(crate) fn remove_pawn(&mut self, pawn: Obj) {
        let next = self.read(pawn, pawn::NEXT_PAWN);
        let before = self.pawns().find(|&other| self.read(other, pawn::NEXT_PAWN) == pawn);
        if self.read(self.map.info, level_info::PAWN_LIST) == pawn {
            self.write(self.map.info, level_info::PAWN_LIST, next);
        } else if let Some(before) = before {
            self.write(before, pawn::NEXT_PAWN, next);
        }
    }
}
