//! The screen as scripts know it: the mode that they have chosen, the canvas's size, the pointer and the fade.

use glam::{UVec2, Vec2};
use wandwork_package::portable::Float;
use wandwork_script::{leading_float, leading_int};
use wandwork_world::{CanvasFit, Frame};

use crate::engine::Engine;
use crate::ini;
use crate::level::variables::{console, viewport};
use crate::level::{LevelState, events};
use crate::state::{AUTHORED_SIZE, DisplaySettings, Screen};

/// The modes that HP1's option page knows. A mode sets the canvas's size in pixels, and not the window's.
pub(crate) const RESOLUTIONS: &str = "640x480 800x600 1024x768";
/// Our limits on a mode's width and height, in pixels.
const MIN_SIDE: u32 = 200;
const MAX_SIDE: u32 = 16_384;
/// Our floor on the ini's `Brightness`, which keeps the picture visible.
const MIN_BRIGHTNESS: f32 = 0.05;

/// A shape of the system's pointer: script's `Player.SelectedCursor`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cursor {
    /// `IDC_ARROW`.
    #[default]
    Arrow,
    /// `IDC_SIZEALL`.
    SizeAll,
    /// `IDC_SIZENESW`.
    SizeNeSw,
    /// `IDC_SIZENS`.
    SizeNs,
    /// `IDC_SIZENWSE`.
    SizeNwSe,
    /// `IDC_SIZEWE`.
    SizeWe,
    /// `IDC_WAIT`.
    Wait,
}

/// A value of the game's own ini, which must have been read already.
fn known_setting<'a>(level: &'a LevelState, section: &str, key: &str) -> Option<&'a str> {
    Some(level.vm.known_settings("System")?.get(section, key)?.trim())
}

fn known_display_section(level: &LevelState) -> &str {
    known_setting(level, "Engine.Engine", "ViewportManager").unwrap_or("WinDrv.WindowsClient")
}

fn display_section(level: &mut LevelState) -> String {
    level.vm.settings("System");
    known_display_section(level).to_owned()
}

/// The ini's display settings, which are read again only after a setting has changed.
pub(crate) fn display_settings(engine: &mut Engine) -> DisplaySettings {
    if engine.canvas.screen.settings.is_none() {
        engine.level.vm.settings("System");
    }
    let settings = peek_display_settings(&engine.level, &engine.canvas.screen);
    *engine.canvas.screen.settings.insert(settings)
}

/// The display settings, for a frame. The ini must have been read already, and the result is not kept.
pub(crate) fn peek_display_settings(level: &LevelState, screen: &Screen) -> DisplaySettings {
    let revision = level.vm.setting_changes().1;
    if let Some(known) = screen.settings.filter(|known| known.revision == revision) {
        return known;
    }
    let section = known_display_section(level);
    let [width, height, brightness, flashes, decals] =
        ["WindowedViewportX", "WindowedViewportY", "Brightness", "ScreenFlashes", "Decals"]
            .map(|key| known_setting(level, section, key));
    let brightness = brightness.map(leading_float).filter(|value| value.is_finite());
    DisplaySettings {
        revision,
        mode: width.zip(height).and_then(|(width, height)| mode(width, height)).unwrap_or(AUTHORED_SIZE),
        brightness: brightness.map_or(Frame::default().brightness, |value| value.clamp(MIN_BRIGHTNESS, 1.0)),
        has_flashes: ini::is_on(flashes),
        has_decals: ini::is_on(decals),
    }
}

pub(crate) fn resolution(engine: &mut Engine) -> String {
    let mode = display_settings(engine).mode;
    format!("{}x{}", mode.x, mode.y)
}

/// The ini's `WindowedColorBits`. It has no effect on the picture, but menus expect to read back what they set.
pub(crate) fn colour_depth(level: &mut LevelState) -> String {
    let section = display_section(level);
    level.setting(&section, "WindowedColorBits").unwrap_or_else(|| "32".to_owned())
}

/// Runs `setres WxH` or `setres WxHxBits`, and raises the console's `VideoChange`.
pub(crate) fn set_resolution(engine: &mut Engine, text: &str) -> Result<(), String> {
    let parts: Vec<&str> = text.split(['x', 'X']).collect();
    parts.get(1).and_then(|height| mode(parts[0], height)).ok_or("expected a mode such as 800x600")?;
    let section = display_section(&mut engine.level);
    for (key, part) in ["WindowedViewportX", "WindowedViewportY", "WindowedColorBits"].iter().zip(parts) {
        engine.level.vm.change_setting("System", &section, key, [leading_int(part).to_string()]);
    }
    engine.call_event(engine.player.console, events::VIDEO_CHANGE, ());
    Ok(())
}

pub(crate) fn resize_screen(engine: &mut Engine, width: u32, height: u32) {
    // A minimised window has no size, and must not rearrange the menus.
    if width > 0 && height > 0 {
        engine.canvas.screen.size = UVec2::new(width, height);
    }
}

/// Whether script wants the pointer free, for a menu.
pub(crate) fn shows_pointer(engine: &Engine) -> bool {
    engine.level.read(engine.player.viewport, viewport::SHOW_WINDOWS_MOUSE)
}

pub(crate) fn selected_cursor(engine: &Engine) -> Cursor {
    use Cursor::{Arrow, SizeAll, SizeNeSw, SizeNs, SizeNwSe, SizeWe, Wait};
    let selected = usize::from(engine.level.read(engine.player.viewport, viewport::SELECTED_CURSOR));
    [Arrow, SizeAll, SizeNeSw, SizeNs, SizeNwSe, SizeWe, Wait].get(selected).copied().unwrap_or_default()
}

/// A level that is travelled to comes out of black over the console's `FadeinTime`.
pub(crate) fn begin_fade_in(engine: &mut Engine) {
    let fades = engine.level.read(engine.player.console, console::FADEIN_TIME) > 0.0;
    engine.canvas.screen.fade_in = if fades { 0.0 } else { 1.0 };
}

#[inline]
pub(crate) fn advance_fade_in(engine: &mut Engine, real_delta_time: f32) {
    if engine.canvas.screen.fade_in < 1.0 {
        let seconds =
            engine.level.read(engine.player.console, console::FADEIN_TIME).at_least(real_delta_time);
        engine.canvas.screen.fade_in =
            (engine.canvas.screen.fade_in + real_delta_time / seconds).at_most(1.0);
    }
}

/// The canvas's size in pixels. Menus scale by the width and would lose their bottom on a wide canvas, so they get
/// the mode's own shape. In play the canvas has the screen's shape, which keeps the HUD at the edges.
pub(crate) fn canvas_size(engine: &mut Engine) -> Vec2 {
    let mode = display_settings(engine).mode.as_vec2();
    let screen = engine.canvas.screen.size.max(UVec2::ONE).as_vec2();
    if shows_pointer(engine) || engine.level.read(engine.player.console, console::NO_DRAW_WORLD) {
        return mode;
    }
    (screen / (screen / mode).min_element()).round().min(Vec2::splat(MAX_SIDE as f32))
}

pub(crate) fn move_pointer(engine: &mut Engine, pixel: Vec2) {
    if pixel.is_finite() {
        engine.canvas.screen.pointer = Some(pixel);
        let size = canvas_size(engine);
        place_pointer(engine, size);
    }
}

pub(crate) fn remove_pointer(engine: &mut Engine) {
    engine.canvas.screen.pointer = None;
    engine.level.write(engine.player.viewport, viewport::WINDOWS_MOUSE_AVAILABLE, false);
}

/// Writes the pointer's place on the canvas to `WindowsMouseX` and `WindowsMouseY`. If there is no pointer, scripts
/// sum the mouse's motion and draw their own.
pub(crate) fn place_pointer(engine: &mut Engine, canvas_size: Vec2) {
    if let Some(pixel) = engine.canvas.screen.pointer {
        let point = CanvasFit::new(canvas_size, engine.canvas.screen.size.as_vec2()).to_canvas(pixel);
        engine.level.write(engine.player.viewport, viewport::WINDOWS_MOUSE_AVAILABLE, true);
        engine.level.write(engine.player.viewport, viewport::WINDOWS_MOUSE_X, point.x);
        engine.level.write(engine.player.viewport, viewport::WINDOWS_MOUSE_Y, point.y);
    }
}

fn mode(width: &str, height: &str) -> Option<UVec2> {
    let mode = UVec2::new(leading_int(width) as u32, leading_int(height) as u32);
    (mode.min_element() >= MIN_SIDE && mode.max_element() <= MAX_SIDE).then_some(mode)
}
