//! Where things are. Every place is on a floor; an actor's middle stands [`STANDING`] above it.
//!
//! From west to east, along +X, lie the terrace, the hall, the stair and the classroom. North is -Y.

use glam::{Vec3, vec3};

/// A pawn's half height, and the gap that it keeps from the floor.
pub(super) const STANDING: Vec3 = vec3(0.0, 0.0, 44.0);

/// The hall's floor is centred on the origin.
pub(super) const HALL_HALF_LENGTH: f32 = 768.0;
pub(super) const START: Vec3 = vec3(-680.0, 0.0, 0.0);
/// The caretaker's route round the hall, by its side aisles.
pub(super) const PATROL: [Vec3; 4] =
    [vec3(-640.0, -368.0, 0.0), vec3(640.0, -368.0, 0.0), vec3(640.0, 368.0, 0.0), vec3(-640.0, 368.0, 0.0)];

pub(super) const UPPER_FLOOR: f32 = 192.0;
pub(super) const STAIR_FOOT: Vec3 = vec3(992.0, 0.0, 0.0);
pub(super) const STAIR_HEAD: Vec3 = vec3(1312.0, 0.0, UPPER_FLOOR);
/// The middle of the lift, when it is down.
pub(super) const LIFT: Vec3 = vec3(1262.0, 204.0, 0.0);

/// The middle of the classroom's doorway.
pub(super) const DOOR: Vec3 = vec3(1520.0, 0.0, UPPER_FLOOR);
/// Along the classroom's aisle, from just clear of the open door to the foot of the dais.
pub(super) const AISLE: [Vec3; 3] =
    [vec3(1680.0, 0.0, UPPER_FLOOR), vec3(1860.0, 0.0, UPPER_FLOOR), vec3(2030.0, 0.0, UPPER_FLOOR)];
/// The middle of the dais's front edge, at the top of its steps.
pub(super) const DAIS: Vec3 = vec3(2112.0, 0.0, UPPER_FLOOR + 24.0);
/// Under the middle of the tutor's desk, whose top is 36 higher.
pub(super) const DESK: Vec3 = vec3(2208.0, 0.0, DAIS.z);
/// Where a pupil stands before the desk, and the tutor behind it.
pub(super) const BEFORE_DESK: Vec3 = vec3(2150.0, 0.0, DAIS.z);
pub(super) const BEHIND_DESK: Vec3 = vec3(2264.0, 0.0, DAIS.z);
/// The middle of the slate's face.
pub(super) const SLATE: Vec3 = vec3(2302.0, 0.0, UPPER_FLOOR + 126.0);
/// The door in the classroom's south wall. The practice rooms lie beyond it, along +Y.
pub(super) const SIDE_DOOR: Vec3 = vec3(2208.0, 272.0, UPPER_FLOOR);
