//! From nothing to the end of the first tick, each time in a process of its own.

use std::process::Command;

use wandwork_engine::{Game, Options};

use crate::{RUNS, STEP, median, seconds_of, show, support};

/// The argument that makes the benchmark load once and print what that took.
pub(crate) const CHILD: &str = "load-once";

pub(crate) fn load_once() {
    let mut options = Options::default();
    options.map = Some("AS-LavaFort][".into());
    let mut game = None;
    let seconds = seconds_of(|| game.insert(Game::start(support::corpus(), &options).unwrap()).tick(STEP));
    // Only Linux tells.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"));
    println!("{seconds} {}", peak.unwrap_or("NaN"));
}

pub(crate) fn run() {
    let once = |_| {
        let printed = Command::new(std::env::current_exe().unwrap()).arg(CHILD).output().unwrap().stdout;
        let numbers: Vec<f64> =
            String::from_utf8_lossy(&printed).split_whitespace().map(|word| word.parse().unwrap()).collect();
        (numbers[0], numbers[1] * 1024.0 / 1e6)
    };
    let (seconds, megabytes): (Vec<_>, Vec<_>) = (0..RUNS).map(once).unzip();
    show(
        "W10 loading a large map, to its first tick",
        median(seconds),
        &format!("({:.1} MB at most)", median(megabytes)),
    );
}
