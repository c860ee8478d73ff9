//! The errors of reading and writing packages and other files.

use std::fmt::Display;
use std::io;

/// Bytes that do not fit the format. [`Package::decode`](crate::Package::decode) adds the file and object.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at byte {offset:#x}: {cause}")]
pub struct Malformed {
    /// The file offset that the reader had reached.
    pub offset: usize,
    /// What was wrong there.
    pub cause: String,
}

/// Why a file or an object in it cannot be read or written. Each error prints as one whole line, with its
/// cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system could not read or write a file or folder.
    #[error("{file}: {message}")]
    Io {
        /// The path of the file or folder.
        file: String,
        /// The kind of the [`io::Error`]. That error itself is not kept, since it cannot be cloned or compared.
        kind: io::ErrorKind,
        /// The text of the [`io::Error`].
        message: String,
    },
    /// A file or folder is not what it should be.
    #[error("{file}: {cause}")]
    File {
        /// The path of the file or folder.
        file: String,
        /// What is wrong with the file or folder.
        cause: String,
    },
    /// A part of a package does not fit the format.
    #[error("{file}: cannot read {part} {cause}")]
    Part {
        /// The package's path.
        file: String,
        /// The name of the object or table.
        part: String,
        /// The offset and the fault.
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
    /// An error about the contents of a whole file or folder. For a failure of I/O, use [`io`](Self::io).
    pub fn file(file: impl Display, cause: impl Display) -> Self {
        Self::File { file: file.to_string(), cause: cause.to_string() }
    }

    /// A failure to read or write a file or folder.
    pub fn io(file: impl Display, cause: io::Error) -> Self {
        Self::Io { file: file.to_string(), kind: cause.kind(), message: cause.to_string() }
    }
}
