//! Gamepads on Windows and macOS.

use gilrs::{Axis, Button, EventType, Gilrs};

use super::{PadAxis, PadButton, PadEvent};

pub(crate) struct Gamepads(Option<Gilrs>);

impl Gamepads {
    pub(crate) fn open() -> Self {
        Self(Gilrs::new().ok())
    }

    pub(crate) fn poll(&mut self) -> Vec<PadEvent> {
        let events = std::iter::from_fn(|| self.0.as_mut()?.next_event());
        events.filter_map(|event| translate(event.event)).collect()
    }
}

fn translate(event: EventType) -> Option<PadEvent> {
    Some(match event {
        EventType::ButtonPressed(pressed, _) => PadEvent::Button(button(pressed)?, true),
        EventType::ButtonReleased(released, _) => PadEvent::Button(button(released)?, false),
        EventType::AxisChanged(Axis::LeftStickX, right, _) => PadEvent::Axis(PadAxis::LeftX, right),
        EventType::AxisChanged(Axis::LeftStickY, up, _) => PadEvent::Axis(PadAxis::LeftY, -up),
        EventType::AxisChanged(Axis::RightStickX, right, _) => PadEvent::Axis(PadAxis::RightX, right),
        EventType::AxisChanged(Axis::RightStickY, up, _) => PadEvent::Axis(PadAxis::RightY, -up),
        EventType::Disconnected => PadEvent::Disconnected,
        _ => return None,
    })
}

fn button(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::West => PadButton::West,
        Button::North => PadButton::North,
        Button::LeftTrigger => PadButton::LeftBumper,
        Button::RightTrigger => PadButton::RightBumper,
        Button::LeftTrigger2 => PadButton::LeftTrigger,
        Button::RightTrigger2 => PadButton::RightTrigger,
        Button::Select => PadButton::Select,
        Button::Start => PadButton::Start,
        Button::LeftThumb => PadButton::LeftThumb,
        Button::RightThumb => PadButton::RightThumb,
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        _ => return None,
    })
}
