//! Rewinds the built-in game's playthrough at seeded ticks, and compares the hashes with those of a straight run.

use std::collections::BTreeSet;

use wandwork_engine::{Game, InputEvent, InputScript, Key, Options};
use wandwork_package::Install;
use wandwork_script::Random;

const STEP: f32 = 1.0 / 60.0;
const REWINDS: usize = 100;
/// Ticks that are played after each rewind.
const PLAYED_ON: usize = 45;

/// Returns the input that leaves just these keys down.
fn holding(game: &Game, keys: &[Key]) -> Vec<InputEvent> {
    let releases =
        game.held_keys().iter().filter(|key| !keys.contains(key)).map(|&key| InputEvent::Release(key));
    releases.chain(keys.iter().map(|&key| InputEvent::Press(key))).collect()
}

#[test]
fn a_rewound_game_has_the_hash_first_seen_and_goes_on_the_same_way() {
    let mut script = InputScript::parse("the playthrough", wandwork_demo::PLAYTHROUGH.as_bytes()).unwrap();
    let ticks = (script.end().unwrap() * 60.0) as usize;
    let input: Vec<Vec<_>> = (0..ticks).map(|tick| script.due(tick as f64 / 60.0).collect()).collect();
    let play = |game: &mut Game, tick: usize| {
        input[tick].iter().for_each(|event| game.input(event.clone()));
        game.tick(STEP);
    };
    let start = || Game::start(Install::from_files(wandwork_demo::files()), &Options::default()).unwrap();

    // Each rewind is a tick to go back from, and a tick to go back to.
    let mut random = Random::new(17);
    let mut below = |limit: usize| (random.int() << 15 | random.int()) as usize % limit;
    let mut rewinds: Vec<(usize, usize)> = (0..REWINDS)
        .map(|_| {
            let from = PLAYED_ON + 1 + below(ticks - PLAYED_ON - 1);
            (from, below(from - PLAYED_ON))
        })
        .collect();
    rewinds.sort();
    let hashed: BTreeSet<usize> =
        rewinds.iter().flat_map(|&(from, to)| [from, to, to + 1, to + PLAYED_ON]).collect();

    // The first game keeps no history, so the test also shows that keeping a history changes nothing.
    let (mut first, mut seen) = (start(), Vec::new());
    for tick in 0..ticks {
        let hash = hashed.contains(&tick).then(|| first.state_hash());
        seen.push((hash, first.map().to_owned(), first.held_keys().to_vec()));
        play(&mut first, tick);
    }

    let (mut game, mut now, mut across_levels) = (start(), 0, 0);
    game.keep_history();
    for (from, to) in rewinds {
        (now..from).for_each(|tick| play(&mut game, tick));
        now = from;
        assert_eq!(Some(game.state_hash()), seen[from].0, "at {from}");
        // The keys are set as they were at the earlier tick, so that the rewind releases none. The rewind takes one
        // tick.
        holding(&game, &seen[to].2).into_iter().for_each(|event| game.input(event));
        game.tick(STEP);
        game.rewind((from + 1 - to) as u64).unwrap();
        for (tick, (hash, ..)) in seen.iter().enumerate().skip(to).take(PLAYED_ON + 1) {
            assert!(hash.is_none_or(|hash| hash == game.state_hash()), "from {from} to {to}, at {tick}");
            play(&mut game, tick);
        }
        across_levels += usize::from(seen[from].1 != seen[to].1);

        // Undo returns to where the playthrough was, with the keys set in the same way.
        game.undo().unwrap();
        game.tick(STEP);
        holding(&game, &seen[from].2).into_iter().for_each(|event| game.input(event));
        game.tick(STEP);
        game.rewind(3).unwrap();
    }
    assert!(across_levels >= 10, "{across_levels}");
}
