//! A player for the built-in game, for tests that need the whole game played.
//!
//! `wandwork_demo::PLAYTHROUGH` is its recording, for 60 ticks a second and the default options. Under any others,
//! let a [`Player`] play the [`CHAPTERS`] itself.

mod player;
mod route;

pub use self::player::Player;
pub use self::route::{CHAPTERS, Chapter};
