//! Marks on surfaces, and the blob shadows that scripts make of them.

use glam::Vec3;
use wandwork_script::Obj;
use wandwork_world::NodeMask;
use wandwork_world::stored::{NodeFlags, PolyFlags};

use super::camera;
use crate::canvas;
use crate::components::{Collision, Decal, Display};
use crate::engine::Engine;
use crate::level::variables::{actor, decal};
use crate::level::{ActorSet, Hit, Layers, LevelState, Sweep, events};
use crate::math::in_cube;

/// A shadow may lie this far below its actor.
const SHADOW_REACH: f32 = 8192.0;
/// A decal goes through the surfaces that only block movement.
const UNSEEN: NodeMask = NodeMask::SIGHT.with_extra(NodeFlags::from_bits_retain(0x06));
/// How far a hit may lie from the surface that it struck.
const ON_SURFACE: f32 = 1.0;

/// Returns the texture of the surface that it lies on.
pub(crate) fn attach_decal(engine: &mut Engine, decal: Obj, distance: f32, direction: Vec3) -> Option<Obj> {
    let size = engine.level.texture(engine.level.read(decal, actor::TEXTURE))?.size().x
        * engine.level.get::<Display>(decal).draw_scale;
    let start = engine.level.location(decal);
    let line = Sweep::line(start, start - engine.level.rotation(decal).forward() * distance);
    if !line.end.is_finite() || !canvas::display_settings(engine).has_decals {
        return None;
    }
    let world = engine.level.map.bsp.trace(line.start, line.end, Vec3::ZERO, UNSEEN);
    let world = world.map(|hit| Hit::on_model(hit, engine.level.map.info));
    let hits = engine.level.first_hit(decal, line, Layers::MOVERS).into_iter().chain(world);
    let hit = hits.min_by(|a, b| a.time.total_cmp(&b.time))?;
    let surface = engine.level.surface_under(&hit, line.at(hit.time), ON_SURFACE)?;
    if surface.flags.intersects(PolyFlags::AUTO_PAN_U | PolyFlags::AUTO_PAN_V) {
        return None;
    }
    // A hit stops half a unit short.
    let struck = line.at(hit.time) + (line.end - start).normalize_or_zero() * 0.5;
    let location = start - hit.normal * (start - struck).dot(hit.normal);
    let direction = if direction == Vec3::ZERO { in_cube(&mut engine.level.vm.random) } else { direction };
    engine.level.actors.set_extra(decal, Decal { location, normal: hit.normal, direction, size });
    engine.level.actors.enlist(decal, ActorSet::Decals, true);
    engine.level.vm.set_elements(decal, decal::SURFACES(&engine.level.variables), [surface.index]);
    let package = engine
        .level
        .vm
        .asset(engine.level.get::<Display>(hit.actor).brush)
        .map(|brush| brush.package().clone());
    Some(
        engine
            .level
            .vm
            .object_at(&package.unwrap_or_else(|| engine.level.map.package.clone()), surface.texture),
    )
}

pub(crate) fn detach_decal(level: &mut LevelState, decal: Obj) {
    level.actors.enlist(decal, ActorSet::Decals, false);
    level.vm.set_elements::<u32>(decal, decal::SURFACES(&level.variables), []);
}

pub(crate) fn decal_of(level: &LevelState, decal: Obj) -> Decal {
    level.actors.extra::<Decal>(decal).map_or_else(Decal::default, |mark| *mark)
}

/// The texture of the latest decal that covers a point of a surface.
pub(crate) fn decal_texture_at(level: &LevelState, point: Vec3) -> Option<Obj> {
    let covering = level.actors.members(ActorSet::Decals).into_iter().rfind(|&decal| {
        let Decal { location, normal, direction, size } = decal_of(level, decal);
        let along = direction.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
        let [up, u, v] = [normal, along, normal.cross(along)].map(|axis| axis.dot(point - location).abs());
        up <= ON_SURFACE && u.max(v) <= size / 2.0
    });
    covering.map(|decal| level.read(decal, actor::TEXTURE))
}

/// The end of a tick. A shadow's script places it when told to, and takes it away when it is not.
pub(super) fn update_decals(engine: &mut Engine) {
    for actor in engine.level.actors.members(ActorSet::Shadowed) {
        let (top, radius) = (engine.level.location(actor), engine.level.get::<Collision>(actor).radius);
        let is_ahead =
            [top, top - Vec3::Z * SHADOW_REACH].iter().any(|&end| engine.level.is_ahead(end, radius));
        if is_ahead
            && engine.level.is_alive(actor)
            && engine.level.is_zone_seen(actor)
            && camera::is_shown(engine, actor)
        {
            engine.call_event(engine.level.get::<Display>(actor).shadow, events::UPDATE, (Obj::NONE,));
        }
    }
    for decal in engine.level.actors.members(ActorSet::Decals) {
        let mark = decal_of(&engine.level, decal);
        if engine.level.is_zone_seen(decal) && engine.level.is_ahead(mark.location, mark.size) {
            engine.level.write(decal, decal::LAST_DRAWN, engine.level.clock.seconds as f32);
        }
    }
}
