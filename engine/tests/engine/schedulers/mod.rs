//! The schedulers on crowds, and what a scheduler can see.

mod batched;
mod interface;

use std::sync::{Arc, LazyLock};

use wandwork_engine::{Game, Options};
use wandwork_package::Install;

use crate::support;

const STEP: f32 = 1.0 / 64.0;
const SCRIPTS: [&str; 4] = [
    include_str!("scripts/Throng.uc"),
    include_str!("scripts/Rover.uc"),
    include_str!("scripts/Dart.uc"),
    include_str!("scripts/Chime.uc"),
];

/// Nine rooms with pillars, triggers and a few walkers.
static ROOMS: LazyLock<Arc<Install>> =
    LazyLock::new(|| with_scripts(Install::from_files(wandwork_demo::stress(300, 9).unwrap())));

fn with_scripts(install: Install) -> Arc<Install> {
    support::add_scripts(&install, "Test", &SCRIPTS);
    install.into()
}

fn options(map: &str, scheduler: &str) -> Options {
    let mut options = Options::default();
    options.map = Some(format!("{map}?Game=Test.Throng"));
    options.scheduler = scheduler.to_owned();
    options.long_first_ticks = false;
    options
}

/// Starts a map and fills it. Each of `crowds` holds the arguments of `Throng.Populate`.
fn populated(install: &Arc<Install>, map: &str, scheduler: &str, crowds: &[&str]) -> Game {
    let mut game = Game::start(install.clone(), &options(map, scheduler)).unwrap();
    for crowd in crowds {
        assert_ne!(game.command(&format!("call Throng.Populate Test.{crowd}")).unwrap(), "0", "{map}");
    }
    game
}

fn run(game: &mut Game, ticks: u32) -> u64 {
    for _ in 0..ticks {
        game.tick(STEP);
    }
    game.state_hash()
}

fn counter(game: &Game, name: &str) -> u64 {
    game.scheduler_counters().into_iter().find(|(known, _)| known == name).unwrap().1
}

/// The sum of an integer field over all the actors of a class.
fn total(game: &mut Game, field: &str) -> i64 {
    game.watch(field).unwrap().iter().map(|(_, value)| value.parse::<i64>().unwrap()).sum()
}
