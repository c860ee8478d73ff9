//! The flags of every command that runs a game.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;
use wandwork_engine::debug::Debugger;
use wandwork_engine::{Movement, Options, Replay};
use wandwork_package::Install;

use crate::bug_report::BugReport;
use crate::files::read_file;
use crate::game::Choice;
use crate::game_profile::GameProfile;
use crate::overwriting::{self, FileKind};

pub(crate) const DEFAULT_HZ: f64 = 60.0;
const SECONDS_PER_DAY: f64 = 86_400.0;

#[derive(clap::Args, Clone, Default)]
pub(crate) struct Flags {
    /// A map's name or path, or a URL such as Map?Game=Engine.GameInfo [default: the game's first map]
    #[arg(long)]
    pub map: Option<String>,
    /// Stop after this much game time
    #[arg(long, value_parser = seconds)]
    pub seconds: Option<f64>,
    /// A file of timed events, with lines such as `0 press Up` and `2 mouse 30 0`
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// One more package, which hides any of its name in the game (repeatable)
    #[arg(long = "package", value_name = "FILE.u")]
    pub packages: Vec<PathBuf>,
    /// The order in which actors are ticked [default: retail]
    #[arg(long, value_name = "NAME")]
    pub scheduler: Option<String>,
    /// How the player moves: `retail` or `arena` [default: retail]
    #[arg(long, value_name = "NAME")]
    pub movement: Option<Movement>,
    /// Switch on one of the game's comforts, such as skip-cutscenes (repeatable)
    #[arg(long = "comfort", value_name = "NAME")]
    pub comforts: Vec<String>,
    /// Write a replay of this run
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Play a replay, with its own map, settings and input, and check that it goes as recorded
    #[arg(long, value_name = "FILE", conflicts_with_all = ["input", "hz", "record"])]
    pub replay: Option<PathBuf>,
    /// Go on from a moment or a snapshot, or play a bug report up to its moment
    #[arg(long, value_name = "FILE", conflicts_with_all = ["map", "record", "replay"])]
    pub resume: Option<PathBuf>,
    /// Where the game's saves and settings are kept [default: the player's own in a window, otherwise nowhere]
    #[arg(long, value_name = "DIR", conflicts_with_all = ["record", "replay"])]
    pub user_folder: Option<PathBuf>,
    /// Folders of the original's saves, which are only read.
    #[arg(skip)]
    pub retail_saves: Vec<PathBuf>,
    /// Ticks a second, from 10 to 200, or `variable` [default: 60, or the game's own]
    #[arg(long, value_parser = rate)]
    pub hz: Option<Rate>,
    /// Starts the game's random numbers
    #[arg(long)]
    pub seed: Option<u32>,
    /// Fail on a script error, or a missing native or asset
    #[arg(long)]
    pub strict: bool,
    /// Print an actor's events, state changes, latent actions, moves and spawns (repeatable)
    #[arg(long, value_name = "ACTOR")]
    pub events: Vec<String>,
    /// Print script's Log lines
    #[arg(long)]
    pub log: bool,
    /// Threads that prepare a level; the results do not depend on it [default: one for each core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=256))]
    pub threads: Option<u16>,
    #[command(flatten)]
    pub choice: Choice,
    /// The debugger that is to follow the game.
    #[arg(skip)]
    pub debugger: Option<Debugger>,
    /// The profile of the game that [`open`](Self::open) has opened.
    #[arg(skip)]
    pub opened_profile: OnceLock<GameProfile>,
    /// The file of `--replay`, which may be a pipe and so is read once.
    #[arg(skip)]
    pub opened_replay: OnceLock<Replay>,
}

impl Flags {
    /// Opens the game, with the language and the mods of a replay or a bug report unless flags say otherwise. The
    /// number of threads is set first, since opening the built-in game may have to build it.
    pub(crate) fn open(&self, game: &Path) -> Result<Install> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        }
        self.check_outputs(&[])?;
        let mut choice = self.choice.clone();
        if let Some(file) = self.resume.as_deref().filter(|file| BugReport::is_report_file(file)) {
            let report = BugReport::read(file)?;
            choice.language.get_or_insert(report.language);
            if choice.mods.is_empty() && report.mods.iter().all(|path| path.exists()) {
                choice.mods = report.mods;
            }
        }
        choice.language = choice.language.or(self.replay()?.and_then(Replay::language).map(str::to_owned));
        let (install, profile) = choice.open(game)?;
        self.opened_profile.get_or_init(|| profile);
        Ok(install)
    }

    pub(crate) fn replay(&self) -> Result<Option<&Replay>> {
        if let Some(file) = self.replay.as_ref().filter(|_| self.opened_replay.get().is_none()) {
            _ = self.opened_replay.set(Replay::parse(&file.display().to_string(), &read_file(file)?)?);
        }
        Ok(self.opened_replay.get())
    }

    /// Fails if the recording, or one of a command's other outputs, would destroy a file.
    pub(crate) fn check_outputs(&self, others: &[(Option<&Path>, FileKind)]) -> Result<()> {
        let named = [&self.input, &self.replay, &self.resume, &self.choice.profile].into_iter().flatten();
        let inputs: Vec<&Path> = named.chain(&self.packages).map(PathBuf::as_path).collect();
        overwriting::check(&[&[(self.record.as_deref(), FileKind::Replay)], others].concat(), &inputs)
    }

    pub(crate) fn profile(&self) -> &GameProfile {
        self.opened_profile.get_or_init(GameProfile::default)
    }

    pub(crate) fn rate(&self) -> Rate {
        self.hz.unwrap_or(Rate::Fixed(self.profile().hz.unwrap_or(DEFAULT_HZ)))
    }

    /// The length of tick number `tick` in seconds, in a run without a window. There are no frames to measure, so
    /// variable steps are spread evenly between those of 120 and 30 Hz, in an order that depends only on the seed.
    pub(crate) fn step(&self, tick: usize) -> f64 {
        const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
        match self.rate() {
            Rate::Fixed(hz) => hz.recip(),
            Rate::Variable => {
                let fraction = ((tick as f64 + f64::from(self.seed.unwrap_or(0))) * GOLDEN_RATIO).fract();
                (1.0 + 3.0 * fraction) / 120.0
            }
        }
    }

    /// Overrides each option whose flag was given, and sets where the user's files are.
    pub(crate) fn apply(&self, options: &mut Options) {
        options.map = self.map.clone().or(options.map.take());
        options.user_folder = self.user_folder.clone();
        options.retail_saves = self.retail_saves.clone();
        self.apply_rules(options);
    }

    /// The part of [`apply`](Self::apply) that sets how a game is run. It leaves the map and the user's files alone.
    pub(crate) fn apply_rules(&self, options: &mut Options) {
        options.strict = self.strict;
        options.debugger = self.debugger.clone().map(Into::into);
        options.seed = self.seed.unwrap_or(options.seed);
        options.scheduler = self.scheduler.as_ref().unwrap_or(&options.scheduler).clone();
        options.movement = self.movement.unwrap_or(options.movement);
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Rate {
    Fixed(f64),
    Variable,
}

fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=SECONDS_PER_DAY).contains(seconds));
    seconds.ok_or(format!("expected a number from 0 to {SECONDS_PER_DAY}"))
}

/// Parses `--hz`. The bounds match retail's limits on `DeltaTime`, 0.005 to 0.1 s.
fn rate(text: &str) -> Result<Rate, String> {
    match text.parse() {
        Ok(hz @ 10.0..=200.0) => Ok(Rate::Fixed(hz)),
        _ if text.eq_ignore_ascii_case("variable") => Ok(Rate::Variable),
        _ => Err("expected a number from 10 to 200, or `variable`".into()),
    }
}
