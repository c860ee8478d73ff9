//! Questions about space. Nothing here moves an actor or runs script.

mod grid;
mod patches;
mod shape;
mod trace;

pub(crate) use grid::Grid;
pub(crate) use patches::Patches;
pub(crate) use shape::{Aabb, Shape};
pub(crate) use trace::{Hit, Hits, Layers, Sweep};
