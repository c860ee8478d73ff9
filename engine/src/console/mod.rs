//! The console, which sees each key before its binding does, and runs commands.

mod builtin;
mod commands;
mod completion;
mod help;
mod keys;
mod settings;
mod summon;

pub(crate) use self::commands::{bound_keys, command, reset_bindings, show_in_console};
pub use self::completion::Completion;
pub(crate) use self::completion::complete;
pub(crate) use self::keys::deliver_input;
