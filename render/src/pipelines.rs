//! The pipelines, and the layouts and samplers that their shaders expect.

use wandwork_world::scene::{Blend, Vertex};
use wgpu::{BindingType, BlendFactor, BufferBindingType};

use crate::actors::ActorPipelines;
use crate::gpu::{COLOUR, DEPTH, Gpu, array_view};

/// In the order of [`Blend`]'s variants.
pub(crate) const BLENDS: [Blend; 6] =
    [Blend::Opaque, Blend::Masked, Blend::Translucent, Blend::Modulated, Blend::Premultiplied, Blend::Alpha];

/// Lets a masked or blended polygon win over an opaque one in its plane, as the less-or-equal test intends.
const COPLANAR_BIAS: wgpu::DepthBiasState =
    wgpu::DepthBiasState { constant: 16, slope_scale: 0.125, clamp: 0.0 };

pub(crate) struct Pipelines {
    /// One uniform buffer.
    pub uniform_layout: wgpu::BindGroupLayout,
    pub level_layout: wgpu::BindGroupLayout,
    pub actors: ActorPipelines,
    pub backdrop: wgpu::RenderPipeline,
    pub display: wgpu::RenderPipeline,
    pub smooth: wgpu::Sampler,
    blocky: wgpu::Sampler,
    texture_layout: wgpu::BindGroupLayout,
    surfaces: [wgpu::RenderPipeline; BLENDS.len()],
}

impl Pipelines {
    /// `output` is the format of what the last pass draws to.
    pub(crate) fn new(gpu: &Gpu, output: wgpu::TextureFormat) -> Self {
        let device = &gpu.device;
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let storage = buffer(BufferBindingType::Storage { read_only: true });
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let texture = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        let uniform_layout = group_layout(device, &[buffer(BufferBindingType::Uniform)]);
        let level_layout = group_layout(device, &[storage, storage, storage, texture, sampler]);
        let texture_layout = group_layout(device, &[texture, sampler]);

        let shader = device.create_shader_module(wgpu::include_wgsl!("surface.wgsl"));
        let layout =
            pipeline_layout(device, &[Some(&uniform_layout), Some(&level_layout), Some(&texture_layout)]);
        let vertices = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x2, 2 => Float32x2, 3 => Uint32, 4 => Uint16x2],
        };
        let recipe = Recipe {
            module: &shader,
            layout: &layout,
            vertex: "vertex",
            buffers: &[Some(vertices)],
            culls: true,
        };
        let surface = |blend, entry| recipe.pipeline(device, blend, entry);
        let display_layout = pipeline_layout(device, &[Some(&uniform_layout), Some(&texture_layout)]);
        Self {
            surfaces: BLENDS
                .map(|blend| surface(blend, if blend == Blend::Opaque { "opaque" } else { "masked" })),
            actors: ActorPipelines::new(device, &uniform_layout, &texture_layout),
            backdrop: surface(Blend::Opaque, "backdrop"),
            display: display_pipeline(device, &display_layout, output),
            smooth: repeating_sampler(device, wgpu::FilterMode::Linear),
            blocky: repeating_sampler(device, wgpu::FilterMode::Nearest),
            uniform_layout,
            level_layout,
            texture_layout,
        }
    }

    pub(crate) fn surface(&self, blend: Blend) -> &wgpu::RenderPipeline {
        &self.surfaces[blend as usize]
    }

    pub(crate) fn bind_texture(&self, gpu: &Gpu, texture: &wgpu::Texture, smooth: bool) -> wgpu::BindGroup {
        let (view, sampler) = (array_view(texture), if smooth { &self.smooth } else { &self.blocky });
        let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(sampler)];
        gpu.bind(&self.texture_layout, &resources)
    }
}

pub(crate) fn group_layout(device: &wgpu::Device, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

pub(crate) fn pipeline_layout(
    device: &wgpu::Device,
    bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
) -> wgpu::PipelineLayout {
    device
        .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() })
}

/// It takes the nearest mip, as retail does with its shipped settings.
fn repeating_sampler(device: &wgpu::Device, filter: wgpu::FilterMode) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        mag_filter: filter,
        min_filter: filter,
        ..Default::default()
    })
}

fn blend_state(blend: Blend) -> Option<wgpu::BlendState> {
    let (src_factor, dst_factor) = match blend {
        Blend::Opaque | Blend::Masked => return None,
        Blend::Translucent => (BlendFactor::One, BlendFactor::OneMinusSrc),
        Blend::Modulated => (BlendFactor::Dst, BlendFactor::Src),
        Blend::Premultiplied => (BlendFactor::One, BlendFactor::OneMinusSrcAlpha),
        Blend::Alpha => (BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha),
    };
    let color = wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    Some(wgpu::BlendState { color, alpha: wgpu::BlendComponent::REPLACE })
}

/// What the pipelines of one kind of geometry share.
#[derive(Clone, Copy)]
pub(crate) struct Recipe<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub layout: &'a wgpu::PipelineLayout,
    pub vertex: &'a str,
    pub buffers: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    pub culls: bool,
}

impl Recipe<'_> {
    pub(crate) fn pipeline(
        self,
        device: &wgpu::Device,
        blend: Blend,
        fragment: &str,
    ) -> wgpu::RenderPipeline {
        let Self { module, layout, vertex, buffers, culls } = self;
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers,
            },
            primitive: wgpu::PrimitiveState {
                front_face: wgpu::FrontFace::Cw,
                cull_mode: culls.then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(blend.is_solid()),
                // Depth runs from 1 at the near plane to 0 at infinity, where floats are finest.
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: if blend == Blend::Opaque { Default::default() } else { COPLANAR_BIAS },
            }),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend: blend_state(blend), ..COLOUR.into() })],
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn display_pipeline(
    device: &wgpu::Device,
    layout: &wgpu::PipelineLayout,
    output: wgpu::TextureFormat,
) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("display.wgsl"));
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("display"),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: None,
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(output.into())],
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
