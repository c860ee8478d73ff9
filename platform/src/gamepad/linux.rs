//! Gamepads on Linux, from the kernel's event devices. It needs no system library.

use std::collections::{HashMap, HashSet};
use std::os::unix::fs::MetadataExt;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::time::Duration;

use evdev::{AbsoluteAxisCode as Abs, Device, EventSummary, InputEvent, KeyCode};

use super::{PadAxis, PadButton, PadEvent};

const BETWEEN_SEARCHES: Duration = Duration::from_secs(1);
/// Sony's and Nintendo's drivers name the face buttons by place. The others follow the Xbox's letters.
const BY_PLACE: [u16; 2] = [0x054c, 0x057e];

pub(crate) struct Gamepads {
    events: Receiver<PadEvent>,
    _wanted: Arc<()>,
}

impl Gamepads {
    pub(crate) fn open() -> Self {
        let ((sender, events), wanted) = (mpsc::channel(), Arc::new(()));
        let watched = Arc::downgrade(&wanted);
        _ = std::thread::Builder::new().name("gamepads".into()).spawn(move || search(&sender, &watched));
        Self { events, _wanted: wanted }
    }

    pub(crate) fn poll(&mut self) -> Vec<PadEvent> {
        self.events.try_iter().collect()
    }
}

/// Opening a device is slow, so each is opened once. One that we may not open yet is tried again.
fn search(sender: &Sender<PadEvent>, wanted: &Weak<()>) {
    let mut opened = HashSet::new();
    while wanted.strong_count() > 0 {
        let entries = std::fs::read_dir("/dev/input").into_iter().flatten().flatten();
        let nodes = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"event"));
        let nodes: HashSet<_> =
            nodes.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?.ino()))).collect();
        opened.retain(|node| nodes.contains(node));
        for node in nodes {
            if !opened.contains(&node)
                && let Ok(device) = Device::open(&node.0)
            {
                opened.insert(node);
                if device.supported_keys().is_some_and(|keys| keys.contains(KeyCode::BTN_SOUTH)) {
                    let sender = sender.clone();
                    _ = std::thread::Builder::new()
                        .name("gamepad".into())
                        .spawn(move || read(device, &sender));
                }
            }
        }
        std::thread::sleep(BETWEEN_SEARCHES);
    }
}

fn read(mut device: Device, sender: &Sender<PadEvent>) {
    let axes = device.get_absinfo().into_iter().flatten();
    let ranges = axes.map(|(axis, info)| (axis.0, [info.minimum(), info.maximum()])).collect();
    let layout = Layout { ranges, vendor: device.input_id().vendor() };
    while let Ok(events) = device.fetch_events() {
        if events.filter_map(|event| layout.translate(event)).any(|event| sender.send(event).is_err()) {
            return;
        }
    }
    _ = sender.send(PadEvent::Gone);
}

struct Layout {
    /// The least and the most of each axis that it has.
    ranges: HashMap<u16, [i32; 2]>,
    vendor: u16,
}

impl Layout {
    fn translate(&self, event: InputEvent) -> Option<PadEvent> {
        match event.destructure() {
            EventSummary::Key(_, code, state @ 0..=1) => {
                Some(PadEvent::Button(self.button(code)?, state == 1))
            }
            EventSummary::AbsoluteAxis(_, code, value) => {
                let [least, most] = self.ranges.get(&code.0)?.map(|end| end as f32);
                let (axis, share) = (self.axis(code)?, (value as f32 - least) / (most - least).max(1.0));
                let is_trigger = matches!(axis, PadAxis::LeftTrigger | PadAxis::RightTrigger);
                Some(PadEvent::Axis(axis, if is_trigger { share } else { 2.0 * share - 1.0 }))
            }
            _ => None,
        }
    }

    fn button(&self, code: KeyCode) -> Option<PadButton> {
        let is_by_place = BY_PLACE.contains(&self.vendor);
        Some(match code {
            KeyCode::BTN_SOUTH => PadButton::South,
            KeyCode::BTN_EAST => PadButton::East,
            KeyCode::BTN_NORTH | KeyCode::BTN_WEST if (code == KeyCode::BTN_NORTH) == is_by_place => {
                PadButton::North
            }
            KeyCode::BTN_NORTH | KeyCode::BTN_WEST => PadButton::West,
            KeyCode::BTN_TL => PadButton::LeftBumper,
            KeyCode::BTN_TR => PadButton::RightBumper,
            // With an axis for the same trigger, the two would fight over the button.
            KeyCode::BTN_TL2 if !self.has(PadAxis::LeftTrigger) => PadButton::LeftTrigger,
            KeyCode::BTN_TR2 if !self.has(PadAxis::RightTrigger) => PadButton::RightTrigger,
            KeyCode::BTN_SELECT => PadButton::Select,
            KeyCode::BTN_START => PadButton::Start,
            KeyCode::BTN_THUMBL => PadButton::LeftThumb,
            KeyCode::BTN_THUMBR => PadButton::RightThumb,
            KeyCode::BTN_DPAD_UP => PadButton::Up,
            KeyCode::BTN_DPAD_DOWN => PadButton::Down,
            KeyCode::BTN_DPAD_LEFT => PadButton::Left,
            KeyCode::BTN_DPAD_RIGHT => PadButton::Right,
            _ => return None,
        })
    }

    fn has(&self, axis: PadAxis) -> bool {
        self.ranges.keys().any(|&code| self.axis(Abs(code)) == Some(axis))
    }

    /// Over Bluetooth, many pads have the right stick where the triggers usually are.
    fn axis(&self, code: Abs) -> Option<PadAxis> {
        let is_usual = self.ranges.contains_key(&Abs::ABS_RX.0);
        Some(match code {
            Abs::ABS_X => PadAxis::LeftX,
            Abs::ABS_Y => PadAxis::LeftY,
            Abs::ABS_Z if is_usual => PadAxis::LeftTrigger,
            Abs::ABS_RZ if is_usual => PadAxis::RightTrigger,
            Abs::ABS_RX | Abs::ABS_Z => PadAxis::RightX,
            Abs::ABS_RY | Abs::ABS_RZ => PadAxis::RightY,
            Abs::ABS_BRAKE => PadAxis::LeftTrigger,
            Abs::ABS_GAS => PadAxis::RightTrigger,
            Abs::ABS_HAT0X => PadAxis::HatX,
            Abs::ABS_HAT0Y => PadAxis::HatY,
            _ => return None,
        })
    }
}

#[test]
fn the_kernels_codes_become_the_same_controls_on_every_make() {
    let (key, absolute) = (|code| InputEvent::new(1, code, 1), |code, value| InputEvent::new(3, code, value));
    let wired = Layout { ranges: [(2, [0, 255]), (3, [-100, 100]), (0x11, [-1, 1])].into(), vendor: 0x045e };
    let wireless = Layout { ranges: [(2, [0, 200]), (9, [0, 1023])].into(), vendor: 0x054c };
    for (layout, event, expected) in [
        (&wired, key(0x130), Some(PadEvent::Button(PadButton::South, true))),
        (&wired, key(0x133), Some(PadEvent::Button(PadButton::West, true))),
        (&wireless, key(0x133), Some(PadEvent::Button(PadButton::North, true))),
        (&wired, absolute(2, 255), Some(PadEvent::Axis(PadAxis::LeftTrigger, 1.0))),
        (&wired, absolute(3, -50), Some(PadEvent::Axis(PadAxis::RightX, -0.5))),
        (&wired, absolute(0x11, -1), Some(PadEvent::Axis(PadAxis::HatY, -1.0))),
        (&wireless, absolute(2, 100), Some(PadEvent::Axis(PadAxis::RightX, 0.0))),
        (&wireless, absolute(9, 0), Some(PadEvent::Axis(PadAxis::RightTrigger, 0.0))),
        (&wireless, key(0x139), None),
    ] {
        assert_eq!(layout.translate(event), expected, "{event:?}");
    }
}
