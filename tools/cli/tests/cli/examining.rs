//! `doctor`, `audit`, profiles, and installs as people have them.

use serde_json::{Value, json};

use crate::support::Desk;

/// The report of a check that must fail, and the line that says why.
#[track_caller]
fn failed(desk: &Desk, line: &str) -> (Value, String) {
    let output = desk.command(line).arg("--json").output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{errors}");
    (serde_json::from_slice(&output.stdout).expect(&errors), errors)
}

fn checks<'a>(report: &'a Value, result: &str) -> Vec<&'a str> {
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
fn doctor_names_each_kind_of_gap() {
    let desk = Desk::new();
    desk.text("demo export game");
    let compile = |package: &str, classes: &[(&str, &str)]| {
        _ = std::fs::remove_dir_all(desk.path(package));
        classes.iter().for_each(|(name, text)| desk.write(&format!("{package}/Classes/{name}.uc"), text));
        desk.text(&format!("compile {package} --game game -o game/System/{package}.u"));
    };
    compile("Gone", &[("Ghost", "class Ghost extends Object;")]);
    let tool = "class Tool extends Object; var int Size; native(3000) static final function Whirr();";
    compile("Shed", &[("Tool", tool), ("Spade", "class Spade extends Object;")]);
    let user = "class User extends Object; var Ghost G; var Spade S; var Tool T; native function Fly();
        function Work() { T.Size = 1234567; T.Whirr(); }";
    compile("Extra", &[("User", user)]);
    compile("Odd", &[("Code", "class Code extends Object; function int Get() { return 1234567; }")]);
    compile("Shed", &[("Tool", "class Tool extends Object;")]);
    std::fs::remove_file(desk.path("game/System/Gone.u")).unwrap();
    let mut odd = desk.read("game/System/Odd.u");
    let constant = odd.windows(4).position(|bytes| bytes == 1_234_567_i32.to_le_bytes()).unwrap();
    // No token has this number.
    odd[constant - 1] = 0x5f;
    desk.write("game/System/Odd.u", odd);
    desk.write("game/Textures/Torn.utx", "not a package");

    let (report, errors) = failed(&desk, "doctor game");
    assert_eq!(report["missing_natives"], json!(["#3000", "Extra.User.Fly"]));
    assert_eq!(
        [&report["missing_packages"], &report["imported_by"]],
        [&json!(["Gone"]), &json!({"Gone": "Extra"})]
    );
    assert_eq!(report["missing_classes"], json!(["Shed.Spade"]));
    assert_eq!(report["missing_objects"], json!(["Shed.Tool.Size"]));
    assert_eq!(crate::support::column(&report["undecoded"], "name"), ["Odd.Code.Get", "Torn"]);
    assert!(report["undecoded"][0]["error"].as_str().unwrap().contains("0x5f"), "{report}");
    assert!(report["absent_fields"].as_array().unwrap().contains(&json!("Engine.PlayerPawn.FlashScale")));
    assert!(errors.contains("game: 2 missing natives, 1 missing packages"), "{errors}");

    desk.write("mine.toml", "harmless = ['gone', 'Shed.Tool']");
    let (report, _) = failed(&desk, "doctor game --game-profile mine.toml");
    assert_eq!(
        [&report["missing_packages"], &report["harmless"]],
        [&json!([]), &json!(["Gone", "Shed.Tool.Size"])]
    );
}

#[test]
fn an_audit_fails_what_is_untrue_and_only_notes_another_number() {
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

#[test]
fn a_cure_is_given_on_its_own_map() {
    let desk = Desk::new();
    let cure = |map, health| format!("[[cures]]\nmap = '{map}'\ncommands = ['set Player.Health {health}']\n");
    desk.write("mine.toml", cure("castle", 77) + &cure("Elsewhere", 5));
    let watched = desk.text(
        "simulate demo --map Castle --game-profile mine.toml --seconds 0.1 --watch Player.Health --csv",
    );
    assert!(watched.ends_with(",77\n"), "{watched}");
}

#[test]
fn games_are_recognised_by_their_files() {
    let desk = Desk::new();
    desk.write("sequel/system/hgame.u", "");
    let errors = desk.error("simulate sequel", 1);
    assert!(errors.contains("Chamber of Secrets") && errors.contains("HPBase.u"), "{errors}");
    desk.write("husk/System/Menu.u", "");
    assert!(
        desk.error("doctor husk", 1)
            .contains("husk: not a whole game: it has Menu, and a game has System/Core.u")
    );

    desk.text("demo export game");
    for name in ["HPBase", "HarryPotter", "HPMenu"] {
        desk.write(&format!("game/System/{name}.u"), wandwork_package::PackageWriter::new().finish());
    }
    // P58: it is not ticked at a multiple of 4.
    assert_eq!(desk.json("simulate game --seconds 1")["ticks"], 62);
    assert_eq!(desk.json("simulate game --seconds 1 --hz 30")["ticks"], 30);
    assert!(checks(&failed(&desk, "audit game --seconds 0").0, "failed").contains(&"there are 41 maps"));
}

#[test]
fn the_built_in_game_lacks_nothing() {
    let desk = Desk::new();
    let report = desk.json("doctor demo");
    assert_eq!([&report["game"], &report["dialect"]], ["The built-in game", "hp1"]);
    for key in ["missing_natives", "missing_packages", "missing_classes", "missing_objects", "undecoded"] {
        assert_eq!(report[key], json!([]), "{key}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn doctor_finds_no_missing_native_in_the_corpus_s_engine() {
    let desk = Desk::new();
    let output = desk.command("doctor --json").arg(crate::corpus::folder()).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let natives = report["missing_natives"].as_array().unwrap().iter().map(|path| path.as_str().unwrap());
    let ours = natives
        .filter(|path| ["Core.", "Engine.", "Fire.", "UWindow."].iter().any(|it| path.starts_with(it)));
    assert_eq!(ours.collect::<Vec<_>>(), [""; 0]);
    assert!(report["missing_packages"].as_array().unwrap().iter().any(|name| name == "UnrealShare"));
    assert_eq!([&report["undecoded"], &report["dialect"]], [&json!([]), &json!("ut")]);
}
