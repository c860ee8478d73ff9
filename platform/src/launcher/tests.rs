//! The launcher on a Steam Deck's screen, worked by a gamepad's raw events and read by what it draws.

use std::path::PathBuf;
use std::sync::Arc;

use egui::epaint::Shape;
use winit::keyboard::KeyCode;

use super::{Beginning, Description, Launcher, Library, LineOfMoments, MomentCard, Order, Started};
use crate::{GameChoice, PadAxis, PadButton, PadEvent, Settings};

const SCREEN: egui::Rect = egui::Rect { min: egui::Pos2::ZERO, max: egui::pos2(1280.0, 800.0) };

/// Has the built-in game, and any folder called `Wizards`.
struct Shelf;

fn line(slot: u32) -> LineOfMoments {
    let card = |number| MomentCard {
        file: format!("{slot}-{number}").into(),
        level: format!("Level {number} of slot {slot}"),
        details: "Saved".into(),
        picture: Some("/nowhere/picture.png".into()),
    };
    LineOfMoments { name: format!("Slot {slot}"), slot: Some(slot), moments: (0..30).map(card).collect() }
}

impl Library for Shelf {
    fn describe(&self, game: &GameChoice) -> Result<Description, String> {
        if game.path.as_ref().is_some_and(|path| !path.ends_with("Wizards")) {
            return Err("That is no game".into());
        }
        Ok(Description {
            name: if game.path.is_some() { "Wizard School" } else { "Built in" }.into(),
            language: game.language.clone().unwrap_or("int".into()),
            languages: vec!["ger".into(), "int".into()],
            maps: (0..40).map(|number| format!("Map{number}")).collect(),
            latest: None,
            lines: if game.path.is_some() { Vec::new() } else { [2, 1].map(line).into() },
        })
    }

    fn examine(&self, game: &GameChoice) -> Result<String, String> {
        Ok(format!("Examined with {} mods", game.mods.len()))
    }

    fn start(&self, _: &GameChoice, _: &Beginning) -> Result<Started, String> {
        Err("It would not start".into())
    }
}

struct Deck(Launcher, egui::Context);

impl Deck {
    fn new() -> Self {
        let mut launcher = Launcher::new(Arc::new(Shelf), Settings::default());
        launcher.enter(Settings::default(), false);
        Self(launcher, egui::Context::default())
    }

    /// The texts that are wholly on the screen.
    fn read(&mut self) -> Vec<String> {
        let mut draw = || {
            let input = egui::RawInput { screen_rect: Some(SCREEN), ..Default::default() };
            let mut output = self.1.run_ui(input, |ui| self.0.show(ui));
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
        [true, false].into_iter().for_each(|is_down| self.0.pad(PadEvent::Button(button, is_down)));
    }

    /// Goes down to a row with the stick.
    #[track_caller]
    fn find(&mut self, label: &str) {
        let count = self.0.rows().len();
        let is_there = (0..count).any(|_| {
            let is_there = self.0.rows()[self.0.selected()].label == label;
            if !is_there {
                [0.9, 0.0].into_iter().for_each(|push| self.0.pad(PadEvent::Axis(PadAxis::LeftY, push)));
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

    /// From the home folder to the root, and down from there.
    fn browse_to(&mut self, path: &std::path::Path) {
        (0..dirs::home_dir().unwrap().components().count()).for_each(|_| self.press("Up one folder"));
        let steps: Vec<_> = path.ancestors().collect();
        steps
            .iter()
            .rev()
            .for_each(|step| self.press(&step.file_name().unwrap_or(step.as_os_str()).to_string_lossy()));
    }
}

#[test]
fn a_gamepad_alone_chooses_a_game_and_all_its_settings() {
    let root = tempfile::Builder::new().prefix("launcher").tempdir().unwrap();
    let [game, extras]: [PathBuf; 2] = ["Wizards", "Extras"].map(|name| root.path().join(name));
    [game.join("System"), extras.clone()].iter().for_each(|folder| std::fs::create_dir_all(folder).unwrap());

    let mut deck = Deck::new();
    deck.assert_shows("Built in");
    deck.press("Game");
    deck.press("Choose a folder or disc image…");
    deck.browse_to(root.path());
    deck.press("Use this folder");
    deck.assert_shows("That is no game");
    deck.press("Wizards");
    deck.assert_shows("Wizard School");
    deck.find("Language");
    deck.tap(PadButton::Left);
    deck.assert_shows("German (ger)");
    deck.press("Mods");
    deck.press("Add a mod's folder…");
    deck.browse_to(&extras);
    deck.press("Use this folder");
    deck.press("Start at");
    deck.press("Map37");
    let expected = GameChoice {
        path: Some(game),
        language: Some("ger".into()),
        mods: vec![extras],
        map: Some("Map37".into()),
    };
    assert_eq!(deck.0.settings.chosen(), expected);
    let is_examined = |_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        deck.read().contains(&"Examined with 1 mods".to_owned())
    };
    assert!((0..3000).any(is_examined));

    deck.press("Display and sound");
    (0..3).for_each(|_| deck.tap(PadButton::Left));
    deck.assert_shows("85%");
    deck.press("Full screen");
    deck.tap(PadButton::East);
    deck.press("Controls");
    deck.press("Move with W, A, S and D");
    deck.press("Gamepad");
    deck.press("Right thumb");
    deck.press("Back");
    deck.press("Back");
    let Settings { sound, display, controls, .. } = &deck.0.settings;
    assert_eq!((sound.volume, display.full_screen, &*controls.keys["W"]), (0.85, true, "MoveForward"));
    assert_eq!(controls.of_pad(PadButton::RightThumb), "QuickLoad");

    assert_eq!(deck.0.take_order(), None);
    deck.press("Play");
    assert_eq!(deck.0.take_order(), Some(Order::Start(Beginning::Afresh)));
    assert!(deck.0.start(&Beginning::Afresh).is_none());
    deck.assert_shows("It would not start");
}

#[test]
fn a_new_key_for_a_hotkey_gives_the_old_one_back_to_the_game() {
    let mut deck = Deck::new();
    ["Controls", "Keys", "Quick save"].into_iter().for_each(|label| deck.press(label));
    deck.0.key(KeyCode::KeyK, "k", false);
    let controls = &deck.0.settings.controls;
    assert_eq!([controls.keys_for("QuickSave"), controls.keys_for("F5")], [["K"], ["F5"]]);
}

#[test]
fn a_dropped_folder_becomes_the_game_if_it_is_one() {
    let mut deck = Deck::new();
    deck.0.take_dropped("/nowhere/Holidays".as_ref());
    deck.assert_shows("That is no game");
    assert_eq!(deck.0.settings, Settings::default());
    deck.0.take_dropped("/nowhere/Wizards".as_ref());
    deck.assert_shows("Wizard School");
}

#[test]
fn a_gamepad_picks_any_moment_of_any_line() {
    let mut deck = Deck::new();
    deck.press("Go back to a moment");
    deck.assert_shows("Level 0 of slot 2");
    deck.tap(PadButton::Right);
    deck.press("Continue this slot");
    assert_eq!(deck.0.take_order(), Some(Order::Start(Beginning::Slot(1))));
    deck.press("Level 27 of slot 1");
    assert_eq!(deck.0.take_order(), Some(Order::Start(Beginning::Moment("1-27".into()))));
}
