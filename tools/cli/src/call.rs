//! `wandwork call`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use wandwork_engine::{MessageKind, Outcome};

use crate::{game, output};

/// Runs a commandlet's Main and prints its Log lines
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A game's folder, disc image or zip, or `demo`
    game: PathBuf,
    /// A subclass of Commandlet
    #[arg(value_name = "PACKAGE.CLASS")]
    class: String,
    /// Joined with spaces and given to Main; put `--` before any that start with a dash
    #[arg(value_name = "ARGS")]
    arguments: Vec<String>,
    /// One more package, which hides any of its name in the game (repeatable)
    #[arg(long = "package", value_name = "FILE.u")]
    packages: Vec<PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let install = game::open(&args.game)?;
    game::add_packages(&install, &args.packages)?;
    let Outcome { status: result, messages, .. } =
        wandwork_engine::run_commandlet(install, &args.class, &args.arguments.join(" "))?;
    let errors = messages.iter().filter(|message| message.kind == MessageKind::Error).count();
    for message in messages {
        match message.kind {
            MessageKind::Log => output::print_line(&message.text)?,
            _ => output::note_lines(message),
        }
    }
    ensure!(errors == 0, "{}: script errors: {errors}", args.class);
    ensure!(result == 0, "{}: Main returned {result}", args.class);
    Ok(())
}
