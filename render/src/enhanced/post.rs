//! Takes the world's picture to the screen: bloom, shafts of light, smoothed edges and tone mapping.

use bytemuck::{Pod, Zeroable};
use wgpu::{BindingResource, BindingType, BufferUsages, TextureUsages};

use super::shafts::Shafts;
use crate::Look;
use crate::diff_buffer::DiffBuffer;
use crate::gpu::{COLOUR, DEPTH, Gpu, HDR_COLOUR};
use crate::measure::{GpuPass, PassQueries};
use crate::pipelines::{Pipelines, group_layout, pipeline_layout};
use crate::renderer::RenderContext;
use crate::shaders::Shader;
use crate::target::{RenderTargets, cleared};
use crate::view::{MAIN_VIEW, Views};

pub(crate) const MOST_BLOOM_LEVELS: usize = 9;
/// The picture is halved until it is about this many pixels high, so that bloom spreads as far at any resolution.
const SMALLEST_HEIGHT: u32 = 16;
const BLOOM_GAIN: f32 = 0.35;
const SHAFT_GAIN: f32 = 0.6;

/// The uniform buffer, laid out as `post.wgsl` declares it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniform {
    bloom_gain: f32,
    shaft_gain: f32,
    smooths_edges: u32,
    maps_tones: u32,
}

/// A picture as an attachment to draw to, and as a texture to read.
type Picture = (wgpu::TextureView, wgpu::BindGroup);

/// The pictures that go with one picture of the world.
struct Pictures {
    world: Picture,
    /// Each is half the size of the last.
    bloom: Vec<Picture>,
    shafts: Picture,
}

pub(crate) struct Post {
    uniform: DiffBuffer,
    shafts: DiffBuffer,
    has_shafts: bool,
    uniform_group: wgpu::BindGroup,
    picture_layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    highlight_pipeline: wgpu::RenderPipeline,
    halving_pipeline: wgpu::RenderPipeline,
    adding_pipeline: wgpu::RenderPipeline,
    shaft_pipeline: wgpu::RenderPipeline,
    picture_pipeline: wgpu::RenderPipeline,
    pictures: Option<Pictures>,
}

impl Post {
    pub(super) fn new(gpu: &Gpu, pipelines: &Pipelines) -> Self {
        let device = &gpu.device;
        let buffer = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let uniform_layout = group_layout(device, &[buffer; 2]);
        let picture_layout =
            group_layout(device, &[texture, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)]);
        let groups = [&uniform_layout, &picture_layout, &picture_layout, &picture_layout].map(Some);
        let module = &Shader::Post.compile(device);
        let pipeline = |entry: &str, blend| {
            let is_on_screen = entry == "picture";
            let (format, samples) = if is_on_screen {
                (COLOUR, pipelines.samples[Look::Original as usize])
            } else {
                (HDR_COLOUR, 1)
            };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(entry),
                layout: Some(&pipeline_layout(device, if is_on_screen { &groups } else { &groups[..2] })),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: Default::default(),
                // The screen's pass has a depth buffer, for the canvas's meshes.
                depth_stencil: is_on_screen.then(|| wgpu::DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled: Some(false),
                    depth_compare: Some(wgpu::CompareFunction::Always),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(entry),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
                }),
                multisample: wgpu::MultisampleState { count: samples, ..Default::default() },
                multiview_mask: None,
                cache: None,
            })
        };
        let sum =
            wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
        let [uniform, shafts] = [size_of::<Uniform>(), size_of::<Shafts>()]
            .map(|size| DiffBuffer::new(gpu, BufferUsages::UNIFORM, size));
        let linear = wgpu::FilterMode::Linear;
        Self {
            uniform_group: gpu.bind(
                &uniform_layout,
                &[uniform.buffer.as_entire_binding(), shafts.buffer.as_entire_binding()],
            ),
            uniform,
            shafts,
            has_shafts: false,
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: linear,
                min_filter: linear,
                ..Default::default()
            }),
            highlight_pipeline: pipeline("highlights", None),
            halving_pipeline: pipeline("resample", None),
            adding_pipeline: pipeline("resample", Some(wgpu::BlendState { color: sum, alpha: sum })),
            shaft_pipeline: pipeline("shafts_of_light", None),
            picture_pipeline: pipeline("picture", None),
            picture_layout,
            pictures: None,
        }
    }

    pub(super) fn prepare(&mut self, context: &RenderContext, views: &Views, world: &RenderTargets) {
        let gpu = &context.gpu;
        let picture = |view: wgpu::TextureView| {
            let group = gpu.bind(
                &self.picture_layout,
                &[BindingResource::TextureView(&view), BindingResource::Sampler(&self.sampler)],
            );
            (view, group)
        };
        let halved = |times: u32| {
            let [width, height] = world.size.map(|side| (side >> times).max(1));
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            picture(gpu.texture(HDR_COLOUR, usage, [width, height, 1], 1).create_view(&Default::default()))
        };
        let levels = (world.size[1] / SMALLEST_HEIGHT).max(2).ilog2().min(MOST_BLOOM_LEVELS as u32);
        self.pictures.take_if(|pictures| pictures.world.0 != *world.picture_view(MAIN_VIEW));
        self.pictures.get_or_insert_with(|| Pictures {
            world: picture(world.picture_view(MAIN_VIEW).clone()),
            bloom: (1..=levels).map(halved).collect(),
            shafts: halved(1),
        });
        let shafts = views.main().and_then(|(view, list, _)| Shafts::new(context, view, list));
        self.has_shafts = shafts.is_some();
        self.shafts.set(gpu, shafts.as_slice());
        let uniform = Uniform {
            bloom_gain: BLOOM_GAIN / levels as f32,
            shaft_gain: if self.has_shafts { SHAFT_GAIN } else { 0.0 },
            smooths_edges: (context.pipelines.samples[Look::Enhanced as usize] == 1).into(),
            // With no world there is only the canvas, which stays as it was drawn.
            maps_tones: views.main().is_some().into(),
        };
        self.uniform.set(gpu, &[uniform]);
    }

    /// Records the passes of bloom and of shafts. Call it after the main view's.
    pub(crate) fn draw_effects(&self, encoder: &mut wgpu::CommandEncoder, context: &RenderContext) {
        let Some(Pictures { world, bloom, shafts }) = &self.pictures else { return };
        let mut draw = |pipeline, from: &Picture, to: &Picture| {
            let (mut attachment, queries) = (cleared(&to.0), context.meter.queries(GpuPass::Effects));
            if pipeline == &self.adding_pipeline {
                attachment.ops.load = wgpu::LoadOp::Load;
            }
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(attachment)],
                timestamp_writes: queries.as_ref().map(PassQueries::render),
                ..Default::default()
            });
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.uniform_group, &[]);
            pass.set_bind_group(1, &from.1, &[]);
            pass.draw(0..3, 0..1);
        };
        draw(&self.highlight_pipeline, world, &bloom[0]);
        bloom.windows(2).for_each(|pair| draw(&self.halving_pipeline, &pair[0], &pair[1]));
        bloom.windows(2).rev().for_each(|pair| draw(&self.adding_pipeline, &pair[1], &pair[0]));
        if self.has_shafts {
            draw(&self.shaft_pipeline, world, shafts);
        }
    }

    /// Draws the finished world, first in the screen's pass.
    pub(crate) fn draw_picture(&self, pass: &mut wgpu::RenderPass) {
        let Some(Pictures { world, bloom, shafts }) = &self.pictures else { return };
        pass.set_pipeline(&self.picture_pipeline);
        for (group, index) in [&self.uniform_group, &world.1, &bloom[0].1, &shafts.1].into_iter().zip(0..) {
            pass.set_bind_group(index, group, &[]);
        }
        pass.draw(0..3, 0..1);
    }
}
