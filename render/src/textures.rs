//! The textures of actors and of the canvas. Each is uploaded when it is first seen, and kept while it lives.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use wandwork_world::scene::{Blend, Texture};
use wandwork_world::stored::PolyFlags;

use crate::gpu::{COLOUR, Gpu};
use crate::level::SAMPLED;
use crate::pipelines::Pipelines;

/// An address, which stays unique because its `Weak` is kept; whether it is masked; and whether it is smooth.
type Key = (usize, bool, bool);

#[derive(Default)]
pub(crate) struct Textures {
    entries: Vec<Entry>,
    numbers: HashMap<Key, usize>,
    has_grown: bool,
}

struct Entry {
    key: Key,
    source: Weak<Texture>,
    group: wgpu::BindGroup,
}

impl Textures {
    /// Starts a frame, after which earlier numbers mean nothing.
    pub(crate) fn begin(&mut self) {
        if std::mem::take(&mut self.has_grown) {
            self.entries.retain(|entry| entry.source.strong_count() > 0);
            self.numbers = self.entries.iter().map(|entry| entry.key).zip(0..).collect();
        }
    }

    /// The number of a texture, as faces with these flags use it.
    pub(crate) fn number(
        &mut self,
        gpu: &Gpu,
        pipelines: &Pipelines,
        texture: &Arc<Texture>,
        flags: PolyFlags,
    ) -> usize {
        let masked = flags.contains(PolyFlags::MASKED) && Blend::of(flags) != Blend::Translucent;
        let smooth = !flags.contains(PolyFlags::NO_SMOOTH);
        let key = (Arc::as_ptr(texture).addr(), masked, smooth);
        *self.numbers.entry(key).or_insert_with(|| {
            let mips = texture.decode(masked);
            let uploaded =
                gpu.texture(COLOUR, SAMPLED, [mips[0].width, mips[0].height, 1], mips.len() as u32);
            mips.iter().zip(0..).for_each(|(mip, level)| gpu.upload(&uploaded, 0, level, mip));
            let group = pipelines.bind_texture(gpu, &uploaded, smooth);
            self.entries.push(Entry { key, source: Arc::downgrade(texture), group });
            self.has_grown = true;
            self.entries.len() - 1
        })
    }

    pub(crate) fn group(&self, number: usize) -> &wgpu::BindGroup {
        &self.entries[number].group
    }
}
