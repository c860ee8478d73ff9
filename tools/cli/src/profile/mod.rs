//! `wandwork profile`

mod budget;
mod chrome;
mod page;
mod report;
mod ticks;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde_json::Value;
use wandwork_engine::MessageKind;
use wandwork_engine::debug::Profile;

use self::budget::{Allowance, Budget};
pub(crate) use self::report::keep_top;
use self::ticks::Ticks;
use crate::flags::Flags;
use crate::frames::{Drawing, DrawingFlags};
use crate::output;
use crate::overwriting::FileKind;
use crate::session::{Session, note_untraced};

/// The limit on a trace's spans. So many take some 60 MB, which Perfetto still opens quickly.
const MAX_SPANS: usize = 400_000;

/// Plays without a window, and reports where the time and memory go
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A game's folder, disc image or zip, or `demo`
    game: PathBuf,
    #[command(flatten)]
    flags: Flags,
    /// Profile only these ticks, counted from 1, such as 2900, 100..200 or 100..
    #[arg(long, value_name = "FROM..TO")]
    ticks: Option<Ticks>,
    /// Write one page with a timeline, a flame graph and a map
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the profiled ticks, call by call, as a Chrome trace for Perfetto
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Fail if the run does more work than an earlier one, whose --json is in this file
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// How far the counts may exceed the baseline, or one count's limit: 2%, nodes=20% or sweeps=50000 [default: 5%]
    #[arg(long, value_name = "LIMIT", value_delimiter = ',')]
    budget: Vec<Allowance>,
    #[command(flatten)]
    drawing: DrawingFlags,
    /// Keep this many rows of each list [default: 10, or all with --json]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// What to measure of a run.
#[derive(Default)]
pub(crate) struct Plan {
    ticks: Ticks,
    max_spans: usize,
    keeps_walls: bool,
}

/// A profiled run.
pub(crate) struct Measured {
    profile: Profile,
    /// The number of the first tick that was profiled.
    first_tick: u64,
    /// The milliseconds of each tick, by a clock outside the game.
    tick_ms: Vec<f64>,
    /// The levels in which those ticks began, in order, each with its count of ticks.
    levels: Vec<(String, usize)>,
    /// Each level's floor plan, if the plan asked for them.
    walls: BTreeMap<String, Vec<[[f32; 2]; 2]>>,
    pub report: Value,
}

pub(crate) fn run(args: Args) -> Result<()> {
    args.flags
        .check_outputs(&[(args.html.as_deref(), FileKind::Page), (args.trace.as_deref(), FileKind::Trace)])?;
    let budget = Budget::new(args.baseline.as_deref(), &args.budget)?;
    let install = Arc::new(args.flags.open(&args.game)?);
    let mut session = Session::start(install.clone(), &args.flags)?;
    let mut drawing = Drawing::start(&args.drawing, &session.game, args.flags.map.as_deref())?;
    let plan = Plan {
        ticks: args.ticks.unwrap_or_default(),
        max_spans: if args.trace.is_some() { MAX_SPANS } else { 0 },
        keeps_walls: args.html.is_some(),
    };
    let mut measured = measure(&mut session, &args.flags, &plan, drawing.as_mut())?;
    let findings = drawing.map_or(Ok(Vec::new()), |drawing| drawing.finish(install, args.html.is_some()))?;
    if let Some(path) = &args.trace {
        wandwork_package::write_file(path, chrome::trace(&measured.profile).as_bytes())?;
        if let Some(tick) = measured.profile.spans.get(MAX_SPANS - 1).and_then(|span| span.tick) {
            output::note(format!("note: the trace is full at tick {tick}; choose other ticks with --ticks"));
        }
    }
    if let Some(path) = &args.html {
        wandwork_package::write_file(path, page::html(&measured, &findings).as_bytes())?;
    }
    let verdict = budget.check(&mut measured.report);
    let top = args.top.unwrap_or(if args.json { usize::MAX } else { 10 });
    keep_top(&mut measured.report, top);
    if args.json {
        for found in &findings {
            measured.report[found.key()] = found.to_json(top);
        }
    } else {
        measured.report["worst_ticks"] = report::summaries(&measured.report["worst_ticks"]);
    }
    output::report(&measured.report, args.json)?;
    if !args.json {
        findings.iter().try_for_each(|found| output::print(&found.to_text(top)))?;
    }
    for name in session.game.untraced_names() {
        note_untraced(&name);
    }
    session.finish().and(verdict)
}

pub(crate) fn measure(
    session: &mut Session,
    flags: &Flags,
    plan: &Plan,
    mut drawing: Option<&mut Drawing>,
) -> Result<Measured> {
    let Ticks { first, last } = plan.ticks;
    let seconds = if last.is_some() { flags.seconds.unwrap_or(f64::INFINITY) } else { session.length(flags) };
    let mut ticks_run = 0;
    while ticks_run + 1 < first && !session.is_over(seconds) {
        play_tick(session, flags, &mut ticks_run);
    }
    ensure!(
        first == 1 || !session.is_over(seconds),
        "the run ends after tick {ticks_run}, before tick {first} of --ticks"
    );
    let (mut tick_ms, mut levels, mut walls) = (Vec::new(), Vec::<(String, usize)>::new(), BTreeMap::new());
    session.game.start_detailed_profile(plan.max_spans);
    while Some(ticks_run) != last && !session.is_over(seconds) {
        match levels.last_mut().filter(|(map, _)| map == session.game.map()) {
            Some((_, ticks)) => *ticks += 1,
            None => {
                let map = session.game.map().to_owned();
                if plan.keeps_walls {
                    walls.entry(map.clone()).or_insert_with(|| session.game.floor_plan());
                }
                levels.push((map, 1));
            }
        }
        let ms = play_tick(session, flags, &mut ticks_run);
        session.game.end_profiled_tick(ticks_run, ms);
        tick_ms.push(ms);
        if let Some(drawing) = &mut drawing {
            drawing.after_tick(&session.game, ticks_run)?;
        }
    }
    if Some(ticks_run) == last {
        session.stop_early();
    }
    let profile = session.game.finish_profile();
    let mut measured = Measured { profile, first_tick: first, tick_ms, levels, walls, report: Value::Null };
    measured.report = report::of(&measured, session);
    Ok(measured)
}

/// Runs the next tick, prints its messages, and returns its milliseconds.
fn play_tick(session: &mut Session, flags: &Flags, ticks_run: &mut u64) -> f64 {
    let ms = session.tick(flags.step(*ticks_run as usize));
    *ticks_run += 1;
    let messages = session.game.take_messages().into_iter();
    for message in messages.filter(|message| flags.log || message.kind != MessageKind::Log) {
        output::note_lines(message);
    }
    ms
}
