//! State hashes that are kept in files, so that a change which is meant to alter no behaviour is seen to alter none.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};
use wandwork_engine::{Game, InputScript, Movement, Options};
use wandwork_package::Install;

use crate::playthrough::Test;
use crate::{home, stage};

/// With this variable set, hashes are written in place of being checked.
const RENEW: &str = "WANDWORK_PIN";
const HZ: f32 = 60.0;
const TICKS_BETWEEN_PLAYTHROUGH_PINS: u32 = 600;
const STRESS_TICKS: u32 = 300;

pub(crate) const TESTS: [Test; 3] = [
    ("pinned_playthrough", || playthrough(false)),
    ("pinned_playthrough_with_frames", || playthrough(true)),
    ("pinned_stress", stress),
];

/// Compares a hash with the line of `file` that starts with `key`.
pub(crate) fn check(file: &Path, key: &str, hash: u64) -> Result<()> {
    // Tests that run at the same time may renew lines of the same file.
    static FILES: Mutex<()> = Mutex::new(());
    let _lock = FILES.lock();
    let text = std::fs::read_to_string(file).unwrap_or_default();
    let mut pins: BTreeMap<&str, &str> = text.lines().filter_map(|line| line.rsplit_once(' ')).collect();
    let found = format!("{hash:016x}");
    if std::env::var_os(RENEW).is_some() {
        pins.insert(key, &found);
        let lines: String = pins.iter().map(|(key, hash)| format!("{key} {hash}\n")).collect();
        return Ok(std::fs::write(file, lines)?);
    }
    let pinned = pins.get(key).copied().unwrap_or("none");
    ensure!(
        pinned == found,
        "{}: the hash of `{key}` is {found}, and {pinned} is pinned. If a rule has changed on purpose, run the tests \
         with {RENEW}=1",
        file.display()
    );
    Ok(())
}

fn check_game(key: &str, game: &mut Game) -> Result<()> {
    check(&home().join("hashes.txt"), key, game.state_hash())
}

/// Making frames, with their particles and their sound, must not change the game, so both runs have the same pins.
fn playthrough(makes_frames: bool) -> Result<()> {
    let mut game = Game::start(stage::demo(), &Options::default())?;
    let mut script = InputScript::parse("the playthrough", wandwork_demo::PLAYTHROUGH.as_bytes())?;
    let mut ticks = 0;
    while script.end().is_some() {
        for event in script.due(f64::from(ticks) / f64::from(HZ)) {
            game.input(event);
        }
        game.tick(HZ.recip());
        ticks += 1;
        if makes_frames {
            game.capture_frame();
            game.sound();
        }
        if ticks % TICKS_BETWEEN_PLAYTHROUGH_PINS == 0 {
            check_game(&format!("playthrough {ticks:05}"), &mut game)?;
        }
    }
    check_game("playthrough end", &mut game)
}

fn stress() -> Result<()> {
    let install = Arc::new(Install::from_files(wandwork_demo::stress(2000, 64)?));
    let runs = ["retail", "phased", "shuffled", "budgeted", "batched"]
        .map(|scheduler| (scheduler, Movement::Retail));
    for (scheduler, movement) in runs.into_iter().chain([("retail", Movement::Arena)]) {
        let mut options = Options::default();
        options.scheduler = scheduler.to_owned();
        options.movement = movement;
        let mut game = Game::start(install.clone(), &options)?;
        for _ in 0..STRESS_TICKS {
            game.tick(HZ.recip());
        }
        check_game(&format!("stress {scheduler} {movement}"), &mut game)?;
    }
    Ok(())
}
