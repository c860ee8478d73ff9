//! Reading the files that a user names. An error names the file.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// This many bytes hold days of input, at a line for each tick.
const MAX_INPUT_BYTES: u64 = 256 << 20;

/// Reads a whole file, which may be a pipe.
pub(crate) fn read_file(file: &Path) -> Result<Vec<u8>> {
    let name = file.display().to_string();
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(file).and_then(|file| file.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes));
    let length = read.context(name.clone())?;
    ensure!(length as u64 <= MAX_INPUT_BYTES, "{name}: larger than 256 MiB");
    Ok(bytes)
}

/// Whether `file` is a regular file that begins with `start`. A pipe is never read, since it can be read only once.
pub(crate) fn starts_with(file: &Path, start: &[u8]) -> bool {
    let mut found = vec![0; start.len()];
    file.is_file()
        && std::fs::File::open(file).and_then(|mut file| file.read_exact(&mut found)).is_ok()
        && found == start
}

/// Whether both paths lead to one file, which need not be there yet.
pub(crate) fn are_same(first: &Path, second: &Path) -> bool {
    let resolve = |path: &Path| {
        let absolute = std::path::absolute(path).ok()?;
        let in_folder = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
        Some(path.canonicalize().ok().or_else(in_folder).unwrap_or(absolute.clone()))
    };
    resolve(first).is_some_and(|first| Some(first) == resolve(second))
}
