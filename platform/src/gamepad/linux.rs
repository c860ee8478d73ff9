//! Gamepads on Linux, from the kernel's event devices. It needs no system library.

use std::collections::{HashMap, HashSet};
use std::os::unix::fs::MetadataExt;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::time::Duration;

use evdev::{AbsoluteAxisCode as Abs, Device, EventSummary, InputEvent, KeyCode};

use super::{PadAxis, PadButton, PadEvent, PadFamily, Report};

const SEARCH_INTERVAL: Duration = Duration::from_secs(1);
/// The buttons of a plain HID joystick, which the kernel numbers from `BTN_TRIGGER`. No standard says where they lie.
/// This is the order of Logitech's pads in DirectInput mode.
const NUMBERED_BUTTONS: [PadButton; 12] = {
    use PadButton::*;
    [
        West,
        South,
        East,
        North,
        LeftBumper,
        RightBumper,
        LeftTrigger,
        RightTrigger,
        Select,
        Start,
        LeftThumb,
        RightThumb,
    ]
};
/// The vendor and product of the gamepad that Steam Input makes up.
const STEAM_VIRTUAL_PAD: [u16; 2] = [0x28de, 0x11ff];

pub(super) struct Devices {
    reports: Receiver<Report>,
    /// The search thread ends when this is dropped.
    _alive: Arc<()>,
}

impl Devices {
    pub(super) fn open() -> Self {
        let (sender, reports) = mpsc::channel();
        let alive = Arc::new(());
        let watched = Arc::downgrade(&alive);
        _ = std::thread::Builder::new().name("gamepads".into()).spawn(move || search(&sender, &watched));
        Self { reports, _alive: alive }
    }

    pub(super) fn poll(&mut self) -> Vec<Report> {
        self.reports.try_iter().collect()
    }
}

/// Looks for new gamepads until `alive` is dropped, and starts a thread to read each. Opening a device is slow, so each
/// is opened once. A device that we lack permission for is tried again.
fn search(sender: &Sender<Report>, alive: &Weak<()>) {
    let ignored = Ignored::read(|name| std::env::var(name).ok());
    let (mut opened, mut pads) = (HashSet::new(), 0);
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
                let id = device.input_id();
                if !ignored.contains([id.vendor(), id.product()])
                    && let Some(layout) = Layout::of(&device)
                {
                    pads += 1;
                    let sender = sender.clone();
                    _ = std::thread::Builder::new()
                        .name("gamepad".into())
                        .spawn(move || read(device, pads, &layout, &sender));
                }
            }
        }
        std::thread::sleep(SEARCH_INTERVAL);
    }
}

fn read(mut device: Device, pad: usize, layout: &Layout, sender: &Sender<Report>) {
    let send = |event| sender.send(Report { pad, family: layout.family, event });
    _ = send(None);
    while let Ok(events) = device.fetch_events() {
        if events.filter_map(|event| layout.translate(event)).any(|event| send(Some(event)).is_err()) {
            return;
        }
    }
    _ = send(Some(PadEvent::Disconnected));
}

/// The devices that SDL's variables tell a game to leave alone, by vendor and product. Steam Input names the real
/// gamepads there, since it passes their input on through one of its own.
struct Ignored {
    these: Vec<[u16; 2]>,
    all_but: Vec<[u16; 2]>,
}

impl Ignored {
    /// Reads lists such as `0x054c/0x09cc,0x045e/0x028e`. `@PATH` stands for the list in that file.
    fn read(variable: impl Fn(&str) -> Option<String>) -> Self {
        let list = |name| {
            let mut text = variable(name).unwrap_or_default();
            if let Some(path) = text.strip_prefix('@') {
                text = std::fs::read_to_string(path).unwrap_or_default();
            }
            let words = text.split(|letter: char| !letter.is_ascii_alphanumeric());
            let ids: Vec<u16> =
                words.filter_map(|word| u16::from_str_radix(word.strip_prefix("0x")?, 16).ok()).collect();
            ids.as_chunks().0.to_vec()
        };
        Self {
            these: list("SDL_GAMECONTROLLER_IGNORE_DEVICES"),
            all_but: list("SDL_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT"),
        }
    }

    fn contains(&self, id: [u16; 2]) -> bool {
        let is_listed =
            if self.all_but.is_empty() { self.these.contains(&id) } else { !self.all_but.contains(&id) };
        is_listed && id != STEAM_VIRTUAL_PAD
    }
}

/// How one device's codes map to buttons and axes.
struct Layout {
    /// The minimum and maximum of each axis that the device has, by the kernel's code.
    ranges: HashMap<u16, [i32; 2]>,
    family: PadFamily,
    /// Whether it is a plain HID joystick, whose buttons have only numbers.
    is_plain: bool,
}

impl Layout {
    /// Returns `None` for a device that is no gamepad.
    fn of(device: &Device) -> Option<Self> {
        let keys = device.supported_keys()?;
        let axes = device.get_absinfo().into_iter().flatten();
        let ranges = axes.map(|(axis, info)| (axis.0, [info.minimum(), info.maximum()])).collect();
        Self::new(|key| keys.contains(key), ranges, device.input_id().vendor())
    }

    fn new(has_key: impl Fn(KeyCode) -> bool, ranges: HashMap<u16, [i32; 2]>, vendor: u16) -> Option<Self> {
        let is_plain = !has_key(KeyCode::BTN_SOUTH);
        let layout = Self { ranges, family: PadFamily::of_vendor(vendor), is_plain };
        // Flight sticks and wheels are plain joysticks too. Their levers rest at one end, and would walk or turn for ever.
        let has_lever =
            [Abs::ABS_THROTTLE, Abs::ABS_RUDDER, Abs::ABS_WHEEL].iter().any(|&code| layout.has_code(code));
        let has_pads_parts =
            has_key(KeyCode::BTN_TRIGGER) && has_key(KeyCode::BTN_BASE4) && layout.has(PadAxis::LeftY);
        (!is_plain || has_pads_parts && !has_lever).then_some(layout)
    }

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
        if self.is_plain {
            return NUMBERED_BUTTONS.get(usize::from(code.0.checked_sub(KeyCode::BTN_TRIGGER.0)?)).copied();
        }
        // Sony's and Nintendo's drivers name the face buttons by position. Other drivers follow the Xbox's letters.
        let is_positional = self.family != PadFamily::Xbox;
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

    fn has_code(&self, code: Abs) -> bool {
        self.ranges.contains_key(&code.0)
    }

    /// Over Bluetooth, many pads have the right stick where the triggers usually are. A plain joystick's triggers are
    /// buttons, and it may report axes that it does not have.
    fn axis(&self, code: Abs) -> Option<PadAxis> {
        let has_standard_layout = self.has_code(Abs::ABS_RX) && !self.is_plain;
        Some(match code {
            Abs::ABS_X => PadAxis::LeftX,
            Abs::ABS_Y => PadAxis::LeftY,
            Abs::ABS_Z if self.is_plain && self.has_code(Abs::ABS_RX) => return None,
            Abs::ABS_RZ if self.is_plain && self.has_code(Abs::ABS_RY) => return None,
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
    let gamepad = |key| key == KeyCode::BTN_SOUTH;
    let wired =
        Layout::new(gamepad, [(2, [0, 255]), (3, [-100, 100]), (0x11, [-1, 1])].into(), 0x045e).unwrap();
    let wireless = Layout::new(gamepad, [(2, [0, 200]), (9, [0, 1023])].into(), 0x054c).unwrap();
    let joystick = |axes: &[u16]| {
        Layout::new(
            |key| (0x120..0x12c).contains(&key.0),
            axes.iter().map(|&code| (code, [0, 200])).collect(),
            0x046d,
        )
    };
    let (plain, cheap) = (joystick(&[0, 1, 2, 5]).unwrap(), joystick(&[0, 1, 2, 3, 5]).unwrap());
    assert!(joystick(&[0, 1, 5, 6]).is_none(), "a flight stick has a throttle");
    assert!(
        Layout::new(|key| key == KeyCode::BTN_TOUCH, plain.ranges.clone(), 0).is_none(),
        "a touch screen"
    );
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
        (&plain, key(0x121), Some(PadEvent::Button(PadButton::South, true))),
        (&plain, key(0x127), Some(PadEvent::Button(PadButton::RightTrigger, true))),
        (&plain, key(0x12c), None),
        (&plain, absolute(2, 200), Some(PadEvent::Axis(PadAxis::RightX, 1.0))),
        (&cheap, absolute(2, 100), None),
        (&cheap, absolute(5, 100), Some(PadEvent::Axis(PadAxis::RightY, 0.0))),
    ] {
        assert_eq!(layout.translate(event), expected, "{event:?}");
    }
}

#[test]
fn the_gamepads_that_steam_passes_on_are_left_alone() {
    let pads = [[0x054c, 0x09cc], [0x045e, 0x028e], STEAM_VIRTUAL_PAD];
    let ignored = |ending: &str, list: &str| {
        let ignored = Ignored::read(|name| name.ends_with(ending).then(|| list.to_owned()));
        pads.map(|pad| ignored.contains(pad))
    };
    assert_eq!(ignored("DEVICES", "0x1234/0x0001,0x054C/0x09cc,"), [true, false, false]);
    assert_eq!(ignored("EXCEPT", "0x054c/0x09cc"), [false, true, false]);
    assert_eq!(ignored("DEVICES", "0x054c, nonsense"), [false; 3]);
}
