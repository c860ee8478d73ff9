//! Reading the files that a user names. An error names the file.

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

/// Whether it is a plain file that starts so. A pipe is not read, since it can be read only once.
pub(crate) fn starts_with(file: &Path, start: &[u8]) -> bool {
    let mut found = vec![0; start.len()];
    file.is_file()
        && std::fs::File::open(file).and_then(|mut file| file.read_exact(&mut found)).is_ok()
        && found == start
}

/// Whether both paths lead to one file, which need not be there yet.
pub(crate) fn are_same(first: &Path, second: &Path) -> bool {
    let whole = |path: &Path| {
        let absolute = std::path::absolute(path).ok()?;
        let in_folder = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
        Some(path.canonicalize().ok().or_else(in_folder).unwrap_or(absolute.clone()))
    };
    whole(first).is_some_and(|first| Some(first) == whole(second))
}
