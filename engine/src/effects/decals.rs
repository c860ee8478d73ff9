//! Marks on surfaces, and the blob shadows that scripts make of them.

use glam::Vec3;
use wandwork_script::Obj;
use wandwork_world::stored::{NodeFlags, PolyFlags};
use wandwork_world::{Decal, NodeMask, Style};

use super::in_cube;
use crate::actors::{Collision, Look, Roster};
use crate::collision::{Hit, Layers, Sweep};
use crate::engine::Engine;
use crate::events;
use crate::variables::{actor, decal};

/// A shadow may lie this far below its actor.
const SHADOW_REACH: f32 = 8192.0;
/// A decal goes through the surfaces that only block movement.
const UNSEEN: NodeMask = NodeMask::SIGHT.with_extra(NodeFlags::from_bits_retain(0x06));
/// How far a hit may lie from the surface that it struck.
const ON_SURFACE: f32 = 1.0;

/// Where a decal was attached. It stays there when its actor moves.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Mark {
    location: Vec3,
    normal: Vec3,
    direction: Vec3,
    size: f32,
}

impl Engine {
    /// Returns the texture of the surface that it lies on.
    pub(crate) fn attach_decal(&mut self, decal: Obj, distance: f32, direction: Vec3) -> Option<Obj> {
        let size = self.texture(self.read(decal, actor::TEXTURE))?.size().x * self.get::<Look>(decal).scale;
        let start = self.location(decal);
        let line = Sweep::line(start, start - self.rotation(decal).forward() * distance);
        if !line.end.is_finite() || !self.display_settings().has_decals {
            return None;
        }
        let world = self.map.bsp.trace(line.start, line.end, Vec3::ZERO, UNSEEN);
        let world = world.map(|hit| Hit::on_model(hit, self.map.info));
        let hits = self.first_hit(decal, line, Layers::MOVERS).into_iter().chain(world);
        let hit = hits.min_by(|a, b| a.time.total_cmp(&b.time))?;
        let surface = self.surface_under(&hit, line.at(hit.time), ON_SURFACE)?;
        if surface.flags.intersects(PolyFlags::AUTO_PAN_U | PolyFlags::AUTO_PAN_V) {
            return None;
        }
        // A hit stops half a unit short.
        let struck = line.at(hit.time) + (line.end - start).normalize_or_zero() * 0.5;
        let location = start - hit.normal * (start - struck).dot(hit.normal);
        let direction = if direction == Vec3::ZERO { in_cube(&mut self.vm.random) } else { direction };
        self.actors.set_extra(decal, Mark { location, normal: hit.normal, direction, size });
        self.actors.enlist(decal, Roster::Decals, true);
        self.vm.set_elements(decal, decal::SURFACES(&self.variables), [surface.index]);
        let package = self.vm.asset(self.get::<Look>(hit.actor).brush).map(|brush| brush.package().clone());
        Some(self.vm.object_at(&package.unwrap_or_else(|| self.map.package.clone()), surface.texture))
    }

    pub(crate) fn detach_decal(&mut self, decal: Obj) {
        self.actors.enlist(decal, Roster::Decals, false);
        self.vm.set_elements::<u32>(decal, decal::SURFACES(&self.variables), []);
    }

    fn mark(&mut self, decal: Obj) -> Mark {
        self.actors.extra::<Mark>(decal).map_or_else(Mark::default, |mark| *mark)
    }

    /// The texture of the latest decal that covers a point of a surface.
    pub(crate) fn decal_texture_at(&mut self, point: Vec3) -> Option<Obj> {
        let covering = self.actors.roster(Roster::Decals).into_iter().rfind(|&decal| {
            let Mark { location, normal, direction, size } = self.mark(decal);
            let along =
                direction.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
            let [up, u, v] =
                [normal, along, normal.cross(along)].map(|axis| axis.dot(point - location).abs());
            up <= ON_SURFACE && u.max(v) <= size / 2.0
        });
        covering.map(|decal| self.read(decal, actor::TEXTURE))
    }

    /// The end of a tick. A shadow's script places it when told to, and takes it away when it is not.
    pub(crate) fn update_decals(&mut self) {
        for actor in self.actors.roster(Roster::Shadowed) {
            let (top, radius) = (self.location(actor), self.get::<Collision>(actor).radius);
            let is_ahead = [top, top - Vec3::Z * SHADOW_REACH].iter().any(|&end| self.is_ahead(end, radius));
            if is_ahead && self.is_alive(actor) && self.is_zone_seen(actor) && self.is_shown(actor) {
                self.send(self.get::<Look>(actor).shadow, events::UPDATE, (Obj::NONE,));
            }
        }
        for decal in self.actors.roster(Roster::Decals) {
            let mark = self.mark(decal);
            if self.is_zone_seen(decal) && self.is_ahead(mark.location, mark.size) {
                self.write(decal, decal::LAST_DRAWN, self.clock.seconds as f32);
            }
        }
    }

    pub(crate) fn drawn_decal(&mut self, decal: Obj) -> Option<Decal> {
        let Mark { location, normal, direction, size } = self.mark(decal);
        let glow = f32::from(self.read(decal, actor::AMBIENT_GLOW)) / 256.0;
        Some(Decal {
            id: decal.index() as u32,
            texture: self.texture(self.read(decal, actor::TEXTURE))?,
            location,
            normal,
            direction,
            size,
            spreads: self.read(decal, decal::SPREAD) > 0,
            tint: self.read(decal, actor::SCALE_GLOW) / 2.0 + glow,
            style: Style::from_byte(self.read(decal, actor::STYLE))?,
        })
    }
}
