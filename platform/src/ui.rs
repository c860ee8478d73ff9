//! egui, drawn over a frame.

use egui::ClippedPrimitive;
use wandwork_render::Target;
use winit::event::WindowEvent;
use winit::window::Window;

use crate::painter::Painter;

pub(crate) struct Ui {
    state: egui_winit::State,
    painter: Painter,
    shapes: Vec<ClippedPrimitive>,
}

impl Ui {
    pub(crate) fn new(window: &Window) -> Self {
        let context = egui::Context::default();
        let scale = Some(window.scale_factor() as f32);
        context.set_theme(egui::Theme::Dark);
        let state = egui_winit::State::new(context, egui::ViewportId::ROOT, window, scale, None, None);
        Self { state, painter: Painter::default(), shapes: Vec::new() }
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
        self.painter.change_textures(output.textures_delta);
        self.shapes = self.state.egui_ctx().tessellate(output.shapes, output.pixels_per_point);
    }

    /// Makes the next frame show no interface, without running egui.
    pub(crate) fn skip(&mut self) {
        self.state.egui_input_mut().events.clear();
        self.shapes.clear();
    }

    /// As [`Painter::forget_device`].
    pub(crate) fn forget_device(&mut self) {
        self.painter.forget_device();
    }

    pub(crate) fn paint(&mut self, target: Target) {
        if !self.shapes.is_empty() {
            let Target { device, queue, encoder, texture, .. } = target;
            let scale = self.state.egui_ctx().pixels_per_point();
            self.painter.paint(device, queue, encoder, texture, &self.shapes, scale);
        }
    }
}
