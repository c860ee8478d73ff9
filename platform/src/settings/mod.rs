//! What a player has chosen, kept in `settings.toml`. A game's own options are kept apart, with its saves.

mod error;
mod reading;
#[cfg(test)]
mod tests;
mod writing;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use wandwork_render::{Look, Quality};

use crate::PadButton;
use crate::placement::Placement;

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
    pub(crate) window: Placement,
    /// The games that have been chosen, the latest first.
    pub(crate) games: Vec<GameChoice>,
}

/// A game, and how it is to be played.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GameChoice {
    /// A folder or a disc image. `None` is the built-in game.
    pub path: Option<PathBuf>,
    /// The language's code. `None` is the installed language.
    pub language: Option<String>,
    /// The mods' folders. Each mod hides the files of those before it.
    pub mods: Vec<PathBuf>,
    /// Those of the `mods` that are switched off.
    pub mods_off: Vec<PathBuf>,
    /// The names of the comforts that are switched on.
    pub comforts: Vec<String>,
    /// The map to start at. `None` is the game's first map.
    pub map: Option<String>,
}

impl GameChoice {
    /// The mods that are switched on, in order.
    pub fn active_mods(&self) -> impl Iterator<Item = &PathBuf> {
        self.mods.iter().filter(|folder| !self.mods_off.contains(folder))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Display {
    pub(crate) full_screen: bool,
    pub(crate) vsync: bool,
    pub(crate) field_of_view: f64,
    /// See [`Settings::first_brightness`].
    pub(crate) brightness: Option<f64>,
    pub(crate) anisotropy: u16,
    pub(crate) msaa: bool,
    pub(crate) render_scale: f64,
    #[serde(with = "StoredLook")]
    pub(crate) look: Look,
    #[serde(with = "StoredQuality")]
    pub(crate) quality: Quality,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Look", rename_all = "lowercase")]
enum StoredLook {
    Original,
    Enhanced,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Quality", rename_all = "lowercase")]
enum StoredQuality {
    Low,
    Medium,
    High,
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
    /// The target of each key that differs from the default: a hotkey, one of the game's aliases, or another key.
    pub(crate) keys: BTreeMap<String, String>,
    pub(crate) pad: BTreeMap<PadButton, String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            display: Display::default(),
            sound: Sound::default(),
            controls: ControlSettings::default(),
            window: Placement::default(),
            games: Vec::new(),
        }
    }
}

impl Default for Display {
    fn default() -> Self {
        let defaults = wandwork_render::Settings::default();
        Self {
            look: defaults.look,
            quality: defaults.quality,
            full_screen: false,
            vsync: defaults.vsync,
            field_of_view: defaults.field_of_view.into(),
            brightness: None,
            anisotropy: defaults.anisotropy,
            msaa: defaults.msaa,
            render_scale: defaults.render_scale.into(),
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
        Self {
            mouse_speed: 1.0,
            stick_speed: 1.0,
            invert_stick: false,
            pause_without_focus: true,
            keys: BTreeMap::new(),
            pad: BTreeMap::new(),
        }
    }
}

impl Display {
    pub(crate) fn for_renderer(&self) -> wandwork_render::Settings {
        let mut settings = wandwork_render::Settings::default();
        settings.look = self.look;
        settings.quality = self.quality;
        settings.vsync = self.vsync;
        settings.anisotropy = self.anisotropy;
        settings.msaa = self.msaa;
        settings.field_of_view = self.field_of_view as f32;
        settings.render_scale = self.render_scale as f32;
        settings
    }
}

impl Settings {
    /// The game that was chosen last, or the built-in game if none has been.
    pub fn chosen(&self) -> GameChoice {
        self.games.first().cloned().unwrap_or_default()
    }

    /// Whether no game has ever been chosen.
    pub fn is_first_start(&self) -> bool {
        self.games.is_empty()
    }

    /// The brightness for a game whose own setting the player has never changed.
    pub fn first_brightness(&self) -> Option<f64> {
        self.display.brightness.map(|brightness| brightness.clamp(0.1, 1.0))
    }

    /// How a game is to be played, whether or not it is listed.
    pub(crate) fn game(&self, path: &Option<PathBuf>) -> GameChoice {
        let listed = self.games.iter().find(|game| game.path == *path).cloned();
        listed.unwrap_or(GameChoice { path: path.clone(), ..GameChoice::default() })
    }

    /// A game's entry, which is added last if it is not listed.
    pub(crate) fn game_mut(&mut self, path: &Option<PathBuf>) -> &mut GameChoice {
        match self.games.iter().position(|game| game.path == *path) {
            Some(index) => &mut self.games[index],
            None => self.games.push_mut(GameChoice { path: path.clone(), ..GameChoice::default() }),
        }
    }

    /// Makes a game the chosen one. It keeps the language and the mods that it had before.
    pub(crate) fn choose(&mut self, path: Option<PathBuf>) -> &mut GameChoice {
        let game = self.game(&path);
        self.games.retain(|game| game.path != path);
        self.games.insert_mut(0, game)
    }
}
