//! Has a level's light traced in the background, sends it to the GPU, and fades it in.

use std::sync::Arc;
use std::time::{Duration, Instant};

use wandwork_world::scene::{LightCache, Scene, TracedLight, Tracing};
use wgpu::BufferUsages;

use crate::gpu::{Gpu, array_view};
use crate::level::GpuLevel;

const FADE: Duration = Duration::from_secs(1);

enum Progress {
    Unwanted,
    Due,
    Tracing(Tracing),
    /// The pages go to the GPU one to a frame, so that no frame is held up for long.
    Uploading {
        light: Box<TracedLight>,
        textures: [wgpu::Texture; 2],
        sent: usize,
    },
    Shown {
        light: Box<TracedLight>,
        since: Instant,
    },
}

pub(crate) struct TracedPages {
    pub cache: Option<LightCache>,
    /// Whether a frame waits for the light, and shows it in full at once.
    pub waits: bool,
    /// A [`TracedVertex`](wandwork_world::scene::TracedVertex) for each vertex. It is replaced together with `views`.
    pub vertices: wgpu::Buffer,
    /// The steady pages and the changing pages.
    pub views: [wgpu::TextureView; 2],
    scene: Option<Arc<Scene>>,
    /// The scene's lights that script has been seen to change, in order.
    scripted: Vec<usize>,
    progress: Progress,
}

impl TracedPages {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            cache: None,
            waits: true,
            vertices: gpu.buffer(BufferUsages::STORAGE, 0),
            views: [(); 2].map(|()| array_view(&gpu.sampled([1; 3], 1))),
            scene: None,
            scripted: Vec::new(),
            progress: Progress::Unwanted,
        }
    }

    /// Keeps up with the level, once a frame. Tracing starts the first time that it `is_wanted`.
    pub(crate) fn follow(&mut self, gpu: &Gpu, level: Option<&GpuLevel>, is_wanted: bool) {
        let is_other = |scene: &Arc<Scene>| level.is_none_or(|level| !Arc::ptr_eq(scene, &level.scene));
        if self.scene.as_ref().is_some_and(is_other) {
            *self = Self { cache: self.cache.take(), waits: self.waits, ..Self::new(gpu) };
        }
        let Some(level) = level.filter(|_| is_wanted) else { return };
        let known = self.scripted.len();
        self.scripted.extend(level.lighting.scripted());
        self.scripted.sort_unstable();
        self.scripted.dedup();
        // A light that was traced as steady cannot be switched, so the lightmaps stand in until it has been traced again.
        if self.scene.is_none() || self.scripted.len() > known {
            self.scene = Some(level.scene.clone());
            self.progress = Progress::Due;
            // A level's first frame is its dearest, and should not have to share the processor.
            if !self.waits {
                return;
            }
        }
        if matches!(self.progress, Progress::Due) {
            let tracing =
                Tracing::start(level.scene.clone(), self.scripted.clone(), self.cache.clone(), !self.waits);
            self.progress = Progress::Tracing(tracing);
        }
        self.advance(gpu);
        while self.waits && self.is_under_way() {
            self.advance(gpu);
        }
    }

    fn advance(&mut self, gpu: &Gpu) {
        self.progress = match std::mem::replace(&mut self.progress, Progress::Unwanted) {
            Progress::Tracing(tracing) if !self.waits && !tracing.is_finished() => Progress::Tracing(tracing),
            Progress::Tracing(tracing) => tracing.finish().map_or(Progress::Unwanted, |light| {
                let textures = [light.steady(), light.changing()].map(|pages| {
                    let shape = pages
                        .iter()
                        .fold([1; 3], |[_, height, mips], page| [page.width, height.max(page.height), mips]);
                    gpu.sampled(shape, pages.len().max(1) as u32)
                });
                Progress::Uploading { light: Box::new(light), textures, sent: 0 }
            }),
            Progress::Uploading { mut light, textures, sent } => {
                let kinds = textures.iter().zip([light.steady(), light.changing()]);
                let next = kinds
                    .flat_map(|(texture, pages)| pages.iter().zip(0..).map(move |page| (texture, page)))
                    .nth(sent);
                if let Some((texture, (page, layer))) = next {
                    gpu.upload(texture, layer, std::slice::from_ref(page));
                    Progress::Uploading { light, textures, sent: sent + 1 }
                } else {
                    light.drop_pages();
                    self.vertices = gpu.buffer_of(BufferUsages::STORAGE, light.vertices());
                    self.views = textures.each_ref().map(array_view);
                    Progress::Shown { light, since: Instant::now() }
                }
            }
            settled => settled,
        };
    }

    pub(crate) fn is_under_way(&self) -> bool {
        matches!(self.progress, Progress::Due | Progress::Tracing(_) | Progress::Uploading { .. })
    }

    pub(super) fn light(&self) -> Option<&TracedLight> {
        if let Progress::Shown { light, .. } = &self.progress { Some(light) } else { None }
    }

    /// How far the traced light has faded in, from 0 to 1.
    pub(super) fn share(&self) -> f32 {
        match self.progress {
            Progress::Shown { .. } if self.waits => 1.0,
            Progress::Shown { since, .. } => since.elapsed().div_duration_f32(FADE).min(1.0),
            _ => 0.0,
        }
    }
}
