//! Where the window's time goes, as means over the frames of an interval.

use std::time::{Duration, Instant};

use wandwork_render::{DrawCounts, FrameCost, FramePart, GpuPass};

/// The work of a frame that lies outside the renderer.
#[derive(Clone, Copy)]
pub(crate) enum Work {
    Ticks,
    /// Describing the game as a frame and a soundscape, and blending two frames.
    Making,
    /// The overlay and the console, which would otherwise be blamed on the game.
    Overlay,
}

const WORK_NAMES: [&str; 3] = ["ticks", "making", "overlay"];

/// The sums of the interval that is under way.
#[derive(Default)]
pub(super) struct FrameTimes {
    work: [Duration; WORK_NAMES.len()],
    shown: u32,
    last_shown: Option<Instant>,
    longest_gap: Duration,
    /// The renderer's costs, which arrive a few frames late.
    costs: Vec<FrameCost>,
}

/// An interval's figures. Times are milliseconds a frame.
#[derive(Default)]
pub(super) struct FrameFigures {
    pub frames_a_second: f64,
    pub mean: f64,
    pub longest: f64,
    /// The parts of the window's thread, which sum to `mean`. The last is what no other accounts for.
    pub parts: Vec<(&'static str, f64)>,
    /// The GPU's whole time and its passes, if any frame had timestamps.
    pub gpu: Option<(f64, Vec<(&'static str, f64)>)>,
    /// The counts of the last frame.
    pub counts: DrawCounts,
}

impl FrameTimes {
    pub(super) fn add_work(&mut self, work: Work, time: Duration) {
        self.work[work as usize] += time;
    }

    /// Counts a frame that was shown at `now`, and keeps the costs that have arrived since the last.
    pub(super) fn add_frame(&mut self, now: Instant, costs: Vec<FrameCost>) {
        self.shown += 1;
        self.longest_gap = self.longest_gap.max(now - self.last_shown.replace(now).unwrap_or(now));
        self.costs.extend(costs);
    }

    /// Ends an interval of this length, and starts the next.
    pub(super) fn finish(&mut self, interval: Duration) -> FrameFigures {
        let Self { work, shown, longest_gap, costs, .. } =
            std::mem::replace(self, Self { last_shown: self.last_shown, ..Self::default() });
        let per_frame = |time: Duration| mean_ms([time]) / f64::from(shown.max(1));
        let mean = per_frame(interval);
        let mut parts: Vec<_> = WORK_NAMES.into_iter().zip(work.map(per_frame)).collect();
        parts.extend(
            FramePart::ALL.map(|part| (part.name(), mean_ms(costs.iter().map(|cost| cost.cpu(part))))),
        );
        parts.push(("idle", (mean - parts.iter().map(|(_, ms)| ms).sum::<f64>()).max(0.0)));
        let timed = || costs.iter().filter_map(|cost| cost.gpu);
        let passes = GpuPass::ALL.map(|pass| (pass.name(), mean_ms(timed().map(|times| times.of(pass)))));
        FrameFigures {
            frames_a_second: f64::from(shown) / interval.as_secs_f64(),
            mean,
            longest: mean_ms([longest_gap]),
            parts,
            gpu: timed().next().map(|_| (mean_ms(timed().map(|times| times.total())), passes.into())),
            counts: costs.last().map(|cost| cost.counts).unwrap_or_default(),
        }
    }
}

/// The mean in milliseconds, or zero of no times.
fn mean_ms(times: impl IntoIterator<Item = Duration>) -> f64 {
    let (sum, count) =
        times.into_iter().fold((Duration::ZERO, 0_u32), |(sum, count), time| (sum + time, count + 1));
    sum.as_secs_f64() * 1e3 / f64::from(count.max(1))
}

#[test]
fn the_parts_are_means_over_the_frames_shown_and_the_rest_is_idle() {
    let (mut times, start, ms) = (FrameTimes::default(), Instant::now(), Duration::from_millis);
    for at in [0, 125, 375, 500] {
        // Two ticks are due in each frame.
        times.add_work(Work::Ticks, ms(125) / 4);
        times.add_work(Work::Ticks, ms(125) / 4);
        times.add_frame(start + ms(at), vec![FrameCost::default()]);
    }
    let figures = times.finish(ms(500));
    assert_eq!([figures.frames_a_second, figures.mean, figures.longest], [8.0, 125.0, 250.0]);
    let busy: Vec<_> = figures.parts.into_iter().filter(|&(_, ms)| ms > 0.0).collect();
    assert_eq!((busy, figures.gpu), (vec![("ticks", 62.5), ("idle", 62.5)], None));

    // A stall that spans two intervals is seen in the second.
    times.add_frame(start + ms(1500), Vec::new());
    assert_eq!(times.finish(ms(1000)).longest, 1000.0);
}
