//! The one door by which the outside world enters a game.

mod event;
mod recording;
mod replay;

pub use event::{InputEvent, Key};
pub use recording::{InputScript, InputScriptError};
pub(crate) use replay::Recorder;
pub use replay::Replay;
