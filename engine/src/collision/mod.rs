//! Questions about space. Nothing here moves an actor or runs script.

mod grid;
mod shape;
mod trace;

pub(crate) use grid::Grid;
pub(crate) use shape::{Aabb, Shape};
pub(crate) use trace::{Hit, Layers, Sweep};
