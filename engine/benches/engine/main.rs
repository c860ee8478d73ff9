//! Times scripts, ticks and loading. Words on the command line, such as `W7`, choose workloads.

#[path = "../../tests/engine/support.rs"]
mod support;

mod against_lua;
mod loading;

use std::time::Instant;

use wandwork_engine::{Game, Options};
use wandwork_package::Install;

const RUNS: usize = 15;
const STEP: f32 = 1.0 / 60.0;
const SCRIPTS: [&str; 4] = [
    include_str!("scripts/Workloads.uc"),
    include_str!("scripts/Idler.uc"),
    include_str!("scripts/Ticker.uc"),
    include_str!("scripts/Walker.uc"),
];

fn main() {
    let chosen: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if chosen == [loading::CHILD] {
        return loading::load_once();
    }
    let is_chosen =
        |name: &str| chosen.is_empty() || chosen.iter().any(|word| word.eq_ignore_ascii_case(name));
    println!("The median of {RUNS} runs");
    if is_chosen("W4") {
        against_lua::run();
    }
    if let Err(error) = Install::open(&support::corpus_folder()) {
        return println!("the rest is skipped, since the corpus is not there: {error}");
    }
    let workloads: [(&str, fn()); 7] = [
        ("W1", || script("W1  integer loop, an iteration", "IntegerLoop 200", "41412", 200 * 5000)),
        ("W2", || script("W2  PlayerPawn.CheckBob, a call", "Bob 20000", "20000", 20_000)),
        ("W3", || script("W3  GameInfo.GetIntOption, a call", "Option 2000", "9", 2000)),
        ("W5", || ticks("W5  a tick with 1,000 idle actors", "Idler", 1000)),
        ("W6", || ticks("W6  a tick with 1,000 ticking actors", "Ticker", 1000)),
        ("W7", || ticks("W7  a tick with 300 walking pawns", "Walker", 300)),
        ("W10", loading::run),
    ];
    workloads.into_iter().filter(|(name, _)| is_chosen(name)).for_each(|(_, run)| run());
}

fn seconds_of(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn show(name: &str, seconds: f64, remark: &str) {
    let (scale, unit) = [(1e3, "ms"), (1e6, "µs"), (1e9, "ns")]
        .into_iter()
        .find(|(scale, _)| seconds * scale >= 1.0)
        .unwrap_or((1e9, "ns"));
    println!("{name:<44} {:7.2} {unit}  {remark}", seconds * scale);
}

fn street() -> Game {
    let install = support::corpus();
    support::add_scripts(&install, "Bench", &SCRIPTS);
    let mut options = Options::default();
    options.map = Some("SCR-CityStreet?Game=Bench.Workloads".into());
    let mut game = Game::start(install, &options).unwrap();
    (0..60).for_each(|_| game.tick(STEP));
    game
}

fn script(name: &str, call: &str, expected: &str, count: u32) {
    let (mut game, command) = (street(), format!("call Workloads.{call}"));
    let runs = (0..RUNS).map(|_| seconds_of(|| assert_eq!(game.command(&command).unwrap(), expected)));
    show(name, median(runs) / f64::from(count), "");
}

fn ticks(name: &str, class: &str, count: u32) {
    const TICKS: u32 = 200;
    let mut game = street();
    assert_eq!(
        game.command(&format!("call Workloads.Populate Bench.{class} {count}")).unwrap(),
        count.to_string()
    );
    let actors = game.report().actors;
    let seconds = median((0..RUNS).map(|_| seconds_of(|| (0..TICKS).for_each(|_| game.tick(STEP)))));
    assert_eq!((game.report().actors, game.report().script_errors), (actors, 0));
    let walking = game.command("call Workloads.CountWalkers").unwrap();
    let remark = if walking == "0" { String::new() } else { format!("({walking} at over half speed)") };
    show(name, seconds / f64::from(TICKS), &remark);
}
