//! A GPU buffer that uploads only the parts of its contents that have changed.

use std::hash::BuildHasher;
use std::ops::Range;

use bytemuck::{Pod, cast_slice};
use rustc_hash::FxBuildHasher;

use crate::gpu::Gpu;

/// The contents are compared in pages of this many bytes.
const PAGE: usize = 2048;
/// This many bytes at the start of a page are hashed, to guess whether the page has changed.
const HASHED_BYTES: usize = 48;
const FEWEST_PAGES_TO_STREAM: usize = 8;

pub(crate) struct DiffBuffer {
    pub buffer: wgpu::Buffer,
    /// A copy of what the GPU's buffer holds. It is left empty while most pages change in each frame.
    contents: Vec<u8>,
    /// A hash of the start of each page, as it was last set.
    page_hashes: Vec<u64>,
}

impl DiffBuffer {
    pub(crate) fn new(gpu: &Gpu, usage: wgpu::BufferUsages, size: usize) -> Self {
        Self { buffer: gpu.buffer(usage, size), contents: Vec::new(), page_hashes: Vec::new() }
    }

    /// Sets the contents. Returns whether the buffer was replaced by a larger one, which leaves its bind groups
    /// stale.
    pub(crate) fn set<T: Pod>(&mut self, gpu: &Gpu, items: &[T]) -> bool {
        let bytes: &[u8] = cast_slice(items);
        let grows = self.make_room(gpu, bytes.len());
        if bytes.len() >= FEWEST_PAGES_TO_STREAM * PAGE && self.has_mostly_changed(bytes) {
            self.contents.clear();
            gpu.write(&self.buffer, 0, bytes);
        } else {
            self.send_changes(gpu, bytes);
        }
        grows
    }

    /// Uploads the slices that `fill` writes, end to end, with no comparing. Together they may hold at most `room`
    /// items.
    pub(crate) fn stream<T: Pod>(&mut self, gpu: &Gpu, room: usize, fill: impl FnOnce(&mut dyn FnMut(&[T]))) {
        self.make_room(gpu, room * size_of::<T>());
        self.contents.clear();
        self.page_hashes.clear();
        gpu.write_pieces(&self.buffer, room, fill);
    }

    fn make_room(&mut self, gpu: &Gpu, size: usize) -> bool {
        let grows = size as u64 > self.buffer.size();
        if grows {
            self.buffer = gpu.buffer(self.buffer.usage(), size.next_power_of_two());
            self.contents.clear();
        }
        grows
    }

    fn has_mostly_changed(&mut self, bytes: &[u8]) -> bool {
        let page_hashes = bytes
            .chunks(PAGE)
            .map(|page| FxBuildHasher.hash_one(&page[..page.len().min(HASHED_BYTES)]))
            .collect();
        let before = std::mem::replace(&mut self.page_hashes, page_hashes);
        2 * before.iter().zip(&self.page_hashes).filter(|(before, now)| before != now).count()
            > self.page_hashes.len()
    }

    fn send_changes(&mut self, gpu: &Gpu, bytes: &[u8]) {
        let (known, mut end, mut stale) = (self.contents.len(), 0, Vec::<Range<usize>>::new());
        self.contents.resize(bytes.len(), 0);
        for page in bytes.chunks(PAGE) {
            let start = end;
            end += page.len();
            if end > known || self.contents[start..end] != *page {
                self.contents[start..end].copy_from_slice(page);
                let first = stale.pop_if(|run| run.end == start).map_or(start, |run| run.start);
                stale.push(first..end);
            }
        }
        for run in stale {
            gpu.write(&self.buffer, run.start, &self.contents[run]);
        }
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_buffer_holds_what_was_set_whether_it_streams_or_compares() {
    use std::sync::atomic::Ordering::Relaxed;
    use wgpu::BufferUsages;

    const SIZE: usize = 2 * FEWEST_PAGES_TO_STREAM * PAGE;
    let gpu = crate::adapters::open_best(|_, adapter| Gpu::new(adapter)).unwrap();
    let mut diff_buffer = DiffBuffer::new(&gpu, BufferUsages::MAP_READ, 0);
    let mut sent = |bytes: &[u8]| {
        let before = gpu.uploaded.load(Relaxed);
        diff_buffer.set(&gpu, bytes);
        gpu.queue.submit([]);
        diff_buffer.buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        assert!(diff_buffer.buffer.get_mapped_range(..).unwrap()[..] == *bytes);
        diff_buffer.buffer.unmap();
        (gpu.uploaded.load(Relaxed) - before) as usize
    };
    let (first, mut second) = ([1; SIZE], [2; SIZE]);
    assert_eq!([sent(&first), sent(&first)], [SIZE, 0]);
    // Streaming keeps no copy, so all is sent once more.
    assert_eq!([sent(&second), sent(&second), sent(&second)], [SIZE, SIZE, 0]);
    second[4 * PAGE - 1] = 3;
    assert_eq!(sent(&second), PAGE);
}
