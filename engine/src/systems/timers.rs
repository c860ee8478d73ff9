//! Raises `Timer`.

use wandwork_script::Obj;

use crate::components::Timer;
use crate::engine::Engine;
use crate::level::events;

/// Sends `Timer` once, however many periods have passed.
pub(super) fn run(engine: &mut Engine, actor: Obj, delta_time: f32) {
    let mut is_due = false;
    engine.level.change(actor, |timer: &mut Timer| {
        if timer.period > 0.0 {
            timer.elapsed += delta_time;
            is_due = timer.elapsed >= timer.period;
        }
        if is_due {
            // Retail rounds the count of periods that have passed, so the remainder may be negative.
            timer.elapsed = libm::remainderf(timer.elapsed, timer.period);
            timer.period = if timer.repeats { timer.period } else { 0.0 };
        }
    });
    if is_due {
        engine.call_event(actor, events::TIMER, ());
    }
}
