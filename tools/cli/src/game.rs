//! The `GAME` argument.

use std::path::{Path, PathBuf};

use anyhow::Result;
use wandwork_package::{Choices, Install, Package};

use crate::game_profile::GameProfile;
use crate::mods;

/// Names the built-in game. A folder of this name is reached as `./demo`.
pub(crate) const DEMO: &str = "demo";

/// How to open a game that is to be played or examined.
#[derive(clap::Args, Clone, Default)]
pub(crate) struct Choice {
    /// One of the game's languages, such as int or ger [default: the installed one, or a disc's first]
    #[arg(long, value_name = "CODE")]
    pub language: Option<String>,
    /// A folder or zip of packages or sources to lay over the game and any earlier mod (repeatable)
    #[arg(long = "mod", value_name = "PATH")]
    pub mods: Vec<PathBuf>,
    /// What is known about the game, in place of what Wandwork knows
    #[arg(long = "game-profile", value_name = "FILE.toml")]
    pub profile: Option<PathBuf>,
}

impl Choice {
    /// Opens the game and finds its profile. Fails if the game is incomplete, or is known not to work.
    pub(crate) fn open(&self, game: &Path) -> Result<(Install, GameProfile)> {
        let mut choices = Choices::default();
        choices.language = self.language.clone();
        choices.mods = self.mods.clone();
        let install = open_with(game, &choices)?;
        let profile = GameProfile::of(&install, game, self.profile.as_deref())?;
        Ok((install, profile))
    }
}

/// Opens a copy of a game, or the built-in game.
pub(crate) fn open(game: &Path) -> Result<Install> {
    open_with(game, &Choices::default())
}

/// Like [`open`], with mods laid over the game.
pub(crate) fn open_with_mods(game: &Path, mods: &[PathBuf]) -> Result<Install> {
    let mut choices = Choices::default();
    choices.mods = mods.to_vec();
    open_with(game, &choices)
}

fn open_with(game: &Path, choices: &Choices) -> Result<Install> {
    let is_demo = game == Path::new(DEMO);
    let install = if is_demo {
        Install::from_files_with(demo_files(), choices)?
    } else {
        Install::open_with(game, choices)?
    };
    mods::prepare(install)
}

/// The folder or file that a GAME argument leads to, or `None` for the built-in game.
pub(crate) fn located(game: &Path) -> Result<Option<PathBuf>> {
    Ok((game != Path::new(DEMO)).then(|| Install::locate(game)).transpose()?)
}

pub(crate) fn add_packages(install: &Install, files: &[PathBuf]) -> Result<()> {
    for file in files {
        install.add(Package::open(file)?);
    }
    Ok(())
}

pub(crate) fn maps(install: &Install) -> Vec<String> {
    install.names_with_extension(map_extension(install))
}

/// The extension of the game's maps, without the dot.
pub(crate) fn map_extension(install: &Install) -> &str {
    install.defaults().get("URL", "MapExt").unwrap_or("unr").trim()
}

pub(crate) fn demo_files() -> Vec<(String, Vec<u8>)> {
    cache_folder().map_or_else(wandwork_demo::files, |cache| wandwork_demo::cached_files(&cache.join(DEMO)))
}

pub(crate) fn cache_folder() -> Option<PathBuf> {
    path_from_environment("WANDWORK_CACHE").or_else(|| Some(dirs::cache_dir()?.join("wandwork")))
}

/// An empty variable counts as unset.
pub(crate) fn path_from_environment(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}
