//! Touches between actors that do not block each other. Actors at rest are never tested.

use glam::Vec3Swizzles;
use wandwork_script::Obj;

use crate::actors::{Collision, Kind, Physics, Touching};
use crate::engine::Engine;
use crate::events;
use crate::variables::pawn;

impl Engine {
    /// The other side is told even if the first destroys itself: a spell bursts and still fires a trigger.
    pub(super) fn begin_touch(&mut self, moving: Obj, other: Obj) {
        if self.is_alive(other) && self.link_touch(moving, other) && self.is_alive(other) {
            self.link_touch(other, moving);
        }
    }

    /// Returns whether the link stands after the event.
    fn link_touch(&mut self, actor: Obj, other: Obj) -> bool {
        if self.is_touching(actor, other) {
            return true;
        }
        let Some(slot) = self.free_touch_slot(actor).or_else(|| self.make_room_to_touch(actor, other)) else {
            return false;
        };
        self.change(actor, |Touching(slots)| slots[slot] = other);
        self.send(actor, events::TOUCH, (other,));
        self.is_touching(actor, other)
    }

    fn is_touching(&self, actor: Obj, other: Obj) -> bool {
        self.get::<Touching>(actor).0.contains(&other)
    }

    fn free_touch_slot(&self, actor: Obj) -> Option<usize> {
        self.get::<Touching>(actor).0.iter().rposition(|other| other.is_none())
    }

    fn make_room_to_touch(&mut self, actor: Obj, newcomer: Obj) -> Option<usize> {
        for partner in self.get::<Touching>(actor).0 {
            if self.get::<Physics>(partner) == Physics::NONE || !self.is_alive(partner) {
                self.end_touch(actor, partner);
            }
        }
        let rank = |other| {
            u8::from(self.is(other, Kind::PAWN))
                + u8::from(self.is(other, Kind::PAWN) && self.read(other, pawn::IS_PLAYER))
        };
        let Touching(partners) = self.get(actor);
        let weakest = partners.into_iter().min_by_key(|&partner| rank(partner));
        if let Some(weakest) =
            weakest.filter(|&weakest| self.free_touch_slot(actor).is_none() && rank(weakest) < rank(newcomer))
        {
            self.end_touch(actor, weakest);
        }
        self.free_touch_slot(actor)
    }

    fn end_touch(&mut self, actor: Obj, other: Obj) {
        self.unlink_touch(actor, other);
        self.unlink_touch(other, actor);
    }

    fn unlink_touch(&mut self, actor: Obj, other: Obj) {
        if let Some(slot) =
            self.get::<Touching>(actor).0.iter().position(|&linked| linked == other && !other.is_none())
        {
            self.change(actor, |Touching(slots)| slots[slot] = Obj::NONE);
            self.send(actor, events::UN_TOUCH, (other,));
        }
    }

    #[inline]
    pub(super) fn end_stale_touches(&mut self, actor: Obj) {
        let Touching(others) = self.get(actor);
        if others == [Obj::NONE; 4] {
            return;
        }
        for other in others {
            if !other.is_none() && self.is_alive(actor) && !self.still_overlap(actor, other) {
                self.end_touch(actor, other);
            }
        }
    }

    /// Retail takes both for upright cylinders here, and a brush never overlaps. So one move can both
    /// begin and end a touch.
    fn still_overlap(&self, a: Obj, b: Obj) -> bool {
        let (first, second, apart) =
            (self.get::<Collision>(a), self.get::<Collision>(b), self.location(a) - self.location(b));
        !self.has_brush(a)
            && !self.has_brush(b)
            && apart.z.abs() < first.height + second.height
            && apart.xy().length() < first.radius + second.radius
    }

    /// For an actor that is being destroyed. Its own list stays, so that a `Touch` under way goes on.
    pub(crate) fn end_all_touches(&mut self, actor: Obj) {
        for other in self.get::<Touching>(actor).0 {
            self.unlink_touch(other, actor);
        }
    }
}
