//! `wandwork play` and `wandwork launcher`

mod library;
mod log;
mod session;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use wandwork_package::Install;
use wandwork_platform::{Desktop, Home, LaunchOptions};

use self::library::InstalledGames;
use self::session::StartMode;
use crate::flags::Flags;
use crate::look::LookFlags;
use crate::timeline::Line;
use crate::{game, interrupt, output, tour};

/// Plays a game in a window (the default)
#[derive(clap::Args)]
pub(crate) struct Args {
    /// An install folder, a disc image, or `demo` [default: the game that was played last]
    pub game: Option<PathBuf>,
    /// Go on from the latest moment of real play
    #[arg(long = "continue", conflicts_with_all = ["map", "resume", "record", "replay"])]
    pub continues: bool,
    /// With --continue, take the latest moment of this save slot
    #[arg(long, value_name = "N", requires = "continues")]
    pub slot: Option<u32>,
    #[command(flatten)]
    pub flags: Flags,
    #[command(flatten)]
    pub look: LookFlags,
}

/// Opens the launcher, which finds games and keeps settings
#[derive(clap::Args)]
pub(crate) struct LauncherArgs {}

pub(crate) fn launch(_: LauncherArgs) -> Result<()> {
    let desktop =
        LookFlags::default().desktop().map_err(|error| anyhow!("{error}; the launcher needs one"))?;
    open_window(desktop, launch_options()).inspect_err(|error| tell_failure(error, true))
}

/// Starts the log, and loads the settings.
fn launch_options() -> LaunchOptions {
    let home = Home::standard();
    log::start(&home);
    let mut options = LaunchOptions::new(home);
    options.stop = interrupt::flag().clone();
    for notice in &options.notices {
        log::write(notice);
        output::note(format!("note: {notice}"));
    }
    options
}

fn open_window(desktop: Desktop, options: LaunchOptions) -> Result<()> {
    let library =
        InstalledGames { home: options.home.clone(), first_brightness: options.settings.first_brightness() };
    Ok(desktop.launch(Arc::new(library), options)?)
}

/// Puts the error that ends the program where someone who started it with a click can see it.
fn tell_failure(error: &anyhow::Error, is_attended: bool) {
    log::write(&format!("error: {error:#}"));
    if is_attended && !std::io::stderr().is_terminal() && !interrupt::is_requested() {
        let folder = Home::standard().join("");
        wandwork_platform::show_error(&format!("{error:#}\n\nThe log is in {}", folder.display()));
    }
}

pub(crate) fn run(args: Args) -> Result<()> {
    let Args { game: named, flags, .. } = &args;
    flags.check_outputs(&[])?;
    let opened = named.as_ref().map(|game| flags.open(game));
    let desktop = match args.look.desktop() {
        Ok(desktop) => desktop,
        Err(error) => {
            opened.transpose()?;
            // With no display, the tour stands in, but only for the built-in game as it is. It would say nothing about
            // another game, map or input.
            let is_built_in = named.as_ref().is_none_or(|it| it == Path::new(game::DEMO));
            ensure!(
                is_built_in && flags.map.is_none() && !is_scripted(flags),
                "{error}; `wandwork simulate` plays without one"
            );
            output::note(format!("note: {error}; running `wandwork tour` instead"));
            return tour::run(tour::Args::default());
        }
    };
    let mut options = launch_options();
    options.is_unattended = flags.seconds.is_some() || flags.input.is_some() || flags.replay.is_some();
    let is_attended = !options.is_unattended && flags.debugger.is_none();
    let outcome = start_game(args, opened, &mut options).and_then(|()| open_window(desktop, options));
    outcome.inspect_err(|error| tell_failure(error, is_attended))
}

fn is_scripted(flags: &Flags) -> bool {
    [&flags.input, &flags.record, &flags.replay, &flags.resume] != [&None; 4]
}

/// Gives the window its game: the one that was named and has been `opened`, or else the one that was played last. The
/// window opens on the launcher if it gets none.
fn start_game(args: Args, opened: Option<Result<Install>>, options: &mut LaunchOptions) -> Result<()> {
    let Args { game: named, continues, slot, mut flags, .. } = args;
    let start = match continues {
        true => StartMode::Latest(slot.map(|slot| Line::Slot(Some(slot)))),
        false => StartMode::FromFlags,
    };
    let is_plain_start = named.is_none() && !is_scripted(&flags) && !options.is_unattended;
    let has_wishes =
        continues || flags.map.is_some() || !flags.choice.mods.is_empty() || flags.choice.language.is_some();
    if is_plain_start && options.settings.is_first_start() && !has_wishes {
        return Ok(());
    }
    let chosen = options.settings.chosen();
    let game = named.unwrap_or_else(|| library::path_of(&chosen));
    let install = opened.unwrap_or_else(|| library::open_choice(&mut flags, &chosen));
    let brightness = options.settings.first_brightness();
    match install.and_then(|install| session::start(install, &game, flags, &options.home, start, brightness))
    {
        Ok(started) => {
            options.game = Some(started);
            if !is_plain_start {
                options.choose(game::located(&game)?);
            }
        }
        // The last game's disc may be out of its drive, and the launcher is where another can be chosen.
        Err(error) if is_plain_start => {
            log::write(&format!("error: {error:#}"));
            output::note(format!("error: {error:#}"));
            options.notices.push(format!("{error:#}"));
        }
        Err(error) => return Err(error),
    }
    Ok(())
}
