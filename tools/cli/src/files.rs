//! Reading and writing the files that a user names. An error names the file.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// Days of input, a line for each tick.
const LARGEST_INPUT: u64 = 256 << 20;

/// The file may be a pipe.
pub(crate) fn read_file(file: &Path) -> Result<Vec<u8>> {
    let (name, mut bytes) = (file.display().to_string(), Vec::new());
    let read =
        std::fs::File::open(file).and_then(|file| file.take(LARGEST_INPUT + 1).read_to_end(&mut bytes));
    ensure!(read.context(name.clone())? as u64 <= LARGEST_INPUT, "{name}: larger than 256 MiB");
    Ok(bytes)
}

/// Writes a file and the folders above it.
pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let folders = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    folders.and_then(|()| std::fs::write(path, bytes)).with_context(|| path.display().to_string())
}
