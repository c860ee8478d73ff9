//! What a map's package says of the level, apart from its actors.

use std::rc::Rc;
use std::sync::Arc;

use wandwork_package::{Package, PackageSize};
use wandwork_script::Obj;
use wandwork_world::Bsp;

use super::drawing::Scenery;
use super::url::Url;

/// At most this many missing classes are listed, which is enough to tell a player what is wrong.
const MAX_LOST_CLASSES: usize = 8;

/// What a level has besides its actors.
pub(crate) struct Map {
    pub(crate) package: Arc<Package>,
    pub(crate) url: Url,
    pub(crate) bsp: Arc<Bsp>,
    /// The `LevelInfo`. It has slot 0, and serves as the zone actor wherever there is no other.
    pub(crate) info: Obj,
    /// Script's `XLevel`.
    pub(crate) object: Obj,
    /// The `Outer` of every actor.
    pub(crate) outer: Obj,
    /// Each zone's `ZoneInfo` or None, by zone number.
    pub(crate) zones: Vec<Obj>,
    pub(crate) reach_specs: Vec<ReachSpec>,
    pub(crate) absent_actors: usize,
    /// Some of the classes that a save's actors need, or that a mod should have supplied, and that could not be
    /// loaded.
    pub(crate) lost: Vec<String>,
    /// Whether the level came from a saved game, and not from its map.
    pub(crate) is_loaded: bool,
    /// `None` until the scene has been built, unless an earlier engine of this level has handed its own on.
    pub(crate) scenery: Option<Rc<Scenery>>,
    /// How much of the package belongs to the map from which it was first saved.
    pub(crate) base: PackageSize,
}

impl Map {
    pub(crate) fn note_lost(&mut self, class: String) {
        if self.lost.len() < MAX_LOST_CLASSES && !self.lost.contains(&class) {
            self.lost.push(class);
        }
    }
}

/// A one-way link between two `NavigationPoint`s, which the editor stored in the map.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ReachSpec {
    pub(crate) start: Obj,
    pub(crate) end: Obj,
    pub(crate) distance: i32,
    /// The `CollisionRadius` of the largest pawn that fits.
    pub(crate) radius: f32,
    /// The `CollisionHeight` of the largest pawn that fits.
    pub(crate) height: f32,
    /// What a pawn must be able to do to use the link, such as jumping or swimming.
    pub(crate) flags: i32,
    pub(crate) is_pruned: bool,
}
