//! The enhanced look. `docs/rendering.md` has the method.

mod bounces;
mod glows;
mod movers;
mod post;
mod shadow_pass;
mod shadows;
mod shafts;
mod traced;

use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use wandwork_world::Frame;
use wandwork_world::stored::MAX_ZONES;
use wgpu::{BindingResource, BufferUsages};

use self::bounces::Bounces;
use self::glows::{Glow, Glows, MOST_GLOWS};
use self::movers::Movers;
pub(crate) use self::post::MOST_BLOOM_LEVELS;
use self::post::Post;
use self::shadow_pass::ShadowPass;
pub(crate) use self::traced::TracedPages;
use crate::diff_buffer::DiffBuffer;
use crate::gpu::Gpu;
use crate::pipelines::Pipelines;
use crate::renderer::RenderContext;
use crate::target::RenderTargets;
use crate::view::{Views, fill};
use crate::{Look, Settings};

/// The uniform buffer, laid out as `light.wgsl` declares it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniform {
    traced_share: f32,
    samples: u32,
    glow_count: u32,
    padding: u32,
    glows: [Glow; MOST_GLOWS],
    ambient: [Vec4; MAX_ZONES],
}

pub(crate) struct Enhanced {
    pub mesh_bounces: Bounces,
    pub glows: Glows,
    pub post: Post,
    movers: Option<Movers>,
    shadows: ShadowPass,
    uniform: DiffBuffer,
    light_colours: DiffBuffer,
    mover_lights: DiffBuffer,
    /// The bind group, with the buffers that it was made from that are ever replaced.
    group: Option<([wgpu::Buffer; 3], wgpu::BindGroup)>,
}

impl Enhanced {
    pub(crate) fn new(gpu: &Gpu, pipelines: &Pipelines, settings: &Settings) -> Self {
        Self {
            mesh_bounces: Bounces::default(),
            glows: Glows::default(),
            post: Post::new(gpu, pipelines),
            movers: None,
            shadows: ShadowPass::new(gpu, pipelines, &settings.quality.preset()),
            uniform: DiffBuffer::new(gpu, BufferUsages::UNIFORM, size_of::<Uniform>()),
            light_colours: DiffBuffer::new(gpu, BufferUsages::STORAGE, 0),
            mover_lights: DiffBuffer::new(gpu, BufferUsages::STORAGE, size_of::<movers::MoverLight>()),
            group: None,
        }
    }

    pub(crate) fn forget_level(&mut self) {
        (self.mesh_bounces, self.glows, self.movers) = Default::default();
    }

    /// Starts a frame, before any view is added.
    pub(crate) fn begin(&mut self, frame: &Frame) {
        self.mesh_bounces.begin(frame.time);
        self.glows.begin();
    }

    /// Chooses and uploads the frame's lights, shadows and shafts, once the views are finished.
    pub(crate) fn prepare(
        &mut self,
        context: &RenderContext,
        frame: &Frame,
        views: &Views,
        world: &RenderTargets,
    ) {
        let RenderContext { gpu, pipelines, traced, .. } = context;
        let samples = pipelines.samples[Look::Enhanced as usize];
        let mut uniform = Uniform { traced_share: traced.share(), samples, ..Uniform::zeroed() };
        let mut shadows = Vec::new();
        if let Some(level) = &context.level {
            let colours: Vec<Vec4> = level.lighting.colours().map(|colour| colour.extend(0.0)).collect();
            self.light_colours.set(gpu, &colours);
            for (zone, ambient) in uniform.ambient.iter_mut().enumerate() {
                *ambient = level.lighting.ambient_on_surfaces(&level.scene, zone as u8).extend(0.0);
            }
            let movers = self.movers.get_or_insert_with(|| Movers::new(&level.scene));
            movers.update(level, traced, frame);
            self.mover_lights.set(gpu, movers.lights());
            if let Some((view, list, actors)) = views.main() {
                uniform.glow_count =
                    fill(&mut uniform.glows, &self.glows.strongest(&level.lighting, view.eye()));
                let casters = shadows::mesh_casters(actors).chain(movers.casters(&level.scene, list));
                shadows = shadows::choose(&level.scene, view.eye(), casters, self.shadows.capacity());
            }
        }
        self.uniform.set(gpu, &[uniform]);
        self.shadows.upload(gpu, views, shadows);
        self.post.prepare(context, views, world);

        let buffers = [&traced.vertices, &self.light_colours.buffer, &self.mover_lights.buffer];
        self.group.take_if(|(bound, _)| bound.each_ref() != buffers);
        self.group.get_or_insert_with(|| {
            let resources = [
                self.uniform.buffer.as_entire_binding(),
                self.shadows.uniform.buffer.as_entire_binding(),
                BindingResource::TextureView(&self.shadows.atlas),
                BindingResource::Sampler(&self.shadows.sampler),
                buffers[0].as_entire_binding(),
                buffers[1].as_entire_binding(),
                buffers[2].as_entire_binding(),
                BindingResource::TextureView(&traced.views[0]),
                BindingResource::TextureView(&traced.views[1]),
            ];
            (buffers.map(Clone::clone), gpu.bind(&pipelines.enhanced_layout, &resources))
        });
    }

    /// Records the pass that draws the shadow atlas. Call it after the meshes are posed.
    pub(crate) fn draw_shadows(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        context: &RenderContext,
        views: &Views,
    ) {
        if let Some(((.., actors), movers)) = views.main().zip(self.movers.as_ref()) {
            self.shadows.draw(encoder, context, actors, movers);
        }
    }

    pub(crate) fn bind(&self, pass: &mut wgpu::RenderPass) {
        pass.set_bind_group(3, self.group.as_ref().map(|(_, group)| group), &[]);
    }
}
