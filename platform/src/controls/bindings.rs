//! What each key and button stands for: something that the window does, one of the game's aliases, or a key.
//!
//! An alias is played as whichever key the game has bound to it, so one set of controls suits every game.

use wandwork_engine::{Game, Key};

use crate::PadButton;
use crate::settings::ControlSettings;

/// What the window does itself.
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
}

/// Each with its name in the settings, and its usual key.
const HOTKEYS: [(Hotkey, &str, &str); 11] = [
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
];

pub(crate) const USUAL_PAD: [(PadButton, &str); 20] = {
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

/// For a game that has no key bound to these aliases, or calls them otherwise.
const LAST_RESORTS: [(&str, &str); 6] = [
    ("MoveForward", "Up"),
    ("MoveBackward", "Down"),
    ("StrafeLeft", "Left"),
    ("StrafeRight", "Right"),
    ("Jump", "Ctrl"),
    ("AltFire", "LeftMouse"),
];

/// E takes over whatever the game has on A, and Q what it has on Z.
pub(crate) const WASD: [(&str, &str); 6] = [
    ("W", "MoveForward"),
    ("S", "MoveBackward"),
    ("A", "StrafeLeft"),
    ("D", "StrafeRight"),
    ("E", "A"),
    ("Q", "Z"),
];

/// What the launcher offers to bind.
pub(crate) fn offered() -> impl Iterator<Item = &'static str> {
    let aliases =
        ["MoveForward", "MoveBackward", "StrafeLeft", "StrafeRight", "Jump", "AltFire", "Fire", "Walking"];
    aliases.into_iter().chain(["Space", "Enter", "Escape"]).chain(HOTKEYS.map(|hotkey| hotkey.1))
}

impl Hotkey {
    pub(crate) fn named(name: &str) -> Option<Self> {
        HOTKEYS.iter().find(|hotkey| hotkey.1.eq_ignore_ascii_case(name)).map(|hotkey| hotkey.0)
    }
}

impl ControlSettings {
    /// Empty if it does nothing.
    pub(super) fn of_key(&self, key: Key) -> &str {
        let own = self.keys.iter().find(|(name, _)| name.eq_ignore_ascii_case(key.name()));
        let usual =
            HOTKEYS.iter().find(|hotkey| hotkey.2 == key.name()).map_or(key.name(), |hotkey| hotkey.1);
        own.map_or(usual, |(_, target)| target)
    }

    pub(crate) fn of_pad(&self, button: PadButton) -> &str {
        let usual = USUAL_PAD.iter().find(|usual| usual.0 == button).map_or("", |usual| usual.1);
        self.pad.get(&button).map_or(usual, String::as_str)
    }

    /// The keys that have been given this job.
    pub(crate) fn keys_for(&self, target: &str) -> Vec<&'static str> {
        let keys =
            (0..=u8::MAX).map(Key::from_code).filter(|&key| self.of_key(key).eq_ignore_ascii_case(target));
        keys.map(Key::name).collect()
    }
}

/// Of the keys bound to an alias, that with the lowest code: a mouse button before a key, an arrow before a letter.
pub(super) fn key_for(target: &str, game: Option<&mut Game>) -> Option<Key> {
    Key::from_name(target)
        .or_else(|| {
            let has_alias =
                |binding: &str| binding.split('|').any(|part| part.trim().eq_ignore_ascii_case(target));
            let bound =
                game?.bindings().into_iter().filter(|(_, binding)| !target.is_empty() && has_alias(binding));
            bound.map(|(key, _)| key).min()
        })
        .or_else(|| {
            Key::from_name(LAST_RESORTS.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(target))?.1)
        })
}
