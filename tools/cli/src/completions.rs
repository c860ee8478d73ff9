//! `wandwork completions`

use anyhow::Result;
use clap::CommandFactory;

/// Prints a script that completes these commands in a shell
#[derive(clap::Args)]
pub(crate) struct Args {
    shell: clap_complete::Shell,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "wandwork", &mut script);
    crate::output::print(&String::from_utf8(script)?)
}
