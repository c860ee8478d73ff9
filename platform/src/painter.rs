//! Draws egui's shapes with a graphics device that may be replaced.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use egui::epaint::ImageDelta;
use egui::{ClippedPrimitive, TextureId, TexturesDelta};

#[derive(Default)]
pub(crate) struct Painter {
    renderer: Option<egui_wgpu::Renderer>,
    /// Changes to egui's textures, which pile up here while frames are dropped.
    pending: TexturesDelta,
    /// The changes that have made each texture what it is, from which a new device gets the same textures.
    applied: HashMap<TextureId, Vec<ImageDelta>>,
}

impl Painter {
    pub(crate) fn change_textures(&mut self, changes: TexturesDelta) {
        self.pending.append(changes);
    }

    /// Lets go of a device that was lost. Direct3D 12 cannot open a GPU again while anything holds its old device.
    pub(crate) fn forget_device(&mut self) {
        self.renderer = None;
    }

    /// Draws over what `texture` holds.
    pub(crate) fn paint(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        texture: &wgpu::Texture,
        shapes: &[ClippedPrimitive],
        pixels_per_point: f32,
    ) {
        let changes = std::mem::take(&mut self.pending.set);
        for (&id, change) in changes.iter().flat_map(|(id, list)| list.iter().map(move |change| (id, change)))
        {
            let applied = self.applied.entry(id).or_default();
            if change.is_whole() {
                applied.clear();
            }
            applied.push(change.clone());
        }
        let old = self.renderer.take();
        let draw = || {
            let is_new = old.is_none();
            let new = || egui_wgpu::Renderer::new(device, texture.format(), Default::default());
            let mut renderer = old.unwrap_or_else(new);
            for (&id, all) in &self.applied {
                let missing = if is_new { &all[..] } else { changes.get(&id).map_or(&[][..], |list| list) };
                missing.iter().for_each(|change| renderer.update_texture(device, queue, id, change));
            }
            let size_in_pixels = [texture.width(), texture.height()];
            let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
            renderer.update_buffers(device, queue, encoder, shapes, &screen);
            let view = texture.create_view(&Default::default());
            let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
            let colour =
                wgpu::RenderPassColorAttachment { view: &view, depth_slice: None, resolve_target: None, ops };
            let pass =
                wgpu::RenderPassDescriptor { color_attachments: &[Some(colour)], ..Default::default() };
            renderer.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), shapes, &screen);
            self.pending.free.iter().for_each(|id| renderer.free_texture(id));
            renderer
        };
        // egui panics if the device has just been lost. The screen then finds the loss, and opens a new device.
        self.renderer = catch_unwind(AssertUnwindSafe(draw)).ok();
        for id in self.pending.free.drain() {
            self.applied.remove(&id);
        }
    }
}

impl Drop for Painter {
    /// egui requires that texture changes are either applied or cleared before they are dropped.
    fn drop(&mut self) {
        self.pending.clear();
    }
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_new_device_draws_the_same_text_after_a_loss_in_mid_frame() {
    const SIDE: u32 = 64;
    let (context, mut painter) = (egui::Context::default(), Painter::default());
    // The second text adds glyphs, which reach the fonts' texture as patches.
    let mut draw = |text: &str, is_lost: bool| {
        let mut output = context.run_ui(Default::default(), |ui| _ = ui.label(text));
        painter.change_textures(std::mem::take(&mut output.textures_delta));
        let shapes = context.tessellate(output.shapes, 1.0);

        let adapter =
            pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).unwrap();
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
        let size = wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (4 * SIDE * SIDE).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        painter.forget_device();
        if is_lost {
            device.on_uncaptured_error(std::sync::Arc::new(drop));
            device.destroy();
        }
        painter.paint(&device, &queue, &mut encoder, &texture, &shapes, 1.0);
        if is_lost {
            return Vec::new();
        }
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIDE), ..Default::default() };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            size,
        );
        queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        buffer.get_mapped_range(..).unwrap().to_vec()
    };
    let first = draw("Wand", false);
    let second = draw("Quiz", false);
    assert!(first != second && first.iter().any(|&byte| byte != 0));
    draw("Quiz", true);
    assert!(draw("Wand", false) == first && draw("Quiz", false) == second);
}
