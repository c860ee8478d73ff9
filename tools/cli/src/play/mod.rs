//! `wandwork play` and `wandwork launcher`

mod library;
mod log;
mod session;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use wandwork_platform::{Desktop, Home, LaunchOptions};

use self::library::InstalledGames;
use self::session::StartMode;
use crate::flags::Flags;
use crate::timeline::Line;
use crate::{game, interrupt, output, tour};

/// Plays a game in a window (the default)
#[derive(clap::Args)]
pub(crate) struct Args {
    /// An install folder, a disc image, or `demo` [default: the game last chosen in the launcher]
    pub game: Option<PathBuf>,
    /// Go on from the latest moment of real play
    #[arg(long = "continue", conflicts_with_all = ["map", "resume", "record", "replay"])]
    pub continues: bool,
    /// With --continue, take the latest moment of this save slot
    #[arg(long, value_name = "N", requires = "continues")]
    pub slot: Option<u32>,
    #[command(flatten)]
    pub flags: Flags,
}

/// Opens the launcher, which finds games and keeps settings
#[derive(clap::Args)]
pub(crate) struct LauncherArgs {}

pub(crate) fn launch(_: LauncherArgs) -> Result<()> {
    let desktop = Desktop::connect().map_err(|error| anyhow!("{error}; the launcher needs one"))?;
    let options = launch_options(Home::standard());
    Ok(desktop.launch(Arc::new(InstalledGames(options.home.clone())), options)?)
}

/// Starts the log, and loads the settings.
fn launch_options(home: Home) -> LaunchOptions {
    log::start(&home);
    let mut options = LaunchOptions::new(home);
    options.stop = interrupt::flag().clone();
    for notice in &options.notices {
        log::write(notice);
        output::note(format!("note: {notice}"));
    }
    options
}

pub(crate) fn run(args: Args) -> Result<()> {
    let Args { game: named, continues, slot, mut flags } = args;
    let start = if continues {
        StartMode::Latest(slot.map(|slot| Line::Slot(Some(slot))))
    } else {
        StartMode::FromFlags
    };
    flags.check_outputs(&[])?;
    let opened = named.as_ref().map(|game| flags.open(game)).transpose()?;
    let is_scripted = [&flags.input, &flags.record, &flags.replay, &flags.resume] != [&None; 4];
    let desktop = match Desktop::connect() {
        Ok(desktop) => desktop,
        // With no display, the tour stands in, but only for the built-in game as it is. It would say nothing about
        // another game, map or input.
        Err(error)
            if named.as_ref().is_none_or(|it| it == Path::new(game::DEMO))
                && flags.map.is_none()
                && !is_scripted =>
        {
            output::note(format!("note: {error}; running `wandwork tour` instead"));
            return tour::run(tour::Args::default());
        }
        Err(error) => bail!("{error}; `wandwork simulate` plays without one"),
    };
    let mut options = launch_options(Home::standard());
    options.is_unattended = flags.seconds.is_some() || flags.input.is_some() || flags.replay.is_some();
    let game = named.clone().unwrap_or_else(|| library::apply_choice(&mut flags, &options.settings.chosen()));
    let install = opened.map_or_else(|| flags.open(&game), Ok);
    match install.and_then(|install| session::start(install, &game, flags, &options.home, start)) {
        Ok(started) => options.game = Some(started),
        // The launcher opens and shows the error. The last game's disc may be out of its drive, and someone who started
        // the program with a click sees no terminal.
        Err(error) if named.is_none() && !is_scripted && !options.is_unattended => {
            log::write(&format!("{error:#}"));
            output::note(format!("error: {error:#}"));
            options.notices.push(format!("{error:#}"));
        }
        Err(error) => return Err(error),
    }
    Ok(desktop.launch(Arc::new(InstalledGames(options.home.clone())), options)?)
}
