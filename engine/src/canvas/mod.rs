//! The `Canvas` that scripts draw on, with its screen, fonts and text. See docs/canvas.md.

mod fonts;
mod made;
mod screen;
mod text;

use glam::Vec2;
use wandwork_script::Obj;
use wandwork_world::Rect;

pub(crate) use self::fonts::load_font;
pub(crate) use self::made::{follow_recipe, make_asset};
pub use self::screen::Cursor;
pub(crate) use self::screen::{
    RESOLUTIONS, advance_fade_in, begin_fade_in, canvas_size, colour_depth, display_settings, move_pointer,
    peek_display_settings, place_pointer, remove_pointer, resize_screen, resolution, selected_cursor,
    set_resolution, shows_pointer,
};
pub(crate) use self::text::{draw_clipped, draw_wrapped, measure_line, measure_wrapped};
use crate::level::LevelState;
use crate::level::variables::{Variable, canvas};

pub(crate) fn read_pair(level: &LevelState, canvas: Obj, variables: [Variable<f32>; 2]) -> Vec2 {
    Vec2::from_array(variables.map(|variable| level.read(canvas, variable)))
}

pub(crate) fn origin(level: &LevelState, canvas: Obj) -> Vec2 {
    read_pair(level, canvas, [canvas::ORG_X, canvas::ORG_Y])
}

pub(crate) fn cursor(level: &LevelState, canvas: Obj) -> Vec2 {
    read_pair(level, canvas, [canvas::CUR_X, canvas::CUR_Y])
}

pub(crate) fn clip_rect(level: &LevelState, canvas: Obj) -> Rect {
    Rect {
        min: origin(level, canvas),
        max: origin(level, canvas) + read_pair(level, canvas, [canvas::CLIP_X, canvas::CLIP_Y]),
    }
}

/// The canvas's `DrawColor`. Its alpha is ignored, because scripts leave that at 0.
pub(crate) fn tint(level: &LevelState, canvas: Obj) -> [u8; 3] {
    let [red, green, blue, _] = level.read(canvas, canvas::DRAW_COLOR);
    [red, green, blue]
}
