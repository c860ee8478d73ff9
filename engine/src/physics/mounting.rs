//! HP1's ledge climbing. The engine only finds the spot on top; script does the climb.

use glam::Vec3;
use wandwork_script::Obj;
use wandwork_world::stored::PolyFlags;

use crate::actors::{Kind, Look, Physics};
use crate::collision::{Hit, Layers, Sweep};
use crate::engine::Engine;
use crate::events;
use crate::motion::{flat, unit};
use crate::variables::pawn;

impl Engine {
    /// Sends `Mount` and returns true if the wall that a pawn has met can be climbed.
    pub(super) fn mount(&mut self, pawn: Obj, wall: &Hit) -> bool {
        if !self.is(pawn, Kind::PAWN) || self.read(pawn, pawn::MAX_MOUNT_HEIGHT) <= 0.0 {
            return false;
        }
        let is_falling = self.get::<Physics>(pawn) == Physics::FALLING;
        let least = if is_falling { 0.0 } else { self.read(pawn, pawn::MAX_STEP_HEIGHT) };
        let location = self.location(pawn);
        let Some(top) = self.mount_target(pawn, location, wall, least) else { return false };
        self.set_base(pawn, wall.actor);
        self.send(pawn, events::MOUNT, (top - location,));
        true
    }

    /// Where a pawn at `from` would stand on top, if that is at least `least` higher.
    pub(super) fn mount_target(&mut self, pawn: Obj, from: Vec3, wall: &Hit, least: f32) -> Option<Vec3> {
        let (most, extent, normal) =
            (self.read(pawn, pawn::MAX_MOUNT_HEIGHT), self.extent(pawn), wall.normal);
        let is_faced =
            most > 0.0 && self.rotation(pawn).forward().dot(normal) < 0.0 && (-0.1..0.7).contains(&normal.z);
        if !is_faced || !self.wall_flags(wall, from, extent.max_element())?.contains(PolyFlags::HIGH_LEDGE) {
            return None;
        }
        let probe = |start, end| self.first_hit(pawn, Sweep { start, end, extent }, Layers::SCENERY);
        let (inward, raised) = (unit(flat(-normal)), from + Vec3::Z * most);
        let far = raised + inward * (2.0 * extent.x + most * normal.z);
        let down = -most * (Vec3::Z + inward * normal.z);
        let top = far + down * probe(far, far + down)?.time;
        let target = top + Vec3::Z * 2.0;
        (top.z - from.z >= least && probe(from, raised).is_none() && probe(raised, target).is_none())
            .then_some(target)
    }

    /// On a mover, the flags that count are those of the polygon that the surface was made from.
    fn wall_flags(&mut self, wall: &Hit, location: Vec3, tolerance: f32) -> Option<PolyFlags> {
        let surface = self.surface_under(wall, location, tolerance)?;
        let polygons = self
            .has_brush(wall.actor)
            .then(|| self.brush_polygons(self.get::<Look>(wall.actor).brush))
            .flatten();
        let original = polygons
            .zip(surface.brush_polygon)
            .and_then(|(all, index)| Some(all.polygons.get(index as usize)?.flags));
        Some(original.unwrap_or(surface.flags))
    }
}
