//! Holds the pointer inside the window while the game has the mouse, and gives it the shape that a menu asks for.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use wandwork_engine::Cursor;
use winit::window::{CursorGrabMode, CursorIcon, Window};

thread_local! {
    static WINDOW: RefCell<Weak<Window>> = const { RefCell::new(Weak::new()) };
}

/// Names the window that [`free_pointer`] acts on.
pub(crate) fn set_window(window: &Arc<Window>) {
    WINDOW.set(Arc::downgrade(window));
}

/// Lets go of the pointer from inside a tick, if this thread has a window.
///
/// A debugger calls this before it holds the thread, or its user could not reach the editor.
pub fn free_pointer() {
    if let Some(window) = WINDOW.with_borrow(Weak::upgrade) {
        MouseCapture::Free.release(&window);
    }
}

#[derive(Default)]
pub(crate) enum MouseCapture {
    #[default]
    Free,
    /// The grab is tried again in each frame. It fails until the window is on screen, and while another program holds
    /// the pointer.
    Requested,
    Locked,
    /// The pointer is kept inside the window but still moves, because X11 cannot lock it.
    Confined(DuplicateFilter),
}

impl MouseCapture {
    pub(crate) fn is_free(&self) -> bool {
        matches!(self, Self::Free)
    }

    pub(crate) fn request(&mut self) {
        if self.is_free() {
            *self = Self::Requested;
        }
    }

    pub(crate) fn grab_if_requested(&mut self, window: &Window) {
        if matches!(self, Self::Requested) {
            window.set_cursor_visible(false);
            if window.set_cursor_grab(CursorGrabMode::Locked).is_ok() {
                *self = Self::Locked;
            } else if window.set_cursor_grab(CursorGrabMode::Confined).is_ok() {
                *self = Self::Confined(DuplicateFilter::default());
            }
        }
    }

    pub(crate) fn release(&mut self, window: &Window) {
        _ = window.set_cursor_grab(CursorGrabMode::None);
        window.set_cursor_visible(true);
        *self = Self::Free;
    }

    /// Whether this raw mouse motion should reach the game.
    pub(crate) fn accepts(&mut self, delta: (f64, f64)) -> bool {
        match self {
            Self::Free => false,
            Self::Requested | Self::Locked => true,
            Self::Confined(filter) => !filter.is_duplicate(delta),
        }
    }
}

/// The shape that the system's pointer was last given.
#[derive(Default)]
pub(crate) struct ShownCursor(Cursor);

impl ShownCursor {
    pub(crate) fn show(&mut self, window: &Window, cursor: Cursor) {
        if self.0 != cursor {
            self.0 = cursor;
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

/// Drops duplicate mouse motion. Under a grab, the X server sends each raw motion twice: to the grab and to the root
/// window.
#[derive(Default)]
pub(crate) struct DuplicateFilter {
    /// The last motion, whose duplicate should come next.
    expected: Option<(f64, f64)>,
    /// How many motions were not followed by a duplicate. That can happen once or twice as the grab starts. Any more
    /// mean that this desktop sends no duplicates, so the filter turns itself off.
    missed: u32,
}

impl DuplicateFilter {
    const MAX_MISSED: u32 = 4;

    fn is_duplicate(&mut self, delta: (f64, f64)) -> bool {
        if self.missed > Self::MAX_MISSED {
            return false;
        }
        let is_duplicate = self.expected.take_if(|expected| *expected == delta).is_some();
        if !is_duplicate {
            if self.expected.is_some() {
                self.missed += 1;
            }
            self.expected = Some(delta);
        }
        is_duplicate
    }
}

#[test]
fn motion_counts_once_whether_or_not_it_is_sent_twice() {
    let total = |motions: &[i32]| -> i32 {
        let mut filter = DuplicateFilter::default();
        motions.iter().filter(|&&dx| !filter.is_duplicate((dx.into(), 0.0))).sum()
    };
    assert_eq!(total(&[7, 1, 1, 1, 1, 1, 1, 2, 2]), 7 + 1 + 1 + 1 + 2);
    assert_eq!(total(&[1, 2, 3, 4, 5, 6, 1, 1, 1, 1]), 25);
}
