//! The one door by which the outside world enters a game.

mod event;
mod replay;
mod script;
mod text;

pub use event::{InputEvent, Key};
pub use replay::Replay;
pub(crate) use replay::{Entry, Recorder};
pub use script::{InputScript, InputScriptError};
