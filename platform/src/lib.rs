//! The desktop: a window that paces a game, feeds it keys, mouse and gamepad, and shows and sounds its frames; and
//! the launcher, with the player's settings.
//!
//! The wall clock paces a game from here. The game itself sees only events and steps.
//!
//! ```no_run
//! use std::ops::ControlFlow;
//!
//! use wandwork_engine::InputEvent;
//! use wandwork_platform::{Desktop, Playable, TimeStep};
//! use wandwork_world::Frame;
//!
//! struct Darkness;
//!
//! impl Playable for Darkness {
//!     fn input(&mut self, _: InputEvent) {}
//!     fn tick(&mut self, _seconds: f32) -> ControlFlow<()> {
//!         ControlFlow::Continue(())
//!     }
//!     fn frame(&mut self) -> Frame {
//!         Frame::default()
//!     }
//! }
//!
//! Desktop::connect()?.play(&mut Darkness, "Darkness", TimeStep::Fixed(1.0 / 60.0))?;
//! # Ok::<(), wandwork_platform::Error>(())
//! ```

mod capture;
mod clock;
mod controls;
mod desktop;
mod dialogs;
mod error;
mod gamepad;
mod home;
mod launcher;
mod overlay;
mod painter;
mod placement;
mod playable;
mod playing;
mod settings;
mod sound;
mod theme;
mod ui;
mod window;
#[cfg(all(test, target_os = "linux"))]
mod window_test;

pub use capture::free_pointer;
pub use clock::TimeStep;
pub use controls::Controls;
pub use desktop::{Desktop, LaunchOptions};
pub use dialogs::show_error;
pub use error::{Cause, Error};
pub use gamepad::{PadAxis, PadButton, PadEvent};
pub use home::Home;
pub use launcher::{
    Comfort, GameDescription, GameLibrary, Health, MomentCard, MomentLine, StartPoint, StartedGame,
};
pub use playable::{HostCommand, Playable, Skipping};
pub use settings::{GameChoice, Settings};
pub use sound::SoundFile;
