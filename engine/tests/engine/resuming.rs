//! Resumes snapshots in another process, and compares the result with the run that they were taken from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use wandwork_engine::{Game, InputScript, Options};
use wandwork_package::Install;
use wandwork_script::Random;

const FOLDER: &str = "WANDWORK_TEST_RESUMES_FROM";
/// Ticks that are played after each snapshot.
const PLAYED_ON: u64 = 90;

/// Returns a command that runs the current test again in a new process.
pub(crate) fn this_test_again() -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .args(["--exact", "--include-ignored", std::thread::current().name().unwrap()])
        .stdout(Stdio::null());
    command
}

/// Takes `count` snapshots at seeded ticks of a run. `tick` plays the tick with a given number, with its input. Each of
/// `wanted` is a field, and the end of a value that the field must have in some snapshot.
pub(crate) fn check(
    install: &Arc<Install>,
    map: &str,
    ticks: u64,
    count: usize,
    tick: impl Fn(&mut Game, u64),
    wanted: &[(&str, &str)],
) {
    let options = |user_folder: PathBuf| {
        let mut options = Options::default();
        (options.map, options.user_folder) = (Some(map.to_owned()), Some(user_folder));
        options
    };
    // Each folder holds a snapshot and the saves as they were then, since the game may go on to load a save.
    let place = |folder: &Path, at: u64| folder.join(format!("{map} {at}"));
    let (mut random, mut moments) = (Random::new(ticks as u32), BTreeSet::new());
    while moments.len() < count {
        moments.insert((random.int() << 15 | random.int()) as u64 % ticks);
    }
    if let Some(folder) = std::env::var_os(FOLDER) {
        // The last snapshot is resumed first, so that the install's caches are not filled in the same order as in the
        // first run.
        for (at, place) in moments
            .iter()
            .rev()
            .map(|&at| (at, place(folder.as_ref(), at)))
            .filter(|(_, place)| place.exists())
        {
            let snapshot = std::fs::read(place.join("snapshot")).unwrap();
            let mut game = Game::resume(install.clone(), &options(place.clone()), map, snapshot).unwrap();
            (at..at + PLAYED_ON).for_each(|number| tick(&mut game, number));
            std::fs::write(place.join("hash"), game.state_hash().to_string()).unwrap();
        }
        return;
    }

    let folder = tempfile::tempdir().unwrap();
    let [mut game, mut unbroken] = ["taken", "unbroken"]
        .map(|name| Game::start(install.clone(), &options(folder.path().join(name))).unwrap());
    let (mut hashes, mut unseen) = (Vec::new(), wanted.to_vec());
    for number in 0..ticks + PLAYED_ON {
        if moments.contains(&number) {
            let place = place(folder.path(), number);
            std::fs::create_dir_all(place.join("Save")).unwrap();
            std::fs::write(place.join("snapshot"), game.snapshot().unwrap()).unwrap();
            for save in folder.path().join("taken/Save").read_dir().into_iter().flatten().flatten() {
                std::fs::hard_link(save.path(), place.join("Save").join(save.file_name())).unwrap();
            }
            unseen.retain(|(field, end)| {
                !game.watch(field).is_ok_and(|values| values.iter().any(|value| value.1.ends_with(end)))
            });
        }
        [&mut game, &mut unbroken].into_iter().for_each(|game| tick(game, number));
        hashes.extend(
            (number + 1)
                .checked_sub(PLAYED_ON)
                .filter(|at| moments.contains(at))
                .map(|at| (at, unbroken.state_hash())),
        );
    }
    assert_eq!(game.state_hash(), unbroken.state_hash(), "{map}: taking snapshots changed the run");
    assert_eq!((hashes.len(), unseen), (count, vec![]));

    assert!(this_test_again().env(FOLDER, folder.path()).status().unwrap().success());
    hashes.retain(|&(at, hash)| {
        std::fs::read_to_string(place(folder.path(), at).join("hash")).unwrap() != hash.to_string()
    });
    assert_eq!(hashes, [], "{map}: these ticks resume wrongly");
}

/// Plays an input file at 60 ticks a second.
fn playing(input: &str) -> (u64, impl Fn(&mut Game, u64) + use<>) {
    let mut script = InputScript::parse("the input", input.as_bytes()).unwrap();
    let ticks = (script.end().unwrap() * 60.0) as u64;
    let events: Vec<Vec<_>> =
        (0..ticks + PLAYED_ON).map(|tick| script.due(tick as f64 / 60.0).collect()).collect();
    (ticks, move |game, number| {
        events[number as usize].iter().for_each(|event| game.input(event.clone()));
        game.tick(1.0 / 60.0);
    })
}

#[test]
fn the_built_in_game_resumes_exactly_in_a_new_process() {
    let install = Arc::new(Install::from_files(wandwork_demo::files()));
    let (ticks, tick) = playing(wandwork_demo::PLAYTHROUGH);
    let wanted = [
        ("Player.State", "CutMoving"),
        ("Player.State", "Tracing"),
        ("Player.State", "Aiming"),
        ("Player.Physics", "Flying"),
    ];
    check(&install, "Startup", ticks, 100, tick, &wanted);
    let (ticks, tick) = playing("0 teleport Player 1262 204 60\n3.5 press Up");
    check(&install, "Castle", ticks, 6, tick, &[("Player.Base", "Lift'"), ("Lift.bInterpolating", "True")]);
    let (ticks, tick) = playing("0 press LeftMouse\n0.4 release LeftMouse\n0.9 press Up");
    check(&install, "Castle", ticks, 10, tick, &[("Player.State", "Aiming"), ("Spell.Class", "Spell'")]);
}
