//! The plain data that each actor has. Nothing here knows of a level or of script's events.
//!
//! A scheduler can [read](crate::Level::get) the public ones.
//!
//! Most fields are variables of script's `Actor` or `Pawn`. `level/bindings.rs` binds them, and there is no other copy of their
//! values.

mod animation;
mod bundles;
mod collision;
mod decal;
mod display;
mod light;
mod masks;
mod motion;
mod particles;
mod pawn;
mod relations;
mod rows;
mod sound;
mod storage;
mod ticking;
mod transform;

pub use self::animation::Animation;
pub(crate) use self::animation::{NotifyGap, PoseCache, PoseLayer, RootMotion, SequenceKey, SkelAnim};
pub(crate) use self::bundles::{Bundles, Component, Components, Prefab};
pub use self::collision::Collision;
pub(crate) use self::decal::Decal;
pub(crate) use self::display::Display;
pub(crate) use self::light::Light;
pub(crate) use self::masks::{Kind, Stages};
pub use self::motion::{Acceleration, DesiredRotation, Physics, RotationRate, Velocity};
pub(crate) use self::motion::{MaxSpeed, OldLocation};
pub(crate) use self::particles::{Particle, ParticleSystem};
pub(crate) use self::pawn::{BodyRegions, Gait, MoveTimer, PawnTimers, Steering, Weapon};
pub(crate) use self::relations::{Base, Dependants, Owner, PendingTouch, Touching};
pub(crate) use self::rows::{MoveRow, PawnRow, TurnRow};
pub(crate) use self::sound::AmbientSound;
pub(crate) use self::storage::Storage;
pub(crate) use self::ticking::{Dynamic, TickFlags};
pub use self::ticking::{LifeSpan, Timer};
pub(crate) use self::transform::Region;
pub use self::transform::{Location, Rotation};
