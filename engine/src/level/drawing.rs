//! What the level keeps so that it can be drawn.
//!
//! Loading and ticks write all of this, with or without a screen. What frames themselves keep is in `RenderCache`.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use wandwork_package::{ObjectRef, Package};
use wandwork_script::Obj;
use wandwork_world::scene::{Light, Scene, ScriptedTextureDraws};
use wandwork_world::{Bsp, Library};

/// The scene's lights that a frame must look at again.
#[derive(Default)]
pub(crate) struct Lights {
    /// The lights that are not static and so may be destroyed, each with its export in the map.
    pub(crate) destructible: Vec<(Obj, ObjectRef)>,
    /// The lights that had `bCorona` when the level was loaded, by their export in the map.
    pub(crate) with_coronas: FxHashMap<ObjectRef, Obj>,
}

/// The level's static scene, and the actors that a frame places in it.
#[derive(Default)]
pub(crate) struct Drawing {
    pub(crate) scene: Option<Arc<Scene>>,
    /// The movers, in the scene's order.
    pub(crate) movers: Vec<Obj>,
    /// The `SkyZoneInfo` actors, in the scene's order.
    pub(crate) skies: Vec<Obj>,
    /// The `WarpZoneInfo` actors, each with its zone's number.
    pub(crate) warps: Vec<(u8, Obj)>,
    pub(crate) lights: Lights,
    pub(crate) paintings: ScriptedTextures,
    /// Whether a mirror or a warp may show the viewer.
    pub(crate) shows_viewer: bool,
    /// The sum of the ticks' real seconds.
    pub(crate) real_time: f64,
}

/// The `ScriptedTexture` objects, and what script drew on them in the last tick.
#[derive(Default)]
pub(crate) struct ScriptedTextures {
    pub(crate) textures: Vec<Obj>,
    /// The whole second of level time in which `textures` was last searched for.
    pub(crate) found_in: Option<u64>,
    /// The texture whose `RenderTexture` event is running, or None. Its draws are the last entry of `done`.
    pub(crate) current: Obj,
    pub(crate) done: Vec<ScriptedTextureDraws>,
}

/// The parts of a level that are costly to build and do not change in play. A rewind shares them with its new engine.
///
/// Actors are listed by name, since each engine has handles of its own.
pub(crate) struct Scenery {
    /// The map or the save that the scenery was built from.
    pub(crate) package: Arc<Package>,
    pub(crate) bsp: Arc<Bsp>,
    pub(crate) library: Rc<RefCell<Library>>,
    pub(crate) scene: Arc<Scene>,
    /// The lights as they were when the scene was built.
    pub(crate) lights: Vec<Light>,
    pub(crate) movers: Vec<String>,
    pub(crate) skies: Vec<String>,
    pub(crate) warps: Vec<(u8, String)>,
    pub(crate) shows_viewer: bool,
}
