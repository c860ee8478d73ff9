//! What the engine does for a pawn's script: steering, seeing, hearing and finding the way.

mod hearing;
mod paths;
mod reach;
mod sight;
mod steering;

pub(crate) use self::hearing::make_noise;
pub(crate) use self::paths::{clear_paths, find_route, patrol_step, random_destination};
pub(crate) use self::reach::{avoid_wall, can_reach_actor, can_reach_point, jump_velocity, stair_pitch};
pub(crate) use self::sight::{can_see, has_line_of_sight, is_watched, look_around, pick_target};
pub(crate) use self::steering::{
    move_to, move_toward, steer, strafe_facing, strafe_to, turn_to, turn_toward,
};
