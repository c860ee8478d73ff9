//! Timestamps around one frame's passes, which are read back once the GPU has got that far.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use wgpu::BufferUsages;

use super::{GpuPass, GpuTimes};
use crate::enhanced::MOST_BLOOM_LEVELS;
use crate::gpu::Gpu;
use crate::view::{MOST_CANVAS_MESHES, MOST_VIEWS};

/// Each view is posed and drawn, each mesh of the canvas is posed, and there are shadows, bloom, shafts, scaling and gamma.
const MOST_PASSES: usize = 2 * MOST_VIEWS + MOST_CANVAS_MESHES + 2 * MOST_BLOOM_LEVELS + 4;
const BYTES_PER_PASS: usize = 2 * wgpu::QUERY_SIZE as usize;

/// The queries and buffers of one frame in flight.
pub(super) struct Timestamps {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    /// The frame's passes so far. Each has two queries, for its start and its end.
    passes: Vec<GpuPass>,
    /// Whether `readable` could be mapped. It is unset until the GPU has finished the frame.
    is_mapped: Arc<OnceLock<bool>>,
}

impl Timestamps {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let (ty, count) = (wgpu::QueryType::Timestamp, 2 * MOST_PASSES as u32);
        let size = MOST_PASSES * BYTES_PER_PASS;
        Self {
            queries: gpu.device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count }),
            resolved: gpu.buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC, size),
            readable: gpu.buffer(BufferUsages::MAP_READ, size),
            passes: Vec::new(),
            is_mapped: Arc::default(),
        }
    }

    /// Takes the next two queries, for a pass that is about to be recorded.
    pub(super) fn add(&mut self, pass: GpuPass) -> PassQueries {
        self.passes.push(pass);
        PassQueries { queries: self.queries.clone(), first: 2 * (self.passes.len() as u32 - 1) }
    }

    /// Records the copy of the timestamps to where the processor can read them. Call it after the last pass.
    pub(super) fn resolve(&mut self, encoder: &mut wgpu::CommandEncoder) {
        encoder.resolve_query_set(&self.queries, 0..2 * self.passes.len() as u32, &self.resolved, 0);
        let size = (self.passes.len() * BYTES_PER_PASS) as u64;
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, size);
        self.is_mapped = Arc::default();
        let is_mapped = self.is_mapped.clone();
        encoder.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., move |result| {
            is_mapped.get_or_init(|| result.is_ok());
        });
    }

    pub(super) fn is_ready(&self) -> bool {
        self.is_mapped.get().is_some()
    }

    /// Reads the times of a frame that [is ready](Self::is_ready), and frees the queries for another.
    pub(super) fn take(&mut self, gpu: &Gpu) -> Option<GpuTimes> {
        let passes = std::mem::take(&mut self.passes);
        self.is_mapped.get().filter(|&&is_mapped| is_mapped)?;
        let ticks = self.readable.get_mapped_range(..).map(|bytes| bytemuck::pod_collect_to_vec(&bytes));
        self.readable.unmap();
        Some(times(&passes, &ticks.ok()?, gpu.queue.get_timestamp_period()))
    }
}

/// Sums the passes by kind. `ticks` has each pass's start and end, and a tick lasts `period` nanoseconds.
fn times(passes: &[GpuPass], ticks: &[[u64; 2]], period: f32) -> GpuTimes {
    // A GPU's clock may be reset when it changes its power state, so an end can lie before its start.
    let between = |start: u64, end: u64| {
        Duration::from_nanos((end.saturating_sub(start) as f64 * f64::from(period)) as u64)
    };
    let (mut times, mut first, mut last) = (GpuTimes::default(), u64::MAX, 0);
    for (&pass, &[start, end]) in passes.iter().zip(ticks) {
        times.passes[pass as usize] += between(start, end);
        (first, last) = (first.min(start), last.max(end));
    }
    GpuTimes { total: between(first, last), ..times }
}

/// The two queries of one pass.
pub(crate) struct PassQueries {
    queries: wgpu::QuerySet,
    first: u32,
}

impl PassQueries {
    pub(crate) fn render(&self) -> wgpu::RenderPassTimestampWrites<'_> {
        wgpu::RenderPassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(self.first),
            end_of_pass_write_index: Some(self.first + 1),
        }
    }

    pub(crate) fn compute(&self) -> wgpu::ComputePassTimestampWrites<'_> {
        wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(self.first),
            end_of_pass_write_index: Some(self.first + 1),
        }
    }
}

#[test]
fn passes_are_summed_by_kind_in_the_adapter_s_own_ticks() {
    let passes = [GpuPass::ChildViews, GpuPass::ChildViews, GpuPass::MainView, GpuPass::Gamma];
    // The main view overlaps the second child, the last pass ends before it starts, and the last pair is stale.
    let times = times(&passes, &[[100, 110], [120, 150], [140, 200], [210, 205], [0, 9999]], 2.5);
    assert_eq!(GpuPass::ALL.map(|pass| times.of(pass).as_nanos()), [0, 0, 100, 150, 0, 0, 0]);
    assert_eq!(times.total().as_nanos(), 262);
}
