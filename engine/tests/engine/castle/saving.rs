//! Saves and snapshots, together with arena movement, the other schedulers and replays.

use wandwork_engine::{Game, InputEvent, Key, Movement, Replay};

use super::{DEMO, castle, run};

fn press(name: &str) -> InputEvent {
    InputEvent::Press(Key::from_name(name).unwrap())
}

#[test]
fn arena_state_and_postponed_time_survive_a_snapshot() {
    for (scheduler, movement) in
        [("retail", Movement::Arena), ("budgeted", Movement::Retail), ("shuffled", Movement::Retail)]
    {
        let (mut game, options) = castle(scheduler, movement);
        run(&mut game, 10);
        game.input(press("Space"));
        run(&mut game, 11);
        let mut resumed = Game::resume(DEMO.clone(), &options, "snapshot", game.snapshot().unwrap()).unwrap();
        for tick in 0..90 {
            assert_eq!(game.state_hash(), resumed.state_hash(), "{scheduler}, tick {tick}");
            [&mut game, &mut resumed].into_iter().for_each(|game| run(game, 1));
        }
        assert_eq!(resumed.report().player.unwrap().physics, 1);
    }
}

#[test]
fn spent_stamina_survives_a_save() {
    let (mut game, _) = castle("retail", Movement::Arena);
    let jump = |game: &mut Game| {
        game.command("Jump").unwrap();
        run(game, 1);
        game.watch("Player.Velocity.Z").unwrap()[0].1.parse::<f32>().unwrap() + 512.0 / 60.0
    };
    // Under this gravity a jump is over within its tick.
    run(&mut game, 10);
    game.command("set HallZone.ZoneGravity 0,0,-100000").unwrap();
    (0..12).for_each(|_| _ = jump(&mut game));
    game.command("set HallZone.ZoneGravity 0,0,-512").unwrap();
    game.command("SaveGame 1").unwrap();
    game.command("open Save1.usa").unwrap();
    game.command("set Player.Health 1").unwrap();
    while game.watch("Player.Health").unwrap()[0].1 == "1" {
        assert!(game.report().ticks < 200, "the save was not loaded");
        run(&mut game, 1);
    }
    // The level waits behind its loading screen. Then, in the three long ticks, 900 of a jump's 3000 come back.
    let saved = game.watch("LevelInfo.TimeSeconds").unwrap();
    while game.watch("LevelInfo.TimeSeconds").unwrap() == saved {
        assert!(game.report().ticks < 200, "the level did not go on");
        run(&mut game, 1);
    }
    run(&mut game, 2);
    let speed = jump(&mut game);
    assert!((0.6 * 256.0..0.8 * 256.0).contains(&speed), "{speed}");
}

#[test]
fn a_replay_follows_a_quick_load() {
    let (mut game, _) = castle("retail", Movement::Retail);
    game.start_recording().unwrap();
    game.input(press("Up"));
    run(&mut game, 20);
    let snapshot = game.snapshot().unwrap();
    run(&mut game, 20);
    game.restore("quick save", snapshot).unwrap();
    run(&mut game, 30);

    let mut replay = Replay::parse("run", game.finish_recording().as_bytes()).unwrap();
    let mut again = replay.start(DEMO.clone()).unwrap();
    while let Some(seconds) = replay.feed(&mut again).unwrap() {
        again.tick(seconds);
    }
    assert_eq!((again.report().ticks, again.state_hash()), (70, game.state_hash()));
}
