//! One tick of the whole game: input, actors, travel, the picture's events and sound, in that order.

use super::Game;
use crate::canvas;
use crate::engine::{Engine, Observation};
use crate::input::Entry;
use crate::level::events;
use crate::persistence;
use crate::scheduler::{self, Counters, Scheduler};
use crate::systems::{entry_level, garbage, render_events, sound};
use crate::{console, profiler};

/// How many ticks at the start of a level take the longest step. Retail's first frames after a load are slow, and some
/// maps depend on that (`docs/movement.md`).
const LONG_FIRST_TICKS: u64 = 3;
/// Retail's bounds on `DeltaTime` before time dilation, in seconds.
const TICK_SECONDS: std::ops::RangeInclusive<f32> = 0.005..=0.1;
/// A script that answers each rewind with another must still let a tick run.
const MAX_JUMPS_IN_A_TICK: usize = 8;

impl Game {
    /// Advances the game by this many real seconds, which are held between 0.005 and 0.1 as in retail.
    pub fn tick(&mut self, seconds: f32) {
        let seconds = if seconds.is_nan() {
            *TICK_SECONDS.end()
        } else {
            seconds.clamp(*TICK_SECONDS.start(), *TICK_SECONDS.end())
        };
        self.ticks_run += 1;
        self.prepare_for_debugger();
        for jumps in 0.. {
            self.follow_jump();
            if self.try_tick(seconds, jumps < MAX_JUMPS_IN_A_TICK) {
                break;
            }
        }
        let arrived = persistence::arrive(&mut self.engine);
        let has_travelled = arrived.is_some();
        if let Some(next) = arrived {
            self.engine = next;
        }
        persistence::keep_settings(&mut self.engine);
        self.log_files();
        self.end_tick_of_history(has_travelled);
        self.record_tick(seconds);
        self.follow_debugger();
    }

    /// Delivers the input and runs the tick. With `stops_for_jump`, a command that goes back in time ends the call
    /// before the tick runs, and the result is false.
    fn try_tick(&mut self, seconds: f32, stops_for_jump: bool) -> bool {
        self.engine.session.tracer.tick = self.ticks_run;
        self.engine.tell_observer(Observation::Tick(self.ticks + 1));
        if let Some(history) = &mut self.history {
            history.begin_tick(seconds);
        }
        let mut has_run = false;
        profiler::timed_tick(&mut self.engine, |engine| {
            while let Some(event) = self.input.pop_front() {
                if let Some(history) = &mut self.history {
                    history.log(Entry::Input(event.clone()));
                }
                profiler::timed(engine, "input", |engine| console::deliver_input(engine, event));
                if stops_for_jump && engine.player.jump.is_some() {
                    return;
                }
            }
            self.ticks += 1;
            has_run = true;
            engine.playthrough.seconds += f64::from(seconds);
            let mut seconds = seconds;
            if !persistence::is_between_levels(engine) {
                if self.options.long_first_ticks && engine.level.clock.ticks < LONG_FIRST_TICKS {
                    seconds = *TICK_SECONDS.end();
                }
                tick_level(
                    engine,
                    &mut *self.scheduler,
                    &mut self.counters,
                    self.ticks,
                    self.options.seed,
                    seconds,
                );
            }
            profiler::timed(engine, "view", |engine| {
                if persistence::is_between_levels(engine) {
                    persistence::advance_travel(engine, seconds);
                } else {
                    render_events::raise_render_events(engine, seconds);
                }
            });
            profiler::timed(engine, "sound", |engine| sound::update_sound(engine, seconds));
        });
        has_run
    }
}

/// Advances the level by this many real seconds. This part of a tick is left out between two levels.
fn tick_level(
    engine: &mut Engine,
    scheduler: &mut dyn Scheduler,
    counters: &mut Counters,
    tick: u64,
    seed: u32,
    seconds: f32,
) {
    let delta_time = engine.level.advance_clock(seconds);
    scheduler::tick_actors(engine, scheduler, counters, tick, seed, delta_time);
    entry_level::tick_entry(engine, seconds);
    canvas::advance_fade_in(engine, seconds);
    profiler::timed(engine, "garbage", garbage::collect);
    if engine.level.vm.dialect().sends_view_flash {
        profiler::timed(engine, "view", |engine| {
            _ = engine.call_event(engine.player.pawn, events::VIEW_FLASH, (delta_time,))
        });
    }
    persistence::poll_travel(engine, seconds);
}
