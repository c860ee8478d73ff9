//! Describes lights to the renderer, with their fog and their coronas.

use std::sync::Arc;

use glam::Vec3;
use wandwork_package::ObjectRef;
use wandwork_package::portable::Float;
use wandwork_script::Obj;
use wandwork_world::scene::{self, Hsv};
use wandwork_world::{Corona, Frame};

use crate::components::{Display, LifeSpan, Light, TickFlags};
use crate::level::variables::{actor, actor_light};
use crate::level::{ActorSet, Layers, LevelState, Sweep};
use crate::state::{Coronas, DrawnAssets, RenderCache};

/// The values of `LightType` that take their colours from the palette of `Skin`, once or in a loop.
const PALETTE_LIGHT_TYPES: [u8; 2] = [8, 9];
/// Retail tracks this many coronas at a time.
const MAX_CORONAS: usize = 32;
/// The strength that every corona loses in a second, so that it fades in a third of a second (docs/rendering.md).
const CORONA_FADE_RATE: f32 = 3.0;
/// The strength that a corona in sight gains in a second. Net of the loss, it appears as fast as it fades.
const CORONA_GAIN_RATE: f32 = 6.0;

/// The reference by which the map's package names an object, or `None` if the object is not stored in the map.
pub(crate) fn map_reference(level: &LevelState, object: Obj) -> Option<ObjectRef> {
    let asset = level.vm.asset(object)?;
    Arc::ptr_eq(asset.package(), &level.map.package).then(|| asset.reference())
}

/// The texture whose palette colours an actor's light, if the light is of a type that has one.
pub(crate) fn palette_texture(level: &LevelState, actor: Obj) -> Option<Obj> {
    PALETTE_LIGHT_TYPES
        .contains(&level.get::<Light>(actor).light_type)
        .then(|| level.read(actor, actor::SKIN))
}

/// Describes an actor's light as it is at present. `palette` holds the colours of its [`palette_texture`].
pub(crate) fn describe_light(
    level: &LevelState,
    actor: Obj,
    palette: Option<Arc<[[u8; 4]]>>,
) -> scene::Light {
    let (light, tick_flags) = (level.get::<Light>(actor), level.get::<TickFlags>(actor));
    let (life_left, life_span) = (level.get::<LifeSpan>(actor).0, level.class_default::<LifeSpan>(actor).0);
    scene::Light {
        id: actor.index() as u32,
        actor: map_reference(level, actor).unwrap_or(ObjectRef::NONE),
        location: level.location(actor),
        rotation: level.rotation(actor),
        kind: light.light_type,
        effect: light.effect,
        colour: colour_of(light),
        radius: light.radius,
        period: light.period,
        phase: light.phase,
        cone: light.cone,
        special: light.special_lit,
        dynamic: light.dynamic_light || !(tick_flags.is_static || tick_flags.no_delete),
        palette,
        life_spent: if life_span > 0.0 { 1.0 - life_left / life_span } else { 0.0 },
        fog_radius: level.read(actor, actor_light::VOLUME_RADIUS),
        fog_brightness: level.read(actor, actor_light::VOLUME_BRIGHTNESS),
        fog_opacity: level.read(actor, actor_light::VOLUME_FOG),
        draw_scale: if level.vm.dialect().scales_lights {
            level.get::<Display>(actor).draw_scale
        } else {
            1.0
        },
        source: light.source,
        radius_inner: light.radius_inner,
        dark: light.dark_light,
    }
}

/// Adds the lights that may differ from those that the scene was built with.
pub(super) fn add_lights(level: &LevelState, cache: &mut RenderCache, frame: &mut Frame) {
    for actor in level.actors.listed(ActorSet::Lights) {
        let palette =
            palette_texture(level, actor).map(|skin| cache.assets.palette(level, skin).unwrap_or_default());
        frame.lights.push(describe_light(level, actor, palette));
    }
    for &(actor, export) in &level.drawing.lights.destructible {
        // A destroyed light is described as switched off. The export is compared in case the handle was reused.
        if !level.is_alive(actor) || map_reference(level, actor) != Some(export) {
            frame.lights.push(scene::Light { actor: export, kind: 0, ..scene::Light::default() });
        }
    }
}

/// Fades the coronas up to the frame's real time, and adds them.
pub(super) fn add_coronas(level: &LevelState, cache: &mut RenderCache, pawn: Obj, frame: &mut Frame) {
    if level.drawing.lights.with_coronas.is_empty() {
        return;
    }
    let eye = level.camera().location;
    // As in retail, the candidates are the lights of the leaf that the player's pawn is in, and not the camera's.
    let near = if level.is_alive(pawn) { level.location(pawn) } else { eye };
    fade_coronas(&mut cache.coronas, coronas_in_sight(level, eye, near), frame.real_time);
    for &(light, fade) in &cache.coronas.fades {
        frame.coronas.extend(corona(level, &mut cache.assets, light, fade));
    }
}

/// The coronas that show, with no fading, from an eye that is not the game's.
pub(crate) fn coronas_from(level: &LevelState, cache: &mut RenderCache, eye: Vec3) -> Vec<Corona> {
    let lights = coronas_in_sight(level, eye, eye).into_iter().take(MAX_CORONAS);
    lights.filter_map(|light| corona(level, &mut cache.assets, light, 1.0)).collect()
}

/// The lights with coronas that `eye` has a clear line to, among those of the BSP leaf that holds `near`.
fn coronas_in_sight(level: &LevelState, eye: Vec3, near: Vec3) -> Vec<Obj> {
    let Some(scene) = &level.drawing.scene else { return Vec::new() };
    let is_in_sight = |&light: &Obj| {
        level.is_alive(light)
            && level.read(light, actor_light::CORONA)
            && !level.read(light, actor::SKIN).is_none()
            && level.first_hit(light, Sweep::line(eye, level.location(light)), Layers::SCENERY).is_none()
    };
    scene
        .lights_at(near)
        .filter_map(|export| level.drawing.lights.with_coronas.get(&export).copied())
        .filter(is_in_sight)
        .collect()
}

fn fade_coronas(Coronas { fades, faded_at }: &mut Coronas, in_sight: Vec<Obj>, real_time: f64) {
    let seconds = (real_time - *faded_at) as f32;
    *faded_at = real_time;
    for (_, fade) in &mut *fades {
        *fade -= CORONA_FADE_RATE * seconds;
    }
    fades.retain(|&(_, fade)| fade >= 0.0);
    for light in in_sight {
        if fades.len() < MAX_CORONAS && fades.iter().all(|&(known, _)| known != light) {
            fades.push((light, 0.0));
        }
        if let Some((_, fade)) = fades.iter_mut().find(|(known, _)| *known == light) {
            *fade = (*fade + CORONA_GAIN_RATE * seconds).at_most(1.0);
        }
    }
}

fn corona(level: &LevelState, assets: &mut DrawnAssets, light: Obj, fade: f32) -> Option<Corona> {
    if !level.is_alive(light) {
        return None;
    }
    Some(Corona {
        id: light.index() as u32,
        texture: assets.texture(level, level.read(light, actor::SKIN))?,
        location: level.location(light),
        draw_scale: level.get::<Display>(light).draw_scale,
        colour: colour_of(level.get(light)).tint() * fade,
    })
}

fn colour_of(Light { hue, saturation, brightness, .. }: Light) -> Hsv {
    Hsv { hue, saturation, brightness }
}
