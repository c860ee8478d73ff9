//! The colours and the scale of all that Wandwork itself draws.

use egui::Color32;

pub(crate) const SKY: Color32 = Color32::from_rgb(13, 16, 36);
pub(crate) const HORIZON: Color32 = Color32::from_rgb(44, 30, 62);
pub(crate) const PANEL: Color32 = Color32::from_rgba_premultiplied(8, 9, 20, 170);
pub(crate) const SELECTION: Color32 = Color32::from_rgb(62, 56, 98);
pub(crate) const BUTTON: Color32 = Color32::from_rgb(46, 46, 74);
pub(crate) const ACCENT: Color32 = Color32::from_rgb(240, 200, 110);
pub(crate) const TEXT: Color32 = Color32::from_rgb(236, 233, 226);
pub(crate) const DIM_TEXT: Color32 = Color32::from_rgb(176, 178, 198);
pub(crate) const ERROR_TEXT: Color32 = Color32::from_rgb(255, 160, 135);

/// Pixels to a point in the launcher, which is laid out for at least 960 by 600 points.
pub(crate) fn launcher_scale([width, height]: [u32; 2]) -> f32 {
    in_steps((width as f32 / 960.0).min(height as f32 / 600.0))
}

/// Pixels to a point over a game: the system's own, or more on a large screen.
pub(crate) fn game_scale([_, height]: [u32; 2], system: f64) -> f32 {
    in_steps(height as f32 / 900.0).max(system as f32)
}

/// Each new scale has its glyphs drawn afresh, so dragging a window's corner must not go through hundreds.
fn in_steps(scale: f32) -> f32 {
    ((scale * 10.0).floor() / 10.0).max(0.3)
}
