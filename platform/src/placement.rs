//! Where the window was left, and putting it back there.

use serde::{Deserialize, Serialize};
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Window, WindowAttributes};

const FIRST_SIZE: LogicalSize<u32> = LogicalSize::new(1024, 768);
const MIN_SIDE: u32 = 120;
/// So many pixels of a window's top must be on a monitor, for its title bar to be within reach.
const MIN_VISIBLE: i64 = 64;

/// All in pixels. The size and the position are those of the window when it is neither maximized nor full.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Placement {
    pub(crate) size: Option<[u32; 2]>,
    /// Wayland neither tells a window's position nor takes one.
    pub(crate) position: Option<[i32; 2]>,
    pub(crate) maximized: bool,
}

/// A monitor's corner and size.
type Monitor = ([i32; 2], [u32; 2]);

impl Placement {
    pub(crate) fn attributes(&self, event_loop: &ActiveEventLoop) -> WindowAttributes {
        let monitors = event_loop.available_monitors().map(|it| (it.position().into(), it.size().into()));
        let Self { size, position, maximized } = self.within(&monitors.collect::<Vec<_>>());
        let mut attributes = Window::default_attributes().with_maximized(maximized);
        attributes.inner_size =
            Some(size.map_or(FIRST_SIZE.into(), |size| PhysicalSize::<u32>::from(size).into()));
        attributes.position = position.map(|position| PhysicalPosition::<i32>::from(position).into());
        attributes
    }

    /// Fits the placement to today's monitors, since the one that the window was on may have been unplugged.
    fn within(&self, monitors: &[Monitor]) -> Self {
        let largest =
            |axis: usize| monitors.iter().map(|(_, size)| size[axis]).max().unwrap_or(4096).max(MIN_SIDE);
        let size = self.size.map(|size| [0, 1].map(|axis| size[axis].clamp(MIN_SIDE, largest(axis))));
        let is_on = |position: [i32; 2], (corner, extent): &Monitor| {
            let [x, y] = [0, 1].map(|axis| i64::from(position[axis]) - i64::from(corner[axis]));
            let [width, height] = extent.map(i64::from);
            let own_width = size.map_or(MIN_VISIBLE, |size| size[0].into());
            (MIN_VISIBLE - own_width..width - MIN_VISIBLE).contains(&x)
                && (0..height - MIN_VISIBLE).contains(&y)
        };
        let position =
            self.position.filter(|&position| monitors.iter().any(|monitor| is_on(position, monitor)));
        Self { size, position, maximized: self.maximized }
    }

    /// Takes note of where the window is now.
    pub(crate) fn follow(&mut self, window: &Window) {
        let size: [u32; 2] = window.inner_size().into();
        if window.fullscreen().is_some() || window.is_minimized() == Some(true) || size.contains(&0) {
            return;
        }
        self.maximized = window.is_maximized();
        if !self.maximized {
            self.size = Some(size);
            self.position = window.outer_position().ok().map(Into::into);
        }
    }
}

#[test]
fn a_window_comes_back_only_where_it_can_be_reached() {
    let (main, left) = (([0, 0], [1920, 1080]), ([-2560, 0], [2560, 1440]));
    let placement = Placement { size: Some([2400, 1300]), position: Some([-2500, 30]), maximized: false };
    assert_eq!(placement.within(&[main, left]), placement);
    assert_eq!(
        placement.within(&[main]),
        Placement { size: Some([1920, 1080]), position: None, maximized: false }
    );
    let wild = Placement { size: Some([0, u32::MAX]), position: Some([i32::MIN, i32::MAX]), maximized: true };
    assert_eq!(wild.within(&[main]), Placement { size: Some([120, 1080]), position: None, maximized: true });
}
