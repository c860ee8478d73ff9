//! `wandwork demo`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::flags::Flags;
use crate::overwriting::{has_contents, is_original_package};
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
    /// Writes an install with one large map, Stress
    Stress {
        /// How many actors the map places
        #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u32).range(2..=200_000))]
        actors: u32,
        /// How many rooms it has
        #[arg(long, default_value_t = 64, value_parser = clap::value_parser!(u32).range(1..=2500))]
        rooms: u32,
        /// Fill it with walkers, spinners, projectiles, props or timers, or a mix such as spinners=3,timers
        /// [default: a tenth walk, and most are dormant]
        #[arg(long, value_name = "KIND[=WEIGHT],...")]
        crowd: Option<wandwork_demo::Crowd>,
        /// The folder, which is made if need be
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Replace files that are there already and differ
        #[arg(long)]
        force: bool,
    },
}

pub(crate) fn run(args: Args) -> Result<()> {
    let (files, folder, force) = match args.action {
        None => {
            return play::run(play::Args {
                look: Default::default(),
                game: Some(game::DEMO.into()),
                continues: false,
                slot: None,
                flags: args.flags,
            });
        }
        Some(Action::Export { folder, force }) => (game::demo_files(), folder, force),
        Some(Action::Stress { actors, rooms, crowd, folder, force }) => {
            let files = match crowd {
                Some(crowd) => wandwork_demo::stress_with(actors, rooms, &crowd)?,
                None => wandwork_demo::stress(actors, rooms)?,
            };
            (files, folder, force)
        }
    };
    let files: Vec<_> = files.into_iter().map(|(path, bytes)| (folder.join(path), bytes)).collect();
    // Every file is checked before any is written, since this may be a real game's folder with its own `Engine.u`.
    for (path, bytes) in &files {
        ensure!(
            !is_original_package(path),
            "{}: it is one of another game's files; name another folder",
            path.display()
        );
        let is_safe = force || !path.exists() || has_contents(path, bytes);
        ensure!(is_safe, "{}: a different file is there already; --force replaces it", path.display());
    }
    for (path, bytes) in &files {
        wandwork_package::write_file(path, bytes)?;
    }
    output::print(&format!("Wrote {} files to {}\n", files.len(), folder.display()))
}
