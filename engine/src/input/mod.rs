//! The one door by which the outside world enters a game.

mod event;
mod recording;

pub use event::{InputEvent, Key};
pub use recording::{InputScript, InputScriptError};
