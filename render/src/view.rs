//! A frame's points of view. Each draws the level into a picture of its own, which its parent shows.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3};
use wandwork_world::scene::{Blend, ChildView, Culling, DrawList, DrawState, DynamicLight, FogBall};
use wandwork_world::{EmitterSource, Frame, MeshInstance, View};
use wgpu::BufferUsages;

use crate::actors::{Actors, Sight};
use crate::mirrored::Mirrored;
use crate::pipelines::Kind;
use crate::renderer::Studio;
use crate::target::Easel;

/// The number of the main view, and of its picture.
pub(crate) const MAIN_VIEW: usize = 0;
/// Each view costs a picture. The shallowest and largest openings get theirs first.
const MOST_VIEWS: usize = 12;
const DEEPEST_VIEW: u32 = 3;
const MOST_LONE_MESHES: usize = 64;
/// Of dynamic lights on surfaces, and of balls of fog, in one view. The nearest are kept.
const MOST_LIGHTS: usize = 32;

/// As `sight.wgsl` declares it.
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
    fog: [FogBall; MOST_LIGHTS],
}

/// They are kept from frame to frame, for their buffers and their meshes' lights. Children follow their parents.
#[derive(Default)]
pub(crate) struct Views {
    views: Vec<Viewpoint>,
    used: usize,
    /// Those that see one mesh of the canvas and nothing else.
    lone: Vec<Viewpoint>,
    lone_used: usize,
    shows_main: bool,
}

struct Viewpoint {
    view: View,
    /// How many openings lie between it and a camera.
    depth: u32,
    uniform: Mirrored,
    uniform_group: wgpu::BindGroup,
    list: DrawList,
    actors: Actors,
    blended_indices: Mirrored,
    /// Each with its number.
    children: Vec<(ChildView, usize)>,
}

impl Views {
    /// Starts a frame with its main view.
    pub(crate) fn begin(&mut self, studio: &mut Studio, frame: &Frame, view: &View) {
        (self.used, self.lone_used) = (0, 0);
        self.shows_main = !frame.hides_world && self.add_root(studio, frame, view).is_some();
        self.used = self.used.max(MAIN_VIEW + 1);
    }

    /// Adds a view and all that it leads to. Returns its number, unless there is no room or no level.
    pub(crate) fn add_root(&mut self, studio: &mut Studio, frame: &Frame, view: &View) -> Option<usize> {
        let scene = frame.scene.as_ref()?;
        let root = self.add(studio, frame, &scene.enter(view, frame), 0)?;
        let mut parent = root;
        while let Some(point) = self.views[..self.used].get(parent).filter(|point| point.depth < DEEPEST_VIEW)
        {
            let depth = point.depth + 1;
            for child in scene.child_views(&point.view, frame, &point.list) {
                let number = self.add(studio, frame, &child.view, depth);
                self.views[parent].children.extend(number.map(|number| (child, number)));
            }
            parent += 1;
        }
        Some(root)
    }

    fn add(&mut self, studio: &mut Studio, frame: &Frame, view: &View, depth: u32) -> Option<usize> {
        let (scene, number) = (frame.scene.as_ref().filter(|_| self.used < MOST_VIEWS)?, self.used);
        let point = next(&mut self.views, &mut self.used, studio, view);
        scene.select(view, &frame.movers, studio.culling, &mut point.list);
        studio.level.as_mut()?.refresh(&studio.gpu, frame, &point.list);
        point.blended_indices.set(&studio.gpu, &point.list.blended_indices);
        point.children.clear();
        point.depth = depth;
        point.aim(studio, frame, number == MAIN_VIEW);
        Some(number)
    }

    pub(crate) fn add_lone_mesh(
        &mut self,
        studio: &mut Studio,
        frame: &Frame,
        view: &View,
        mesh: &MeshInstance,
    ) -> Option<usize> {
        let scene = Some(frame.scene.clone().filter(|_| self.lone_used < MOST_LONE_MESHES)?);
        let (meshes, paintings) = (vec![mesh.clone()], frame.paintings.clone());
        let alone = Frame {
            scene,
            time: frame.time,
            real_time: frame.real_time,
            meshes,
            paintings,
            ..Frame::default()
        };
        let point = next(&mut self.lone, &mut self.lone_used, studio, view);
        point.aim(studio, &alone, false);
        point.actors.upload(&studio.gpu);
        Some(self.lone_used - 1)
    }

    /// Comes once all the views are added. Particles are last since they empty the processor's cache of the frame.
    pub(crate) fn finish(&mut self, studio: &mut Studio, frame: &Frame, emitters: &mut dyn EmitterSource) {
        studio.particles.upload(&studio.gpu, emitters);
        let Some(scene) = &frame.scene else { return };
        let first = usize::from(!self.shows_main);
        for Viewpoint { view, list, actors, .. } in self.views.iter_mut().take(self.used).skip(first) {
            actors.add_particles(&mut Sight { studio, frame, scene, list, view });
            actors.upload(&studio.gpu);
        }
    }

    /// Poses every view's meshes, and draws all the pictures but the main one.
    pub(crate) fn draw_children(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        studio: &Studio,
        easel: &mut Easel,
    ) {
        let first = usize::from(!self.shows_main);
        for point in self.views.iter_mut().take(self.used).skip(first).chain(&mut self.lone[..self.lone_used])
        {
            point.actors.pose(encoder, studio);
        }
        easel.reserve(&studio.gpu, &studio.pipelines, self.used);
        for number in (MAIN_VIEW + 1..self.used).rev() {
            let (mut pass, shown) = (easel.begin(encoder, number), self.views[number].view.shown());
            if studio.culling == Culling::On {
                let pixel = |at: Vec2| at.clamp(Vec2::ZERO, easel.extent()).as_uvec2();
                let (min, max) =
                    (pixel(shown.min * easel.extent() - 1.0), pixel(shown.max * easel.extent() + 2.0));
                pass.set_scissor_rect(min.x, min.y, max.x - min.x, max.y - min.y);
            }
            self.draw(&mut pass, studio, easel, number);
        }
    }

    pub(crate) fn draw(&self, pass: &mut wgpu::RenderPass, studio: &Studio, easel: &Easel, number: usize) {
        let Some(level) = studio.level.as_ref().filter(|_| number != MAIN_VIEW || self.shows_main) else {
            return;
        };
        let point = &self.views[number];
        let tools = |state: DrawState| match point
            .children
            .iter()
            .find(|(child, _)| Some(child.opening) == state.opening)
        {
            Some(&(ChildView { is_flipped, .. }, child)) => {
                let kind = if is_flipped { Kind::FlippedOpening } else { Kind::Opening };
                Some((studio.pipeline(kind, Blend::Opaque), easel.picture(child)))
            }
            None => {
                (!state.is_bare).then(|| (studio.pipeline(Kind::Surface, state.blend), level.textures(state)))
            }
        };
        pass.set_bind_group(0, &point.uniform_group, &[]);
        let lists = [
            (&point.list.solid, &level.indices, false),
            (&point.list.blended, &point.blended_indices.buffer, true),
        ];
        for (draws, indices, late) in lists {
            pass.set_bind_group(1, &level.group, &[]);
            pass.set_vertex_buffer(0, level.vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            for alike in draws.chunk_by(|a, b| a.state == b.state) {
                let Some((pipeline, textures)) = tools(alike[0].state) else { continue };
                pass.set_pipeline(pipeline);
                pass.set_bind_group(2, textures, &[]);
                for draw in alike {
                    let instance = draw.mover.map_or(0, |mover| mover + 1);
                    pass.draw_indexed(draw.indices.clone(), 0, instance..instance + 1);
                }
            }
            point.actors.draw(pass, studio, late);
        }
    }

    pub(crate) fn draw_lone_mesh(&self, pass: &mut wgpu::RenderPass, studio: &Studio, number: usize) {
        pass.set_bind_group(0, &self.lone[number].uniform_group, &[]);
        [false, true].into_iter().for_each(|late| self.lone[number].actors.draw(pass, studio, late));
    }
}

fn next<'a>(
    points: &'a mut Vec<Viewpoint>,
    used: &mut usize,
    studio: &Studio,
    view: &View,
) -> &'a mut Viewpoint {
    *used += 1;
    points.resize_with(points.len().max(*used), || Viewpoint::new(studio, view));
    points[*used - 1].view = *view;
    &mut points[*used - 1]
}

impl Viewpoint {
    fn new(Studio { gpu, pipelines, .. }: &Studio, view: &View) -> Self {
        let uniform = Mirrored::new(gpu, BufferUsages::UNIFORM, size_of::<Uniform>());
        Self {
            view: *view,
            depth: 0,
            uniform_group: gpu.bind(&pipelines.uniform_layout, &[uniform.buffer.as_entire_binding()]),
            uniform,
            list: DrawList::default(),
            actors: Actors::new(gpu),
            blended_indices: Mirrored::new(gpu, BufferUsages::INDEX, 0),
            children: Vec::new(),
        }
    }

    /// Chooses the lights, and the actors that its list can see.
    fn aim(&mut self, studio: &mut Studio, frame: &Frame, is_main: bool) {
        let (Some(scene), Some(level), view) = (&frame.scene, &studio.level, &self.view) else { return };
        let fog_zones = if studio.settings.volumetric_fog { level.fog_zones } else { 0 };
        let mut uniform = Uniform {
            to_clip: view.to_clip(),
            eye: view.eye(),
            shows_detail: studio.settings.detail_textures.into(),
            fog_zones: [fog_zones as u32, (fog_zones >> 32) as u32],
            ..Uniform::zeroed()
        };
        uniform.light_count = fill(&mut uniform.lights, &level.lighting.dynamic_lights(view));
        uniform.fog_count = fill(&mut uniform.fog, &level.lighting.fog(view));
        self.uniform.set(&studio.gpu, &[uniform]);
        self.actors.gather(&mut Sight { studio, frame, scene, list: &self.list, view }, is_main);
    }
}

fn fill<T: Copy>(slots: &mut [T], items: &[T]) -> u32 {
    slots.iter_mut().zip(items).map(|(slot, item)| *slot = *item).count() as u32
}
