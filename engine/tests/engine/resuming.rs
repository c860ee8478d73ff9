//! Snapshots, resumed in another process, against the run that they were taken from.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use wandwork_engine::{Game, Options};
use wandwork_package::Install;
use wandwork_script::Random;

const FOLDER: &str = "WANDWORK_TEST_RESUMES_FROM";
/// Ticks that are played after each snapshot.
const PLAYED_ON: u64 = 90;

/// The test that is running, in a new process.
pub(crate) fn this_test_again() -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .args(["--exact", "--include-ignored", std::thread::current().name().unwrap()])
        .stdout(Stdio::null());
    command
}

/// Takes `count` snapshots at seeded ticks of a run. `tick` plays the tick of a number, with its input. `at_each` is shown
/// the game at each snapshot.
pub(crate) fn check(
    install: &Arc<Install>,
    map: &str,
    ticks: u64,
    count: usize,
    tick: impl Fn(&mut Game, u64),
    mut at_each: impl FnMut(&mut Game),
) {
    let mut options = Options::default();
    options.map = Some(map.to_owned());
    let file = |folder: &Path, at: u64| folder.join(format!("{map} {at}"));
    let mut random = Random::new(ticks as u32);
    let mut moments = std::collections::BTreeSet::new();
    while moments.len() < count {
        moments.insert((random.int() << 15 | random.int()) as u64 % ticks);
    }
    if let Some(folder) = std::env::var_os(FOLDER) {
        // Last first, so that nothing that the install has cached came in the order of the first run.
        for (at, path) in
            moments.iter().rev().map(|&at| (at, file(folder.as_ref(), at))).filter(|(_, path)| path.exists())
        {
            let mut game =
                Game::resume(install.clone(), &options, map, std::fs::read(&path).unwrap()).unwrap();
            (at..at + PLAYED_ON).for_each(|number| tick(&mut game, number));
            std::fs::write(path, game.state_hash().to_string()).unwrap();
        }
        return;
    }
    let (folder, mut game, mut hashes) =
        (tempfile::tempdir().unwrap(), Game::start(install.clone(), &options).unwrap(), Vec::new());
    for number in 0..ticks + PLAYED_ON {
        if moments.contains(&number) {
            std::fs::write(file(folder.path(), number), game.snapshot().unwrap()).unwrap();
            at_each(&mut game);
        }
        tick(&mut game, number);
        hashes.extend(
            (number + 1)
                .checked_sub(PLAYED_ON)
                .filter(|at| moments.contains(at))
                .map(|at| (at, game.state_hash())),
        );
    }
    let mut unbroken = Game::start(install.clone(), &options).unwrap();
    (0..ticks + PLAYED_ON).for_each(|number| tick(&mut unbroken, number));
    assert_eq!(game.state_hash(), unbroken.state_hash(), "{map}: taking snapshots changed the run");

    assert!(this_test_again().env(FOLDER, folder.path()).status().unwrap().success());
    assert_eq!(hashes.len(), count);
    let is_wrong = |&&(at, hash): &&(u64, u64)| {
        std::fs::read(file(folder.path(), at)).unwrap() != hash.to_string().as_bytes()
    };
    assert_eq!(
        hashes.iter().filter(is_wrong).map(|wrong| wrong.0).collect::<Vec<_>>(),
        [0_u64; 0],
        "{map}: the ticks that resume wrongly"
    );
}
