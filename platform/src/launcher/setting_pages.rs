//! The pages for the picture, sound and controls.
//!
//! A setting that a game has on its own options page is changed there, and nowhere else, so the two always agree.

use wandwork_engine::GameSetting;
use wandwork_render::{Look, Quality};

use super::{Launcher, Page, Row, cycle};
use crate::Settings;
use crate::error::with_causes;
use crate::settings::Display;

const GAMES_OWN: &str = "This is the game's own setting, as in its options menu.";

fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

/// One step from a value, on the grid of steps from `min`, so that a value from elsewhere comes to a round one.
fn stepped(value: f64, by: i32, [min, max, step]: [f64; 3]) -> f64 {
    let steps = ((value - min) / step).round() + f64::from(by);
    ((min + steps * step).clamp(min, max) * 1000.0).round() / 1000.0
}

impl Launcher {
    pub(super) fn game_setting(&self, setting: GameSetting) -> Option<&str> {
        self.description()?.settings.get(&setting).map(String::as_str)
    }

    pub(super) fn set_game_setting(&mut self, setting: GameSetting, value: String) {
        let Some(about) = self.games.description_mut(&self.current) else { return };
        if about.settings.insert(setting, value.clone()).as_ref() != Some(&value) {
            self.unwritten.retain(|(other, _)| *other != setting);
            self.unwritten.push((setting, value));
        }
    }

    /// Gives each of some settings the value that the game ships with.
    pub(super) fn reset_game_settings(&mut self, is_meant: impl Fn(GameSetting) -> bool) {
        let shipped = self.description().map(|about| about.shipped_settings.clone()).unwrap_or_default();
        for (setting, value) in shipped.into_iter().filter(|(setting, _)| is_meant(*setting)) {
            self.set_game_setting(setting, value);
        }
    }

    pub(super) fn write_game_settings(&mut self) {
        let changes = std::mem::take(&mut self.unwritten);
        if changes.is_empty() {
            return;
        }
        if self.is_current_suspended() {
            self.commands.extend(changes.iter().map(|(setting, value)| setting.command(value)));
        }
        if let Err(error) = self.library.change_settings(&self.choice(), &changes) {
            self.show_notice(format!("The settings are not kept: {}", with_causes(&*error)));
        }
    }

    fn game_number_row(
        &self,
        label: &str,
        setting: GameSetting,
        range: [f64; 3],
        text: fn(f64) -> String,
    ) -> Option<Row> {
        let value = self
            .game_setting(setting)?
            .parse()
            .ok()
            .filter(|value: &f64| value.is_finite())
            .unwrap_or(range[0]);
        let row = Row::dial(label, text(value), move |launcher, by| {
            launcher.set_game_setting(setting, stepped(value, by, range).to_string());
        });
        Some(row.help(GAMES_OWN))
    }

    fn toggle_row(&self, label: &str, field: fn(&mut Settings) -> &mut bool) -> Row {
        Row::switch(label, *field(&mut self.settings.clone()), move |launcher| {
            *field(&mut launcher.settings) ^= true
        })
    }

    fn number_row(
        &self,
        label: &str,
        field: fn(&mut Settings) -> &mut f64,
        range: [f64; 3],
        text: fn(f64) -> String,
    ) -> Row {
        let value = *field(&mut self.settings.clone());
        Row::dial(label, text(value), move |launcher, by| {
            *field(&mut launcher.settings) = stepped(value, by, range)
        })
    }

    /// A row for a factor in `settings.toml` that scales one of the game's own settings, if it is in use.
    fn factor_row(&self, what: &str, field: fn(&mut Settings) -> &mut f64) -> Option<Row> {
        let factor = *field(&mut self.settings.clone());
        let label = format!("Stop scaling {what} to {}", percent(factor));
        let row = Row::button(label, "", move |launcher| *field(&mut launcher.settings) = 1.0);
        (factor != 1.0).then(|| {
            row.help("Your settings.toml does this for every game, on top of the game's own setting.")
        })
    }

    pub(super) fn setting_rows(&self) -> Vec<Row> {
        let pages = [
            ("Picture", Page::Picture),
            ("Sound", Page::Sound),
            ("Mouse and sticks", Page::Controls),
            ("Keys", Page::Keys),
            ("Gamepad", Page::Pad),
        ];
        let mut rows: Vec<Row> = pages.into_iter().map(|(label, page)| Row::link(label, "", page)).collect();
        rows.push(self.toggle_row("Pause in the background", |it| &mut it.controls.pause_without_focus));
        rows
    }

    pub(super) fn picture_rows(&self) -> Vec<Row> {
        let anisotropy = self.settings.display.anisotropy;
        let brightness =
            self.game_number_row("Brightness", GameSetting::Brightness, [0.1, 1.0, 0.025], |it| {
                percent(it / 0.4)
            });
        let rows = [
            self.toggle_row("Full screen", |it| &mut it.display.full_screen)
                .help("Alt+Enter switches this at any time."),
            self.number_row(
                "Field of view",
                |it| &mut it.display.field_of_view,
                [40.0, 140.0, 5.0],
                |it| format!("{it}°"),
            ),
            self.number_row(
                "Resolution of the world",
                |it| &mut it.display.render_scale,
                [0.25, 2.0, 0.25],
                percent,
            ),
            self.toggle_row("Smooth edges (MSAA)", |it| &mut it.display.msaa),
            Row::dial("Anisotropic filtering", format!("{anisotropy}×"), move |launcher, by| {
                launcher.settings.display.anisotropy = cycle(&[1, 2, 4, 8, 16], &anisotropy, by).unwrap_or(1);
            }),
            self.toggle_row("Wait for the display (vsync)", |it| &mut it.display.vsync),
        ];
        self.look_rows().into_iter().chain(brightness).chain(rows).collect()
    }

    fn look_rows(&self) -> [Row; 2] {
        let Display { look, quality, .. } = self.settings.display;
        let (look_label, look_help) = match look {
            Look::Original => ("Original", "As the game was made."),
            Look::Enhanced => ("Enhanced", "Each level is relit from its own lights, with real shadows."),
        };
        let (quality_label, quality_help) = match quality {
            Quality::Low => ("Low", "For an integrated graphics card."),
            Quality::Medium => ("Medium", "For most graphics cards."),
            Quality::High => ("High", "The most shadows and the finest filtering."),
        };
        [
            Row::dial("Look", look_label, move |launcher, by| {
                launcher.settings.display.look = cycle(&Look::ALL, &look, by).unwrap_or_default();
            })
            .help(look_help),
            Row::dial("Quality of the enhanced look", quality_label, move |launcher, by| {
                launcher.settings.display.quality = cycle(&Quality::ALL, &quality, by).unwrap_or_default();
            })
            .help(quality_help),
        ]
    }

    pub(super) fn sound_rows(&self) -> Vec<Row> {
        let volume = |label, setting| {
            self.game_number_row(label, setting, [0.0, 255.0, 17.0], |it| percent(it / 255.0))
        };
        let rows = [
            volume("Music", GameSetting::MusicVolume),
            volume("Sounds and speech", GameSetting::SoundVolume),
            self.factor_row("the volume", |it| &mut it.sound.volume),
        ];
        rows.into_iter().flatten().collect()
    }

    pub(super) fn control_rows(&self) -> Vec<Row> {
        let invert = self.game_setting(GameSetting::InvertMouse).map(|value| {
            let is_on = value.eq_ignore_ascii_case("True") || value == "1";
            let flip = move |launcher: &mut Self| {
                launcher.set_game_setting(
                    GameSetting::InvertMouse,
                    if is_on { "False" } else { "True" }.to_owned(),
                );
            };
            Row::switch("Invert the mouse", is_on, flip).help(GAMES_OWN)
        });
        let as_mouse = "The right stick stands for the mouse, so the mouse's setting applies to it as well.";
        let rows = [
            self.game_number_row("Mouse speed", GameSetting::MouseSensitivity, [0.5, 10.5, 0.5], |it| {
                format!("{it:.1}")
            }),
            invert,
            self.factor_row("the mouse's speed", |it| &mut it.controls.mouse_speed),
            Some(
                self.number_row("Stick speed", |it| &mut it.controls.stick_speed, [0.1, 5.0, 0.1], percent)
                    .help(as_mouse),
            ),
            Some(
                self.toggle_row("Invert the right stick", |it| &mut it.controls.invert_stick).help(as_mouse),
            ),
        ];
        rows.into_iter().flatten().collect()
    }
}
