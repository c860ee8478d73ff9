//! The screen as scripts know it, and what they have drawn on it.

use std::rc::Rc;

use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;
use wandwork_script::Obj;
use wandwork_world::{Canvas, CanvasItem};

use super::font::Font;
use crate::input::InputEvent;

/// The limit on a layer's items in one frame, which is our choice. A page of text has a few thousand.
const MAX_ITEMS: usize = 65_536;
/// The screen size that the games' menus were laid out for.
pub(crate) const AUTHORED_SIZE: UVec2 = UVec2::new(640, 480);

/// How to make a texture or a font again, in the next level or after a snapshot is loaded.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum AssetRecipe {
    /// A BMP file, by its path in the install.
    Bitmap(String),
    Font {
        face: String,
        height: i32,
        is_bold: bool,
        is_italic: bool,
    },
}

/// The textures and fonts that script has had made while the game runs.
#[derive(Default)]
pub(crate) struct MadeAssets {
    pub(crate) recipes: Vec<(Obj, AssetRecipe)>,
    /// Every font that has been used, including those that are stored in packages.
    pub(crate) fonts: FxHashMap<Obj, Option<Rc<Font>>>,
}

/// What scripts drew in the last tick.
#[derive(Default)]
pub(crate) struct Overlay {
    pub(crate) canvas: Canvas,
    pub(crate) hides_world: bool,
    /// The layer that new items go to.
    pub(crate) layer: CanvasLayer,
}

/// One of the lists of a [`Canvas`].
#[derive(Clone, Copy, Default)]
pub(crate) enum CanvasLayer {
    #[default]
    UnderWorld,
    UnderFlash,
    OverFlash,
}

impl Overlay {
    pub(crate) fn add(&mut self, item: CanvasItem) {
        let items = match self.layer {
            CanvasLayer::UnderWorld => &mut self.canvas.under_world,
            CanvasLayer::UnderFlash => &mut self.canvas.under_flash,
            CanvasLayer::OverFlash => &mut self.canvas.over_flash,
        };
        if items.len() < MAX_ITEMS {
            items.push(item);
        }
    }
}

/// All that scripts know of the screen, and all that they have drawn or made for it.
#[derive(Default)]
pub(crate) struct CanvasState {
    pub(crate) screen: Screen,
    pub(crate) overlay: Overlay,
    pub(crate) made: MadeAssets,
}

/// The window, as far as input events have described it.
#[derive(Clone)]
pub(crate) struct Screen {
    pub(crate) size: UVec2,
    /// The system's pointer in the screen's pixels, or `None` if there is no pointer.
    pub(crate) pointer: Option<Vec2>,
    /// The brightness of a level that is fading in after travel, from 0 to 1.
    pub(crate) fade_in: f32,
    pub(crate) settings: Option<DisplaySettings>,
}

impl Default for Screen {
    fn default() -> Self {
        Self { size: AUTHORED_SIZE, pointer: None, fade_in: 1.0, settings: None }
    }
}

impl Screen {
    /// Returns a copy for another VM. The settings must be read again there, since each VM counts its own revisions of
    /// the ini.
    pub(crate) fn without_settings(&self) -> Self {
        Self { settings: None, ..self.clone() }
    }

    /// The events that would turn this screen into `now`.
    pub(crate) fn input_to_catch_up(&self, now: &Self) -> Vec<InputEvent> {
        let size = InputEvent::Screen { width: now.size.x, height: now.size.y };
        let pointer = now.pointer.map_or(InputEvent::NoPointer, |Vec2 { x, y }| InputEvent::Pointer { x, y });
        let events = [(self.size != now.size, size), (self.pointer != now.pointer, pointer)];
        events.into_iter().filter_map(|(differs, event)| differs.then_some(event)).collect()
    }
}

/// The settings in the ini's section that `ViewportManager` names.
#[derive(Clone, Copy)]
pub(crate) struct DisplaySettings {
    /// The revision of the ini that these were read from.
    pub(crate) revision: u64,
    pub(crate) mode: UVec2,
    pub(crate) brightness: f32,
    pub(crate) has_flashes: bool,
    pub(crate) has_decals: bool,
}
