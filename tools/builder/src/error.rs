//! Why a package could not be built.

/// Why a build failed. It prints as one line, such as
/// `Hall: Light2: LightHue: Number(300.0) does not fit a byte`.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{package}: {part}: {cause}")]
#[non_exhaustive]
pub struct Error {
    /// The map or the package of assets.
    pub package: String,
    /// The actor, brush or asset at fault.
    pub part: String,
    /// What is wrong with that part.
    pub cause: String,
}

/// A result whose error does not yet say where it arose.
pub(crate) type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

impl Error {
    pub(crate) fn new(package: &str, part: &str, cause: impl ToString) -> Self {
        Self { package: package.to_owned(), part: part.to_owned(), cause: cause.to_string() }
    }
}

pub(crate) fn check_name(name: &str) -> Outcome<()> {
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_word && (1..64).contains(&name.len()) {
        Ok(())
    } else {
        Err("a name must be 1 to 63 letters, digits and underscores".into())
    }
}
