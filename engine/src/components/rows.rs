//! The queries by which physics borrows many components of an actor at once.

use hecs::Query;

use super::collision::Collision;
use super::motion::{Acceleration, DesiredRotation, OldLocation, Physics, RotationRate, Velocity};
use super::pawn::{BodyRegions, Gait, MoveTimer, Steering};
use super::relations::{Base, Touching};
use super::ticking::Dynamic;
use super::transform::{Location, Region, Rotation};

/// What it takes to turn an actor on the spot.
#[derive(Query)]
pub(crate) struct TurnRow<'a> {
    pub(crate) dynamic: &'a mut Dynamic,
    pub(crate) physics: &'a Physics,
    pub(crate) rotation: &'a mut Rotation,
    pub(crate) desired: &'a DesiredRotation,
    pub(crate) rate: &'a mut RotationRate,
}

/// What it takes, besides, to move an actor.
#[derive(Query)]
pub(crate) struct MoveRow<'a> {
    pub(crate) location: &'a mut Location,
    pub(crate) old_location: &'a mut OldLocation,
    pub(crate) region: &'a mut Region,
    pub(crate) velocity: &'a mut Velocity,
    pub(crate) acceleration: &'a mut Acceleration,
}

/// What it takes to walk a pawn.
#[derive(Query)]
pub(crate) struct PawnRow<'a> {
    pub(crate) turn: TurnRow<'a>,
    pub(crate) motion: MoveRow<'a>,
    pub(crate) collision: &'a Collision,
    pub(crate) gait: &'a Gait,
    pub(crate) base: &'a Base,
    /// `Storage` hands this column out beside the row, so the row must never write it.
    pub(crate) touching: &'a Touching,
    pub(crate) steering: &'a mut Steering,
    pub(crate) regions: &'a mut BodyRegions,
    pub(crate) move_timer: &'a mut MoveTimer,
}
