//! The overlay's two panels: the figures, and the inspector.

use egui::{Align2, Color32, Rect, RichText};
use wandwork_engine::debug::{Inspection, Profile, Share};

use super::Overlay;
use super::frame_times::FrameFigures;

const WIDTH: f32 = 330.0;
const ROWS: usize = 5;

fn line(ui: &mut egui::Ui, text: String) {
    ui.add(
        egui::Label::new(RichText::new(text).monospace().size(11.0).color(Color32::LIGHT_GRAY)).truncate(),
    );
}

fn heading(ui: &mut egui::Ui, text: &str) {
    ui.add_space(4.0);
    ui.label(RichText::new(text).color(Color32::WHITE));
}

impl Overlay {
    /// Shows the panels, and returns the rectangles that they cover.
    pub(super) fn show_panels(&mut self, context: &egui::Context, screen: Rect) -> Vec<Rect> {
        let plate = egui::Frame::new().fill(Color32::from_black_alpha(215)).inner_margin(8).corner_radius(4);
        let panel = |name: &'static str, corner, content: &mut dyn FnMut(&mut egui::Ui)| {
            let area = egui::Area::new(egui::Id::unique(name)).anchor(corner, [0.0, 0.0]).fade_in(false);
            let shown = area.show(context, |ui| {
                plate.show(ui, |ui| {
                    ui.set_width(WIDTH.min(screen.width() * 0.4));
                    ui.set_max_height(screen.height() - 16.0);
                    ui.spacing_mut().item_spacing.y = 1.0;
                    content(ui);
                })
            });
            shown.response.rect
        };
        let mut covered = vec![panel("figures", Align2::LEFT_TOP, &mut |ui| self.show_figures(ui))];
        self.is_typing = false;
        if let Some(found) = self.inspected.take() {
            covered.push(panel("inspector", Align2::RIGHT_TOP, &mut |ui| self.show_actor(ui, &found)));
            self.inspected = Some(found);
        }
        covered
    }

    fn show_figures(&mut self, ui: &mut egui::Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.toggle_value(&mut self.is_paused, "F1 Pause");
            if ui.button("F2 Step").clicked() {
                self.step();
            }
            if ui.selectable_label(self.free_camera.is_some(), "F4 Free camera").clicked() {
                self.toggle_free_camera();
            }
            ui.toggle_value(&mut self.shows_shapes, "F7 Shapes");
        });
        if self.free_camera.is_some() {
            line(ui, "WASD, Q and E fly; the right button turns".into());
        }
        line(ui, format!("camera at {:.0}", self.camera.location));
        egui::ScrollArea::vertical().show(ui, |ui| {
            show_frames(ui, &self.frame_figures, self.lacks_timestamps);
            show_profile(ui, &self.profile);
        });
    }

    fn show_actor(&mut self, ui: &mut egui::Ui, found: &Inspection) {
        heading(ui, &found.outline.actor);
        let sleep = if found.outline.is_awake { "awake" } else { "dormant" };
        line(ui, format!("{}, slot {}, {sleep}", found.class, found.slot));
        if self.pinned.is_some() {
            let filter = egui::TextEdit::singleline(&mut self.filter).hint_text("Find a field");
            self.is_typing = ui.add(filter).has_focus();
        } else {
            line(ui, "Click to keep it here".into());
        }
        let wanted = self.filter.to_lowercase();
        let fields: Vec<_> =
            found.fields.iter().filter(|(name, _)| name.to_lowercase().contains(&wanted)).collect();
        egui::ScrollArea::vertical().show_rows(ui, 13.0, fields.len(), |ui, rows| {
            for (name, value) in fields[rows].iter() {
                line(ui, format!("{name} = {}", value.replace(".000000", "")));
            }
        });
    }
}

fn show_frames(ui: &mut egui::Ui, figures: &FrameFigures, lacks_timestamps: bool) {
    let FrameFigures { frames_a_second, mean, longest, parts, gpu, counts } = figures;
    let two_columns = |ui: &mut egui::Ui, parts: &[(&str, f64)]| {
        for pair in parts.chunks(2) {
            line(ui, pair.iter().map(|(name, ms)| format!("{ms:6.2} ms {name:12}")).collect());
        }
    };
    heading(ui, &format!("{frames_a_second:.0} frames a second: {mean:.1} ms, at worst {longest:.1}"));
    line(ui, format!("{} draws, {} triangles, {} views", counts.draws, counts.triangles(), counts.views));
    two_columns(ui, parts);
    match gpu {
        Some((total, passes)) => {
            heading(ui, &format!("{total:.2} ms a frame on the GPU"));
            two_columns(ui, passes);
        }
        None if lacks_timestamps => heading(ui, "This adapter has no timestamps to time the GPU"),
        None => heading(ui, "The GPU's times have not arrived"),
    }
}

fn show_profile(ui: &mut egui::Ui, profile: &Profile) {
    let ticks = profile.ticks.max(1) as f64;
    let whole: f64 = profile.systems.iter().map(|system| system.self_ms).sum();
    heading(ui, &format!("{:.1} µs a tick", whole.abs() / ticks * 1e3));
    line(
        ui,
        format!(
            "{} awake, {} dormant, {} archetypes",
            profile.awake,
            profile.dormant,
            profile.archetypes.len()
        ),
    );
    let [sweeps, lines] = [profile.queries.sweeps, profile.queries.lines + profile.queries.sight_lines];
    line(ui, format!("{:.1} sweeps and {:.1} lines a tick", sweeps as f64 / ticks, lines as f64 / ticks));
    line(ui, format!("{} objects", profile.objects));
    let lists: [(&str, &[Share]); 4] = [
        ("Systems", &profile.systems),
        ("Functions", &profile.functions),
        ("Classes", &profile.classes),
        ("Actors", &profile.actors),
    ];
    for (name, shares) in lists {
        heading(ui, name);
        for share in shares.iter().take(ROWS) {
            line(ui, format!("{:7.1} µs {}", share.self_ms / ticks * 1e3, share.name));
        }
    }
}
