//! W15: taking a moment, against a tick's period, and going back, against loading the level.

use std::sync::Arc;
use std::time::Instant;

use wandwork_engine::{Game, InputEvent, Key, Options};
use wandwork_package::Install;

use crate::{RUNS, STEP, has_corpus, median, seconds_of, show, support};

const FIVE_MINUTES: u64 = 5 * 60 * 60;

pub(crate) fn run() {
    measure(Install::from_files(wandwork_demo::files()), "Castle");
    if has_corpus() {
        measure(support::corpus(), "Early_Potions");
    }
}

/// By the wall clock, since loading has several threads.
fn wall_seconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64()
}

fn measure(install: Install, map: &str) {
    let (install, mut options) = (Arc::new(install), Options::default());
    options.map = Some(map.to_owned());
    let mut game = Game::start(install.clone(), &options).unwrap();
    game.watch_for_moments();
    game.input(InputEvent::Press(Key::from_name("Up").unwrap()));
    let mut moments = Vec::new();
    for tick in 1..=FIVE_MINUTES {
        game.input(InputEvent::Mouse { dx: 5.0, dy: 0.0 });
        game.tick(STEP);
        if tick % (FIVE_MINUTES / RUNS as u64) == 0 {
            moments.push(seconds_of(|| drop(game.moment().unwrap())));
        }
    }
    let share = moments.iter().copied().fold(0.0, f64::max) / f64::from(STEP);
    show(
        &format!("W15 a moment in {map}"),
        moments,
        &format!("(the slowest is {share:.2} of a tick's period)"),
    );

    // The packages are in memory, as at a change of level. Each rewind ends just before a snapshot, which is furthest
    // from the one that it must start at.
    let runs = (0..RUNS as u64).map(|run| {
        let mut loaded = None;
        let load = wall_seconds(|| loaded = Some(Game::start(install.clone(), &options).unwrap()));
        let back = wall_seconds(|| game.rewind(1 + run * FIVE_MINUTES / RUNS as u64).unwrap());
        game.undo().unwrap();
        (load, back)
    });
    let (loads, backs): (Vec<f64>, Vec<f64>) = runs.unzip();
    let ratio = median(backs.iter().copied()) / median(loads);
    show(&format!("W15 going back in {map}"), backs, &format!("({ratio:.2} of loading it)"));
}
