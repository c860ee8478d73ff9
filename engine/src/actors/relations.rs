//! Owning and standing on: the changes that scripts are told of.

use wandwork_script::Obj;

use super::{Base, Collision, Kind, Owner, Physics};
use crate::engine::Engine;
use crate::events;
use crate::variables::actor;

/// Chains of owners and bases are followed this far, which also ends one that script made a ring.
const LONGEST_CHAIN: usize = 64;

impl Engine {
    pub(crate) fn set_owner(&mut self, actor: Obj, owner: Obj) {
        self.send(self.get::<Owner>(actor).0, events::LOST_CHILD, (actor,));
        self.set(actor, Owner(owner));
        self.send(owner, events::GAINED_CHILD, (actor,));
    }

    /// Never moves anything. The level as a base gets no count and no events.
    pub(crate) fn set_base(&mut self, rider: Obj, base: Obj) {
        let Base(old) = self.get(rider);
        if base == old || base == rider || self.is_based_on(base, rider) || !self.is_actor(rider) {
            return;
        }
        self.tell_base(old, rider, false);
        self.set(rider, Base(base));
        self.tell_base(base, rider, true);
        self.send(rider, events::BASE_CHANGE, ());
    }

    fn tell_base(&mut self, base: Obj, rider: Obj, is_arriving: bool) {
        if self.is_actor(base) && base != self.map.info {
            let count = self.read(base, actor::STANDING_COUNT);
            self.write(
                base,
                actor::STANDING_COUNT,
                count.saturating_add_signed(if is_arriving { 1 } else { -1 }),
            );
            self.send(base, if is_arriving { events::ATTACH } else { events::DETACH }, (rider,));
        }
    }

    /// Directly or not.
    pub(crate) fn is_based_on(&self, rider: Obj, base: Obj) -> bool {
        self.chain(rider, |below| self.get::<Base>(below).0).any(|below| below == base)
    }

    /// Directly or not.
    pub(crate) fn is_owned_by(&self, actor: Obj, owner: Obj) -> bool {
        self.chain(actor, |above| self.get::<Owner>(above).0).any(|above| above == owner)
    }

    /// What an actor carries, in the order of its chain. The count of actors ends one that is a ring.
    pub(crate) fn inventory(&self, holder: Obj) -> impl Iterator<Item = Obj> + use<'_> {
        let next =
            |&holder: &Obj| Some(self.read(holder, actor::INVENTORY)).filter(|&item| self.is_alive(item));
        std::iter::successors(next(&holder), next).take(self.actors.slots().len())
    }

    fn chain(&self, first: Obj, next: impl Fn(Obj) -> Obj) -> impl Iterator<Item = Obj> {
        let linked = move |&actor: &Obj| Some(next(actor)).filter(|next| !next.is_none());
        std::iter::successors(linked(&first), linked).take(LONGEST_CHAIN)
    }

    /// At a level's start only: bases an actor on the first one whose `Tag` is its `AttachTag`.
    pub(crate) fn attach_by_tag(&mut self, rider: Obj) {
        let tag = self.read(rider, actor::ATTACH_TAG);
        if tag.is_none() {
            return;
        }
        let tagged = self.actors.all().find(|&other| other != rider && self.read(other, actor::TAG) == tag);
        if let Some(base) = tagged {
            self.set_base(rider, base);
        }
    }

    /// The last step of starting: an actor at rest with no base finds the floor under it.
    pub(crate) fn settle_at_start(&mut self, actor: Obj) {
        if self.is(actor, Kind::PAWN | Kind::DECORATION | Kind::INVENTORY)
            && self.get::<Collision>(actor).with_world
            && self.get::<Base>(actor).0.is_none()
            && matches!(self.get(actor), Physics::NONE | Physics::ROTATING)
        {
            self.find_base(actor);
        }
    }
}
