//! A scene on the GPU: what is uploaded once, and the little that changes from frame to frame.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Mat4, Vec2, Vec4};
use wandwork_world::scene::{
    Animator, DrawList, DrawState, Lighting, LightmapUpdates, Scene, TextureSet, ZoneLook,
};
use wandwork_world::stored::MAX_ZONES;
use wandwork_world::{ChangedZone, Frame, Placement};
use wgpu::{BindingResource, BufferUsages};

use crate::Look;
use crate::diff_buffer::DiffBuffer;
use crate::gpu::{Gpu, array_view};
use crate::pipelines::{ByLook, Pipelines};

/// Retail's auto pan moves a texture by this many texels a second, at a zone's speed of 1.
const PAN_RATE: f64 = 35.0;
/// Retail's auto pan wraps around after this many texels.
const PAN_PERIOD: f64 = 1024.0;

pub(crate) struct GpuLevel {
    pub scene: Arc<Scene>,
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub group: wgpu::BindGroup,
    pub lighting: Lighting,
    /// A bit for each zone that has `bFogZone`.
    pub fog_zones: u64,
    bindings: LevelBindings,
    /// For each texture set: its array, and its bind groups without and with filtering.
    textures: Vec<(wgpu::Texture, [ByLook<wgpu::BindGroup>; 2])>,
    /// The animators of the textures that have been seen, by set and layer.
    animators: HashMap<(u32, u32), Option<Animator>>,
    updates: LightmapUpdates,
    update_buffer: DiffBuffer,
    /// The movers' placements as they were last uploaded.
    movers: Vec<Option<Placement>>,
    /// The zones whose changes of ambient light were last uploaded.
    changed_zones: Vec<ChangedZone>,
}

/// The resources that every draw of the level's surfaces reads.
struct LevelBindings {
    pan_offsets: DiffBuffer,
    ambient_changes: DiffBuffer,
    materials: wgpu::Buffer,
    placements: DiffBuffer,
    lightmaps: wgpu::Texture,
    overlays: wgpu::Texture,
}

impl LevelBindings {
    fn bind(&self, gpu: &Gpu, pipelines: &Pipelines) -> wgpu::BindGroup {
        let [lightmaps, overlays] = [&self.lightmaps, &self.overlays].map(array_view);
        let resources = [
            self.pan_offsets.buffer.as_entire_binding(),
            self.materials.as_entire_binding(),
            self.placements.buffer.as_entire_binding(),
            BindingResource::TextureView(&lightmaps),
            BindingResource::Sampler(&pipelines.lightmap_sampler),
            BindingResource::TextureView(&overlays),
            self.ambient_changes.buffer.as_entire_binding(),
        ];
        gpu.bind(&pipelines.level_layout, &resources)
    }
}

impl GpuLevel {
    pub(crate) fn upload(gpu: &Gpu, pipelines: &Pipelines, scene: &Arc<Scene>) -> Self {
        let mut bindings = LevelBindings {
            pan_offsets: DiffBuffer::new(gpu, BufferUsages::STORAGE, size_of::<[Vec2; MAX_ZONES + 1]>()),
            ambient_changes: DiffBuffer::new(gpu, BufferUsages::UNIFORM, size_of::<[Vec4; MAX_ZONES]>()),
            materials: gpu.buffer_of(BufferUsages::STORAGE, scene.materials()),
            placements: DiffBuffer::new(gpu, BufferUsages::STORAGE, size_of::<Mat4>()),
            lightmaps: upload_lightmaps(gpu, scene),
            overlays: upload_textures(gpu, scene.overlays()),
        };
        bindings.placements.set(gpu, &[Mat4::IDENTITY]);
        let textures = scene.texture_sets().iter().map(|set| {
            let texture = upload_textures(gpu, set);
            let groups = [false, true].map(|smooth| pipelines.bind_texture(gpu, &texture, smooth));
            (texture, groups)
        });
        Self {
            scene: scene.clone(),
            vertices: gpu.buffer_of(BufferUsages::VERTEX, scene.vertices()),
            indices: gpu.buffer_of(BufferUsages::INDEX, scene.indices()),
            group: bindings.bind(gpu, pipelines),
            lighting: Lighting::new(scene),
            fog_zones: scene
                .zones()
                .iter()
                .zip(0..u64::BITS)
                .fold(0, |zones, (zone, number)| zones | u64::from(zone.has_fog) << number),
            animators: HashMap::new(),
            updates: LightmapUpdates::aligned_to(copy_alignment(gpu)),
            update_buffer: DiffBuffer::new(gpu, BufferUsages::COPY_SRC, 0),
            bindings,
            textures: textures.collect(),
            movers: Vec::new(),
            changed_zones: Vec::new(),
        }
    }

    pub(crate) fn update(&mut self, gpu: &Gpu, pipelines: &Pipelines, frame: &Frame) {
        self.lighting.update(&self.scene, frame);
        self.bindings.pan_offsets.set(gpu, &pan_offsets(&self.scene, frame));
        if self.changed_zones != frame.zones {
            self.changed_zones.clone_from(&frame.zones);
            let change =
                |zone: usize| self.lighting.ambient_beyond_lightmaps(&self.scene, zone as u8).extend(0.0);
            self.bindings.ambient_changes.set(gpu, &std::array::from_fn::<_, MAX_ZONES, _>(change));
        }
        if self.movers != frame.movers {
            self.movers.clone_from(&frame.movers);
            let movers = frame.movers.iter().map(|mover| mover.unwrap_or_default().to_world().into());
            let placements: Vec<Mat4> = std::iter::once(Mat4::IDENTITY).chain(movers).collect();
            if self.bindings.placements.set(gpu, &placements) {
                self.group = self.bindings.bind(gpu, pipelines);
            }
        }
    }

    /// Brings the textures and lightmaps that a view sees up to date.
    pub(crate) fn refresh(&mut self, gpu: &Gpu, frame: &Frame, list: &DrawList) {
        self.lighting.relight(&self.scene, list, &mut self.updates);
        for &(set, layer) in &list.animated_textures {
            let new = || self.scene.texture_sets()[set as usize].layers[layer as usize].animator();
            let animator = self.animators.entry((set, layer)).or_insert_with(new);
            if let Some(mips) = animator.as_mut().and_then(|animator| animator.advance(frame)) {
                gpu.upload(&self.textures[set as usize].0, layer, &mips);
            }
        }
    }

    /// Uploads the lightmaps that all the views have relit in one buffer, and copies them into the atlas.
    pub(crate) fn upload_relit_lightmaps(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        if self.updates.updates().is_empty() {
            return;
        }
        self.update_buffer.set(gpu, self.updates.pixels());
        for update in self.updates.updates() {
            let ([x, y], [width, height]) = (update.corner, update.size);
            let layout = wgpu::TexelCopyBufferLayout {
                offset: 4 * update.start as u64,
                bytes_per_row: Some(4 * LightmapUpdates::WIDTH as u32),
                rows_per_image: None,
            };
            encoder.copy_buffer_to_texture(
                wgpu::TexelCopyBufferInfo { buffer: &self.update_buffer.buffer, layout },
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x, y, z: update.page },
                    ..self.bindings.lightmaps.as_image_copy()
                },
                wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            );
        }
        self.updates.clear();
    }

    pub(crate) fn textures(&self, state: DrawState, look: Look) -> &wgpu::BindGroup {
        &self.textures[state.texture_set as usize].1[usize::from(state.smooth)][look as usize]
    }
}

/// The multiple of pixels at which a copy from a buffer should start. On Direct3D 12, wgpu may allocate another buffer
/// for each copy that does not start at a multiple of 512 bytes. Elsewhere the gaps would only lengthen the upload.
fn copy_alignment(gpu: &Gpu) -> usize {
    if gpu.adapter.get_info().backend == wgpu::Backend::Dx12 { 512 / 4 } else { 1 }
}

/// Each zone's auto pan and then the small wavy offset, in texels.
fn pan_offsets(scene: &Scene, frame: &Frame) -> [Vec2; MAX_ZONES + 1] {
    let time = f64::from(frame.time);
    let pan = |speed: f32| {
        ((PAN_RATE * time * f64::from(speed) * 256.0).round() / 256.0).rem_euclid(PAN_PERIOD) as f32
    };
    let mut pan_offsets = [Vec2::from(ZoneLook::default().pan_speed.map(pan)); MAX_ZONES + 1];
    let built = scene.zones().iter().map(|zone| zone.pan_speed).enumerate();
    let changed = frame.zones.iter().map(|changed| (changed.zone.into(), changed.pan_speed));
    for (zone, speed) in built.chain(changed).filter(|&(zone, _)| zone < MAX_ZONES) {
        pan_offsets[zone] = speed.map(pan).into();
    }
    let ((sin, cos), (fast_sin, fast_cos)) = (time.sin_cos(), (2.3 * time).sin_cos());
    pan_offsets[MAX_ZONES] = glam::dvec2(8.0 * sin + 4.0 * fast_cos, 8.0 * cos + 4.0 * fast_sin).as_vec2();
    pan_offsets
}

fn upload_lightmaps(gpu: &Gpu, scene: &Scene) -> wgpu::Texture {
    let pages = scene.lightmaps();
    let shape = pages.iter().fold([1; 3], |[width, height, levels], page| {
        [width.max(page.width), height.max(page.height), levels]
    });
    let texture = gpu.sampled(shape, pages.len().max(1) as u32);
    for (page, layer) in pages.iter().zip(0..) {
        gpu.upload(&texture, layer, std::slice::from_ref(page));
    }
    texture
}

/// Uploads a texture set. Animated layers are left out until they are seen.
fn upload_textures(gpu: &Gpu, set: &TextureSet) -> wgpu::Texture {
    let texture = gpu.sampled([set.width, set.height, set.levels], set.layers.len() as u32);
    for (layer, index) in set.layers.iter().zip(0..).filter(|(layer, _)| layer.animator().is_none()) {
        gpu.upload(&texture, index, &layer.decode());
    }
    // Submitting frees the staging copies, which would otherwise pile up until the first frame.
    gpu.queue.submit([]);
    texture
}
