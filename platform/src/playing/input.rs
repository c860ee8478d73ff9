//! Routes keys, the mouse and gamepads to the overlay, the console or the game, and decides who has the pointer.

use winit::event::{KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::Window;

use super::Playing;
use super::photo::PhotoMode;
use crate::PadEvent;
use crate::controls::Hotkey;
use crate::controls::keys::Button;

/// A touchpad scrolls in pixels, and this many count as one notch of a wheel.
const PIXELS_PER_NOTCH: f64 = 40.0;

fn notches(delta: MouseScrollDelta) -> f64 {
    match delta {
        MouseScrollDelta::LineDelta(_, notches) => notches.into(),
        MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_NOTCH,
    }
}

impl Playing<'_> {
    /// Handles a window's event, and returns whether egui should get it too.
    pub(crate) fn window_event(&mut self, window: &Window, event: &WindowEvent) -> bool {
        let was_paused = self.is_paused();
        let closes = |code| self.controls.hotkey_of(Button::Key(code)) == Some(Hotkey::Overlay);
        let is_for_overlay = !self.hud.is_console_open && self.overlay.consumes(event, closes);
        match *event {
            _ if is_for_overlay => {}
            WindowEvent::Resized(size) => {
                self.resize(size.into());
                // The pointer is taken again below, in the new centre.
                self.capture.release(window);
            }
            WindowEvent::Focused(true) => {
                self.has_focus = Some(true);
                self.is_mouse_freed = false;
            }
            WindowEvent::Focused(false) => {
                self.has_focus = self.has_focus.map(|_| false);
                self.game.pause();
                self.release_input(window);
            }
            // Keys that were down as the focus came, such as the Tab of Alt+Tab, were not meant for the game.
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => {
                let is_for_console = self.key(window, event);
                self.update_sound_pause(was_paused);
                return is_for_console;
            }
            WindowEvent::MouseWheel { delta, .. } if let Some(photo) = &mut self.photo => {
                photo.scroll(notches(delta))
            }
            _ if self.hud.is_console_open || self.photo.is_some() => {}
            WindowEvent::CursorMoved { position, .. } => {
                let has_moved = self.pointer.moves_to(position.into());
                if has_moved && self.is_in_menu {
                    self.controls.move_pointer(position.into());
                }
            }
            // The click that takes the mouse back is not the game's.
            WindowEvent::MouseInput { state, .. }
                if state.is_pressed() && self.is_mouse_freed && !self.is_in_menu =>
            {
                self.is_mouse_freed = false;
            }
            WindowEvent::MouseInput { state, button, .. } => {
                if let Some(position) = self.pointer.clicks().filter(|_| self.is_in_menu) {
                    self.controls.move_pointer(position);
                }
                self.controls.button(Button::Mouse(button), state.is_pressed())
            }
            WindowEvent::MouseWheel { delta, .. } => self.controls.scroll(notches(delta)),
            _ => {}
        }
        self.update_sound_pause(was_paused);
        self.update_capture(window);
        true
    }

    /// Handles a key, and returns whether it should be typed into the console.
    fn key(&mut self, window: &Window, event: &KeyEvent) -> bool {
        let PhysicalKey::Code(code) = event.physical_key else { return self.hud.is_console_open };
        let button = Button::Key(code);
        let is_down = event.state.is_pressed();
        let hotkey = self.controls.hotkey_of(button);
        if let Some(photo) = &mut self.photo {
            match hotkey {
                // The key that began photo mode may still be down, and its repeats must not end it.
                Some(_) if event.repeat => {}
                Some(_) => self.controls.button(button, is_down),
                None => photo.key(code, is_down, event.repeat),
            }
            return false;
        }
        if hotkey == Some(Hotkey::Console) || code == KeyCode::Escape && self.hud.is_console_open {
            if is_down && !event.repeat {
                self.toggle_console(window);
            }
            return false;
        }
        if self.hud.is_console_open {
            return true;
        }
        if code == KeyCode::Escape && is_down {
            self.is_mouse_freed = true;
            self.update_capture(window);
        }
        self.controls.button(button, is_down);
        if is_down && hotkey.is_none() && self.has_game {
            self.controls.typed(event.text.as_deref().unwrap_or_default());
        }
        false
    }

    pub(crate) fn move_mouse(&mut self, delta: (f64, f64)) {
        if let Some(delta) = self.capture.filter(delta).filter(|_| self.rewind.is_none()) {
            match &mut self.photo {
                Some(photo) => photo.move_mouse(delta, &self.settings.controls),
                None => self.controls.move_mouse(delta),
            }
        }
    }

    pub(crate) fn pad(&mut self, event: PadEvent) {
        if !self.is_input_blocked() {
            match &mut self.photo {
                Some(photo) => photo.pad(event, &self.settings.controls),
                None => self.controls.pad(event),
            }
        } else if matches!(event, PadEvent::Button(_, true)) {
            // Any button closes the console, since the player may have no keyboard.
            self.hud.is_console_open = false;
            self.update_sound_pause(true);
        }
    }

    pub(super) fn resize(&mut self, size: [u32; 2]) {
        if size != self.size && !size.contains(&0) && self.has_game {
            self.controls.resize(size[0], size[1]);
            self.size = size;
        }
    }

    /// Frees the mouse and releases every key, before input stops reaching the game.
    pub(super) fn release_input(&mut self, window: &Window) {
        self.capture.release(window);
        self.photo.iter_mut().for_each(PhotoMode::release_all);
        for event in self.controls.release_all() {
            self.game.input(event);
        }
    }

    /// Follows the game into and out of its menus, and gives the cursor the shape that a menu asks for.
    pub(super) fn update_pointer(&mut self, window: &Window) {
        let menu_cursor = self.game.game().filter(|game| game.shows_pointer()).map(|game| game.cursor());
        let is_in_menu = menu_cursor.is_some();
        if self.is_in_menu != is_in_menu {
            self.is_in_menu = is_in_menu;
            self.pointer.menu_opens();
            self.is_mouse_freed = false;
        }
        self.update_capture(window);
        self.cursor.show(window, menu_cursor.unwrap_or_default());
    }

    /// Grabs the mouse while the game is being played, and frees it while the player needs a pointer.
    pub(super) fn update_capture(&mut self, window: &Window) {
        let has_system_pointer = window.fullscreen().is_none() || self.is_mouse_freed;
        self.controls.use_system_pointer(has_system_pointer);
        let needs_pointer = self.is_in_menu && has_system_pointer
            || self.is_mouse_freed
            || self.hud.is_console_open
            || self.overlay.is_open;
        if self.has_focus == Some(true) && (!needs_pointer || self.photo.is_some()) {
            if let Some(centre) = self.capture.request(window) {
                self.pointer.moves_to(centre);
            }
            self.capture.grab_if_requested(window);
        } else if !self.capture.is_free() {
            self.capture.release(window);
        }
    }

    /// Whether input is kept from the game. Every key was released when that began.
    pub(super) fn is_input_blocked(&self) -> bool {
        self.hud.is_console_open
            || self.has_focus == Some(false) && self.settings.controls.pause_without_focus
    }
}
