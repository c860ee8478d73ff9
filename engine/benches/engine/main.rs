//! Times scripts, ticks and loading. Words on the command line, such as `W7`, choose workloads.

#[path = "../../tests/engine/support.rs"]
mod support;

mod columns;
mod growth;
mod history;
mod loading;
mod tools;

use cpu_time::ThreadTime;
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
    if let [word, folder, map] = &chosen[..]
        && word == loading::CHILD
    {
        return loading::load_once(folder, map);
    }
    let is_chosen =
        |name: &str| chosen.is_empty() || chosen.iter().any(|word| word.eq_ignore_ascii_case(name));
    println!("The median of {RUNS} runs");
    if !has_corpus() {
        println!("Generated maps stand in, since the corpus is not there");
    }
    let workloads: &[(&str, fn())] = &[
        ("W1", || script("W1  integer loop, an iteration", street(), "IntegerLoop 200", "41412", 200 * 5000)),
        ("W2", bob),
        ("W3", || script("W3  GameInfo.GetIntOption, a call", street(), "Option 2000", "9", 2000)),
        ("W5", || ticks("W5  a tick with 1,000 idle actors", "Idler", 1000)),
        ("W6", || ticks("W6  a tick with 1,000 ticking actors", "Ticker", 1000)),
        ("W7", || ticks("W7  a tick with 300 walking pawns", "Walker", 300)),
        ("W10", loading::large_map),
        ("W12", loading::scaling),
        ("W14", columns::run),
        ("W15", history::run),
        ("growth", growth::run),
        ("schedulers", tools::schedulers),
        ("profiling", tools::profiling),
    ];
    workloads.iter().filter(|(name, _)| is_chosen(name)).for_each(|(_, run)| run());
}

fn has_corpus() -> bool {
    Install::open(&support::corpus_folder()).is_ok()
}

/// The thread's own time, which other programs disturb less than the wall clock's.
fn seconds_of(work: impl FnOnce()) -> f64 {
    let start = ThreadTime::now();
    work();
    start.elapsed().as_secs_f64()
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// The best run is the one to go by on a busy machine.
fn show(name: &str, seconds: Vec<f64>, remark: &str) {
    let best = seconds.iter().copied().fold(f64::INFINITY, f64::min);
    let mut units = [(1e3, "ms"), (1e6, "µs")].into_iter();
    let (scale, unit) = units.find(|(scale, _)| best * scale >= 1.0).unwrap_or((1e9, "ns"));
    println!("{name:<44} {:7.2} {unit}  best {:7.2} {unit}  {remark}", median(seconds) * scale, best * scale);
}

fn settled(install: Install, url: &str, scheduler: &str) -> Game {
    let mut options = Options::default();
    (options.map, options.scheduler) = (Some(url.into()), scheduler.into());
    let mut game = Game::start(install, &options).unwrap();
    (0..60).for_each(|_| game.tick(STEP));
    game
}

fn street() -> Game {
    let (install, map) = match has_corpus() {
        true => (support::corpus(), "SCR-CityStreet"),
        false => (Install::from_files(wandwork_demo::stress(9, 25).unwrap()), "Stress"),
    };
    support::add_scripts(&install, "Bench", &SCRIPTS);
    settled(install, &format!("{map}?Game=Bench.Workloads"), "retail")
}

fn crowded_street(class: &str, count: u32) -> Game {
    let mut game = street();
    let placed = game.command(&format!("call Workloads.Populate Bench.{class} {count}"));
    assert_eq!(placed.unwrap(), count.to_string());
    game
}

fn bob() {
    if !has_corpus() {
        return println!("W2  is skipped, since only the corpus has its function");
    }
    let install = support::corpus();
    support::add_scripts(&install, "Bench", &[&SCRIPTS[..], &[include_str!("scripts/Bobber.uc")]].concat());
    let game = settled(install, "SCR-CityStreet?Game=Bench.Bobber", "retail");
    script("W2  PlayerPawn.CheckBob, a call", game, "Bob 20000", "20000", 20_000);
}

fn script(name: &str, mut game: Game, call: &str, expected: &str, count: u32) {
    let command = format!("call Workloads.{call}");
    let runs = (0..RUNS).map(|_| seconds_of(|| assert_eq!(game.command(&command).unwrap(), expected)));
    show(name, runs.map(|seconds| seconds / f64::from(count)).collect(), "");
}

fn mean_tick(game: &mut Game, ticks: u32) -> f64 {
    seconds_of(|| (0..ticks).for_each(|_| game.tick(STEP))) / f64::from(ticks)
}

fn ticks(name: &str, class: &str, count: u32) {
    let mut game = crowded_street(class, count);
    let actors = game.report().actors;
    let seconds = (0..RUNS).map(|_| mean_tick(&mut game, 200)).collect();
    assert_eq!((game.report().actors, game.report().script_errors), (actors, 0));
    let walking = game.command("call Workloads.CountWalkers").unwrap();
    let walking = if walking == "0" { String::new() } else { format!("{walking} at over half speed, ") };
    show(name, seconds, &format!("({walking}hash {:016x})", game.state_hash()));
}
