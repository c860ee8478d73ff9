//! The user's folder, which holds all that Wandwork writes for a player.

use std::path::{Path, PathBuf};

use crate::Error;

/// Where settings, saves, screenshots, logs and reports go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home(PathBuf);

impl Home {
    /// The default folder: `$WANDWORK_HOME`, or else `wandwork` in the system's folder for a user's data. It need not
    /// exist yet.
    pub fn standard() -> Self {
        let named = std::env::var_os("WANDWORK_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        Self(named.unwrap_or_else(|| dirs::data_dir().unwrap_or_default().join("wandwork")))
    }

    /// Uses `path` as the user's folder.
    pub fn at(path: &Path) -> Self {
        Self(path.to_owned())
    }

    /// A path inside the user's folder.
    pub fn join(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.join(path)
    }

    /// Creates an empty file with the first free number, such as `reports/report-0007.zip`, and returns its path.
    pub fn new_file(&self, folder: &str, stem: &str, extension: &str) -> Result<PathBuf, Error> {
        let folder = self.join(folder);
        let failed = |cause| Error::File(wandwork_package::Error::io(folder.display(), cause));
        std::fs::create_dir_all(&folder).map_err(failed)?;
        let mut number = 0u64;
        loop {
            number += 1;
            let path = folder.join(format!("{stem}-{number:04}.{extension}"));
            match std::fs::File::create_new(&path) {
                Ok(_) => return Ok(path),
                Err(cause) if cause.kind() == std::io::ErrorKind::AlreadyExists => {}
                Err(cause) => return Err(failed(cause)),
            }
        }
    }
}
