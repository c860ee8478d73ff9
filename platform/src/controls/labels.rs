//! What keys and their targets are called in front of a player.

use crate::gamepad::PadFamily;
use crate::settings::ControlSettings;

/// `QuickSave` becomes `Quick save`.
fn spaced(name: &str) -> String {
    let letters = name.char_indices().map(|(at, letter)| match at > 0 && letter.is_uppercase() {
        true => format!(" {}", letter.to_lowercase()),
        false => letter.to_string(),
    });
    letters.collect()
}

/// The label for a hotkey, an alias or a key that something is bound to.
pub(crate) fn target_label(target: &str) -> String {
    match target {
        "" => "Nothing",
        "AltFire" => "Cast",
        "Walking" => "Walk slowly",
        "Launcher" => "Pause menu",
        "Overlay" => "Engineer's overlay",
        "SwitchLook" => "Switch the look",
        "Reload" => "Reload the mods",
        "FastForward" => "Fast-forward",
        _ => return spaced(target),
    }
    .to_owned()
}

/// The label for a key, given its name in the ini files.
pub(crate) fn key_label(name: &str) -> String {
    match name {
        "Up" | "Down" | "Left" | "Right" => format!("{name} arrow"),
        "Tilde" => "`".to_owned(),
        "Slash" => "/".to_owned(),
        "Unknown05" => "Mouse back".to_owned(),
        "Unknown06" => "Mouse forward".to_owned(),
        _ => spaced(name),
    }
}

/// The hotkeys that a player most needs, each with its label, its key, and its button on this kind of gamepad.
pub(crate) fn hotkey_reminders(controls: &ControlSettings, pad: Option<PadFamily>) -> Vec<[String; 3]> {
    let hotkeys = [
        "Launcher",
        "QuickSave",
        "QuickLoad",
        "Rewind",
        "FastForward",
        "Undo",
        "Screenshot",
        "PhotoMode",
        "SwitchLook",
        "BugReport",
        "FullScreen",
    ];
    let reminder = |hotkey: &str| {
        let key = controls.keys_for(hotkey).first().map(|name| key_label(name));
        let button =
            controls.buttons_for(hotkey).first().zip(pad).map(|(button, family)| button.label(family));
        let held = if ["Rewind", "FastForward"].contains(&hotkey) { " (hold)" } else { "" };
        [target_label(hotkey) + held, key.unwrap_or_default(), button.unwrap_or_default().to_owned()]
    };
    hotkeys
        .into_iter()
        .map(reminder)
        .filter(|[_, key, button]| !(key.is_empty() && button.is_empty()))
        .collect()
}
