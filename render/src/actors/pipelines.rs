//! The actors' pipelines. A game uses few of the combinations, so each is made when it is first needed.

use std::sync::OnceLock;

use wandwork_world::Particle;
use wandwork_world::mesh::Corner;
use wandwork_world::scene::{Blend, DecalVertex};
use wgpu::{VertexStepMode, vertex_attr_array};

use super::meshes::Part;
use crate::gpu::Gpu;
use crate::pipelines::{BLENDS, Recipe, group_layout, pipeline_layout};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Mesh,
    TwoSidedMesh,
    Quad,
    Decal,
}

pub(crate) struct ActorPipelines {
    pub(super) pose: wgpu::ComputePipeline,
    pub(super) mesh_layout: wgpu::BindGroupLayout,
    shader: wgpu::ShaderModule,
    /// For meshes, and for the rest.
    layouts: [wgpu::PipelineLayout; 2],
    made: [[OnceLock<wgpu::RenderPipeline>; BLENDS.len()]; 4],
}

impl ActorPipelines {
    pub(crate) fn new(
        device: &wgpu::Device,
        view: &wgpu::BindGroupLayout,
        texture: &wgpu::BindGroupLayout,
    ) -> Self {
        let module = |parts: &[&str]| {
            let source = wgpu::ShaderSource::Wgsl(parts.concat().into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
        };
        let instance = include_str!("instance.wgsl");
        let pose = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("pose"),
            layout: None,
            module: &module(&[instance, include_str!("pose.wgsl")]),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let ty = wgpu::BufferBindingType::Storage { read_only: true };
        let storage = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let mesh_layout = group_layout(device, &[storage; 3]);
        Self {
            pose,
            shader: module(&[
                instance,
                include_str!("paint.wgsl"),
                include_str!("mesh.wgsl"),
                include_str!("quad.wgsl"),
            ]),
            layouts: [Some(&mesh_layout), None]
                .map(|own| pipeline_layout(device, &[Some(view), own, Some(texture)])),
            mesh_layout,
            made: Default::default(),
        }
    }

    pub(super) fn get(&self, gpu: &Gpu, kind: Kind, blend: Blend) -> &wgpu::RenderPipeline {
        self.made[kind as usize][blend as usize].get_or_init(|| {
            const CORNER: &[wgpu::VertexAttribute] = &vertex_attr_array![0 => Uint32, 1 => Float32x2];
            const PART: &[wgpu::VertexAttribute] = &vertex_attr_array![2 => Uint32, 3 => Uint32, 4 => Float32];
            const DECAL: &[wgpu::VertexAttribute] = &vertex_attr_array![0 => Float32x3, 1 => Float32x2, 2 => Float32];
            const QUAD: &[wgpu::VertexAttribute] =
                &vertex_attr_array![0 => Uint32, 1 => Float32x3, 2 => Float32x3, 3 => Float32x2, 4 => Float32, 5 => Float32x4];
            let (vertex, layout, buffers): (_, _, &[_]) = match kind {
                Kind::Mesh | Kind::TwoSidedMesh => {
                    ("mesh", 0, &[list_of::<Corner>(VertexStepMode::Vertex, CORNER), list_of::<Part>(VertexStepMode::Instance, PART)])
                }
                Kind::Quad => ("quad", 1, &[list_of::<Particle>(VertexStepMode::Instance, QUAD)]),
                Kind::Decal => ("decal", 1, &[list_of::<DecalVertex>(VertexStepMode::Vertex, DECAL)]),
            };
            let fragment = if blend == Blend::Opaque { "opaque" } else { "masked" };
            let (module, layout, culls) = (&self.shader, &self.layouts[layout], kind == Kind::Mesh);
            Recipe { module, layout, vertex, buffers, culls }.pipeline(&gpu.device, blend, fragment)
        })
    }
}

fn list_of<T>(
    step_mode: VertexStepMode,
    attributes: &[wgpu::VertexAttribute],
) -> Option<wgpu::VertexBufferLayout<'_>> {
    Some(wgpu::VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes })
}
