//! The running game: actors, the systems that advance them, and `Engine`'s natives.
//!
//! [`InputEvent`]s go in, [`Game::tick`] advances the level, and a frame to draw comes out. There is no
//! window or GPU here, and only the profiler reads a clock. So a run depends only on the game's data and settings,
//! the seed, the steps and the input.
//!
//! ```
//! use wandwork_engine::{Game, InputEvent, Key, Options};
//! use wandwork_package::Install;
//!
//! let mut options = Options::default();
//! options.map = Some("Castle".to_owned());
//! let mut game = Game::start(Install::from_files(wandwork_demo::files()), &options)?;
//! let start = game.report().player.unwrap().location;
//! game.input(InputEvent::Press(Key::from_name("Up").unwrap()));
//! for _ in 0..60 {
//!     game.tick(1.0 / 60.0);
//! }
//! assert!(game.report().player.unwrap().location.distance(start) > 100.0);
//! # Ok::<(), wandwork_engine::Error>(())
//! ```

mod actions;
mod arena;
mod canvas;
mod commandlet;
mod components;
mod console;
pub mod debug;
mod doctor;
mod engine;
mod error;
mod extract;
mod game;
mod hasher;
mod history;
mod host;
mod ini;
mod input;
mod level;
mod math;
mod natives;
mod options;
mod persistence;
mod profiler;
mod replay;
mod scenery;
mod scheduler;
mod state;
mod systems;
mod viewer;

pub use arena::{ArenaCases, Movement};
pub use canvas::Cursor;
pub use commandlet::{Outcome, run_commandlet};
pub use doctor::{Findings, examine};
pub use error::{Error, ReplayError};
pub use game::{Game, Glimpse, Moment, Occasion, PlayerReport, Report};
pub use input::{InputEvent, InputScript, InputScriptError, Key};
pub use options::Options;
pub use persistence::{SlotFile, Snapshot, Summary};
pub use replay::Replay;
pub use scheduler::{Actor, Level, Scheduler, register_scheduler};
pub use state::{Playthrough, Request};
pub use systems::Systems;
pub use viewer::Viewer;
pub use wandwork_script::{Message, MessageKind};
