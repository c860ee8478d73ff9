//! A frame's points of view. Each draws the level into a picture of its own, which its parent shows.

use glam::Vec4;
use wandwork_world::scene::{Blend, DrawList};
use wandwork_world::{Frame, MeshInstance, View};
use wgpu::BufferUsages;

use crate::actors::{Actors, Sight};
use crate::gpu::Mirrored;
use crate::pipelines::Kind;
use crate::renderer::Studio;
use crate::target::Easel;

/// The number of the main view, and of its picture.
pub(crate) const MAIN_VIEW: usize = 0;
/// Each view costs a picture. Surfaces that would need more show their own textures.
const MOST_VIEWS: usize = 12;
const MOST_LONE_MESHES: usize = 64;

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
    uniform: Mirrored,
    uniform_group: wgpu::BindGroup,
    list: DrawList,
    actors: Actors,
    blended_indices: Mirrored,
    /// Each sky, with the view that sees it.
    children: Vec<(u8, usize)>,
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
        let number = self.add(studio, frame, view)?;
        let mut skies: Vec<u8> =
            self.views[number].list.solid.iter().filter_map(|draw| draw.state.sky).collect();
        skies.sort_unstable();
        skies.dedup();
        for sky in skies {
            let pose = frame.skies.get(usize::from(sky));
            let child = pose.and_then(|pose| self.add(studio, frame, &view.of_sky(pose)));
            self.views[number].children.extend(child.map(|child| (sky, child)));
        }
        Some(number)
    }

    fn add(&mut self, studio: &mut Studio, frame: &Frame, view: &View) -> Option<usize> {
        let scene = frame.scene.as_ref().filter(|_| self.used < MOST_VIEWS)?;
        let point = next(&mut self.views, &mut self.used, studio);
        scene.select(view, &frame.movers, studio.culling, &mut point.list);
        point.blended_indices.set(&studio.gpu, &point.list.blended_indices);
        point.children.clear();
        point.aim(studio, frame, view);
        Some(self.used - 1)
    }

    pub(crate) fn add_lone_mesh(
        &mut self,
        studio: &mut Studio,
        frame: &Frame,
        view: &View,
        mesh: &MeshInstance,
    ) -> Option<usize> {
        let scene = Some(frame.scene.clone().filter(|_| self.lone_used < MOST_LONE_MESHES)?);
        let alone = Frame { scene, time: frame.time, meshes: vec![mesh.clone()], ..Frame::default() };
        next(&mut self.lone, &mut self.lone_used, studio).aim(studio, &alone, view);
        Some(self.lone_used - 1)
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
            self.draw(&mut easel.begin(encoder, number), studio, easel, number);
        }
    }

    pub(crate) fn draw(&self, pass: &mut wgpu::RenderPass, studio: &Studio, easel: &Easel, number: usize) {
        let Some(level) = studio.level.as_ref().filter(|_| number != MAIN_VIEW || self.shows_main) else {
            return;
        };
        let point = &self.views[number];
        pass.set_bind_group(0, &point.uniform_group, &[]);
        let lists = [
            (&point.list.solid, &level.indices, false),
            (&point.list.blended, &point.blended_indices.buffer, true),
        ];
        for (draws, indices, late) in lists {
            pass.set_bind_group(1, &level.group, &[]);
            pass.set_vertex_buffer(0, level.vertices.slice(..));
            let mut current = None;
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            for draw in draws {
                if current.replace(draw.state) != Some(draw.state) {
                    let (pipeline, textures) =
                        match point.children.iter().find(|&&(sky, _)| Some(sky) == draw.state.sky) {
                            Some(&(_, child)) => {
                                (studio.pipeline(Kind::Opening, Blend::Opaque), easel.picture(child))
                            }
                            None => {
                                (studio.pipeline(Kind::Surface, draw.state.blend), level.textures(draw.state))
                            }
                        };
                    pass.set_pipeline(pipeline);
                    pass.set_bind_group(2, textures, &[]);
                }
                let instance = draw.mover.map_or(0, |mover| mover + 1);
                pass.draw_indexed(draw.indices.clone(), 0, instance..instance + 1);
            }
            point.actors.draw(pass, studio, late);
        }
    }

    pub(crate) fn draw_lone_mesh(&self, pass: &mut wgpu::RenderPass, studio: &Studio, number: usize) {
        pass.set_bind_group(0, &self.lone[number].uniform_group, &[]);
        [false, true].into_iter().for_each(|late| self.lone[number].actors.draw(pass, studio, late));
    }
}

fn next<'a>(points: &'a mut Vec<Viewpoint>, used: &mut usize, studio: &Studio) -> &'a mut Viewpoint {
    *used += 1;
    points.resize_with(points.len().max(*used), || Viewpoint::new(studio));
    &mut points[*used - 1]
}

impl Viewpoint {
    fn new(Studio { gpu, pipelines, .. }: &Studio) -> Self {
        let uniform = Mirrored::new(gpu, BufferUsages::UNIFORM, size_of::<[Vec4; 5]>());
        Self {
            uniform_group: gpu.bind(&pipelines.uniform_layout, &[uniform.buffer.as_entire_binding()]),
            uniform,
            list: DrawList::default(),
            actors: Actors::new(gpu),
            blended_indices: Mirrored::new(gpu, BufferUsages::INDEX, 0),
            children: Vec::new(),
        }
    }

    /// Chooses the actors that its list can see.
    fn aim(&mut self, studio: &mut Studio, frame: &Frame, view: &View) {
        let (Some(scene), to_clip, eye) = (&frame.scene, view.to_clip(), view.eye()) else { return };
        self.uniform.set(
            &studio.gpu,
            &[to_clip.x_axis, to_clip.y_axis, to_clip.z_axis, to_clip.w_axis, eye.extend(0.0)],
        );
        self.actors.prepare(&mut Sight { studio, scene, list: &self.list, eye }, frame);
    }
}
