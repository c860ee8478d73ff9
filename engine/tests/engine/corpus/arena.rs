//! Arena movement under the real `PlayerPawn`, which runs at 320 and jumps at 325 against a gravity of 950.

use glam::Vec3Swizzles;
use wandwork_engine::{Game, Movement};

use super::{STEP, assert_clean, press, release, run, start_moving, text, vector};
use crate::support::{add_scripts, corpus};

fn dungeon() -> Game {
    let install = corpus();
    let water = "class WaterZone extends ZoneInfo; defaultproperties { bWaterZone=True }";
    add_scripts(&install, "UnrealShare", &[water]);
    let mut game = start_moving(install, "AS-TheDungeon]l[AL_COMP", Movement::Arena);
    run(&mut game, 1.0);
    game
}

#[test]
#[ignore = "needs the corpus"]
fn a_held_jump_key_jumps_once_in_the_dungeon() {
    let mut game = dungeon();
    let floor = vector(&mut game, "Player.Location").z;
    game.input(press("Space"));
    let heights: Vec<f32> = (0..180)
        .map(|_| {
            game.tick(STEP);
            vector(&mut game, "Player.Location").z - floor
        })
        .collect();
    let top = |heights: &[f32]| heights.iter().copied().fold(f32::MIN, f32::max);
    assert!((top(&heights) - 325.0 * 325.0 / (2.0 * 950.0)).abs() < 0.1, "{heights:?}");
    assert!(top(&heights[45..]) < 0.3, "{heights:?}");
    assert_clean(&mut game);
}

#[test]
#[ignore = "needs the corpus"]
fn a_strafe_jump_outruns_a_run_in_the_dungeon() {
    let mut game = dungeon();
    game.command("set Player.ViewRotation (Pitch=0,Yaw=0)").unwrap();
    game.input(press("Up"));
    run(&mut game, 0.4);
    assert!((vector(&mut game, "Player.Velocity").length() - 320.0).abs() < 0.1);
    // Steering 45 degrees aside, the speed in that direction grows to 320, and the 226.3 across it stays.
    game.command("set Player.ViewRotation.Yaw 8192").unwrap();
    game.input(press("Space"));
    run(&mut game, 0.4);
    let speed = vector(&mut game, "Player.Velocity").xy().length();
    assert!((speed - 391.9).abs() < 0.1, "{speed}");
    assert_clean(&mut game);
}

#[test]
#[ignore = "needs the corpus"]
fn the_dungeon_s_water_can_be_swum_in_and_left() {
    let mut game = dungeon();
    // The dungeon's water is 24 deep, which would barely cover the waist of a pawn of the usual size.
    game.command("call Player.SetCollisionSize 8 8").unwrap();
    let water = vector(&mut game, "WaterZone1.Location");
    game.command(&format!("teleport Player {} {} {}", water.x, water.y, water.z)).unwrap();
    run(&mut game, 0.2);
    assert_eq!(
        ["Player.State", "Player.Physics"].map(|field| text(&mut game, field)),
        ["PlayerSwimming", "PHYS_Swimming"]
    );
    let bottom = vector(&mut game, "Player.Location").z;
    game.input(press("Space"));
    let surfaces = (0..600).any(|_| {
        game.tick(STEP);
        !text(&mut game, "Player.Region.Zone").contains("Water")
    });
    assert!(surfaces && vector(&mut game, "Player.Location").z > bottom + 10.0);
    game.input(release("Space"));
    run(&mut game, 1.5);
    assert_eq!(text(&mut game, "Player.Physics"), "PHYS_Swimming");
    assert_clean(&mut game);
}
