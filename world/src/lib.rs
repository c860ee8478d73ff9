//! What levels are made of: their stored assets, the BSP's collision queries, and the precomputed
//! scene that a renderer draws. It knows no script, actor or GPU.
//!
//! The world is left-handed, with X forward, Y right and Z up.
//!
//! ```
//! use glam::Vec3;
//! use wandwork_world::{Bsp, NodeMask, Solid, stored::Model};
//!
//! let floor = Bsp::new(Model::from_solids(&[Solid::half_space(Vec3::Z, 0.0)]))?;
//! let extent = Vec3::new(15.0, 15.0, 42.0);
//! let hit = floor.trace(Vec3::Z * 100.0, Vec3::ZERO, extent, NodeMask::MOVEMENT).unwrap();
//! // The box falls 58 units, less the half unit by which a trace backs off.
//! assert_eq!((hit.time, hit.normal), (0.575, Vec3::Z));
//! # Ok::<(), wandwork_world::BadModel>(())
//! ```

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod collision;
mod frame;
mod geometry;
mod library;
pub mod mesh;
mod scale;
pub mod scene;
mod solids;
pub mod sound;
pub mod stored;

pub use collision::{
    BadHull, BadModel, Bsp, Coverage, Hit, HitSurface, HullEntry, HullPlane, NodeMask, Patch, PlacedBsp,
    Placement, Region, RegionCache, TraceStep,
};
pub use frame::{
    Camera, Canvas, CanvasFit, CanvasItem, CanvasMesh, CapturedFrame, ChangedZone, Corona, Decal, Emitter,
    EmitterSource, Flash, Frame, MeshInstance, MeshLook, NO_PARTICLES, Particle, ParticleShape, Rect, Sky,
    Sprite, Style, TELEPORT_DISTANCE, Tile, View, Warp,
};
pub use geometry::{Bounds, Plane};
pub use library::Library;
pub use scale::Scale;
pub use solids::Solid;
