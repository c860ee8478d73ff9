//! The screen as scripts know it, and what they have drawn on it.

use std::rc::Rc;

use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;
use wandwork_script::Obj;
use wandwork_world::{Canvas, CanvasItem};

use super::font::Font;
use crate::input::InputEvent;

/// In one frame. A page of text has a few thousand.
const MOST_ITEMS: usize = 65_536;
pub(crate) const AUTHORED: UVec2 = UVec2::new(640, 480);

/// How one is made again in the next level, or after a snapshot.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Recipe {
    /// By its path in the install.
    Bitmap(String),
    Font {
        face: String,
        height: i32,
        is_bold: bool,
        is_italic: bool,
    },
}

#[derive(Default)]
pub(crate) struct MadeAssets {
    pub(crate) recipes: Vec<(Obj, Recipe)>,
    /// Stored fonts too.
    pub(crate) fonts: FxHashMap<Obj, Option<Rc<Font>>>,
}

/// What scripts drew in the last tick.
#[derive(Default)]
pub(crate) struct Overlay {
    pub(crate) canvas: Canvas,
    pub(crate) hides_world: bool,
    pub(crate) is_over_flash: bool,
}

impl Overlay {
    pub(crate) fn add(&mut self, item: CanvasItem) {
        let items =
            if self.is_over_flash { &mut self.canvas.over_flash } else { &mut self.canvas.under_flash };
        if items.len() < MOST_ITEMS {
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

#[derive(Clone)]
pub(crate) struct Screen {
    pub(crate) size: UVec2,
    /// In the screen's pixels, once there has been one.
    pub(crate) pointer: Option<Vec2>,
    /// How bright a level that has just been travelled to is, from 0 up to 1.
    pub(crate) fade_in: f32,
    pub(crate) settings: Option<DisplaySettings>,
}

impl Default for Screen {
    fn default() -> Self {
        Self { size: AUTHORED, pointer: None, fade_in: 1.0, settings: None }
    }
}

impl Screen {
    /// For another VM, whose count of changes starts afresh.
    pub(crate) fn without_settings(&self) -> Self {
        Self { settings: None, ..self.clone() }
    }

    pub(crate) fn input_to_catch_up(&self, now: &Self) -> Vec<InputEvent> {
        let size = InputEvent::Screen { width: now.size.x, height: now.size.y };
        let pointer = now.pointer.map_or(InputEvent::NoPointer, |Vec2 { x, y }| InputEvent::Pointer { x, y });
        let events = [(self.size != now.size, size), (self.pointer != now.pointer, pointer)];
        events.into_iter().filter_map(|(differs, event)| differs.then_some(event)).collect()
    }
}

/// From the section of the ini's `ViewportManager`.
#[derive(Clone, Copy)]
pub(crate) struct DisplaySettings {
    /// That of the ini which they were read from.
    pub(crate) revision: u64,
    pub(crate) mode: UVec2,
    pub(crate) brightness: f32,
    pub(crate) has_flashes: bool,
    pub(crate) has_decals: bool,
}
