//! `wandwork demo`

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::session::Flags;
use crate::{game, output, play};

/// Plays the built-in game, or exports its files
#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Writes the built-in game out as an install folder
    Export {
        /// The folder, which is made if need be
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Replace files that are there already and differ
        #[arg(long)]
        force: bool,
    },
}

pub(crate) fn run(args: Args) -> Result<()> {
    let Some(Action::Export { folder, force }) = args.action else {
        return play::run(play::Args { game: game::DEMO.into(), flags: args.flags });
    };
    let files: Vec<_> =
        game::demo_files().into_iter().map(|(path, bytes)| (folder.join(path), bytes)).collect();
    // All are checked first: this may be a real game's folder, with its own `Engine.u`.
    for (path, bytes) in &files {
        let is_safe = force || !path.exists() || holds(path, bytes);
        ensure!(is_safe, "{}: a different file is there already; --force replaces it", path.display());
    }
    files.iter().try_for_each(|(path, bytes)| output::write_file(path, bytes))?;
    output::print(&format!("Wrote {} files to {}\n", files.len(), folder.display()))
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    path.metadata().is_ok_and(|file| file.len() == bytes.len() as u64)
        && std::fs::read(path).is_ok_and(|found| found == bytes)
}
