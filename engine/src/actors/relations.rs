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

    fn chain(&self, first: Obj, next: impl Fn(Obj) -> Obj) -> impl Iterator<Item = Obj> {
        let linked = move |&actor: &Obj| Some(next(actor)).filter(|next| !next.is_none());
        std::iter::successors(linked(&first), linked).take(LONGEST_CHAIN)
    }

    /// The last step of starting: takes up the actors named by `AttachTag`, and finds a floor.
    pub(crate) fn attach_at_start(&mut self, base: Obj) {
        let tag = self.read(base, actor::ATTACH_TAG);
        if !tag.is_none() {
            let tagged = self.actors.all().filter(|&other| self.read(other, actor::TAG) == tag);
            tagged.collect::<Vec<_>>().into_iter().for_each(|rider| self.set_base(rider, base));
        }
        if self.is(base, Kind::PAWN | Kind::DECORATION | Kind::INVENTORY)
            && self.get::<Collision>(base).with_world
            && self.get::<Base>(base).0.is_none()
            && matches!(self.get(base), Physics::NONE | Physics::ROTATING)
        {
            self.find_base(base);
        }
    }
}
