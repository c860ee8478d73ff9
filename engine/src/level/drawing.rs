//! What the level keeps so that it can be drawn.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wandwork_package::{ObjectRef, Package};
use wandwork_script::Obj;
use wandwork_world::scene::{Light, Scene, ScriptedTextureDraws};
use wandwork_world::{Bsp, Library};

#[derive(Default)]
pub(crate) struct Lights {
    /// Those of the scene's that may be destroyed.
    pub(crate) mortal: Vec<(Obj, ObjectRef)>,
    pub(crate) with_coronas: FxHashMap<ObjectRef, Obj>,
}

#[derive(Default)]
pub(crate) struct Drawing {
    pub(crate) scene: Option<Arc<Scene>>,
    /// In the scene's order.
    pub(crate) movers: Vec<Obj>,
    pub(crate) skies: Vec<Obj>,
    /// Each with its zone's number.
    pub(crate) warps: Vec<(u8, Obj)>,
    pub(crate) lights: Lights,
    pub(crate) paintings: ScriptedTextures,
    /// Whether a mirror or a warp may show the viewer.
    pub(crate) shows_viewer: bool,
    /// The sum of the ticks' real seconds.
    pub(crate) real_time: f64,
}

#[derive(Default)]
pub(crate) struct ScriptedTextures {
    pub(crate) textures: Vec<Obj>,
    /// The whole second of level time in which they were last looked for.
    pub(crate) found_in: Option<u64>,
    /// The one whose `RenderTexture` is running. Its painting is the last.
    pub(crate) current: Obj,
    pub(crate) done: Vec<ScriptedTextureDraws>,
}

/// What is costly to make of a level and does not change in play, so that going back in it need not make it again.
///
/// Actors go by their names, since each engine has handles of its own.
pub(crate) struct Scenery {
    /// The map, or the save of it, that all this was read from.
    pub(crate) package: Arc<Package>,
    pub(crate) bsp: Arc<Bsp>,
    pub(crate) library: Rc<RefCell<Library>>,
    pub(crate) scene: Arc<Scene>,
    /// As the scene has them.
    pub(crate) lights: Vec<Light>,
    pub(crate) movers: Vec<String>,
    pub(crate) skies: Vec<String>,
    pub(crate) warps: Vec<(u8, String)>,
    pub(crate) shows_viewer: bool,
}
