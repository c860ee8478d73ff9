//! Turns wall time into ticks.

/// After a stall, the game catches up on this many seconds at most and the rest is let go. Otherwise a
/// machine that ticks slower than real time would fall further behind with every frame.
const LONGEST_CATCH_UP: f64 = 0.25;
/// Retail keeps its step between these, in seconds.
const SHORTEST_VARIABLE_STEP: f64 = 0.005;
const LONGEST_VARIABLE_STEP: f64 = 0.1;

/// How much game time a tick covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// This many seconds, which must be more than zero. Frames between ticks are interpolated.
    Fixed(f32),
    /// The time since the last tick, with one tick for each frame, as in retail.
    Variable,
}

pub(crate) struct Clock {
    step: Step,
    /// Seconds that have passed but have not been ticked.
    owed: f64,
}

impl Clock {
    pub(crate) fn new(step: Step) -> Self {
        Self { step, owed: 0.0 }
    }

    /// How many ticks have come due in `elapsed` seconds, and the length of each.
    pub(crate) fn advance(&mut self, elapsed: f64) -> (u32, f32) {
        self.owed += elapsed.min(LONGEST_CATCH_UP);
        match self.step {
            Step::Fixed(seconds) => {
                let ticks = (self.owed / f64::from(seconds)) as u32;
                self.owed -= f64::from(ticks) * f64::from(seconds);
                (ticks, seconds)
            }
            Step::Variable if self.owed < SHORTEST_VARIABLE_STEP => (0, 0.0),
            Step::Variable => (1, std::mem::take(&mut self.owed).min(LONGEST_VARIABLE_STEP) as f32),
        }
    }

    /// The length of a tick that no clock has called for.
    pub(crate) fn usual_step(&self) -> f32 {
        if let Step::Fixed(seconds) = self.step { seconds } else { 1.0 / 60.0 }
    }

    /// How far the picture should be from the last tick but one to the last.
    pub(crate) fn blend(&self) -> f32 {
        match self.step {
            Step::Fixed(seconds) => self.owed as f32 / seconds,
            Step::Variable => 1.0,
        }
    }
}

#[test]
fn the_tick_rate_does_not_depend_on_the_frame_rate() {
    for frames_a_second in [7, 30, 64, 144, 1000] {
        let mut clock = Clock::new(Step::Fixed(1.0 / 64.0));
        let ticks: u32 =
            (0..frames_a_second * 10).map(|_| clock.advance(1.0 / f64::from(frames_a_second)).0).sum();
        assert!((ticks as f32 + clock.blend() - 640.0).abs() < 0.001, "{frames_a_second}");
    }
}

#[test]
fn a_stall_is_not_caught_up_on() {
    let mut clock = Clock::new(Step::Fixed(1.0 / 64.0));
    assert_eq!([clock.advance(60.0).0, clock.advance(1.0 / 256.0).0], [16, 0]);
    assert_eq!(clock.blend(), 0.25);
}

#[test]
fn a_variable_step_gathers_short_frames() {
    let mut clock = Clock::new(Step::Variable);
    let ticks = [0.003, 0.003, 0.02, 9.0].map(|elapsed| clock.advance(elapsed));
    assert_eq!(ticks, [(0, 0.0), (1, 0.006), (1, 0.02), (1, 0.1)]);
}
