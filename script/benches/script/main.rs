//! W4: five programs in UnrealScript and under LuaJIT's interpreter, run by turns. Words on the command line, such
//! as `calls`, choose programs.

use std::process::Command;

use cpu_time::ThreadTime;
use wandwork_compiler::{Compiler, Source};
use wandwork_package::{Install, Package};
use wandwork_script::{Obj, Vm, call};

const RUNS: usize = 15;
const PROGRAMS: [&str; 5] = ["Integers", "Vectors", "Calls", "Fields", "Strings"];

fn main() {
    if let Err(error) = in_lua(PROGRAMS[0]) {
        return println!("W4  is skipped, since luajit cannot be run: {error}");
    }
    let words: Vec<String> = std::env::args().skip(1).collect();
    let is_named = |program: &&str| words.iter().any(|word| word.eq_ignore_ascii_case(program));
    let named: Vec<&str> = PROGRAMS.into_iter().filter(is_named).collect();
    let chosen = if named.is_empty() { &PROGRAMS[..] } else { &named };

    println!("The median of {RUNS} runs");
    let (mut vm, object) = start();
    let ratios = chosen.iter().map(|program| compare(&mut vm, object, program));
    let mean = ratios.product::<f64>().powf(1.0 / chosen.len() as f64);
    println!("W4  geometric mean {mean:.2}× the speed of `luajit -joff`");
}

fn start() -> (Vm, Obj) {
    let install = Install::from_files(wandwork_demo::base());
    let sources = [include_str!("Programs.uc"), include_str!("Tripler.uc")]
        .map(|text| Source::new("Bench", text.as_bytes()));
    let compiled =
        Compiler::new("Bench", &install).compile(&sources).unwrap_or_else(|errors| panic!("{errors}"));
    install.add(Package::parse("Bench.u", compiled.finish()).unwrap());
    let mut vm = Vm::new::<Vm>(install.into()).unwrap();
    let class = vm.find_class("Bench.Programs").unwrap();
    let object = vm.new_object(class);
    (vm, object)
}

/// The result and the seconds of processor time, by Lua's own clock.
fn in_lua(program: &str) -> std::io::Result<(i32, f64)> {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/script/programs.lua");
    let printed = Command::new("luajit").args(["-joff", file, program]).output()?.stdout;
    let printed = String::from_utf8_lossy(&printed);
    let (result, seconds) = printed.trim().split_once('\t').expect("two numbers");
    Ok((result.parse().unwrap(), seconds.parse().unwrap()))
}

/// Prints a program's times, and returns how many times as fast as LuaJIT it ran.
fn compare(vm: &mut Vm, object: Obj, program: &str) -> f64 {
    let event = vm.event(program);
    let pair = |_| {
        let (expected, theirs) = in_lua(program).unwrap();
        let start = ThreadTime::now();
        let result = call(vm, object, event, ()).map(|reply| vm.result(reply));
        let ours = start.elapsed().as_secs_f64();
        assert_eq!(result, Some(expected));
        [ours * 1e3, theirs * 1e3, theirs / ours]
    };
    let runs: Vec<_> = (0..RUNS).map(pair).collect();
    let [ours, theirs, ratio] = [0, 1, 2].map(|figure| median(runs.iter().map(|run| run[figure]).collect()));
    println!("W4  {:<14} {ratio:.2}×  ({ours:.2} ms against {theirs:.2})", program.to_lowercase());
    ratio
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
