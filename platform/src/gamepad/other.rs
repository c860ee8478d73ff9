//! Gamepads on Windows and macOS.

use gilrs::ev::filter::axis_dpad_to_button;
use gilrs::{Axis, Button, EventType, Filter, Gamepad, Gilrs, GilrsBuilder};

use super::{PRESS_THRESHOLD, PadAxis, PadButton, PadEvent, PadFamily, RELEASE_THRESHOLD, Report};

pub(super) struct Devices {
    gilrs: Option<Gilrs>,
    /// The gamepads that were there from the start, for which gilrs may send no event.
    found: Vec<Report>,
}

impl Devices {
    pub(super) fn open() -> Self {
        // gilrs's own filters would apply a second dead zone, and it takes a trigger for pressed only at 75%.
        let builder = GilrsBuilder::new().with_default_filters(false).set_update_state(false);
        let gilrs = builder.set_axis_to_btn(PRESS_THRESHOLD, RELEASE_THRESHOLD).build().ok();
        let found = gilrs.iter().flat_map(Gilrs::gamepads).map(|(_, pad)| report(pad, None)).collect();
        Self { gilrs, found }
    }

    pub(super) fn poll(&mut self) -> Vec<Report> {
        let mut reports = std::mem::take(&mut self.found);
        let Some(gilrs) = &mut self.gilrs else { return reports };
        while let Some(event) = gilrs.next_event().filter_ev(&axis_dpad_to_button, gilrs) {
            // The filter and the triggers' thresholds read the state, so it must follow the filtered events.
            gilrs.update(&event);
            let translated = translate(event.event);
            if translated.is_some() || event.event == EventType::Connected {
                reports.push(report(gilrs.gamepad(event.id), translated));
            }
        }
        reports
    }
}

fn report(pad: Gamepad, event: Option<PadEvent>) -> Report {
    let family = pad.vendor_id().map(PadFamily::of_vendor).unwrap_or_default();
    Report { pad: pad.id().into(), family, event }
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
