//! What is costly to make of a level and does not change in play, so that going back in it need not make it again.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wandwork_package::Package;
use wandwork_script::Obj;
use wandwork_world::scene::{Light, Scene};
use wandwork_world::{Bsp, Library};

use crate::engine::Engine;

/// Actors go by their names, since each engine has handles of its own.
pub(crate) struct Scenery {
    /// The map, or the save of it, that all this was read from.
    pub(crate) package: Arc<Package>,
    pub(crate) bsp: Arc<Bsp>,
    pub(crate) library: Rc<RefCell<Library>>,
    scene: Arc<Scene>,
    /// As the scene has them.
    lights: Vec<Light>,
    movers: Vec<String>,
    skies: Vec<String>,
    warps: Vec<(u8, String)>,
    shows_viewer: bool,
}

impl Engine {
    pub(super) fn keep_scenery(&mut self, scene: Arc<Scene>, lights: Vec<Light>) {
        let (drawing, name) = (&self.map.drawing, |actor: &Obj| self.vm.object_name(*actor));
        self.map.scenery = Some(Rc::new(Scenery {
            package: self.map.package.clone(),
            bsp: self.map.bsp.clone(),
            library: self.assets.library.clone(),
            scene,
            lights,
            movers: drawing.movers.iter().map(name).collect(),
            skies: drawing.skies.iter().map(name).collect(),
            warps: drawing.warps.iter().map(|(zone, actor)| (*zone, name(actor))).collect(),
            shows_viewer: drawing.shows_viewer,
        }));
    }

    pub(super) fn reuse_scenery(&mut self, scenery: &Scenery) {
        let actors: FxHashMap<String, Obj> =
            self.actors.all().map(|actor| (self.vm.object_name(actor), actor)).collect();
        let (drawing, find) =
            (&mut self.map.drawing, |name: &String| actors.get(name).copied().unwrap_or_default());
        drawing.movers = scenery.movers.iter().map(find).collect();
        drawing.skies = scenery.skies.iter().map(find).collect();
        drawing.warps = scenery.warps.iter().map(|(zone, name)| (*zone, find(name))).collect();
        drawing.shows_viewer = scenery.shows_viewer;
        drawing.scene = Some(scenery.scene.clone());
        self.follow_lights_from(&scenery.lights);
    }
}
