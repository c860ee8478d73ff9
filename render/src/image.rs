//! Drawing to memory, and saving the result.

use std::path::Path;
use std::time::{Duration, Instant};

use wandwork_world::stored::Image;
use wandwork_world::{EmitterSource, Frame};
use wgpu::TextureUsages;

use crate::gpu::{COLOUR, LARGEST_SIDE};
use crate::{DeviceError, Error, Renderer};

impl Renderer {
    /// Draws a frame with its particles and waits for the picture, which is opaque. In the enhanced look it first waits
    /// for the level to be relit.
    pub fn image(
        &mut self,
        frame: &Frame,
        mut particles: impl EmitterSource,
        width: u32,
        height: u32,
    ) -> Result<Image, Error> {
        self.submit();
        let output = self.output(width, height)?;
        self.context.meter.begin_frame(&self.context.gpu);
        let mut encoder = self.record(frame, &mut particles, &output);

        let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.context.gpu.buffer(wgpu::BufferUsages::MAP_READ, (stride * height) as usize);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(output.as_image_copy(), destination, output.size());
        self.send(self.finish(encoder));
        self.context.meter.end_frame();
        self.context.gpu.check()?;

        // The callback can be empty, because a failure to map shows when the range is asked for.
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.wait()?;
        let bytes =
            buffer.get_mapped_range(..).map_err(|error| Error::Device(DeviceError::ReadBack(error)))?;
        let rows = bytes.chunks_exact(stride as usize).map(|row| &row.as_chunks().0[..width as usize]);
        Ok(Image { width, height, pixels: rows.collect::<Vec<_>>().concat() })
    }

    /// Records a frame for an offscreen target, without submitting it. This lets a benchmark time the CPU's work
    /// alone.
    pub fn stage(
        &mut self,
        frame: &Frame,
        mut particles: impl EmitterSource,
        width: u32,
        height: u32,
    ) -> Result<(), Error> {
        self.submit();
        let kept =
            self.offscreen.take().filter(|output| (output.width(), output.height()) == (width, height));
        let output = kept.map_or_else(|| self.output(width, height), Ok)?;
        self.context.meter.begin_frame(&self.context.gpu);
        let encoder = self.record(frame, &mut particles, &output);
        self.staged = Some(self.finish(encoder));
        self.offscreen = Some(output);
        self.context.gpu.check()
    }

    /// Sends the GPU the frame that was [staged](Self::stage), if there is one.
    pub fn submit(&mut self) {
        if let Some(commands) = self.staged.take() {
            self.send(commands);
            self.context.meter.end_frame();
        }
    }

    /// Waits until the GPU has drawn all that was submitted.
    pub fn wait(&mut self) -> Result<(), Error> {
        let done = self.context.gpu.device.poll(wgpu::PollType::wait_indefinitely());
        done.map_err(|error| Error::Device(DeviceError::Poll(error.into())))?;
        self.context.gpu.check()
    }

    /// Draws a frame `count` times, and returns the mean time that each took until the GPU was done.
    pub fn time(
        &mut self,
        frame: &Frame,
        particles: impl EmitterSource + Copy,
        width: u32,
        height: u32,
        count: u32,
    ) -> Result<Duration, Error> {
        let mut draw = |count| {
            let start = Instant::now();
            for _ in 0..count {
                self.stage(frame, particles, width, height)?;
            }
            self.submit();
            self.wait().map(|()| start.elapsed() / count)
        };
        // The first draw creates the render targets, so it is not counted.
        draw(1).and_then(|_| draw(count.max(1)))
    }

    fn output(&self, width: u32, height: u32) -> Result<wgpu::Texture, Error> {
        if ![width, height].iter().all(|side| (1..=LARGEST_SIDE).contains(side)) {
            return Err(Error::Size(width, height));
        }
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        Ok(self.context.gpu.texture(COLOUR, usage, [width, height, 1], 1))
    }
}

/// Encodes an image as the bytes of a PNG file.
pub fn encode_png(image: &Image) -> Result<Vec<u8>, png::EncodingError> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width, image.height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.pixels.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}

/// Saves an image as a PNG file.
pub fn write_png(image: &Image, path: &Path) -> Result<(), Error> {
    let bytes = encode_png(image).map_err(|cause| wandwork_package::Error::file(path.display(), cause))?;
    Ok(wandwork_package::write_file(path, &bytes)?)
}
