use glam::vec3;

use super::*;
use crate::PadAxis;

fn begin() -> (PhotoMode, ControlSettings) {
    (PhotoMode::new(CapturedFrame::default()), ControlSettings::default())
}

#[test]
fn a_photo_is_large_has_the_window_s_shape_and_can_be_drawn() {
    for (window, photo) in [
        ([640, 480], [3840, 2880]),
        ([2560, 1440], [5120, 2880]),
        ([5120, 1440], [8192, 2304]),
        ([600, 1200], [1920, 3840]),
        ([0, 0], [1, 1]),
    ] {
        assert_eq!(photo_size(window), photo);
    }
}

#[test]
fn a_gamepad_alone_flies_zooms_takes_a_picture_and_leaves() {
    let (mut photo, controls) = begin();
    // The button that chose photo mode in the pause menu is let go first.
    photo.pad(PadEvent::Button(PadButton::South, false), &controls);
    photo.pad(PadEvent::Axis(PadAxis::LeftY, -1.0), &controls);
    photo.pad(PadEvent::Axis(PadAxis::RightTrigger, 1.0), &controls);
    photo.pad(PadEvent::Button(PadButton::RightBumper, true), &controls);
    let camera = photo.camera.fly(0.5, &controls);
    assert!(camera.location.abs_diff_eq(vec3(100.0, 0.0, 100.0), 0.01) && camera.fov == 70.0, "{camera:?}");
    photo.pad(PadEvent::Disconnected, &controls);
    assert_eq!(photo.camera.fly(0.5, &controls), camera);

    photo.pad(PadEvent::Axis(PadAxis::RightY, -1.0), &controls);
    assert_eq!(photo.camera.fly(5.0, &controls).rotation.pitch, 16_384);
    for button in [PadButton::South, PadButton::West, PadButton::RightThumb, PadButton::East] {
        photo.pad(PadEvent::Button(button, true), &controls);
    }
    assert_eq!(photo.hotkeys, [Hotkey::Screenshot, Hotkey::SwitchLook, Hotkey::PhotoMode]);
}

#[test]
fn held_keys_take_one_picture_and_leave_only_when_let_go() {
    let (mut photo, _) = begin();
    photo.key(KeyCode::Escape, false, false);
    for is_repeat in [false, true, true] {
        photo.key(KeyCode::Enter, true, is_repeat);
        photo.key(KeyCode::Escape, true, is_repeat);
    }
    assert_eq!(photo.hotkeys, [Hotkey::Screenshot]);
    photo.key(KeyCode::Escape, false, false);
    assert_eq!(photo.hotkeys, [Hotkey::Screenshot, Hotkey::PhotoMode]);
}
