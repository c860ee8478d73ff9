//! The engine on real maps, run by their game's own scripts.

mod corpus;
#[cfg(target_os = "linux")]
mod endurance;
mod house;
mod natives;
mod poses;
mod resuming;
mod rewinding;
mod sound;
mod support;
mod tools;
