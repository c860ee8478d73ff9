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

mod actors;
mod animation;
mod arena;
mod assets;
mod canvas;
mod collision;
mod commandlet;
mod doctor;
mod drawing;
mod effects;
mod engine;
mod error;
mod event_filter;
mod events;
mod game;
mod history;
mod ini;
mod input;
mod level;
mod mind;
mod motion;
mod natives;
mod physics;
mod player;
mod saving;
mod scheduler;
mod sound;
mod timing;
mod tools;
mod variables;

pub use arena::{ArenaCases, Movement};
pub use canvas::Cursor;
pub use commandlet::{Outcome, run_commandlet};
pub use doctor::{Findings, examine};
pub use error::Error;
pub use game::{Game, Options, PlayerReport, Report};
pub use history::{Glimpse, Moment, Occasion};
pub use input::{InputEvent, InputScript, InputScriptError, Key, Replay};
pub use level::Viewer;
pub use player::Request;
pub use saving::{Playthrough, SlotFile, Snapshot, Summary};
pub use scheduler::{Actor, Level, Scheduler, Systems, register_scheduler};
pub use tools::{
    Archetype, Call, CallKind, Difference, Inspection, Outline, Place, Profile, QueryCounts, Share, Span,
};
pub use wandwork_script::{Message, MessageKind};
