//! Navigating the launcher with keys and a gamepad. Clicks are handled where the rows are drawn.

use std::time::{Duration, Instant};

use winit::event::{MouseButton, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use super::row::Kind;
use super::{Launcher, Page};
use crate::controls::Hotkey;
use crate::controls::keys::{self, Button};
use crate::{PadButton, PadEvent};

/// How long a gamepad's direction is held before it repeats.
const REPEAT_DELAY: Duration = Duration::from_millis(400);
const REPEAT_INTERVAL: Duration = Duration::from_millis(70);
const MAX_TYPED_BYTES: usize = 2000;
/// In a long list, left and right move the selection by this many rows.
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
        let (count, (selected, column)) = (rows.len(), self.selected());
        let selected = selected.min(count - 1);
        let mut row = rows.swap_remove(selected);
        let (is_dial, has_buttons, last) =
            (matches!(row.kind, Kind::Dial), row.has_buttons(), row.controls.len() - 1);
        let column = column.min(last);
        let on_use = row.controls.swap_remove(column).on_use;
        self.selection_moved = true;
        self.wake();
        if matches!(navigation, Navigation::Confirm | Navigation::Back) {
            self.notice = None;
        }
        match navigation {
            Navigation::Up => self.select((selected + count - 1) % count, 0),
            Navigation::Down => self.select((selected + 1) % count, 0),
            Navigation::Left if is_dial => on_use(self, -1),
            Navigation::Right if is_dial => on_use(self, 1),
            Navigation::Left if has_buttons => self.select(selected, column.saturating_sub(1)),
            Navigation::Right if has_buttons => self.select(selected, last.min(column + 1)),
            Navigation::Left if count > ROWS_PER_JUMP => {
                self.select(selected.saturating_sub(ROWS_PER_JUMP), 0)
            }
            Navigation::Right if count > ROWS_PER_JUMP => {
                self.select((selected + ROWS_PER_JUMP).min(count - 1), 0)
            }
            Navigation::Left | Navigation::Right => {}
            Navigation::Confirm => on_use(self, 1),
            Navigation::Back => self.back(),
        }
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
        if *event != WindowEvent::RedrawRequested {
            self.wake();
        }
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
                if state.is_pressed()
                    && button != MouseButton::Left
                    && matches!(self.page(), Page::KeyFor(_)) =>
            {
                self.bind_button(Button::Mouse(button));
                false
            }
            _ => true,
        }
    }

    fn bind_button(&mut self, button: Button) {
        if let Some(key) = keys::key(button) {
            self.offer_key(key);
        }
    }

    /// Whether the open page has a line to type in.
    pub(super) fn takes_text(&self) -> bool {
        matches!(self.page(), Page::Add(..) | Page::Browser { .. } | Page::Report(_))
    }

    pub(super) fn key(&mut self, code: KeyCode, text: &str, is_repeat: bool) {
        let has_path = !self.typed.is_empty() && !matches!(self.page(), Page::Report(_));
        match code {
            KeyCode::Escape | KeyCode::Enter | KeyCode::NumpadEnter if is_repeat => {}
            KeyCode::Escape if has_path => self.typed.clear(),
            KeyCode::Escape => self.navigate(Navigation::Back),
            _ if matches!(self.page(), Page::KeyFor(_)) => self.bind_button(Button::Key(code)),
            KeyCode::Enter | KeyCode::NumpadEnter if has_path => self.open_typed_path(),
            KeyCode::Enter | KeyCode::NumpadEnter => self.navigate(Navigation::Confirm),
            KeyCode::ArrowUp => self.navigate(Navigation::Up),
            KeyCode::ArrowDown | KeyCode::Tab => self.navigate(Navigation::Down),
            KeyCode::ArrowLeft => self.navigate(Navigation::Left),
            KeyCode::ArrowRight => self.navigate(Navigation::Right),
            KeyCode::Backspace => _ = self.typed.pop(),
            _ if self.takes_text() && self.typed.len() < MAX_TYPED_BYTES => {
                self.typed.extend(text.chars().filter(|character| !character.is_control()));
            }
            _ if *self.page() == Page::Pause
                && !is_repeat
                && self.hotkey_of(code) == Some(Hotkey::Launcher) =>
            {
                self.back()
            }
            _ => {}
        }
    }

    /// Whether a key is the hotkey for full screen, and is not wanted here for something else.
    pub(crate) fn is_full_screen_key(&self, code: KeyCode) -> bool {
        self.hotkey_of(code) == Some(Hotkey::FullScreen)
            && !self.takes_text()
            && !matches!(self.page(), Page::KeyFor(_))
    }

    fn hotkey_of(&self, code: KeyCode) -> Option<Hotkey> {
        Hotkey::named(self.settings.controls.key_target(keys::key(Button::Key(code))?))
    }
}
