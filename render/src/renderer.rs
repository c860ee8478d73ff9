//! The order of a frame: child views, the main view, what lies under the flash, the flash, the canvas, gamma.

use std::sync::Arc;

use glam::Vec2;
use wandwork_world::scene::{Blend, Culling, Texture};
use wandwork_world::stored::PolyFlags;
use wandwork_world::{Camera, EmitterSource, Frame, Rect, View};

use crate::actors::{Particles, Store};
use crate::canvas::Layer;
use crate::gpu::{self, COLOUR, Gpu};
use crate::level::Level;
use crate::mirrored::Mirrored;
use crate::pipelines::{Kind, Pipelines};
use crate::target::{Easel, cleared};
use crate::textures::Textures;
use crate::view::{MAIN_VIEW, Views};
use crate::{Error, Settings};

/// Draws frames to images, with no window. For a window, see [`Screen`](crate::Screen).
///
/// It keeps the last scene that it drew on the GPU.
pub struct Renderer {
    pub(crate) studio: Studio,
    views: Views,
    /// Under the flash, and from it on.
    layers: [Layer; 2],
    world: Option<Easel>,
    /// Of the screen's size, where the world has another.
    screen: Option<Easel>,
    gamma: Mirrored,
    gamma_group: wgpu::BindGroup,
    /// What [`Renderer::stage`] draws to, and its commands.
    pub(crate) unseen: Option<wgpu::Texture>,
    pub(crate) staged: Option<wgpu::CommandBuffer>,
}

/// What all the views of a frame share.
pub(crate) struct Studio {
    pub gpu: Gpu,
    pub pipelines: Pipelines,
    pub settings: Settings,
    pub culling: Culling,
    pub level: Option<Level>,
    pub meshes: Store,
    pub particles: Particles,
    pub textures: Textures,
}

impl Studio {
    pub(crate) fn pipeline(&self, kind: Kind, blend: Blend) -> &wgpu::RenderPipeline {
        self.pipelines.get(&self.gpu, kind, blend)
    }

    pub(crate) fn texture(&mut self, frame: &Frame, texture: &Arc<Texture>, flags: PolyFlags) -> usize {
        self.textures.number(&self.gpu, &self.pipelines, frame, texture, flags)
    }

    pub(crate) fn main_view(&self, camera: &Camera, screen: Vec2) -> View {
        camera.view(screen.x / screen.y).widened(self.settings.widening())
    }
}

impl Renderer {
    /// Opens the best adapter that there is, be it a GPU or software.
    pub fn new() -> Result<Self, Error> {
        Self::with(Gpu::new(&gpu::instance(), None)?, COLOUR)
    }

    pub(crate) fn with(gpu: Gpu, output: wgpu::TextureFormat) -> Result<Self, Error> {
        let settings = Settings::default();
        let pipelines = Pipelines::new(&gpu, output, &settings);
        let gamma = Mirrored::new(&gpu, wgpu::BufferUsages::UNIFORM, size_of::<f32>());
        gpu.check()?;
        Ok(Self {
            views: Views::default(),
            layers: [(); 2].map(|()| Layer::new(&gpu)),
            world: None,
            screen: None,
            unseen: None,
            staged: None,
            gamma_group: gpu.bind(&pipelines.uniform_layout, &[gamma.buffer.as_entire_binding()]),
            gamma,
            studio: Studio {
                pipelines,
                settings,
                culling: Culling::On,
                level: None,
                meshes: Store::new(&gpu),
                particles: Particles::new(&gpu),
                textures: Textures::default(),
                gpu,
            },
        })
    }

    /// What it draws with, each value within its range.
    pub fn settings(&self) -> Settings {
        self.studio.settings
    }

    /// Takes effect with the next frame. A change of MSAA or anisotropy uploads the level again.
    pub fn set_settings(&mut self, settings: Settings) {
        let (studio, settings) = (&mut self.studio, settings.within_range());
        let before = std::mem::replace(&mut studio.settings, settings);
        if (before.msaa, before.anisotropy) != (settings.msaa, settings.anisotropy) {
            studio.pipelines = Pipelines::new(&studio.gpu, studio.pipelines.output, &settings);
            (self.world, self.screen) = (None, None);
            self.forget_level();
        }
    }

    /// Culling is on at first. Turning it off shows whether it is to blame for a hole.
    pub fn set_culling(&mut self, culling: Culling) {
        self.studio.culling = culling;
    }

    /// The adapter's name and its graphics API, for reports.
    pub fn adapter(&self) -> String {
        let info = self.studio.gpu.adapter.get_info();
        format!("{} ({})", info.name, info.backend)
    }

    /// How many bytes it has sent to the GPU so far.
    pub fn uploaded_bytes(&self) -> u64 {
        self.studio.gpu.uploaded.load(std::sync::atomic::Ordering::Relaxed)
    }

    /// Records a whole frame that ends in `output`.
    pub(crate) fn record(
        &mut self,
        frame: &Frame,
        emitters: &mut dyn EmitterSource,
        output: &wgpu::Texture,
    ) -> wgpu::CommandEncoder {
        self.load_scene(frame);
        let Self { studio, views, layers: [under, over], world, screen, gamma, gamma_group, .. } = self;
        let size = [output.width(), output.height()];
        let world = fitted(world, studio, studio.settings.world_size(size));
        screen.take_if(|_| world.size == size);
        let screen = (world.size != size).then(|| &*fitted(screen, studio, size));
        let extent = screen.unwrap_or(world).extent();

        studio.textures.begin();
        let view = studio.main_view(&frame.camera, extent);
        views.begin(studio, frame, &view);
        under.clear();
        if studio.settings.coronas && !frame.hides_world {
            under.add_coronas(studio, frame, &view, extent);
        }
        under.add_items(studio, views, frame, &frame.canvas.under_flash, world.extent());
        over.clear();
        if screen.is_some() {
            over.add_picture(MAIN_VIEW, Rect { min: Vec2::ZERO, max: Vec2::ONE });
        }
        if studio.settings.flashes && !frame.hides_world {
            over.add_flash(studio, frame);
        }
        over.add_items(studio, views, frame, &frame.canvas.over_flash, extent);
        views.finish(studio, frame, emitters);
        under.upload(&studio.gpu);
        over.upload(&studio.gpu);

        let mut encoder = studio.gpu.device.create_command_encoder(&Default::default());
        studio.level.iter_mut().for_each(|level| level.patch_lightmaps(&studio.gpu, &mut encoder));
        views.draw_children(&mut encoder, studio, world);
        let mut pass = world.begin(&mut encoder, MAIN_VIEW);
        views.draw(&mut pass, studio, world, MAIN_VIEW);
        under.draw(&mut pass, studio, views, world, world.extent());
        if let Some(screen) = screen {
            drop(pass);
            pass = screen.begin(&mut encoder, MAIN_VIEW);
        }
        over.draw(&mut pass, studio, views, world, extent);
        drop(pass);

        let brightness = studio.settings.brightness.unwrap_or(frame.brightness);
        gamma.set(&studio.gpu, &[1.0 / (2.5 * brightness.max(0.01))]);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(cleared(&output.create_view(&Default::default())))],
            ..Default::default()
        });
        pass.set_pipeline(&studio.pipelines.display);
        pass.set_bind_group(0, &*gamma_group, &[]);
        pass.set_bind_group(1, screen.unwrap_or(world).picture(MAIN_VIEW), &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        encoder
    }

    fn load_scene(&mut self, frame: &Frame) {
        let loaded = self.studio.level.as_ref().map(|level| Arc::as_ptr(&level.scene));
        if loaded != frame.scene.as_ref().map(Arc::as_ptr) {
            self.forget_level();
            let Studio { gpu, pipelines, level, .. } = &mut self.studio;
            *level = frame.scene.as_ref().map(|scene| Level::upload(gpu, pipelines, scene));
        }
        if let Studio { gpu, pipelines, level: Some(level), .. } = &mut self.studio {
            level.update(gpu, pipelines, frame);
        }
    }

    fn forget_level(&mut self) {
        let studio = &mut self.studio;
        (studio.level, studio.meshes, studio.textures) = (None, Store::new(&studio.gpu), Textures::default());
        // Views remember lights by their numbers in the old scene.
        self.views = Views::default();
    }
}

fn fitted<'a>(easel: &'a mut Option<Easel>, studio: &Studio, size: [u32; 2]) -> &'a mut Easel {
    easel.take_if(|easel| easel.size != size);
    easel.get_or_insert_with(|| Easel::new(&studio.gpu, &studio.pipelines, size))
}
