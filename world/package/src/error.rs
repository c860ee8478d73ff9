use std::fmt::Display;

/// Bytes that do not fit the format. [`Package::decode`](crate::Package::decode) adds the file and object.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at byte {offset:#x}: {cause}")]
pub struct Malformed {
    /// Where in the file the reader stood.
    pub offset: usize,
    /// What was wrong there.
    pub cause: String,
}

/// Why a file or an object in it cannot be had. Each prints as one whole line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder cannot be read, or is not what it should be.
    #[error("{file}: {cause}")]
    File {
        /// Its path.
        file: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A part of a package does not fit the format.
    #[error("{file}: cannot read {part} {cause}")]
    Part {
        /// The package's path.
        file: String,
        /// An object's name, or a table.
        part: String,
        /// Where and why.
        cause: Malformed,
    },
    /// The install has no package of this name.
    #[error("package {0} is absent")]
    AbsentPackage(String),
    /// The package is there but lacks the object with this dotted path.
    #[error("{0} is absent")]
    AbsentObject(String),
}

impl Error {
    /// An error about a whole file or folder.
    pub fn file(file: impl Display, cause: impl Display) -> Self {
        Self::File { file: file.to_string(), cause: cause.to_string() }
    }
}
