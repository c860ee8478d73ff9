//! Playing sequences. The animation fields are the whole state, since scripts read and write them in
//! mid-play, and it all runs whether or not anything is drawn.

use wandwork_script::{Name, Obj};

use super::root_motion;
use crate::actions;
use crate::components::{Animation, Display, Owner};
use crate::engine::Engine;
use crate::level::variables::actor;
use crate::level::{LevelState, events, latent};

/// An advance goes round this often at most, once for each event that it stops at.
const MOST_PASSES: usize = 4;
/// HP1's blend when no tween time is given, in seconds.
const DEFAULT_TWEEN: f32 = 0.5;

/// What `PlayAnim`, `LoopAnim` and `TweenAnim` ask for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Playing {
    pub(crate) sequence: Name,
    /// Times the sequence's own rate. Zero holds the first frame, and below zero it follows the speed.
    pub(crate) rate: f32,
    pub(crate) min_rate: f32,
    pub(crate) tween: Option<f32>,
    pub(crate) loops: bool,
    /// HP1's `AT_Combine`: other channels play on.
    pub(crate) combines: bool,
    /// HP1: the bone whose subtree plays, or `Move` for root motion.
    pub(crate) root: Name,
}

pub(crate) fn is_animating(level: &LevelState, animation: &Animation) -> bool {
    let is_moving = match animation.frame < 0.0 {
        _ if level.vm.dialect().tweens_by_weight => animation.rate != 0.0 || animation.tween_rate != 0.0,
        true => animation.tween_rate != 0.0,
        false => animation.rate != 0.0,
    };
    is_moving && !animation.sequence.is_none()
}

/// One name stands for no bone, but for moving the actor by its root.
fn asks_for_root_motion(level: &LevelState, bone: Name) -> bool {
    !bone.is_none() && level.vm.name_text(bone).eq_ignore_ascii_case("Move")
}

pub(crate) fn play_anim(engine: &mut Engine, actor: Obj, asked: Playing) {
    let anim_move = asks_for_root_motion(&engine.level, asked.root);
    let bone =
        if asked.root.is_none() || anim_move { None } else { engine.level.bone_number(actor, asked.root) };
    match bone.filter(|&bone| bone != 0) {
        Some(bone) if asked.sequence.is_none() => actions::stop_channels(engine, actor, bone),
        Some(bone) => {
            let class = engine.level.variables.channel.class;
            if let Some(channel) = actions::open_channel(engine, actor, class, bone, asked.combines, true) {
                start_sequence(&mut engine.level, channel, asked, false);
            }
        }
        None => {
            if !asked.combines {
                actions::stop_channels(engine, actor, 0);
            }
            start_sequence(&mut engine.level, actor, asked, anim_move);
        }
    }
}

/// With no mesh or no such sequence, the fields stay as they were.
fn start_sequence(level: &mut LevelState, actor: Obj, asked: Playing, anim_move: bool) {
    let by_weight = level.vm.dialect().tweens_by_weight;
    let has_mesh = !level.get::<Display>(actor).mesh.is_none();
    let reference_pose = (by_weight && has_mesh && asked.sequence.is_none()).then_some((1.0, 0.0, false));
    let found = level
        .sequence(actor, asked.sequence)
        .map(|found| (found.frames, found.rate, !found.notifies.is_empty()));
    let Some((frames, own_rate, notify)) = found.or(reference_pose) else {
        if has_mesh {
            let name = level.vm.name_text(asked.sequence).to_owned();
            level.vm.warn(|| format!("the mesh has no sequence {name}"));
        }
        return;
    };
    let old = level.get::<Animation>(actor);
    let rates = Animation {
        rate: asked.rate * own_rate / frames,
        min_rate: asked.min_rate * own_rate / frames,
        finished: false,
        ..old
    };
    if asked.loops && old.loops && old.sequence == asked.sequence && is_animating(level, &old) {
        return level.set(actor, rates);
    }
    let new = Animation {
        sequence: asked.sequence,
        frame: 0.0,
        last: 1.0 - 1.0 / frames,
        loops: asked.loops,
        notify,
        anim_move,
        ..rates
    };
    if anim_move {
        root_motion::restart_root_motion(level, actor);
    }
    level.set(actor, if by_weight { blend_in(new, asked.tween) } else { lead_in(new, asked, frames) });
}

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

/// Advances the sequence, and calls its notifies and `AnimEnd`.
pub(super) fn run(engine: &mut Engine, actor: Obj, delta_time: f32) {
    close_finished_channels(engine, actor);
    let mut left = delta_time;
    for _ in 0..MOST_PASSES {
        let animation = engine.level.get::<Animation>(actor);
        if left <= 0.0 || !is_animating(&engine.level, &animation) || !engine.level.is_alive(actor) {
            return;
        }
        if engine.level.vm.dialect().tweens_by_weight {
            // This uses up no time, so a tween to a held frame gets every pass and ends early.
            advance_weight(engine, actor, animation, left);
            left = advance_frame(engine, actor, left);
        } else if animation.frame < 0.0 {
            left = advance_lead_in(engine, actor, animation, left);
        } else {
            left = advance_frame(engine, actor, left);
        }
    }
}

fn advance_weight(engine: &mut Engine, actor: Obj, mut animation: Animation, seconds: f32) {
    if animation.tween_rate > 0.0 {
        animation.tween_alpha = (animation.tween_alpha + animation.tween_rate * seconds).min(1.0);
        let is_over = animation.tween_alpha == 1.0;
        animation.tween_rate = if is_over { 0.0 } else { animation.tween_rate };
        store_animation(engine, actor, animation, is_over && animation.rate == 0.0);
    }
}

fn advance_lead_in(engine: &mut Engine, actor: Obj, animation: Animation, seconds: f32) -> f32 {
    let frame = animation.frame + animation.tween_rate * seconds;
    store_animation(
        engine,
        actor,
        Animation { frame: frame.min(0.0), ..animation },
        frame >= 0.0 && animation.rate == 0.0,
    );
    frame.max(0.0) / animation.tween_rate
}

/// Returns the time left after stopping at an event.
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
    if let Some((time, function)) =
        animation.notify.then(|| next_notify(&mut engine.level, actor, &animation, target)).flatten()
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
    let is_finished =
        animation.finished || frame < last && engine.level.vm.latent(actor) == latent::ANIMATION;
    engine.level.set(
        actor,
        Animation { frame: if target < 1.0 { target } else { 0.0 }, finished: is_finished, ..animation },
    );
    if frame < last {
        engine.call_event(actor, events::ANIM_END, ());
    }
    unused(1.0).max(0.0)
}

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

fn store_animation(engine: &mut Engine, actor: Obj, animation: Animation, has_ended: bool) {
    engine.level.set(actor, Animation { finished: animation.finished || has_ended, ..animation });
    if has_ended {
        engine.call_event(listener_of(&engine.level, actor), events::ANIM_END, ());
    }
}

/// HP1: the new sequence plays at once, with a weight that grows.
fn blend_in(animation: Animation, tween: Option<f32>) -> Animation {
    match tween.filter(|&seconds| seconds >= 0.0).unwrap_or(DEFAULT_TWEEN) {
        0.0 => Animation { tween_rate: 0.0, tween_alpha: 1.0, ..animation },
        seconds => Animation { tween_rate: 1.0 / seconds, tween_alpha: 0.0, ..animation },
    }
}

/// UT: a negative frame leads into frame 0.
fn lead_in(animation: Animation, asked: Playing, frames: f32) -> Animation {
    let tween = asked.tween.filter(|&seconds| seconds > 0.0);
    let held = Animation { rate: 0.0, min_rate: 0.0, last: 0.0, notify: false, ..animation };
    if frames == 1.0 && asked.rate != 0.0 {
        return Animation { frame: -1.0, tween_rate: tween.map_or(10.0, f32::recip), ..held };
    }
    let (frame, tween_rate) = tween.map_or((0.0, 0.0), |seconds| (-1.0 / frames, 1.0 / (seconds * frames)));
    Animation { frame, tween_rate, ..if asked.rate == 0.0 { held } else { animation } }
}

/// Who gets an actor's notifies and the end of its one-shots.
fn listener_of(level: &LevelState, actor: Obj) -> Obj {
    let is_passed_on = level.read(actor, actor::IS_TRANSIENT_CHANNEL) && level.channel_bone(actor) != 0;
    if is_passed_on { level.get::<Owner>(actor).0 } else { actor }
}

/// What plays on a bone: the actor itself if none is named, else that bone's channel.
pub(crate) fn player_of_bone(level: &mut LevelState, actor: Obj, bone: Name) -> Option<Obj> {
    if bone.is_none() || asks_for_root_motion(level, bone) {
        return Some(actor);
    }
    let bone = level.bone_number(actor, bone)?;
    let channel = level.channels(actor).into_iter().rfind(|&channel| level.channel_bone(channel) == bone);
    channel.or((bone == 0).then_some(actor))
}

/// Retail does this while it poses, which would make the game depend on what is drawn.
#[inline]
fn close_finished_channels(engine: &mut Engine, owner: Obj) {
    if !engine.level.has_channels(owner) {
        return;
    }
    for channel in engine.level.channels(owner) {
        let Animation { frame, last, loops, .. } = engine.level.get(channel);
        if engine.level.read(channel, actor::IS_TRANSIENT_CHANNEL) && !loops && frame >= last {
            actions::destroy(engine, channel);
        }
    }
    engine.level.set_channels(owner, engine.level.channels(owner));
}
