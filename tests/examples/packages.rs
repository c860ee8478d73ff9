//! Writes the built-in game's files to a folder, so that `tools/release/check-arm` can compare two processors' builds.

use std::path::PathBuf;

use anyhow::{Context, Result};

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).context("usage: packages FOLDER")?);
    for (name, bytes) in wandwork_demo::files() {
        let path = folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap_or(&folder))?;
        std::fs::write(&path, bytes).with_context(|| path.display().to_string())?;
    }
    Ok(())
}
