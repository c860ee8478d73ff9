//! Navigating the launcher with keys and a gamepad. Clicks are handled where the rows are drawn.

use std::time::{Duration, Instant};

use winit::event::WindowEvent;
use winit::keyboard::{KeyCode, PhysicalKey};

use super::{Launcher, Page};
use crate::controls::keys::{self, Button};
use crate::{PadButton, PadEvent};

/// How long a gamepad's direction is held before it repeats.
const REPEAT_DELAY: Duration = Duration::from_millis(400);
const REPEAT_INTERVAL: Duration = Duration::from_millis(70);
/// On a row that is no dial, left and right move the selection by this many rows.
const ROWS_PER_JUMP: usize = 10;

/// One step of navigation, from whichever device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Navigation {
    Up,
    Down,
    Left,
    Right,
    Confirm,
    Back,
}

/// A gamepad's direction that is being held.
#[derive(Clone, Copy)]
pub(super) struct Repeat {
    button: PadButton,
    navigation: Navigation,
    due: Instant,
}

impl Launcher {
    pub(super) fn navigate(&mut self, navigation: Navigation) {
        let mut rows = self.rows();
        let count = rows.len();
        let selected = self.selected().min(count - 1);
        let row = rows.swap_remove(selected);
        self.selection_moved = true;
        if matches!(navigation, Navigation::Confirm | Navigation::Back) {
            self.notice = None;
        }
        match navigation {
            Navigation::Up => self.select((selected + count - 1) % count),
            Navigation::Down => self.select((selected + 1) % count),
            Navigation::Left if row.is_dial => (row.on_use)(self, -1),
            Navigation::Right if row.is_dial => (row.on_use)(self, 1),
            Navigation::Left => self.select(selected.saturating_sub(ROWS_PER_JUMP)),
            Navigation::Right => self.select((selected + ROWS_PER_JUMP).min(count - 1)),
            Navigation::Confirm => (row.on_use)(self, 1),
            Navigation::Back => self.back(),
        }
        self.refresh_chosen_game();
    }

    pub(crate) fn pad(&mut self, event: PadEvent) {
        for (button, _) in self.pad.apply(event).into_iter().filter(|(_, is_down)| *is_down) {
            let navigation = match button {
                PadButton::Up | PadButton::StickUp => Navigation::Up,
                PadButton::Down | PadButton::StickDown => Navigation::Down,
                PadButton::Left | PadButton::StickLeft => Navigation::Left,
                PadButton::Right | PadButton::StickRight => Navigation::Right,
                PadButton::South | PadButton::Start => Navigation::Confirm,
                PadButton::East | PadButton::Select => Navigation::Back,
                _ => continue,
            };
            let repeats = !matches!(navigation, Navigation::Confirm | Navigation::Back);
            self.repeating =
                repeats.then(|| Repeat { button, navigation, due: Instant::now() + REPEAT_DELAY });
            self.navigate(navigation);
        }
    }

    pub(super) fn repeat_held_direction(&mut self) {
        let Some(repeat) = self.repeating else { return };
        if !self.pad.is_down(repeat.button) {
            self.repeating = None;
        } else if Instant::now() >= repeat.due {
            self.repeating = Some(Repeat { due: Instant::now() + REPEAT_INTERVAL, ..repeat });
            self.navigate(repeat.navigation);
        }
    }

    /// Handles a window's event, and returns whether egui should get it too.
    pub(crate) fn window_event(&mut self, event: &WindowEvent) -> bool {
        match *event {
            WindowEvent::KeyboardInput { ref event, is_synthetic, .. } => {
                if let PhysicalKey::Code(code) = event.physical_key
                    && event.state.is_pressed()
                    && !is_synthetic
                {
                    self.key(code, event.text.as_deref().unwrap_or_default(), event.repeat);
                }
                false
            }
            WindowEvent::MouseInput { state, button, .. }
                if state.is_pressed() && matches!(self.page(), Page::KeyFor(_)) =>
            {
                self.bind_button(Button::Mouse(button));
                false
            }
            _ => true,
        }
    }

    fn bind_button(&mut self, button: Button) {
        if let Some(key) = keys::key(button) {
            self.bind_key(key);
        }
    }

    pub(super) fn key(&mut self, code: KeyCode, text: &str, is_repeat: bool) {
        let is_browsing = matches!(self.page(), Page::Browser { .. });
        let is_typing = !self.typed_path.is_empty();
        match code {
            KeyCode::Escape | KeyCode::Enter | KeyCode::NumpadEnter if is_repeat => {}
            KeyCode::Escape if is_typing => self.typed_path.clear(),
            KeyCode::Escape => self.navigate(Navigation::Back),
            _ if matches!(self.page(), Page::KeyFor(_)) => self.bind_button(Button::Key(code)),
            KeyCode::Enter | KeyCode::NumpadEnter if is_browsing && is_typing => {
                self.open_typed_path();
                self.refresh_chosen_game();
            }
            KeyCode::Enter | KeyCode::NumpadEnter => self.navigate(Navigation::Confirm),
            KeyCode::ArrowUp => self.navigate(Navigation::Up),
            KeyCode::ArrowDown | KeyCode::Tab => self.navigate(Navigation::Down),
            KeyCode::ArrowLeft => self.navigate(Navigation::Left),
            KeyCode::ArrowRight => self.navigate(Navigation::Right),
            KeyCode::Backspace => _ = self.typed_path.pop(),
            _ if is_browsing => {
                self.typed_path.extend(text.chars().filter(|character| !character.is_control()))
            }
            _ => {}
        }
    }
}
