//! Marks on surfaces, and the blob shadows that scripts make of them.

use glam::Vec3;
use wandwork_package::portable::Float;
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

/// Retail updates a shadow if any of the column that reaches this far below its actor is on screen.
const SHADOW_REACH: f32 = 8192.0;
/// The nodes that stop a decal's trace. As in retail, it passes through masked and invisible surfaces.
const DECAL_NODES: NodeMask =
    NodeMask::SIGHT.with_extra(NodeFlags::SHOOT_THROUGH.union(NodeFlags::SEE_THROUGH));
/// How far a point may lie from a surface and still count as on it.
const SURFACE_TOLERANCE: f32 = 1.0;
/// A trace's hit lies this far short of the surface that it struck.
const HIT_PULL_BACK: f32 = 0.5;

/// Script's `Decal.AttachDecal`: traces backward from the decal, and lays it on the first surface within `distance`.
/// Returns that surface's texture, or `None` if the decal was not attached. Runs no script.
pub(crate) fn attach_decal(engine: &mut Engine, decal: Obj, distance: f32, direction: Vec3) -> Option<Obj> {
    let texture = engine.level.texture(engine.level.read(decal, actor::TEXTURE))?;
    let size = texture.size().x * engine.level.get::<Display>(decal).draw_scale;
    let start = engine.level.location(decal);
    let line = Sweep::line(start, start - engine.level.rotation(decal).forward() * distance);
    if !line.end.is_finite() || !canvas::display_settings(engine).has_decals {
        return None;
    }
    let level = &mut engine.level;
    let world = level.map.bsp.trace(line.start, line.end, Vec3::ZERO, DECAL_NODES);
    let world = world.map(|hit| Hit::on_model(hit, level.map.info));
    let mover = level.first_hit(decal, line, Layers::MOVERS);
    let hit = [mover, world].into_iter().flatten().min_by(|a, b| a.time.order(&b.time))?;
    let surface = level.surface_under(&hit, line.at(hit.time), SURFACE_TOLERANCE)?;
    if surface.flags.intersects(PolyFlags::AUTO_PAN_U | PolyFlags::AUTO_PAN_V) {
        return None;
    }
    let struck = line.at(hit.time) + (line.end - start).normalize_or_zero() * HIT_PULL_BACK;
    let location = start - hit.normal * (start - struck).dot(hit.normal);
    let direction = if direction == Vec3::ZERO { in_cube(&mut level.vm.random) } else { direction };
    level.actors.set_extra(decal, Decal { location, normal: hit.normal, direction, size });
    level.actors.enlist(decal, ActorSet::Decals, true);
    level.vm.set_elements(decal, decal::SURF_LIST(&level.variables), [surface.index]);
    // The surface names its texture by a reference in the package that holds the model.
    let brush = level.vm.asset(level.get::<Display>(hit.actor).brush);
    let package = brush.as_ref().map_or(&level.map.package, |brush| brush.package());
    Some(level.vm.object_at(package, surface.texture))
}

/// Script's `Decal.DetachDecal`.
pub(crate) fn detach_decal(level: &mut LevelState, decal: Obj) {
    level.actors.enlist(decal, ActorSet::Decals, false);
    level.vm.set_elements::<u32>(decal, decal::SURF_LIST(&level.variables), []);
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
        up <= SURFACE_TOLERANCE && u.at_least(v) <= size / 2.0
    });
    covering.map(|decal| level.read(decal, actor::TEXTURE))
}

/// Raises `Update` on the shadow of each actor that may be in sight, and writes `LastRenderedTime` on the decals in
/// sight. A shadow's script places the shadow in that event, and detaches it after a tick without one. Runs script.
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
            engine.level.write(decal, decal::LAST_RENDERED_TIME, engine.level.clock.seconds as f32);
        }
    }
}
