//! The one door by which the outside world enters a game.

mod event;
mod replay;
mod script;
mod text;

pub use event::{InputEvent, Key};
pub(crate) use replay::Recorder;
pub use replay::Replay;
pub use script::{InputScript, InputScriptError};
