//! `wandwork doctor`

use serde_json::{Value, json};

use crate::support::{Desk, failed};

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

    desk.write("mine.toml", "unused_code = ['odd', 'Torn']");
    let (report, _) = failed(&desk, "doctor game --game-profile mine.toml");
    assert_eq!(crate::support::column(&report["undecoded"], "name"), ["Torn"]);
    assert_eq!(report["harmless"], json!(["Odd.Code.Get"]));

    desk.write("mine.toml", "harmless = ['gone', 'Shed.Tool']");
    let (report, _) = failed(&desk, "doctor game --game-profile mine.toml");
    assert_eq!(
        [&report["missing_packages"], &report["harmless"]],
        [&json!([]), &json!(["Gone", "Shed.Tool.Size"])]
    );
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
