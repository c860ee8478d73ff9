//! Times `simulate` on crowds of walkers, by turns with an earlier build that `WANDWORK_RELEASED` names.
//!
//! The earlier build makes the maps and compiles the scripts, so both play the same files.

use std::path::{Path, PathBuf};
use std::process::Command;

const ROUNDS: usize = 9;
const CURRENT: &str = env!("CARGO_BIN_EXE_wandwork");
const WALKER: &str = include_str!("../../../engine/benches/engine/scripts/Walker.uc");
const WORKLOADS: &str = include_str!("../../../engine/benches/engine/scripts/Workloads.uc");
const STREET: &str = "class Street extends Workloads;\n\
    exec function Fill() { Assert(Populate(class'Walker', 300) == 300); }\n";

/// Runs a build in a folder, and returns what it printed.
fn run(program: &Path, folder: &Path, words: &[&str]) -> Vec<u8> {
    let output = Command::new(program).current_dir(folder).env("WANDWORK_HOME", folder).args(words).output();
    let output = output.unwrap_or_else(|error| panic!("{}: {error}", program.display()));
    assert!(output.status.success(), "{words:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// The median tick of 20 seconds, in milliseconds.
fn tick(program: &Path, folder: &Path, words: &[&str]) -> f64 {
    let printed = run(program, folder, &[&["simulate", "--seconds", "20", "--json"], words].concat());
    let report: serde_json::Value = serde_json::from_slice(&printed).unwrap();
    assert_eq!(report["script_errors"], 0, "{words:?}");
    report["tick_ms"]["median"].as_f64().unwrap()
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Prints the medians of two columns of the rounds, and the median of their ratio.
fn show<const N: usize>(name: &str, rounds: &[[f64; N]], slow: usize, fast: usize) {
    let column = |index: usize| median(rounds.iter().map(|round| round[index]));
    let ratio = median(rounds.iter().map(|round| round[slow] / round[fast]));
    println!("{name:<48} {ratio:5.2}×  ({:.3} ms against {:.3})", column(fast), column(slow));
}

fn street(released: &Path, folder: &Path) {
    let cached = || std::env::home_dir().unwrap_or_default().join(".cache/wandwork-corpus");
    let corpus = std::env::var_os("WANDWORK_CORPUS").map_or_else(cached, PathBuf::from);
    if !corpus.is_dir() {
        return println!("W7  is skipped, since only the corpus has its map");
    }
    let (classes, corpus) = (folder.join("Bench/Classes"), corpus.to_str().unwrap());
    std::fs::create_dir_all(&classes).unwrap();
    for (name, text) in [("Walker.uc", WALKER), ("Workloads.uc", WORKLOADS), ("Street.uc", STREET)] {
        std::fs::write(classes.join(name), text).unwrap();
    }
    std::fs::write(folder.join("fill.txt"), "0 command Fill\n").unwrap();
    run(released, folder, &["compile", "Bench", "--game", corpus]);
    let words =
        [corpus, "--package", "Bench.u", "--map", "SCR-CityStreet?Game=Bench.Street", "--input", "fill.txt"];
    let round = |_| [released, Path::new(CURRENT)].map(|program| tick(program, folder, &words));
    show("W7  300 walking pawns, against released", &(0..ROUNDS).map(round).collect::<Vec<_>>(), 0, 1);
}

fn stress(released: &Path, folder: &Path) {
    run(released, folder, &["demo", "stress", "--actors", "20000", "--rooms", "400", "large"]);
    run(released, folder, &["demo", "stress", "--actors", "2000", "--rooms", "40", "small"]);
    let current = Path::new(CURRENT);
    let round = |_| {
        [
            tick(released, folder, &["large"]),
            tick(current, folder, &["large"]),
            tick(current, folder, &["small"]),
            tick(current, folder, &["large", "--scheduler", "batched"]),
        ]
    };
    let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
    show("W12 the large map, against released", &rounds, 0, 1);
    show("W12 a tenth of it, against the large map", &rounds, 1, 2);
    show("W14 the large map under batched, against released", &rounds, 0, 3);
}

fn main() {
    let Some(released) = std::env::var_os("WANDWORK_RELEASED") else {
        return println!("This is skipped, since WANDWORK_RELEASED does not name an earlier `wandwork`");
    };
    let (released, folder) = (std::path::absolute(released).unwrap(), tempfile::tempdir().unwrap());
    println!("The median of {ROUNDS} rounds");
    street(&released, folder.path());
    stress(&released, folder.path());
}
