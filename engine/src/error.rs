/// Why a game cannot start, or a request to it cannot be met. Each prints as one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file that nothing can stand in for is absent or damaged.
    #[error(transparent)]
    Data(#[from] wandwork_package::Error),
    /// The game's scripts would not start the level.
    #[error("{map}: {cause}")]
    Refused {
        /// The map's file.
        map: String,
        /// What they said.
        cause: String,
    },
    /// An option or a request names something that there is none of.
    #[error("{0}")]
    Unknown(String),
    /// A replay cannot be read, is of other data, or does not go as it was recorded.
    #[error("{file}: {cause}")]
    Replay {
        /// Its file, with the line if one is at fault.
        file: String,
        /// What is wrong.
        cause: String,
    },
    /// Strict mode was asked for, and the engine had to do without something.
    #[error("not allowed in strict mode: {0}")]
    Strict(String),
}
