//! The events in which scripts draw, and the canvas that they draw on.
//!
//! These are game logic too: the HUD is spawned in them, and menus save and change levels there. So they are
//! raised once a tick, whether or not there is a window.

mod font;
mod made;
mod natives;
mod screen;
mod text;
mod typeface;

pub(crate) use made::{MadeAssets, Recipe};
pub(crate) use natives::NATIVES;
pub use screen::Cursor;
pub(crate) use screen::{RESOLUTIONS, Screen};
use wandwork_world::{Canvas, CanvasItem};

use crate::engine::Engine;
use crate::events;
use crate::variables::{canvas, console};

/// In one frame. A page of text has a few thousand.
const MOST_ITEMS: usize = 65_536;

/// What scripts drew in the last tick.
#[derive(Default)]
pub(crate) struct Overlay {
    pub(crate) canvas: Canvas,
    pub(crate) hides_world: bool,
    is_over_flash: bool,
}

impl Overlay {
    fn add(&mut self, item: CanvasItem) {
        let items =
            if self.is_over_flash { &mut self.canvas.over_flash } else { &mut self.canvas.under_flash };
        if items.len() < MOST_ITEMS {
            items.push(item);
        }
    }
}

impl Engine {
    /// All that retail does while it draws a frame. `seconds` are real ones.
    pub(crate) fn draw(&mut self, seconds: f32) {
        let (console, canvas) = (self.player.console, self.player.canvas);
        self.aim_camera();
        self.send(console, events::TICK, (seconds,));
        self.prepare_drawing(seconds);
        self.clear_canvas();
        self.send(console, events::PRE_RENDER, (canvas,));
        self.send(self.player.pawn, events::PRE_RENDER, (canvas,));
        self.overlay.hides_world = self.read(console, console::HIDES_WORLD);
        if !self.overlay.hides_world {
            self.update_decals();
            self.send(self.viewer(), events::RENDER_OVERLAYS, (canvas,));
        }
        self.overlay.is_over_flash = true;
        self.send(self.player.pawn, events::POST_RENDER, (canvas,));
        self.send(console, events::POST_RENDER, (canvas,));
        self.write(console, console::DREW_WORLD, !self.overlay.hides_world);
        self.update_poses();
        self.update_emitters();
    }

    /// The picture that stays up while a level loads. Returns whether script drew anything.
    pub(crate) fn draw_loading_screen(&mut self, title: &str) -> bool {
        self.clear_canvas();
        (self.overlay.hides_world, self.overlay.is_over_flash) = (true, true);
        let title = self.vm.string(title);
        self.send(self.player.console, events::DRAW_LEVEL_INFO, (self.player.canvas, title));
        !self.overlay.canvas.over_flash.is_empty()
    }

    fn clear_canvas(&mut self) {
        let (size, canvas, console) = (self.canvas_size(), self.player.canvas, self.player.console);
        self.overlay.canvas.size = size;
        self.overlay.canvas.under_flash.clear();
        self.overlay.canvas.over_flash.clear();
        self.overlay.is_over_flash = false;
        self.write(console, console::FRAME_X, size.x);
        self.write(console, console::FRAME_Y, size.y);
        self.write(canvas, canvas::SIZE_X, size.x as i32);
        self.write(canvas, canvas::SIZE_Y, size.y as i32);
        self.write(canvas, canvas::CLIP_X, size.x);
        self.write(canvas, canvas::CLIP_Y, size.y);
        self.place_pointer(size);
        self.send(canvas, events::RESET, ());
    }
}
