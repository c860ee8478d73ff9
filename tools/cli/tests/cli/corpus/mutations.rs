//! Real files with seeded damage. `FUZZ_CASES=20000` runs more of them, from the seed `FUZZ_FROM`.

#[path = "../../../../../tests/tests/fuzz/dice.rs"]
mod dice;

use std::process::Command;

use wandwork_package::{ObjectRef, Package};

use self::dice::Dice;
use super::{folder, packages};
use crate::support::Desk;

/// A shell wrapper that allows 1 GiB of address space and 10 s of processor time.
const LIMITS: &str = "ulimit -v 1048576 && ulimit -t 10 && exec \"$@\"";

#[test]
#[ignore = "needs the corpus"]
fn inspect_and_simulate_give_a_result_or_an_error_that_names_the_file() {
    let number = |name, usual| std::env::var(name).map_or(usual, |text| text.parse::<u64>().unwrap());
    let (desk, mut paths, first) = (Desk::new(), packages(), number("FUZZ_FROM", 0));
    paths.sort();
    let mut all: Vec<Package> = paths.iter().map(|path| Package::open(path).unwrap()).collect();
    all.sort_by_key(|package| package.bytes().len());
    let is_map = |package: &&Package| package.file().ends_with(".unr");
    let (mut faults, mut refusals) = (Vec::new(), 0);
    for seed in first..first + number("FUZZ_CASES", 60) {
        let mut dice = Dice(seed);
        // Small files are favoured, since they find as many faults as large files do and are quicker.
        let original = &all[dice.below(all.len()).min(dice.below(all.len()))];
        let name = std::path::Path::new(original.file()).file_name().unwrap().to_str().unwrap();
        desk.write(name, dice.damage_package(original));
        let imports_it = |map: &&Package| {
            (0..map.imports().len())
                .any(|index| map.path(ObjectRef::from_import(index)).eq_ignore_ascii_case(original.name()))
        };
        let user = all.iter().filter(is_map).find(imports_it).or(all.iter().find(is_map)).unwrap().name();
        let game = folder().display().to_string();
        let level =
            if is_map(&original) { vec!["--map", name] } else { vec!["--map", user, "--package", name] };
        for arguments in [
            vec!["inspect", name, "--game", &game],
            [&["simulate", &game, "--seconds", "1"], &level[..]].concat(),
        ] {
            let plain = desk.command("");
            let mut command = Command::new("sh");
            command
                .args(["-c", LIMITS, "sh"])
                .arg(plain.get_program())
                .args(&arguments)
                .current_dir(desk.path(""));
            let output = command
                .envs(plain.get_envs().filter_map(|(key, value)| Some((key, value?))))
                .output()
                .unwrap();
            let said = [output.stdout, output.stderr].map(|text| String::from_utf8_lossy(&text).into_owned());
            let is_named = [original.name(), user].iter().any(|name| said.concat().contains(name));
            refusals += usize::from(output.status.code() == Some(1));
            if !(output.status.success() || output.status.code() == Some(1) && is_named) {
                let last: Vec<&str> = said[1].lines().rev().take(4).collect();
                faults.push(format!("seed {seed}: {arguments:?}: {}: {last:?}", output.status));
                eprintln!("{}", faults[faults.len() - 1]);
            }
        }
        std::fs::remove_file(desk.path(name)).unwrap();
    }
    eprintln!("{refusals} runs were refused");
    assert!(faults.is_empty() && refusals > 0, "{}", faults.join("\n"));
}
