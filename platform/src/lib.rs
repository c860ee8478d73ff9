//! The desktop: a window that paces a game, feeds it keys, mouse and gamepad, and shows and sounds its frames; and
//! the launcher, with the player's settings.
//!
//! The wall clock paces a game from here. The game itself sees only events and steps.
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
mod controls;
mod desktop;
mod gamepad;
mod home;
mod launcher;
mod overlay;
mod playing;
mod settings;
mod sound;
mod ui;
mod window;
#[cfg(all(test, target_os = "linux"))]
mod window_test;

use std::ops::ControlFlow;

pub use clock::Step;
pub use controls::Controls;
pub use desktop::{Desktop, Opening};
pub use gamepad::{PadAxis, PadButton, PadEvent};
pub use home::Home;
pub use launcher::{Beginning, Description, Library, LineOfMoments, MomentCard, Started};
pub use settings::{GameChoice, Settings};
pub use sound::SoundFile;
use wandwork_engine::{Game, InputEvent};
use wandwork_world::sound::Soundscape;
use wandwork_world::{EmitterSource, Frame, NO_PARTICLES};

/// What a window can play.
pub trait Playable {
    /// Something that the player did before the next tick.
    fn input(&mut self, event: InputEvent);

    /// Advances the game. A break closes the window.
    fn tick(&mut self, seconds: f32) -> ControlFlow<()>;

    /// What the game looks like now.
    fn frame(&mut self) -> Frame;

    /// The particles to draw with the [`frame`](Self::frame), `alpha` of the way through the last tick.
    fn particles(&mut self, _alpha: f32) -> Box<dyn EmitterSource + '_> {
        Box::new(NO_PARTICLES)
    }

    /// What the game sounds like now.
    fn sound(&self) -> Soundscape {
        Soundscape::default()
    }

    /// The game behind it, which gives it menus, bindings and a console.
    fn game(&mut self) -> Option<&mut Game> {
        None
    }

    /// Does something for the player, and returns what to tell them.
    fn serve(&mut self, _errand: Errand) -> Option<String> {
        None
    }

    /// Removes and returns lines for the console.
    fn take_log(&mut self) -> Vec<String> {
        Vec::new()
    }

    /// Removes and returns what to tell the player, such as how something that took a while has gone.
    fn take_notices(&mut self) -> Vec<String> {
        Vec::new()
    }
}

/// What a window asks of a [`Playable`], between two ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Errand<'a> {
    /// Keep this moment.
    QuickSave,
    /// Go back to the moment that was kept.
    QuickLoad,
    /// Go back by so many ticks.
    Rewind(u64),
    /// Take back the last rewind or quick load.
    Undo,
    /// The player has turned to something else, and may not come back.
    Pause,
    /// Write a bug report.
    Report,
    /// Put a line in the log.
    Note(&'a str),
    /// The program has panicked, with this message. Nothing follows.
    Crash(&'a str),
    /// The game is being left. An answer is an error.
    Leave,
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
    /// A file cannot be written.
    #[error(transparent)]
    File(#[from] wandwork_package::Error),
    /// The game crashed, or ended in failure.
    #[error("{0}")]
    Game(String),
    /// Drawing failed.
    #[error(transparent)]
    Render(#[from] wandwork_render::Error),
}
