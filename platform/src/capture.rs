//! Holds the pointer inside the window while the game has the mouse, and gives it the shape that a menu asks for.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use wandwork_engine::Cursor;
use winit::dpi::PhysicalPosition;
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
    Locked(PositionFilter),
    /// The pointer is kept inside the window but still moves, because X11 cannot lock it.
    Confined(DuplicateFilter),
}

impl MouseCapture {
    pub(crate) fn is_free(&self) -> bool {
        matches!(self, Self::Free)
    }

    /// Asks for the pointer, and returns where it has been moved to, if it has.
    ///
    /// Windows and macOS lock a pointer where it lies, even over another program, which the next click would then
    /// reach. So it is moved to the window's centre first. On macOS a move after the lock would undo that.
    pub(crate) fn request(&mut self, window: &Window) -> Option<[f32; 2]> {
        if !self.is_free() {
            return None;
        }
        *self = Self::Requested;
        let centre = <[f32; 2]>::from(window.inner_size()).map(|side| (side / 2.0).floor());
        window.set_cursor_position(PhysicalPosition::<f32>::from(centre)).ok().map(|()| centre)
    }

    pub(crate) fn grab_if_requested(&mut self, window: &Window) {
        if matches!(self, Self::Requested) {
            window.set_cursor_visible(false);
            if window.set_cursor_grab(CursorGrabMode::Locked).is_ok() {
                *self = Self::Locked(PositionFilter::default());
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

    /// The part of a raw mouse motion that should reach the game, if any.
    pub(crate) fn filter(&mut self, delta: (f64, f64)) -> Option<(f64, f64)> {
        match self {
            Self::Free => None,
            Self::Locked(filter) if cfg!(windows) => filter.motion(delta),
            Self::Requested | Self::Locked(_) => Some(delta),
            Self::Confined(filter) => (!filter.is_duplicate(delta)).then_some(delta),
        }
    }
}

/// Turns positions into motion. On Windows, winit reports the positions that come from Remote Desktop, a virtual
/// machine or a pen as if they were motion. They go from 0 to 65,535 across the screen.
#[derive(Default)]
pub(crate) struct PositionFilter {
    last: Option<(f64, f64)>,
}

impl PositionFilter {
    /// No mouse moves by this many counts between two reports.
    const MIN_POSITION: f64 = 2500.0;
    /// A position further than this from the last is a pen that has been lifted, or a real mouse again.
    const MAX_STEP: f64 = 2500.0;
    /// The counts that the screen's width stands for.
    const COUNTS_PER_UNIT: f64 = 1920.0 / 65536.0;

    fn motion(&mut self, (x, y): (f64, f64)) -> Option<(f64, f64)> {
        if x < 0.0 || y < 0.0 || x + y < Self::MIN_POSITION {
            self.last = None;
            return Some((x, y));
        }
        let (last_x, last_y) = self.last.replace((x, y))?;
        let (dx, dy) = (x - last_x, y - last_y);
        (dx.abs().max(dy.abs()) <= Self::MAX_STEP)
            .then_some((dx * Self::COUNTS_PER_UNIT, dy * Self::COUNTS_PER_UNIT))
    }
}

/// Keeps a pointer that merely lies somewhere from choosing a row of a menu that opens under it.
#[derive(Default)]
pub(crate) struct RestingPointer {
    last: Option<[f32; 2]>,
    /// Where it lay as the menu opened, until it has moved away.
    rest: Option<[f32; 2]>,
}

impl RestingPointer {
    /// A hand that is pressing a key moves the mouse by up to this many pixels.
    const TREMOR: f32 = 6.0;

    pub(crate) fn menu_opens(&mut self) {
        self.rest = self.last;
    }

    /// Takes the pointer's position, and returns whether a menu should hear of it.
    pub(crate) fn moves_to(&mut self, [x, y]: [f32; 2]) -> bool {
        self.last = Some([x, y]);
        self.rest.take_if(|rest| (x - rest[0]).abs().max((y - rest[1]).abs()) > Self::TREMOR);
        self.rest.is_none()
    }

    /// Returns the position of a click, if the menu has not heard of it.
    pub(crate) fn clicks(&mut self) -> Option<[f32; 2]> {
        self.rest.take().and(self.last)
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

#[test]
fn positions_from_a_remote_desktop_become_motion_and_a_mouse_is_left_alone() {
    let mut filter = PositionFilter::default();
    let mut motion = |x: f64, y: f64| filter.motion((x, y));
    assert_eq!(
        [motion(300.0, 40.0), motion(-4000.0, 9000.0)],
        [Some((300.0, 40.0)), Some((-4000.0, 9000.0))]
    );
    assert_eq!([motion(32768.0, 32768.0), motion(33792.0, 32256.0)], [None, Some((30.0, -15.0))]);
    assert_eq!([motion(60000.0, 9000.0), motion(2.0, 1.0)], [None, Some((2.0, 1.0))]);
}

#[test]
fn a_menu_hears_of_a_pointer_only_once_it_has_moved_or_clicked() {
    let mut pointer = RestingPointer::default();
    pointer.moves_to([100.0, 100.0]);
    pointer.menu_opens();
    assert_eq!(
        [[100.0, 100.0], [102.0, 99.0], [120.0, 99.0], [101.0, 99.0]].map(|at| pointer.moves_to(at)),
        [false, false, true, true]
    );
    pointer.menu_opens();
    assert_eq!([pointer.clicks(), pointer.clicks()], [Some([101.0, 99.0]), None]);
}
