//! Tests that play the built-in game's first level.

mod debugging;
mod saving;

use std::sync::{Arc, LazyLock};

use wandwork_engine::{Game, Movement, Options};
use wandwork_package::Install;

static DEMO: LazyLock<Arc<Install>> = LazyLock::new(|| Install::from_files(wandwork_demo::files()).into());

fn castle(scheduler: &str, movement: Movement) -> (Game, Options) {
    let mut options = Options::default();
    (options.map, options.scheduler, options.movement) = (Some("Castle".into()), scheduler.into(), movement);
    (Game::start(DEMO.clone(), &options).unwrap(), options)
}

fn run(game: &mut Game, ticks: u32) {
    (0..ticks).for_each(|_| game.tick(1.0 / 60.0));
}
