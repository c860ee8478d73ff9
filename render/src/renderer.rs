//! The order of a frame: skies, the main view, then flash and gamma.

use std::sync::Arc;

use wandwork_world::Frame;
use wandwork_world::scene::Culling;

use crate::Error;
use crate::gpu::{self, COLOUR, DEPTH, Gpu, Mirrored};
use crate::level::Level;
use crate::pipelines::Pipelines;
use crate::view::{ViewTarget, begin_pass};

/// Each sky in sight costs a picture. Backdrops of any more show their own textures.
const MOST_SKIES: usize = 8;

/// Draws frames to images, with no window. For a window, see [`Screen`](crate::Screen).
///
/// It keeps the last scene that it drew on the GPU.
pub struct Renderer {
    pub(crate) gpu: Gpu,
    pipelines: Pipelines,
    culling: Culling,
    level: Option<Level>,
    targets: Option<Targets>,
    display: Mirrored,
    display_group: wgpu::BindGroup,
}

/// What is made again when the size changes.
struct Targets {
    size: [u32; 2],
    depth: wgpu::TextureView,
    main: ViewTarget,
    skies: Vec<ViewTarget>,
}

impl Renderer {
    /// Opens the best adapter that there is, be it a GPU or software.
    pub fn new() -> Result<Self, Error> {
        Self::with(Gpu::new(&gpu::instance(), None)?, COLOUR)
    }

    pub(crate) fn with(gpu: Gpu, output: wgpu::TextureFormat) -> Result<Self, Error> {
        let pipelines = Pipelines::new(&gpu, output);
        let display = Mirrored::new(&gpu, wgpu::BufferUsages::UNIFORM, size_of::<[f32; 8]>());
        let display_group = gpu.bind(&pipelines.uniform_layout, &[display.buffer.as_entire_binding()]);
        gpu.check()?;
        Ok(Self { gpu, pipelines, culling: Culling::On, level: None, targets: None, display, display_group })
    }

    /// Culling is on at first. Turning it off shows whether it is to blame for a hole.
    pub fn set_culling(&mut self, culling: Culling) {
        self.culling = culling;
    }

    /// The adapter's name and its graphics API, for reports.
    pub fn adapter(&self) -> String {
        let info = self.gpu.adapter.get_info();
        format!("{} ({})", info.name, info.backend)
    }

    /// How many bytes it has sent to the GPU so far.
    pub fn uploaded_bytes(&self) -> u64 {
        self.gpu.uploaded.load(std::sync::atomic::Ordering::Relaxed)
    }

    /// Records a whole frame that ends in `output`.
    pub(crate) fn record(&mut self, frame: &Frame, output: &wgpu::Texture) -> wgpu::CommandEncoder {
        self.load_scene(frame);
        let (gpu, pipelines, size) = (&self.gpu, &self.pipelines, [output.width(), output.height()]);
        self.targets.take_if(|targets| targets.size != size);
        let targets = self.targets.get_or_insert_with(|| Targets::new(gpu, pipelines, size));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        match &mut self.level {
            Some(level) => {
                level.update(gpu, pipelines, frame);
                targets.draw_level(gpu, pipelines, level, frame, self.culling, &mut encoder);
            }
            None => drop(targets.main.begin(&mut encoder, &targets.depth)),
        }

        let flash = frame.flash.fog.extend(frame.flash.scale.clamp(0.0, 1.0));
        let exponent = 1.0 / (2.5 * frame.brightness.max(0.01));
        self.display.set(gpu, &[flash, glam::Vec4::splat(exponent)]);
        let mut pass = begin_pass(&mut encoder, &output.create_view(&Default::default()), None);
        pass.set_pipeline(&pipelines.display);
        pass.set_bind_group(0, &self.display_group, &[]);
        pass.set_bind_group(1, &targets.main.picture, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        encoder
    }

    fn load_scene(&mut self, frame: &Frame) {
        self.level
            .take_if(|level| !frame.scene.as_ref().is_some_and(|scene| Arc::ptr_eq(scene, &level.scene)));
        if let (None, Some(scene)) = (&self.level, &frame.scene) {
            // Views remember lights by their numbers in the old scene.
            self.targets = None;
            self.level = Some(Level::upload(&self.gpu, &self.pipelines, scene));
        }
    }
}

impl Targets {
    fn new(gpu: &Gpu, pipelines: &Pipelines, size: [u32; 2]) -> Self {
        let depth = gpu.texture(DEPTH, wgpu::TextureUsages::RENDER_ATTACHMENT, [size[0], size[1], 1], 1);
        let main = ViewTarget::new(gpu, pipelines, size);
        Self { size, depth: depth.create_view(&Default::default()), main, skies: Vec::new() }
    }

    fn draw_level(
        &mut self,
        gpu: &Gpu,
        pipelines: &Pipelines,
        level: &mut Level,
        frame: &Frame,
        culling: Culling,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        let view = frame.camera.view(self.size[0] as f32 / self.size[1] as f32);
        self.main.aim(gpu, level, frame, &view, culling);
        self.main.cast(gpu, pipelines, level, frame, encoder);
        let mut in_sight = self.main.skies();
        in_sight.retain(|&sky| usize::from(sky) < frame.skies.len());
        in_sight.truncate(MOST_SKIES);
        while self.skies.len() < in_sight.len() {
            self.skies.push(ViewTarget::new(gpu, pipelines, self.size));
        }
        for (&sky, target) in in_sight.iter().zip(&mut self.skies) {
            target.aim(gpu, level, frame, &view.of_sky(&frame.skies[usize::from(sky)]), culling);
            target.cast(gpu, pipelines, level, frame, encoder);
            target.draw(&mut target.begin(encoder, &self.depth), gpu, pipelines, level, &[]);
        }
        let skies: Vec<_> = in_sight.into_iter().zip(&self.skies).collect();
        self.main.draw(&mut self.main.begin(encoder, &self.depth), gpu, pipelines, level, &skies);
    }
}
