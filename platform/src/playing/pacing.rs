//! Runs the ticks that wall time has made due, and keeps the frames to interpolate between.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use wandwork_render::{Look, Screen};

use super::Playing;
use super::frames::Frames;
use crate::Skipping;
use crate::controls::Hotkey;
use crate::overlay::Work;

/// Fast-forward runs this many ticks for each that is due. They have the usual length, so no outcome changes.
const FAST_FORWARD_TICKS: u32 = 8;
/// Fast-forward adds no more ticks once a frame's ticks have taken this long. A slow machine then fast-forwards more
/// slowly, and keeps its frame rate.
const FAST_FORWARD_BUDGET: Duration = Duration::from_millis(50);

impl Playing<'_> {
    pub(super) fn run_ticks(&mut self, elapsed: Duration) -> ControlFlow<()> {
        let started = Instant::now();
        let (due, seconds) = self.clock.advance(elapsed.as_secs_f64());
        for ticks_left in (1..=due).rev() {
            self.tick(seconds, ticks_left)?;
            let speed = if self.controls.is_held(Hotkey::FastForward) { FAST_FORWARD_TICKS } else { 1 };
            for _ in 1..speed {
                if started.elapsed() < FAST_FORWARD_BUDGET {
                    self.tick(seconds, ticks_left)?;
                }
            }
            while self.game.skipping() == Skipping::Now && started.elapsed() < FAST_FORWARD_BUDGET {
                self.tick(seconds, ticks_left)?;
            }
            // Only the last two ticks are ever drawn.
            if ticks_left <= 2 {
                let making = self.overlay.start_work();
                self.frames.push(&mut *self.game);
                self.overlay.add_work(Work::Making, making);
            }
        }
        ControlFlow::Continue(())
    }

    /// Runs the one tick that the overlay has asked for, if any.
    pub(super) fn single_step(&mut self) -> ControlFlow<()> {
        if self.overlay.take_step() && self.rewind.is_none() {
            self.tick(self.clock.default_step(), 1)?;
            self.cut_to_present();
        }
        ControlFlow::Continue(())
    }

    fn tick(&mut self, seconds: f32, ticks_left: u32) -> ControlFlow<()> {
        let events = self.controls.events_for_tick(self.game.game(), seconds, ticks_left);
        for event in events {
            self.game.input(event);
        }
        let ticking = self.overlay.start_work();
        let flow = self.game.tick(seconds);
        self.overlay.add_work(Work::Ticks, ticking);
        flow
    }

    /// Shows the game as it is, with no interpolation from the frames before.
    pub(super) fn cut_to_present(&mut self) {
        self.frames = Frames::new(&mut *self.game);
    }

    /// Tells the overlay of a frame, and restarts the clock after a level's first. That frame uploads the level to the
    /// GPU, and the game must not catch up on that time. `ui_time` is what the overlay and the console took.
    pub(crate) fn frame_was_shown(&mut self, screen: &mut Screen, ui_time: Duration) {
        self.overlay.add_frame(screen, ui_time);
        let is_relighting = screen.is_relighting() && self.settings.display.look == Look::Enhanced;
        self.relighting_since = is_relighting.then(|| self.relighting_since.unwrap_or_else(Instant::now));
        let scene = self.frames.last.scene.as_ref().map(|scene| Arc::as_ptr(scene).addr());
        if self.shown_scene.replace(scene) != Some(scene) {
            self.last_frame = Some(Instant::now());
        }
    }
}
