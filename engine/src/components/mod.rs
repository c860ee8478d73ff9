//! The plain data that each actor has. Nothing here knows of a level or of script's events.
//!
//! Most fields are variables of script's `Actor`. `level/bindings.rs` binds them, and there is no other copy of their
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
mod relations;
mod sound;
mod ticking;
mod transform;

pub(crate) use self::animation::{Animation, PoseCache, PoseLayer, RootMotion};
pub(crate) use self::bundles::{Bundles, Component, Components, Prefab, Recent, describe};
pub(crate) use self::collision::Collision;
pub(crate) use self::decal::Decal;
pub(crate) use self::display::Display;
pub(crate) use self::light::Light;
pub(crate) use self::masks::{Kind, Stages};
pub(crate) use self::motion::{Acceleration, DesiredRotation, OldLocation, Physics, RotationRate, Velocity};
pub(crate) use self::particles::{Particle, ParticleSystem};
pub(crate) use self::relations::{Base, Dependants, Owner, Touching};
pub(crate) use self::sound::AmbientSound;
pub(crate) use self::ticking::{Dynamic, LifeSpan, TickFlags, Timer};
pub(crate) use self::transform::{Location, Region, Rotation};
