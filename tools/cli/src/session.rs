//! What the commands that run a game share: their flags, and a game with its clock and scripted input.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use wandwork_engine::{Game, InputEvent, InputScript, Movement, Options};
use wandwork_package::{Install, Package};

use crate::bug_report::BugReport;
use crate::game::Choice;
use crate::game_profile::{Cure, Profile};
use crate::output::floats;
use crate::tape::Tape;

/// Times closer than this many seconds are the same moment.
const INSTANT: f64 = 1e-5;
pub(crate) const USUAL_HZ: f64 = 60.0;
const USUAL_SECONDS: f64 = 10.0;
const A_DAY: f64 = 86_400.0;
/// Days of input, a line for each tick.
const LARGEST_INPUT: u64 = 256 << 20;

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
    /// Write a replay of this run
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Play a replay, with its own map, settings and input, and check that it goes as recorded
    #[arg(long, value_name = "FILE", conflicts_with_all = ["input", "hz", "record"])]
    pub replay: Option<PathBuf>,
    /// Go on from a snapshot, or play a bug report up to its moment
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
    /// That of the game which these flags have opened.
    #[arg(skip)]
    pub known: OnceLock<Profile>,
}

impl Flags {
    /// Sets the number of threads first, since opening the built-in game may have to build it.
    pub(crate) fn open(&self, game: &Path) -> Result<Install> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
        }
        let mut choice = self.choice.clone();
        if let Some(file) = self.resume.as_deref().filter(|file| BugReport::is_one(file)) {
            choice.language.get_or_insert(BugReport::read(file)?.language);
        }
        let (install, profile) = choice.open(game)?;
        self.known.get_or_init(|| profile);
        Ok(install)
    }

    pub(crate) fn profile(&self) -> &Profile {
        self.known.get_or_init(Profile::default)
    }

    pub(crate) fn rate(&self) -> Rate {
        self.hz.unwrap_or(Rate::Fixed(self.profile().hz.unwrap_or(USUAL_HZ)))
    }

    /// With no frames to measure, variable steps are spread evenly between those of 120 and 30 Hz, in an
    /// order that depends only on the seed.
    pub(crate) fn step(&self, tick: usize) -> f64 {
        const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
        match self.rate() {
            Rate::Fixed(hz) => hz.recip(),
            Rate::Variable => {
                let share = ((tick as f64 + f64::from(self.seed.unwrap_or(0))) * GOLDEN_RATIO).fract();
                (1.0 + 3.0 * share) / 120.0
            }
        }
    }

    /// Changes those options that a flag was given for.
    pub(crate) fn apply(&self, options: &mut Options) {
        options.map = self.map.clone().or(options.map.take());
        options.strict = self.strict;
        (options.user_folder, options.retail_saves) = (self.user_folder.clone(), self.retail_saves.clone());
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
    pub tape: Tape,
    /// The sum of the steps, in seconds.
    pub time: f64,
    pub cures: Vec<Cure>,
    /// The map that they were last given to.
    pub cured: String,
}

impl Session {
    pub(crate) fn start(install: impl Into<Arc<Install>>, flags: &Flags) -> Result<Self> {
        let (install, script) = (install.into(), flags.input.as_deref().map(read_input).transpose()?);
        add_packages(&install, &flags.packages)?;
        let (mut game, tape) = Tape::start(install, flags)?;
        flags.events.iter().for_each(|actor| game.trace_events(actor));
        // A replay holds their commands already.
        let cures = if matches!(tape, Tape::None | Tape::Recording(..)) {
            flags.profile().cures.clone()
        } else {
            Vec::new()
        };
        Ok(Self { game, script: script.unwrap_or_default(), tape, time: 0.0, cures, cured: String::new() })
    }

    /// Feeds the scripted input that is due, then ticks. A replay has steps of its own. Returns the
    /// milliseconds that the tick itself took.
    pub(crate) fn tick(&mut self, seconds: f64) -> f64 {
        let seconds = self.tape.next_step().unwrap_or(seconds);
        self.cure();
        self.script.due(self.time).for_each(|event| self.game.input(event));
        let ticking = Instant::now();
        self.game.tick(seconds as f32);
        let milliseconds = ticking.elapsed().as_nanos() as f64 / 1e6;
        self.time += seconds;
        self.tape.advance(&mut self.game);
        milliseconds
    }

    fn cure(&mut self) {
        if self.cured == self.game.map() {
            return;
        }
        let map = self.game.map().to_owned();
        let cures =
            self.cures.iter().filter(|cure| cure.map.as_ref().is_none_or(|it| it.eq_ignore_ascii_case(&map)));
        cures
            .flat_map(|cure| &cure.commands)
            .for_each(|line| self.game.input(InputEvent::Command(line.clone())));
        self.cured = map;
    }

    pub(crate) fn is_over(&self, seconds: f64) -> bool {
        self.game.wants_exit() || self.tape.is_over() || self.time + INSTANT >= seconds
    }

    /// How long a run without a window lasts.
    pub(crate) fn length(&self, flags: &Flags) -> f64 {
        let after_input = self.script.end().map_or(0.0, |end| end + 1.0);
        let usual =
            if self.tape.next_step().is_some() { f64::INFINITY } else { USUAL_SECONDS.max(after_input) };
        flags.seconds.unwrap_or(usual)
    }

    /// Closes a recording, and fails if a replay has diverged or `--strict` is not met.
    pub(crate) fn finish(&mut self) -> Result<()> {
        self.tape.finish(&mut self.game)?;
        self.require_faultless()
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

fn read_input(file: &Path) -> Result<InputScript> {
    Ok(InputScript::parse(&file.display().to_string(), &read_file(file)?)?)
}

/// The file may be a pipe.
pub(crate) fn read_file(file: &Path) -> Result<Vec<u8>> {
    let (name, mut bytes) = (file.display().to_string(), Vec::new());
    let read =
        std::fs::File::open(file).and_then(|file| file.take(LARGEST_INPUT + 1).read_to_end(&mut bytes));
    ensure!(read.context(name.clone())? as u64 <= LARGEST_INPUT, "{name}: larger than 256 MiB");
    Ok(bytes)
}
