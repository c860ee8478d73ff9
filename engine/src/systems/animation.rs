//! Plays animation sequences: `PlayAnim` and its relatives start one, and [`run`] advances it. See
//! docs/animation.md.
//!
//! The `Animation` component holds the whole state, because scripts read and write it while a sequence plays.
//! Animation advances whether or not anything is drawn.

use wandwork_script::{Name, Obj};

use super::root_motion;
use crate::actions;
use crate::components::{Animation, Display, Owner};
use crate::engine::Engine;
use crate::level::variables::actor;
use crate::level::{LevelState, events, latent};

/// Retail advances a sequence at most this many times in a tick. Each notify or `AnimEnd` ends one pass.
const MAX_PASSES: usize = 4;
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
    let is_moving = if level.vm.dialect().tweens_by_weight {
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

/// Advances the actor's sequence. Ports the animation step of retail's `AActor::Tick`.
///
/// Writes `AnimFrame`, `AnimRate`, `TweenAlpha`, `TweenRate` and `bAnimFinished`. Raises the sequence's notifies
/// and `AnimEnd`, and destroys the transient channels that have finished.
pub(super) fn run(engine: &mut Engine, actor: Obj, delta_time: f32) {
    close_finished_channels(engine, actor);
    let mut left = delta_time;
    for _ in 0..MAX_PASSES {
        let animation = engine.level.get::<Animation>(actor);
        if left <= 0.0 || !is_animating(&engine.level, &animation) || !engine.level.is_alive(actor) {
            return;
        }
        if engine.level.vm.dialect().tweens_by_weight {
            // The weight uses up no time. So, as in retail, a tween to a held frame advances in every pass, and
            // ends in a quarter of its stated time.
            advance_weight(engine, actor, animation, left);
            left = advance_frame(engine, actor, left);
        } else if animation.frame < 0.0 {
            left = advance_lead_in(engine, actor, animation, left);
        } else {
            left = advance_frame(engine, actor, left);
        }
    }
}

/// Advances HP1's tween, the weight `TweenAlpha`. Raises `AnimEnd` when a tween to a held frame ends.
fn advance_weight(engine: &mut Engine, actor: Obj, mut animation: Animation, seconds: f32) {
    if animation.tween_rate > 0.0 {
        animation.tween_alpha = (animation.tween_alpha + animation.tween_rate * seconds).min(1.0);
        let is_over = animation.tween_alpha == 1.0;
        animation.tween_rate = if is_over { 0.0 } else { animation.tween_rate };
        store_animation(engine, actor, animation, is_over && animation.rate == 0.0);
    }
}

/// Advances UT's tween, a negative `AnimFrame`, and returns the seconds left over. Raises `AnimEnd` when a tween to
/// a held frame ends.
fn advance_lead_in(engine: &mut Engine, actor: Obj, animation: Animation, seconds: f32) -> f32 {
    let frame = animation.frame + animation.tween_rate * seconds;
    let has_ended = frame >= 0.0 && animation.rate == 0.0;
    store_animation(engine, actor, Animation { frame: frame.min(0.0), ..animation }, has_ended);
    frame.max(0.0) / animation.tween_rate
}

/// Advances `AnimFrame` as far as the next notify or the sequence's end, raises that event, and returns the seconds
/// left over.
fn advance_frame(engine: &mut Engine, actor: Obj, seconds: f32) -> f32 {
    let animation @ Animation { frame, last, rate, .. } = engine.level.get(actor);
    if rate == 0.0 {
        return seconds;
    }
    let speed = if rate > 0.0 {
        rate
    } else {
        animation.min_rate.max(-rate * engine.level.velocity(listener_of(&engine.level, actor)).length())
    };
    let target = frame + speed * seconds;
    let unused = |stop: f32| (target - stop) / speed;
    if animation.notify
        && let Some((time, function)) = next_notify(&mut engine.level, actor, &animation, target)
    {
        engine.level.set(actor, Animation { frame: time, ..animation });
        let event = engine.level.vm.event_named(function);
        engine.call_found_event(listener_of(&engine.level, actor), event, ());
        return unused(time);
    }
    if target < last {
        engine.level.set(actor, Animation { frame: target, ..animation });
        return 0.0;
    }
    if !animation.loops {
        store_animation(engine, actor, Animation { frame: last, rate: 0.0, ..animation }, true);
        return unused(last);
    }
    // A loop ends at `AnimLast` as far as events go, but plays on to 1 and only then wraps to its first frame.
    let finished = animation.finished || frame < last && engine.level.vm.latent(actor) == latent::ANIMATION;
    let wrapped = if target < 1.0 { target } else { 0.0 };
    engine.level.set(actor, Animation { frame: wrapped, finished, ..animation });
    if frame < last {
        engine.call_event(actor, events::ANIM_END, ());
    }
    unused(1.0).max(0.0)
}

/// The time and function of the earliest notify that lies after the present frame and not after `target`.
fn next_notify(
    level: &mut LevelState,
    actor: Obj,
    animation: &Animation,
    target: f32,
) -> Option<(f32, Name)> {
    let notifies = level.sequence(actor, animation.sequence)?.notifies;
    let passed = notifies.iter().filter(|(time, _)| animation.frame < *time && *time <= target);
    passed.min_by(|a, b| a.0.total_cmp(&b.0)).copied()
}

/// Stores the component. If the sequence has ended, also sets `bAnimFinished` and raises `AnimEnd`.
fn store_animation(engine: &mut Engine, actor: Obj, animation: Animation, has_ended: bool) {
    engine.level.set(actor, Animation { finished: animation.finished || has_ended, ..animation });
    if has_ended {
        engine.call_event(listener_of(&engine.level, actor), events::ANIM_END, ());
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

/// The actor that gets the notifies, and the `AnimEnd` of a sequence that does not loop. A transient channel passes
/// them to its owner.
fn listener_of(level: &LevelState, actor: Obj) -> Obj {
    let is_passed_on = level.read(actor, actor::ANIM_TRANSIENT) && level.channel_bone(actor) != 0;
    if is_passed_on { level.get::<Owner>(actor).0 } else { actor }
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

/// Destroys the transient channels whose sequence has ended. Retail does this while it poses the mesh, but here the
/// game must not depend on what is drawn.
#[inline]
fn close_finished_channels(engine: &mut Engine, owner: Obj) {
    if !engine.level.has_channels(owner) {
        return;
    }
    for channel in engine.level.channels(owner) {
        let Animation { frame, last, loops, .. } = engine.level.get(channel);
        if engine.level.read(channel, actor::ANIM_TRANSIENT) && !loops && frame >= last {
            actions::destroy(engine, channel);
        }
    }
    engine.level.set_channels(owner, engine.level.channels(owner));
}
