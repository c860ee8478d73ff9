//! `batched`, and the strides that it shares with `retail`.

use std::sync::Arc;

use wandwork_engine::{Game, MessageKind};
use wandwork_package::Install;

use super::{ROOMS, STEP, counter, options, populated, run, total, with_scripts};
use crate::support;

#[test]
fn crowds_that_do_not_interact_get_retails_hash() {
    for crowd in ["spinners", "projectiles", "props", "timers", "spinners,projectiles=2,props,timers"] {
        let files = wandwork_demo::stress_with(200, 4, &crowd.parse().unwrap()).unwrap();
        let install = with_scripts(Install::from_files(files));
        let [mut batched, mut plain] =
            ["batched", "exhaustive"].map(|name| populated(&install, "Stress", name, &[]));
        let at_start = batched.state_hash();
        for second in 0..20 {
            assert_eq!(run(&mut batched, 64), run(&mut plain, 64), "{crowd}, second {second}");
        }
        assert_ne!(batched.state_hash(), at_start);
        // The player and the game take a turn in every tick. Of the others, only those with an event do.
        let turns = counter(&batched, "turns_by_slot") - 2 * 20 * 64;
        assert!(counter(&batched, "finished_in_columns") > 20 * turns, "{crowd}: {turns} turns");
    }
}

/// Checks both short cuts against `exhaustive`, which takes none. Returns the share of turns that were run in columns.
fn check_short_cuts(install: &Arc<Install>, map: &str) -> f64 {
    let crowds = ["Rover 40", "Dart 10"];
    let mut games = ["retail", "exhaustive"].map(|name| populated(install, map, name, &crowds));
    for round in 0..4 {
        let [quick, plain] = games.each_mut().map(|game| run(game, 150));
        assert_eq!(quick, plain, "{map}: retail, round {round}");
    }
    assert!(total(&mut games[0], "Rover.Turns") > 0, "{map}");

    // Ghosts meet only the world, so the order in which they move cannot matter.
    let crowds = ["Rover 40 True", "Dart 10 True"];
    let mut games = ["batched", "exhaustive"].map(|name| populated(install, map, name, &crowds));
    for game in &mut games {
        for solid in ["Mover", "Wanderer", "Sentinel"] {
            _ = game.command(&format!("set {solid}.bStatic True"));
        }
    }
    for round in 0..4 {
        let [quick, plain] = games.each_mut().map(|game| run(game, 150));
        assert_eq!(quick, plain, "{map}: batched, round {round}");
    }
    let finished = counter(&games[0], "finished_in_columns") as f64;
    finished / (finished + counter(&games[0], "turns_by_slot") as f64)
}

#[test]
fn short_cuts_change_nothing_among_pillars_and_triggers() {
    assert!(check_short_cuts(&ROOMS, "Stress") > 0.5);
}

#[test]
fn short_cuts_change_nothing_in_the_castle() {
    assert!(check_short_cuts(&with_scripts(Install::from_files(wandwork_demo::files())), "Castle") > 0.3);
}

#[test]
#[ignore = "needs the corpus"]
fn short_cuts_change_nothing_in_the_corpus() {
    let install = with_scripts(support::corpus());
    let shares = ["SCR-CityStreet", "AS-LavaFort][", "MH-Trials", "LightPuzzle"]
        .map(|map| check_short_cuts(&install, map));
    assert!(shares.iter().any(|&share| share > 0.3), "{shares:?}");
}

/// A resumed game has its rows in another order, and all its caches are empty.
#[test]
fn a_jostling_crowd_goes_the_same_way_after_a_snapshot_or_a_save() {
    let mut game = populated(&ROOMS, "Stress", "batched", &["Rover 60", "Dart 40"]);
    for round in 0..5 {
        run(&mut game, 100);
        let snapshot = game.snapshot().unwrap();
        let mut resumed = Game::resume(ROOMS.clone(), &options("Stress", "batched"), "it", snapshot).unwrap();
        assert_eq!(run(&mut resumed, 100), run(&mut game, 100), "round {round}");
    }
    assert!(total(&mut game, "Rover.Touches") > 0 && total(&mut game, "Rover.Walls") > 0);

    game.command("SaveGame 1").unwrap();
    let snapshot = game.snapshot().unwrap();
    let mut other = Game::resume(ROOMS.clone(), &options("Stress", "batched"), "it", snapshot).unwrap();
    other.command("SaveGame 1").unwrap();
    let [first, second] = [&mut game, &mut other].map(|game| {
        game.command("open Save1.usa").unwrap();
        run(game, 200)
    });
    assert!(game.ticks_in_level() < 200, "the save was not loaded");
    assert_eq!(first, second);
}

#[test]
fn events_are_delivered_in_slot_order() {
    let mut game = populated(&ROOMS, "Stress", "batched", &["Chime 4"]);
    let mut heard = Vec::new();
    for tick in 1..=20 {
        game.tick(STEP);
        let logs = game.take_messages().into_iter().filter(|message| message.kind == MessageKind::Log);
        heard.extend(logs.map(|message| format!("{tick}: {}", message.text)));
    }
    assert_eq!(heard, ["10: 1 turned", "10: 2 expired", "10: 3 rang", "10: 4 rang"]);
}

#[test]
fn a_pause_stops_the_columns_and_tracing_changes_nothing() {
    let [mut traced, mut plain] = [(); 2].map(|()| populated(&ROOMS, "Stress", "batched", &["Rover 20"]));
    traced.trace_events("Wanderer0");
    assert_eq!(run(&mut traced, 100), run(&mut plain, 100));
    let moves = traced.take_messages().iter().filter(|message| message.text.contains("moves by")).count();
    assert!(moves >= 90, "only {moves} moves were logged");

    let places =
        |game: &mut Game| [game.watch("Rover.Location").unwrap(), game.watch("Wanderer.AnimFrame").unwrap()];
    plain.command("set LevelInfo.bPlayersOnly True").unwrap();
    let before = places(&mut plain);
    run(&mut plain, 10);
    assert_eq!(places(&mut plain), before);
}
