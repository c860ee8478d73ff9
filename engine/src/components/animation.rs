//! The sequence that an actor plays, and the poses that follow from it.

use glam::Vec3;
use smallvec::SmallVec;
use wandwork_script::{Name, Obj};
use wandwork_world::mesh::Poser;

/// The sequence that an actor plays. Frames run from 0 to 1 over a sequence, and rates are in sequences a second.
///
/// Holds `AnimSequence`, `AnimFrame`, `AnimRate`, `AnimLast`, `AnimMinRate`, `TweenRate`, `TweenAlpha`, `bAnimLoop`,
/// `bAnimFinished`, `bAnimNotify` and `bAnimMove`.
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
    /// Whether the travel of bone 0 moves the actor, which is called root motion.
    pub(crate) anim_move: bool,
}

/// One layer of a pose: what an actor, or one of its animation channels, plays.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct PoseLayer {
    /// The first bone that the layer drives. The actor's own layer has bone 0.
    pub(crate) bone: usize,
    /// The `SkelAnim` that holds the sequence.
    pub(crate) linked: Obj,
    pub(crate) sequence: Name,
    pub(crate) frame: f32,
    /// The `TweenAlpha`, while a tween by weight is under way.
    pub(crate) tween: Option<f32>,
    /// Whether bone 0 stays in place, because its travel moves the actor instead.
    pub(crate) pins_root: bool,
}

/// An actor's last pose, with the layers that it was made from. The pose is computed again only when they change.
#[derive(Default)]
pub(crate) struct PoseCache {
    pub(crate) poser: Option<Poser>,
    pub(crate) parts: SmallVec<[PoseLayer; 2]>,
}

/// How far root motion has moved an actor with `bAnimMove`. Script cannot see this.
#[derive(Clone, Copy, Default)]
pub(crate) struct RootMotion {
    /// The `AnimFrame` up to which the actor has been moved.
    pub(crate) frame: f32,
    /// The travel that obstacles have prevented and that is still to be made up, in mesh space.
    pub(crate) blocked: Vec3,
}
