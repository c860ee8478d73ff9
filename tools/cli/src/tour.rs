//! `wandwork tour`

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use serde_json::{Value, json};
use wandwork_engine::{InputScript, MessageKind};
use wandwork_package::Install;

use crate::flags::{DEFAULT_HZ, Flags};
use crate::session::Session;
use crate::{compare, game, output, profile};

const WALK: &str = "0.5 press Up\n2 press Space\n2.1 release Space\n10.5 release Up";

/// This field goes up when the cutscene hears that a command is done, so it shows when a cue arrives.
const CUE: &str = "FirstLesson.NextCommand";
const PROFILE_ROWS: usize = 5;

/// The stops of the walk: the time in seconds, what is happening then, and a field that shows it. The field's value is
/// read from the running game.
const STOPS: [(f64, &str, &str); 10] = [
    (0.5, "GameInfo.Login has given the player a pawn", "PlayerPawn.Physics"),
    (1.9, "Up is held: a walk down the hall", "PlayerPawn.Velocity"),
    (2.2, "Space was tapped: a jump", "PlayerPawn.Physics"),
    (7.8, "The stair", "PlayerPawn.Physics"),
    (9.2, "A trigger swings the classroom's door", "Door.Rotation"),
    (10.0, "Running in has started a cutscene", "Pupil.State"),
    (11.0, "It leads the player down the aisle", "Pupil.Mark"),
    (13.0, "Up an invisible ramp to the desk, in time", "Pupil.Timeouts"),
    (13.5, "The controls are given back", "Pupil.State"),
    (14.0, "Meanwhile the caretaker patrols the hall's paths", "Caretaker.NextStop"),
];

/// Plays a recorded walk through the built-in game, with no display or GPU, and tells what happened
#[derive(clap::Args, Default)]
pub(crate) struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let install = Arc::new(game::open(Path::new(game::DEMO))?);
    let flags = Flags {
        map: Some("Castle".to_owned()),
        seconds: STOPS.last().map(|stop| stop.0),
        ..Flags::default()
    };
    let start = |flags: &Flags| -> Result<Session> {
        let mut session = Session::start(install.clone(), flags)?;
        session.script = InputScript::parse("the tour", WALK.as_bytes())?;
        Ok(session)
    };
    let mut session = start(&flags)?;
    let started = Instant::now();
    let mut stops = Vec::new();
    for (time, what, field) in STOPS {
        while !session.is_over(time) {
            session.tick(DEFAULT_HZ.recip());
        }
        let values = session.game.watch(field)?.into_iter().map(|(name, value)| format!("{name} = {value}"));
        let shows = values.collect::<Vec<_>>().join("; ");
        let location = session.game.report().player.map(|player| player.location.round().to_array());
        stops.push(json!({ "time": time, "what": what, "player": location, "shows": shows }));
    }
    let run_ms = started.elapsed().as_millis() as u64;
    let messages = session.game.take_messages().into_iter();
    for message in messages.filter(|message| message.kind != MessageKind::Log) {
        output::note_lines(message);
    }

    let game = session.game.report();
    let walk = json!({ "stops": stops, "ticks": game.ticks, "actors": game.actors, "run_ms": run_ms });
    let story = play_through(install.clone())?;

    let plan = compare::Plan {
        start: &start,
        schedulers: &["retail", "phased"].map(str::to_owned),
        seeds: &[],
        tolerance: Default::default(),
        only: &[CUE.to_owned()],
        flags: &flags,
    };
    let compared = plan.compare()?.to_json();
    let mut profiled = profile::measure(&mut start(&flags)?, &flags, &profile::Plan::default(), None)?.report;
    profile::keep_top(&mut profiled, PROFILE_ROWS);
    if args.json {
        let mut report = walk;
        report["playthrough"] = story;
        report["compare"] = compared;
        report["profile"] = profiled;
        output::report(&report, true)?;
    } else {
        let part =
            |report: &Value, keys: &[&str]| keys.iter().map(|&key| (key, report[key].clone())).collect();
        for (heading, report) in [
            ("The built-in game's UnrealScript, run as bytecode on recorded keys:", walk),
            ("\nThe whole game, from its title menu to its ending, after each part:", story),
            (
                "\n`wandwork compare`: in the order that most engines have, the cutscene hears a cue a tick late.",
                part(&compared, &["first_divergence", "costs"]),
            ),
            (
                "\n`wandwork profile`: where that walk's time goes.",
                part(&profiled, &["tick_ms", "systems", "functions", "peak_memory_mb"]),
            ),
        ] {
            output::print(&format!("{heading}\n\n"))?;
            output::report(&report, false)?;
        }
    }
    session.require_faultless()
}

fn play_through(install: Arc<Install>) -> Result<Value> {
    let flags = Flags { strict: true, ..Flags::default() };
    let mut session = Session::start(install, &flags)?;
    let mut parts = Vec::new();
    let chapters: Vec<&str> = wandwork_demo::PLAYTHROUGH.split("\n\n# ").skip(1).collect();
    session.script = InputScript::parse("the playthrough", wandwork_demo::PLAYTHROUGH.as_bytes())?;
    let start_of = |chapter: &&str| chapter.lines().nth(1)?.split(' ').next()?.parse().ok();
    for (index, chapter) in chapters.iter().enumerate() {
        let end = chapters.get(index + 1).and_then(start_of).unwrap_or_else(|| session.length(&flags));
        while !session.is_over(end) {
            session.tick(DEFAULT_HZ.recip());
        }
        let [health, points] = ["Player.Health", "Player.Points"]
            .map(|field| session.game.watch(field).ok().and_then(|mut values| Some(values.pop()?.1)));
        let part = chapter.lines().next();
        let map = session.game.report().map;
        parts.push(
            json!({ "time": end.round(), "part": part, "map": map, "health": health, "points": points }),
        );
    }
    session.require_faultless()?;
    Ok(json!({ "parts": parts }))
}
