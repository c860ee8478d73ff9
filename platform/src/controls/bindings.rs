//! The target of each key and gamepad button: a hotkey, one of the game's input aliases, or another key.
//!
//! An alias is sent as whichever key the game has bound to it, so one set of controls suits every game.

use wandwork_engine::{Game, Key};

use crate::PadButton;
use crate::settings::ControlSettings;

/// An action that the window handles itself. The game never sees its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hotkey {
    QuickSave,
    QuickLoad,
    FastForward,
    Rewind,
    Undo,
    Screenshot,
    BugReport,
    Console,
    FullScreen,
    Launcher,
    Overlay,
    SwitchLook,
    PhotoMode,
    Reload,
}

/// Each hotkey, with its name in the settings and its default key.
const HOTKEYS: [(Hotkey, &str, &str); 14] = [
    (Hotkey::QuickSave, "QuickSave", "F5"),
    (Hotkey::QuickLoad, "QuickLoad", "F9"),
    (Hotkey::FastForward, "FastForward", "F6"),
    (Hotkey::Rewind, "Rewind", "F7"),
    (Hotkey::Undo, "Undo", "F2"),
    (Hotkey::Screenshot, "Screenshot", "F12"),
    (Hotkey::BugReport, "BugReport", "F8"),
    (Hotkey::Console, "Console", "Tilde"),
    (Hotkey::FullScreen, "FullScreen", "F11"),
    (Hotkey::Launcher, "Launcher", "F10"),
    (Hotkey::Overlay, "Overlay", "F3"),
    (Hotkey::SwitchLook, "SwitchLook", "F4"),
    (Hotkey::PhotoMode, "PhotoMode", "Insert"),
    (Hotkey::Reload, "Reload", "F1"),
];

pub(crate) const DEFAULT_PAD_BINDINGS: [(PadButton, &str); 20] = {
    use PadButton::*;
    [
        (StickUp, "MoveForward"),
        (StickDown, "MoveBackward"),
        (StickLeft, "StrafeLeft"),
        (StickRight, "StrafeRight"),
        (South, "Jump"),
        (East, "Space"),
        (West, "AltFire"),
        (North, "Enter"),
        (LeftTrigger, "Jump"),
        (RightTrigger, "AltFire"),
        (LeftBumper, "FastForward"),
        (RightBumper, "Rewind"),
        (Start, "Escape"),
        (Select, "Launcher"),
        (LeftThumb, "Walking"),
        (RightThumb, "QuickSave"),
        (Up, "Up"),
        (Down, "Down"),
        (Left, "Left"),
        (Right, "Right"),
    ]
};

/// The key that is sent for an alias when the game has bound none to it, or calls the alias something else.
const FALLBACK_KEYS: [(&str, &str); 6] = [
    ("MoveForward", "Up"),
    ("MoveBackward", "Down"),
    ("StrafeLeft", "Left"),
    ("StrafeRight", "Right"),
    ("Jump", "Ctrl"),
    ("AltFire", "LeftMouse"),
];

/// macOS takes Ctrl with an arrow for itself, which is how these games are played. So another key jumps there too.
const MAC_JUMP_KEY: &str = "Slash";

/// The targets that the launcher offers to bind.
pub(crate) fn bindable_targets() -> impl Iterator<Item = &'static str> {
    let aliases =
        ["MoveForward", "MoveBackward", "StrafeLeft", "StrafeRight", "Jump", "AltFire", "Fire", "Walking"];
    aliases.into_iter().chain(["Space", "Enter", "Escape"]).chain(HOTKEYS.map(|hotkey| hotkey.1))
}

impl Hotkey {
    /// Every hotkey's name in the settings.
    pub(crate) fn names() -> [&'static str; 14] {
        HOTKEYS.map(|hotkey| hotkey.1)
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        HOTKEYS.iter().find(|hotkey| hotkey.1.eq_ignore_ascii_case(name)).map(|hotkey| hotkey.0)
    }
}

impl ControlSettings {
    /// The target of a key, which by default is the key itself. An empty target does nothing.
    pub(crate) fn key_target(&self, key: Key) -> &str {
        let custom = self.keys.iter().find(|(name, _)| name.eq_ignore_ascii_case(key.name()));
        let default =
            HOTKEYS.iter().find(|hotkey| hotkey.2 == key.name()).map_or(key.name(), |hotkey| hotkey.1);
        let default = if cfg!(target_os = "macos") && default == MAC_JUMP_KEY { "Jump" } else { default };
        custom.map_or(default, |(_, target)| target)
    }

    pub(crate) fn pad_target(&self, button: PadButton) -> &str {
        let default =
            DEFAULT_PAD_BINDINGS.iter().find(|default| default.0 == button).map_or("", |default| default.1);
        self.pad.get(&button).map_or(default, String::as_str)
    }

    /// The gamepad's buttons that are bound to `target`.
    pub(crate) fn buttons_for(&self, target: &str) -> Vec<PadButton> {
        let buttons = DEFAULT_PAD_BINDINGS.into_iter().map(|(button, _)| button);
        buttons.filter(|&button| self.pad_target(button).eq_ignore_ascii_case(target)).collect()
    }

    /// The names of the keys that are bound to `target`.
    pub(crate) fn keys_for(&self, target: &str) -> Vec<&'static str> {
        let keys = (0..=u8::MAX)
            .map(Key::from_code)
            .filter(|&key| self.key_target(key).eq_ignore_ascii_case(target));
        keys.map(Key::name).collect()
    }
}

/// Whether one of the commands of a game's binding is this alias.
pub(crate) fn has_alias(binding: &str, alias: &str) -> bool {
    !alias.is_empty() && binding.split('|').any(|part| part.trim().eq_ignore_ascii_case(alias))
}

/// The key to send to the game for `target`. If several keys have the alias, the lowest code wins: a mouse button
/// before a key, and an arrow before a letter.
pub(super) fn key_for(target: &str, game: Option<&mut Game>) -> Option<Key> {
    if let Some(key) = Key::from_name(target) {
        return Some(key);
    }
    if let Some(game) = game {
        let bound = game.bindings().into_iter().filter(|(_, binding)| has_alias(binding, target));
        if let Some(key) = bound.map(|(key, _)| key).min() {
            return Some(key);
        }
    }
    let (_, fallback) = FALLBACK_KEYS.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(target))?;
    Key::from_name(fallback)
}
