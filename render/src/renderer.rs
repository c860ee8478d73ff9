//! The order of a frame: child views, what lies under the world, the main view, what lies under the flash, the flash, the canvas, gamma.

use std::sync::Arc;

use glam::Vec2;
use wandwork_world::scene::{Blend, Culling, LightCache, Texture};
use wandwork_world::stored::PolyFlags;
use wandwork_world::{Camera, EmitterSource, Frame, Rect, View};

use crate::actors::{MeshStore, Particles};
use crate::canvas::CanvasLayer;
use crate::diff_buffer::DiffBuffer;
use crate::enhanced::{Enhanced, TracedPages};
use crate::gpu::{COLOUR, Gpu};
use crate::level::GpuLevel;
use crate::measure::{FramePart, GpuPass, Meter, PassQueries};
use crate::pipelines::{PipelineKind, Pipelines};
use crate::target::{RenderTargets, cleared};
use crate::textures::TextureCache;
use crate::view::{MAIN_VIEW, Views};
use crate::{Error, Look, Settings, adapters};

/// Retail's display gamma is this times its `Brightness` setting, so the default of 0.4 changes nothing.
const GAMMA_PER_BRIGHTNESS: f32 = 2.5;

/// Draws frames to images, with no window. For a window, see [`Screen`](crate::Screen).
///
/// A renderer keeps the last scene that it drew on the GPU.
pub struct Renderer {
    pub(crate) context: RenderContext,
    views: Views,
    /// The layer under the world, the layer under the flash, and the layer that holds the flash and what lies over it.
    layers: [CanvasLayer; 3],
    world: Option<RenderTargets>,
    /// Targets of the output's size, needed only while the world is drawn at another size or in the enhanced look.
    screen: Option<RenderTargets>,
    gamma: DiffBuffer,
    gamma_group: wgpu::BindGroup,
    /// The texture that [`Renderer::stage`] draws to. `staged` holds the commands until they are submitted.
    pub(crate) offscreen: Option<wgpu::Texture>,
    pub(crate) staged: Option<wgpu::CommandBuffer>,
}

/// The device, pipelines, settings and caches that all the views of a frame share.
pub(crate) struct RenderContext {
    pub gpu: Gpu,
    pub pipelines: Pipelines,
    pub settings: Settings,
    pub culling: Culling,
    pub level: Option<GpuLevel>,
    pub meshes: MeshStore,
    pub particles: Particles,
    pub textures: TextureCache,
    pub meter: Meter,
    /// The level's traced light. It is kept in the original look too, so that flipping back is quick.
    pub traced: TracedPages,
    /// What the enhanced look needs, while it is the look.
    pub enhanced: Option<Enhanced>,
}

impl RenderContext {
    pub(crate) fn pipeline(&self, look: Look, kind: PipelineKind, blend: Blend) -> &wgpu::RenderPipeline {
        self.pipelines.get(&self.gpu, look, kind, blend)
    }

    /// Binds what a look's pipelines read besides the view, the level and a texture.
    pub(crate) fn bind_look(&self, pass: &mut wgpu::RenderPass, look: Look) {
        if let Some(enhanced) = self.enhanced.as_ref().filter(|_| look == Look::Enhanced) {
            enhanced.bind(pass);
        }
    }

    pub(crate) fn texture(&mut self, frame: &Frame, texture: &Arc<Texture>, flags: PolyFlags) -> usize {
        self.textures.number(&self.gpu, &self.pipelines, frame, texture, flags)
    }

    pub(crate) fn main_view(&self, camera: &Camera, screen: Vec2) -> View {
        camera.view(screen.x / screen.y).widened(self.settings.widening())
    }
}

impl Renderer {
    /// Opens the best adapter that works, whether a GPU or a software driver.
    pub fn new() -> Result<Self, Error> {
        adapters::open_best(|_, adapter| Self::with(Gpu::new(adapter)?, COLOUR))
    }

    pub(crate) fn with(gpu: Gpu, output: wgpu::TextureFormat) -> Result<Self, Error> {
        let settings = Settings::default();
        let pipelines = Pipelines::new(&gpu, output, &settings);
        let gamma = DiffBuffer::new(&gpu, wgpu::BufferUsages::UNIFORM, size_of::<f32>());
        gpu.check()?;
        Ok(Self {
            views: Views::default(),
            layers: [(); 3].map(|()| CanvasLayer::new(&gpu)),
            world: None,
            screen: None,
            offscreen: None,
            staged: None,
            gamma_group: gpu.bind(&pipelines.uniform_layout, &[gamma.buffer.as_entire_binding()]),
            gamma,
            context: RenderContext {
                pipelines,
                settings,
                culling: Culling::On,
                level: None,
                meshes: MeshStore::new(&gpu),
                particles: Particles::new(&gpu),
                textures: TextureCache::default(),
                meter: Meter::default(),
                traced: TracedPages::new(&gpu),
                enhanced: None,
                gpu,
            },
        })
    }

    /// The settings in use, with each value clamped to its range.
    pub fn settings(&self) -> Settings {
        self.context.settings
    }

    /// Changes the settings from the next frame on. A change of MSAA, anisotropy or quality uploads the level again.
    pub fn set_settings(&mut self, settings: Settings) {
        let (context, settings) = (&mut self.context, settings.within_range());
        let before = std::mem::replace(&mut context.settings, settings);
        if (before.msaa, before.anisotropy, before.quality)
            != (settings.msaa, settings.anisotropy, settings.quality)
        {
            context.enhanced = None;
            context.pipelines = Pipelines::new(&context.gpu, context.pipelines.output, &settings);
            self.world = None;
            self.screen = None;
            self.forget_level();
        }
    }

    /// Chooses where the enhanced look keeps the light that it has traced. At first it is kept nowhere.
    pub fn set_light_cache(&mut self, cache: Option<LightCache>) {
        self.context.traced.cache = cache;
    }

    /// Chooses whether a frame in the enhanced look waits for the level to be relit, as it does at first. If not, it
    /// uses the lightmaps until then, as a [`Screen`](crate::Screen) does.
    pub fn set_waiting_for_light(&mut self, waits: bool) {
        self.context.traced.waits = waits;
    }

    /// Turns culling on or off. It is on at first, and turning it off shows whether it is to blame for a hole.
    pub fn set_culling(&mut self, culling: Culling) {
        self.context.culling = culling;
    }

    /// The adapter's name and its graphics API, for reports.
    pub fn adapter(&self) -> String {
        let info = self.context.gpu.adapter.get_info();
        format!("{} ({})", info.name, info.backend)
    }

    /// How many bytes the renderer has sent to the GPU so far.
    pub fn uploaded_bytes(&self) -> u64 {
        self.context.gpu.uploaded.load(std::sync::atomic::Ordering::Relaxed)
    }

    /// Records a whole frame that ends in `output`.
    pub(crate) fn record(
        &mut self,
        frame: &Frame,
        emitters: &mut dyn EmitterSource,
        output: &wgpu::Texture,
    ) -> wgpu::CommandEncoder {
        self.load_scene(frame);
        let Self { context, views, layers: [behind, under, over], world, screen, gamma, gamma_group, .. } =
            self;
        let size = [output.width(), output.height()];
        let look = context.settings.look;
        let world = fitting_targets(world, context, look, context.settings.world_size(size));
        let needs_screen = world.size != size || look == Look::Enhanced;
        screen.take_if(|_| !needs_screen);
        let screen = needs_screen.then(|| &*fitting_targets(screen, context, Look::Original, size));
        let extent = screen.unwrap_or(world).extent();

        context.textures.begin();
        context.meter.lap(FramePart::Recording);
        let view = context.main_view(&frame.camera, extent);
        views.begin(context, frame, &view);
        behind.clear();
        behind.add_items(context, views, frame, &frame.canvas.under_world, world.extent());
        behind.leave_no_depth(context, frame);
        under.clear();
        if context.settings.coronas && !frame.hides_world {
            under.add_coronas(context, frame, &view, extent);
        }
        under.add_items(context, views, frame, &frame.canvas.under_flash, world.extent());
        over.clear();
        if screen.is_some() && look == Look::Original {
            over.add_picture(MAIN_VIEW, Rect { min: Vec2::ZERO, max: Vec2::ONE });
        }
        if context.settings.flashes && !frame.hides_world {
            over.add_flash(context, frame);
        }
        over.add_items(context, views, frame, &frame.canvas.over_flash, extent);
        context.meter.lap(FramePart::Canvas);
        views.finish(context, frame, emitters);
        context.meter.lap(FramePart::Actors);
        if let Some(mut enhanced) = context.enhanced.take() {
            enhanced.prepare(context, frame, views, world);
            context.enhanced = Some(enhanced);
            context.meter.lap(FramePart::Lighting);
        }
        behind.upload(&context.gpu);
        under.upload(&context.gpu);
        over.upload(&context.gpu);
        context.meter.lap(FramePart::Canvas);

        let mut encoder = context.gpu.device.create_command_encoder(&Default::default());
        if let Some(level) = &mut context.level {
            level.upload_relit_lightmaps(&context.gpu, &mut encoder);
        }
        views.pose(&mut encoder, context);
        context.enhanced.iter().for_each(|enhanced| enhanced.draw_shadows(&mut encoder, context, views));
        views.draw_children(&mut encoder, context, world);
        let mut pass = world.begin(&mut encoder, MAIN_VIEW, context.meter.queries(GpuPass::MainView));
        behind.draw(&mut pass, context, views, world, world);
        views.draw(&mut pass, context, world, MAIN_VIEW);
        under.draw(&mut pass, context, views, world, world);
        if let Some(screen) = screen {
            drop(pass);
            context.enhanced.iter().for_each(|enhanced| enhanced.post.draw_effects(&mut encoder, context));
            pass = screen.begin(&mut encoder, MAIN_VIEW, context.meter.queries(GpuPass::Scaling));
            context.enhanced.iter().for_each(|enhanced| enhanced.post.draw_picture(&mut pass));
        }
        over.draw(&mut pass, context, views, world, screen.unwrap_or(world));
        drop(pass);

        let brightness = context.settings.brightness.unwrap_or(frame.brightness);
        gamma.set(&context.gpu, &[1.0 / (GAMMA_PER_BRIGHTNESS * brightness.max(0.01))]);
        let queries = context.meter.queries(GpuPass::Gamma);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            timestamp_writes: queries.as_ref().map(PassQueries::render),
            color_attachments: &[Some(cleared(&output.create_view(&Default::default())))],
            ..Default::default()
        });
        pass.set_pipeline(&context.pipelines.display);
        pass.set_bind_group(0, &*gamma_group, &[]);
        pass.set_bind_group(1, screen.unwrap_or(world).picture(MAIN_VIEW), &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        context.meter.resolve(&mut encoder);
        context.meter.lap(FramePart::Recording);
        encoder
    }

    /// Finishes a frame's commands, which is when wgpu checks them and translates them for the driver.
    pub(crate) fn finish(&self, encoder: wgpu::CommandEncoder) -> wgpu::CommandBuffer {
        self.context.meter.skip();
        let commands = encoder.finish();
        self.context.meter.lap(FramePart::Recording);
        commands
    }

    pub(crate) fn send(&self, commands: wgpu::CommandBuffer) {
        self.context.meter.skip();
        self.context.gpu.queue.submit([commands]);
        self.context.meter.lap(FramePart::Submitting);
    }

    fn load_scene(&mut self, frame: &Frame) {
        let loaded = self.context.level.as_ref().map(|level| Arc::as_ptr(&level.scene));
        if loaded != frame.scene.as_ref().map(Arc::as_ptr) {
            self.forget_level();
            let RenderContext { gpu, pipelines, level, .. } = &mut self.context;
            *level = frame.scene.as_ref().map(|scene| GpuLevel::upload(gpu, pipelines, scene));
            self.context.meter.lap(FramePart::Uploading);
        }
        if let RenderContext { gpu, pipelines, level: Some(level), .. } = &mut self.context {
            level.update(gpu, pipelines, frame);
        }
        let RenderContext { gpu, pipelines, settings, level, traced, enhanced, .. } = &mut self.context;
        traced.follow(gpu, level.as_ref(), settings.look == Look::Enhanced);
        match settings.look {
            Look::Original => *enhanced = None,
            Look::Enhanced => {
                enhanced.get_or_insert_with(|| Enhanced::new(gpu, pipelines, settings)).begin(frame)
            }
        }
        self.context.meter.lap(FramePart::Lighting);
    }

    fn forget_level(&mut self) {
        let context = &mut self.context;
        context.level = None;
        context.enhanced.iter_mut().for_each(Enhanced::forget_level);
        context.meshes = MeshStore::new(&context.gpu);
        context.textures = TextureCache::default();
        // The views are reset too, since they remember lights by their numbers in the old scene.
        self.views = Views::default();
    }
}

fn fitting_targets<'a>(
    targets: &'a mut Option<RenderTargets>,
    context: &RenderContext,
    look: Look,
    size: [u32; 2],
) -> &'a mut RenderTargets {
    targets.take_if(|targets| (targets.look, targets.size) != (look, size));
    targets.get_or_insert_with(|| RenderTargets::new(&context.gpu, &context.pipelines, look, size))
}
