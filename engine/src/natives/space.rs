//! Traces, boxes and warps. Script passes a trace's end before its start.

use glam::{Mat3, Vec3};
use wandwork_package::Rotator;
use wandwork_script::{Native, Obj, Out, native, property_text};
use wandwork_world::stored::{PolyFlags, TEXTURE_FLAGS};

use crate::components::{Collision, Display};
use crate::engine::Engine;
use crate::level::variables::warp_zone;
use crate::level::{Layers, LevelState, Sweep};
use crate::systems::decals;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("Actor", "Trace", trace),
    native!("Actor", "FastTrace", fast_trace),
    native!("Actor", "TraceTexture", trace_texture),
    native!("Actor", "GetWorldCollisionBox", world_collision_box),
    native!("Actor", "GetRenderExtent", render_extent),
    native!("WarpZoneInfo", "Warp", |engine: &mut Engine, this: Obj, a: Out<Vec3>, b: Out<Vec3>, c: Out<Rotator>| warp(&engine.level, this, (a, b, c), true)),
    native!("WarpZoneInfo", "UnWarp", |engine: &mut Engine, this: Obj, a: Out<Vec3>, b: Out<Vec3>, c: Out<Rotator>| warp(&engine.level, this, (a, b, c), false)),
];

#[allow(clippy::too_many_arguments, reason = "they are the script function's")]
fn trace(
    engine: &mut Engine,
    this: Obj,
    location: Out<Vec3>,
    normal: Out<Vec3>,
    end: Vec3,
    start: Option<Vec3>,
    collide_actors: Option<bool>,
    extent: Vec3,
) -> Obj {
    let sweep = Sweep { start: start.unwrap_or_else(|| engine.level.location(this)), end, extent };
    let collide_actors = collide_actors.unwrap_or_else(|| engine.level.get::<Collision>(this).collide_actors);
    let hit =
        engine.level.first_hit(this, sweep, if collide_actors { Layers::all() } else { Layers::SCENERY });
    location.set(hit.map_or(Vec3::ZERO, |hit| sweep.at(hit.time)));
    normal.set(hit.map_or(Vec3::ZERO, |hit| hit.normal));
    hit.map_or(Obj::NONE, |hit| hit.actor)
}

fn fast_trace(engine: &mut Engine, this: Obj, end: Vec3, start: Option<Vec3>) -> bool {
    engine.level.is_in_sight(start.unwrap_or_else(|| engine.level.location(this)), end, [this; 2])
}

fn trace_texture(
    engine: &mut Engine,
    this: Obj,
    end: Vec3,
    start: Vec3,
    flags: Out<u32>,
    with_decals: bool,
) -> Obj {
    let line = Sweep::line(start, end);
    let hit = engine.level.first_hit(this, line, Layers::SCENERY);
    let surface = hit.and_then(|hit| engine.level.surface_under(&hit, line.at(hit.time), 1.0));
    let covering = hit
        .filter(|_| with_decals)
        .and_then(|hit| decals::decal_texture_at(&engine.level, line.at(hit.time)));
    // A mover's model may come from another package than the map.
    let model = hit.and_then(|hit| engine.level.vm.asset(engine.level.get::<Display>(hit.actor).brush));
    let package = model.map_or_else(|| engine.level.map.package.clone(), |model| model.package().clone());
    let texture = covering
        .or_else(|| surface.map(|surface| engine.level.vm.object_at(&package, surface.texture)))
        .unwrap_or_default();
    let mut all = surface.map_or(PolyFlags::empty(), |surface| surface.flags).bits();
    for (bit, name) in TEXTURE_FLAGS.into_iter().enumerate() {
        all |= u32::from(property_text(engine, texture, name).as_deref() == Some("True")) << bit;
    }
    flags.set(all);
    texture
}

/// A `BoundingBox`: two corners, and whether they are valid.
fn world_collision_box(engine: &mut Engine, this: Obj, is_visual: bool) -> ([Vec3; 2], bool) {
    let bounds = if is_visual { engine.level.visual_box(this) } else { engine.level.shape(this).bounds() };
    ([bounds.min(), bounds.max()], true)
}

fn render_extent(engine: &mut Engine, this: Obj) -> Vec3 {
    let facts = engine.level.mesh_of(this);
    // A skeletal mesh answers in its own unscaled units.
    let unscaled = facts.mesh.as_ref().filter(|_| !facts.bones.is_empty()).map(|mesh| mesh.bounds());
    unscaled
        .or(facts.bounds)
        .map_or_else(|| 2.0 * engine.level.extent(this), |bounds| bounds.max - bounds.min)
}

/// Between a warp zone's own space and the one that both ends of a warp share.
fn warp(
    level: &LevelState,
    this: Obj,
    (location, velocity, rotation): (Out<Vec3>, Out<Vec3>, Out<Rotator>),
    is_arriving: bool,
) {
    let [origin, x, y, z] = level.read(this, warp_zone::COORDS);
    let axes = if is_arriving { Mat3::from_cols(x, y, z) } else { Mat3::from_cols(x, y, z).transpose() };
    location.set(if is_arriving { axes * location.get() + origin } else { axes * (location.get() - origin) });
    velocity.set(axes * velocity.get());
    rotation.set(Rotator::from_axes(axes * rotation.get().axes()));
}
