//! Gamepads, plugged in at any time. All of them act as one.

mod family;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod other;

use serde::{Deserialize, Serialize};

pub(crate) use self::family::PadFamily;
#[cfg(target_os = "linux")]
use self::linux::Devices;
#[cfg(not(target_os = "linux"))]
use self::other::Devices;

/// Every gamepad that is plugged in.
pub(crate) struct Gamepads {
    devices: Devices,
    roster: Roster,
}

impl Gamepads {
    pub(crate) fn open() -> Self {
        Self { devices: Devices::open(), roster: Roster::default() }
    }

    pub(crate) fn poll(&mut self) -> Vec<PadEvent> {
        let reports = self.devices.poll().into_iter();
        reports.inspect(|report| self.roster.note(report)).filter_map(|report| report.event).collect()
    }

    /// The make of the gamepad that was used last, or `None` if none is plugged in.
    pub(crate) fn family(&self) -> Option<PadFamily> {
        self.roster.family()
    }
}

/// What the device layer says of one gamepad.
struct Report {
    /// A number that no other connected gamepad has.
    pad: usize,
    family: PadFamily,
    /// `None` only says that the gamepad is there.
    event: Option<PadEvent>,
}

/// The connected gamepads by their numbers. The one that was used last is at the end.
#[derive(Default)]
struct Roster(Vec<(usize, PadFamily)>);

impl Roster {
    fn note(&mut self, &Report { pad, family, event }: &Report) {
        let is_used = match event {
            Some(PadEvent::Disconnected) => return self.0.retain(|&(other, _)| other != pad),
            Some(PadEvent::Button(_, is_down)) => is_down,
            // The sticks of a gamepad that lies idle still tremble.
            Some(PadEvent::Axis(_, value)) => value.abs() > PRESS_THRESHOLD,
            None => false,
        };
        if is_used {
            self.0.retain(|&(other, _)| other != pad);
            self.0.push((pad, family));
        } else if self.0.iter().all(|&(other, _)| other != pad) {
            self.0.insert(0, (pad, family));
        }
    }

    fn family(&self) -> Option<PadFamily> {
        self.0.last().map(|&(_, family)| family)
    }
}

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

#[test]
fn buttons_are_named_for_the_gamepad_that_was_used_last() {
    let mut roster = Roster::default();
    let (xbox, sony, nintendo) = ((0, 0x045e), (1, 0x054c), (2, 0x057e));
    for ((pad, vendor), event, expected) in [
        (sony, None, Some("Cross")),
        (nintendo, None, Some("Cross")),
        (nintendo, Some(PadEvent::Axis(PadAxis::LeftX, 0.05)), Some("Cross")),
        (nintendo, Some(PadEvent::Axis(PadAxis::LeftX, -1.0)), Some("B")),
        (xbox, Some(PadEvent::Button(PadButton::Start, true)), Some("A")),
        (sony, Some(PadEvent::Disconnected), Some("A")),
        (xbox, Some(PadEvent::Disconnected), Some("B")),
        (nintendo, Some(PadEvent::Disconnected), None),
    ] {
        roster.note(&Report { pad, family: PadFamily::of_vendor(vendor), event });
        assert_eq!(roster.family().map(|family| PadButton::South.label(family)), expected, "{event:?}");
    }
}
