//! The `wandwork` executable, as a function, so that a program can add a scheduler to it.
//!
//! Each subcommand has a module, which holds its arguments and a `run`. Those that run a game share `flags` and
//! `session`.

mod arena_report;
mod audit;
mod bug_report;
mod call;
mod comforts;
mod compare;
mod compile;
mod completions;
mod corpus;
mod debug;
mod demo;
mod doctor;
mod files;
mod flags;
mod frames;
mod game;
mod game_profile;
mod import;
mod inspect;
mod interrupt;
mod look;
mod mods;
mod output;
mod overwriting;
mod page;
mod play;
mod profile;
mod replay;
mod saves;
mod session;
mod simulate;
mod timeline;
mod timing;
mod tour;
mod trace;
mod unpack;
mod user_folder;
mod view;
#[cfg(windows)]
mod windows_console;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Runs Unreal Engine 1 games from their own bytecode
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 done, 1 the input or the check failed, 2 wrong usage.")]
#[command(args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Args,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Args),
    Launcher(play::LauncherArgs),
    Saves(saves::Args),
    Tour(tour::Args),
    Simulate(simulate::Args),
    Compare(compare::Args),
    Profile(profile::Args),
    Debug(debug::Args),
    Doctor(doctor::Args),
    Audit(audit::Args),
    Call(call::Args),
    View(view::Args),
    Inspect(inspect::Args),
    Trace(trace::Args),
    ArenaReport(arena_report::Args),
    Compile(compile::Args),
    Unpack(unpack::Args),
    Import(import::Args),
    Demo(demo::Args),
    Corpus(corpus::Args),
    Completions(completions::Args),
}

/// Carries out a command line, whose first word is the program's name.
pub fn run(words: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let cli = Cli::parse_from(words);
    let command = cli.command.unwrap_or(Command::Play(cli.play));
    #[cfg(windows)]
    if matches!(command, Command::Play(_) | Command::Launcher(_)) {
        windows_console::close_if_own();
    }
    let result = match command {
        Command::Play(args) => play::run(args),
        Command::Launcher(args) => play::launch(args),
        Command::Completions(args) => completions::run(args),
        Command::Saves(args) => saves::run(args),
        Command::Tour(args) => tour::run(args),
        Command::Simulate(args) => simulate::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Profile(args) => profile::run(args),
        Command::Debug(args) => debug::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Call(args) => call::run(args),
        Command::View(args) => view::run(args),
        Command::Inspect(args) => inspect::run(args),
        Command::Trace(args) => trace::run(args),
        Command::ArenaReport(args) => arena_report::run(args),
        Command::Compile(args) => compile::run(args),
        Command::Unpack(args) => unpack::run(args),
        Command::Import(args) => import::run(args),
        Command::Demo(args) => demo::run(args),
        Command::Corpus(args) => corpus::run(args),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
