//! Builds the level's static scene while the level loads, and keeps it so that a rewind need not build it again.
//!
//! Unlike making a frame, this step changes the level: it finds the skies, warps and mirrors, which decide what
//! counts as seen. So it runs for every level, with or without a screen.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wandwork_package::ObjectRef;
use wandwork_script::Obj;
use wandwork_world::ChangedZone;
use wandwork_world::scene::{self, MoverSource, Scene, SceneSource, ZoneLook};
use wandwork_world::stored::MAX_ZONES;

use crate::components::{Display, Kind, Light, TickFlags};
use crate::extract::{self, map_reference};
use crate::level::variables::{actor_light, level_info, mover, zone};
use crate::level::{ActorSet, LevelState, Scenery};
use crate::systems::warps;

/// Builds the scene, or reuses the one that an earlier engine built for this level. Call it after the start-up
/// events, since script links the skies and puts the movers in place.
pub(crate) fn build_scene(level: &mut LevelState) {
    // A frame needs the display settings, and cannot read their file itself.
    level.vm.settings("System");
    if let Some(scenery) = level.map.scenery.clone() {
        return reuse_scenery(level, &scenery);
    }
    let mut source = SceneSource::new(level.map.package.clone(), level.map.bsp.clone());
    source.brightness = level.read(level.map.info, level_info::BRIGHTNESS);
    source.default_texture = level.vm.asset(level.read(level.map.info, level_info::DEFAULT_TEXTURE));
    source.zones = (0..level.map.zones.len().max(1)).map(|number| register_zone(level, number)).collect();
    source.lights = register_lights(level);
    for actor in level.actors.all().collect::<Vec<_>>() {
        if let Some(mover) = mover_source(level, actor) {
            source.movers.push(mover);
            level.drawing.movers.push(actor);
        }
    }
    let scene = Arc::new(Scene::build(&source, level.vm.install()));
    for problem in scene.problems() {
        level.report_problem(problem);
    }
    let mirrored = scene.mirrored_zones();
    for zone in 0..MAX_ZONES as u8 {
        if mirrored >> zone & 1 != 0 {
            level.view.see_all_from(zone);
        }
    }
    level.drawing.shows_viewer = mirrored != 0 || !level.drawing.warps.is_empty();
    level.drawing.scene = Some(scene.clone());
    keep_scenery(level, scene, source.lights);
}

fn keep_scenery(level: &mut LevelState, scene: Arc<Scene>, lights: Vec<scene::Light>) {
    let drawing = &level.drawing;
    let name = |actor: &Obj| level.vm.object_name(*actor);
    level.map.scenery = Some(Rc::new(Scenery {
        package: level.map.package.clone(),
        bsp: level.map.bsp.clone(),
        library: level.assets.library.clone(),
        scene,
        lights,
        movers: drawing.movers.iter().map(name).collect(),
        skies: drawing.skies.iter().map(name).collect(),
        warps: drawing.warps.iter().map(|(zone, actor)| (*zone, name(actor))).collect(),
        shows_viewer: drawing.shows_viewer,
    }));
}

fn reuse_scenery(level: &mut LevelState, scenery: &Scenery) {
    let actors: FxHashMap<String, Obj> =
        level.actors.all().map(|actor| (level.vm.object_name(actor), actor)).collect();
    let find = |name: &String| actors.get(name).copied().unwrap_or_default();
    let drawing = &mut level.drawing;
    drawing.movers = scenery.movers.iter().map(find).collect();
    drawing.skies = scenery.skies.iter().map(find).collect();
    drawing.warps = scenery.warps.iter().map(|(zone, name)| (*zone, find(name))).collect();
    drawing.shows_viewer = scenery.shows_viewer;
    drawing.scene = Some(scenery.scene.clone());
    register_changed_lights(level, &scenery.lights);
}

/// Returns how a zone looks, and adds its sky and its warp to the level's lists.
fn register_zone(level: &mut LevelState, number: usize) -> ZoneLook {
    let actor =
        level.map.zones.get(number).copied().filter(|&zone| level.is_alive(zone)).unwrap_or(level.map.info);
    let sky = level.read(actor, zone::SKY_ZONE);
    let sky = level.is_alive(sky).then(|| register_sky(level, sky));
    let ChangedZone { ambient, pan_speed, .. } = extract::describe_zone(level, number as u8);
    let is_warp = warps::is_warp_zone(level, actor);
    if is_warp {
        level.drawing.warps.push((number as u8, actor));
    }
    ZoneLook { is_warp, has_fog: level.read(actor, zone::FOG_ZONE), ambient, pan_speed, sky }
}

/// Counts a sky's zone as always seen, and returns the sky's index in the level's list.
fn register_sky(level: &mut LevelState, sky: Obj) -> u8 {
    let zone = level.region_at(level.location(sky)).zone_number;
    level.view.see_from_everywhere(zone);
    let skies = &mut level.drawing.skies;
    let index = skies.iter().position(|&known| known == sky).unwrap_or_else(|| {
        skies.push(sky);
        skies.len() - 1
    });
    index as u8
}

/// Returns the light of every actor of the map that gives light or, having a radius, may come to. It also notes
/// which of them can change, can be destroyed or have coronas.
fn register_lights(level: &mut LevelState) -> Vec<scene::Light> {
    let mut lights = Vec::new();
    for actor in level.actors.all().collect::<Vec<_>>() {
        let (light, is_static) = (level.get::<Light>(actor), level.get::<TickFlags>(actor).is_static);
        level.actors.enlist(actor, ActorSet::Lights, light.light_type != 0 && !is_static);
        if light.light_type == 0 && light.radius == 0 {
            continue;
        }
        let Some(export) = map_reference(level, actor) else { continue };
        lights.push(load_light(level, actor));
        if !is_static {
            level.drawing.lights.destructible.push((actor, export));
        }
        if level.read(actor, actor_light::CORONA) {
            level.drawing.lights.with_coronas.insert(export, actor);
        }
    }
    lights
}

/// Registers the lights for a scene that was `built` at another time, so that frames describe each light that
/// differs from the scene's.
fn register_changed_lights(level: &mut LevelState, built: &[scene::Light]) {
    let package = level.map.package.clone();
    let built: FxHashMap<ObjectRef, &scene::Light> = built.iter().map(|light| (light.actor, light)).collect();
    let mut exports: Vec<ObjectRef> = register_lights(level).iter().map(|light| light.actor).collect();
    exports.extend(built.keys());
    exports.sort_by_key(|export| export.0);
    exports.dedup();
    for export in exports {
        let actor = level.vm.object_at(&package, export);
        if !level.is_alive(actor) {
            level.drawing.lights.destructible.push((Obj::NONE, export));
        } else if built
            .get(&export)
            .is_none_or(|&built| *built != scene::Light { id: built.id, ..load_light(level, actor) })
        {
            level.actors.enlist(actor, ActorSet::Lights, true);
        }
    }
}

/// Describes an actor's light, after loading its palette if it has one.
fn load_light(level: &mut LevelState, actor: Obj) -> scene::Light {
    let palette = extract::palette_texture(level, actor).map(|skin| level.palette(skin));
    extract::describe_light(level, actor, palette)
}

/// A mover's brush, with the placement at which it is lit. Any other actor gives `None`.
fn mover_source(level: &LevelState, actor: Obj) -> Option<MoverSource> {
    if !level.is(actor, Kind::MOVER) {
        return None;
    }
    let model = map_reference(level, level.get::<Display>(actor).brush)?;
    let relit = level.read(actor, mover::DYNAMIC_LIGHT_MOVER);
    let (location, rotation) = if relit {
        (level.location(actor), level.rotation(actor))
    } else {
        level.key_pose(actor, level.read(actor, mover::BRUSH_RAYTRACE_KEY))
    };
    Some(MoverSource { model, lit_at: level.placement(actor, location, rotation), relit })
}
