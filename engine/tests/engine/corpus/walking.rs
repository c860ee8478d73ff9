//! Pawns on real floors: the game's own `PlayerPawn`, and a pawn that follows a map's `ReachSpec`s.

use glam::Vec3Swizzles;
use wandwork_engine::InputEvent;
use wandwork_package::{Install, Package};

use super::{STEP, assert_clean, press, release, run, start_in, text, vector};
use crate::support::{add_scripts, corpus, corpus_folder};

#[test]
#[ignore = "needs the corpus"]
fn the_real_pawn_runs_and_jumps_by_its_own_defaults() {
    let mut game = start_in(corpus(), "1HH-TestBox-Large", "retail");
    run(&mut game, 1.0);
    assert_eq!(text(&mut game, "Player.State"), "PlayerWalking");
    // The game's menus are absent, so Escape must not leave the game paused for good.
    game.input(press("Escape"));
    game.input(press("Up"));
    run(&mut game, 1.0);
    assert!((vector(&mut game, "Player.Velocity").length() - 320.0).abs() < 0.1);

    game.input(release("Up"));
    game.input(press("Space"));
    let floor = vector(&mut game, "Player.Location").z;
    let heights = (0..60).map(|_| {
        game.tick(STEP);
        vector(&mut game, "Player.Location").z - floor
    });
    // The height follows from a jump speed of 325 and a gravity of 950.
    let top = heights.fold(0.0, f32::max);
    assert!((top - 325.0 * 325.0 / (2.0 * 950.0)).abs() < 0.1, "{top}");
    assert_eq!(text(&mut game, "Player.Physics"), "PHYS_Walking");

    game.input(InputEvent::Mouse { dx: 100.0, dy: 0.0 });
    run(&mut game, 0.5);
    assert!((1..16384).contains(&game.report().player.unwrap().rotation.yaw));
    assert_clean(&mut game);
}

#[test]
#[ignore = "needs the corpus"]
fn the_hp1_level_can_be_walked_on_our_own_engine() {
    let install = Install::from_files(wandwork_demo::base());
    install.add(Package::open(&corpus_folder().join("Maps/Early_Potions.unr")).unwrap());
    let mut game = start_in(install, "Early_Potions", "retail");
    game.command("teleport Player 3540 360 1250").unwrap();
    game.command("set Player.ViewRotation.Yaw 16384").unwrap();
    run(&mut game, 1.0);
    let foot = vector(&mut game, "Player.Location");
    game.input(press("Up"));
    run(&mut game, 2.0);
    // The invisible ramp over the stairs rises one in two.
    let way = vector(&mut game, "Player.Location") - foot;
    assert!(way.y > 100.0 && (way.z - way.y / 2.0).abs() < 1.0, "{way}");
    assert_eq!(text(&mut game, "Player.Physics"), "PHYS_Walking");
    assert_clean(&mut game);
}

const SEEKER: &str = "class Seeker extends Pawn;
var Actor Goal;
auto state Seeking {
Begin:
    SetPhysics(PHYS_Falling);
    WaitForLanding();
    while (Goal == None) Sleep(0.1);
    while (VSize(Goal.Location - Location) > 64) {
        MoveTarget = FindPathToward(Goal);
        if (MoveTarget == None) GotoState('Lost');
        MoveToward(MoveTarget);
    }
    GotoState('Arrived');
}
state Lost {}
state Arrived {}
defaultproperties {
    CollisionRadius=17
    CollisionHeight=39
    GroundSpeed=400
    AccelRate=2048
    bCanJump=True
}";

#[test]
#[ignore = "needs the corpus"]
fn a_pawn_finds_and_walks_a_route_over_the_map_s_links() {
    let install = corpus();
    add_scripts(&install, "Tests", &[SEEKER]);
    let mut game = start_in(install, "MH-Lonely][", "retail");
    let (start, goal) = (vector(&mut game, "Player.Location"), vector(&mut game, "PathNode139.Location"));
    game.command("call Player.SetCollision False False False").unwrap();
    game.command(&format!(
        "call Player.Spawn Tests.Seeker None None {},{},{}",
        start.x,
        start.y,
        start.z + 20.0
    ))
    .unwrap();
    game.command("set Seeker.Goal PathNode139").unwrap();
    assert!(goal.xy().distance(start.xy()) > 7000.0);
    assert_eq!(game.command("call Seeker.LineOfSightTo PathNode139").unwrap(), "False");
    run(&mut game, 40.0);
    assert_eq!(text(&mut game, "Seeker.State"), "Arrived");
    assert!(vector(&mut game, "Seeker.Location").distance(goal) <= 64.0);
    assert_clean(&mut game);
}
