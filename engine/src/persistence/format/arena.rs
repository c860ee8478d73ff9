//! The stored state of arena movement. The JSON of the arena's report is a separate format.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::arena::{Legs, State};

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct StoredArena {
    position: Vec3,
    velocity: Vec3,
    flags: u32,
    ground: u32,
    ground_normal: Vec3,
    has_ground_plane: bool,
    is_walking: bool,
    water_level: u8,
    stamina: i32,
    legs: StoredLegs,
    leg_timer: u32,
    mode_timer: u32,
    first_item: u32,
}

impl Default for StoredArena {
    fn default() -> Self {
        State::default().into()
    }
}

convert_fields!(
    State,
    StoredArena {
        position,
        velocity,
        flags,
        ground,
        ground_normal,
        has_ground_plane,
        is_walking,
        water_level,
        stamina,
        legs,
        leg_timer,
        mode_timer,
        first_item,
    }
);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredLegs {
    Idle,
    Run,
    Jump,
    Land,
    Swim,
}

impl From<Legs> for StoredLegs {
    fn from(value: Legs) -> Self {
        match value {
            Legs::Idle => Self::Idle,
            Legs::Run => Self::Run,
            Legs::Jump => Self::Jump,
            Legs::Land => Self::Land,
            Legs::Swim => Self::Swim,
        }
    }
}

impl From<StoredLegs> for Legs {
    fn from(value: StoredLegs) -> Self {
        match value {
            StoredLegs::Idle => Self::Idle,
            StoredLegs::Run => Self::Run,
            StoredLegs::Jump => Self::Jump,
            StoredLegs::Land => Self::Land,
            StoredLegs::Swim => Self::Swim,
        }
    }
}
