//! Advances animation sequences. Ports the animation step of retail's `AActor::Tick`.
//!
//! The `advance_*` functions hold the rules, and change only an [`Animation`]. [`run`] raises the events that they
//! report, and [`run_columns`] serves the actors for which they report none.

use wandwork_package::portable::Float;
use wandwork_script::{Name, Obj};

use super::is_advancing;
use crate::actions;
use crate::components::{Animation, Display, Dynamic, NotifyGap, Owner, SequenceKey, SkelAnim, Stages};
use crate::engine::Engine;
use crate::level::variables::actor;
use crate::level::{LevelState, events, latent};

/// Retail advances a sequence at most this many times in a tick. Each notify or `AnimEnd` ends one pass.
const MAX_PASSES: usize = 4;

/// What a sequence has come to.
#[derive(Clone, Copy)]
enum Cue {
    /// A notify, with its function.
    Notify(Name),
    /// The end of a sequence that does not loop, or of a tween to a held frame.
    End,
    /// The `AnimLast` of a loop.
    LoopEnd,
}

/// Advances the actor's sequence.
///
/// Writes `AnimFrame`, `AnimRate`, `TweenAlpha`, `TweenRate` and `bAnimFinished`. Raises the sequence's notifies
/// and `AnimEnd`, and destroys the transient channels that have finished.
#[inline(always)]
pub(crate) fn run(engine: &mut Engine, actor: Obj, delta_time: f32) {
    let level = &mut engine.level;
    let animation = level.get::<Animation>(actor);
    if !(level.has_channels(actor) || level.tick_progress.is_exhaustive)
        && let Some(frame) = frame_in_passing(&animation, delta_time)
        && (!animation.notify || is_in_gap(level, actor, &animation, frame))
        && let Some(own) = level.actors.storage.get_mut::<Animation>(actor)
    {
        own.frame = frame;
    } else {
        run_passes(engine, actor, delta_time);
    }
}

#[inline(never)]
fn run_passes(engine: &mut Engine, actor: Obj, delta_time: f32) {
    close_finished_channels(engine, actor);
    let (by_weight, mut left) = (engine.level.vm.dialect().tweens_by_weight, delta_time);
    for _ in 0..MAX_PASSES {
        let mut animation = engine.level.get::<Animation>(actor);
        if left <= 0.0 || !is_advancing(&animation, by_weight) || !engine.level.is_alive(actor) {
            return;
        }
        if by_weight && animation.tween_rate > 0.0 {
            let cue = advance_weight(&mut animation, left);
            store(engine, actor, animation, cue);
            animation = engine.level.get(actor);
        }
        let cue;
        if !by_weight && animation.frame < 0.0 {
            (left, cue) = advance_lead_in(&mut animation, left);
        } else {
            let level = &mut engine.level;
            let speed = if animation.rate > 0.0 {
                animation.rate
            } else {
                animation
                    .min_rate
                    .at_least(-animation.rate * level.velocity(listener_of(level, actor)).length())
            };
            (left, cue) = advance_frame(&mut animation, speed, left, |animation, target| {
                next_notify(level, actor, animation, target)
            });
        }
        store(engine, actor, animation, cue);
    }
}

/// Advances every sequence that comes to no cue in this tick, and defers the actors of the others.
pub(crate) fn run_columns(level: &mut LevelState, delta_time: f32, deferred: &mut Vec<Obj>) {
    type Row<'a> = (&'a mut Dynamic, &'a mut Animation, &'a NotifyGap, &'a Display, &'a SkelAnim);
    let mut others = Vec::new();
    for (dynamic, animation, gap, display, skel_anim) in level.actors.storage.query::<Row>() {
        if dynamic.stages.contains(Stages::CHANNELS) {
            dynamic.defer(deferred);
        } else if dynamic.stages.contains(Stages::ANIMATE) {
            match frame_in_passing(animation, delta_time) {
                Some(frame) if !animation.notify => animation.frame = frame,
                Some(frame)
                    if gap.spans(sequence_key(animation, display, skel_anim), animation.frame, frame) =>
                {
                    animation.frame = frame;
                }
                _ => others.push(dynamic.actor),
            }
        }
    }
    // A cache must not decide who is deferred, so for the others the sequence itself is asked.
    let by_weight = level.vm.dialect().tweens_by_weight;
    for actor in others {
        let animation = level.get(actor);
        let notifies = |animation: &Animation, target| next_notify(level, actor, animation, target);
        match without_cue(animation, by_weight, delta_time, notifies) {
            Some(advanced) => level.set(actor, advanced),
            None => level.actors.defer(actor, deferred),
        }
    }
}

/// `AnimFrame` after a tick, in the usual case that the sequence only plays on: it has no tween, and comes to no end and
/// no wrap. The caller must rule out a notify.
#[inline(always)]
fn frame_in_passing(animation: &Animation, seconds: f32) -> Option<f32> {
    let &Animation { frame, rate, last, tween_rate, .. } = animation;
    let target = frame_after(frame, rate, seconds);
    let plays =
        seconds > 0.0 && rate > 0.0 && frame >= 0.0 && tween_rate <= 0.0 && !animation.sequence.is_none();
    let is_short = target < last || animation.loops && frame >= last && target < 1.0;
    (plays && is_short).then_some(target)
}

#[inline(always)]
fn frame_after(frame: f32, speed: f32, seconds: f32) -> f32 {
    frame + speed * seconds
}

/// The animation after a tick, or `None` if it comes to a cue or its speed depends on a velocity.
#[inline(always)]
fn without_cue(
    mut animation: Animation,
    by_weight: bool,
    mut left: f32,
    mut next_notify: impl FnMut(&Animation, f32) -> Option<(f32, Name)>,
) -> Option<Animation> {
    for _ in 0..MAX_PASSES {
        if left <= 0.0 || !is_advancing(&animation, by_weight) {
            break;
        }
        if by_weight && animation.tween_rate > 0.0 && advance_weight(&mut animation, left).is_some() {
            return None;
        }
        let (speed, cue);
        if !by_weight && animation.frame < 0.0 {
            (left, cue) = advance_lead_in(&mut animation, left);
        } else {
            speed = Some(animation.rate).filter(|&rate| rate >= 0.0)?;
            (left, cue) = advance_frame(&mut animation, speed, left, &mut next_notify);
        }
        if cue.is_some() {
            return None;
        }
    }
    Some(animation)
}

/// Advances HP1's tween, the weight `TweenAlpha`.
///
/// The weight uses up no time. So, as in retail, a tween to a held frame advances in every pass, and ends in a quarter
/// of its stated time.
#[inline(always)]
fn advance_weight(animation: &mut Animation, seconds: f32) -> Option<Cue> {
    animation.tween_alpha = (animation.tween_alpha + animation.tween_rate * seconds).at_most(1.0);
    let is_over = animation.tween_alpha == 1.0;
    animation.tween_rate = if is_over { 0.0 } else { animation.tween_rate };
    (is_over && animation.rate == 0.0).then_some(Cue::End)
}

/// Advances UT's tween, a negative `AnimFrame`, and returns the seconds left over.
#[inline(always)]
fn advance_lead_in(animation: &mut Animation, seconds: f32) -> (f32, Option<Cue>) {
    let frame = animation.frame + animation.tween_rate * seconds;
    animation.frame = frame.at_most(0.0);
    (frame.at_least(0.0) / animation.tween_rate, (frame >= 0.0 && animation.rate == 0.0).then_some(Cue::End))
}

/// Advances `AnimFrame` as far as the next cue, and returns the seconds left over. `next_notify` gives the first
/// notify up to a frame.
#[inline(always)]
fn advance_frame(
    animation: &mut Animation,
    speed: f32,
    seconds: f32,
    next_notify: impl FnOnce(&Animation, f32) -> Option<(f32, Name)>,
) -> (f32, Option<Cue>) {
    let Animation { frame, last, .. } = *animation;
    if animation.rate == 0.0 {
        return (seconds, None);
    }
    let target = frame_after(frame, speed, seconds);
    let unused = |stop: f32| (target - stop) / speed;
    if animation.notify
        && let Some((time, function)) = next_notify(animation, target)
    {
        animation.frame = time;
        return (unused(time), Some(Cue::Notify(function)));
    }
    if target < last {
        animation.frame = target;
        return (0.0, None);
    }
    if !animation.loops {
        animation.frame = last;
        animation.rate = 0.0;
        return (unused(last), Some(Cue::End));
    }
    // A loop ends at `AnimLast` as far as events go, but plays on to 1 and only then wraps to its first frame.
    animation.frame = if target < 1.0 { target } else { 0.0 };
    (unused(1.0).at_least(0.0), (frame < last).then_some(Cue::LoopEnd))
}

/// Stores the component, and raises the event of the cue that it has come to.
#[inline(always)]
fn store(engine: &mut Engine, actor: Obj, mut animation: Animation, cue: Option<Cue>) {
    let level = &mut engine.level;
    let Some(cue) = cue else { return level.set(actor, animation) };
    let (listener, event) = match cue {
        Cue::Notify(function) => (listener_of(level, actor), level.vm.event_named(function)),
        Cue::End => {
            animation.finished = true;
            (listener_of(level, actor), level.event(events::ANIM_END))
        }
        Cue::LoopEnd => {
            animation.finished |= level.vm.latent(actor) == latent::ANIMATION;
            (actor, level.event(events::ANIM_END))
        }
    };
    level.set(actor, animation);
    engine.call_found_event(listener, event, ());
}

#[inline(always)]
fn sequence_key(animation: &Animation, display: &Display, skel_anim: &SkelAnim) -> SequenceKey {
    SequenceKey { mesh: display.mesh, skel_anim: skel_anim.0, name: animation.sequence }
}

/// The time and function of the earliest notify that lies after the present frame and not after `target`.
#[inline(always)]
fn next_notify(
    level: &mut LevelState,
    actor: Obj,
    animation: &Animation,
    target: f32,
) -> Option<(f32, Name)> {
    if is_in_gap(level, actor, animation, target) {
        return None;
    }
    find_notify(level, actor, animation).filter(|&(time, _)| time <= target)
}

/// Whether the actor's sequence is known to have no notify up to `target`.
#[inline(always)]
fn is_in_gap(level: &LevelState, actor: Obj, animation: &Animation, target: f32) -> bool {
    let key = sequence_key(animation, &level.get(actor), &level.get(actor));
    level.get::<NotifyGap>(actor).spans(key, animation.frame, target)
}

/// Looks up the earliest notify after the present frame, and notes the gap before it.
#[inline(never)]
fn find_notify(level: &mut LevelState, actor: Obj, animation: &Animation) -> Option<(f32, Name)> {
    let notifies = level.sequence(actor, animation.sequence)?.notifies;
    let ahead = notifies.iter().filter(|(time, _)| animation.frame < *time);
    let next = ahead.min_by(|a, b| a.0.order(&b.0)).copied();
    let sequence = sequence_key(animation, &level.get(actor), &level.get(actor));
    let until = next.map_or(f32::INFINITY, |(time, _)| time);
    level.set(actor, NotifyGap { sequence, from: animation.frame, until });
    next
}

/// The actor that gets the notifies, and the `AnimEnd` of a sequence that does not loop. A transient channel passes
/// them to its owner.
fn listener_of(level: &LevelState, actor: Obj) -> Obj {
    let is_passed_on = level.read(actor, actor::ANIM_TRANSIENT) && level.channel_bone(actor) != 0;
    if is_passed_on { level.get::<Owner>(actor).0 } else { actor }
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
