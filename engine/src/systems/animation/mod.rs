//! Plays animation sequences: `PlayAnim` and its relatives start one, and [`run`] advances it. See
//! docs/animation.md.
//!
//! The `Animation` component holds the whole state, because scripts read and write it while a sequence plays.
//! Animation advances whether or not anything is drawn.

mod advance;

use wandwork_script::{Name, Obj};

pub(super) use self::advance::{run, run_columns};
use super::root_motion;
use crate::actions;
use crate::components::{Animation, Display};
use crate::engine::Engine;
use crate::level::{LevelState, latent};

/// The length of HP1's tween, in seconds, when script gives no `TweenTime` or a negative one. It is retail's value.
const DEFAULT_TWEEN_TIME: f32 = 0.5;
/// UT's `TweenRate`, per second, for a sequence of one frame with no `TweenTime`. Public ports use this value.
const SINGLE_FRAME_TWEEN_RATE: f32 = 10.0;

/// The arguments of `PlayAnim`, `LoopAnim` or `TweenAnim`.
#[derive(Clone, Copy, Default)]
pub(crate) struct AnimRequest {
    pub(crate) sequence: Name,
    /// A multiple of the sequence's own rate. Zero holds the first frame. A negative rate is also multiplied by the
    /// actor's speed.
    pub(crate) rate: f32,
    /// The lowest rate that a negative `rate` may come to.
    pub(crate) min_rate: f32,
    /// `TweenTime`, in seconds.
    pub(crate) tween: Option<f32>,
    pub(crate) loops: bool,
    /// HP1's `AT_Combine`, which lets the other channels go on playing.
    pub(crate) combines: bool,
    /// HP1's `RootBone`: the bone whose subtree plays the sequence, or `Move` for root motion.
    pub(crate) root: Name,
}

/// Script's `IsAnimating`: whether there is a sequence, and it or its tween is advancing.
pub(crate) fn is_animating(level: &LevelState, animation: &Animation) -> bool {
    is_advancing(animation, level.vm.dialect().tweens_by_weight)
}

#[inline(always)]
fn is_advancing(animation: &Animation, tweens_by_weight: bool) -> bool {
    let is_moving = if tweens_by_weight {
        animation.rate != 0.0 || animation.tween_rate != 0.0
    } else if animation.frame < 0.0 {
        animation.tween_rate != 0.0
    } else {
        animation.rate != 0.0
    };
    is_moving && !animation.sequence.is_none()
}

/// The `RootBone` called `Move` is not a bone. It asks that the root bone's travel should move the actor.
fn asks_for_root_motion(level: &LevelState, bone: Name) -> bool {
    !bone.is_none() && level.vm.name_text(bone).eq_ignore_ascii_case("Move")
}

/// Starts a sequence on the actor, or on the channel of the requested bone. Runs script, because channels are
/// actors that may be spawned or destroyed.
pub(crate) fn play_anim(engine: &mut Engine, actor: Obj, request: AnimRequest) {
    let anim_move = asks_for_root_motion(&engine.level, request.root);
    let bone = if request.root.is_none() || anim_move {
        None
    } else {
        engine.level.bone_number(actor, request.root)
    };
    match bone.filter(|&bone| bone != 0) {
        Some(bone) if request.sequence.is_none() => actions::stop_channels(engine, actor, bone),
        Some(bone) => {
            let class = engine.level.variables.anim_channel.class;
            if let Some(channel) = actions::open_channel(engine, actor, class, bone, request.combines, true) {
                start_sequence(&mut engine.level, channel, request, false);
            }
        }
        None => {
            if !request.combines {
                actions::stop_channels(engine, actor, 0);
            }
            start_sequence(&mut engine.level, actor, request, anim_move);
        }
    }
}

/// Sets the animation variables for a new sequence. With no mesh or no such sequence, they stay as they were.
fn start_sequence(level: &mut LevelState, actor: Obj, request: AnimRequest, anim_move: bool) {
    let by_weight = level.vm.dialect().tweens_by_weight;
    let has_mesh = !level.get::<Display>(actor).mesh.is_none();
    // HP1 accepts the sequence None, as one still frame that leaves the mesh in its reference pose.
    let reference_pose = (by_weight && has_mesh && request.sequence.is_none()).then_some((1.0, 0.0, false));
    let found = level
        .sequence(actor, request.sequence)
        .map(|found| (found.frames, found.rate, !found.notifies.is_empty()));
    let Some((frames, own_rate, notify)) = found.or(reference_pose) else {
        if has_mesh {
            let name = level.vm.name_text(request.sequence).to_owned();
            level.vm.warn(|| format!("the mesh has no sequence {name}"));
        }
        return;
    };
    let old = level.get::<Animation>(actor);
    let rates = Animation {
        rate: request.rate * own_rate / frames,
        min_rate: request.min_rate * own_rate / frames,
        finished: false,
        ..old
    };
    // Looping the sequence that is already looping changes only its rates.
    if request.loops && old.loops && old.sequence == request.sequence && is_animating(level, &old) {
        return level.set(actor, rates);
    }
    let new = Animation {
        sequence: request.sequence,
        frame: 0.0,
        last: 1.0 - 1.0 / frames,
        loops: request.loops,
        notify,
        anim_move,
        ..rates
    };
    if anim_move {
        root_motion::restart_root_motion(level, actor);
    }
    level.set(actor, if by_weight { blend_in(new, request.tween) } else { lead_in(new, request, frames) });
}

/// Script's `FinishAnim`: stops the sequence from looping, and makes state code wait if any of it is left to play.
pub(crate) fn finish_animation(engine: &mut Engine, actor: Obj) {
    let mut animation = engine.level.get::<Animation>(actor);
    if std::mem::take(&mut animation.loops) {
        animation.finished = false;
    }
    engine.level.set(actor, animation);
    if is_animating(&engine.level, &animation) && animation.frame < animation.last {
        actions::wait_for(engine, actor, latent::ANIMATION);
    }
}

/// Starts HP1's kind of tween, in which the new sequence plays at once with a weight that grows from 0 to 1.
fn blend_in(animation: Animation, tween: Option<f32>) -> Animation {
    match tween.filter(|&seconds| seconds >= 0.0).unwrap_or(DEFAULT_TWEEN_TIME) {
        0.0 => Animation { tween_rate: 0.0, tween_alpha: 1.0, ..animation },
        seconds => Animation { tween_rate: 1.0 / seconds, tween_alpha: 0.0, ..animation },
    }
}

/// Starts UT's kind of tween, in which a negative `AnimFrame` rises to 0 before the sequence plays.
fn lead_in(animation: Animation, request: AnimRequest, frames: f32) -> Animation {
    let tween = request.tween.filter(|&seconds| seconds > 0.0);
    let held = Animation { rate: 0.0, min_rate: 0.0, last: 0.0, notify: false, ..animation };
    if frames == 1.0 && request.rate != 0.0 {
        return Animation {
            frame: -1.0,
            tween_rate: tween.map_or(SINGLE_FRAME_TWEEN_RATE, f32::recip),
            ..held
        };
    }
    let (frame, tween_rate) = tween.map_or((0.0, 0.0), |seconds| (-1.0 / frames, 1.0 / (seconds * frames)));
    Animation { frame, tween_rate, ..if request.rate == 0.0 { held } else { animation } }
}

/// The actor whose animation variables drive a bone: that bone's channel, or the actor itself if no bone is named.
pub(crate) fn actor_animating_bone(level: &mut LevelState, actor: Obj, bone: Name) -> Option<Obj> {
    if bone.is_none() || asks_for_root_motion(level, bone) {
        return Some(actor);
    }
    let bone = level.bone_number(actor, bone)?;
    let channel = level.channels(actor).into_iter().rfind(|&channel| level.channel_bone(channel) == bone);
    channel.or((bone == 0).then_some(actor))
}
