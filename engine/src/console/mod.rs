//! The console, which sees each key before its binding does, and runs commands.

mod commands;
mod keys;
mod settings;

pub(crate) use self::commands::{bound_keys, command, reset_bindings};
pub(crate) use self::keys::deliver_input;
