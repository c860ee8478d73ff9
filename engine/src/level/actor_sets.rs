//! Sets of the few actors that some part of a tick or a frame concerns, so that it need not search all actors.
//!
//! A set is a bitset of slots. Unlike a `hecs` query, it yields its members in slot order with no sorting.

use smallvec::SmallVec;
use wandwork_script::Obj;

use super::actors::{Actors, LifeState};

/// Names one of the sets.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ActorSet {
    /// Actors that are drawn as a mesh or a sprite.
    Drawables,
    /// Drawables that have a `Shadow`.
    Shadowed,
    Pawns,
    NavigationPoints,
    /// Colliding actors whose shape is anything but an upright cylinder.
    OddShapes,
    Emitters,
    Winds,
    /// Lights that may differ from what the level was lit with.
    Lights,
    /// Actors that have an `AmbientSound`.
    Ambient,
    /// Decals that are attached to a surface.
    Decals,
    /// Actors whose pose the simulation has used, and which are therefore posed in every tick.
    Posed,
}

impl ActorSet {
    /// The number of sets that fit in `Record::actor_sets`, which has a bit for each.
    pub(super) const MAX_COUNT: usize = u16::BITS as usize;
}

impl Actors {
    /// Adds an actor to a set or removes it. Does nothing for an actor that has left the level.
    pub(crate) fn enlist(&mut self, actor: Obj, actor_set: ActorSet, is_in: bool) {
        let (record, bit) = (self.record(actor), 1 << actor_set as usize);
        if (record.actor_sets & bit != 0) != is_in
            && !matches!(record.life_state, LifeState::NoActor | LifeState::Gone)
        {
            let slot = record.slot as usize;
            self.actor_sets[actor_set as usize].set(slot, is_in);
            self.change_record(actor, |record| record.actor_sets ^= bit);
        }
    }

    pub(crate) fn is_listed(&self, actor: Obj, actor_set: ActorSet) -> bool {
        self.record(actor).actor_sets >> actor_set as usize & 1 != 0
    }

    /// The members of a set, in slot order.
    #[inline]
    pub(crate) fn listed(&self, actor_set: ActorSet) -> impl Iterator<Item = Obj> + use<'_> {
        self.actor_sets[actor_set as usize].iter().map(|slot| self.slots[slot])
    }

    /// A copy of a set's members in slot order, for a loop whose body changes the level or runs script.
    #[inline]
    pub(crate) fn members(&self, actor_set: ActorSet) -> SmallVec<[Obj; 16]> {
        self.listed(actor_set).collect()
    }

    /// Sets or clears an actor's slot in every set that its record names, when it takes or leaves that slot.
    pub(super) fn mark_actor_sets(&mut self, actor: Obj, is_in: bool) {
        let (bits, slot) = (self.record(actor).actor_sets, self.record(actor).slot as usize);
        for (bit, set) in self.actor_sets.iter_mut().enumerate() {
            if bits >> bit & 1 != 0 {
                set.set(slot, is_in);
            }
        }
    }
}
