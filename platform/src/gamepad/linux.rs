//! Gamepads on Linux, from the kernel's event devices. It needs no system library.

use std::collections::{HashMap, HashSet};
use std::os::unix::fs::MetadataExt;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::time::Duration;

use evdev::{AbsoluteAxisCode as Abs, Device, EventSummary, InputEvent, KeyCode};

use super::{PadAxis, PadButton, PadEvent};

const SEARCH_INTERVAL: Duration = Duration::from_secs(1);
/// The USB vendor ids of Sony and Nintendo, whose drivers name the face buttons by position. Other drivers follow the
/// Xbox's letters.
const POSITIONAL_VENDORS: [u16; 2] = [0x054c, 0x057e];

pub(crate) struct Gamepads {
    events: Receiver<PadEvent>,
    /// The search thread ends when this is dropped.
    _alive: Arc<()>,
}

impl Gamepads {
    pub(crate) fn open() -> Self {
        let (sender, events) = mpsc::channel();
        let alive = Arc::new(());
        let watched = Arc::downgrade(&alive);
        _ = std::thread::Builder::new().name("gamepads".into()).spawn(move || search(&sender, &watched));
        Self { events, _alive: alive }
    }

    pub(crate) fn poll(&mut self) -> Vec<PadEvent> {
        self.events.try_iter().collect()
    }
}

/// Looks for new gamepads until `alive` is dropped, and starts a thread to read each. Opening a device is slow, so each
/// is opened once. A device that we lack permission for is tried again.
fn search(sender: &Sender<PadEvent>, alive: &Weak<()>) {
    let mut opened = HashSet::new();
    while alive.strong_count() > 0 {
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
        std::thread::sleep(SEARCH_INTERVAL);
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
    _ = sender.send(PadEvent::Disconnected);
}

/// How one device's codes map to buttons and axes.
struct Layout {
    /// The minimum and maximum of each axis that the device has, by the kernel's code.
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
                let [min, max] = self.ranges.get(&code.0)?.map(|end| end as f32);
                let axis = self.axis(code)?;
                let fraction = (value as f32 - min) / (max - min).max(1.0);
                let is_trigger = matches!(axis, PadAxis::LeftTrigger | PadAxis::RightTrigger);
                Some(PadEvent::Axis(axis, if is_trigger { fraction } else { 2.0 * fraction - 1.0 }))
            }
            _ => None,
        }
    }

    fn button(&self, code: KeyCode) -> Option<PadButton> {
        let is_positional = POSITIONAL_VENDORS.contains(&self.vendor);
        Some(match code {
            KeyCode::BTN_SOUTH => PadButton::South,
            KeyCode::BTN_EAST => PadButton::East,
            KeyCode::BTN_NORTH | KeyCode::BTN_WEST if (code == KeyCode::BTN_NORTH) == is_positional => {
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
        let has_standard_layout = self.ranges.contains_key(&Abs::ABS_RX.0);
        Some(match code {
            Abs::ABS_X => PadAxis::LeftX,
            Abs::ABS_Y => PadAxis::LeftY,
            Abs::ABS_Z if has_standard_layout => PadAxis::LeftTrigger,
            Abs::ABS_RZ if has_standard_layout => PadAxis::RightTrigger,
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
