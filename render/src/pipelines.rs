//! The pipelines, and the layouts and samplers that their shaders expect. A game uses few of the combinations,
//! so each is made when it is first needed.

use std::sync::OnceLock;

use wandwork_world::Particle;
use wandwork_world::mesh::Corner;
use wandwork_world::scene::{Blend, DecalVertex, Vertex};
use wgpu::{BindingType, BlendFactor, BufferBindingType, VertexAttribute, VertexStepMode, vertex_attr_array};

use crate::Settings;
use crate::actors::SectionInstance;
use crate::canvas::Quad;
use crate::gpu::{COLOUR, DEPTH, Gpu, array_view};
use crate::shaders::Shader;

const BLENDS: usize = Blend::Alpha as usize + 1;

/// This bias lets a masked or blended polygon win the depth test against an opaque one in the same plane.
const COPLANAR_BIAS: wgpu::DepthBiasState =
    wgpu::DepthBiasState { constant: 16, slope_scale: 0.125, clamp: 0.0 };

/// What a pipeline draws.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PipelineKind {
    Surface,
    /// A surface that shows another view's picture.
    Opening,
    FlippedOpening,
    Mesh,
    TwoSidedMesh,
    Quad,
    Decal,
    Tile,
    /// A rectangle of one colour.
    Plain,
    ClearDepth,
}

/// A shader, and the layout that its entry points use.
type Program = (wgpu::ShaderModule, wgpu::PipelineLayout);

pub(crate) struct Pipelines {
    /// The format of what the last pass draws to.
    pub output: wgpu::TextureFormat,
    pub samples: u32,
    /// The layout of a bind group that holds one uniform buffer.
    pub uniform_layout: wgpu::BindGroupLayout,
    pub level_layout: wgpu::BindGroupLayout,
    pub mesh_layout: wgpu::BindGroupLayout,
    pub display: wgpu::RenderPipeline,
    pub lightmap_sampler: wgpu::Sampler,
    /// The samplers without and with filtering.
    samplers: [wgpu::Sampler; 2],
    texture_layout: wgpu::BindGroupLayout,
    surfaces: Program,
    meshes: Program,
    quads: Program,
    canvas: Program,
    pose: OnceLock<wgpu::ComputePipeline>,
    made: [[OnceLock<wgpu::RenderPipeline>; BLENDS]; PipelineKind::ClearDepth as usize + 1],
}

impl Pipelines {
    pub(crate) fn new(gpu: &Gpu, output: wgpu::TextureFormat, settings: &Settings) -> Self {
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
        let level_layout = group_layout(device, &[storage, storage, storage, texture, sampler, texture]);
        let mesh_layout = group_layout(device, &[storage; 3]);
        let texture_layout = group_layout(device, &[texture, sampler]);

        let layout = |view, own| pipeline_layout(device, &[view, own, Some(&texture_layout)]);
        let view = Some(&uniform_layout);
        let actors = Shader::Actors.compile(device);
        let display_layout = pipeline_layout(device, &[view, Some(&texture_layout)]);
        Self {
            output,
            samples: settings.samples(),
            surfaces: (Shader::Surfaces.compile(device), layout(view, Some(&level_layout))),
            meshes: (actors.clone(), layout(view, Some(&mesh_layout))),
            quads: (actors, layout(view, None)),
            canvas: (Shader::Canvas.compile(device), layout(None, None)),
            display: display_pipeline(device, &display_layout, output),
            lightmap_sampler: repeating_sampler(device, wgpu::FilterMode::Linear, 1),
            samplers: [
                repeating_sampler(device, wgpu::FilterMode::Nearest, 1),
                repeating_sampler(device, wgpu::FilterMode::Linear, settings.anisotropy),
            ],
            uniform_layout,
            level_layout,
            mesh_layout,
            texture_layout,
            pose: OnceLock::new(),
            made: Default::default(),
        }
    }

    pub(crate) fn bind_texture(&self, gpu: &Gpu, texture: &wgpu::Texture, smooth: bool) -> wgpu::BindGroup {
        let (view, sampler) = (array_view(texture), &self.samplers[usize::from(smooth)]);
        let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(sampler)];
        gpu.bind(&self.texture_layout, &resources)
    }

    pub(crate) fn pose(&self, gpu: &Gpu) -> &wgpu::ComputePipeline {
        self.pose.get_or_init(|| {
            gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some("pose"),
                layout: None,
                module: &Shader::Pose.compile(&gpu.device),
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            })
        })
    }

    pub(crate) fn get(&self, gpu: &Gpu, kind: PipelineKind, blend: Blend) -> &wgpu::RenderPipeline {
        self.made[kind as usize][blend as usize].get_or_init(|| self.make(&gpu.device, kind, blend))
    }

    fn make(&self, device: &wgpu::Device, kind: PipelineKind, blend: Blend) -> wgpu::RenderPipeline {
        let textured = if blend == Blend::Opaque { "opaque" } else { "masked" };
        let ((module, layout), vertex, fragment) = match kind {
            PipelineKind::Surface => (&self.surfaces, "vertex", textured),
            PipelineKind::Opening => (&self.surfaces, "vertex", "opening"),
            PipelineKind::FlippedOpening => (&self.surfaces, "vertex", "flipped_opening"),
            PipelineKind::Mesh | PipelineKind::TwoSidedMesh => (&self.meshes, "mesh", textured),
            PipelineKind::Quad => (&self.quads, "quad", textured),
            PipelineKind::Decal => (&self.quads, "decal", textured),
            PipelineKind::Tile => (&self.canvas, "vertex", "tile"),
            PipelineKind::Plain | PipelineKind::ClearDepth => (&self.canvas, "vertex", "plain"),
        };
        let is_flat = matches!(kind, PipelineKind::Tile | PipelineKind::Plain | PipelineKind::ClearDepth);
        let culls = matches!(
            kind,
            PipelineKind::Surface | PipelineKind::Opening | PipelineKind::FlippedOpening | PipelineKind::Mesh
        );
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: &buffers(kind),
            },
            primitive: wgpu::PrimitiveState {
                front_face: wgpu::FrontFace::Cw,
                cull_mode: culls.then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(if is_flat {
                    kind == PipelineKind::ClearDepth
                } else {
                    blend.is_solid()
                }),
                // Depth runs from 1 at the near plane to 0 at infinity, where floats are finest.
                depth_compare: Some(if is_flat {
                    wgpu::CompareFunction::Always
                } else {
                    wgpu::CompareFunction::GreaterEqual
                }),
                stencil: Default::default(),
                bias: if is_flat || blend == Blend::Opaque { Default::default() } else { COPLANAR_BIAS },
            }),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend: blend_state(blend), ..COLOUR.into() })],
            }),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

fn buffers(kind: PipelineKind) -> Vec<Option<wgpu::VertexBufferLayout<'static>>> {
    use VertexStepMode::{Instance, Vertex as Each};
    const SURFACE: &[VertexAttribute] = &vertex_attr_array![0 => Float32x3, 1 => Float32x2, 2 => Float32x2, 3 => Uint32, 4 => Uint16x2, 5 => Sint16x2];
    const CORNER: &[VertexAttribute] = &vertex_attr_array![0 => Uint32, 1 => Float32x2];
    const SECTION_INSTANCE: &[VertexAttribute] = &vertex_attr_array![2 => Uint32, 3 => Uint32, 4 => Float32];
    const DECAL: &[VertexAttribute] = &vertex_attr_array![0 => Float32x3, 1 => Float32x2, 2 => Float32];
    const PARTICLE: &[VertexAttribute] = &vertex_attr_array![0 => Uint32, 1 => Float32x3, 2 => Float32x3, 3 => Float32x2, 4 => Float32, 5 => Float32x4];
    const TILE: &[VertexAttribute] =
        &vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Uint32];
    let list = |size: usize, step_mode, attributes| {
        Some(wgpu::VertexBufferLayout { array_stride: size as u64, step_mode, attributes })
    };
    match kind {
        PipelineKind::Surface | PipelineKind::Opening | PipelineKind::FlippedOpening => {
            vec![list(size_of::<Vertex>(), Each, SURFACE)]
        }
        PipelineKind::Mesh | PipelineKind::TwoSidedMesh => {
            vec![
                list(size_of::<Corner>(), Each, CORNER),
                list(size_of::<SectionInstance>(), Instance, SECTION_INSTANCE),
            ]
        }
        PipelineKind::Quad => vec![list(size_of::<Particle>(), Instance, PARTICLE)],
        PipelineKind::Decal => vec![list(size_of::<DecalVertex>(), Each, DECAL)],
        PipelineKind::Tile | PipelineKind::Plain | PipelineKind::ClearDepth => {
            vec![list(size_of::<Quad>(), Instance, TILE)]
        }
    }
}

fn group_layout(device: &wgpu::Device, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

fn pipeline_layout(
    device: &wgpu::Device,
    bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
) -> wgpu::PipelineLayout {
    device
        .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() })
}

/// Makes a sampler that repeats. With no anisotropy it takes the nearest mip, as retail does with its shipped
/// settings.
fn repeating_sampler(
    device: &wgpu::Device,
    filter: wgpu::FilterMode,
    anisotropy_clamp: u16,
) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        mag_filter: filter,
        min_filter: filter,
        mipmap_filter: if anisotropy_clamp > 1 {
            wgpu::MipmapFilterMode::Linear
        } else {
            wgpu::MipmapFilterMode::Nearest
        },
        anisotropy_clamp,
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

fn display_pipeline(
    device: &wgpu::Device,
    layout: &wgpu::PipelineLayout,
    output: wgpu::TextureFormat,
) -> wgpu::RenderPipeline {
    let module = &Shader::Display.compile(device);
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
