//! The pages for display, sound and controls.

use wandwork_engine::Key;

use super::{Launcher, Page, Row, cycle};
use crate::Settings;
use crate::controls::{DEFAULT_PAD_BINDINGS, Hotkey, WASD, bindable_targets};

/// The label for a target or a button: `QuickSave` becomes `Quick save`.
pub(super) fn label_for(name: &str) -> String {
    let spaced = name.char_indices().map(|(at, letter)| {
        if at > 0 && letter.is_uppercase() {
            format!(" {}", letter.to_lowercase())
        } else {
            letter.to_string()
        }
    });
    match name {
        "" => "Nothing".to_owned(),
        "AltFire" => "Cast (alt fire)".to_owned(),
        _ => spaced.collect(),
    }
}

fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

impl Launcher {
    fn toggle_row(&self, label: &str, field: fn(&mut Settings) -> &mut bool) -> Row {
        let value = if *field(&mut self.settings.clone()) { "On" } else { "Off" };
        Row::dial(label, value, move |launcher, _| *field(&mut launcher.settings) ^= true)
    }

    fn number_row(
        &self,
        label: &str,
        field: fn(&mut Settings) -> &mut f64,
        [min, max, step]: [f64; 3],
        text: fn(f64) -> String,
    ) -> Row {
        let value = *field(&mut self.settings.clone());
        Row::dial(label, text(value), move |launcher, by| {
            let new = ((value + f64::from(by) * step) * 100.0).round() / 100.0;
            *field(&mut launcher.settings) = new.max(min).min(max);
        })
    }

    pub(super) fn display_rows(&self) -> Vec<Row> {
        let brightness = self.settings.display.brightness;
        let anisotropy = self.settings.display.anisotropy;
        let levels: Vec<_> =
            std::iter::once(None).chain((1..=10).map(|tenths| Some(f64::from(tenths) / 10.0))).collect();
        vec![
            self.number_row("Volume", |it| &mut it.sound.volume, [0.0, 1.0, 0.05], percent),
            self.toggle_row("Full screen", |it| &mut it.display.full_screen),
            self.toggle_row("Wait for the display (vsync)", |it| &mut it.display.vsync),
            Row::dial(
                "Brightness",
                brightness.map_or("The game's own".to_owned(), percent),
                move |launcher, by| {
                    launcher.settings.display.brightness = cycle(&levels, &brightness, by).flatten();
                },
            ),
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
        ]
    }

    pub(super) fn control_rows(&self) -> Vec<Row> {
        let has_wasd = WASD
            .iter()
            .all(|&(key, target)| self.settings.controls.keys.get(key).is_some_and(|it| it == target));
        vec![
            Row::dial(
                "Move with W, A, S and D",
                if has_wasd { "On" } else { "As the game has it" },
                move |launcher, _| {
                    let keys = &mut launcher.settings.controls.keys;
                    for (key, target) in WASD {
                        if has_wasd {
                            keys.remove(key);
                        } else {
                            keys.insert(key.to_owned(), target.to_owned());
                        }
                    }
                },
            ),
            self.number_row("Mouse speed", |it| &mut it.controls.mouse_speed, [0.1, 5.0, 0.1], percent),
            self.number_row("Stick speed", |it| &mut it.controls.stick_speed, [0.1, 5.0, 0.1], percent),
            self.toggle_row("Invert the right stick", |it| &mut it.controls.invert_stick),
            self.toggle_row("Pause in the background", |it| &mut it.controls.pause_without_focus),
            Row::link("Keys", "", Page::Keys),
            Row::link("Gamepad", "", Page::Pad),
            Row::button("Reset all controls", "", |launcher| launcher.settings.controls = Default::default()),
        ]
    }

    pub(super) fn key_rows(&self) -> Vec<Row> {
        let rows = bindable_targets().map(|target| {
            let keys = self.settings.controls.keys_for(target).join(", ");
            let none = if Hotkey::named(target).is_some() { "None" } else { "As the game has it" };
            Row::link(&label_for(target), if keys.is_empty() { none } else { &keys }, Page::KeyFor(target))
        });
        rows.collect()
    }

    /// Binds `key` to the target that the page waits for, in place of the key that was chosen before. A hotkey's
    /// default key goes back to the game.
    pub(super) fn bind_key(&mut self, key: Key) {
        let Page::KeyFor(target) = *self.page() else { return };
        let controls = &mut self.settings.controls;
        controls.keys.retain(|name, bound| {
            !bound.eq_ignore_ascii_case(target) && !name.eq_ignore_ascii_case(key.name())
        });
        if Hotkey::named(target).is_some() {
            let default =
                controls.keys_for(target).into_iter().map(|name| (name.to_owned(), name.to_owned()));
            controls.keys.extend(default);
        }
        controls.keys.insert(key.name().to_owned(), target.to_owned());
        self.back();
    }

    pub(super) fn pad_rows(&self) -> Vec<Row> {
        let rows = DEFAULT_PAD_BINDINGS.map(|(button, default)| {
            let target = self.settings.controls.pad_target(button).to_owned();
            Row::dial(label_for(&format!("{button:?}")), label_for(&target), move |launcher, by| {
                let mut targets: Vec<_> = bindable_targets().chain([""]).map(str::to_owned).collect();
                if !targets.iter().any(|target| target == default) {
                    targets.push(default.to_owned());
                }
                if let Some(new) = cycle(&targets, &target, by) {
                    launcher.settings.controls.pad.insert(button, new);
                }
            })
        });
        rows.into()
    }
}
