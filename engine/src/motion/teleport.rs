//! Placing an actor without sweeping it there.

use glam::Vec3;
use wandwork_script::Obj;

use super::Touches;
use crate::actors::{Base, Collision, Location, Stride};
use crate::collision::{Layers, Sweep};
use crate::engine::Engine;

/// A spot is pushed out of a surface by a twentieth more than it is sunk in.
const OVERSHOOT: f32 = 1.05;

impl Engine {
    /// Whether a box is clear of the world. Actors do not count.
    pub(crate) fn fits(&self, centre: Vec3, extent: Vec3) -> bool {
        self.profiler.queries.overlaps.count();
        let bsp = &self.map.bsp;
        centre.is_finite() && !bsp.is_solid(centre) && (extent == Vec3::ZERO || !bsp.overlaps(centre, extent))
    }

    /// A free place for a box near `wanted`, found by pushing it off the walls and movers that it reaches into.
    /// `placed` is the actor whose box it is, if that exists yet.
    pub(crate) fn find_spot(&self, placed: Obj, wanted: Vec3, extent: Vec3) -> Option<Vec3> {
        let adjust = |spot: Vec3, reach: Vec3, size: f32| {
            let hit = self.first_hit(placed, Sweep::line(spot, spot + reach), Layers::SCENERY);
            hit.map_or(spot, |hit| spot + hit.normal * ((OVERSHOOT - hit.time) * size))
        };
        let mut spot = wanted.is_finite().then_some(wanted)?;
        for sign in [-1.0, 1.0] {
            for axis in (0..3).filter(|&axis| extent[axis] > 0.0) {
                spot = adjust(spot, Vec3::AXES[axis] * (sign * extent[axis]), extent[axis]);
            }
        }
        if self.fits(spot, extent) {
            return Some(spot);
        }
        for corner in (0..8).filter(|_| extent != Vec3::ZERO) {
            let signs = Vec3::from_array([4, 2, 1].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
            spot = adjust(spot, signs * extent, extent.length() + 2.0);
        }
        (self.fits(spot, extent) && spot.distance_squared(wanted) <= 1.5 * extent.length_squared())
            .then_some(spot)
    }

    /// Script's `SetLocation`. On failure nothing changes. Riders are left behind, and velocity is kept.
    pub(crate) fn teleport(&mut self, actor: Obj, wanted: Vec3) -> bool {
        let collision = self.get::<Collision>(actor);
        let spot = match collision.with_world || collision.when_placing {
            _ if !self.is_movable(actor) || !wanted.is_finite() => None,
            true => self.find_spot(actor, wanted, collision.cylinder_extent()),
            false => Some(wanted),
        };
        let spot = spot.filter(|&spot| self.may_encroach(actor, spot, self.rotation(actor), Touches::Begin));
        self.trace(actor, |_| match spot {
            Some(spot) => format!("is teleported to {spot:.2}"),
            None => format!("cannot be teleported to {wanted:.2}"),
        });
        let Some(spot) = spot else { return false };
        self.dependants::<Base>(actor).into_iter().for_each(|rider| self.set_base(rider, Obj::NONE));
        self.set(actor, Stride { start: spot, has_teleported: true });
        self.relocate(actor, spot);
        true
    }

    /// Puts an actor somewhere with no test, and brings its touches and zones up to date.
    pub(crate) fn relocate(&mut self, actor: Obj, location: Vec3) {
        self.set(actor, Location(location));
        self.end_stale_touches(actor);
        self.update_zones(actor);
    }
}
