//! What the commands that run a game share: their flags, and a game with its clock and scripted input.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use wandwork_engine::{Game, InputScript, Options};
use wandwork_package::{Install, Package};

use crate::output::floats;

/// Times closer than this many seconds are the same moment.
const INSTANT: f64 = 1e-5;
pub(crate) const USUAL_HZ: f64 = 60.0;
const A_DAY: f64 = 86_400.0;
/// Days of input, a line for each tick.
const LARGEST_INPUT: u64 = 256 << 20;

#[derive(clap::Args, Default)]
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
    /// Ticks a second, from 10 to 200, or `variable` [default: 60]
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
}

impl Flags {
    /// Sets the number of threads first, since opening the built-in game may have to build it.
    pub(crate) fn open(&self, game: &Path) -> Result<Install> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        }
        crate::game::open(game)
    }

    pub(crate) fn rate(&self) -> Rate {
        self.hz.unwrap_or(Rate::Fixed(USUAL_HZ))
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Rate {
    Fixed(f64),
    Variable,
}

fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=A_DAY).contains(seconds));
    seconds.ok_or(format!("expected a number from 0 to {A_DAY}"))
}

/// The bounds are those of retail's step.
fn rate(text: &str) -> Result<Rate, String> {
    match text.parse() {
        Ok(hz @ 10.0..=200.0) => Ok(Rate::Fixed(hz)),
        _ if text.eq_ignore_ascii_case("variable") => Ok(Rate::Variable),
        _ => Err("expected a number from 10 to 200, or `variable`".into()),
    }
}

pub(crate) struct Session {
    pub game: Game,
    pub script: InputScript,
    /// The sum of the steps, in seconds.
    pub time: f64,
}

impl Session {
    pub(crate) fn start(install: Install, flags: &Flags) -> Result<Self> {
        let script = flags.input.as_deref().map(read_input).transpose()?.unwrap_or_default();
        let mut options = Options::default();
        options.map = flags.map.clone();
        add_packages(&install, &flags.packages)?;
        options.strict = flags.strict;
        options.seed = flags.seed.unwrap_or(options.seed);
        options.scheduler = flags.scheduler.clone().unwrap_or(options.scheduler);
        let mut game = Game::start(install, &options)?;
        flags.events.iter().for_each(|actor| game.trace_events(actor));
        Ok(Self { game, script, time: 0.0 })
    }

    /// Feeds the scripted input that is due, then ticks.
    pub(crate) fn tick(&mut self, seconds: f64) {
        self.script.due(self.time).for_each(|event| self.game.input(event));
        self.game.tick(seconds as f32);
        self.time += seconds;
    }

    pub(crate) fn is_over(&self, seconds: f64) -> bool {
        self.game.wants_exit() || self.time + INSTANT >= seconds
    }

    /// The player's place, facing and physics, or null if there is no player.
    pub(crate) fn player(&self) -> Value {
        self.game.report().player.map_or(Value::Null, |player| {
            json!({
                "location": floats(player.location),
                "rotation": player.rotation.to_array(),
                "physics": player.physics,
            })
        })
    }

    /// What `--strict` asks for.
    pub(crate) fn require_faultless(&self) -> Result<()> {
        self.game.failure().map_or(Ok(()), |failure| Err(failure.into()))
    }
}

pub(crate) fn add_packages(install: &Install, files: &[PathBuf]) -> Result<()> {
    Ok(files.iter().try_for_each(|file| Package::open(file).map(|package| drop(install.add(package))))?)
}

/// The file may be a pipe.
fn read_input(file: &Path) -> Result<InputScript> {
    let (name, mut bytes) = (file.display().to_string(), Vec::new());
    let read =
        std::fs::File::open(file).and_then(|file| file.take(LARGEST_INPUT + 1).read_to_end(&mut bytes));
    ensure!(read.context(name.clone())? as u64 <= LARGEST_INPUT, "{name}: larger than 256 MiB");
    Ok(InputScript::parse(&name, &bytes)?)
}
