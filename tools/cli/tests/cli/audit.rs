//! `wandwork audit`

use serde_json::Value;

use crate::support::{Desk, failed};

/// Returns the names of the report's checks that had this result.
pub(crate) fn checks<'a>(report: &'a Value, result: &str) -> Vec<&'a str> {
    let all = report["checks"].as_array().unwrap().iter();
    all.filter(|check| check["result"] == result).map(|check| check["check"].as_str().unwrap()).collect()
}

#[test]
fn the_built_in_game_passes_its_audit() {
    let desk = Desk::new();
    let report = desk.json("audit demo");
    assert!(checks(&report, "passed").contains(&"Running into the first lesson: keep Player.Timeouts 0"));
    assert_eq!(report["differs"], 0);
    assert!(report["maps"].as_array().unwrap().iter().all(|map| map["ticks"] == 1200), "{report}");
}

#[test]
fn an_audit_does_not_take_one_snapshot_for_every_map() {
    assert!(Desk::new().error("audit demo --resume quick.snapshot", 1).contains("cannot resume"));
}

#[test]
fn an_audit_fails_an_untrue_check_and_only_notes_a_differing_number() {
    let desk = Desk::new();
    let profile = r#"
        [audit]
        maps = 99
        led_in = ["PlayerWalking"]
        most_seconds_astray = 0.2
        [[audit.scenes]]
        name = "S"
        map = "Castle"
        steps = """
            wait 1
            expect Player.Physics PHYS_Walking
            expect Player.Physics PHYS_Flying
            keep Player.Health 1
            smooth 40
            set Player.Health 1
            call Player.SetPhysics PHYS_None
            set Player.RotationRate.Yaw 0
            wait 0.1
            set Player.Health 2
            set Player.Velocity 0,0,9000
            call Player.SetPhysics PHYS_Projectile
            trigger Nobody
            wait 0.1"""
        [audit.layout.Engine]
        "export Actor" = 999999
        "export Nothing" = 1
        "native Actor.PlaySound" = 264
    "#;
    desk.write("mine.toml", profile);
    let (report, _) = failed(&desk, "audit demo --game-profile mine.toml --seconds 0.1");
    let expected = [
        "there are 99 maps",
        "S: expect Player.Physics PHYS_Flying",
        "S: trigger Nobody",
        "S: keep Player.Health 1",
        "S: smooth 40",
        "Engine: export Nothing is 1",
    ];
    assert_eq!(checks(&report, "failed"), expected);
    assert_eq!(checks(&report, "differs"), ["Engine: export Actor is 999999"]);

    desk.write("bad.toml", "[[audit.scenes]]\nname='S'\nmap='Castle'\nsteps='until Player.Health'");
    assert!(
        desk.error("audit demo --game-profile bad.toml", 1)
            .contains("scene `S`: `until Player.Health`: expected")
    );
    desk.write("bad.toml", "\nrate = 3");
    assert!(
        desk.error("audit demo --game-profile bad.toml", 1)
            .contains("bad.toml: line 2: unknown field `rate`")
    );
}

#[test]
fn an_audit_times_a_player_who_is_moved_sideways() {
    let desk = Desk::new();
    desk.write("mine.toml", "[audit]\nled_in=['CutIdle']\nmost_seconds_astray=0.2");
    let turns = [(1.0, 8100), (2.0, 8300), (2.5, 0)]
        .map(|(time, yaw)| format!("{time} set Player.DesiredRotation.Yaw {yaw}"));
    let stand =
        "1 call Player.GotoState CutIdle\n1 set Player.RotationRate.Yaw 0\n1 set Player.Rotation.Yaw 0";
    desk.write("input", format!("{stand}\n{}", turns.join("\n")));
    let (report, _) =
        failed(&desk, "audit demo --game-profile mine.toml --input input --seconds 3 --map Castle");
    assert!((report["maps"][0]["seconds_astray"].as_f64().unwrap() - 0.5).abs() < 0.04, "{report}");
}
