//! Turns wall time into ticks.

/// After a stall, the game catches up on this many seconds at most and the rest is let go. Otherwise a
/// machine that ticks slower than real time would fall further behind with every frame.
const MAX_CATCH_UP: f64 = 0.25;
/// Retail clamps its variable `DeltaTime` to this range, in seconds.
const MIN_VARIABLE_STEP: f64 = 0.005;
const MAX_VARIABLE_STEP: f64 = 0.1;

/// How much game time a tick covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeStep {
    /// This many seconds, which must be more than zero. Frames between ticks are interpolated.
    Fixed(f32),
    /// The time since the last tick, with one tick for each frame, as in retail.
    Variable,
}

pub(crate) struct Clock {
    step: TimeStep,
    /// Seconds of wall time that have passed but have not been ticked yet.
    accumulator: f64,
}

impl Clock {
    pub(crate) fn new(step: TimeStep) -> Self {
        Self { step, accumulator: 0.0 }
    }

    /// Adds `elapsed` seconds of wall time. Returns how many ticks are due, and the length of each in seconds.
    pub(crate) fn advance(&mut self, elapsed: f64) -> (u32, f32) {
        self.accumulator += elapsed.min(MAX_CATCH_UP);
        match self.step {
            TimeStep::Fixed(seconds) => {
                let ticks = (self.accumulator / f64::from(seconds)) as u32;
                self.accumulator -= f64::from(ticks) * f64::from(seconds);
                (ticks, seconds)
            }
            TimeStep::Variable if self.accumulator < MIN_VARIABLE_STEP => (0, 0.0),
            TimeStep::Variable => (1, std::mem::take(&mut self.accumulator).min(MAX_VARIABLE_STEP) as f32),
        }
    }

    /// The length, in seconds, of a tick that is run by hand, such as a single step.
    pub(crate) fn default_step(&self) -> f32 {
        if let TimeStep::Fixed(seconds) = self.step { seconds } else { 1.0 / 60.0 }
    }

    /// The interpolation factor for the next frame: 0 shows the previous tick, and 1 the latest.
    pub(crate) fn alpha(&self) -> f32 {
        match self.step {
            TimeStep::Fixed(seconds) => self.accumulator as f32 / seconds,
            TimeStep::Variable => 1.0,
        }
    }
}

#[test]
fn the_tick_rate_does_not_depend_on_the_frame_rate() {
    for frames_a_second in [7, 30, 64, 144, 1000] {
        let mut clock = Clock::new(TimeStep::Fixed(1.0 / 64.0));
        let ticks: u32 =
            (0..frames_a_second * 10).map(|_| clock.advance(1.0 / f64::from(frames_a_second)).0).sum();
        assert!((ticks as f32 + clock.alpha() - 640.0).abs() < 0.001, "{frames_a_second}");
    }
}

#[test]
fn a_stall_is_not_caught_up_on() {
    let mut clock = Clock::new(TimeStep::Fixed(1.0 / 64.0));
    assert_eq!([clock.advance(60.0).0, clock.advance(1.0 / 256.0).0], [16, 0]);
    assert_eq!(clock.alpha(), 0.25);
}

#[test]
fn a_variable_step_gathers_short_frames() {
    let mut clock = Clock::new(TimeStep::Variable);
    let ticks = [0.003, 0.003, 0.02, 9.0].map(|elapsed| clock.advance(elapsed));
    assert_eq!(ticks, [(0, 0.0), (1, 0.006), (1, 0.02), (1, 0.1)]);
}
