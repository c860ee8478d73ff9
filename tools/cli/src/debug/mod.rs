//! `wandwork debug`: a debug adapter, through which an editor runs a game. See docs/debugging.md.
//!
//! The game has the main thread, which a window needs. A second thread reads the editor's requests. It answers those
//! that need no game, so that breakpoints can be set while the game is busy or paused, and passes on the rest.

mod inspection;
mod launch;
mod protocol;
mod requests;
mod sources;

use std::sync::mpsc;

use anyhow::{Result, anyhow, ensure};
use serde_json::json;
use wandwork_engine::debug::Debugger;

use self::inspection::Inspector;
use self::launch::Launch;
use crate::output::{self, Stream};
use crate::session::Session;
use crate::{interrupt, play};

/// Lets an editor debug a game's scripts, by the Debug Adapter Protocol on standard input and output
///
/// The editor's launch configuration names the game and its flags.
#[derive(clap::Args)]
pub(crate) struct Args {}

pub(crate) fn run(_: Args) -> Result<()> {
    output::divert(|stream, text| {
        let category = match stream {
            Stream::Output => "stdout",
            Stream::Error => "stderr",
        };
        protocol::send_event("output", json!({ "category": category, "output": text }));
    });
    let (start, started) = mpsc::channel();
    let reader = std::thread::spawn(move || requests::serve(start));
    if let Ok((launch, inspector)) = started.recv() {
        let outcome = run_game(launch, inspector);
        if let Err(error) = &outcome {
            output::note(format!("error: {error:#}"));
        }
        protocol::send_event("exited", json!({ "exitCode": i32::from(outcome.is_err()) }));
        protocol::send_event("terminated", json!({}));
    }
    // An editor says goodbye after the game has ended, and expects an answer. After a signal none is waited for.
    while !reader.is_finished() {
        if interrupt::is_requested() {
            return Ok(());
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    reader.join().map_err(|_| anyhow!("the reader of requests has crashed"))?
}

fn run_game(launch: Launch, mut inspector: Inspector) -> Result<()> {
    let Launch { game, mut flags, has_window, stops_on_entry, is_debugged } = launch;
    if is_debugged {
        let breakpoints = inspector.changed_breakpoints().unwrap_or_default();
        flags.debugger = Some(Debugger::with_client(inspector, breakpoints, stops_on_entry));
    }
    if has_window {
        return play::run(play::Args {
            game: Some(game),
            continues: false,
            slot: None,
            flags,
            look: Default::default(),
        });
    }
    let mut session = Session::start(flags.open(&game)?, &flags)?;
    let seconds = session.length(&flags);
    for tick in 0.. {
        for message in session.game.take_messages() {
            inspection::show(message);
        }
        if session.is_over(seconds) {
            break;
        }
        ensure!(!interrupt::is_requested(), "stopped at tick {tick}");
        session.tick(flags.step(tick));
    }
    // The end of a bug report is its moment, from which one goes back to the cause.
    session.game.stop_in_debugger();
    output::print_line(&format!("state_hash {:016x}", session.game.state_hash()))?;
    session.finish()
}
