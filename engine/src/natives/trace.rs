//! `Actor`'s traces and bounding boxes. Script passes a trace's end before its start.

use glam::Vec3;
use wandwork_script::{Native, Obj, Out, native, property_text};
use wandwork_world::stored::{PolyFlags, TEXTURE_FLAGS};

use crate::components::{Collision, Display};
use crate::engine::Engine;
use crate::level::{Layers, Sweep};
use crate::systems::decals;

#[rustfmt::skip]
pub(super) const NATIVES: &[Native<Engine>] = &[
    native!("Actor", "Trace", trace),
    native!("Actor", "FastTrace", fast_trace),
    native!("Actor", "TraceTexture", trace_texture).costing(5000),
    native!("Actor", "GetWorldCollisionBox", get_world_collision_box).costing(500),
    native!("Actor", "GetRenderExtent", get_render_extent),
];

/// How far from a hit `TraceTexture` looks for its surface, in units. It is our choice, and covers the trace's
/// back-off.
const SURFACE_TOLERANCE: f32 = 1.0;

/// Returns the first actor hit, which is the `LevelInfo` for the world. With no hit, it returns None and zeroes the
/// outputs.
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

/// Whether neither the world nor a mover is in the way.
fn fast_trace(engine: &mut Engine, this: Obj, end: Vec3, start: Option<Vec3>) -> bool {
    engine.level.is_in_sight(start.unwrap_or_else(|| engine.level.location(this)), end, [this; 2])
}

/// Returns the texture that a line hits. `flags` gets the surface's flags together with the texture's own.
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
    let surface = hit.and_then(|hit| engine.level.surface_under(&hit, line.at(hit.time), SURFACE_TOLERANCE));
    let decal_texture = hit
        .filter(|_| with_decals)
        .and_then(|hit| decals::decal_texture_at(&engine.level, line.at(hit.time)));
    // A mover's model may come from another package than the map.
    let model = hit.and_then(|hit| engine.level.vm.asset(engine.level.get::<Display>(hit.actor).brush));
    let package = model.map_or_else(|| engine.level.map.package.clone(), |model| model.package().clone());
    let texture = decal_texture
        .or_else(|| surface.map(|surface| engine.level.vm.object_at(&package, surface.texture)))
        .unwrap_or_default();
    let mut bits = surface.map_or(PolyFlags::empty(), |surface| surface.flags).bits();
    for (bit, name) in TEXTURE_FLAGS.into_iter().enumerate() {
        bits |= u32::from(property_text(engine, texture, name).as_deref() == Some("True")) << bit;
    }
    flags.set(bits);
    texture
}

/// Returns script's `BoundingBox`: two corners, and whether they are valid.
fn get_world_collision_box(engine: &mut Engine, this: Obj, is_visual: bool) -> ([Vec3; 2], bool) {
    let bounds = if is_visual { engine.level.visual_box(this) } else { engine.level.shape(this).bounds() };
    ([bounds.min(), bounds.max()], true)
}

/// The size of the actor's mesh, or else of its collision cylinder.
fn get_render_extent(engine: &mut Engine, this: Obj) -> Vec3 {
    let facts = engine.level.mesh_of(this);
    // A skeletal mesh answers in its own unscaled units.
    let unscaled = facts.mesh.as_ref().filter(|_| !facts.bones.is_empty()).map(|mesh| mesh.bounds());
    unscaled
        .or(facts.bounds)
        .map_or_else(|| 2.0 * engine.level.extent(this), |bounds| bounds.max - bounds.min)
}
