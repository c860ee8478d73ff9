//! The timer that script's `SetTimer` starts.

use wandwork_script::Obj;

use crate::components::Timer;
use crate::engine::Engine;
use crate::level::events;

/// Adds to `TimerCounter`, and raises `Timer` once it reaches `TimerRate`. Ports the timer step of retail's
/// `AActor::Tick`.
///
/// `Timer` is raised only once, however many periods have passed. Without `bTimerLoop`, `TimerRate` is zeroed
/// first.
pub(super) fn run(engine: &mut Engine, actor: Obj, delta_time: f32) {
    let mut is_due = false;
    engine.level.change(actor, |timer: &mut Timer| {
        if timer.rate > 0.0 {
            timer.counter += delta_time;
            is_due = timer.counter >= timer.rate;
        }
        if is_due {
            // Retail rounds the count of periods that have passed, so the remainder may be negative.
            timer.counter = libm::remainderf(timer.counter, timer.rate);
            timer.rate = if timer.loops { timer.rate } else { 0.0 };
        }
    });
    if is_due {
        engine.call_event(actor, events::TIMER, ());
    }
}
