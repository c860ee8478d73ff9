//! What happens when an actor would end up overlapping others.

use glam::Vec3;
use wandwork_package::Rotator;
use wandwork_script::Obj;

use crate::actors::{Collision, Location, Rotation};
use crate::collision::Aabb;
use crate::engine::Engine;
use crate::events;

/// Whether an encroachment check also begins touches with the actors that do not block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Touches {
    /// `SetLocation` has no sweep to begin them.
    Begin,
    /// A move's sweep has found its own, and `Spawn` begins none.
    Skip,
}

impl Engine {
    /// Pushes, asks and tells those that `actor` would overlap in a new pose. False refuses the pose.
    pub(crate) fn may_encroach(
        &mut self,
        actor: Obj,
        location: Vec3,
        rotation: Rotator,
        touches: Touches,
    ) -> bool {
        let Collision { with_actors, blocks_actors, blocks_players, .. } = self.get(actor);
        let is_brush = self.has_brush(actor);
        if !(is_brush || with_actors || blocks_actors || blocks_players) {
            return true;
        }
        let overlaps = |engine: &Self, other: Obj| match engine.has_brush(other) {
            _ if other == actor || !engine.is_alive(other) => false,
            // Movers stop each other only in the sweep.
            true => {
                let own = Aabb { centre: location, extent: engine.extent(actor) };
                engine.actors.record(other).is_static && engine.shape(other).overlaps(own)
            }
            false => engine.shape_at(actor, location, || rotation).overlaps(engine.probe_box(other)),
        };
        let mut overlapped = self.actors_near(self.shape_at(actor, location, || rotation).bounds());
        overlapped.retain(|&mut other| {
            (touches == Touches::Begin || self.is_blocked_by(actor, other)) && overlaps(self, other)
        });

        for &other in &overlapped {
            if !self.is_alive(other) || !self.is_blocked_by(actor, other) {
                continue;
            }
            if is_brush && !self.actors.record(other).is_moving {
                let displacement = location - self.location(actor);
                self.move_smooth(other, displacement);
                if !overlaps(self, other) {
                    continue;
                }
                self.push_back(actor, (location, rotation), other, -displacement);
            }
            if self.ask(actor, events::ENCROACHING_ON, (other,)) {
                return false;
            }
        }
        for other in overlapped {
            if !overlaps(self, other) {
                continue;
            }
            if self.is_blocked_by(actor, other) {
                self.send(other, events::ENCROACHED_BY, (actor,));
            } else if touches == Touches::Begin && with_actors && self.is_alive(actor) {
                self.begin_touch(actor, other);
            }
        }
        true
    }

    fn push_back(&mut self, brush: Obj, (location, rotation): (Vec3, Rotator), other: Obj, way: Vec3) {
        let old: (Location, Rotation) = (self.get(brush), self.get(brush));
        self.set(brush, Location(location));
        self.set(brush, Rotation(rotation));
        self.move_smooth(other, way);
        self.set(brush, old.0);
        self.set(brush, old.1);
    }
}
