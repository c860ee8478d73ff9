//! What the outside world can do to a game.

/// The names of script's `EInputKey` without their `IK_`, by key code.
#[rustfmt::skip]
const NAMES: [&str; 256] = [
    "None", "LeftMouse", "RightMouse", "Cancel", "MiddleMouse", "Unknown05", "Unknown06", "Unknown07",
    "Backspace", "Tab", "Unknown0A", "Unknown0B", "Unknown0C", "Enter", "Unknown0E", "Unknown0F",
    "Shift", "Ctrl", "Alt", "Pause", "CapsLock", "Unknown15", "Unknown16", "Unknown17",
    "Unknown18", "Unknown19", "Unknown1A", "Escape", "Unknown1C", "Unknown1D", "Unknown1E", "Unknown1F",
    "Space", "PageUp", "PageDown", "End", "Home", "Left", "Up", "Right",
    "Down", "Select", "Print", "Execute", "PrintScrn", "Insert", "Delete", "Help",
    "0", "1", "2", "3", "4", "5", "6", "7",
    "8", "9", "Unknown3A", "Unknown3B", "Unknown3C", "Unknown3D", "Unknown3E", "Unknown3F",
    "Unknown40", "A", "B", "C", "D", "E", "F", "G",
    "H", "I", "J", "K", "L", "M", "N", "O",
    "P", "Q", "R", "S", "T", "U", "V", "W",
    "X", "Y", "Z", "Unknown5B", "Unknown5C", "Unknown5D", "Unknown5E", "Unknown5F",
    "NumPad0", "NumPad1", "NumPad2", "NumPad3", "NumPad4", "NumPad5", "NumPad6", "NumPad7",
    "NumPad8", "NumPad9", "GreyStar", "GreyPlus", "Separator", "GreyMinus", "NumPadPeriod", "GreySlash",
    "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8",
    "F9", "F10", "F11", "F12", "F13", "F14", "F15", "F16",
    "F17", "F18", "F19", "F20", "F21", "F22", "F23", "F24",
    "Unknown88", "Unknown89", "Unknown8A", "Unknown8B", "Unknown8C", "Unknown8D", "Unknown8E", "Unknown8F",
    "NumLock", "ScrollLock", "Unknown92", "Unknown93", "Unknown94", "Unknown95", "Unknown96", "Unknown97",
    "Unknown98", "Unknown99", "Unknown9A", "Unknown9B", "Unknown9C", "Unknown9D", "Unknown9E", "Unknown9F",
    "LShift", "RShift", "LControl", "RControl", "UnknownA4", "UnknownA5", "UnknownA6", "UnknownA7",
    "UnknownA8", "UnknownA9", "UnknownAA", "UnknownAB", "UnknownAC", "UnknownAD", "UnknownAE", "UnknownAF",
    "UnknownB0", "UnknownB1", "UnknownB2", "UnknownB3", "UnknownB4", "UnknownB5", "UnknownB6", "UnknownB7",
    "UnknownB8", "UnknownB9", "Semicolon", "Equals", "Comma", "Minus", "Period", "Slash",
    "Tilde", "UnknownC1", "UnknownC2", "UnknownC3", "UnknownC4", "UnknownC5", "UnknownC6", "UnknownC7",
    "Joy1", "Joy2", "Joy3", "Joy4", "Joy5", "Joy6", "Joy7", "Joy8",
    "Joy9", "Joy10", "Joy11", "Joy12", "Joy13", "Joy14", "Joy15", "Joy16",
    "UnknownD8", "UnknownD9", "UnknownDA", "LeftBracket", "Backslash", "RightBracket", "SingleQuote", "UnknownDF",
    "JoyX", "JoyY", "JoyZ", "JoyR", "MouseX", "MouseY", "MouseZ", "MouseW",
    "JoyU", "JoyV", "UnknownEA", "UnknownEB", "MouseWheelUp", "MouseWheelDown", "UnknownEE", "UnknownEF",
    "JoyPovUp", "JoyPovDown", "JoyPovLeft", "JoyPovRight", "UnknownF4", "UnknownF5", "Attn", "CrSel",
    "ExSel", "ErEof", "Play", "Zoom", "NoName", "PA1", "OEMClear", "UnknownFF",
];

/// One thing that a player did. These and the time step are all that enters a running game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum InputEvent {
    /// A key or button went down.
    Press(Key),
    /// A key or button went up.
    Release(Key),
    /// The mouse moved, in counts as devices report them.
    Mouse {
        /// The distance to the right.
        dx: f32,
        /// The distance downwards. The engine's `MouseY` axis runs the other way.
        dy: f32,
    },
    /// A character was typed. It follows its key's [`Press`](Self::Press).
    Typed(char),
    /// The system's pointer is here, in the screen's pixels from the top left.
    Pointer {
        /// The distance from the left.
        x: f32,
        /// The distance from the top.
        y: f32,
    },
    /// The system's pointer is taken away, as on a full screen. The game's menus then follow [`Mouse`](Self::Mouse),
    /// and draw a cursor of their own.
    NoPointer,
    /// The picture is now drawn at this size, in pixels. It starts as 640 by 480. Scripts lay out by its shape.
    Screen {
        /// The width.
        width: u32,
        /// The height.
        height: u32,
    },
    /// A line for the console.
    Command(String),
}

impl InputEvent {
    /// Whether this is a command that has `rewind` or `undo` among its words. That includes a command which binds a key
    /// to either.
    pub fn goes_back(&self) -> bool {
        let Self::Command(line) = self else { return false };
        let mut words = line.split(|character: char| !character.is_alphanumeric());
        words.any(|word| word.eq_ignore_ascii_case("rewind") || word.eq_ignore_ascii_case("undo"))
    }
}

/// A key, button or axis: a value of script's `EInputKey`, which follows Windows' virtual-key codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u8);

impl Key {
    /// Every code is a key, though many are only called `Unknown` and their number.
    pub const fn from_code(code: u8) -> Self {
        Self(code)
    }

    /// Every key, in order of code.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..=u8::MAX).map(Self)
    }

    /// The key that the ini files call `name`, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|key| key.name().eq_ignore_ascii_case(name))
    }

    /// The number that script sees.
    pub const fn code(self) -> u8 {
        self.0
    }

    /// What the ini files call it, such as `LeftMouse`.
    pub const fn name(self) -> &'static str {
        NAMES[self.0 as usize]
    }
}

#[test]
fn keys_have_the_codes_that_script_knows_them_by() {
    let known = "LeftMouse=1 RightMouse=2 MiddleMouse=4 Enter=13 Shift=16 Ctrl=17 Alt=18 Escape=27 Space=32 \
        Left=37 Up=38 Right=39 Down=40 0=48 9=57 a=65 z=90 numpad0=96 F1=112 F24=135 TILDE=192 Joy1=200 \
        Joy16=215 JoyX=224 MouseX=228 MouseW=231 JoyV=233 MouseWheelUp=236 JoyPovUp=240 JoyPovRight=243";
    for (name, code) in known.split(' ').map(|pair| pair.split_once('=').unwrap()) {
        assert_eq!(Key::from_name(name).map(Key::code), code.parse().ok(), "{name}");
    }
    assert_eq!(Key::from_name("IK_Up"), None);
}

#[test]
fn every_key_has_a_name_of_its_own() {
    for key in Key::all() {
        assert_eq!(Key::from_name(key.name()), Some(key));
    }
}
