//! The screen as scripts know it: the mode that they have chosen, the canvas's size, the pointer and the fade.

use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};
use wandwork_script::{leading_float, leading_int};
use wandwork_world::{CanvasFit, Frame};

use crate::engine::Engine;
use crate::variables::{console, viewport};
use crate::{InputEvent, events, ini};

/// The modes that HP1's option page knows. One sets how many pixels the canvas has, not the window.
pub(crate) const RESOLUTIONS: &str = "640x480 800x600 1024x768";
const AUTHORED: UVec2 = UVec2::new(640, 480);
const LARGEST: u32 = 16_384;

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

#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Screen {
    size: UVec2,
    /// In the screen's pixels, once there has been one.
    pointer: Option<Vec2>,
    /// How bright a level that has just been travelled to is, from 0 up to 1.
    pub(crate) fade_in: f32,
    #[serde(skip)]
    settings: Option<Settings>,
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
pub(crate) struct Settings {
    /// That of the ini which they were read from.
    revision: u64,
    mode: UVec2,
    pub(crate) brightness: f32,
    pub(crate) has_flashes: bool,
    pub(crate) has_decals: bool,
}

impl Engine {
    fn display_section(&mut self) -> String {
        self.setting("Engine.Engine", "ViewportManager").unwrap_or_else(|| "WinDrv.WindowsClient".to_owned())
    }

    pub(crate) fn display_settings(&mut self) -> Settings {
        let revision = self.vm.setting_changes().1;
        if let Some(known) = self.screen.settings.filter(|known| known.revision == revision) {
            return known;
        }
        let section = self.display_section();
        let [width, height, brightness, flashes, decals] =
            ["WindowedViewportX", "WindowedViewportY", "Brightness", "ScreenFlashes", "Decals"]
                .map(|key| self.setting(&section, key));
        let brightness = brightness.map(|text| leading_float(&text)).filter(|value| value.is_finite());
        *self.screen.settings.insert(Settings {
            revision,
            mode: width.zip(height).and_then(|(width, height)| mode(&width, &height)).unwrap_or(AUTHORED),
            brightness: brightness.map_or(Frame::default().brightness, |value| value.clamp(0.05, 1.0)),
            has_flashes: ini::is_on(flashes.as_deref()),
            has_decals: ini::is_on(decals.as_deref()),
        })
    }

    pub(crate) fn resolution(&mut self) -> String {
        let mode = self.display_settings().mode;
        format!("{}x{}", mode.x, mode.y)
    }

    /// The picture always has 8 bits a channel. Menus only want to read back what they set.
    pub(crate) fn colour_depth(&mut self) -> String {
        let section = self.display_section();
        self.setting(&section, "WindowedColorBits").unwrap_or_else(|| "32".to_owned())
    }

    /// `WxH` or `WxHxBits`.
    pub(crate) fn set_resolution(&mut self, text: &str) -> Result<(), String> {
        let parts: Vec<&str> = text.split(['x', 'X']).collect();
        parts.get(1).and_then(|height| mode(parts[0], height)).ok_or("expected a mode such as 800x600")?;
        let section = self.display_section();
        for (key, part) in ["WindowedViewportX", "WindowedViewportY", "WindowedColorBits"].iter().zip(parts) {
            self.vm.change_setting("System", &section, key, [leading_int(part).to_string()]);
        }
        self.send(self.player.console, events::VIDEO_CHANGE, ());
        Ok(())
    }

    pub(crate) fn resize_screen(&mut self, width: u32, height: u32) {
        // A minimised window has no size, and must not rearrange the menus.
        if width > 0 && height > 0 {
            self.screen.size = UVec2::new(width, height);
        }
    }

    /// Whether script wants the pointer free, for a menu.
    pub(crate) fn shows_pointer(&self) -> bool {
        self.read(self.player.viewport, viewport::SHOWS_POINTER)
    }

    pub(crate) fn selected_cursor(&self) -> Cursor {
        use Cursor::{Arrow, SizeAll, SizeNeSw, SizeNs, SizeNwSe, SizeWe, Wait};
        let selected = usize::from(self.read(self.player.viewport, viewport::SELECTED_CURSOR));
        [Arrow, SizeAll, SizeNeSw, SizeNs, SizeNwSe, SizeWe, Wait].get(selected).copied().unwrap_or_default()
    }

    /// A level that is travelled to comes out of black over the console's `FadeinTime`.
    pub(crate) fn begin_fade_in(&mut self) {
        let fades = self.read(self.player.console, console::FADE_IN_TIME) > 0.0;
        self.screen.fade_in = if fades { 0.0 } else { 1.0 };
    }

    #[inline]
    pub(crate) fn advance_fade_in(&mut self, real_step: f32) {
        if self.screen.fade_in < 1.0 {
            let seconds = self.read(self.player.console, console::FADE_IN_TIME).max(real_step);
            self.screen.fade_in = (self.screen.fade_in + real_step / seconds).min(1.0);
        }
    }

    /// Menus scale by the width and lose their bottom on a wide canvas, so they get the mode's own shape. In play
    /// the canvas has the screen's, which keeps the HUD at the edges.
    pub(super) fn canvas_size(&mut self) -> Vec2 {
        let (mode, screen) =
            (self.display_settings().mode.as_vec2(), self.screen.size.max(UVec2::ONE).as_vec2());
        if self.shows_pointer() || self.read(self.player.console, console::HIDES_WORLD) {
            return mode;
        }
        (screen / (screen / mode).min_element()).round().min(Vec2::splat(LARGEST as f32))
    }

    pub(crate) fn move_pointer(&mut self, pixel: Vec2) {
        if pixel.is_finite() {
            self.screen.pointer = Some(pixel);
            let size = self.canvas_size();
            self.place_pointer(size);
        }
    }

    pub(crate) fn remove_pointer(&mut self) {
        self.screen.pointer = None;
        self.write(self.player.viewport, viewport::HAS_POINTER, false);
    }

    /// With no pointer, scripts sum the mouse's motion and draw their own.
    pub(super) fn place_pointer(&mut self, canvas_size: Vec2) {
        if let Some(pixel) = self.screen.pointer {
            let point = CanvasFit::new(canvas_size, self.screen.size.as_vec2()).to_canvas(pixel);
            self.write(self.player.viewport, viewport::HAS_POINTER, true);
            self.write(self.player.viewport, viewport::POINTER_X, point.x);
            self.write(self.player.viewport, viewport::POINTER_Y, point.y);
        }
    }
}

fn mode(width: &str, height: &str) -> Option<UVec2> {
    let mode = UVec2::new(leading_int(width) as u32, leading_int(height) as u32);
    (mode.min_element() >= 200 && mode.max_element() <= LARGEST).then_some(mode)
}
