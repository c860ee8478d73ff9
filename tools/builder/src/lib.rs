//! Builds version-76 maps and packages of assets from descriptions in Rust, for the built-in game and for tests.
//! [`import`] builds a map from the editor's text format.
//!
//! The world is left-handed, with X forward, Y right and Z up.
//!
//! ```
//! use glam::Vec3;
//! use wandwork_builder::{Brush, Map};
//! use wandwork_package::{Install, Package};
//!
//! let mut map = Map::new("Yard");
//! map.subtract(Brush::cuboid([-512., -512., 0.], [512., 512., 256.]));
//! map.add(Brush::ramp([128., -64., 0.], [384., 64., 128.], Vec3::X));
//! map.place("PlayerStart", [0., 0., 44.]);
//! map.place("Light", [0., 0., 200.]).set("LightBrightness", 200).set("LightEffect", "LE_TorchWaver");
//! map.place("Trigger", [-200., 0., 40.]).set("Event", "Gate");
//! map.place("Mover", [-400., 0., 0.])
//!     .add(Brush::cuboid([-8., -64., 0.], [8., 64., 128.]))
//!     .set("Tag", "Gate")
//!     .set("KeyPos[1]", [0., 0., 120.]);
//!
//! let install = Install::from_files(wandwork_demo::base());
//! let package = install.add(Package::parse("Yard.unr", map.build(&install)?)?);
//! assert_eq!(package.exports_named("PlayerStart0").len(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod actors;
mod assets;
mod box_index;
mod brush;
mod error;
mod geometry;
mod level;
mod light;
mod map;
mod paint;
mod paths;
mod polygon;
mod progress;
mod t3d;

pub use actors::{Actor, Value};
pub use assets::{Assets, BadPicture, Bone, Face, Picture, Rig, Sequence, Shape, Track};
pub use brush::Brush;
pub use error::Error;
pub use map::Map;
pub use paint::Paint;
pub use progress::Progress;
pub use t3d::{Imported, import};
