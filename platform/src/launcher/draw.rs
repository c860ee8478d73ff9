//! How the launcher is drawn.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Pos2, Rect, RichText, Sense, Ui, Vec2, vec2};

use super::input::Navigation;
use super::setting_pages::label_for;
use super::{Launcher, Page, Row};
use crate::error::with_causes;

const BACKGROUND: Color32 = Color32::from_rgb(18, 20, 30);
const PANEL: Color32 = Color32::from_rgb(27, 30, 44);
const SELECTION: Color32 = Color32::from_rgb(58, 56, 84);
const ACCENT: Color32 = Color32::from_rgb(240, 200, 110);
const TEXT: Color32 = Color32::from_rgb(232, 230, 224);
const DIM_TEXT: Color32 = Color32::from_rgb(165, 168, 184);
const ERROR_TEXT: Color32 = Color32::from_rgb(255, 160, 135);
const ROW_HEIGHT: f32 = 40.0;
const CARD_HEIGHT: f32 = 92.0;
const ARROW_WIDTH: f32 = 34.0;

impl Launcher {
    pub(crate) fn show(&mut self, ui: &mut Ui) {
        self.poll_threads();
        self.repeat_held_direction();
        let sheet = |fill| egui::Frame::new().fill(fill).inner_margin(20);
        egui::Panel::bottom("hints").frame(sheet(PANEL).inner_margin(10)).show(ui, |ui| {
            let hints =
                "Choose with the arrows, the mouse or a gamepad.    Enter or A: select    Escape or B: back";
            ui.label(RichText::new(hints).size(14.0).color(DIM_TEXT));
        });
        let side = egui::Panel::right("about").resizable(false).exact_size(ui.available_width() * 0.4);
        side.frame(sheet(PANEL)).show(ui, |ui| self.show_about(ui));
        egui::CentralPanel::default().frame(sheet(BACKGROUND)).show(ui, |ui| {
            ui.label(RichText::new(self.title()).size(30.0).color(ACCENT));
            if let Page::Browser { folder, .. } = self.page() {
                ui.label(RichText::new(folder.display().to_string()).size(16.0).color(TEXT));
                let typed = if self.typed_path.is_empty() {
                    RichText::new("Or type a path, or drop a folder on this window").color(DIM_TEXT)
                } else {
                    RichText::new(format!("{}|", self.typed_path)).color(ACCENT)
                };
                ui.label(typed.size(16.0));
            }
            if let Some(notice) = &self.notice {
                ui.label(RichText::new(notice).size(16.0).color(ERROR_TEXT));
            }
            ui.add_space(10.0);
            let list =
                egui::ScrollArea::vertical().id_salt(self.pages.len()).auto_shrink(false).animated(false);
            list.show(ui, |ui| self.show_rows(ui));
        });
    }

    fn title(&self) -> String {
        match self.page() {
            Page::Home => "Wandwork",
            Page::Games | Page::Browser { is_for_mod: false, .. } => "Choose a game",
            Page::Moments(_) => "Go back to a moment",
            Page::Maps => "Start at",
            Page::Mods | Page::Browser { is_for_mod: true, .. } => "Mods",
            Page::Display => "Display and sound",
            Page::Controls => "Controls",
            Page::Keys => "Keys",
            Page::KeyFor(target) => return format!("Press a key for: {}", label_for(target)),
            Page::Pad => "Gamepad",
        }
        .to_owned()
    }

    fn show_rows(&mut self, ui: &mut Ui) {
        let rows = self.rows();
        let selection_moved = std::mem::take(&mut self.selection_moved);
        let selected = self.selected().min(rows.len() - 1);
        let is_mouse_moving = ui.input(|it| it.pointer.delta() != vec2(0.0, 0.0));
        let mut clicked = None;
        for (index, row) in rows.iter().enumerate() {
            let height = if row.is_card { CARD_HEIGHT } else { ROW_HEIGHT };
            let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK);
            if index == selected && selection_moved {
                ui.scroll_to_rect(rect, None);
            }
            if ui.is_rect_visible(rect) {
                let picture = row.picture.as_ref().and_then(|path| self.picture(ui.ctx(), path));
                paint_row(ui, rect, row, picture, index == selected);
            }
            if response.hovered() && is_mouse_moving || response.clicked() {
                self.select(index);
            }
            if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
                clicked = Some(if row.is_dial && left_arrow(rect).contains(at) {
                    Navigation::Left
                } else {
                    Navigation::Confirm
                });
            }
        }
        if let Some(navigation) = clicked {
            self.navigate(navigation);
        }
    }

    fn show_about(&self, ui: &mut Ui) {
        let Some(chosen) = &self.chosen else { return };
        let about = match &chosen.description {
            Ok(about) => about,
            Err(error) => {
                ui.label(RichText::new(with_causes(&**error)).size(16.0).color(ERROR_TEXT));
                return;
            }
        };
        ui.label(RichText::new(&about.name).size(20.0).color(TEXT));
        if let Some(path) = &chosen.choice.path {
            ui.label(RichText::new(path.display().to_string()).size(14.0).color(DIM_TEXT));
        }
        ui.separator();
        egui::ScrollArea::vertical().auto_shrink(false).animated(false).show(ui, |ui| {
            ui.scroll_with_delta(vec2(0.0, -20.0 * self.pad.right_stick()[1]));
            let findings = chosen.findings.as_deref().unwrap_or("Examining the game's files…");
            ui.label(RichText::new(findings).monospace().size(13.0).color(DIM_TEXT));
        });
    }
}

fn left_arrow(row: Rect) -> Rect {
    Rect::from_min_size(row.left_top() + vec2(row.width() * 0.52, 0.0), vec2(ARROW_WIDTH, row.height()))
}

fn paint_row(ui: &Ui, rect: Rect, row: &Row, picture: Option<egui::TextureId>, is_selected: bool) {
    let painter = ui.painter();
    if is_selected {
        painter.rect_filled(rect, 6, SELECTION);
    }
    let write = |text: &str, at, anchor: Align2, width, colour| {
        let mut job = LayoutJob::simple_singleline(text.to_owned(), FontId::proportional(19.0), colour);
        job.wrap = TextWrapping::truncate_at_width(width);
        let galley = painter.layout_job(job);
        painter.galley(anchor.anchor_size(at, galley.size()).min, galley, colour);
    };
    let inner = rect.shrink2(vec2(12.0, 0.0));
    let colour = if is_selected { ACCENT } else { TEXT };
    if row.is_card {
        let height = rect.height() - 12.0;
        let frame = Rect::from_min_size(rect.min + vec2(6.0, 6.0), vec2(height * 16.0 / 9.0, height));
        match picture {
            Some(picture) => {
                _ = painter.image(picture, frame, Rect::from_min_size(Pos2::ZERO, Vec2::ONE), Color32::WHITE)
            }
            None => _ = painter.rect_filled(frame, 0, PANEL),
        }
        let corner = frame.right_top() + vec2(14.0, 2.0);
        write(&row.label, corner, Align2::LEFT_TOP, inner.right() - corner.x, colour);
        painter.text(
            corner + vec2(0.0, 30.0),
            Align2::LEFT_TOP,
            &row.value,
            FontId::proportional(15.0),
            DIM_TEXT,
        );
        return;
    }
    let label_share = if row.value.is_empty() {
        1.0
    } else if row.is_dial {
        0.52
    } else {
        0.42
    };
    write(&row.label, inner.left_center(), Align2::LEFT_CENTER, inner.width() * label_share, colour);
    if row.is_dial {
        let left = left_arrow(rect).center();
        let right = inner.right_center() - vec2(6.0, 0.0);
        write("‹", left, Align2::CENTER_CENTER, ARROW_WIDTH, colour);
        write("›", right, Align2::CENTER_CENTER, ARROW_WIDTH, colour);
        write(&row.value, left.lerp(right, 0.5), Align2::CENTER_CENTER, right.x - left.x - 16.0, DIM_TEXT);
    } else {
        write(&row.value, inner.right_center(), Align2::RIGHT_CENTER, inner.width() * 0.56, DIM_TEXT);
    }
}
