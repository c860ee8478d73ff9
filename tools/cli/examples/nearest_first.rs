//! The `wandwork` executable with one more scheduler, which ticks actors from the camera outward.
//!
//! ```sh
//! cargo run --release --example nearest_first -- compare demo --schedulers retail,nearest-first
//! ```

use std::ffi::OsString;
use std::process::ExitCode;

use wandwork_engine::{Level, Scheduler, Systems, register_scheduler};

struct NearestFirst;

impl Scheduler for NearestFirst {
    fn tick(&mut self, level: &mut Level, delta_time: f32) {
        let (viewer, mut order) = (level.viewer(), level.actors());
        order.sort_by_cached_key(|&actor| level.location(actor).distance(viewer) as u32);
        level.visit(order, |level, actor| level.run(actor, Systems::all(), delta_time));
    }
}

fn run(words: impl IntoIterator<Item = OsString>) -> ExitCode {
    register_scheduler("nearest-first", || Box::new(NearestFirst));
    wandwork::run(words)
}

fn main() -> ExitCode {
    run(std::env::args_os())
}

#[test]
fn it_runs_under_every_command() {
    let folder = tempfile::tempdir().unwrap();
    let [game, replay, page] = ["game", "replay", "page"].map(|name| folder.path().join(name));
    let run = |words: &str, paths: &[&std::path::Path]| {
        let words = words.split(' ').map(OsString::from).chain(paths.iter().map(OsString::from));
        assert_eq!(run(words), ExitCode::SUCCESS);
    };
    run("wandwork demo stress --actors 50 --rooms 1", &[&game]);
    run("wandwork simulate --seconds 1 --scheduler nearest-first --record", &[&replay, &game]);
    assert!(std::fs::read_to_string(&replay).unwrap().contains("scheduler nearest-first"));
    run("wandwork compare --schedulers nearest-first --replay", &[&replay, &game]);
    run("wandwork profile --seconds 1 --top 0 --scheduler nearest-first --html", &[&page, &game]);
    assert!(std::fs::read_to_string(&page).unwrap().contains("Crowd.Wanderer"));
}
