//! What the engine does for a pawn's script: steering, seeing, hearing and finding a path. Decisions are script's own.
//!
//! A function that stands for a native has that native's name in snake case. Lengths are in Unreal units, and times in
//! seconds. A constant's comment ends with its source, in the marks of `docs/movement.md`: *Retail*, *Port* or
//! *Inferred*. *Our choice* marks a number with no source at all.

mod hearing;
mod paths;
mod reach;
mod sight;
mod steering;

pub(crate) use self::hearing::make_noise;
pub(crate) use self::paths::{clear_paths, find_path, find_path_toward, find_random_dest};
pub(crate) use self::reach::{
    actor_reachable, adjust_jump, find_stair_rotation, pick_wall_adjust, point_reachable,
};
pub(crate) use self::sight::{
    can_see, count_sight_down, line_of_sight_to, pick_target, player_can_see_me, update_sight,
};
pub(crate) use self::steering::{
    move_to, move_toward, steer, strafe_facing, strafe_to, turn_to, turn_toward,
};
