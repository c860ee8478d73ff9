//! egui, drawn over a frame.

use egui::{ClippedPrimitive, TexturesDelta};
use wandwork_render::Target;
use winit::event::WindowEvent;
use winit::window::Window;

pub(crate) struct Ui {
    state: egui_winit::State,
    painter: Option<(wgpu::Device, egui_wgpu::Renderer)>,
    /// Changes to egui's textures, which pile up here while frames are dropped.
    textures: TexturesDelta,
    shapes: Vec<ClippedPrimitive>,
}

impl Ui {
    pub(crate) fn new(window: &Window) -> Self {
        let context = egui::Context::default();
        let scale = Some(window.scale_factor() as f32);
        context.set_theme(egui::Theme::Dark);
        let state = egui_winit::State::new(context, egui::ViewportId::ROOT, window, scale, None, None);
        Self { state, painter: None, textures: TexturesDelta::default(), shapes: Vec::new() }
    }

    pub(crate) fn event(&mut self, window: &Window, event: &WindowEvent) {
        _ = self.state.on_window_event(window, event);
    }

    /// Sets how many pixels a point has.
    pub(crate) fn set_scale(&self, window: &Window, scale: f32) {
        self.state.egui_ctx().set_zoom_factor(scale / window.scale_factor() as f32);
    }

    /// Lays out what the next frame shows.
    pub(crate) fn run(&mut self, window: &Window, content: impl FnMut(&mut egui::Ui)) {
        let input = self.state.take_egui_input(window);
        let output = self.state.egui_ctx().run_ui(input, content);
        self.state.handle_platform_output(window, output.platform_output);
        self.textures.append(output.textures_delta);
        self.shapes = self.state.egui_ctx().tessellate(output.shapes, output.pixels_per_point);
    }

    /// Makes the next frame show no interface, without running egui.
    pub(crate) fn skip(&mut self) {
        self.state.egui_input_mut().events.clear();
        self.shapes.clear();
    }

    pub(crate) fn paint(&mut self, window: &Window, target: Target) {
        if self.shapes.is_empty() {
            return;
        }
        let Target { device, queue, encoder, texture, .. } = target;
        if self.painter.as_ref().is_some_and(|(old, _)| old != device) {
            // The fonts' texture went with the old device.
            *self = Self::new(window);
            return;
        }
        let new = || (device.clone(), egui_wgpu::Renderer::new(device, texture.format(), Default::default()));
        let (_, painter) = self.painter.get_or_insert_with(new);
        for (id, changes) in self.textures.set.drain() {
            for change in changes.iter() {
                painter.update_texture(device, queue, id, change);
            }
        }
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [texture.width(), texture.height()],
            pixels_per_point: self.state.egui_ctx().pixels_per_point(),
        };
        painter.update_buffers(device, queue, encoder, &self.shapes, &screen);
        let view = texture.create_view(&Default::default());
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let colour =
            wgpu::RenderPassColorAttachment { view: &view, depth_slice: None, resolve_target: None, ops };
        let pass = wgpu::RenderPassDescriptor { color_attachments: &[Some(colour)], ..Default::default() };
        painter.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), &self.shapes, &screen);
        for id in self.textures.free.drain() {
            painter.free_texture(&id);
        }
    }
}

impl Drop for Ui {
    /// egui requires that texture changes are either applied or cleared before they are dropped.
    fn drop(&mut self) {
        self.textures.clear();
    }
}
