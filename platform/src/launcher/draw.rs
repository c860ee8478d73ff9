//! How a page of the launcher is laid out.

use egui::{Align, Layout, RichText, Sense, Ui, UiBuilder, vec2};

use super::browsing::Wanted;
use super::home_pages::BUILT_IN_LABEL;
use super::input::Navigation;
use super::row::Kind;
use super::{Launcher, Page, Row, name_of, paint};
use crate::PadButton;
use crate::controls::{hotkey_reminders, key_label, target_label};
use crate::theme::{ACCENT, DIM_TEXT, ERROR_TEXT, PANEL, TEXT};

const CONTENT_WIDTH: f32 = 860.0;
const FOOTER_HEIGHT: f32 = 64.0;
const REMINDERS_WIDTH: f32 = 380.0;

impl Launcher {
    pub(crate) fn show(&mut self, ui: &mut Ui) {
        let screen = ui.max_rect();
        paint::night_sky(ui.painter(), screen);
        let column = screen.shrink2(vec2(((screen.width() - CONTENT_WIDTH) / 2.0).max(16.0), 0.0));
        let (body, footer) = column.split_top_bottom_at_y(screen.bottom() - FOOTER_HEIGHT);
        let rows = self.rows();
        let selected = &rows[self.selected().0.min(rows.len() - 1)];
        self.show_footer(&mut ui.new_child(UiBuilder::new().max_rect(footer)), selected);

        let ui = &mut ui.new_child(UiBuilder::new().max_rect(body));
        ui.add_space(20.0);
        self.show_heading(ui);
        ui.add_space(10.0);
        let mut list = ui.available_rect_before_wrap();
        if *self.page() == Page::Pause {
            let (left, right) = list.split_left_right_at_x(list.right() - REMINDERS_WIDTH);
            self.show_reminders(&mut ui.new_child(UiBuilder::new().max_rect(right)));
            list = left.with_max_x(left.right() - 24.0);
        }
        let scroll =
            egui::ScrollArea::vertical().id_salt(self.pages.len()).auto_shrink(false).animated(false);
        let ui = &mut ui.new_child(UiBuilder::new().max_rect(list));
        // A bar that is always there shows that a list goes on.
        ui.spacing_mut().scroll =
            egui::style::ScrollStyle { foreground_color: true, ..egui::style::ScrollStyle::solid() };
        scroll.show(ui, |ui| self.show_rows(ui, &rows));
        if ui.input(|input| input.is_scrolling()) {
            self.wake();
        }
    }

    fn game_name(&self) -> String {
        let file_name = || self.current.as_deref().map_or(BUILT_IN_LABEL.to_owned(), name_of);
        self.description().map_or_else(file_name, |about| about.name.clone())
    }

    /// The page's title, and the words under it.
    fn heading(&self) -> (String, String) {
        let game = self.game_name();
        let next_start =
            if self.is_current_suspended() { " Changes apply at the next Continue or Play." } else { "" };
        let (title, words) = match self.page() {
            Page::Welcome => {
                let wanted = self.library.wanted_game();
                (
                    "What would you like to play?",
                    format!("Wandwork plays {wanted} from your own copy, which it only reads."),
                )
            }
            Page::Home => ("Wandwork", String::new()),
            Page::Pause => ("Paused", game),
            Page::Report(report) => {
                let advice = "Send that file to Wandwork's maintainers, or to whoever gave you Wandwork. Send it privately, \
                              since it holds a level of your game and the names of your folders.";
                ("The bug report is written", format!("{}\n{advice}", report.display()))
            }
            Page::Add(Wanted::Game, _) if self.games.is_searching => {
                ("Where is your copy?", "Looking in the usual places…".to_owned())
            }
            Page::Add(Wanted::Game, _) => {
                ("Where is your copy?", "Choose it below, or drop it on this window.".to_owned())
            }
            Page::Add(Wanted::Mod, _) => {
                ("Where is the mod?", "Choose it below, or drop it on this window.".to_owned())
            }
            Page::Browser { folder, .. } => return (name_of(folder), folder.display().to_string()),
            Page::Game => {
                return (
                    game,
                    self.current.as_ref().map(|path| path.display().to_string()).unwrap_or_default(),
                );
            }
            Page::Moments(_) => ("Go back to a moment", game),
            Page::Maps => ("Try a level", game),
            Page::Mods => {
                ("Mods", format!("Where two mods have the same file, the lower one wins.{next_start}"))
            }
            Page::Comforts => {
                ("Comforts", format!("With all of these off, the game is as it was made.{next_start}"))
            }
            Page::Health => {
                let health = self.games.get(&self.current).and_then(|known| known.health.as_ref());
                ("Its files", health.map_or("Checking…".to_owned(), |health| health.verdict.clone()))
            }
            Page::Settings => ("Settings", game),
            Page::Picture => ("Picture", game),
            Page::Sound => ("Sound", game),
            Page::Controls => ("Mouse and sticks", game),
            Page::Keys => ("Keys", game),
            Page::KeyFor(target) => {
                return (
                    format!("Press a key for {}", target_label(target)),
                    "Escape leaves it as it is.".to_owned(),
                );
            }
            Page::Clash(_, key) => {
                return (
                    format!("{} is in use", key_label(key.name())),
                    format!("It is a key for {}.", self.use_of(*key)),
                );
            }
            Page::Pad => ("Gamepad", "What each button does in play, in every game.".to_owned()),
        };
        (title.to_owned(), words)
    }

    fn show_heading(&self, ui: &mut Ui) {
        let (title, words) = self.heading();
        ui.style_mut().interaction.selectable_labels = false;
        ui.add(egui::Label::new(RichText::new(title).size(32.0).color(ACCENT)).truncate());
        if !words.is_empty() {
            ui.label(RichText::new(words).size(16.0).color(DIM_TEXT));
        }
        if self.takes_text() {
            let prompt = if matches!(self.page(), Page::Report(_)) {
                "Type what went wrong"
            } else {
                "Or type its path"
            };
            let (text, colour) = if self.typed.is_empty() {
                (prompt.to_owned(), DIM_TEXT)
            } else {
                (format!("{}|", self.typed), ACCENT)
            };
            ui.add_space(6.0);
            egui::Frame::new().fill(PANEL).corner_radius(6).inner_margin(10).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.label(RichText::new(text).size(17.0).color(colour));
            });
        }
        let failure =
            self.games.get(&self.current).and_then(|known| known.description.as_ref()?.as_ref().err());
        if let Some(notice) =
            self.notice.as_ref().or(failure.filter(|_| matches!(self.page(), Page::Game | Page::Mods)))
        {
            ui.add_space(4.0);
            egui::ScrollArea::vertical().id_salt("notice").max_height(110.0).show(ui, |ui| {
                ui.label(RichText::new(notice).size(16.0).color(ERROR_TEXT));
            });
        }
    }

    fn show_footer(&self, ui: &mut Ui, selected: &Row) {
        let with_pad = |key: &str, button: PadButton| match self.pad_family {
            Some(family) => format!("{key} or {}", button.label(family)),
            None => key.to_owned(),
        };
        let mut hints = format!("Arrows: move      {}: choose", with_pad("Enter", PadButton::South));
        if self.pages.len() > 1 || self.has_suspended_game {
            hints += &format!("      {}: back", with_pad("Escape", PadButton::East));
        }
        ui.with_layout(Layout::bottom_up(Align::LEFT), |ui| {
            ui.add_space(10.0);
            ui.label(RichText::new(hints).size(14.0).color(DIM_TEXT));
            ui.add_space(4.0);
            ui.add(egui::Label::new(RichText::new(&selected.help).size(15.0).color(TEXT)).truncate());
        });
    }

    fn show_reminders(&self, ui: &mut Ui) {
        egui::Frame::new().fill(PANEL).corner_radius(8).inner_margin(16).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.label(RichText::new("While you play").size(18.0).color(TEXT));
            ui.add_space(8.0);
            egui::Grid::new("reminders").spacing([20.0, 12.0]).show(ui, |ui| {
                for reminder in hotkey_reminders(&self.settings.controls, self.pad_family) {
                    for (text, colour) in reminder.into_iter().zip([DIM_TEXT, ACCENT, ACCENT]) {
                        ui.label(RichText::new(text).size(15.0).color(colour));
                    }
                    ui.end_row();
                }
            });
        });
    }

    fn show_rows(&mut self, ui: &mut Ui, rows: &[Row]) {
        let selection_moved = std::mem::take(&mut self.selection_moved);
        let (selected, column) = (self.selected().0.min(rows.len() - 1), self.selected().1);
        let is_moving =
            ui.input(|input| input.events.iter().any(|event| matches!(event, egui::Event::PointerMoved(_))));
        let follows_pointer = is_moving && std::mem::replace(&mut self.has_seen_pointer, true);
        let mut clicked = None;
        for (index, row) in rows.iter().enumerate() {
            let (rect, response) =
                ui.allocate_exact_size(vec2(ui.available_width(), paint::height_of(row)), Sense::CLICK);
            if index == selected && selection_moved {
                ui.scroll_to_rect(rect, None);
            }
            if !ui.is_rect_visible(rect) {
                continue;
            }
            let picture = match &row.kind {
                Kind::Card { picture: Some(path), .. } => self.picture(ui.ctx(), path),
                _ => None,
            };
            let controls = paint::control_rects(ui.painter(), rect, row);
            paint::row(
                ui.painter(),
                rect,
                row,
                picture,
                (index == selected).then_some(column.min(controls.len() - 1)),
            );
            let Some(at) = response.interact_pointer_pos().or(response.hover_pos()) else { continue };
            let under = controls.iter().position(|control| control.contains(at));
            if follows_pointer || response.clicked() {
                self.select(index, under.unwrap_or(0));
            }
            if response.clicked() && under.is_some() {
                let goes_left = matches!(row.kind, Kind::Dial) && paint::left_arrow(rect).contains(at);
                clicked = Some(if goes_left { Navigation::Left } else { Navigation::Confirm });
            }
        }
        if let Some(navigation) = clicked {
            self.navigate(navigation);
        }
    }
}
