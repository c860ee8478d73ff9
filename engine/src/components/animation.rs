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
#[non_exhaustive]
pub struct Animation {
    pub(crate) sequence: Name,
    /// How far the sequence has got.
    pub frame: f32,
    /// How fast the sequence plays. A negative rate is multiplied by the actor's speed.
    pub rate: f32,
    pub(crate) last: f32,
    pub(crate) min_rate: f32,
    pub(crate) tween_rate: f32,
    pub(crate) tween_alpha: f32,
    /// Whether the sequence starts again at its end.
    pub loops: bool,
    /// Whether the sequence has reached its end.
    pub finished: bool,
    pub(crate) notify: bool,
    /// Whether the travel of bone 0 moves the actor, which is called root motion.
    pub(crate) anim_move: bool,
}

/// Holds `SkelAnim`, the `Animation` object whose sequences a skeletal mesh plays.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SkelAnim(pub(crate) Obj);

/// A stretch of a sequence that has no notify. It is a cache, which saves looking the sequence up in every tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct NotifyGap {
    pub(crate) sequence: SequenceKey,
    /// The frames at the stretch's ends, either of which may have a notify.
    pub(crate) from: f32,
    pub(crate) until: f32,
}

impl NotifyGap {
    /// Whether the sequence is known to have no notify after `frame` and up to `target`.
    #[inline(always)]
    pub(crate) fn spans(&self, sequence: SequenceKey, frame: f32, target: f32) -> bool {
        self.sequence == sequence && self.from <= frame && target < self.until
    }
}

/// All that decides which stored sequence an actor plays.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct SequenceKey {
    pub(crate) mesh: Obj,
    pub(crate) skel_anim: Obj,
    pub(crate) name: Name,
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
