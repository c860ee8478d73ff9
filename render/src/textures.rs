//! The textures of actors and of the canvas. Each is uploaded when it is first seen, and kept while it lives.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use wandwork_world::Frame;
use wandwork_world::scene::{Alpha, Animator, Blend, Texture};
use wandwork_world::stored::PolyFlags;

use crate::Look;
use crate::gpu::Gpu;
use crate::pipelines::{ByLook, Pipelines};

/// A texture's address, its source of alpha, and whether it is filtered. The address stays unique because the cache
/// keeps a `Weak`.
type Key = (usize, Alpha, bool);

#[derive(Default)]
pub(crate) struct TextureCache {
    entries: Vec<CachedTexture>,
    numbers: FxHashMap<Key, usize>,
    has_grown: bool,
    frame: u64,
}

struct CachedTexture {
    key: Key,
    source: Weak<Texture>,
    texture: wgpu::Texture,
    groups: ByLook<wgpu::BindGroup>,
    animator: Option<Animator>,
    last_frame: u64,
}

impl TextureCache {
    /// Starts a frame. Dead textures may be dropped, so numbers from earlier frames are no longer valid.
    pub(crate) fn begin(&mut self) {
        self.frame += 1;
        if std::mem::take(&mut self.has_grown) {
            self.entries.retain(|entry| entry.source.strong_count() > 0);
            self.numbers = self.entries.iter().map(|entry| entry.key).zip(0..).collect();
        }
    }

    /// Returns the number of a texture as faces with these flags use it. A new texture is uploaded, and an animated
    /// one is advanced.
    pub(crate) fn number(
        &mut self,
        gpu: &Gpu,
        pipelines: &Pipelines,
        frame: &Frame,
        source: &Arc<Texture>,
        flags: PolyFlags,
    ) -> usize {
        let alpha = match Blend::of(flags) {
            Blend::Translucent => Alpha::None,
            Blend::Premultiplied if source.has_palette_alpha() => Alpha::Palette,
            _ if flags.contains(PolyFlags::MASKED) => Alpha::Masked,
            _ => Alpha::None,
        };
        let smooth = !flags.contains(PolyFlags::NO_SMOOTH);
        let key = (Arc::as_ptr(source).addr(), alpha, smooth);
        let number = *self.numbers.entry(key).or_insert_with(|| {
            let layer = source.layer(alpha);
            let (texture, animator) = (gpu.sampled(layer.shape(), 1), layer.animator());
            if animator.is_none() {
                gpu.upload(&texture, 0, &layer.decode());
            }
            let groups = pipelines.bind_texture(gpu, &texture, smooth);
            self.entries.push(CachedTexture {
                key,
                source: Arc::downgrade(source),
                texture,
                groups,
                animator,
                last_frame: 0,
            });
            self.has_grown = true;
            self.entries.len() - 1
        });
        let CachedTexture { texture, animator, last_frame, .. } = &mut self.entries[number];
        if let Some(animator) = animator
            && std::mem::replace(last_frame, self.frame) != self.frame
            && let Some(mips) = animator.advance(frame)
        {
            gpu.upload(texture, 0, &mips);
        }
        number
    }

    pub(crate) fn group(&self, number: usize, look: Look) -> &wgpu::BindGroup {
        &self.entries[number].groups[look as usize]
    }
}
