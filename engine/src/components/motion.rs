//! How an actor moves and turns.

use glam::Vec3;
use wandwork_package::Rotator;

/// Holds `Physics`, the physics mode, numbered as script's `EPhysics`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Physics(pub u8);

impl Physics {
    /// `PHYS_None`
    pub const NONE: Self = Self(0);
    /// `PHYS_Walking`
    pub const WALKING: Self = Self(1);
    /// `PHYS_Falling`
    pub const FALLING: Self = Self(2);
    /// `PHYS_Swimming`
    pub const SWIMMING: Self = Self(3);
    /// `PHYS_Flying`
    pub const FLYING: Self = Self(4);
    /// `PHYS_Rotating`
    pub const ROTATING: Self = Self(5);
    /// `PHYS_Projectile`
    pub const PROJECTILE: Self = Self(6);
    /// `PHYS_Rolling`
    pub const ROLLING: Self = Self(7);
    /// `PHYS_Interpolating`
    pub const INTERPOLATING: Self = Self(8);
    /// `PHYS_MovingBrush`
    pub const MOVING_BRUSH: Self = Self(9);
    /// `PHYS_Spider`
    pub const SPIDER: Self = Self(10);
    /// `PHYS_Trailer`
    pub const TRAILER: Self = Self(11);
    /// The first number that names no mode.
    pub(crate) const FIRST_UNKNOWN: u8 = 12;
}

/// Holds `Velocity`, in units a second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocity(pub Vec3);

/// Holds `Acceleration`, in units a second squared.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Acceleration(pub Vec3);

/// Holds `DesiredRotation`, which physics turns the actor toward at its [`RotationRate`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DesiredRotation(pub Rotator);

/// Holds `RotationRate`, `bRotateToDesired` and `bFixedRotationDir`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RotationRate {
    /// The rate in rotation units a second, of which 65,536 make a turn.
    pub rate: Rotator,
    /// Whether the turn stops at `DesiredRotation`.
    pub rotate_to_desired: bool,
    /// Whether the turn goes the way of the rate's sign, and not the short way round.
    pub fixed_rotation_dir: bool,
}

impl RotationRate {
    /// Whether an actor that is not a pawn turns at all.
    #[inline]
    pub(crate) fn turns(&self) -> bool {
        self.rotate_to_desired | self.fixed_rotation_dir
    }
}

/// Holds `OldLocation`, which is where the present physics step began, and `bJustTeleported`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct OldLocation {
    pub(crate) location: Vec3,
    pub(crate) just_teleported: bool,
}

/// Holds a `Projectile`'s `MaxSpeed`, in units a second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct MaxSpeed(pub(crate) f32);
