//! An editor's launch configuration.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::Parser;
use serde::Deserialize;

use super::sources::Sources;
use crate::flags::Flags;
use crate::game::add_packages;

/// The keys that an editor may send. It adds others of its own, which are ignored.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Configuration {
    game: PathBuf,
    #[serde(default)]
    args: Vec<String>,
    cwd: Option<PathBuf>,
    #[serde(default)]
    window: bool,
    #[serde(default)]
    stop_on_entry: bool,
    #[serde(default)]
    no_debug: bool,
    #[serde(default)]
    sources: Vec<PathBuf>,
    /// Fields to stop at the changes of, for editors that cannot set a data breakpoint.
    #[serde(default)]
    pub writes: Vec<String>,
}

#[derive(Parser)]
#[command(name = "args", no_binary_name = true)]
struct Arguments {
    #[command(flatten)]
    flags: Flags,
}

/// A game that is ready to start.
pub(super) struct Launch {
    pub game: PathBuf,
    pub flags: Flags,
    pub has_window: bool,
    pub stops_on_entry: bool,
    pub is_debugged: bool,
}

impl Configuration {
    /// Checks the flags, and opens the game for its source text.
    pub(super) fn open(self) -> Result<(Launch, Sources)> {
        if let Some(folder) = &self.cwd {
            std::env::set_current_dir(folder).with_context(|| format!("cwd: {}", folder.display()))?;
        }
        let usage =
            |error: clap::Error| anyhow!("args: {}", error.to_string().lines().next().unwrap_or_default());
        let mut flags = Arguments::try_parse_from(self.args).map_err(usage)?.flags;
        flags.log = true;
        // The number of threads can be set only once, which the game's own opening does.
        let threads = flags.threads.take();
        let install = flags.open(&self.game)?;
        flags.threads = threads;
        add_packages(&install, &flags.packages)?;
        let launch = Launch {
            game: self.game,
            flags,
            has_window: self.window,
            stops_on_entry: self.stop_on_entry,
            is_debugged: !self.no_debug,
        };
        Ok((launch, Sources::new(install, self.sources)))
    }
}
