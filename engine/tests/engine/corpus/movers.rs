//! Real maps' movers, run by the real `Engine.Mover`.

use glam::Vec3;
use wandwork_engine::Game;

use super::{STEP, assert_clean, press, run, start_in, text, vector};
use crate::support::corpus;

fn place_player(game: &mut Game, Vec3 { x, y, z }: Vec3, yaw: i32) {
    game.command(&format!("teleport Player {x} {y} {z}")).unwrap();
    game.command(&format!("set Player.ViewRotation.Yaw {yaw}")).unwrap();
    game.command("call Player.SetPhysics PHYS_Falling").unwrap();
}

/// Runs until a mover stands at its last key, in place and in yaw.
#[track_caller]
fn await_last_key(game: &mut Game, mover: &str) {
    let last = text(game, &format!("{mover}.NumKeys")).parse::<u32>().unwrap() - 1;
    let key = vector(game, &format!("{mover}.BasePos")) + vector(game, &format!("{mover}.KeyPos[{last}]"));
    let yaw =
        |game: &mut Game, field: &str| text(game, &format!("{mover}.{field}.Yaw")).parse::<i32>().unwrap();
    let key_yaw = yaw(game, "BaseRot") + yaw(game, &format!("KeyRot[{last}]"));
    let has_arrived = (0..3600).any(|_| {
        game.tick(STEP);
        vector(game, &format!("{mover}.Location")).distance(key) < 0.01 && yaw(game, "Rotation") == key_yaw
    });
    assert!(has_arrived, "{mover} is at {}, not {key}", vector(game, &format!("{mover}.Location")));
}

#[test]
#[ignore = "needs the corpus"]
fn triggered_movers_travel_to_their_keys() {
    for map in ["LightPuzzle", "MH-Trials", "Early_Potions"] {
        let mut game = start_in(corpus(), map, "retail");
        game.command("call Player.SetCollision False False False").unwrap();
        run(&mut game, 0.5);
        let states =
            game.watch("Mover.State").unwrap().into_iter().filter(|(_, state)| state.starts_with("Trigger"));
        let movers: Vec<String> = states.map(|(field, _)| field.replace(".State", "")).collect();
        assert!(!movers.is_empty(), "{map}");
        for mover in movers {
            // A mover that opens may trigger the next mover.
            if text(&mut game, &format!("{mover}.KeyNum")) == "0"
                && text(&mut game, &format!("{mover}.bDelaying")) == "False"
            {
                game.command(&format!("call {mover}.Trigger {mover} None")).unwrap();
                await_last_key(&mut game, &mover);
            }
        }
        assert_clean(&mut game);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_mover_carries_its_rider() {
    // The third value is the height above the mover's centre at which there is room to drop the player.
    for (map, mover, height) in [
        ("LightPuzzle", "Mover62", 64.0),
        ("MH-Trials", "Mover33", 112.0),
        ("Early_Potions", "Mover25", 230.0),
    ] {
        let mut game = start_in(corpus(), map, "retail");
        let centre = vector(&mut game, &format!("{mover}.Location"));
        place_player(&mut game, centre + Vec3::Z * height, 0);
        let has_landed = (0..120).any(|_| {
            game.tick(STEP);
            text(&mut game, "Player.Base").ends_with(&format!(".{mover}'"))
        });
        assert!(has_landed, "{map}: {:?}", game.watch("Player.Base"));
        let offset =
            |game: &mut Game| vector(game, "Player.Location") - vector(game, &format!("{mover}.Location"));
        let before = offset(&mut game);
        game.command(&format!("trigger {mover}")).unwrap();
        await_last_key(&mut game, mover);
        assert!(vector(&mut game, &format!("{mover}.Location")).distance(centre) >= 32.0);
        assert!(offset(&mut game).distance(before) < 0.6, "{map}: {before} became {}", offset(&mut game));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_mover_blocks_a_walker_until_it_has_gone() {
    let doors = [
        ("LightPuzzle", "Mover62", Vec3::new(160.0, 0.0, 60.0), 0),
        ("MH-Trials", "Mover0", Vec3::new(-40.0, 420.0, -200.0), -16384),
        ("Early_Potions", "Mover21", Vec3::new(-3040.0, -1014.0, -932.0), 16384),
    ];
    for (map, door, start, yaw) in doors {
        let mut game = start_in(corpus(), map, "retail");
        // The map's own triggers are switched off, or they would open the door.
        game.command("set Triggers.bCollideActors False").unwrap();
        place_player(&mut game, start, yaw);
        game.trace_events("Player");
        game.input(press("Up"));
        run(&mut game, 2.0);
        let said = game.take_messages();
        assert!(
            said.iter().any(|said| said.text.contains(&format!("by {door} "))),
            "{map}: {:?}",
            &said[said.len() - 12..]
        );
        assert!(vector(&mut game, "Player.Velocity").length() < 1.0, "{map}");
        let held = vector(&mut game, "Player.Location");
        // The door is put in a known state, since not every mover state answers a trigger.
        game.command(&format!("call {door}.GotoState TriggerToggle Open")).unwrap();
        await_last_key(&mut game, door);
        run(&mut game, 1.0);
        assert!(vector(&mut game, "Player.Location").distance(held) > 64.0, "{map}");
    }
}
