//! The timer that script's `SetTimer` starts.

use wandwork_script::Obj;

use crate::components::{Dynamic, Stages, Timer};
use crate::engine::Engine;
use crate::level::{LevelState, events};

/// Adds to `TimerCounter`, and raises `Timer` once it reaches `TimerRate`. Ports the timer step of retail's
/// `AActor::Tick`.
///
/// `Timer` is raised only once, however many periods have passed. Without `bTimerLoop`, `TimerRate` is zeroed
/// first.
#[inline(always)]
pub(super) fn run(engine: &mut Engine, actor: Obj, delta_time: f32) {
    if !engine.level.actors.storage.get_mut(actor).is_some_and(|timer| count_quietly(timer, delta_time)) {
        fire(engine, actor, delta_time);
    }
}

/// Advances every timer that is not due, and defers the actors of the others.
pub(super) fn run_columns(level: &mut LevelState, delta_time: f32, deferred: &mut Vec<Obj>) {
    for (dynamic, timer) in level.actors.storage.query::<(&mut Dynamic, &mut Timer)>() {
        if dynamic.stages.contains(Stages::TIMER) && !count_quietly(timer, delta_time) {
            dynamic.defer(deferred);
        }
    }
}

/// Advances a timer, unless its event is due in this tick. Returns whether it did.
#[inline(always)]
fn count_quietly(timer: &mut Timer, delta_time: f32) -> bool {
    let (is_running, counter) = (timer.rate > 0.0, timer.counter + delta_time);
    let is_due = is_running && counter >= timer.rate;
    if is_running && !is_due {
        timer.counter = counter;
    }
    !is_due
}

#[inline(never)]
fn fire(engine: &mut Engine, actor: Obj, delta_time: f32) {
    let mut timer = engine.level.get(actor);
    let is_due = !count_quietly(&mut timer, delta_time);
    if is_due {
        // Retail rounds the count of periods that have passed, so the remainder may be negative.
        timer.counter = libm::remainderf(timer.counter + delta_time, timer.rate);
        timer.rate = if timer.loops { timer.rate } else { 0.0 };
    }
    engine.level.set(actor, timer);
    if is_due {
        engine.call_event(actor, events::TIMER, ());
    }
}
