//! `wandwork simulate`

mod watch;
mod writes;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use wandwork_engine::debug::Condition;
use wandwork_engine::{Game, MessageKind};
use wandwork_platform::SoundFile;
use wandwork_render::write_png;

use self::watch::Watch;
use self::writes::Writes;
use crate::flags::Flags;
use crate::look::LookFlags;
use crate::overwriting::FileKind;
use crate::session::{Session, note_untraced};
use crate::timing::{milliseconds, percentile};
use crate::{interrupt, output};

const SCREENSHOT: [u32; 2] = [1024, 768];
/// How long `--until` waits unless `--seconds` says otherwise.
const UNTIL_SECONDS: f64 = 600.0;

/// Plays a game without a window, and reports how it went
///
/// Without --seconds it runs for 10 seconds, or until a second after the last input if that is later. With --until it
/// runs for up to 10 minutes.
#[derive(clap::Args)]
pub(crate) struct Args {
    /// A game's folder, disc image or zip, or `demo`
    game: PathBuf,
    #[command(flatten)]
    flags: Flags,
    /// Print a field after every tick; a class's name stands for all its actors (repeatable)
    #[arg(long, value_name = "ACTOR.FIELD")]
    watch: Vec<String>,
    /// Print only the watched fields, as CSV
    #[arg(long, requires = "watch", conflicts_with_all = ["json", "log", "events", "writes"])]
    csv: bool,
    /// List every change of a field, with the actor, the function and the line that made it (repeatable)
    #[arg(long, value_name = "ACTOR.FIELD")]
    writes: Vec<String>,
    /// Stop after the first tick at whose end this holds, such as "Player.Health < 50"; fail if none does
    #[arg(long, value_name = "CONDITION")]
    until: Option<Condition>,
    /// Save the game as it is at the end, for --resume
    #[arg(long, value_name = "FILE")]
    snapshot: Option<PathBuf>,
    /// Save the last frame
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
    #[command(flatten)]
    look: LookFlags,
    /// Save all that is heard
    #[arg(long, value_name = "WAV")]
    sound: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(mut args: Args) -> Result<()> {
    args.flags.check_outputs(&[
        (args.screenshot.as_deref(), FileKind::Png),
        (args.sound.as_deref(), FileKind::Wav),
        (args.snapshot.as_deref(), FileKind::Snapshot),
    ])?;
    // The renderer is made first, so that a long run is not wasted for want of a driver.
    let renderer = args.screenshot.is_some().then(|| args.look.renderer()).transpose()?;
    let install = args.flags.open(&args.game)?;
    let mut writes = Writes::attach(&args.writes, &mut args.flags);
    let loading = Instant::now();
    let mut session = Session::start(install, &args.flags)?;
    let load_ms = milliseconds(loading);
    let mut lines = Lines::default();
    let mut watch = Watch::new(&args.watch);
    let mut tick_ms = Vec::new();
    lines.take(&mut session.game, &args)?;
    watch.sample(&mut session.game, 0.0)?;
    writes.collect(&mut session.game)?;
    for actor in args.until.iter().flat_map(Condition::actors) {
        ensure!(session.game.may_come_to_exist(actor), "--until: no actor or class is named {actor}");
    }
    let has_arrived = |game: &mut Game| match &args.until {
        Some(condition) => game.holds(condition).context("--until"),
        None => Ok(false),
    };
    let mut is_there = has_arrived(&mut session.game)?;

    let waits = args.until.is_some() && args.flags.seconds.is_none();
    let seconds = session.length(&args.flags).max(if waits { UNTIL_SECONDS } else { 0.0 });
    let mut sound = args.sound.as_deref().map(SoundFile::create).transpose()?;
    let Flags { strict, record, replay, resume, user_folder, .. } = &args.flags;
    let only_prints = !strict
        && args.until.is_none()
        && [record, replay, resume, user_folder, &args.screenshot, &args.sound, &args.snapshot] == [&None; 7];
    while !(is_there || session.is_over(seconds) || only_prints && output::is_stdout_closed()) {
        // Returning drops the outputs, which completes a new file and leaves an old one as it was.
        ensure!(!interrupt::is_requested(), "interrupted at tick {}", tick_ms.len());
        let before = session.time;
        tick_ms.push(session.tick(args.flags.step(tick_ms.len())));
        if let Some(file) = &mut sound {
            let problems = file.add(&session.game.sound(), session.time - before)?;
            for problem in problems.iter() {
                output::note(format!("note: {problem}"));
            }
        }
        lines.take(&mut session.game, &args)?;
        watch.sample(&mut session.game, session.time)?;
        writes.collect(&mut session.game)?;
        is_there = has_arrived(&mut session.game)?;
    }
    let has_missed = args.until.is_some() && !is_there;
    if let Some(path) = args.snapshot.as_ref().filter(|_| !has_missed) {
        wandwork_package::write_file(path, &session.game.snapshot()?)?;
    }

    if let Some(file) = sound {
        file.finish()?;
    }
    if let Some((mut renderer, path)) = renderer.zip(args.screenshot.as_ref()) {
        let image =
            renderer.image(&session.frame(), session.game.particles(1.0), SCREENSHOT[0], SCREENSHOT[1])?;
        write_png(&image, path)?;
    }
    if args.csv {
        output::print(&watch.csv())?;
    } else {
        let mut report = json!({});
        for (key, is_wanted, value) in [
            ("log", args.flags.log && args.json, lines.log.into()),
            ("events", !args.flags.events.is_empty() && args.json, lines.events.into()),
            ("watch", !args.watch.is_empty(), watch.rows()),
            ("writes", !args.writes.is_empty(), writes.rows(args.json)),
        ] {
            if is_wanted {
                report[key] = value;
            }
        }
        summarize(&mut session, load_ms, tick_ms, &mut report);
        output::report(&report, args.json)?;
    }
    for name in session.game.untraced_names() {
        note_untraced(&name);
    }
    for field in watch.unseen().chain(writes.unseen()) {
        output::note(format!("note: {field}: there was no such actor at the end of any tick"));
    }
    if is_there {
        session.stop_early();
    }
    session.finish()?;
    ensure!(!has_missed, "--until: it did not hold in {} ticks", session.game.report().ticks);
    Ok(())
}

pub(crate) fn summarize(session: &mut Session, load_ms: f64, mut tick_ms: Vec<f64>, report: &mut Value) {
    tick_ms.sort_by(f64::total_cmp);
    let game = session.game.report();
    for (key, value) in [
        ("ticks", json!(game.ticks)),
        ("actors", json!(game.actors)),
        ("absent_actors", json!(game.absent_actors)),
        ("script_errors", json!(game.script_errors)),
        ("missing_natives", json!(game.missing_natives)),
        ("missing_assets", json!(game.missing_assets)),
        ("load_ms", json!(load_ms)),
        ("tick_ms", json!({ "median": percentile(&tick_ms, 50), "p99": percentile(&tick_ms, 99) })),
        // The hash is text, because many readers of JSON keep only 53 bits of a number.
        ("state_hash", json!(format!("{:016x}", session.game.state_hash()))),
        ("player", session.player()),
    ] {
        report[key] = value;
    }
    session.add_counters(report);
}

/// The lines that are kept for `--json`. Otherwise they are printed as they come.
#[derive(Default)]
struct Lines {
    log: Vec<String>,
    events: Vec<String>,
}

impl Lines {
    fn take(&mut self, game: &mut Game, args: &Args) -> Result<()> {
        for message in game.take_messages() {
            match message.kind {
                MessageKind::Log if !args.flags.log => {}
                MessageKind::Log if args.json => self.log.push(message.text),
                MessageKind::Event if args.json => self.events.push(message.text),
                MessageKind::Log | MessageKind::Event => output::print_line(&message.text)?,
                _ => output::note_lines(message),
            }
        }
        Ok(())
    }
}
