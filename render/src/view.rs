//! Draws the level from one point of view into a picture of its own.

use glam::{Vec3, Vec4};
use wandwork_world::scene::{Culling, DrawList};
use wandwork_world::{Frame, View};
use wgpu::{BufferUsages, TextureUsages};

use crate::actors::{Actors, Sight};
use crate::gpu::{COLOUR, Gpu, Mirrored};
use crate::level::Level;
use crate::pipelines::Pipelines;

pub(crate) struct ViewTarget {
    /// The picture, for the backdrops or the display that show it.
    pub picture: wgpu::BindGroup,
    colour: wgpu::TextureView,
    uniform: Mirrored,
    uniform_group: wgpu::BindGroup,
    eye: Vec3,
    list: DrawList,
    actors: Actors,
    blended_indices: Mirrored,
}

impl ViewTarget {
    pub(crate) fn new(gpu: &Gpu, pipelines: &Pipelines, [width, height]: [u32; 2]) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let colour = gpu.texture(COLOUR, usage, [width, height, 1], 1);
        let uniform = Mirrored::new(gpu, BufferUsages::UNIFORM, size_of::<[Vec4; 5]>());
        Self {
            picture: pipelines.bind_texture(gpu, &colour, false),
            colour: colour.create_view(&Default::default()),
            uniform_group: gpu.bind(&pipelines.uniform_layout, &[uniform.buffer.as_entire_binding()]),
            uniform,
            eye: Vec3::ZERO,
            list: DrawList::default(),
            actors: Actors::new(gpu),
            blended_indices: Mirrored::new(gpu, BufferUsages::INDEX, 0),
        }
    }

    /// Chooses what to draw.
    pub(crate) fn aim(&mut self, gpu: &Gpu, level: &Level, frame: &Frame, view: &View, culling: Culling) {
        level.scene.select(view, &frame.movers, culling, &mut self.list);
        self.eye = view.eye();
        let to_clip = view.to_clip();
        self.uniform.set(
            gpu,
            &[to_clip.x_axis, to_clip.y_axis, to_clip.z_axis, to_clip.w_axis, view.eye().extend(0.0)],
        );
        self.blended_indices.set(gpu, &self.list.blended_indices);
    }

    /// Chooses and poses the actors that the last aim can see.
    pub(crate) fn cast(
        &mut self,
        gpu: &Gpu,
        pipelines: &Pipelines,
        level: &mut Level,
        frame: &Frame,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let (store, scene) = (&mut level.store, &level.scene);
        self.actors.prepare(
            &mut Sight { gpu, pipelines, store, scene, list: &self.list, eye: self.eye },
            frame,
            encoder,
        );
    }

    /// The skies that its backdrops show, each once.
    pub(crate) fn skies(&self) -> Vec<u8> {
        let mut skies: Vec<u8> = self.list.solid.iter().filter_map(|draw| draw.state.sky).collect();
        skies.sort_unstable();
        skies.dedup();
        skies
    }

    /// Starts its picture, in black.
    pub(crate) fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        depth: &wgpu::TextureView,
    ) -> wgpu::RenderPass<'a> {
        let depth_ops =
            Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard });
        begin_pass(
            encoder,
            &self.colour,
            Some(wgpu::RenderPassDepthStencilAttachment { view: depth, depth_ops, stencil_ops: None }),
        )
    }

    /// `skies` are the views that backdrops can show, each with its sky's number.
    pub(crate) fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        gpu: &Gpu,
        pipelines: &Pipelines,
        level: &Level,
        skies: &[(u8, &Self)],
    ) {
        pass.set_bind_group(0, &self.uniform_group, &[]);
        let lists = [
            (&self.list.solid, &level.indices, false),
            (&self.list.blended, &self.blended_indices.buffer, true),
        ];
        for (draws, indices, late) in lists {
            pass.set_bind_group(1, &level.group, &[]);
            pass.set_vertex_buffer(0, level.vertices.slice(..));
            let mut current = None;
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            for draw in draws {
                if current.replace(draw.state) != Some(draw.state) {
                    let (pipeline, textures) =
                        match skies.iter().find(|&&(sky, _)| Some(sky) == draw.state.sky) {
                            Some((_, sky)) => (&pipelines.backdrop, &sky.picture),
                            None => (pipelines.surface(draw.state.blend), level.textures(draw.state)),
                        };
                    pass.set_pipeline(pipeline);
                    pass.set_bind_group(2, textures, &[]);
                }
                let instance = draw.mover.map_or(0, |mover| mover + 1);
                pass.draw_indexed(draw.indices.clone(), 0, instance..instance + 1);
            }
            self.actors.draw(pass, gpu, pipelines, &level.store, late);
        }
    }
}

pub(crate) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    depth_stencil_attachment: Option<wgpu::RenderPassDepthStencilAttachment>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        depth_stencil_attachment,
        ..Default::default()
    })
}
