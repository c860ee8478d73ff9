//! The running game: actors, systems and schedulers.

mod input;

pub use input::{InputEvent, InputScript, InputScriptError, Key};
