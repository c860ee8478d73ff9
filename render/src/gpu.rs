//! The device, and the few ways in which this crate makes resources on it.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use wandwork_world::stored::Image;

use crate::{DeviceError, Error};

/// The format of every picture and texture. It is not an sRGB format, so nothing is converted on the way in or out.
pub(crate) const COLOUR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// The format of the world's pictures in the enhanced look. Colours may exceed 1, and alpha is the distance along the
/// view's axis.
pub(crate) const HDR_COLOUR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
pub(crate) const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// The longest side of a texture under wgpu's default limits, in pixels.
pub const LARGEST_SIDE: u32 = 8192;

pub(crate) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The number of bytes uploaded so far.
    pub uploaded: AtomicU64,
    /// The device's first failure. Without a handler that keeps it here, wgpu would panic.
    failure: Arc<OnceLock<DeviceError>>,
}

impl Gpu {
    pub(crate) fn new(adapter: wgpu::Adapter) -> Result<Self, Error> {
        // Timestamps cost nothing until a pass asks for them, and cannot be enabled later.
        let required_features = adapter.features() & wgpu::Features::TIMESTAMP_QUERY;
        let request =
            adapter.request_device(&wgpu::DeviceDescriptor { required_features, ..Default::default() });
        let (device, queue) =
            pollster::block_on(request).map_err(|error| Error::Device(DeviceError::Request(error)))?;

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| DeviceError::Uncaptured(Arc::new(error)));
        }));
        device.set_device_lost_callback(move |_, why| {
            on_loss.get_or_init(|| DeviceError::Lost(why));
        });
        Ok(Self { adapter, device, queue, uploaded: AtomicU64::new(0), failure })
    }

    pub(crate) fn has_timestamps(&self) -> bool {
        self.device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        self.failure.get().map_or(Ok(()), |failure| Err(Error::Device(failure.clone())))
    }

    pub(crate) fn buffer(&self, usage: wgpu::BufferUsages, size: usize) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            // An empty buffer cannot be bound.
            size: size.max(64) as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    pub(crate) fn buffer_of<T: bytemuck::Pod>(&self, usage: wgpu::BufferUsages, items: &[T]) -> wgpu::Buffer {
        let buffer = self.buffer(usage, size_of_val(items));
        self.write(&buffer, 0, bytemuck::cast_slice(items));
        buffer
    }

    /// Writes the slices that `fill` gives, end to end, from the start of a buffer. Together they may hold at most
    /// `room` items.
    pub(crate) fn write_pieces<T: bytemuck::Pod>(
        &self,
        buffer: &wgpu::Buffer,
        room: usize,
        fill: impl FnOnce(&mut dyn FnMut(&[T])),
    ) {
        let (size, mut end) = (room * size_of::<T>(), 0);
        let staged =
            wgpu::BufferSize::new(size as u64).and_then(|size| self.queue.write_buffer_with(buffer, 0, size));
        let Some(mut staged) = staged else { return };
        fill(&mut |piece| {
            let start = end;
            end += size_of_val(piece);
            staged.slice(start..end).copy_from_slice(bytemuck::cast_slice(piece));
        });
        self.uploaded.fetch_add(size as u64, Ordering::Relaxed);
    }

    pub(crate) fn write(&self, buffer: &wgpu::Buffer, offset: usize, bytes: &[u8]) {
        self.uploaded.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        self.queue.write_buffer(buffer, offset as u64, bytes);
    }

    /// Makes a texture. The array holds its width, its height and its number of layers.
    pub(crate) fn texture(
        &self,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
        [width, height, depth_or_array_layers]: [u32; 3],
        mip_level_count: u32,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers },
            mip_level_count,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        })
    }

    /// Makes an attachment that passes draw to and no shader reads.
    pub(crate) fn attachment(
        &self,
        format: wgpu::TextureFormat,
        [width, height]: [u32; 2],
        sample_count: u32,
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// Makes a texture array that shaders read. The first argument holds its width, its height and its number of
    /// mips.
    pub(crate) fn sampled(&self, [width, height, levels]: [u32; 3], layers: u32) -> wgpu::Texture {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        self.texture(COLOUR, usage, [width, height, layers], levels)
    }

    pub(crate) fn upload(&self, texture: &wgpu::Texture, layer: u32, mips: &[Image]) {
        let origin = wgpu::Origin3d { z: layer, ..wgpu::Origin3d::ZERO };
        for (image, mip_level) in mips.iter().zip(0..) {
            self.uploaded.fetch_add(size_of_val(&image.pixels[..]) as u64, Ordering::Relaxed);
            self.queue.write_texture(
                wgpu::TexelCopyTextureInfo { mip_level, origin, ..texture.as_image_copy() },
                image.pixels.as_flattened(),
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(image.width * 4), ..Default::default() },
                wgpu::Extent3d { width: image.width, height: image.height, depth_or_array_layers: 1 },
            );
        }
    }

    /// Makes a bind group, with the resources bound in order from 0.
    pub(crate) fn bind(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource],
    ) -> wgpu::BindGroup {
        let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = resources.iter().cloned().zip(0..).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }
}

/// Views a texture as an array, even if it has only one layer.
pub(crate) fn array_view(texture: &wgpu::Texture) -> wgpu::TextureView {
    let dimension = Some(wgpu::TextureViewDimension::D2Array);
    texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
}
