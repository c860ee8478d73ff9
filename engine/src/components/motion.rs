//! How an actor moves and turns.

use glam::Vec3;
use wandwork_package::Rotator;

/// Holds `Physics`, the physics mode, numbered as script's `EPhysics`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Physics(pub(crate) u8);

impl Physics {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const WALKING: Self = Self(1);
    pub(crate) const FALLING: Self = Self(2);
    pub(crate) const SWIMMING: Self = Self(3);
    pub(crate) const FLYING: Self = Self(4);
    pub(crate) const ROTATING: Self = Self(5);
    pub(crate) const PROJECTILE: Self = Self(6);
    pub(crate) const ROLLING: Self = Self(7);
    pub(crate) const INTERPOLATING: Self = Self(8);
    pub(crate) const MOVING_BRUSH: Self = Self(9);
    pub(crate) const SPIDER: Self = Self(10);
    pub(crate) const TRAILER: Self = Self(11);
    /// The first number that names no mode.
    pub(crate) const FIRST_UNKNOWN: u8 = 12;
}

/// Holds `Velocity`, in units a second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Velocity(pub(crate) Vec3);

/// Holds `Acceleration`, in units a second squared.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Acceleration(pub(crate) Vec3);

/// Holds `DesiredRotation`, which physics turns the actor toward at its [`RotationRate`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct DesiredRotation(pub(crate) Rotator);

/// Holds `RotationRate`, `bRotateToDesired` and `bFixedRotationDir`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct RotationRate {
    /// The rate in rotation units a second, of which 65,536 make a turn.
    pub(crate) rate: Rotator,
    pub(crate) rotate_to_desired: bool,
    pub(crate) fixed_rotation_dir: bool,
}

/// Holds `OldLocation`, which is where the present physics step began, and `bJustTeleported`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct OldLocation {
    pub(crate) location: Vec3,
    pub(crate) just_teleported: bool,
}
