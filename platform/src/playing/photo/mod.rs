//! Photo mode: a free camera in a still of the paused game.
//!
//! It only reads the game, and takes all input but a few hotkeys, so the game goes on afterwards as it would have.

mod camera;
mod help;
#[cfg(test)]
mod tests;

use std::time::Instant;

use wandwork_render::LARGEST_SIDE;
use wandwork_world::CapturedFrame;
use winit::keyboard::KeyCode;
use winit::window::Window;

use self::camera::PhotoCamera;
use super::screenshots::Shot;
use super::{Playing, WindowAction};
use crate::controls::Hotkey;
use crate::settings::ControlSettings;
use crate::{Home, PadButton, PadEvent};

/// A photo's longer side is twice the window's, and at least this many pixels.
const LEAST_LONG_SIDE: u32 = 3840;
/// A frame counts for at most this many seconds, so that a stall does not throw the camera far.
const MAX_FRAME_TIME: f32 = 0.25;

pub(super) struct PhotoMode {
    still: CapturedFrame,
    camera: PhotoCamera,
    /// What photo mode's own keys and buttons have asked for, each as the hotkey that does the same.
    hotkeys: Vec<Hotkey>,
    shows_help: bool,
    is_escape_down: bool,
    last_frame: Instant,
}

impl PhotoMode {
    fn new(still: CapturedFrame) -> Self {
        Self {
            camera: PhotoCamera::new(still.frame.camera),
            still,
            hotkeys: Vec::new(),
            shows_help: true,
            is_escape_down: false,
            last_frame: Instant::now(),
        }
    }

    pub(super) fn picture(&self) -> &CapturedFrame {
        &self.still
    }

    pub(super) fn key(&mut self, code: KeyCode, is_down: bool, is_repeat: bool) {
        let is_pressed = is_down && !is_repeat;
        match code {
            KeyCode::Enter | KeyCode::NumpadEnter if is_pressed => self.hotkeys.push(Hotkey::Screenshot),
            KeyCode::KeyH if is_pressed => self.shows_help ^= true,
            // Escape acts when it is let go. Otherwise its repeats would reach the game, and open a menu there.
            KeyCode::Escape if is_down => self.is_escape_down = true,
            KeyCode::Escape if self.is_escape_down => self.hotkeys.push(Hotkey::PhotoMode),
            _ => self.camera.key(code, is_down),
        }
    }

    pub(super) fn pad(&mut self, event: PadEvent, controls: &ControlSettings) {
        for (button, _) in self.camera.pad.apply(event).into_iter().filter(|&(_, is_down)| is_down) {
            match (Hotkey::named(controls.pad_target(button)), button) {
                (_, PadButton::South) => self.hotkeys.push(Hotkey::Screenshot),
                (_, PadButton::East | PadButton::Start) => self.hotkeys.push(Hotkey::PhotoMode),
                (Some(hotkey @ (Hotkey::PhotoMode | Hotkey::Launcher)), _) => self.hotkeys.push(hotkey),
                (_, PadButton::West) => self.hotkeys.push(Hotkey::SwitchLook),
                (_, PadButton::North) => self.shows_help ^= true,
                _ => {}
            }
        }
    }

    pub(super) fn move_mouse(&mut self, (dx, dy): (f64, f64), controls: &ControlSettings) {
        self.camera.move_mouse([dx, dy].map(|counts| (counts * controls.mouse_speed) as f32));
    }

    pub(super) fn scroll(&mut self, notches: f64) {
        self.camera.scroll(notches as f32);
    }

    pub(super) fn release_all(&mut self) {
        self.camera.release_all();
        self.is_escape_down = false;
    }
}

/// The size of a photo, which has the window's shape.
fn photo_size(window: [u32; 2]) -> [u32; 2] {
    let longer = window[0].max(window[1]).max(1);
    let scale = f64::from(longer.saturating_mul(2).clamp(LEAST_LONG_SIDE, LARGEST_SIDE)) / f64::from(longer);
    window.map(|side| ((f64::from(side) * scale).round() as u32).max(1))
}

impl Playing<'_> {
    pub(crate) fn enter_photo_mode(&mut self, window: &Window) {
        let Some(game) = self.game.game() else { return };
        if self.frames.last.hides_world && game.is_at_title() {
            return self.show_notice("Photo mode needs a level to be under way".into());
        }
        if self.overlay.is_open {
            self.overlay.toggle(Some(&mut *game));
        }
        let still = game.capture_still();
        self.hud.is_console_open = false;
        self.release_input(window);
        self.photo = Some(PhotoMode::new(still));
        self.speakers.set_paused(true);
        self.game.log("photo mode begins");
    }

    /// Handles the hotkeys that leave the game as it is, and ignores the others.
    pub(super) fn press_hotkey_in_photo_mode(&mut self, hotkey: Hotkey, window: &Window, home: &Home) {
        match hotkey {
            Hotkey::Screenshot => self.take_photo(window, home),
            Hotkey::SwitchLook => self.switch_look(),
            Hotkey::FullScreen => self.window_actions.push(WindowAction::ToggleFullScreen),
            Hotkey::Launcher => self.window_actions.push(WindowAction::ShowLauncher),
            Hotkey::PhotoMode if self.photo.take().is_some() => {
                self.last_frame = None;
                self.game.log("photo mode ends");
            }
            _ => {}
        }
    }

    /// Moves the camera, and does what photo mode's own keys and buttons have asked for.
    pub(super) fn update_photo_mode(&mut self, window: &Window, home: &Home) {
        let Some((photo, game)) = self.photo.as_mut().zip(self.game.game()) else { return };
        let seconds = std::mem::replace(&mut photo.last_frame, Instant::now()).elapsed().as_secs_f32();
        let frame = &mut photo.still.frame;
        let camera = photo.camera.fly(seconds.min(MAX_FRAME_TIME), &self.settings.controls);
        if std::mem::replace(&mut frame.camera, camera).fov != camera.fov {
            let widening =
                (self.settings.display.field_of_view.clamp(40.0, 140.0) as f32 / 2.0).to_radians().tan();
            let shown = 2.0 * ((camera.fov / 2.0).to_radians().tan() * widening).atan().to_degrees();
            self.hud.announce(format!("Field of view: {shown:.0}°"));
        }
        frame.coronas = game.coronas_from(camera.location);
        for hotkey in std::mem::take(&mut photo.hotkeys) {
            self.press_hotkey_in_photo_mode(hotkey, window, home);
        }
    }

    fn take_photo(&mut self, window: &Window, home: &Home) {
        let Some(photo) = &self.photo else { return };
        let mut settings = self.settings.display.for_renderer();
        settings.render_scale = 1.0;
        let size = photo_size(window.inner_size().into());
        let shot = Shot { picture: photo.still.clone(), settings, size, stem: "photo", home: home.clone() };
        if self.queue_screenshot(shot) {
            self.show_notice(format!("Taking a picture of {} by {}", size[0], size[1]));
        }
    }

    pub(super) fn show_photo_help(&self, ui: &egui::Ui) {
        if self.photo.as_ref().is_some_and(|photo| photo.shows_help) {
            help::show(ui, &self.settings.controls, self.pad_family);
        }
    }
}
