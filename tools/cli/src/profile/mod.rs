//! `wandwork profile`

mod chrome;
mod page;

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};
use wandwork_engine::MessageKind;
use wandwork_engine::debug::{Profile, Share};
use wandwork_world::CapturedFrame;
use wandwork_world::scene::{Culling, DrawList};

use crate::flags::Flags;
use crate::output;
use crate::overwriting::FileKind;
use crate::session::Session;
use crate::timing::{percentiles, rounded};

/// The limit on a trace's spans. So many take some 40 MB, which Perfetto still opens quickly.
const MAX_SPANS: usize = 400_000;
/// The report's lists that grow with the game, and that `--top` cuts short.
const RANKINGS: [&str; 5] = ["systems", "classes", "actors", "functions", "archetypes"];

/// Plays without a window, and reports where the time and memory go
#[derive(clap::Args)]
pub(crate) struct Args {
    /// An install folder, a disc image, or `demo`
    game: PathBuf,
    #[command(flatten)]
    flags: Flags,
    /// Write one page with a timeline, a flame graph and a map
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the first ticks, call by call, as a Chrome trace for Perfetto
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Keep this many rows of each list [default: 10, or all with --json]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// A profiled run.
pub(crate) struct Measured {
    profile: Profile,
    /// The milliseconds of each tick, by a clock outside the game.
    tick_ms: Vec<f64>,
    pub report: Value,
}

pub(crate) fn run(args: Args) -> Result<()> {
    args.flags
        .check_outputs(&[(args.html.as_deref(), FileKind::Page), (args.trace.as_deref(), FileKind::Trace)])?;
    let mut session = Session::start(args.flags.open(&args.game)?, &args.flags)?;
    let mut measured = measure(&mut session, &args.flags, if args.trace.is_some() { MAX_SPANS } else { 0 });
    if let Some(path) = &args.trace {
        wandwork_package::write_file(path, chrome::trace(&measured.profile).as_bytes())?;
    }
    if let Some(path) = &args.html {
        wandwork_package::write_file(path, page::html(&measured, &session.game.floor_plan()).as_bytes())?;
    }
    keep_top(&mut measured.report, args.top.unwrap_or(if args.json { usize::MAX } else { 10 }));
    output::report(&measured.report, args.json)?;
    session.finish()
}

pub(crate) fn keep_top(report: &mut Value, rows: usize) {
    for key in RANKINGS {
        if let Some(list) = report[key].as_array_mut() {
            list.truncate(rows);
        }
    }
}

pub(crate) fn measure(session: &mut Session, flags: &Flags, max_spans: usize) -> Measured {
    let seconds = session.length(flags);
    let mut tick_ms = Vec::new();
    session.game.start_profile(max_spans);
    while !session.is_over(seconds) {
        tick_ms.push(session.tick(flags.step(tick_ms.len())));
        let messages = session.game.take_messages().into_iter();
        for message in messages.filter(|message| flags.log || message.kind != MessageKind::Log) {
            output::note_lines(message);
        }
    }
    let profile = session.game.finish_profile();
    let whole: f64 = tick_ms.iter().sum();
    let rows = |shares: &[Share]| -> Value {
        let row = |share: &Share| {
            let percent = (share.self_ms / whole * 1000.0).round() / 10.0;
            let [self_ms, total_ms] = [share.self_ms, share.total_ms].map(rounded);
            json!({
                "name": share.name,
                "self_ms": self_ms,
                "percent": percent,
                "total_ms": total_ms,
                "calls": share.calls,
            })
        };
        shares.iter().map(row).collect()
    };
    let load = profile.load.iter().map(|phase| (phase.name.clone(), json!(rounded(phase.total_ms))));
    let mut report = json!({
        "map": session.game.report().map,
        "ticks": tick_ms.len(),
        "load_ms": load.collect::<serde_json::Map<_, _>>(),
        "tick_ms": percentiles(tick_ms.clone()),
        "systems": rows(&profile.systems),
        "classes": rows(&profile.classes),
        "actors": rows(&profile.actors),
        "functions": rows(&profile.functions),
        "collision_queries": profile.queries,
        "awake_actors": profile.awake,
        "dormant_actors": profile.dormant,
        "archetypes": profile.archetypes,
        "draws": draws(&session.game.capture_frame()),
        "objects": profile.objects,
        "peak_memory_mb": peak_bytes().map(|bytes| (bytes as f64 / 1e5).round() / 10.0),
        "state_hash": format!("{:016x}", session.game.state_hash()),
    });
    session.add_counters(&mut report);
    Measured { profile, tick_ms, report }
}

/// What the last frame asks of a renderer, in a wide window. No GPU is needed to tell.
fn draws(CapturedFrame { frame, emitters }: &CapturedFrame) -> Value {
    let mut list = DrawList::default();
    if let Some(scene) = &frame.scene {
        scene.select(&frame.camera.view(16.0 / 9.0), &frame.movers, Culling::On, &mut list);
    }
    let calls = || list.solid.iter().chain(&list.blended);
    json!({
        "level_calls": calls().count(),
        "level_triangles": calls().map(|draw| draw.indices.len() / 3).sum::<usize>(),
        "meshes": frame.meshes.len(),
        "sprites": frame.sprites.len(),
        "decals": frame.decals.len(),
        "emitters": emitters.len(),
    })
}

#[cfg(target_os = "linux")]
fn peak_bytes() -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"))?;
    Some(peak.parse::<usize>().ok()? * 1024)
}

/// The memory that the process holds at present. A level's memory is kept until the level ends, so this is near the
/// peak.
#[cfg(not(target_os = "linux"))]
fn peak_bytes() -> Option<usize> {
    memory_stats::memory_stats().map(|memory| memory.physical_mem)
}
