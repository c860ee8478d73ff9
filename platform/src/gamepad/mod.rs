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
    /// A stick's axis is now here, from -1 to 1: to the right, or down. A trigger goes from 0 to 1.
    Axis(PadAxis, f32),
    /// One was unplugged, and holds nothing any more.
    Gone,
}

/// The four face buttons go by their places, since their letters differ between makers. The left stick's
/// directions count as buttons too.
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

/// An analogue part of a gamepad. Some report their direction pad as two axes.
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

/// Past the first an axis presses a button, and short of the second it lets go.
const PRESS: f32 = 0.4;
const RELEASE: f32 = 0.3;
const DEAD_ZONE: f32 = 0.15;

/// Where the sticks are, and which buttons are down.
#[derive(Default)]
pub(crate) struct PadState {
    axes: [f32; 8],
    down: Vec<PadButton>,
}

impl PadState {
    /// Returns the buttons that went down or up.
    pub(crate) fn follow(&mut self, event: PadEvent) -> Vec<(PadButton, bool)> {
        use PadButton::*;
        let wanted: Vec<(PadButton, bool)> = match event {
            PadEvent::Button(button, is_down) => vec![(button, is_down)],
            PadEvent::Gone => {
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
                let limit = |button| if self.is_down(button) { RELEASE } else { PRESS };
                ends.iter().map(|&(button, sign)| (button, value * sign > limit(button))).collect()
            }
        };
        let edges: Vec<_> =
            wanted.into_iter().filter(|&(button, is_down)| self.is_down(button) != is_down).collect();
        for &(button, is_down) in &edges {
            self.down.retain(|&other| other != button);
            self.down.extend(is_down.then_some(button));
        }
        edges
    }

    pub(crate) fn is_down(&self, button: PadButton) -> bool {
        self.down.contains(&button)
    }

    pub(crate) fn left_stick(&self) -> [f32; 2] {
        shaped([self.axes[PadAxis::LeftX as usize], self.axes[PadAxis::LeftY as usize]])
    }

    pub(crate) fn right_stick(&self) -> [f32; 2] {
        shaped([self.axes[PadAxis::RightX as usize], self.axes[PadAxis::RightY as usize]])
    }
}

/// A round dead zone and a square law, which leave the direction as it is, so that a shape can be traced.
fn shaped([x, y]: [f32; 2]) -> [f32; 2] {
    let length = (x * x + y * y).sqrt();
    let push = ((length - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0);
    [x, y].map(|part| part / length.max(DEAD_ZONE) * push * push)
}
