//! `wandwork tour`

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use serde_json::json;
use wandwork_engine::{InputScript, MessageKind};

use crate::session::{Flags, Session, USUAL_HZ};
use crate::{game, output};

const WALK: &str = "0.5 press Up\n2 press Space\n2.1 release Space\n10.5 release Up";

/// When to look, what the walk is doing then, and a field that shows it. What is found is not scripted.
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
    let mut session = Session::start(game::open(Path::new(game::DEMO))?, &Flags::default())?;
    session.script = InputScript::parse("the tour", WALK.as_bytes())?;
    let (started, mut stops) = (Instant::now(), Vec::new());
    for (time, what, field) in STOPS {
        while !session.is_over(time) {
            session.tick(USUAL_HZ.recip());
        }
        let values = session.game.watch(field)?.into_iter().map(|(name, value)| format!("{name} = {value}"));
        let shows = values.collect::<Vec<_>>().join("; ");
        let location = session.game.report().player.map(|player| player.location.round().to_array());
        stops.push(json!({ "time": time, "what": what, "player": location, "shows": shows }));
    }
    let run_ms = started.elapsed().as_millis() as u64;
    let messages = session.game.take_messages().into_iter();
    messages.filter(|message| message.kind != MessageKind::Log).for_each(output::note_lines);

    if !args.json {
        output::print("The built-in game's UnrealScript, run as bytecode on recorded keys:\n\n")?;
    }
    let game = session.game.report();
    let report = json!({ "stops": stops, "ticks": game.ticks, "actors": game.actors, "run_ms": run_ms });
    output::report(&report, args.json)?;
    session.require_faultless()
}
