//! What a player has chosen, kept in `settings.toml`. A game's own options are kept apart, with its saves.

mod reading;
#[cfg(test)]
mod tests;
mod writing;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::PadButton;

const FILE: &str = "settings.toml";
const VERSION: u32 = 1;

/// The launcher's settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    version: u32,
    pub(crate) display: Display,
    pub(crate) sound: Sound,
    pub(crate) controls: ControlSettings,
    /// The one chosen last comes first.
    pub(crate) games: Vec<GameChoice>,
}

/// A game, and how it is to be played.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GameChoice {
    /// A folder or a disc image. `None` is the built-in game.
    pub path: Option<PathBuf>,
    /// By default the installed one.
    pub language: Option<String>,
    /// Each hides files of those before it.
    pub mods: Vec<PathBuf>,
    /// By default the game's first.
    pub map: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Display {
    pub(crate) full_screen: bool,
    pub(crate) vsync: bool,
    pub(crate) field_of_view: f64,
    /// The game's own, if absent.
    pub(crate) brightness: Option<f64>,
    pub(crate) anisotropy: u16,
    pub(crate) msaa: bool,
    pub(crate) render_scale: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Sound {
    pub(crate) volume: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ControlSettings {
    pub(crate) mouse_speed: f64,
    pub(crate) stick_speed: f64,
    pub(crate) invert_stick: bool,
    pub(crate) pause_without_focus: bool,
    /// What keys do, where that differs from the usual. A value is a hotkey, one of the game's aliases, or a key.
    pub(crate) keys: BTreeMap<String, String>,
    pub(crate) pad: BTreeMap<PadButton, String>,
}

impl Default for Settings {
    fn default() -> Self {
        let (display, sound, controls, games) = Default::default();
        Self { version: VERSION, display, sound, controls, games }
    }
}

impl Default for Display {
    fn default() -> Self {
        let usual = wandwork_render::Settings::default();
        Self {
            full_screen: false,
            vsync: usual.vsync,
            field_of_view: usual.field_of_view.into(),
            brightness: None,
            anisotropy: usual.anisotropy,
            msaa: usual.msaa,
            render_scale: usual.render_scale.into(),
        }
    }
}

impl Default for Sound {
    fn default() -> Self {
        Self { volume: 1.0 }
    }
}

impl Default for ControlSettings {
    fn default() -> Self {
        let (keys, pad) = Default::default();
        Self { mouse_speed: 1.0, stick_speed: 1.0, invert_stick: false, pause_without_focus: true, keys, pad }
    }
}

impl Display {
    pub(crate) fn for_renderer(&self) -> wandwork_render::Settings {
        let mut settings = wandwork_render::Settings::default();
        (settings.vsync, settings.anisotropy, settings.msaa) = (self.vsync, self.anisotropy, self.msaa);
        (settings.field_of_view, settings.render_scale) =
            (self.field_of_view as f32, self.render_scale as f32);
        settings.brightness = self.brightness.map(|brightness| brightness as f32);
        settings
    }
}

impl Settings {
    /// The game that was chosen last: at first the built-in one.
    pub fn chosen(&self) -> GameChoice {
        self.games.first().cloned().unwrap_or_default()
    }

    /// Makes a game the chosen one, with what was chosen for it before.
    pub(crate) fn choose(&mut self, path: Option<PathBuf>) -> &mut GameChoice {
        let known =
            self.games.iter().position(|game| game.path == path).map(|index| self.games.remove(index));
        self.games.insert_mut(0, known.unwrap_or(GameChoice { path, ..GameChoice::default() }))
    }
}
