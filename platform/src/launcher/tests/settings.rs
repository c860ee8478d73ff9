//! The pages of settings, keys and buttons.

use winit::event::{DeviceId, ElementState, MouseButton, WindowEvent};
use winit::keyboard::KeyCode;

use super::*;

impl Harness {
    fn on_keys_page() -> Self {
        let mut harness = Self::later(Device::Pad, false);
        harness.press_all(&["Settings", "Keys"]);
        harness
    }

    fn offer(&mut self, target: &str, key: KeyCode) {
        self.press(target);
        self.launcher.key(key, "", false);
    }

    #[track_caller]
    fn keys_of(&mut self, label: &str) -> String {
        self.launcher.rows().into_iter().find(|row| row.label == label).unwrap().value
    }

    fn games_own(&mut self, setting: GameSetting) -> Option<String> {
        self.launcher.finish_edits();
        self.library.changed.lock().get(&setting).cloned()
    }
}

#[test]
fn a_setting_that_the_game_has_is_changed_in_the_game_and_nowhere_else() {
    let mut harness = Harness::later(Device::Pad, true);
    let before = harness.launcher.settings.clone();
    harness.press_all(&["Settings", "Picture", "Brightness", "Brightness", "Back", "Sound"]);
    for _ in 0..3 {
        harness.tap(PadButton::Left);
    }
    harness.expect("80%");
    harness.tap(PadButton::East);
    assert_eq!(
        [GameSetting::Brightness, GameSetting::MusicVolume].map(|it| harness.games_own(it).unwrap()),
        ["0.45", "204"]
    );
    assert_eq!(
        harness.launcher.take_commands(),
        [GameSetting::Brightness.command(0.45), GameSetting::MusicVolume.command(204)]
    );
    assert_eq!(harness.launcher.settings, before);
}

#[test]
fn the_keys_page_names_the_games_keys_and_adds_to_them() {
    let mut harness = Harness::on_keys_page();
    assert_eq!(
        ["Move forward", "Cast", "Turn left", "Quick save"].map(|it| harness.keys_of(it)),
        ["Up arrow", "Left mouse", "No key", "F5"]
    );
    harness.offer("Jump", KeyCode::KeyJ);
    assert_eq!(harness.keys_of("Jump"), "Ctrl, J");
    harness.press_all(&["Jump", "Take Ctrl off it", "Move with W, A, S and D"]);
    let bindings = ["J", "Ctrl", "W", "A", "E"].map(|key| harness.games_own(binding(key)).unwrap());
    assert_eq!(bindings, ["Jump", "", "MoveForward | Button bClimb", "StrafeLeft", "Button bBrake"]);
    assert!(harness.launcher.settings.controls.keys.is_empty());
    harness.press("Reset all keys");
    assert_eq!([harness.keys_of("Jump"), harness.keys_of("Move forward")], ["Ctrl", "Up arrow"]);
}

#[test]
fn a_new_key_for_a_hotkey_gives_the_old_one_back_to_the_game() {
    let mut harness = Harness::on_keys_page();
    harness.offer("Quick save", KeyCode::KeyK);
    let controls = &harness.launcher.settings.controls;
    assert_eq!([controls.keys_for("QuickSave"), controls.keys_for("F5")], [["K"], ["F5"]]);
}

#[test]
fn a_key_that_is_in_use_is_taken_only_after_a_warning() {
    let mut harness = Harness::on_keys_page();
    harness.offer("Screenshot", KeyCode::ControlLeft);
    harness.expect("Ctrl is in use");
    harness.press("Leave it for Jump");
    assert_eq!([harness.keys_of("Jump"), harness.keys_of("Screenshot")], ["Ctrl", "F12"]);
    harness.offer("Jump", KeyCode::F5);
    harness.press("Use it for Jump instead");
    assert_eq!([harness.keys_of("Jump"), harness.keys_of("Quick save")], ["Ctrl, F5", "No key"]);
}

#[test]
fn no_choice_locks_the_player_out_of_the_menus() {
    let mut harness = Harness::on_keys_page();
    let before = harness.launcher.settings.clone();
    harness.offer("Screenshot", KeyCode::F10);
    harness.expect("F10 opens this menu");
    harness.launcher.key(KeyCode::Enter, "", false);
    harness.expect("Menus need Enter");

    // A click on Back is not taken for the key.
    let press = WindowEvent::MouseInput {
        device_id: DeviceId::dummy(),
        state: ElementState::Pressed,
        button: MouseButton::Left,
    };
    assert!(harness.launcher.window_event(&press));
    harness.device = Device::Mouse;
    harness.press("Back");
    harness.device = Device::Pad;

    harness.press("Pause menu");
    assert!(!harness.shows("Take F10 off it"));
    harness.press_all(&["Back", "Back", "Gamepad", PadButton::Select.label(PadFamily::Xbox)]);
    harness.expect("must keep a button");
    assert_eq!(harness.launcher.settings, before);
}

#[test]
fn the_picture_page_chooses_the_look_and_its_preset() {
    let mut harness = Harness::later(Device::Pad, true);
    harness.press_all(&["Settings", "Picture", "Look", "Quality of the enhanced look"]);
    let chosen = harness.launcher.settings.display.for_renderer();
    assert_eq!((chosen.look.name(), chosen.quality.name()), ("enhanced", "high"));
    assert_eq!(harness.launcher.take_commands(), [""; 0]);
}
