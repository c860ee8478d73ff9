//! Measuring frames: exact counts of what is drawn, the processor's time by part, and the GPU's by pass.

mod cost;
mod timestamps;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::time::Instant;

pub use self::cost::{DrawCounts, FrameCost, FramePart, GpuPass, GpuTimes};
pub(crate) use self::timestamps::PassQueries;
use self::timestamps::Timestamps;
use crate::Renderer;
use crate::gpu::Gpu;

/// While this many frames wait for their timestamps, a further frame goes without, since waiting would stall it.
const MOST_IN_FLIGHT: usize = 8;
/// Costs that nobody takes are dropped beyond this number, oldest first.
const MOST_KEPT: usize = 1024;

impl Renderer {
    /// Turns measuring on or off. It is off at first, and then no clock is read and nothing is counted.
    pub fn set_measuring(&mut self, is_on: bool) {
        if is_on != self.context.meter.0.is_some() {
            self.submit();
            self.context.meter = Meter(is_on.then(Box::default));
        }
    }

    /// Whether the adapter can time its passes.
    pub fn has_timestamps(&self) -> bool {
        self.context.gpu.has_timestamps()
    }

    /// Removes and returns the costs of the measured frames that the GPU has finished, oldest first. It never waits,
    /// so the last few frames are missing unless [`wait`](Self::wait) was called.
    pub fn take_costs(&mut self) -> Vec<FrameCost> {
        let Some(state) = &mut self.context.meter.0 else { return Vec::new() };
        let state = state.get_mut();
        state.collect(&self.context.gpu);
        state.finished.drain(..).collect()
    }
}

/// Takes the measurements, or does nothing while it is off. Passes are recorded through a shared reference, so its
/// state is in a cell.
#[derive(Default)]
pub(crate) struct Meter(Option<Box<RefCell<State>>>);

#[derive(Default)]
struct State {
    /// The frame that is being drawn.
    cost: FrameCost,
    timestamps: Option<Timestamps>,
    /// The end of the last part that was timed.
    last_lap: Option<Instant>,
    /// The frames that were submitted, and that the GPU may not have finished.
    in_flight: VecDeque<(FrameCost, Option<Timestamps>)>,
    spare: Vec<Timestamps>,
    finished: VecDeque<FrameCost>,
}

impl Meter {
    #[inline]
    fn with(&self, change: impl FnOnce(&mut State)) {
        if let Some(state) = &self.0 {
            change(&mut state.borrow_mut());
        }
    }

    /// Starts a frame. One that was begun and never ended, as when a window is hidden, is forgotten.
    pub(crate) fn begin_frame(&self, gpu: &Gpu) {
        self.with(|state| {
            state.collect(gpu);
            let timed = state.in_flight.iter().filter(|(_, timestamps)| timestamps.is_some()).count();
            state.timestamps = (gpu.has_timestamps() && timed < MOST_IN_FLIGHT)
                .then(|| state.spare.pop().unwrap_or_else(|| Timestamps::new(gpu)));
            state.cost = FrameCost::default();
            state.last_lap = Some(Instant::now());
        });
    }

    /// Charges the time since the last lap to `part`.
    #[inline]
    pub(crate) fn lap(&self, part: FramePart) {
        self.with(|state| {
            let now = Instant::now();
            state.cost.cpu[part as usize] += now - state.last_lap.replace(now).unwrap_or(now);
        });
    }

    /// Charges the time since the last lap to nothing, because it was the caller's.
    pub(crate) fn skip(&self) {
        self.with(|state| state.last_lap = Some(Instant::now()));
    }

    pub(crate) fn count_view(&self) {
        self.with(|state| state.cost.counts.views += 1);
    }

    /// Counts a draw call of a list of triangles, and adds those to the count that `triangles` picks.
    #[inline]
    pub(crate) fn count_draw(
        &self,
        vertices: usize,
        instances: usize,
        triangles: fn(&mut DrawCounts) -> &mut u64,
    ) {
        self.with(|state| {
            state.cost.counts.draws += 1;
            *triangles(&mut state.cost.counts) += (vertices / 3) as u64 * instances as u64;
        });
    }

    /// The queries for a pass that is about to be recorded, if this frame has timestamps.
    pub(crate) fn queries(&self, pass: GpuPass) -> Option<PassQueries> {
        Some(self.0.as_ref()?.borrow_mut().timestamps.as_mut()?.add(pass))
    }

    /// Has the frame's timestamps read back. Call it after the last pass.
    pub(crate) fn resolve(&self, encoder: &mut wgpu::CommandEncoder) {
        self.with(|state| state.timestamps.iter_mut().for_each(|timestamps| timestamps.resolve(encoder)));
    }

    /// Ends a frame that has been submitted.
    pub(crate) fn end_frame(&self) {
        self.with(|state| state.in_flight.push_back((state.cost, state.timestamps.take())));
    }
}

impl State {
    /// Moves the frames whose timestamps have arrived to `finished`, without waiting for any.
    fn collect(&mut self, gpu: &Gpu) {
        // A failure of the device is reported by the next frame that is drawn.
        _ = gpu.device.poll(wgpu::PollType::Poll);
        let is_ready =
            |frame: &mut (_, Option<Timestamps>)| frame.1.as_ref().is_none_or(Timestamps::is_ready);
        while let Some((mut cost, mut timestamps)) = self.in_flight.pop_front_if(is_ready) {
            cost.gpu = timestamps.as_mut().and_then(|timestamps| timestamps.take(gpu));
            self.spare.extend(timestamps);
            self.finished.push_back(cost);
        }
        self.finished.drain(..self.finished.len().saturating_sub(MOST_KEPT));
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_device_without_timestamps_still_gives_the_processor_s_times() {
    let mut gpu = crate::adapters::open_best(|_, adapter| Gpu::new(adapter)).unwrap();
    (gpu.device, gpu.queue) = pollster::block_on(gpu.adapter.request_device(&Default::default())).unwrap();
    let mut renderer = Renderer::with(gpu, crate::gpu::COLOUR).unwrap();
    renderer.set_measuring(true);
    renderer.image(&Default::default(), wandwork_world::NO_PARTICLES, 8, 8).unwrap();
    let [cost] = renderer.take_costs()[..] else { panic!("one frame was drawn") };
    assert!(!renderer.has_timestamps() && cost.gpu.is_none() && !cost.cpu(FramePart::Recording).is_zero());
}
