//! Five programs in UnrealScript and in Lua 5.4, run by turns.

use std::process::Command;

use wandwork_package::Install;
use wandwork_script::{Vm, call};

use crate::{RUNS, median, seconds_of, show, support};

const PROGRAMS: [&str; 5] = ["Integers", "Vectors", "Calls", "Fields", "Strings"];

/// The result and the seconds, by Lua's own clock.
fn in_lua(program: &str) -> std::io::Result<(i32, f64)> {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/engine/programs.lua");
    let printed =
        String::from_utf8_lossy(&Command::new("lua5.4").args([file, program]).output()?.stdout).into_owned();
    let (result, seconds) = printed.trim().split_once('\t').expect("two numbers");
    Ok((result.parse().unwrap(), seconds.parse().unwrap()))
}

pub(crate) fn run() {
    if let Err(error) = in_lua(PROGRAMS[0]) {
        return println!("W4  is skipped, since lua5.4 cannot be run: {error}");
    }
    let install = Install::from_files(wandwork_demo::base());
    support::add_scripts(
        &install,
        "Bench",
        &[include_str!("scripts/Programs.uc"), include_str!("scripts/Tripler.uc")],
    );
    let mut vm = Vm::new::<Vm>(install.into()).unwrap();
    let class = vm.find_class("Bench.Programs").unwrap();
    let object = vm.new_object(class);
    let mut product = 1.0;
    for program in PROGRAMS {
        let event = vm.event(program);
        let pair = |_| {
            let (expected, theirs) = in_lua(program).unwrap();
            let ours = seconds_of(|| {
                assert_eq!(call(&mut vm, object, event, ()).map(|reply| vm.result(reply)), Some(expected))
            });
            (ours, theirs / ours)
        };
        let (times, ratios): (Vec<_>, Vec<_>) = (0..RUNS).map(pair).unzip();
        let ratio = median(ratios);
        show(&format!("W4  {}", program.to_lowercase()), times, &format!("({ratio:.2}× Lua's speed)"));
        product *= ratio;
    }
    println!("{:<44} {:7.2}× Lua's speed", "W4  geometric mean", product.powf(1.0 / PROGRAMS.len() as f64));
}
