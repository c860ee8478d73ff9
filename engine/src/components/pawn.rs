//! The variables of `Pawn` that its systems read or write in every tick.

use glam::Vec3;
use wandwork_script::Obj;

use super::transform::Region;

/// How a pawn walks.
///
/// Holds `GroundSpeed`, `AccelRate`, `DesiredSpeed`, `MaxStepHeight`, `MaxMountHeight`, `bIsWalking`, `bCanFly` and
/// `bAvoidLedges`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Gait {
    pub(crate) ground_speed: f32,
    pub(crate) accel_rate: f32,
    /// The share of its top speed that a pawn other than the player keeps to.
    pub(crate) desired_speed: f32,
    pub(crate) max_step_height: f32,
    pub(crate) max_mount_height: f32,
    pub(crate) is_walking: bool,
    pub(crate) can_fly: bool,
    pub(crate) avoid_ledges: bool,
}

/// Where a pawn is going, and what it makes of a wall on the way.
///
/// Holds `Destination`, `MinHitWall` and `bFromWall`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Steering {
    pub(crate) destination: Vec3,
    pub(crate) min_hit_wall: f32,
    pub(crate) from_wall: bool,
}

/// Holds `FootRegion`, `HeadRegion`, and `EyeHeight`, which is how far the head is above the pawn's location.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct BodyRegions {
    pub(crate) foot: Region,
    pub(crate) head: Region,
    pub(crate) eye_height: f32,
}

/// Holds `MoveTimer` and `AvgPhysicsTime`, in seconds. A latent move reads both to decide when it is over.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct MoveTimer {
    pub(crate) left: f32,
    pub(crate) avg_physics_time: f32,
}

impl MoveTimer {
    /// Makes the pawn's latent move end at its next poll.
    pub(crate) fn abandon(&mut self) {
        self.left = -1.0;
    }
}

/// When a pawn's own events are due.
///
/// Holds `SightCounter`, `PainTime` and `SpeechTime`, in seconds, and `bAdvancedTactics`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PawnTimers {
    pub(crate) sight_counter: f32,
    pub(crate) pain_time: f32,
    pub(crate) speech_time: f32,
    /// Whether the pawn gets `UpdateTactics` in every tick.
    pub(crate) advanced_tactics: bool,
}

/// Holds `Weapon`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Weapon(pub(crate) Obj);
