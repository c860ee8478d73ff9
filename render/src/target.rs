//! The render targets that passes draw to.

use wgpu::TextureUsages;

use crate::Look;
use crate::gpu::{DEPTH, Gpu};
use crate::measure::PassQueries;
use crate::pipelines::{Pipelines, colour_format};

/// Colour targets of one size, one for each view. They are drawn one after another, so they share a depth buffer
/// and an MSAA buffer.
pub(crate) struct RenderTargets {
    pub size: [u32; 2],
    /// The look whose pipelines can draw to these targets.
    pub look: Look,
    depth: wgpu::TextureView,
    samples: Option<wgpu::TextureView>,
    /// Each picture as an attachment to draw to, and as a texture to read.
    pictures: Vec<(wgpu::TextureView, wgpu::BindGroup)>,
}

impl RenderTargets {
    pub(crate) fn new(gpu: &Gpu, pipelines: &Pipelines, look: Look, size: [u32; 2]) -> Self {
        let count = pipelines.samples[look as usize];
        let attachment = |format| gpu.attachment(format, size, count);
        let samples = (count > 1).then(|| attachment(colour_format(look)));
        let mut targets = Self { size, look, depth: attachment(DEPTH), samples, pictures: Vec::new() };
        targets.reserve(gpu, pipelines, 1);
        targets
    }

    pub(crate) fn extent(&self) -> glam::Vec2 {
        glam::UVec2::from(self.size).as_vec2()
    }

    pub(crate) fn reserve(&mut self, gpu: &Gpu, pipelines: &Pipelines, pictures: usize) {
        while self.pictures.len() < pictures {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            let colour = gpu.texture(colour_format(self.look), usage, [self.size[0], self.size[1], 1], 1);
            let [group, _] = pipelines.bind_texture(gpu, &colour, true);
            self.pictures.push((colour.create_view(&Default::default()), group));
        }
    }

    pub(crate) fn picture(&self, number: usize) -> &wgpu::BindGroup {
        &self.pictures[number].1
    }

    pub(crate) fn picture_view(&self, number: usize) -> &wgpu::TextureView {
        &self.pictures[number].0
    }

    /// Begins a render pass on a picture, cleared to black.
    pub(crate) fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        number: usize,
        queries: Option<PassQueries>,
    ) -> wgpu::RenderPass<'a> {
        let (picture, store) = (&self.pictures[number].0, wgpu::StoreOp::Discard);
        let colour = match &self.samples {
            Some(samples) => {
                let plain = cleared(samples);
                let ops = wgpu::Operations { store, ..plain.ops };
                wgpu::RenderPassColorAttachment { resolve_target: Some(picture), ops, ..plain }
            }
            None => cleared(picture),
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(colour)],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store }),
                stencil_ops: None,
            }),
            timestamp_writes: queries.as_ref().map(PassQueries::render),
            ..Default::default()
        })
    }
}

pub(crate) fn cleared(view: &wgpu::TextureView) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}
