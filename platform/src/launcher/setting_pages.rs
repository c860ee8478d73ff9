//! The pages for display, sound and controls.

use wandwork_engine::Key;

use super::{Launcher, Page, Row, turned};
use crate::Settings;
use crate::controls::{Hotkey, USUAL_PAD, WASD, offered};

/// `QuickSave` becomes `Quick save`.
pub(super) fn spelled_out(name: &str) -> String {
    let spaced = name.char_indices().map(|(at, letter)| match at > 0 && letter.is_uppercase() {
        true => format!(" {}", letter.to_lowercase()),
        false => letter.to_string(),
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
    fn switch(&self, label: &str, field: fn(&mut Settings) -> &mut bool) -> Row {
        let value = if *field(&mut self.settings.clone()) { "On" } else { "Off" };
        Row::dial(label, value, move |launcher, _| *field(&mut launcher.settings) ^= true)
    }

    fn number(
        &self,
        label: &str,
        field: fn(&mut Settings) -> &mut f64,
        [least, most, step]: [f64; 3],
        text: fn(f64) -> String,
    ) -> Row {
        let value = *field(&mut self.settings.clone());
        Row::dial(label, text(value), move |launcher, by| {
            let new = ((value + f64::from(by) * step) * 100.0).round() / 100.0;
            *field(&mut launcher.settings) = new.max(least).min(most);
        })
    }

    pub(super) fn display_rows(&self) -> Vec<Row> {
        let (brightness, anisotropy) = (self.settings.display.brightness, self.settings.display.anisotropy);
        let levels: Vec<_> =
            std::iter::once(None).chain((1..=10).map(|tenths| Some(f64::from(tenths) / 10.0))).collect();
        vec![
            self.number("Volume", |it| &mut it.sound.volume, [0.0, 1.0, 0.05], percent),
            self.switch("Full screen", |it| &mut it.display.full_screen),
            self.switch("Wait for the display (vsync)", |it| &mut it.display.vsync),
            Row::dial(
                "Brightness",
                brightness.map_or("The game's own".to_owned(), percent),
                move |launcher, by| {
                    launcher.settings.display.brightness = turned(&levels, &brightness, by).flatten();
                },
            ),
            self.number(
                "Field of view",
                |it| &mut it.display.field_of_view,
                [40.0, 140.0, 5.0],
                |it| format!("{it}°"),
            ),
            self.number(
                "Resolution of the world",
                |it| &mut it.display.render_scale,
                [0.25, 2.0, 0.25],
                percent,
            ),
            self.switch("Smooth edges (MSAA)", |it| &mut it.display.msaa),
            Row::dial("Anisotropic filtering", format!("{anisotropy}×"), move |launcher, by| {
                launcher.settings.display.anisotropy =
                    turned(&[1, 2, 4, 8, 16], &anisotropy, by).unwrap_or(1);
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
                        _ = if has_wasd {
                            keys.remove(key)
                        } else {
                            keys.insert(key.to_owned(), target.to_owned())
                        };
                    }
                },
            ),
            self.number("Mouse speed", |it| &mut it.controls.mouse_speed, [0.1, 5.0, 0.1], percent),
            self.number("Stick speed", |it| &mut it.controls.stick_speed, [0.1, 5.0, 0.1], percent),
            self.switch("Invert the right stick", |it| &mut it.controls.invert_stick),
            self.switch("Pause in the background", |it| &mut it.controls.pause_without_focus),
            Row::link("Keys", "", Page::Keys),
            Row::link("Gamepad", "", Page::Pad),
            Row::button("Reset all controls", "", |launcher| launcher.settings.controls = Default::default()),
        ]
    }

    pub(super) fn key_rows(&self) -> Vec<Row> {
        let rows = offered().map(|target| {
            let keys = self.settings.controls.keys_for(target).join(", ");
            let none = if Hotkey::named(target).is_some() { "None" } else { "As the game has it" };
            Row::link(&spelled_out(target), if keys.is_empty() { none } else { &keys }, Page::KeyFor(target))
        });
        rows.collect()
    }

    /// It takes the place of the key that was chosen for the job before.
    pub(super) fn bind_key(&mut self, key: Key) {
        let Page::KeyFor(target) = *self.page() else { return };
        let controls = &mut self.settings.controls;
        controls
            .keys
            .retain(|name, job| !job.eq_ignore_ascii_case(target) && !name.eq_ignore_ascii_case(key.name()));
        if Hotkey::named(target).is_some() {
            let usual = controls.keys_for(target).into_iter().map(|name| (name.to_owned(), name.to_owned()));
            controls.keys.extend(usual);
        }
        controls.keys.insert(key.name().to_owned(), target.to_owned());
        self.back();
    }

    pub(super) fn pad_rows(&self) -> Vec<Row> {
        let rows = USUAL_PAD.map(|(button, usual)| {
            let target = self.settings.controls.of_pad(button).to_owned();
            Row::dial(spelled_out(&format!("{button:?}")), spelled_out(&target), move |launcher, by| {
                let mut targets: Vec<_> = offered().chain([""]).map(str::to_owned).collect();
                targets.extend(Some(usual.to_owned()).filter(|usual| !targets.contains(usual)));
                launcher.settings.controls.pad.extend(turned(&targets, &target, by).map(|new| (button, new)));
            })
        });
        rows.into()
    }
}
