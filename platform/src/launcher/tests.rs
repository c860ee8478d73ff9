//! The launcher on a Steam Deck's screen, worked by a gamepad's raw events and read by what it draws.

use std::path::PathBuf;
use std::sync::Arc;

use egui::epaint::Shape;
use winit::keyboard::KeyCode;

use super::{
    GameDescription, GameLibrary, Launcher, LauncherAction, MomentCard, MomentLine, StartPoint, StartedGame,
};
use crate::{Cause, GameChoice, PadAxis, PadButton, PadEvent, Settings};

const SCREEN: egui::Rect = egui::Rect { min: egui::Pos2::ZERO, max: egui::pos2(1280.0, 800.0) };

/// A library with the built-in game, and any folder called `Wizards`.
struct FakeLibrary;

fn line(slot: u32) -> MomentLine {
    let card = |number| MomentCard {
        file: format!("{slot}-{number}").into(),
        level: format!("Level {number} of slot {slot}"),
        details: "Saved".into(),
        picture: Some("/nowhere/picture.png".into()),
    };
    MomentLine { name: format!("Slot {slot}"), slot: Some(slot), moments: (0..30).map(card).collect() }
}

impl GameLibrary for FakeLibrary {
    fn describe(&self, game: &GameChoice) -> Result<GameDescription, Cause> {
        if game.path.as_ref().is_some_and(|path| !path.ends_with("Wizards")) {
            return Err("That is no game".into());
        }
        Ok(GameDescription {
            name: if game.path.is_some() { "Wizard School" } else { "Built in" }.into(),
            language: game.language.clone().unwrap_or("int".into()),
            languages: vec!["ger".into(), "int".into()],
            maps: (0..40).map(|number| format!("Map{number}")).collect(),
            latest: None,
            lines: if game.path.is_some() { Vec::new() } else { [2, 1].map(line).into() },
        })
    }

    fn examine(&self, game: &GameChoice) -> Result<String, Cause> {
        Ok(format!("Examined with {} mods", game.mods.len()))
    }

    fn start(&self, _: &GameChoice, _: &StartPoint) -> Result<StartedGame, Cause> {
        Err("It would not start".into())
    }
}

struct Harness {
    launcher: Launcher,
    context: egui::Context,
}

impl Harness {
    fn new() -> Self {
        let mut launcher = Launcher::new(Arc::new(FakeLibrary), Settings::default());
        launcher.enter(Settings::default(), false);
        Self { launcher, context: egui::Context::default() }
    }

    /// The texts that are wholly on the screen.
    fn read(&mut self) -> Vec<String> {
        let mut draw = || {
            let input = egui::RawInput { screen_rect: Some(SCREEN), ..Default::default() };
            let mut output = self.context.run_ui(input, |ui| self.launcher.show(ui));
            output.textures_delta.clear();
            output.shapes
        };
        let [.., shapes] = [draw(), draw(), draw()];
        let texts = shapes.into_iter().filter_map(|clipped| match clipped.shape {
            Shape::Text(text)
                if clipped.clip_rect.intersect(SCREEN).contains_rect(text.visual_bounding_rect()) =>
            {
                Some(text.galley.text().to_owned())
            }
            _ => None,
        });
        texts.collect()
    }

    #[track_caller]
    fn assert_shows(&mut self, text: &str) {
        let texts = self.read();
        assert!(texts.iter().any(|shown| shown == text), "{text} is not among {texts:?}");
    }

    fn tap(&mut self, button: PadButton) {
        for is_down in [true, false] {
            self.launcher.pad(PadEvent::Button(button, is_down));
        }
    }

    /// Goes down to a row with the stick.
    #[track_caller]
    fn find(&mut self, label: &str) {
        let count = self.launcher.rows().len();
        let is_there = (0..count).any(|_| {
            let is_there = self.launcher.rows()[self.launcher.selected()].label == label;
            if !is_there {
                for push in [0.9, 0.0] {
                    self.launcher.pad(PadEvent::Axis(PadAxis::LeftY, push));
                }
            }
            is_there
        });
        assert!(is_there, "there is no row {label}");
        self.assert_shows(label);
    }

    #[track_caller]
    fn press(&mut self, label: &str) {
        self.find(label);
        self.tap(PadButton::South);
    }

    /// Browses from the home folder up to the root, and from there down to `path`.
    fn browse_to(&mut self, path: &std::path::Path) {
        for _ in 0..dirs::home_dir().unwrap().components().count() {
            self.press("Up one folder");
        }
        let steps: Vec<_> = path.ancestors().collect();
        for step in steps.iter().rev() {
            self.press(&step.file_name().unwrap_or(step.as_os_str()).to_string_lossy());
        }
    }
}

#[test]
fn a_gamepad_alone_chooses_a_game_and_all_its_settings() {
    let root = tempfile::Builder::new().prefix("launcher").tempdir().unwrap();
    let [game, extras]: [PathBuf; 2] = ["Wizards", "Extras"].map(|name| root.path().join(name));
    for folder in [game.join("System"), extras.clone()].iter() {
        std::fs::create_dir_all(folder).unwrap();
    }

    let mut harness = Harness::new();
    harness.assert_shows("Built in");
    harness.press("Game");
    harness.press("Choose a folder or disc image…");
    harness.browse_to(root.path());
    harness.press("Use this folder");
    harness.assert_shows("That is no game");
    harness.press("Wizards");
    harness.assert_shows("Wizard School");
    harness.find("Language");
    harness.tap(PadButton::Left);
    harness.assert_shows("German (ger)");
    harness.press("Mods");
    harness.press("Add a mod's folder…");
    harness.browse_to(&extras);
    harness.press("Use this folder");
    harness.press("Start at");
    harness.press("Map37");
    let expected = GameChoice {
        path: Some(game),
        language: Some("ger".into()),
        mods: vec![extras],
        map: Some("Map37".into()),
    };
    assert_eq!(harness.launcher.settings.chosen(), expected);
    let is_examined = |_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        harness.read().contains(&"Examined with 1 mods".to_owned())
    };
    assert!((0..3000).any(is_examined));

    harness.press("Display and sound");
    for _ in 0..3 {
        harness.tap(PadButton::Left);
    }
    harness.assert_shows("85%");
    harness.press("Full screen");
    harness.tap(PadButton::East);
    harness.press("Controls");
    harness.press("Move with W, A, S and D");
    harness.press("Gamepad");
    harness.press("Right thumb");
    harness.press("Back");
    harness.press("Back");
    let Settings { sound, display, controls, .. } = &harness.launcher.settings;
    assert_eq!((sound.volume, display.full_screen, &*controls.keys["W"]), (0.85, true, "MoveForward"));
    assert_eq!(controls.pad_target(PadButton::RightThumb), "QuickLoad");

    assert_eq!(harness.launcher.take_action(), None);
    harness.press("Play");
    assert_eq!(harness.launcher.take_action(), Some(LauncherAction::Start(StartPoint::NewGame)));
    assert!(harness.launcher.start(&StartPoint::NewGame).is_none());
    harness.assert_shows("It would not start");
}

#[test]
fn a_new_key_for_a_hotkey_gives_the_old_one_back_to_the_game() {
    let mut harness = Harness::new();
    for label in ["Controls", "Keys", "Quick save"] {
        harness.press(label);
    }
    harness.launcher.key(KeyCode::KeyK, "k", false);
    let controls = &harness.launcher.settings.controls;
    assert_eq!([controls.keys_for("QuickSave"), controls.keys_for("F5")], [["K"], ["F5"]]);
}

#[test]
fn a_dropped_folder_becomes_the_game_if_it_is_one() {
    let mut harness = Harness::new();
    harness.launcher.take_dropped("/nowhere/Holidays".as_ref());
    harness.assert_shows("That is no game");
    assert_eq!(harness.launcher.settings, Settings::default());
    harness.launcher.take_dropped("/nowhere/Wizards".as_ref());
    harness.assert_shows("Wizard School");
}

#[test]
fn a_gamepad_picks_any_moment_of_any_line() {
    let mut harness = Harness::new();
    harness.press("Go back to a moment");
    harness.assert_shows("Level 0 of slot 2");
    harness.tap(PadButton::Right);
    harness.press("Continue this slot");
    assert_eq!(harness.launcher.take_action(), Some(LauncherAction::Start(StartPoint::Slot(1))));
    harness.press("Level 27 of slot 1");
    assert_eq!(
        harness.launcher.take_action(),
        Some(LauncherAction::Start(StartPoint::Moment("1-27".into())))
    );
}
