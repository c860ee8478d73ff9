//! Drawing to a window.

#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::sync::Arc;
use std::time::{Duration, Instant};

use wandwork_world::scene::{Culling, LightCache};
use wandwork_world::{EmitterSource, Frame};
use wgpu::{AdapterInfo, CurrentSurfaceTexture, DeviceType, PresentMode, TextureFormat};

use crate::gpu::{Gpu, LARGEST_SIDE};
use crate::{Error, FrameCost, FramePart, Renderer, Settings, WindowError, adapters};

/// A device is given up after this many failures in a row, once they have also lasted [`GIVE_UP_AFTER`].
const MOST_FAILURES: u32 = 3;
/// A driver takes seconds to start again, so failures are borne for this long.
const GIVE_UP_AFTER: Duration = Duration::from_secs(10);
/// A GPU that was lost has this long to come back, before a software driver may take its place.
const WAIT_FOR_GPU: Duration = Duration::from_secs(7);

/// Draws frames to a window. It outlives the loss of its surface, and of its device.
pub struct Screen {
    window: Arc<dyn wgpu::DisplayAndWindowHandle>,
    size: [u32; 2],
    settings: Settings,
    light_cache: Option<LightCache>,
    culling: Culling,
    is_measuring: bool,
    adapter: String,
    is_software: bool,
    /// An entry for each swapchain that has failed without showing a frame, since one was last shown.
    fruitless: Vec<AdapterInfo>,
    /// The swapchain, which is `None` from a loss until the next frame.
    swapchain: Option<Swapchain>,
    /// The number of failures since a frame was last shown, and the time of the first of them.
    failures: Option<(u32, Instant)>,
}

/// A frame that has been drawn and is about to be shown.
#[non_exhaustive]
pub struct Target<'a> {
    /// The device, which is replaced after a loss.
    pub device: &'a wgpu::Device,
    /// The device's queue.
    pub queue: &'a wgpu::Queue,
    /// The encoder that holds the frame's passes.
    pub encoder: &'a mut wgpu::CommandEncoder,
    /// The window's picture. Its colours are in display space.
    pub texture: &'a wgpu::Texture,
}

/// The window's surface and its renderer, which are made anew when the surface or the device is lost.
struct Swapchain {
    surface: wgpu::Surface<'static>,
    renderer: Renderer,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface must be configured before it is next drawn to.
    stale: bool,
    has_shown: bool,
    /// A test's replacement for the surface's next answer, since no driver times out or loses a surface on request.
    #[cfg(test)]
    next_answer: Option<CurrentSurfaceTexture>,
}

impl Screen {
    /// Takes a window, such as an `Arc<winit::window::Window>`, and its inner size in pixels.
    pub fn new(
        window: impl wgpu::DisplayAndWindowHandle + 'static,
        width: u32,
        height: u32,
    ) -> Result<Self, Error> {
        let window: Arc<dyn wgpu::DisplayAndWindowHandle> = Arc::new(window);
        let swapchain = Swapchain::new(&window, |_| true)?;
        let (adapter, settings) = (swapchain.renderer.adapter(), Settings::default());
        Ok(Self {
            window,
            size: [width, height],
            settings,
            light_cache: None,
            culling: Culling::On,
            is_measuring: false,
            adapter,
            is_software: swapchain.adapter().device_type == DeviceType::Cpu,
            fruitless: Vec::new(),
            swapchain: Some(swapchain),
            failures: None,
        })
    }

    /// Follows the window's inner size. While either side is zero, nothing is drawn.
    pub fn resize(&mut self, width: u32, height: u32) {
        self.size = [width, height];
    }

    /// As [`Renderer::set_settings`].
    pub fn set_settings(&mut self, settings: Settings) {
        self.settings = settings;
    }

    /// As [`Renderer::set_light_cache`].
    pub fn set_light_cache(&mut self, cache: Option<LightCache>) {
        self.light_cache = cache;
    }

    /// Whether the level is being relit for the enhanced look. A screen does not wait for that, but fades it in.
    pub fn is_relighting(&self) -> bool {
        self.swapchain.as_ref().is_some_and(|swapchain| swapchain.renderer.context.traced.is_under_way())
    }

    /// As [`Renderer::set_culling`].
    pub fn set_culling(&mut self, culling: Culling) {
        self.culling = culling;
    }

    /// As [`Renderer::set_measuring`].
    pub fn set_measuring(&mut self, is_on: bool) {
        self.is_measuring = is_on;
    }

    /// As [`Renderer::has_timestamps`]. It is false while the device is lost.
    pub fn has_timestamps(&self) -> bool {
        self.swapchain.as_ref().is_some_and(|swapchain| swapchain.renderer.has_timestamps())
    }

    /// As [`Renderer::take_costs`]. What `on_top` draws is neither counted nor timed.
    pub fn take_costs(&mut self) -> Vec<FrameCost> {
        self.swapchain.as_mut().map(|swapchain| swapchain.renderer.take_costs()).unwrap_or_default()
    }

    /// As [`Renderer::adapter`].
    pub fn adapter(&self) -> String {
        self.adapter.clone()
    }

    /// Whether the adapter is a software driver, which is too slow to play on.
    pub fn is_software(&self) -> bool {
        self.is_software
    }

    /// False from a loss until the next call of [`present`](Self::present). Whoever kept anything of a [`Target`]'s
    /// device must drop it before that call, or Direct3D 12 cannot open the same GPU again.
    pub fn has_device(&self) -> bool {
        self.swapchain.is_some()
    }

    /// Draws and shows a frame, waiting for the display if it is ahead and vsync is on.
    ///
    /// `on_top` draws over the finished picture. Returns false, without waiting, if the frame was dropped because
    /// the window is hidden, changing or lost. It fails only when opening a new device has not helped.
    pub fn present(
        &mut self,
        frame: &Frame,
        mut particles: impl EmitterSource,
        on_top: &mut dyn FnMut(Target),
    ) -> Result<bool, Error> {
        if self.size.contains(&0) {
            return Ok(false);
        }
        let outcome = self.try_to_present(frame, &mut particles, on_top);
        match outcome {
            Ok(true) => {
                self.failures = None;
                self.fruitless.clear();
            }
            Ok(false) => {}
            Err(_) => {
                let (count, since) = self.failures.get_or_insert_with(|| (0, Instant::now()));
                *count += 1;
                if *count < MOST_FAILURES || since.elapsed() < GIVE_UP_AFTER {
                    return Ok(false);
                }
            }
        }
        outcome
    }

    /// Presents a frame. A failure drops the swapchain, so that the next call makes a new one.
    fn try_to_present(
        &mut self,
        frame: &Frame,
        emitters: &mut dyn EmitterSource,
        on_top: &mut dyn FnMut(Target),
    ) -> Result<bool, Error> {
        let mut swapchain = self.swapchain.take().map_or_else(|| self.reopen(), Ok)?;
        swapchain.renderer.set_settings(self.settings);
        swapchain.renderer.context.traced.cache.clone_from(&self.light_cache);
        swapchain.renderer.set_waiting_for_light(false);
        swapchain.renderer.set_culling(self.culling);
        swapchain.renderer.set_measuring(self.is_measuring);
        let shown = swapchain.present(frame, emitters, self.size.map(|side| side.min(LARGEST_SIDE)), on_top);
        match shown {
            Ok(is_shown) => {
                swapchain.has_shown |= is_shown;
                self.swapchain = Some(swapchain);
            }
            Err(_) if swapchain.has_shown => {}
            Err(_) => self.fruitless.push(swapchain.adapter()),
        }
        shown
    }

    /// Makes a swapchain after a failure. An adapter that keeps opening but never shows a frame gives way to another.
    fn reopen(&mut self) -> Result<Swapchain, Error> {
        let waits_for_gpu =
            !self.is_software && self.failures.is_some_and(|(_, since)| since.elapsed() < WAIT_FOR_GPU);
        let is_allowed = |adapter: &AdapterInfo| !waits_for_gpu || adapter.device_type != DeviceType::Cpu;
        let is_promising = |adapter: &AdapterInfo| {
            self.fruitless.iter().filter(|&other| other == adapter).count() < MOST_FAILURES as usize
        };
        let swapchain = Swapchain::new(&self.window, |adapter| is_allowed(adapter) && is_promising(adapter))
            .or_else(|_| Swapchain::new(&self.window, is_allowed))?;
        self.adapter = swapchain.renderer.adapter();
        self.is_software = swapchain.adapter().device_type == DeviceType::Cpu;
        Ok(swapchain)
    }
}

impl Swapchain {
    /// Opens the best adapter that `is_wanted` and that can draw to the window.
    fn new(
        window: &Arc<dyn wgpu::DisplayAndWindowHandle>,
        is_wanted: impl Fn(&AdapterInfo) -> bool,
    ) -> Result<Self, Error> {
        adapters::open_best(|instance, adapter| {
            if !is_wanted(&adapter.get_info()) {
                return Err(Error::NoAdapter);
            }
            let surface = instance.create_surface(window.clone());
            Self::on(surface.map_err(|error| Error::Window(WindowError::Surface(error)))?, adapter)
        })
    }

    fn on(surface: wgpu::Surface<'static>, adapter: wgpu::Adapter) -> Result<Self, Error> {
        if !adapter.is_surface_supported(&surface) {
            return Err(Error::NoAdapter);
        }
        let gpu = Gpu::new(adapter)?;
        // The default is an sRGB format, which would brighten colours that are in display space already.
        let offered = surface.get_capabilities(&gpu.adapter).formats;
        let plain = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm, TextureFormat::Rgb10a2Unorm];
        let format = plain.into_iter().find(|format| offered.contains(format));
        let (format, defaults) = format
            .zip(surface.get_default_config(&gpu.adapter, 1, 1))
            .ok_or(Error::Window(WindowError::Format(offered)))?;
        let config = wgpu::SurfaceConfiguration { format, ..defaults };
        Ok(Self {
            renderer: Renderer::with(gpu, format)?,
            surface,
            config,
            stale: true,
            has_shown: false,
            #[cfg(test)]
            next_answer: None,
        })
    }

    fn adapter(&self) -> AdapterInfo {
        self.renderer.context.gpu.adapter.get_info()
    }

    fn present(
        &mut self,
        frame: &Frame,
        emitters: &mut dyn EmitterSource,
        [width, height]: [u32; 2],
        on_top: &mut dyn FnMut(Target),
    ) -> Result<bool, Error> {
        let present_mode =
            if self.renderer.settings().vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
        let config = wgpu::SurfaceConfiguration { width, height, present_mode, ..self.config.clone() };
        let gpu = &self.renderer.context.gpu;
        if self.stale || config != self.config {
            self.config = config;
            self.surface.configure(&gpu.device, &self.config);
            gpu.check()?;
        }
        self.renderer.context.meter.begin_frame(gpu);
        #[cfg(not(test))]
        let current = self.surface.get_current_texture();
        #[cfg(test)]
        let current = self.next_answer.take().unwrap_or_else(|| self.surface.get_current_texture());
        self.stale =
            matches!(current, CurrentSurfaceTexture::Suboptimal(_) | CurrentSurfaceTexture::Outdated);
        let output = match current {
            CurrentSurfaceTexture::Success(output) | CurrentSurfaceTexture::Suboptimal(output) => output,
            // A lost device shows as `Validation`, since its callback waits for a poll that would never come.
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                return gpu.check().and(Err(Error::Window(WindowError::Lost)));
            }
            _ => return gpu.check().map(|()| false),
        };
        self.renderer.context.meter.lap(FramePart::Waiting);
        let mut encoder = self.renderer.record(frame, emitters, &output.texture);
        let gpu = &self.renderer.context.gpu;
        on_top(Target {
            device: &gpu.device,
            queue: &gpu.queue,
            encoder: &mut encoder,
            texture: &output.texture,
        });
        self.renderer.send(self.renderer.finish(encoder));
        gpu.queue.present(output);
        self.renderer.context.meter.lap(FramePart::Waiting);
        self.renderer.context.meter.end_frame();
        gpu.check().map(|()| true)
    }
}
