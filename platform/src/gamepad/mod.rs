//! Gamepads, plugged in at any time. All of them act as one.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod other;

use serde::{Deserialize, Serialize};

#[cfg(target_os = "linux")]
pub(crate) use self::linux::Gamepads;
#[cfg(not(target_os = "linux"))]
pub(crate) use self::other::Gamepads;

/// What a gamepad did, as the device layer reports it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum PadEvent {
    /// A button went down, or up.
    Button(PadButton, bool),
    /// An axis has a new value. A stick's goes from -1 to 1, positive to the right and down, and a trigger's from 0 to
    /// 1.
    Axis(PadAxis, f32),
    /// A gamepad was unplugged, which releases every button and centres every axis.
    Disconnected,
}

/// A gamepad's button. The four face buttons are named by position, since their letters differ between makers. The left
/// stick's directions count as buttons too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the type's text covers them")]
#[non_exhaustive]
pub enum PadButton {
    South,
    East,
    West,
    North,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    Select,
    Start,
    LeftThumb,
    RightThumb,
    Up,
    Down,
    Left,
    Right,
    StickUp,
    StickDown,
    StickLeft,
    StickRight,
}

/// An analogue part of a gamepad. Some gamepads report their direction pad as the two `Hat` axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the type's text covers them")]
#[non_exhaustive]
pub enum PadAxis {
    LeftX,
    LeftY,
    RightX,
    RightY,
    LeftTrigger,
    RightTrigger,
    HatX,
    HatY,
}

/// An axis presses its button above `PRESS_THRESHOLD` and releases it below `RELEASE_THRESHOLD`. The gap keeps the
/// button from chattering.
const PRESS_THRESHOLD: f32 = 0.4;
const RELEASE_THRESHOLD: f32 = 0.3;
const DEAD_ZONE: f32 = 0.15;

/// Where the sticks are, and which buttons are down.
#[derive(Default)]
pub(crate) struct PadState {
    axes: [f32; 8],
    down: Vec<PadButton>,
}

impl PadState {
    /// Applies an event, and returns the buttons that went down (`true`) or up.
    pub(crate) fn apply(&mut self, event: PadEvent) -> Vec<(PadButton, bool)> {
        use PadButton::*;
        let wanted: Vec<(PadButton, bool)> = match event {
            PadEvent::Button(button, is_down) => vec![(button, is_down)],
            PadEvent::Disconnected => {
                self.axes = Default::default();
                self.down.iter().map(|&button| (button, false)).collect()
            }
            PadEvent::Axis(axis, value) => {
                let value = if value.is_nan() { 0.0 } else { value.clamp(-1.0, 1.0) };
                self.axes[axis as usize] = value;
                let ends: &[(PadButton, f32)] = match axis {
                    PadAxis::LeftX => &[(StickLeft, -1.0), (StickRight, 1.0)],
                    PadAxis::LeftY => &[(StickUp, -1.0), (StickDown, 1.0)],
                    PadAxis::HatX => &[(Left, -1.0), (Right, 1.0)],
                    PadAxis::HatY => &[(Up, -1.0), (Down, 1.0)],
                    PadAxis::LeftTrigger => &[(LeftTrigger, 1.0)],
                    PadAxis::RightTrigger => &[(RightTrigger, 1.0)],
                    PadAxis::RightX | PadAxis::RightY => &[],
                };
                let threshold =
                    |button| if self.is_down(button) { RELEASE_THRESHOLD } else { PRESS_THRESHOLD };
                ends.iter().map(|&(button, sign)| (button, value * sign > threshold(button))).collect()
            }
        };
        let edges: Vec<_> =
            wanted.into_iter().filter(|&(button, is_down)| self.is_down(button) != is_down).collect();
        for &(button, is_down) in &edges {
            self.down.retain(|&other| other != button);
            if is_down {
                self.down.push(button);
            }
        }
        edges
    }

    pub(crate) fn is_down(&self, button: PadButton) -> bool {
        self.down.contains(&button)
    }

    pub(crate) fn left_stick(&self) -> [f32; 2] {
        apply_response_curve([self.axes[PadAxis::LeftX as usize], self.axes[PadAxis::LeftY as usize]])
    }

    pub(crate) fn right_stick(&self) -> [f32; 2] {
        apply_response_curve([self.axes[PadAxis::RightX as usize], self.axes[PadAxis::RightY as usize]])
    }
}

/// Applies a round dead zone and a square response curve. Both keep the stick's direction, so that a player can trace a
/// shape.
fn apply_response_curve([x, y]: [f32; 2]) -> [f32; 2] {
    let length = (x * x + y * y).sqrt();
    let push = ((length - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
    [x, y].map(|part| part / length.max(DEAD_ZONE) * push * push)
}
