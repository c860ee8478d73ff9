//! Drawing to a window.

use wandwork_world::Frame;
use wandwork_world::scene::Culling;
use wgpu::{CurrentSurfaceTexture, TextureFormat};

use crate::gpu::{self, Gpu, LARGEST_SIDE};
use crate::{Error, Renderer};

/// Draws frames to a window, in step with its display.
pub struct Screen {
    renderer: Renderer,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface must be configured before it is next drawn to.
    stale: bool,
}

impl Screen {
    /// Takes a window, such as an `Arc<winit::window::Window>`, and its inner size in pixels.
    pub fn new(
        window: impl Into<wgpu::SurfaceTarget<'static>>,
        width: u32,
        height: u32,
    ) -> Result<Self, Error> {
        let instance = gpu::instance();
        let surface = instance.create_surface(window).map_err(|error| {
            // With no driver at all, it is the surface that fails first.
            Gpu::new(&instance, None).err().unwrap_or_else(|| Error::Window(error.to_string()))
        })?;
        let gpu = Gpu::new(&instance, Some(&surface))?;
        // The default is an sRGB format, which would brighten colours that are in display space already.
        let offered = surface.get_capabilities(&gpu.adapter).formats;
        let plain = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm, TextureFormat::Rgb10a2Unorm];
        let format = plain.into_iter().find(|format| offered.contains(format));
        let (format, defaults) = format
            .zip(surface.get_default_config(&gpu.adapter, 1, 1))
            .ok_or_else(|| Error::Window(format!("it offers no plain colour format, only {offered:?}")))?;
        let config =
            wgpu::SurfaceConfiguration { format, present_mode: wgpu::PresentMode::AutoVsync, ..defaults };
        let mut screen = Self { renderer: Renderer::with(gpu, format)?, surface, config, stale: true };
        screen.resize(width, height);
        Ok(screen)
    }

    /// Follows the window's inner size. While either side is zero, nothing is drawn.
    pub fn resize(&mut self, width: u32, height: u32) {
        let size = (width.min(LARGEST_SIDE), height.min(LARGEST_SIDE));
        self.stale |= size != (self.config.width, self.config.height);
        (self.config.width, self.config.height) = size;
    }

    /// As [`Renderer::set_culling`].
    pub fn set_culling(&mut self, culling: Culling) {
        self.renderer.set_culling(culling);
    }

    /// As [`Renderer::adapter`].
    pub fn adapter(&self) -> String {
        self.renderer.adapter()
    }

    /// Draws and shows a frame, waiting for the display if it is ahead.
    ///
    /// Returns false, without waiting, if the window is hidden or changing and the frame was dropped.
    pub fn present(&mut self, frame: &Frame) -> Result<bool, Error> {
        if self.config.width == 0 || self.config.height == 0 {
            return Ok(false);
        }
        if std::mem::take(&mut self.stale) {
            self.surface.configure(&self.renderer.gpu.device, &self.config);
            self.renderer.gpu.check()?;
        }
        let current = self.surface.get_current_texture();
        self.stale =
            matches!(current, CurrentSurfaceTexture::Suboptimal(_) | CurrentSurfaceTexture::Outdated);
        let output = match current {
            CurrentSurfaceTexture::Success(output) | CurrentSurfaceTexture::Suboptimal(output) => output,
            CurrentSurfaceTexture::Lost => return Err(Error::Window("its surface was lost".to_owned())),
            _ => return self.renderer.gpu.check().map(|()| false),
        };
        let commands = self.renderer.record(frame, &output.texture).finish();
        let gpu = &self.renderer.gpu;
        gpu.queue.submit([commands]);
        gpu.queue.present(output);
        gpu.check().map(|()| true)
    }
}
