//! What the window itself draws over a game: notices, the console, and a gamepad's pointer.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, RichText, TextFormat};

use crate::theme;

const NOTICE_TIME: Duration = Duration::from_secs(5);
const ANNOUNCEMENT_TIME: Duration = Duration::from_secs(2);
const MAX_NOTICES: usize = 4;
const MAX_LINES: usize = 300;
pub(super) const BACKING: Color32 = Color32::from_black_alpha(215);

/// What the player asks of the line in the console.
pub(super) enum ConsoleAction {
    Run(String),
    Complete(String),
}

/// Lists the first few hotkeys along the bottom of the window, each by its label, key and button.
pub(super) fn show_reminders(ui: &egui::Ui, reminders: &[[String; 3]]) {
    const SHOWN: usize = 5;
    let wrap = TextWrapping::truncate_at_width(ui.max_rect().width() - 16.0);
    let mut line = LayoutJob { wrap, ..LayoutJob::default() };
    for [label, key, button] in reminders.iter().take(SHOWN) {
        let names: Vec<&str> =
            [key, button].into_iter().map(String::as_str).filter(|name| !name.is_empty()).collect();
        let gap = if line.is_empty() { 0.0 } else { 20.0 };
        line.append(&names.join(" / "), gap, TextFormat::simple(FontId::proportional(14.0), theme::ACCENT));
        line.append(label, 6.0, TextFormat::simple(FontId::proportional(14.0), theme::TEXT));
    }
    let line = ui.painter().layout_job(line);
    let place = Align2::CENTER_BOTTOM.align_size_within_rect(line.size(), ui.max_rect().shrink(6.0));
    ui.painter().rect_filled(place.expand2(egui::vec2(10.0, 4.0)), 4, BACKING);
    ui.painter().galley(place.min, line, theme::TEXT);
}

/// Says something in small, dim type in the bottom right corner, above the list of hotkeys.
pub(super) fn show_aside(ui: &egui::Ui, text: &str) {
    let line = ui.painter().layout_no_wrap(text.to_owned(), FontId::proportional(13.0), theme::DIM_TEXT);
    let place = Align2::RIGHT_BOTTOM
        .align_size_within_rect(line.size(), ui.max_rect().shrink2(egui::vec2(18.0, 40.0)));
    ui.painter().rect_filled(place.expand2(egui::vec2(6.0, 3.0)), 4, BACKING);
    ui.painter().galley(place.min, line, theme::DIM_TEXT);
}

/// Shows an error in the top left corner, below the status. Its first line is a heading, and the rest is in columns.
pub(super) fn show_error(ui: &egui::Ui, text: &str) {
    const HEADING: Color32 = Color32::from_rgb(255, 130, 120);
    let room = ui.max_rect().shrink2(egui::vec2(22.0, 72.0));
    let (heading, details) = text.split_at(text.find('\n').unwrap_or(text.len()));
    let mut job = LayoutJob { wrap: TextWrapping::wrap_at_width(room.width()), ..LayoutJob::default() };
    job.append(heading, 0.0, TextFormat::simple(FontId::proportional(16.0), HEADING));
    job.append(details, 0.0, TextFormat::simple(FontId::monospace(13.0), Color32::WHITE));
    let lines = ui.painter().layout_job(job);
    let place = Align2::LEFT_TOP.align_size_within_rect(lines.size(), room);
    ui.painter().rect_filled(place.expand(10.0), 4, BACKING);
    ui.painter().galley(place.min, lines, Color32::WHITE);
}

#[derive(Default)]
pub(super) struct Hud {
    notices: VecDeque<(String, Instant)>,
    announcement: Option<(String, Instant)>,
    pub(super) is_console_open: bool,
    lines: VecDeque<String>,
    typed: String,
    history: Vec<String>,
    /// How far back in the history the arrows have gone.
    recalled: usize,
    /// How often the line has been replaced. Each replacement is a new field to egui, so that the cursor is at its end.
    replacements: u64,
    /// The input that came after a Tab within one frame. It waits a frame, until the line has been completed.
    after_tab: Vec<egui::Event>,
}

impl Hud {
    pub(super) fn notify(&mut self, text: String) {
        self.notices.push_back((text, Instant::now()));
        self.notices.drain(..self.notices.len().saturating_sub(MAX_NOTICES));
    }

    /// Briefly shows the new value of something that a key changes, in place of the last such value.
    pub(super) fn announce(&mut self, text: String) {
        self.announcement = Some((text, Instant::now()));
    }

    pub(super) fn print(&mut self, lines: impl IntoIterator<Item = String>) {
        self.lines.extend(lines);
        self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES));
    }

    pub(super) fn replace_typed(&mut self, line: String) {
        self.typed = line;
        self.replacements += 1;
    }

    /// Drops the notices that have expired, and returns whether nothing is left to draw.
    pub(super) fn is_empty(&mut self) -> bool {
        self.notices.retain(|(_, since)| since.elapsed() < NOTICE_TIME);
        self.announcement.take_if(|(_, since)| since.elapsed() >= ANNOUNCEMENT_TIME);
        self.notices.is_empty() && self.announcement.is_none() && !self.is_console_open
    }

    /// Draws the HUD, and returns what was asked of the console, if anything. `pointer` is in pixels.
    pub(super) fn show(
        &mut self,
        ui: &mut egui::Ui,
        status: Option<&str>,
        pointer: Option<[f32; 2]>,
    ) -> Option<ConsoleAction> {
        let plate = egui::Frame::new().fill(BACKING).inner_margin(8).corner_radius(4);
        let context = ui.ctx().clone();
        let width = ui.max_rect().width();
        let area =
            |name: &'static str| egui::Area::new(egui::Id::unique(name)).interactable(false).fade_in(false);
        let label = |ui: &mut egui::Ui, text: &str, size| {
            ui.set_max_width(width - 48.0);
            plate.show(ui, |ui| ui.label(RichText::new(text).size(size).color(Color32::WHITE)));
        };
        area("notices").anchor(Align2::LEFT_BOTTOM, [12.0, -36.0]).show(&context, |ui| {
            for (text, _) in self.notices.iter().chain(&self.announcement) {
                label(ui, text, 16.0);
            }
        });
        if let Some(status) = status {
            area("status")
                .anchor(Align2::RIGHT_TOP, [-12.0, 12.0])
                .show(&context, |ui| label(ui, status, 22.0));
        }
        if let Some(pointer) = pointer {
            let painter = context
                .layer_painter(egui::LayerId::new(egui::Order::Foreground, egui::Id::unique("pointer")));
            let centre = egui::Pos2::from(pointer) / context.pixels_per_point();
            painter.circle(centre, 7.0, Color32::WHITE, (2.0, Color32::BLACK));
        }
        let panel = egui::Panel::top("console").exact_size(ui.max_rect().height() * 0.45).frame(plate);
        if self.is_console_open { panel.show(ui, |ui| self.console(ui)).inner } else { None }
    }

    fn hold_back_after_tab(&mut self, events: &mut Vec<egui::Event>) {
        events.splice(..0, self.after_tab.drain(..));
        let is_tab = |event: &egui::Event| {
            matches!(event, egui::Event::Key { key: egui::Key::Tab, pressed: true, .. })
        };
        if let Some(tab) = events.iter().position(is_tab) {
            self.after_tab = events.split_off(tab + 1);
        }
    }

    fn console(&mut self, ui: &mut egui::Ui) -> Option<ConsoleAction> {
        ui.input_mut(|input| self.hold_back_after_tab(&mut input.events));
        let pressed = |key| ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key));
        let [up, down, enter, tab] =
            [egui::Key::ArrowUp, egui::Key::ArrowDown, egui::Key::Enter, egui::Key::Tab].map(pressed);
        if up || down {
            self.recalled =
                (self.recalled + usize::from(up)).saturating_sub(down.into()).min(self.history.len());
            self.replace_typed(
                self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default(),
            );
        }
        let height = ui.available_height() - 30.0;
        egui::ScrollArea::vertical().max_height(height).auto_shrink(false).stick_to_bottom(true).show(
            ui,
            |ui| {
                for line in &self.lines {
                    _ = ui.label(RichText::new(line).monospace().color(Color32::LIGHT_GRAY));
                }
            },
        );
        let edit = egui::TextEdit::singleline(&mut self.typed).font(egui::TextStyle::Monospace);
        let id = egui::Id::unique(("typed", self.replacements));
        ui.memory_mut(|memory| memory.request_focus(id));
        ui.add(
            edit.id(id)
                .lock_focus(true)
                .desired_width(f32::INFINITY)
                .hint_text("A command, or help; Tab completes"),
        );
        if tab && !enter {
            return Some(ConsoleAction::Complete(self.typed.clone()));
        }
        let line = self.typed.trim().to_owned();
        if !enter || line.is_empty() {
            return None;
        }
        self.typed.clear();
        self.recalled = 0;
        self.history.push(line.clone());
        self.print([format!("> {line}")]);
        Some(ConsoleAction::Run(line))
    }
}
