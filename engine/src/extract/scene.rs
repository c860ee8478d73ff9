//! Building the level's static scene, and keeping it so that a rewind need not build it again.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wandwork_package::ObjectRef;
use wandwork_script::Obj;
use wandwork_world::scene::{Hsv, Light, MoverSource, Scene, SceneSource, ZoneLook};
use wandwork_world::stored::MAX_ZONES;

use super::lights;
use crate::components::{Display, Kind};
use crate::level::variables::{level_info, mover, zone};
use crate::level::{LevelState, Scenery};
use crate::systems::warps;

fn keep_scenery(level: &mut LevelState, scene: Arc<Scene>, lights: Vec<Light>) {
    let (drawing, name) = (&level.drawing, |actor: &Obj| level.vm.object_name(*actor));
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
    let (drawing, find) = (&mut level.drawing, |name: &String| actors.get(name).copied().unwrap_or_default());
    drawing.movers = scenery.movers.iter().map(find).collect();
    drawing.skies = scenery.skies.iter().map(find).collect();
    drawing.warps = scenery.warps.iter().map(|(zone, name)| (*zone, find(name))).collect();
    drawing.shows_viewer = scenery.shows_viewer;
    drawing.scene = Some(scenery.scene.clone());
    lights::follow_lights_from(level, &scenery.lights);
}

/// How the map's own package refers to an object.
pub(super) fn in_map(level: &LevelState, object: Obj) -> Option<ObjectRef> {
    level
        .vm
        .asset(object)
        .filter(|asset| Arc::ptr_eq(asset.package(), &level.map.package))
        .map(|asset| asset.reference())
}

/// After start-up, since script links the skies and puts the movers in place.
pub(crate) fn build_scene(level: &mut LevelState) {
    if let Some(scenery) = level.map.scenery.clone() {
        return reuse_scenery(level, &scenery);
    }
    let mut source = SceneSource::new(level.map.package.clone(), level.map.bsp.clone());
    source.brightness = level.read(level.map.info, level_info::BRIGHTNESS);
    source.default_texture = level.vm.asset(level.read(level.map.info, level_info::DEFAULT_TEXTURE));
    source.zones = (0..level.map.zones.len().max(1)).map(|number| zone_look(level, number)).collect();
    source.lights = lights::lights_at_start(level);
    for actor in level.actors.all().collect::<Vec<_>>() {
        if let Some(mover) = mover_source(level, actor) {
            source.movers.push(mover);
            level.drawing.movers.push(actor);
        }
    }
    let scene = Arc::new(Scene::build(&source, level.vm.install()));
    scene.problems().iter().for_each(|problem| level.report_problem(problem));
    let mirrored = scene.mirrored_zones();
    (0..MAX_ZONES as u8)
        .filter(|zone| mirrored >> zone & 1 != 0)
        .for_each(|zone| level.view.see_all_from(zone));
    level.drawing.shows_viewer = mirrored != 0 || !level.drawing.warps.is_empty();
    level.drawing.scene = Some(scene.clone());
    keep_scenery(level, scene, source.lights);
}

fn zone_look(level: &mut LevelState, number: usize) -> ZoneLook {
    let actor =
        level.map.zones.get(number).copied().filter(|&zone| level.is_alive(zone)).unwrap_or(level.map.info);
    let sky = Some(level.read(actor, zone::SKY)).filter(|&sky| level.is_alive(sky)).map(|sky| {
        let number = level.region_at(level.location(sky)).zone_number;
        level.view.see_from_everywhere(number);
        let drawing = &mut level.drawing;
        drawing.skies.iter().position(|&known| known == sky).unwrap_or_else(|| {
            drawing.skies.push(sky);
            drawing.skies.len() - 1
        })
    });
    let [hue, saturation, brightness] =
        [zone::AMBIENT_HUE, zone::AMBIENT_SATURATION, zone::AMBIENT_BRIGHTNESS]
            .map(|part| level.read(actor, part));
    let pan_speed = [zone::U_PAN_SPEED, zone::V_PAN_SPEED].map(|speed| level.read(actor, speed));
    let is_warp = warps::is_warp_zone(level, actor);
    level.drawing.warps.extend(is_warp.then_some((number as u8, actor)));
    ZoneLook {
        is_warp,
        has_fog: level.read(actor, zone::HAS_FOG),
        ambient: Hsv { hue, saturation, brightness },
        pan_speed,
        sky: sky.map(|index| index as u8),
    }
}

fn mover_source(level: &LevelState, actor: Obj) -> Option<MoverSource> {
    let model = level.is(actor, Kind::MOVER).then(|| in_map(level, level.get::<Display>(actor).brush))??;
    let relit = level.read(actor, mover::IS_RELIT);
    let (location, rotation) = match relit {
        true => (level.location(actor), level.rotation(actor)),
        false => level.key_pose(actor, level.read(actor, mover::LIT_KEY)),
    };
    Some(MoverSource { model, lit_at: level.placement(actor, location, rotation), relit })
}
