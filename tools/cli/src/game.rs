//! The `GAME` argument.

use std::path::{Path, PathBuf};

use anyhow::Result;
use wandwork_package::Install;

/// Names the built-in game. A folder of this name is reached as `./demo`.
pub(crate) const DEMO: &str = "demo";

/// Opens an install folder, or the built-in game.
pub(crate) fn open(game: &Path) -> Result<Install> {
    Ok(if game == Path::new(DEMO) { Install::from_files(demo_files()) } else { Install::open(game)? })
}

pub(crate) fn demo_files() -> Vec<(String, Vec<u8>)> {
    cache_folder().map_or_else(wandwork_demo::files, |cache| wandwork_demo::cached_files(&cache.join(DEMO)))
}

fn cache_folder() -> Option<PathBuf> {
    path_from_environment("WANDWORK_CACHE").or_else(|| Some(dirs::cache_dir()?.join("wandwork")))
}

/// An empty variable counts as unset.
pub(crate) fn path_from_environment(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}
