//! The sequence that an actor plays, and the poses that follow from it.

use glam::Vec3;
use smallvec::SmallVec;
use wandwork_script::{Name, Obj};
use wandwork_world::mesh::Poser;

/// Frames run from 0 to 1 over a sequence, and rates are in sequences a second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Animation {
    pub(crate) sequence: Name,
    pub(crate) frame: f32,
    pub(crate) rate: f32,
    pub(crate) last: f32,
    pub(crate) min_rate: f32,
    pub(crate) tween_rate: f32,
    pub(crate) tween_alpha: f32,
    pub(crate) loops: bool,
    pub(crate) finished: bool,
    pub(crate) notify: bool,
    /// The travel of bone 0 moves the actor.
    pub(crate) anim_move: bool,
}

/// What an actor or a channel adds to a pose.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Part {
    pub(crate) bone: usize,
    pub(crate) linked: Obj,
    pub(crate) sequence: Name,
    pub(crate) frame: f32,
    pub(crate) tween: Option<f32>,
    pub(crate) pins_root: bool,
}

/// An actor's last pose, and what it was made from.
#[derive(Default)]
pub(crate) struct Posing {
    pub(crate) poser: Option<Poser>,
    pub(crate) parts: SmallVec<[Part; 2]>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct RootMotion {
    /// The `AnimFrame` up to which the actor has been moved.
    pub(crate) frame: f32,
    /// What obstacles have kept it from, in mesh space.
    pub(crate) blocked: Vec3,
}
