//! Reading a whole file from disk, within a limit.

use std::path::Path;

use crate::Error;

/// Offsets in a package are signed 32-bit numbers, so a longer file cannot be one.
const LARGEST_FILE: u64 = i32::MAX as u64;

/// A plain file of at most 2 GiB. The error names it.
pub fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    let failed = |cause: std::io::Error| Error::file(path.display(), cause);
    let metadata = path.metadata().map_err(failed)?;
    if !metadata.is_file() {
        return Err(Error::file(path.display(), "not a file"));
    }
    if metadata.len() > LARGEST_FILE {
        return Err(Error::file(path.display(), "larger than 2 GiB, which no game file is"));
    }
    std::fs::read(path).map_err(failed)
}
