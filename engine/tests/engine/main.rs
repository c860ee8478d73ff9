//! The engine's integration tests, on small games built here, on the built-in game and on real maps.

mod castle;
mod corpus;
#[cfg(target_os = "linux")]
mod endurance;
mod game_settings;
mod house;
mod layers;
mod natives;
mod poses;
mod resuming;
mod rewinding;
mod schedulers;
mod sound;
mod support;
mod viewpoints;
