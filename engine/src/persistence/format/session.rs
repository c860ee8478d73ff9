//! The stored state of what outlives a level: the player, the screen, the settings and the random stream.

use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};
use wandwork_script::{Changes, Random};

use crate::state::{AssetRecipe, Screen};

/// The engine's share of what outlives a level. Script's share is in the package's exports.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredSession {
    pub(crate) player: StoredPlayer,
    pub(crate) screen: StoredScreen,
    /// The fonts and textures that script has had made, each with the way to make it again.
    pub(crate) made: Vec<(i32, StoredRecipe)>,
    pub(crate) random: Random,
    pub(crate) settings: Changes,
    pub(crate) entry_info: i32,
    pub(crate) entry_seconds: f64,
    pub(crate) event_filters: Vec<String>,
}

/// Keys are stored as the numbers of script's `EInputKey`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredPlayer {
    pub(crate) pawn: i32,
    pub(crate) viewport: i32,
    pub(crate) console: i32,
    pub(crate) canvas: i32,
    pub(crate) clipboard: String,
    pub(crate) unbound: Option<u8>,
    pub(crate) held: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StoredScreen {
    size: UVec2,
    pointer: Option<Vec2>,
    fade_in: f32,
}

impl Default for StoredScreen {
    fn default() -> Self {
        Self::from(&Screen::default())
    }
}

impl From<&Screen> for StoredScreen {
    fn from(screen: &Screen) -> Self {
        // The settings are read from the ini again.
        let Screen { size, pointer, fade_in, settings: _ } = *screen;
        Self { size, pointer, fade_in }
    }
}

impl From<StoredScreen> for Screen {
    fn from(StoredScreen { size, pointer, fade_in }: StoredScreen) -> Self {
        Self { size, pointer, fade_in, settings: None }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum StoredRecipe {
    Bitmap(String),
    Font { face: String, height: i32, is_bold: bool, is_italic: bool },
}

impl From<AssetRecipe> for StoredRecipe {
    fn from(value: AssetRecipe) -> Self {
        match value {
            AssetRecipe::Bitmap(path) => Self::Bitmap(path),
            AssetRecipe::Font { face, height, is_bold, is_italic } => {
                Self::Font { face, height, is_bold, is_italic }
            }
        }
    }
}

impl From<StoredRecipe> for AssetRecipe {
    fn from(value: StoredRecipe) -> Self {
        match value {
            StoredRecipe::Bitmap(path) => Self::Bitmap(path),
            StoredRecipe::Font { face, height, is_bold, is_italic } => {
                Self::Font { face, height, is_bold, is_italic }
            }
        }
    }
}
