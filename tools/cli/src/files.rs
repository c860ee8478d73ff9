//! Reading and writing the files that a user names. An error names the file.

use std::io::{Read, Write};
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

/// As [`write_file`], but a file that is there already is either replaced whole or left as it was.
pub(crate) fn replace_file(path: &Path, bytes: &[u8]) -> Result<()> {
    // A device or a pipe is written to, and a link is followed.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if target.exists() && !target.is_file() {
        return write_file(path, bytes);
    }
    let replace = || -> std::io::Result<()> {
        let folder = target.parent().unwrap_or(Path::new(""));
        std::fs::create_dir_all(folder)?;
        let mut draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        draft.write_all(bytes)?;
        Ok(draft.persist(&target).map(drop)?)
    };
    replace().with_context(|| path.display().to_string())
}
