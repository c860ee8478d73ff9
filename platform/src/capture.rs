//! Holds the pointer inside the window while the game has the mouse, and gives it the shape that a menu asks for.

use wandwork_engine::Cursor;
use winit::window::{CursorGrabMode, CursorIcon, Window};

#[derive(Default)]
pub(crate) enum Capture {
    #[default]
    Free,
    /// A grab fails until the window is on screen, or while another program has one, so it is tried again.
    Wanted,
    Locked,
    /// X11 cannot lock the pointer.
    Confined(Echoes),
}

impl Capture {
    pub(crate) fn is_free(&self) -> bool {
        matches!(self, Self::Free)
    }

    pub(crate) fn want(&mut self) {
        if self.is_free() {
            *self = Self::Wanted;
        }
    }

    pub(crate) fn grab_if_wanted(&mut self, window: &Window) {
        if matches!(self, Self::Wanted) {
            window.set_cursor_visible(false);
            if window.set_cursor_grab(CursorGrabMode::Locked).is_ok() {
                *self = Self::Locked;
            } else if window.set_cursor_grab(CursorGrabMode::Confined).is_ok() {
                *self = Self::Confined(Echoes::default());
            }
        }
    }

    pub(crate) fn release(&mut self, window: &Window) {
        _ = window.set_cursor_grab(CursorGrabMode::None);
        window.set_cursor_visible(true);
        *self = Self::Free;
    }

    /// Whether this raw motion is for the game.
    pub(crate) fn accepts(&mut self, delta: (f64, f64)) -> bool {
        match self {
            Self::Free => false,
            Self::Wanted | Self::Locked => true,
            Self::Confined(echoes) => !echoes.is_echo(delta),
        }
    }
}

/// The shape that the system's pointer was last given.
#[derive(Default)]
pub(crate) struct ShownCursor(Cursor);

impl ShownCursor {
    pub(crate) fn show(&mut self, window: &Window, cursor: Cursor) {
        if std::mem::replace(&mut self.0, cursor) != cursor {
            window.set_cursor(match cursor {
                Cursor::Arrow => CursorIcon::Default,
                Cursor::SizeAll => CursorIcon::Move,
                Cursor::SizeNeSw => CursorIcon::NeswResize,
                Cursor::SizeNs => CursorIcon::NsResize,
                Cursor::SizeNwSe => CursorIcon::NwseResize,
                Cursor::SizeWe => CursorIcon::EwResize,
                Cursor::Wait => CursorIcon::Wait,
            });
        }
    }
}

/// Under a grab, the X server sends each raw motion twice: to the grab and to the root window.
#[derive(Default)]
pub(crate) struct Echoes {
    awaited: Option<(f64, f64)>,
    /// Motions that had no echo. One or two may straddle the grab; more mean that this desktop sends none.
    missed: u32,
}

impl Echoes {
    const MOST_MISSED: u32 = 4;

    fn is_echo(&mut self, delta: (f64, f64)) -> bool {
        if self.missed > Self::MOST_MISSED {
            return false;
        }
        let is_echo = self.awaited.take_if(|awaited| *awaited == delta).is_some();
        if !is_echo {
            self.missed += u32::from(self.awaited.replace(delta).is_some());
        }
        is_echo
    }
}

#[test]
fn motion_counts_once_whether_or_not_it_is_echoed() {
    let total = |motions: &[i32]| -> i32 {
        let mut echoes = Echoes::default();
        motions.iter().filter(|&&dx| !echoes.is_echo((dx.into(), 0.0))).sum()
    };
    assert_eq!(total(&[7, 1, 1, 1, 1, 1, 1, 2, 2]), 7 + 1 + 1 + 1 + 2);
    assert_eq!(total(&[1, 2, 3, 4, 5, 6, 1, 1, 1, 1]), 25);
}
