use wandwork_engine::InputEvent::{self, Mouse, Press, Release};
use wandwork_engine::Key;
use winit::keyboard::KeyCode;

use super::keys::Button;
use super::{Controls, Hotkey};
use crate::{PadAxis, PadButton, PadEvent, Settings};

fn key(name: &str) -> Key {
    Key::from_name(name).unwrap()
}

fn default_controls() -> Controls {
    Controls::new(&Settings::default())
}

fn tick(controls: &mut Controls) -> Vec<InputEvent> {
    controls.events_for_tick(None, 0.01, 1)
}

#[test]
fn a_tap_lasts_a_tick() {
    let mut controls = default_controls();
    for is_down in [true, true, false] {
        controls.button(Button::Key(KeyCode::KeyW), is_down);
    }
    assert_eq!(
        [(); 3].map(|()| tick(&mut controls)),
        [vec![Press(key("W"))], vec![Release(key("W"))], vec![]]
    );
}

#[test]
fn shift_is_down_while_either_shift_is() {
    let mut controls = default_controls();
    controls.button(Button::Key(KeyCode::ShiftLeft), true);
    controls.button(Button::Key(KeyCode::ShiftRight), true);
    controls.button(Button::Key(KeyCode::ShiftLeft), false);
    assert_eq!([(); 2].map(|()| tick(&mut controls)), [vec![Press(key("Shift"))], vec![]]);
    assert_eq!(controls.release_all(), [Release(key("Shift"))]);
    controls.button(Button::Key(KeyCode::ShiftRight), false);
    assert_eq!(tick(&mut controls), []);
}

#[test]
fn fractions_of_motion_add_up_and_are_shared_between_ticks() {
    let mut controls = default_controls();
    for _ in 0..6 {
        controls.move_mouse((0.25, -0.125));
    }
    for ticks_left in [3, 2, 1] {
        assert_eq!(controls.events_for_tick(None, 0.01, ticks_left), [Mouse { dx: 0.5, dy: -0.25 }]);
    }
    assert_eq!(tick(&mut controls), []);
    controls.scroll(-0.5);
    assert_eq!(tick(&mut controls), []);
    controls.scroll(-0.5);
    assert_eq!(tick(&mut controls), [Press(key("MouseWheelDown"))]);
}

#[test]
fn a_key_may_be_another_or_a_hotkey_which_the_game_never_sees() {
    let mut settings = Settings::default();
    settings.controls.keys =
        [("w", "Up"), ("F5", ""), ("G", "FastForward")].map(|(a, b)| (a.into(), b.into())).into();
    let mut controls = Controls::new(&settings);
    for code in [KeyCode::KeyW, KeyCode::F5, KeyCode::KeyG, KeyCode::F9, KeyCode::F9] {
        controls.button(Button::Key(code), true);
    }
    assert_eq!(tick(&mut controls), [Press(key("Up"))]);
    assert_eq!(controls.take_hotkeys(), [Hotkey::FastForward, Hotkey::QuickLoad]);
    assert!(controls.is_held(Hotkey::FastForward));
    controls.button(Button::Key(KeyCode::KeyG), false);
    assert!(!controls.is_held(Hotkey::FastForward));
}

#[test]
fn a_stick_has_a_dead_zone_and_an_unplugged_pad_lets_go() {
    let mut controls = default_controls();
    controls.pad(PadEvent::Axis(PadAxis::RightX, 0.14));
    assert_eq!(tick(&mut controls), []);
    controls.pad(PadEvent::Axis(PadAxis::RightX, -1.0));
    controls.pad(PadEvent::Axis(PadAxis::HatY, -1.0));
    controls.pad(PadEvent::Button(PadButton::Start, true));
    assert_eq!(tick(&mut controls), [Press(key("Up")), Press(key("Escape")), Mouse { dx: -9.0, dy: 0.0 }]);
    controls.pad(PadEvent::Disconnected);
    assert_eq!(tick(&mut controls), [Release(key("Up")), Release(key("Escape"))]);
}

#[test]
fn without_the_systems_pointer_a_menu_gets_motion() {
    let mut controls = default_controls();
    controls.use_system_pointer(false);
    controls.move_pointer([5.0, 6.0]);
    controls.move_mouse((3.0, 4.0));
    assert_eq!(tick(&mut controls), [InputEvent::NoPointer, Mouse { dx: 3.0, dy: 4.0 }]);
    controls.use_system_pointer(true);
    controls.move_pointer([5.0, 6.0]);
    assert_eq!(tick(&mut controls), [InputEvent::Pointer { x: 5.0, y: 6.0 }]);
}
