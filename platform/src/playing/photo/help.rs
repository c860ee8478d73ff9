//! The list of photo mode's keys and buttons.

use egui::{Align2, RichText};

use crate::PadButton::{self, *};
use crate::controls::key_label;
use crate::gamepad::PadFamily;
use crate::playing::hud::BACKING;
use crate::settings::ControlSettings;
use crate::theme;

pub(super) fn show(ui: &egui::Ui, controls: &ControlSettings, pad: Option<PadFamily>) {
    let look_key = controls.keys_for("SwitchLook").first().map(|name| key_label(name)).unwrap_or_default();
    let named = |buttons: &[PadButton]| {
        buttons.iter().map(|button| button.label(pad.unwrap_or_default())).collect::<Vec<_>>().join(", ")
    };
    let rows = [
        ("Take the picture", "Enter", named(&[South])),
        ("Fly", "W, A, S, D", "Left stick".to_owned()),
        ("Turn", "Mouse", "Right stick".to_owned()),
        ("Rise, sink", "Space, Ctrl", named(&[RightTrigger, LeftTrigger])),
        ("Hurry", "Shift", named(&[LeftThumb])),
        ("Zoom in, out", "Wheel, or Z, X", named(&[RightBumper, LeftBumper])),
        ("Switch the look", &look_key, named(&[West])),
        ("Hide this list", "H", named(&[North])),
        ("Back to the game", "Escape", named(&[East])),
    ];
    let area = egui::Area::new(egui::Id::unique("photo help")).interactable(false).fade_in(false);
    area.anchor(Align2::LEFT_TOP, [12.0, 12.0]).show(ui.ctx(), |ui| {
        egui::Frame::new().fill(BACKING).inner_margin(8).corner_radius(4).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.label(RichText::new("Photo mode").size(16.0).color(theme::TEXT));
            egui::Grid::new("photo keys").spacing([14.0, 2.0]).min_row_height(0.0).show(ui, |ui| {
                for (action, key, button) in rows {
                    ui.label(RichText::new(action).size(13.0).color(theme::DIM_TEXT));
                    for name in [key].into_iter().chain(pad.map(|_| button.as_str())) {
                        ui.label(RichText::new(name).size(13.0).color(theme::ACCENT));
                    }
                    ui.end_row();
                }
            });
        });
    });
}
