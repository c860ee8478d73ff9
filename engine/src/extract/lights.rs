//! Describing lights to the renderer, with their fog and their coronas. Script can see nothing of this.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wandwork_package::ObjectRef;
use wandwork_script::Obj;
use wandwork_world::scene::{self, Hsv};
use wandwork_world::{Corona, Frame};

use super::scene::in_map;
use crate::components::{Display, LifeSpan, Light, TickFlags};
use crate::engine::Engine;
use crate::level::variables::{actor, glow};
use crate::level::{ActorSet, Layers, LevelState, Lights, Sweep};

const PALETTE_LIGHTS: [u8; 2] = [8, 9];
const MOST_CORONAS: usize = 32;
/// Each second every corona fades by the first, and one in sight gains the second.
const CORONA_RATES: (f32, f32) = (3.0, 6.0);

/// Every actor of the map that gives light or, having a radius, may come to.
pub(super) fn lights_at_start(level: &mut LevelState) -> Vec<scene::Light> {
    let mut lights = Vec::new();
    for actor in level.actors.all().collect::<Vec<_>>() {
        let (light, is_static) = (level.get::<Light>(actor), level.get::<TickFlags>(actor).is_static);
        let is_light = light.light_type != 0 || light.radius != 0;
        level.actors.enlist(actor, ActorSet::Lights, light.light_type != 0 && !is_static);
        let Some(export) = is_light.then(|| in_map(level, actor)).flatten() else { continue };
        lights.push(light_now(level, actor));
        let has_corona = level.read(actor, glow::HAS_CORONA);
        let known = &mut level.drawing.lights;
        known.mortal.extend((!is_static).then_some((actor, export)));
        known.with_coronas.extend(has_corona.then_some((export, actor)));
    }
    lights
}

/// For a scene that was built at another time: frames carry each light that differs from what the scene has.
pub(super) fn follow_lights_from(level: &mut LevelState, built: &[scene::Light]) {
    let package = level.map.package.clone();
    let built: FxHashMap<ObjectRef, &scene::Light> = built.iter().map(|light| (light.actor, light)).collect();
    let mut exports: Vec<ObjectRef> = lights_at_start(level).iter().map(|light| light.actor).collect();
    exports.extend(built.keys());
    exports.sort_by_key(|export| export.0);
    exports.dedup();
    for export in exports {
        let actor = level.vm.object_at(&package, export);
        if !level.is_alive(actor) {
            level.drawing.lights.mortal.push((Obj::NONE, export));
        } else if built
            .get(&export)
            .is_none_or(|&built| *built != scene::Light { id: built.id, ..light_now(level, actor) })
        {
            level.actors.enlist(actor, ActorSet::Lights, true);
        }
    }
}

fn light_now(level: &mut LevelState, actor: Obj) -> scene::Light {
    let (light, tick_flags) = (level.get::<Light>(actor), level.get::<TickFlags>(actor));
    let (left, whole) = (level.get::<LifeSpan>(actor).0, level.class_default::<LifeSpan>(actor).0);
    scene::Light {
        id: actor.index() as u32,
        actor: in_map(level, actor).unwrap_or(ObjectRef::NONE),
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
        palette: PALETTE_LIGHTS.contains(&light.light_type).then(|| palette_of_skin(level, actor)),
        life_spent: if whole > 0.0 { 1.0 - left / whole } else { 0.0 },
        fog_radius: level.read(actor, glow::FOG_RADIUS),
        fog_brightness: level.read(actor, glow::FOG_BRIGHTNESS),
        fog_opacity: level.read(actor, glow::FOG_OPACITY),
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

fn palette_of_skin(level: &mut LevelState, actor: Obj) -> Arc<[[u8; 4]]> {
    let skin = level.read(actor, actor::SKIN);
    let colours = level.palette(skin);
    level.drawing.lights.palettes.entry(skin).or_insert_with(|| colours[..].into()).clone()
}

pub(super) fn add_lights(engine: &mut Engine, frame: &mut Frame) {
    frame.lights = engine
        .level
        .actors
        .members(ActorSet::Lights)
        .into_iter()
        .map(|actor| light_now(&mut engine.level, actor))
        .collect();
    // A handle is used again once its actor has gone.
    let has_gone = |&&(actor, export): &&(Obj, ObjectRef)| {
        !engine.level.is_alive(actor) || in_map(&engine.level, actor) != Some(export)
    };
    let off = |&(_, actor): &(Obj, ObjectRef)| scene::Light { actor, kind: 0, ..scene::Light::default() };
    frame.lights.extend(engine.level.drawing.lights.mortal.iter().filter(has_gone).map(off));
    fade_coronas(engine, frame);
    frame.coronas = engine
        .level
        .drawing
        .lights
        .fades
        .clone()
        .into_iter()
        .filter_map(|(light, fade)| corona(&mut engine.level, light, fade))
        .collect();
}

/// They are those of the pawn's leaf, not the camera's.
fn fade_coronas(engine: &mut Engine, frame: &Frame) {
    let (eye, pawn, lights) = (frame.camera.location, engine.player.pawn, &engine.level.drawing.lights);
    let Some(scene) = frame.scene.as_ref().filter(|_| !lights.with_coronas.is_empty()) else { return };
    let is_in_sight = |&light: &Obj| {
        engine.level.is_alive(light)
            && engine.level.read(light, glow::HAS_CORONA)
            && !engine.level.read(light, actor::SKIN).is_none()
            && engine
                .level
                .first_hit(light, Sweep::line(eye, engine.level.location(light)), Layers::SCENERY)
                .is_none()
    };
    let near = scene.lights_at(if engine.level.is_alive(pawn) { engine.level.location(pawn) } else { eye });
    let in_sight: Vec<Obj> =
        near.filter_map(|export| lights.with_coronas.get(&export).copied()).filter(is_in_sight).collect();

    let Lights { fades, faded_at, .. } = &mut engine.level.drawing.lights;
    let seconds = (frame.real_time - std::mem::replace(faded_at, frame.real_time)) as f32;
    fades.iter_mut().for_each(|(_, fade)| *fade -= CORONA_RATES.0 * seconds);
    fades.retain(|&(_, fade)| fade >= 0.0);
    for light in in_sight {
        if fades.len() < MOST_CORONAS && fades.iter().all(|&(known, _)| known != light) {
            fades.push((light, 0.0));
        }
        for (_, fade) in fades.iter_mut().filter(|(known, _)| *known == light) {
            *fade = (*fade + CORONA_RATES.1 * seconds).min(1.0);
        }
    }
}

fn corona(level: &mut LevelState, light: Obj, fade: f32) -> Option<Corona> {
    let skin = level.is_alive(light).then(|| level.read(light, actor::SKIN))?;
    Some(Corona {
        id: light.index() as u32,
        texture: level.texture(skin)?,
        location: level.location(light),
        draw_scale: level.get::<Display>(light).draw_scale,
        colour: colour_of(level.get(light)).tint() * fade,
    })
}

fn colour_of(Light { hue, saturation, brightness, .. }: Light) -> Hsv {
    Hsv { hue, saturation, brightness }
}
