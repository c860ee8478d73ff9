//! What can be wrong with `settings.toml`. The messages are for the player, and follow the file's or the setting's name.

use super::VERSION;

#[derive(Debug, thiserror::Error)]
pub(super) enum SettingsError {
    #[error("not a file of at most 1 MiB")]
    NotASmallFile,
    #[error(transparent)]
    Read(#[from] wandwork_package::Error),
    #[error("line {line}: {}", .error.message())]
    Syntax { line: usize, error: toml::de::Error },
    #[error("it is of version {0}, and this program reads {VERSION}")]
    LaterVersion(i64),
    /// A key is unknown, or its value has the wrong type.
    #[error("{}", .0.message())]
    Mismatch(toml::de::Error),
    #[error("it must be a number")]
    NotANumber,
    #[error("it must be from 0 to {max}")]
    OutOfRange { max: f64 },
    #[error("there is no key {name}{hint}")]
    UnknownKey { name: String, hint: String },
    #[error("{}", .0.message())]
    Edit(#[from] toml_edit::TomlError),
    #[error(transparent)]
    Serialize(#[from] toml::ser::Error),
}
