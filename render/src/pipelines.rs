//! The pipelines, and the layouts and samplers that their shaders expect. A game uses few of the combinations,
//! so each is made when it is first needed.

use std::sync::OnceLock;

use wandwork_world::Particle;
use wandwork_world::mesh::Corner;
use wandwork_world::scene::{Blend, DecalVertex, Vertex};
use wgpu::{BindingType, BlendFactor, BufferBindingType, VertexAttribute, VertexStepMode, vertex_attr_array};

use crate::actors::SectionInstance;
use crate::canvas::Quad;
use crate::gpu::{COLOUR, DEPTH, Gpu, HDR_COLOUR, array_view};
use crate::shaders::Shader;
use crate::{Look, Settings};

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

/// The programs that draw the world in one look.
struct Programs {
    surfaces: Program,
    meshes: Program,
    quads: Program,
}

/// A value for each [`Look`].
pub(crate) type ByLook<T> = [T; Look::ALL.len()];

pub(crate) struct Pipelines {
    /// The format of what the last pass draws to.
    pub output: wgpu::TextureFormat,
    pub samples: ByLook<u32>,
    /// The layout of a bind group that holds one uniform buffer.
    pub uniform_layout: wgpu::BindGroupLayout,
    pub level_layout: wgpu::BindGroupLayout,
    pub mesh_layout: wgpu::BindGroupLayout,
    pub texture_layout: wgpu::BindGroupLayout,
    /// The layout of what only the enhanced look reads.
    pub enhanced_layout: wgpu::BindGroupLayout,
    pub display: wgpu::RenderPipeline,
    pub lightmap_sampler: wgpu::Sampler,
    nearest_sampler: wgpu::Sampler,
    smooth_samplers: ByLook<wgpu::Sampler>,
    programs: ByLook<OnceLock<Programs>>,
    canvas: Program,
    pose: OnceLock<wgpu::ComputePipeline>,
    made: ByLook<[[OnceLock<wgpu::RenderPipeline>; BLENDS]; PipelineKind::ClearDepth as usize + 1]>,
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
        let uniform = buffer(BufferBindingType::Uniform);
        let uniform_layout = group_layout(device, &[uniform]);
        let level_layout =
            group_layout(device, &[storage, storage, storage, texture, sampler, texture, uniform]);
        let mesh_layout = group_layout(device, &[storage; 3]);
        let texture_layout = group_layout(device, &[texture, sampler]);
        let shadow_atlas = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let comparer = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let enhanced_layout = group_layout(
            device,
            &[uniform, uniform, shadow_atlas, comparer, storage, storage, storage, texture, texture],
        );

        // Lavapipe's anisotropic filter can spend minutes on one pixel of a polygon that is seen edge on.
        let is_software = gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        let smooth_sampler = |look| {
            let anisotropy = if is_software { settings.anisotropy } else { settings.anisotropy_in(look) };
            repeating_sampler(device, wgpu::FilterMode::Linear, anisotropy)
        };
        let display_layout = pipeline_layout(device, &[Some(&uniform_layout), Some(&texture_layout)]);
        Self {
            output,
            samples: Look::ALL.map(|look| settings.samples(look)),
            programs: Default::default(),
            canvas: (
                Shader::Canvas.compile(device),
                pipeline_layout(device, &[None, None, Some(&texture_layout)]),
            ),
            display: display_pipeline(device, &display_layout, output),
            lightmap_sampler: repeating_sampler(device, wgpu::FilterMode::Linear, 1),
            nearest_sampler: repeating_sampler(device, wgpu::FilterMode::Nearest, 1),
            smooth_samplers: Look::ALL.map(smooth_sampler),
            enhanced_layout,
            uniform_layout,
            level_layout,
            mesh_layout,
            texture_layout,
            pose: OnceLock::new(),
            made: Default::default(),
        }
    }

    pub(crate) fn bind_texture(
        &self,
        gpu: &Gpu,
        texture: &wgpu::Texture,
        smooth: bool,
    ) -> ByLook<wgpu::BindGroup> {
        let view = array_view(texture);
        self.smooth_samplers.each_ref().map(|smooth_sampler| {
            let sampler = if smooth { smooth_sampler } else { &self.nearest_sampler };
            let resources =
                [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(sampler)];
            gpu.bind(&self.texture_layout, &resources)
        })
    }

    fn programs(&self, device: &wgpu::Device, look: Look) -> &Programs {
        self.programs[look as usize].get_or_init(|| {
            let (shaders, extra) = match look {
                Look::Original => ([Shader::Surfaces, Shader::Actors], None),
                Look::Enhanced => {
                    ([Shader::EnhancedSurfaces, Shader::EnhancedActors], Some(&self.enhanced_layout))
                }
            };
            let layout = |own| {
                pipeline_layout(device, &[Some(&self.uniform_layout), own, Some(&self.texture_layout), extra])
            };
            let [surfaces, actors] = shaders.map(|shader| shader.compile(device));
            Programs {
                surfaces: (surfaces, layout(Some(&self.level_layout))),
                meshes: (actors.clone(), layout(Some(&self.mesh_layout))),
                quads: (actors, layout(None)),
            }
        })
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

    pub(crate) fn get(
        &self,
        gpu: &Gpu,
        look: Look,
        kind: PipelineKind,
        blend: Blend,
    ) -> &wgpu::RenderPipeline {
        self.made[look as usize][kind as usize][blend as usize]
            .get_or_init(|| self.make(&gpu.device, look, kind, blend))
    }

    fn make(
        &self,
        device: &wgpu::Device,
        look: Look,
        kind: PipelineKind,
        blend: Blend,
    ) -> wgpu::RenderPipeline {
        let (module, layout) = match kind {
            PipelineKind::Surface | PipelineKind::Opening | PipelineKind::FlippedOpening => {
                &self.programs(device, look).surfaces
            }
            PipelineKind::Mesh | PipelineKind::TwoSidedMesh => &self.programs(device, look).meshes,
            PipelineKind::Quad | PipelineKind::Decal => &self.programs(device, look).quads,
            PipelineKind::Tile | PipelineKind::Plain | PipelineKind::ClearDepth => &self.canvas,
        };
        let [vertex, fragment] = entry_points(look, kind, blend);
        let is_flat = matches!(kind, PipelineKind::Tile | PipelineKind::Plain | PipelineKind::ClearDepth);
        let culls = matches!(
            kind,
            PipelineKind::Surface | PipelineKind::Opening | PipelineKind::FlippedOpening | PipelineKind::Mesh
        );
        // Only what is solid has a distance to leave in the enhanced look's alpha.
        let keeps_alpha = look == Look::Enhanced && (is_flat || !blend.is_solid());
        let target = wgpu::ColorTargetState {
            format: colour_format(look),
            blend: blend_state(blend),
            write_mask: if keeps_alpha { wgpu::ColorWrites::COLOR } else { wgpu::ColorWrites::ALL },
        };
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
                targets: &[Some(target)],
            }),
            multisample: wgpu::MultisampleState { count: self.samples[look as usize], ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

pub(crate) fn colour_format(look: Look) -> wgpu::TextureFormat {
    if look == Look::Enhanced { HDR_COLOUR } else { COLOUR }
}

/// The names of a pipeline's vertex and fragment shaders.
fn entry_points(look: Look, kind: PipelineKind, blend: Blend) -> [&'static str; 2] {
    let by_blend = |[opaque, masked, blended]: [&'static str; 3]| match blend {
        Blend::Opaque => opaque,
        Blend::Masked => masked,
        _ => blended,
    };
    let painted = by_blend(match look {
        Look::Original => ["opaque", "masked", "masked"],
        Look::Enhanced => ["enhanced_opaque", "enhanced_masked", "enhanced_blended"],
    });
    match (kind, look) {
        (PipelineKind::Surface, Look::Original) => ["vertex", painted],
        (PipelineKind::Surface, Look::Enhanced) => ["enhanced_vertex", painted],
        (PipelineKind::Opening, Look::Original) => ["vertex", "opening"],
        (PipelineKind::Opening, Look::Enhanced) => ["vertex", "enhanced_opening"],
        (PipelineKind::FlippedOpening, Look::Original) => ["vertex", "flipped_opening"],
        (PipelineKind::FlippedOpening, Look::Enhanced) => ["vertex", "enhanced_flipped_opening"],
        (PipelineKind::Mesh | PipelineKind::TwoSidedMesh, Look::Original) => ["mesh", painted],
        (PipelineKind::Mesh | PipelineKind::TwoSidedMesh, Look::Enhanced) => {
            ["enhanced_mesh", by_blend(["opaque_mesh", "masked_mesh", "blended_mesh"])]
        }
        (PipelineKind::Quad, _) => ["quad", painted],
        (PipelineKind::Decal, _) => ["decal", painted],
        (PipelineKind::Tile, _) => ["vertex", "tile"],
        (PipelineKind::Plain | PipelineKind::ClearDepth, _) => ["vertex", "plain"],
    }
}

pub(crate) fn buffers(kind: PipelineKind) -> Vec<Option<wgpu::VertexBufferLayout<'static>>> {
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
