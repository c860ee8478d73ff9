//! Damaged and hostile input, made from the built-in game, must give a result or an error: no panic and no hang.
//!
//! Each target runs a few seeds. `FUZZ_SECONDS=600` runs it for that much processor time instead, from the seed
//! `FUZZ_FROM`.

mod dice;
mod files;
mod running;
mod texts;

use std::io::{Seek, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock};

use cpu_time::ThreadTime;
use wandwork_package::{Install, Package};

use crate::dice::Dice;

static FILES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(wandwork_demo::files);
static PACKAGES: LazyLock<Vec<Package>> = LazyLock::new(|| {
    FILES.iter().filter_map(|(path, bytes)| Package::parse(path, bytes.clone()).ok()).collect()
});

fn package(name: &str) -> &'static Package {
    PACKAGES.iter().find(|package| package.name() == name).unwrap()
}

fn install() -> Arc<Install> {
    Install::from_files(FILES.clone()).into()
}

/// `case` says whether its input got past the first check. A target whose input never does is testing nothing.
fn fuzz(target: &str, quick_cases: u64, mut case: impl FnMut(&mut Dice) -> bool) {
    let number = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
    let (seconds, first, start) =
        (number("FUZZ_SECONDS"), number("FUZZ_FROM").unwrap_or(0), ThreadTime::now());
    // After a hang or an abort, this file says which seed was running.
    let mut progress =
        std::fs::File::create(format!("{}/fuzz-{target}.seed", env!("CARGO_TARGET_TMPDIR"))).unwrap();
    let (mut cases, mut accepted, mut panics, mut slowest) = (0, 0, Vec::new(), (0.0, 0));
    while seconds.map_or(cases < quick_cases, |seconds| start.elapsed().as_secs() < seconds)
        && panics.len() < 20
    {
        let (seed, began) = (first + cases, ThreadTime::now());
        progress.rewind().and_then(|()| write!(progress, "{seed}")).unwrap();
        match catch_unwind(AssertUnwindSafe(|| case(&mut Dice(seed)))) {
            Ok(is_accepted) => accepted += u64::from(is_accepted),
            Err(_) => panics.push(seed),
        }
        cases += 1;
        slowest = if began.elapsed().as_secs_f32() > slowest.0 && cases > 1 {
            (began.elapsed().as_secs_f32(), seed)
        } else {
            slowest
        };
    }
    println!(
        "{target}: {cases} cases, {accepted} accepted; the slowest, seed {}, took {:.2} s",
        slowest.1, slowest.0
    );
    assert_eq!(panics, [0_u64; 0], "the seeds that panic");
    assert!(accepted > 0);
}
