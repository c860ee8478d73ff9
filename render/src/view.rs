//! A frame's points of view. Each draws the level into a picture of its own, which its parent shows.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3};
use wandwork_world::scene::{Blend, ChildView, Culling, DrawList, DrawState, DynamicLight, FogSphere};
use wandwork_world::{EmitterSource, Frame, MeshInstance, View};
use wgpu::BufferUsages;

use crate::Look;
use crate::actors::{Actors, ViewInputs, ViewKind};
use crate::diff_buffer::DiffBuffer;
use crate::measure::{FramePart, GpuPass};
use crate::pipelines::PipelineKind;
use crate::renderer::RenderContext;
use crate::target::RenderTargets;

/// The number of the main view, and of its picture.
pub(crate) const MAIN_VIEW: usize = 0;
/// The most views in a frame, since each costs a render target. The shallowest and largest openings get theirs
/// first.
pub(crate) const MOST_VIEWS: usize = 12;
const DEEPEST_VIEW: u32 = 3;
pub(crate) const MOST_CANVAS_MESHES: usize = 64;
/// The most dynamic lights on surfaces, and the most spheres of fog, in one view. The nearest are kept.
const MOST_LIGHTS: usize = 32;

/// One view's uniform buffer, laid out as `view.wgsl` declares it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniform {
    to_clip: Mat4,
    eye: Vec3,
    shows_detail: u32,
    fog_zones: [u32; 2],
    light_count: u32,
    fog_count: u32,
    lights: [DynamicLight; MOST_LIGHTS],
    fog: [FogSphere; MOST_LIGHTS],
}

/// A frame's views, with children after their parents. They are kept from frame to frame, for their buffers and
/// their meshes' lights.
#[derive(Default)]
pub(crate) struct Views {
    views: Vec<Viewpoint>,
    used: usize,
    /// The views that each see one mesh of the canvas and nothing else.
    canvas_meshes: Vec<Viewpoint>,
    canvas_meshes_used: usize,
    shows_main: bool,
}

struct Viewpoint {
    view: View,
    /// How many openings lie between this view and a camera.
    depth: u32,
    uniform: DiffBuffer,
    uniform_group: wgpu::BindGroup,
    list: DrawList,
    actors: Actors,
    blended_indices: DiffBuffer,
    /// The views that this view's openings show, each with its number.
    children: Vec<(ChildView, usize)>,
}

impl Views {
    /// Starts a frame with its main view.
    pub(crate) fn begin(&mut self, context: &mut RenderContext, frame: &Frame, view: &View) {
        self.used = 0;
        self.canvas_meshes_used = 0;
        self.shows_main = !frame.hides_world && self.add_root(context, frame, view).is_some();
        self.used = self.used.max(MAIN_VIEW + 1);
    }

    /// Adds a camera's view and all its child views. Returns its number, or `None` if there is no room or no level.
    pub(crate) fn add_root(
        &mut self,
        context: &mut RenderContext,
        frame: &Frame,
        view: &View,
    ) -> Option<usize> {
        let scene = frame.scene.as_ref()?;
        let root = self.add(context, frame, &scene.enter(view, frame), 0)?;
        let mut parent = root;
        while let Some(viewpoint) =
            self.views[..self.used].get(parent).filter(|viewpoint| viewpoint.depth < DEEPEST_VIEW)
        {
            let depth = viewpoint.depth + 1;
            for child in scene.child_views(&viewpoint.view, frame, &viewpoint.list) {
                if let Some(number) = self.add(context, frame, &child.view, depth) {
                    self.views[parent].children.push((child, number));
                }
            }
            parent += 1;
        }
        context.meter.lap(FramePart::Culling);
        Some(root)
    }

    fn add(&mut self, context: &mut RenderContext, frame: &Frame, view: &View, depth: u32) -> Option<usize> {
        if self.used >= MOST_VIEWS {
            return None;
        }
        let (scene, number) = (frame.scene.as_ref()?, self.used);
        let viewpoint = next_viewpoint(&mut self.views, &mut self.used, context, view);
        scene.select(view, &frame.movers, context.culling, &mut viewpoint.list);
        context.meter.count_view();
        context.meter.lap(FramePart::Culling);
        context.level.as_mut()?.refresh(&context.gpu, frame, &viewpoint.list);
        context.meter.lap(FramePart::Lighting);
        viewpoint.blended_indices.set(&context.gpu, &viewpoint.list.blended_indices);
        viewpoint.children.clear();
        viewpoint.depth = depth;
        viewpoint.prepare(context, frame, if number == MAIN_VIEW { ViewKind::Main } else { ViewKind::Child });
        context.meter.lap(FramePart::Actors);
        Some(number)
    }

    pub(crate) fn add_canvas_mesh(
        &mut self,
        context: &mut RenderContext,
        frame: &Frame,
        view: &View,
        mesh: &MeshInstance,
    ) -> Option<usize> {
        if frame.scene.is_none() || self.canvas_meshes_used >= MOST_CANVAS_MESHES {
            return None;
        }
        let scene = frame.scene.clone();
        let (meshes, scripted_textures) = (vec![mesh.clone()], frame.scripted_textures.clone());
        let alone = Frame {
            scene,
            time: frame.time,
            real_time: frame.real_time,
            meshes,
            scripted_textures,
            ..Frame::default()
        };
        let viewpoint = next_viewpoint(&mut self.canvas_meshes, &mut self.canvas_meshes_used, context, view);
        viewpoint.prepare(context, &alone, ViewKind::CanvasMesh);
        viewpoint.actors.upload(&context.gpu);
        Some(self.canvas_meshes_used - 1)
    }

    /// Uploads the particles and each view's actors. Call it once all the views are added. Particles come last,
    /// because they push the frame's data out of the processor's cache.
    pub(crate) fn finish(
        &mut self,
        context: &mut RenderContext,
        frame: &Frame,
        emitters: &mut dyn EmitterSource,
    ) {
        let RenderContext { particles, gpu, enhanced, .. } = context;
        particles.upload(gpu, emitters, |emitter| {
            enhanced.iter_mut().for_each(|enhanced| enhanced.glows.add(emitter))
        });
        let Some(scene) = &frame.scene else { return };
        let first = usize::from(!self.shows_main);
        for Viewpoint { view, list, actors, .. } in self.views.iter_mut().take(self.used).skip(first) {
            actors.add_particles(&mut ViewInputs { context, frame, scene, list, view });
            actors.upload(&context.gpu);
        }
    }

    /// The main view as the level is seen in it, and its actors, unless the frame shows no world.
    pub(crate) fn main(&self) -> Option<(&View, &DrawList, &Actors)> {
        self.views.first().filter(|_| self.shows_main).map(|main| (&main.view, &main.list, &main.actors))
    }

    /// Poses every view's meshes.
    pub(crate) fn pose(&mut self, encoder: &mut wgpu::CommandEncoder, context: &RenderContext) {
        let first = usize::from(!self.shows_main);
        for viewpoint in self
            .views
            .iter_mut()
            .take(self.used)
            .skip(first)
            .chain(&mut self.canvas_meshes[..self.canvas_meshes_used])
        {
            viewpoint.actors.pose(encoder, context);
        }
    }

    /// Draws all the pictures but the main one.
    pub(crate) fn draw_children(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        context: &RenderContext,
        targets: &mut RenderTargets,
    ) {
        targets.reserve(&context.gpu, &context.pipelines, self.used);
        for number in (MAIN_VIEW + 1..self.used).rev() {
            let mut pass = targets.begin(encoder, number, context.meter.queries(GpuPass::ChildViews));
            let shown = self.views[number].view.shown();
            if context.culling == Culling::On {
                let pixel = |at: Vec2| at.clamp(Vec2::ZERO, targets.extent()).as_uvec2();
                let (min, max) =
                    (pixel(shown.min * targets.extent() - 1.0), pixel(shown.max * targets.extent() + 2.0));
                pass.set_scissor_rect(min.x, min.y, max.x - min.x, max.y - min.y);
            }
            self.draw(&mut pass, context, targets, number);
        }
    }

    pub(crate) fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        context: &RenderContext,
        targets: &RenderTargets,
        number: usize,
    ) {
        let Some(level) = context.level.as_ref().filter(|_| number != MAIN_VIEW || self.shows_main) else {
            return;
        };
        let (viewpoint, look) = (&self.views[number], targets.look);
        let pipeline_and_textures = |state: DrawState| match viewpoint
            .children
            .iter()
            .find(|(child, _)| Some(child.opening) == state.opening)
        {
            Some(&(ChildView { is_flipped, .. }, child)) => {
                let kind = if is_flipped { PipelineKind::FlippedOpening } else { PipelineKind::Opening };
                Some((context.pipeline(look, kind, Blend::Opaque), targets.picture(child)))
            }
            None => (!state.is_hidden_without_view).then(|| {
                (context.pipeline(look, PipelineKind::Surface, state.blend), level.textures(state, look))
            }),
        };
        pass.set_bind_group(0, &viewpoint.uniform_group, &[]);
        context.bind_look(pass, look);
        let lists = [
            (&viewpoint.list.solid, &level.indices, false),
            (&viewpoint.list.blended, &viewpoint.blended_indices.buffer, true),
        ];
        for (draws, indices, late) in lists {
            pass.set_bind_group(1, &level.group, &[]);
            pass.set_vertex_buffer(0, level.vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            for alike in draws.chunk_by(|a, b| a.state == b.state) {
                let Some((pipeline, textures)) = pipeline_and_textures(alike[0].state) else { continue };
                pass.set_pipeline(pipeline);
                pass.set_bind_group(2, textures, &[]);
                for draw in alike {
                    let instance = draw.mover.map_or(0, |mover| mover + 1);
                    pass.draw_indexed(draw.indices.clone(), 0, instance..instance + 1);
                    context.meter.count_draw(draw.indices.len(), 1, |counts| &mut counts.level_triangles);
                }
            }
            viewpoint.actors.draw(pass, context, look, late);
        }
    }

    pub(crate) fn draw_canvas_mesh(
        &self,
        pass: &mut wgpu::RenderPass,
        context: &RenderContext,
        look: Look,
        number: usize,
    ) {
        context.bind_look(pass, look);
        pass.set_bind_group(0, &self.canvas_meshes[number].uniform_group, &[]);
        for late in [false, true] {
            self.canvas_meshes[number].actors.draw(pass, context, look, late);
        }
    }
}

fn next_viewpoint<'a>(
    viewpoints: &'a mut Vec<Viewpoint>,
    used: &mut usize,
    context: &RenderContext,
    view: &View,
) -> &'a mut Viewpoint {
    *used += 1;
    viewpoints.resize_with(viewpoints.len().max(*used), || Viewpoint::new(context, view));
    viewpoints[*used - 1].view = *view;
    &mut viewpoints[*used - 1]
}

impl Viewpoint {
    fn new(RenderContext { gpu, pipelines, .. }: &RenderContext, view: &View) -> Self {
        let uniform = DiffBuffer::new(gpu, BufferUsages::UNIFORM, size_of::<Uniform>());
        Self {
            view: *view,
            depth: 0,
            uniform_group: gpu.bind(&pipelines.uniform_layout, &[uniform.buffer.as_entire_binding()]),
            uniform,
            list: DrawList::default(),
            actors: Actors::new(gpu),
            blended_indices: DiffBuffer::new(gpu, BufferUsages::INDEX, 0),
            children: Vec::new(),
        }
    }

    /// Chooses the view's lights and fog, and gathers the actors that it can see.
    fn prepare(&mut self, context: &mut RenderContext, frame: &Frame, kind: ViewKind) {
        let (Some(scene), Some(level), view) = (&frame.scene, &context.level, &self.view) else { return };
        let fog_zones = if context.settings.volumetric_fog { level.fog_zones } else { 0 };
        let mut uniform = Uniform {
            to_clip: view.to_clip(),
            eye: view.eye(),
            shows_detail: context.settings.detail_textures.into(),
            fog_zones: [fog_zones as u32, (fog_zones >> 32) as u32],
            ..Uniform::zeroed()
        };
        uniform.light_count = fill(&mut uniform.lights, &level.lighting.dynamic_lights(view));
        uniform.fog_count = fill(&mut uniform.fog, &level.lighting.fog(view));
        self.uniform.set(&context.gpu, &[uniform]);
        self.actors.gather(&mut ViewInputs { context, frame, scene, list: &self.list, view }, kind);
    }
}

/// Copies as many items as fit into `slots`, and returns their number.
pub(crate) fn fill<T: Copy>(slots: &mut [T], items: &[T]) -> u32 {
    let count = slots.len().min(items.len());
    slots[..count].copy_from_slice(&items[..count]);
    count as u32
}
