//! The launcher, worked by a gamepad's raw events or a mouse's, and read by what it draws.

mod choosing;
mod settings;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use egui::epaint::Shape;
use egui::{Event, Pos2, Rect};
use parking_lot::Mutex;
use wandwork_engine::{GameSetting, Key};

use super::*;
use crate::{Cause, PadAxis, PadButton, PadEvent, theme};

/// A library with the built-in game, and any folder called `Wizards` or file within one.
#[derive(Default)]
struct FakeLibrary {
    changed: Mutex<BTreeMap<GameSetting, String>>,
    notes: Mutex<Vec<String>>,
}

fn line(slot: u32) -> MomentLine {
    let card = |number| MomentCard {
        file: format!("{slot}-{number}").into(),
        level: format!("Level {number} of slot {slot}"),
        details: "Saved".into(),
        picture: Some("/nowhere/picture.png".into()),
    };
    MomentLine { name: format!("Slot {slot}"), slot: Some(slot), moments: (0..30).map(card).collect() }
}

fn binding(key: &str) -> GameSetting {
    GameSetting::Binding(Key::from_name(key).unwrap())
}

impl GameLibrary for FakeLibrary {
    fn wanted_game(&self) -> String {
        "Wizard School".into()
    }

    fn describe(&self, game: &GameChoice) -> Result<GameDescription, Cause> {
        let locate = |path: &Path| {
            path.ancestors().find(|it| it.ends_with("Wizards") && it.is_dir()).map(Path::to_owned)
        };
        let path = game.path.as_deref().map(|path| locate(path).ok_or("That is no game")).transpose()?;
        let mut shipped: BTreeMap<_, _> =
            GameSetting::all().map(|setting| (setting, String::new())).collect();
        let keys = [
            ("Up", "MoveForward | Button bClimb"),
            ("Ctrl", "Jump"),
            ("A", "Button bBrake"),
            ("LeftMouse", "AltFire"),
        ];
        shipped.extend(keys.map(|(key, commands)| (binding(key), commands.to_owned())));
        shipped.extend([(GameSetting::Brightness, "0.4".into()), (GameSetting::MusicVolume, "255".into())]);
        Ok(GameDescription {
            name: if path.is_some() { "Wizard School" } else { "Built in" }.into(),
            language: game.language.clone().unwrap_or("int".into()),
            languages: vec!["ger".into(), "int".into()],
            maps: (0..40).map(|number| format!("Map{number}")).collect(),
            latest: path.is_none().then(|| "The Hall, today".into()),
            lines: if path.is_some() { Vec::new() } else { [2, 1].map(line).into() },
            comforts: vec![Comfort {
                name: "calm".into(),
                label: "Fewer flashes".into(),
                description: "Dims them.".into(),
            }],
            settings: shipped.clone().into_iter().chain(self.changed.lock().clone()).collect(),
            shipped_settings: shipped,
            path,
            ..GameDescription::default()
        })
    }

    fn examine(&self, game: &GameChoice) -> Result<Health, Cause> {
        let verdict = format!("Examined with {} mods", game.active_mods().count());
        Ok(Health { is_sound: true, verdict, details: "objects 4106".into() })
    }

    fn change_settings(&self, _: &GameChoice, changes: &[(GameSetting, String)]) -> Result<(), Cause> {
        self.changed.lock().extend(changes.iter().cloned());
        Ok(())
    }

    fn write_note(&self, _: &Path, note: &str) -> Result<(), Cause> {
        self.notes.lock().push(note.to_owned());
        Ok(())
    }

    fn start(&self, _: &GameChoice, _: &StartPoint) -> Result<StartedGame, Cause> {
        Err("It would not start".into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Device {
    Mouse,
    Pad,
}

struct Harness {
    launcher: Launcher,
    library: Arc<FakeLibrary>,
    context: egui::Context,
    screen: Rect,
    device: Device,
    /// Stands for the Downloads folder. It holds the game `Wizards`, and the folders `Extras` and `More`.
    downloads: tempfile::TempDir,
    /// How many choices the player has made.
    choices: usize,
}

impl Harness {
    /// The first start, on a Steam Deck's screen. The search finds nothing, and the file dialog chooses the game's program.
    fn first_start(device: Device) -> Self {
        let downloads = tempfile::Builder::new().prefix("launcher").tempdir().unwrap();
        for folder in ["Wizards/System", "Extras", "More"] {
            std::fs::create_dir_all(downloads.path().join(folder)).unwrap();
        }
        let library = Arc::new(FakeLibrary::default());
        let mut launcher = Launcher::new(library.clone(), Settings::default());
        let (place, program) =
            (downloads.path().to_owned(), downloads.path().join("Wizards/System/Game.exe"));
        launcher.system = System {
            candidates: Arc::new(Vec::new),
            places: Box::new(move || vec![("Downloads".to_owned(), place.clone())]),
            ask_for_path: Box::new(move |_, _| {
                let (sender, receiver) = mpsc::channel();
                sender.send(Some(program.clone())).unwrap();
                receiver
            }),
        };
        let mut harness = Self {
            launcher,
            library,
            context: egui::Context::default(),
            screen: Rect::ZERO,
            device,
            downloads,
            choices: 0,
        };
        harness.resize([1280, 800]);
        harness.launcher.enter(Settings::default(), false);
        harness
    }

    /// A later start, by a player who has played the built-in game, or with `is_paused` is playing it.
    fn later(device: Device, is_paused: bool) -> Self {
        let (mut harness, mut settings) = (Self::first_start(device), Settings::default());
        settings.choose(None);
        harness.launcher.enter(settings, is_paused);
        harness
    }

    fn resize(&mut self, size: [u32; 2]) {
        let points = egui::vec2(size[0] as f32, size[1] as f32) / theme::launcher_scale(size);
        self.screen = Rect::from_min_size(Pos2::ZERO, points);
    }

    fn path(&self, name: &str) -> PathBuf {
        self.downloads.path().join(name)
    }

    /// Draws a frame, and returns the texts that are wholly on the screen, with their places.
    fn draw(&mut self, events: Vec<Event>) -> Vec<(String, Rect)> {
        self.launcher.update();
        let input = egui::RawInput { screen_rect: Some(self.screen), events, ..Default::default() };
        let mut output = self.context.run_ui(input, |ui| self.launcher.show(ui));
        self.launcher.frame_was_shown();
        output.textures_delta.clear();
        let texts = output.shapes.into_iter().filter_map(|clipped| match clipped.shape {
            Shape::Text(text)
                if clipped.clip_rect.intersect(self.screen).contains_rect(text.visual_bounding_rect()) =>
            {
                Some((text.galley.text().to_owned(), text.visual_bounding_rect()))
            }
            _ => None,
        });
        texts.collect()
    }

    fn read(&mut self) -> Vec<(String, Rect)> {
        let [.., texts] = [0; 3].map(|_| self.draw(Vec::new()));
        texts
    }

    fn shows(&mut self, text: &str) -> bool {
        self.read().iter().any(|(shown, _)| shown.contains(text))
    }

    /// Waits for a text, since it may come from a thread.
    #[track_caller]
    fn expect(&mut self, text: &str) {
        let is_shown = (0..1000)
            .any(|_| self.shows(text) || (std::thread::sleep(std::time::Duration::from_millis(10)), false).1);
        assert!(is_shown, "{text} is not among {:?}", self.read());
    }

    fn tap(&mut self, button: PadButton) {
        for is_down in [true, false] {
            self.launcher.pad(PadEvent::Button(button, is_down));
        }
    }

    /// Goes down with the stick, and along with the direction pad, to the next row or button with this label.
    #[track_caller]
    fn find(&mut self, label: &str) {
        for _ in 0..self.launcher.rows().len() {
            let (rows, (row, column)) = (self.launcher.rows(), self.launcher.selected());
            let button = rows[row].controls.iter().position(|control| control.label == label);
            if let Some(wanted) = button.or((rows[row].label == label).then_some(column)) {
                (0..wanted.abs_diff(column))
                    .for_each(|_| self.tap(if wanted > column { PadButton::Right } else { PadButton::Left }));
                return self.expect(label);
            }
            for push in [0.9, 0.0] {
                self.launcher.pad(PadEvent::Axis(PadAxis::LeftY, push));
            }
        }
        panic!("there is no {label} among {:?}", self.read());
    }

    /// Makes one choice, with the harness's device.
    #[track_caller]
    fn press(&mut self, label: &str) {
        self.choices += 1;
        if self.device == Device::Pad {
            self.find(label);
            return self.tap(PadButton::South);
        }
        let texts = self.read();
        let pos = texts
            .iter()
            .find(|(text, _)| text == label)
            .unwrap_or_else(|| panic!("{label} is not among {texts:?}"))
            .1
            .center();
        self.draw(vec![Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            self.draw(vec![Event::PointerButton {
                pos,
                button: egui::PointerButton::Primary,
                pressed,
                modifiers: Default::default(),
            }]);
        }
        self.read();
    }

    #[track_caller]
    fn press_all(&mut self, labels: &[&str]) {
        labels.iter().for_each(|label| self.press(label));
    }
}

#[test]
fn the_launcher_rests_until_something_happens() {
    let mut harness = Harness::later(Device::Pad, false);
    harness.expect("Examined with 0 mods");
    harness.read();
    assert!(!harness.launcher.update());
    harness.tap(PadButton::Down);
    assert!(harness.launcher.update());
}

#[test]
fn the_pause_menu_fits_any_screen_and_names_the_pads_own_buttons() {
    let mut harness = Harness::later(Device::Pad, true);
    harness.launcher.remember_report("report.zip".into());
    harness.launcher.set_pad_family(Some(PadFamily::PlayStation));
    for size in [[960, 540], [1280, 800], [3840, 2160], [600, 900]] {
        harness.resize(size);
        for text in [
            "Back to the game",
            "Photo mode",
            "Quit",
            "Switch the look",
            "Full screen",
            "Rewind (hold)",
            "F7",
            "R1",
            "Enter or Cross",
        ] {
            assert!(harness.shows(text), "{text} at {size:?}");
        }
    }
}

#[test]
fn a_pointer_that_lies_over_a_row_does_not_select_it_until_it_moves() {
    let mut harness = Harness::later(Device::Mouse, true);
    let place =
        harness.read().into_iter().find(|(text, _)| text == "Undo a load or a rewind").unwrap().1.center();
    harness.draw(vec![Event::PointerMoved(place)]);
    harness.read();
    assert_eq!(harness.launcher.selected(), (0, 0));
    harness.draw(vec![Event::PointerMoved(place + egui::vec2(3.0, 0.0))]);
    assert_eq!(harness.launcher.selected(), (3, 0));
}

#[test]
fn a_bug_report_says_where_it_is_and_takes_a_note() {
    let mut harness = Harness::later(Device::Pad, true);
    harness.press("Write a bug report");
    assert_eq!(harness.launcher.take_action(), Some(LauncherAction::Report));
    harness.launcher.show_report("/reports/report-0001.zip".into());
    harness.expect("/reports/report-0001.zip\nSend that file");
    harness.launcher.key(winit::keyboard::KeyCode::KeyA, "The door stuck", false);
    harness.press_all(&["Keep the note", "Add a note to the last report"]);
    harness.expect("The door stuck");
    harness.tap(PadButton::East);
    assert_eq!(*harness.library.notes.lock(), ["The door stuck"]);
}
