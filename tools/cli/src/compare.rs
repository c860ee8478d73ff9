//! `wandwork compare`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use wandwork_engine::{Game, MessageKind};

use crate::flags::Flags;
use crate::output;
use crate::session::Session;
use crate::timing::percentiles;

/// Events are shown for this many ticks either side of a divergence.
const TICKS_AROUND: usize = 1;
const MAX_EVENTS: usize = 200;

/// Runs two schedulers on the same input, and finds where the games first differ
///
/// A scheduler that differs from itself is a fault, and the exit status is 1 then.
#[derive(clap::Args)]
#[command(mut_arg("scheduler", |flag| flag.hide(true).conflicts_with("schedulers")))]
#[command(mut_arg("record", |flag| flag.hide(true).conflicts_with("schedulers")))]
pub(crate) struct Args {
    /// An install folder, a disc image, or `demo`
    game: PathBuf,
    /// Two names, or one to check against itself
    #[arg(long, value_name = "A,B", value_parser = pair)]
    schedulers: [String; 2],
    /// Compare only this field; a class's name stands for all its actors (repeatable)
    #[arg(long, value_name = "ACTOR.FIELD")]
    only: Vec<String>,
    #[command(flatten)]
    flags: Flags,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn pair(text: &str) -> Result<[String; 2], String> {
    match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [one] => Ok([one, one].map(str::to_owned)),
        [first, second] => Ok([first, second].map(str::to_owned)),
        _ => Err("expected one name or two".into()),
    }
}

pub(crate) fn run(args: Args) -> Result<()> {
    let install = Arc::new(args.flags.open(&args.game)?);
    let start = |scheduler: &str| {
        Session::start(
            install.clone(),
            &Flags { scheduler: Some(scheduler.to_owned()), ..args.flags.clone() },
        )
    };
    let report = compare(&start, &args.schedulers, &args.only, &args.flags)?;
    output::report(&report, args.json)?;
    let [first, second] = &args.schedulers;
    let is_deterministic = !first.eq_ignore_ascii_case(second) || report["first_divergence"].is_null();
    ensure!(is_deterministic, "two runs under {first} differ, so something is not deterministic");
    Ok(())
}

struct Divergence {
    tick: usize,
    actor: String,
    field: String,
    values: [String; 2],
}

/// Plays both schedulers and reports the first difference. The two runs take turns tick by tick, so that both costs are
/// measured under the same load.
pub(crate) fn compare(
    start: &dyn Fn(&str) -> Result<Session>,
    schedulers: &[String; 2],
    only: &[String],
    flags: &Flags,
) -> Result<Value> {
    let mut runs = [start(&schedulers[0])?, start(&schedulers[1])?];
    // A misspelt field fails before any time is spent.
    for field in only {
        runs[0].game.watch(field)?;
    }
    let seconds = runs[0].length(flags);
    let mut costs = [Vec::new(), Vec::new()];
    let mut found = None;
    while !runs.iter().any(|run| run.is_over(seconds)) {
        let tick = costs[0].len();
        // The runs alternate in going first, since the second finds the caches warm.
        for side in [tick % 2, 1 - tick % 2] {
            costs[side].push(runs[side].tick(flags.step(tick)));
            let messages = runs[side].game.take_messages().into_iter();
            let is_shown =
                |kind| side == 0 && kind != MessageKind::Event && (kind != MessageKind::Log || flags.log);
            for message in messages.filter(|message| is_shown(message.kind)) {
                output::note_lines(message);
            }
        }
        let [first, second] = &mut runs;
        found = found.or_else(|| divergence(tick + 1, [&mut first.game, &mut second.game], only));
    }
    let ticks = costs[0].len();
    let mut sides = Vec::new();
    for ((run, name), costs) in runs.iter_mut().zip(schedulers).zip(costs) {
        run.finish()?;
        let mut side = json!({ "scheduler": name, "state_hash": format!("{:016x}", run.game.state_hash()) });
        side["tick_ms"] = percentiles(costs);
        sides.push(side);
    }
    let mut report = json!({ "ticks": ticks, "first_divergence": null, "costs": sides });
    if let Some(Divergence { tick, actor, field, values }) = found {
        report["first_divergence"] =
            json!({ "tick": tick, "actor": actor, "field": field, "values": values });
        let mut events = Vec::new();
        for name in schedulers {
            let lines = events_around(start(name)?, tick, &actor, flags).into_iter();
            events.extend(lines.map(|line| json!({ "scheduler": name, "event": line })));
        }
        report["events"] = events.into();
    }
    Ok(report)
}

fn divergence(tick: usize, [first, second]: [&mut Game; 2], only: &[String]) -> Option<Divergence> {
    if only.is_empty() {
        let found = first.first_difference(second)?;
        return Some(Divergence { tick, actor: found.actor, field: found.field, values: found.values });
    }
    only.iter().find_map(|field| {
        // An actor that is gone from one game has no value there.
        let sides = [first.watch(field), second.watch(field)].map(Result::unwrap_or_default);
        let same = sides[0].iter().zip(&sides[1]).take_while(|(a, b)| a == b).count();
        let (name, _) = sides[0].get(same).or(sides[1].get(same))?;
        let value = |side: &Vec<(String, String)>| {
            side.iter().find(|(other, _)| other == name).map_or("(absent)", |(_, value)| value).to_owned()
        };
        let (actor, field) = name.split_once('.')?;
        Some(Divergence {
            tick,
            actor: actor.into(),
            field: field.into(),
            values: sides.each_ref().map(value),
        })
    })
}

/// Plays again to trace the player and the actor that differs, around `tick`. This works because a run is the same
/// every time.
fn events_around(mut run: Session, tick: usize, actor: &str, flags: &Flags) -> Vec<String> {
    let first = tick.saturating_sub(TICKS_AROUND + 1);
    let mut events = Vec::new();
    for index in 0..tick + TICKS_AROUND {
        if index == first {
            for name in [actor, "Player"] {
                run.game.trace_events(name);
            }
        }
        run.game.take_messages();
        run.tick(flags.step(index));
        let messages = run.game.take_messages().into_iter().filter(|_| index >= first);
        events.extend(messages.filter_map(|message| match message.kind {
            MessageKind::Event => Some(message.text),
            MessageKind::Log => Some(format!("tick {}: log: {}", index + 1, message.text)),
            _ => None,
        }));
    }
    events.truncate(MAX_EVENTS);
    events
}
