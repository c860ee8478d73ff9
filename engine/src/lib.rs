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
//!
//! # A map of the source
//!
//! The modules are layers. Each may name only those above it in this table, and `tests/engine/layers.rs` checks that.
//!
//! | Module | What it holds |
//! |---|---|
//! | `error`, `hasher`, `ini`, `math` | Small tools that know nothing of a level |
//! | `arena` | The model of arena movement, which knows no actor |
//! | `options`, `input` | How a game is started, and all that enters it afterwards |
//! | [`components`] | The plain data of an actor |
//! | `level` | `LevelState`: the actors, the VM, the map and collision. Nothing here runs script |
//! | `state` | State that is no actor's: the player, the canvas, sound, travel, the session and the render cache |
//! | `engine` | `Engine`, which owns all the state and raises events. Only `&mut Engine` may run script |
//! | `profiler` | The timing of systems and actors |
//! | `actions` | What natives and systems do to an actor: spawn, destroy, move, touch and attach |
//! | `canvas` | The screen's layout, fonts and text |
//! | `systems` | The functions that advance actors, and those that run once a tick |
//! | `scheduler` | The order in which actors and their systems run |
//! | `extract` | A frame to draw and a soundscape to hear. It only reads the simulation |
//! | `scenery` | The lightmaps and meshes of the map, built when a level starts |
//! | [`debug`] | Watching, inspecting, staging, the debugger and profiles |
//! | `persistence` | Loading a level, travel, saves and the user's files |
//! | `console` | Console commands, their help and completion, and key bindings |
//! | `natives`, `host` | The natives of the package `Engine`, and the seam with the VM |
//! | `history` | The last five minutes, for rewinding |
//! | `game` | [`Game`], the public face of all the above |
//! | `replay`, `viewer`, `doctor`, `commandlet` | The other ways to use an install |

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod actions;
mod arena;
mod canvas;
mod commandlet;
pub mod components;
mod console;
pub mod debug;
mod doctor;
mod engine;
mod error;
mod extract;
mod game;
mod game_settings;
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
pub use console::Completion;
pub use doctor::{Findings, examine};
pub use error::{Error, ReplayError};
pub use game::{AbsentClasses, Game, Glimpse, Moment, Occasion, PlayerReport, Report};
pub use game_settings::{GameSetting, GameSettings};
pub use input::{InputEvent, InputScript, InputScriptError, Key};
pub use options::{AttachedDebugger, Options};
pub use persistence::{SlotFile, Snapshot, Summary};
pub use replay::Replay;
pub use scheduler::{Actor, Level, Parameters, Readable, Scheduler, register_scheduler};
pub use state::{Playthrough, Request};
pub use systems::Systems;
pub use viewer::{Viewer, Viewpoint};
pub use wandwork_script::{Message, MessageKind};
