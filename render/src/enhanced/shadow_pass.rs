//! Draws the chosen shadows into the tiles of one atlas.

use bytemuck::{Pod, Zeroable};
use wandwork_world::stored::PolyFlags;
use wgpu::{BufferUsages, TextureUsages};

use super::movers::Movers;
use super::shadows::{CasterKind, Shadow};
use crate::Look;
use crate::actors::Actors;
use crate::diff_buffer::DiffBuffer;
use crate::gpu::{DEPTH, Gpu};
use crate::measure::{GpuPass, PassQueries};
use crate::pipelines::{PipelineKind, Pipelines, buffers, pipeline_layout};
use crate::renderer::RenderContext;
use crate::settings::Preset;
use crate::shaders::Shader;
use crate::view::Views;

const MOST_SHADOWS: usize = 16;

/// The uniform buffer, laid out as `shadow.wgsl` declares it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniform {
    count: u32,
    tiles_across: u32,
    padding: [u32; 2],
    all: [Shadow; MOST_SHADOWS],
}

pub(super) struct ShadowPass {
    pub uniform: DiffBuffer,
    pub atlas: wgpu::TextureView,
    pub sampler: wgpu::Sampler,
    tiles_across: u32,
    tile_side: u32,
    uniform_group: wgpu::BindGroup,
    mesh_pipeline: wgpu::RenderPipeline,
    mover_pipeline: wgpu::RenderPipeline,
    /// The caster of each tile.
    casters: Vec<CasterKind>,
    /// An entry for each section of each mesh among the casters, in order.
    sections: DiffBuffer,
}

impl ShadowPass {
    pub(super) fn new(gpu: &Gpu, pipelines: &Pipelines, preset: &Preset) -> Self {
        let (device, side) = (&gpu.device, preset.shadow_tiles * preset.shadow_side);
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let uniform = DiffBuffer::new(gpu, BufferUsages::UNIFORM, size_of::<Uniform>());
        let [own, texture] = [&pipelines.uniform_layout, &pipelines.texture_layout].map(Some);
        let for_meshes = pipeline_layout(device, &[own, Some(&pipelines.mesh_layout), texture]);
        let for_movers = pipeline_layout(device, &[own, Some(&pipelines.level_layout)]);
        Self {
            uniform_group: gpu.bind(&pipelines.uniform_layout, &[uniform.buffer.as_entire_binding()]),
            uniform,
            atlas: gpu.texture(DEPTH, usage, [side, side, 1], 1).create_view(&Default::default()),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..Default::default()
            }),
            tiles_across: preset.shadow_tiles,
            tile_side: preset.shadow_side,
            mesh_pipeline: depth_pipeline(device, Shader::MeshShadows, &for_meshes, PipelineKind::Mesh),
            mover_pipeline: depth_pipeline(device, Shader::MoverShadows, &for_movers, PipelineKind::Surface),
            casters: Vec::new(),
            sections: DiffBuffer::new(gpu, BufferUsages::VERTEX, 0),
        }
    }

    pub(super) fn capacity(&self) -> usize {
        MOST_SHADOWS.min(self.tiles_across.pow(2) as usize)
    }

    pub(super) fn upload(&mut self, gpu: &Gpu, views: &Views, chosen: Vec<(CasterKind, Shadow)>) {
        let mut uniform =
            Uniform { count: chosen.len() as u32, tiles_across: self.tiles_across, ..Uniform::zeroed() };
        let mut sections = Vec::new();
        for (tile, &(caster, shadow)) in chosen.iter().enumerate() {
            uniform.all[tile] = shadow;
            let (CasterKind::Mesh(number), Some((.., actors))) = (caster, views.main()) else { continue };
            for section in &actors.casters()[number].sections {
                let mut instance = section.instance;
                instance.flags = 2 * tile as u32 + u32::from(instance.flags & PolyFlags::MASKED.bits() != 0);
                sections.push(instance);
            }
        }
        self.casters = chosen.into_iter().map(|(caster, _)| caster).collect();
        self.uniform.set(gpu, &[uniform]);
        self.sections.set(gpu, &sections);
    }

    pub(super) fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        context: &RenderContext,
        actors: &Actors,
        movers: &Movers,
    ) {
        let Some(level) = context.level.as_ref().filter(|_| !self.casters.is_empty()) else { return };
        let queries = context.meter.queries(GpuPass::Shadows);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.atlas,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0.0),
                    store: wgpu::StoreOp::Store,
                }),
                stencil_ops: None,
            }),
            timestamp_writes: queries.as_ref().map(PassQueries::render),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.uniform_group, &[]);
        let mut instances = 0..;
        for (&caster, tile) in self.casters.iter().zip(0..) {
            let [x, y, side] = [tile % self.tiles_across, tile / self.tiles_across, 1]
                .map(|tiles| (tiles * self.tile_side) as f32);
            pass.set_viewport(x, y, side, side, 0.0, 1.0);
            match caster {
                CasterKind::Mesh(number) => {
                    let mesh = &actors.casters()[number];
                    pass.set_pipeline(&self.mesh_pipeline);
                    actors.bind_caster(&mut pass, context, mesh);
                    pass.set_vertex_buffer(1, self.sections.buffer.slice(..));
                    for (section, instance) in mesh.sections.iter().zip(&mut instances) {
                        pass.set_bind_group(2, context.textures.group(section.texture, Look::Original), &[]);
                        pass.draw_indexed(section.indices.clone(), 0, instance..instance + 1);
                        context
                            .meter
                            .count_draw(section.indices.len(), 1, |counts| &mut counts.actor_triangles);
                    }
                }
                CasterKind::Mover(number) => {
                    pass.set_pipeline(&self.mover_pipeline);
                    pass.set_bind_group(1, &level.group, &[]);
                    pass.set_vertex_buffer(0, level.vertices.slice(..));
                    pass.set_index_buffer(level.indices.slice(..), wgpu::IndexFormat::Uint32);
                    for indices in &movers.shapes[number].opaque {
                        pass.draw_indexed(indices.clone(), 0, tile..tile + 1);
                        context.meter.count_draw(indices.len(), 1, |counts| &mut counts.level_triangles);
                    }
                }
            }
        }
    }
}

fn depth_pipeline(
    device: &wgpu::Device,
    shader: Shader,
    layout: &wgpu::PipelineLayout,
    kind: PipelineKind,
) -> wgpu::RenderPipeline {
    let module = &shader.compile(device);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("shadows"),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &buffers(kind),
        },
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: Default::default(),
            // The bias keeps a wall that is flush with a door out of the door's shadow.
            bias: wgpu::DepthBiasState { constant: -4096, slope_scale: -6.0, clamp: 0.0 },
        }),
        // Only a mesh's faces may have holes.
        fragment: (kind == PipelineKind::Mesh).then(|| wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[],
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
