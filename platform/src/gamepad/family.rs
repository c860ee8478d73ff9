//! The makes of gamepad, and what each prints on its buttons.

use super::PadButton;

/// The USB vendor ids of Sony and Nintendo.
const SONY: u16 = 0x054c;
const NINTENDO: u16 = 0x057e;

/// Whose names a gamepad's buttons have. Most other makers copy the Xbox's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PadFamily {
    #[default]
    Xbox,
    PlayStation,
    Nintendo,
}

impl PadFamily {
    pub(super) fn of_vendor(vendor: u16) -> Self {
        match vendor {
            SONY => Self::PlayStation,
            NINTENDO => Self::Nintendo,
            _ => Self::Xbox,
        }
    }
}

impl PadButton {
    /// What is printed on this button, in plain words.
    pub(crate) fn label(self, family: PadFamily) -> &'static str {
        let [xbox, play_station, nintendo] = match self {
            Self::South => ["A", "Cross", "B"],
            Self::East => ["B", "Circle", "A"],
            Self::West => ["X", "Square", "Y"],
            Self::North => ["Y", "Triangle", "X"],
            Self::LeftBumper => ["LB", "L1", "L"],
            Self::RightBumper => ["RB", "R1", "R"],
            Self::LeftTrigger => ["LT", "L2", "ZL"],
            Self::RightTrigger => ["RT", "R2", "ZR"],
            Self::Select => ["View", "Share", "Minus"],
            Self::Start => ["Menu", "Options", "Plus"],
            Self::LeftThumb => ["Left stick click", "L3", "Left stick click"],
            Self::RightThumb => ["Right stick click", "R3", "Right stick click"],
            Self::Up => ["D-pad up"; 3],
            Self::Down => ["D-pad down"; 3],
            Self::Left => ["D-pad left"; 3],
            Self::Right => ["D-pad right"; 3],
            Self::StickUp => ["Left stick up"; 3],
            Self::StickDown => ["Left stick down"; 3],
            Self::StickLeft => ["Left stick left"; 3],
            Self::StickRight => ["Left stick right"; 3],
        };
        match family {
            PadFamily::Xbox => xbox,
            PadFamily::PlayStation => play_station,
            PadFamily::Nintendo => nintendo,
        }
    }
}
