//! A scene on the GPU: what is uploaded once, and the little that changes from frame to frame.

use std::sync::Arc;

use glam::{Mat4, Vec2};
use wandwork_world::scene::{DrawState, Scene, TextureSet};
use wandwork_world::stored::MAX_ZONES;
use wandwork_world::{Frame, Placement};
use wgpu::{BindingResource, BufferUsages, TextureUsages};

use crate::gpu::{COLOUR, Gpu, Mirrored, array_view};
use crate::pipelines::Pipelines;

/// Texels a second, at a zone's speed of 1.
const PAN_RATE: f64 = 35.0;
/// Pans start again after this many texels.
const PAN_PERIOD: f64 = 1024.0;
pub(crate) const SAMPLED: TextureUsages = TextureUsages::TEXTURE_BINDING.union(TextureUsages::COPY_DST);

pub(crate) struct Level {
    pub scene: Arc<Scene>,
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub group: wgpu::BindGroup,
    shared: Shared,
    /// For each set: unfiltered, then filtered.
    textures: Vec<[wgpu::BindGroup; 2]>,
    /// What the placements were made from.
    movers: Vec<Option<Placement>>,
}

/// What every draw reads.
struct Shared {
    motion: Mirrored,
    materials: wgpu::Buffer,
    placements: Mirrored,
    lightmaps: wgpu::TextureView,
}

impl Shared {
    fn bind(&self, gpu: &Gpu, pipelines: &Pipelines) -> wgpu::BindGroup {
        let resources = [
            self.motion.buffer.as_entire_binding(),
            self.materials.as_entire_binding(),
            self.placements.buffer.as_entire_binding(),
            BindingResource::TextureView(&self.lightmaps),
            BindingResource::Sampler(&pipelines.lightmap_sampler),
        ];
        gpu.bind(&pipelines.level_layout, &resources)
    }
}

impl Level {
    pub(crate) fn upload(gpu: &Gpu, pipelines: &Pipelines, scene: &Arc<Scene>) -> Self {
        let mut shared = Shared {
            motion: Mirrored::new(gpu, BufferUsages::STORAGE, size_of::<[Vec2; MAX_ZONES + 1]>()),
            materials: gpu.buffer_of(BufferUsages::STORAGE, scene.materials()),
            placements: Mirrored::new(gpu, BufferUsages::STORAGE, size_of::<Mat4>()),
            lightmaps: array_view(&upload_lightmaps(gpu, scene)),
        };
        shared.placements.set(gpu, &[Mat4::IDENTITY]);
        let textures = scene.texture_sets().iter().map(|set| {
            let texture = upload_textures(gpu, set);
            [false, true].map(|smooth| pipelines.bind_texture(gpu, &texture, smooth))
        });
        Self {
            scene: scene.clone(),
            vertices: gpu.buffer_of(BufferUsages::VERTEX, scene.vertices()),
            indices: gpu.buffer_of(BufferUsages::INDEX, scene.indices()),
            group: shared.bind(gpu, pipelines),
            shared,
            textures: textures.collect(),
            movers: Vec::new(),
        }
    }

    pub(crate) fn update(&mut self, gpu: &Gpu, pipelines: &Pipelines, frame: &Frame) {
        self.shared.motion.set(gpu, &motion(&self.scene, frame.time.into()));
        if self.movers != frame.movers {
            self.movers.clone_from(&frame.movers);
            let movers = frame.movers.iter().map(|mover| mover.unwrap_or_default().to_world().into());
            let placements: Vec<Mat4> = std::iter::once(Mat4::IDENTITY).chain(movers).collect();
            if self.shared.placements.set(gpu, &placements) {
                self.group = self.shared.bind(gpu, pipelines);
            }
        }
    }

    pub(crate) fn textures(&self, state: DrawState) -> &wgpu::BindGroup {
        &self.textures[state.texture_set as usize][usize::from(state.smooth)]
    }
}

/// Each zone's auto pan and then the small wavy offset, in texels.
fn motion(scene: &Scene, time: f64) -> [Vec2; MAX_ZONES + 1] {
    let pan = |speed: f32| {
        ((PAN_RATE * time * f64::from(speed) * 256.0).round() / 256.0).rem_euclid(PAN_PERIOD) as f32
    };
    let mut motion = std::array::from_fn(|zone| {
        Vec2::from_array(scene.zones().get(zone).copied().unwrap_or_default().pan_speed.map(pan))
    });
    let ((sin, cos), (fast_sin, fast_cos)) = (time.sin_cos(), (2.3 * time).sin_cos());
    motion[MAX_ZONES] = glam::dvec2(8.0 * sin + 4.0 * fast_cos, 8.0 * cos + 4.0 * fast_sin).as_vec2();
    motion
}

fn upload_lightmaps(gpu: &Gpu, scene: &Scene) -> wgpu::Texture {
    let pages = scene.lightmaps();
    let size = pages.iter().fold([1; 3], |[width, height, _], page| {
        [width.max(page.width), height.max(page.height), pages.len() as u32]
    });
    let texture = gpu.texture(COLOUR, SAMPLED, size, 1);
    pages.iter().zip(0..).for_each(|(page, layer)| gpu.upload(&texture, layer, 0, page));
    texture
}

fn upload_textures(gpu: &Gpu, set: &TextureSet) -> wgpu::Texture {
    let texture = gpu.texture(COLOUR, SAMPLED, [set.width, set.height, set.layers.len() as u32], set.levels);
    for (layer, index) in set.layers.iter().zip(0..) {
        layer.decode().iter().zip(0..).for_each(|(mip, level)| gpu.upload(&texture, index, level, mip));
    }
    // Frees the staging copies, which would otherwise pile up until the first frame.
    gpu.queue.submit([]);
    texture
}
