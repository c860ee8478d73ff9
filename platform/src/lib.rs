//! The desktop: a window that paces a game, feeds it keys and mouse, and shows its frames.
//!
//! The wall clock is read here and nowhere below. A game sees only events and steps.
//!
//! ```no_run
//! use std::ops::ControlFlow;
//!
//! use wandwork_engine::InputEvent;
//! use wandwork_platform::{Desktop, Playable, Step};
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
//! Desktop::connect()?.play(&mut Darkness, "Darkness", Step::Fixed(1.0 / 60.0))?;
//! # Ok::<(), wandwork_platform::Error>(())
//! ```

mod capture;
mod clock;
mod input;
mod keys;
mod sound;
mod window;
#[cfg(all(test, target_os = "linux"))]
mod window_test;

use std::ops::ControlFlow;

pub use clock::Step;
pub use sound::SoundFile;
use wandwork_engine::InputEvent;
use wandwork_world::Frame;
pub use window::Desktop;

/// What a window can play.
pub trait Playable {
    /// Something that the player did before the next tick.
    fn input(&mut self, event: InputEvent);

    /// Advances the game. A break closes the window.
    fn tick(&mut self, seconds: f32) -> ControlFlow<()>;

    /// What the game looks like now.
    fn frame(&mut self) -> Frame;
}

/// Why a game cannot be shown.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no desktop to open a window on.
    #[error("there is no display: {0}")]
    NoDisplay(String),
    /// The desktop refused the window, or went away.
    #[error("the window failed: {0}")]
    Window(String),
    /// A file cannot be written. The text names it.
    #[error("{0}")]
    File(String),
    /// Drawing failed.
    #[error(transparent)]
    Render(#[from] wandwork_render::Error),
}
