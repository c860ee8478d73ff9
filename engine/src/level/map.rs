//! What a map's package says of the level, apart from its actors.

use std::rc::Rc;
use std::sync::Arc;

use wandwork_package::{Package, PackageSize};
use wandwork_script::Obj;
use wandwork_world::Bsp;

use super::drawing::Scenery;
use super::url::Url;

/// Enough to tell a player what is missing.
const MOST_LOST: usize = 8;

/// What a level has besides its actors.
pub(crate) struct Map {
    pub(crate) package: Arc<Package>,
    pub(crate) url: Url,
    pub(crate) bsp: Arc<Bsp>,
    /// The `LevelInfo`: slot 0, and the zone wherever there is no other.
    pub(crate) info: Obj,
    /// Script's `XLevel`.
    pub(crate) object: Obj,
    /// The `Outer` of every actor.
    pub(crate) outer: Obj,
    /// Each zone's actor, or None.
    pub(crate) zones: Vec<Obj>,
    pub(crate) reach_specs: Vec<ReachSpec>,
    pub(crate) absent_actors: usize,
    /// Some of the classes whose actors a save held, or a mod should have supplied, and that could not be had.
    pub(crate) lost: Vec<String>,
    /// Whether it came from a slot, and not from its map.
    pub(crate) is_loaded: bool,
    /// `None` until the scene has been built, unless an earlier engine of this level has handed its own on.
    pub(crate) scenery: Option<Rc<Scenery>>,
    /// How much of the package is the map that it was first saved from.
    pub(crate) base: PackageSize,
}

impl Map {
    pub(crate) fn note_lost(&mut self, class: String) {
        if self.lost.len() < MOST_LOST && !self.lost.contains(&class) {
            self.lost.push(class);
        }
    }
}

/// A reach spec: a way from one navigation point to another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ReachSpec {
    pub(crate) start: Obj,
    pub(crate) end: Obj,
    pub(crate) distance: i32,
    /// Of the largest pawn that fits.
    pub(crate) radius: f32,
    pub(crate) height: f32,
    pub(crate) flags: i32,
    pub(crate) is_pruned: bool,
}
