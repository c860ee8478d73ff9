//! Properties that must hold on every map of the corpus.

use std::sync::Arc;

use wandwork_engine::{Game, InputEvent, Movement};
use wandwork_package::Install;
use wandwork_script::Random;

use super::{STEP, assert_clean, press, release, run, start_in, start_moving};
use crate::support::corpus;

fn each_map(check: impl Fn(&Arc<Install>, &str)) {
    let install = Arc::new(corpus());
    let maps = install.names_with_extension("unr");
    assert!(!maps.is_empty());
    maps.iter().for_each(|map| check(&install, map));
}

/// Gives random input. It is mostly forward, so that the pawn reaches walls and corners, with some turns, strafes and
/// jumps.
fn flail(game: &mut Game, random: &mut Random) {
    let key = ["Up", "Up", "Down", "Left", "Right", "Space", "Space", "Shift"][random.int() as usize % 8];
    match random.int() % 40 {
        0 => game.input(press("Up")),
        1 => game.input(press(key)),
        2..=4 => game.input(release(key)),
        5..=7 => game.input(InputEvent::Mouse {
            dx: (random.int() % 600 - 300) as f32,
            dy: (random.int() % 40 - 20) as f32,
        }),
        _ => {}
    }
    game.tick(STEP);
}

#[test]
#[ignore = "needs the corpus"]
fn twenty_seconds_are_clean_and_the_same_on_one_thread_or_two() {
    each_map(|install, map| {
        let [one, two] = [1, 2].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                let mut game = start_in(install.clone(), map, "retail");
                let at_start = game.state_hash();
                run(&mut game, 20.0);
                assert_clean(&mut game);
                assert_ne!(game.state_hash(), at_start, "{map}");
                game.state_hash()
            })
        });
        assert_eq!(one, two, "{map}");
    });
}

#[test]
#[ignore = "needs the corpus"]
fn sleeping_actors_change_nothing() {
    each_map(|install, map| {
        let mut runs = ["retail", "exhaustive"]
            .map(|scheduler| (start_in(install.clone(), map, scheduler), Random::new(7)));
        for second in 0..20 {
            let [sleeping, visited] = runs.each_mut().map(|(game, random)| {
                // Triggering wakes sleeping actors, which a walk near the start would not do.
                if second == 8 {
                    _ = game.command("trigger Mover");
                    _ = game.command("trigger Triggers");
                }
                (0..60).for_each(|_| flail(game, random));
                (second % 4 == 3).then(|| game.state_hash())
            });
            assert_eq!(sleeping, visited, "{map}, second {second}");
        }
    });
}

#[test]
#[ignore = "needs the corpus"]
fn random_input_never_puts_the_pawn_in_solid() {
    stays_out_of_solid(Movement::Retail);
}

#[test]
#[ignore = "needs the corpus"]
fn random_input_never_puts_an_arena_pawn_in_solid() {
    stays_out_of_solid(Movement::Arena);
}

fn stays_out_of_solid(movement: Movement) {
    each_map(|install, map| {
        let (mut game, mut random) = (start_moving(install.clone(), map, movement), Random::new(1));
        let (mut last, mut travelled) = (game.report().player.unwrap().location, 0.0);
        for tick in 0..10_000 {
            flail(&mut game, &mut random);
            let player = game.report().player.unwrap();
            assert!(!player.in_solid, "{map}, tick {tick}: {player:?}");
            travelled += player.location.distance(std::mem::replace(&mut last, player.location));
            // The pawn does not respawn by itself, and a dead pawn would prove nothing.
            if tick % 60 == 0 && super::text(&mut game, "Player.State") == "Dying" {
                game = start_moving(install.clone(), map, movement);
                last = game.report().player.unwrap().location;
            }
        }
        assert!(travelled > 5000.0, "{map}: it went only {travelled}");
        assert_clean(&mut game);
    });
}

#[test]
#[ignore = "needs the corpus"]
fn snapshots_resume_exactly_in_a_new_process() {
    let install = Arc::new(corpus());
    for map in ["MH-Trials", "LightPuzzle", "Early_Potions"] {
        let tick = |game: &mut Game, number: u64| {
            if number % 300 == 100 {
                game.input(InputEvent::Command("trigger Mover".into()));
            }
            flail(game, &mut Random::new((number as u32).wrapping_mul(0x9e37_79b1)));
        };
        crate::resuming::check(&install, map, 1500, 100, tick, &[]);
    }
}
