//! `wandwork inspect`

use std::process::Stdio;

use serde_json::json;
use wandwork_package::Package;

use crate::support::{Desk, column, row};

const LAMP: &str = "class Lamp extends Light;
enum EMood { MOOD_Calm, MOOD_Wild };
struct Wick { var EMood Mood; var bool bLit; var vector Tip; var int Sizes[2]; };
var Wick Wicks[2];
var int Count;
function Flare(optional out float Heat) { if (Count > 2 && !bHidden) SetTimer(Count * 0.5, true); }
state Burning {
    ignores Touch;
    function Timer() { Flare(); }
Begin:
    Sleep(1.0);
}
defaultproperties
{
    Wicks(1)=(Mood=MOOD_Wild,bLit=True,Tip=(Z=0.1))
    LightRadius=9
    Physics=PHYS_Falling
}
";

fn desk_with_lamp() -> Desk {
    let desk = Desk::new();
    desk.write("Hall/Classes/Lamp.uc", LAMP);
    desk.text("compile Hall");
    desk
}

#[test]
fn the_summary_counts_exports_by_class() {
    let report = desk_with_lamp().json("inspect Hall.u");
    assert_eq!((&report["version"], &report["undecoded"]), (&json!(76), &json!([])));
    for (class, count) in [("Class", 1), ("Function", 2), ("State", 1), ("Enum", 1), ("IntProperty", 2)] {
        assert_eq!(report["classes"][class], count, "{class}");
    }
}

#[test]
fn bytecode_has_offsets_and_names() {
    let desk = desk_with_lamp();
    let flare = desk.json("inspect Hall.u flare --game demo");
    assert_eq!(flare["declaration"], "function Flare(optional out float Heat)");
    let statements =
        ["jump 0x002a unless (Count > 2) && !bHidden", "SetTimer#280(float(Count) * 0.5, true)", "return"];
    assert_eq!(column(&flare["code"], "statement"), statements);
    // The sizes in bytes are 3 for the jump, 2 for `&&`, 9 for `>`, 3 for the skip and 8 for `!`; then 3 for the call,
    // 13 and 1.
    assert_eq!(column(&flare["code"], "offset"), [0, 25, 42]);
    assert_eq!(desk.json(&format!("inspect Hall.u {} --game demo", flare["export"])), flare);
    assert!(desk.text("inspect Hall.u Lamp.Flare").contains("0x0019  native#280("));
}

#[test]
fn a_state_shows_its_functions_and_a_class_its_inherited_defaults() {
    let desk = desk_with_lamp();
    let state = desk.json("inspect Hall.u Burning --game demo");
    assert_eq!(column(&state["members"], "declaration"), ["function Timer()"]);
    assert_eq!((&state["probes"], &state["ignores"]), (&json!(["Timer"]), &json!(["Touch"])));

    let defaults = &desk.json("inspect Hall.u Lamp --game demo")["defaults"];
    let wick = json!({ "Mood": "MOOD_Wild", "bLit": true, "Tip": { "X": 0.0, "Y": 0.0, "Z": 0.1 }, "Sizes": [0, 0] });
    for (name, from, value) in [
        ("Wicks[1]", "Hall.Lamp", wick),
        ("LightRadius", "Hall.Lamp", json!(9)),
        ("Physics", "Hall.Lamp", json!("PHYS_Falling")),
        ("LightType", "Engine.Light", json!("LT_Steady")),
    ] {
        assert_eq!(row(defaults, name), &json!({ "name": name, "from": from, "value": value }));
    }
}

#[test]
fn uses_are_found_by_name_path_or_index() {
    let desk = desk_with_lamp();
    let users =
        |name| column(&desk.json(&format!("inspect Hall.u --game demo --uses {name}"))["uses"], "name");
    for name in ["settimer", "Actor.SetTimer", "280", "bHidden"] {
        assert_eq!(users(name), ["Lamp.Flare"], "{name}");
    }
    assert_eq!(users("Flare"), ["Lamp.Burning.Timer"]);
    assert_eq!(users("Sleep"), ["Lamp.Burning"]);
    assert!(users("Pawn.SetTimer").is_empty());
}

#[test]
fn source_is_shown_and_saved() {
    let desk = desk_with_lamp();
    assert!(
        desk.text("inspect Hall.u Burning.Timer --source").starts_with("class Lamp extends Light;\nenum")
    );
    desk.text("inspect Hall.u Lamp --game demo -o out/Lamp.uc");
    assert!(desk.read("out/Lamp.uc").starts_with(b"class Lamp extends Light;\r\nenum"));
}

#[test]
fn a_cut_off_or_foreign_file_is_one_line_of_error() {
    let desk = desk_with_lamp();
    let whole = desk.read("Hall.u");
    let cuts = [0, 3, 20, 70, whole.len() / 2, whole.len() - 1].map(|length| whole[..length].to_vec());
    let newer = [&whole[..4], &[128, 0], &whole[6..]].concat();
    for bytes in cuts.into_iter().chain([b"PK\x03\x04".to_vec(), newer]) {
        desk.write("Bad.u", bytes);
        let error = desk.error("inspect Bad.u", 1);
        assert!(error.starts_with("error: Bad.u: ") && error.lines().count() == 1, "{error}");
    }
    assert!(desk.error("inspect Absent.u", 1).starts_with("error: Absent.u: "));
    assert_eq!(desk.error("inspect Hall", 1), "error: Hall: not a file\n");
    assert!(desk.error("inspect Hall.u Torch", 1).contains("no export is called Torch"));
    assert!(desk.error("inspect Hall.u --nodes", 1).contains("Hall.u: not a map"));
    desk.error("inspect Hall.u --source", 2);
}

#[test]
fn a_damaged_export_is_listed_and_fails_the_check() {
    let desk = desk_with_lamp();
    let mut bytes = desk.read("Hall.u");
    let package = Package::parse("Hall.u", bytes.clone()).unwrap();
    let export = package.exports()[package.exports_named("Flare")[0]];
    bytes[export.offset..][..export.size].fill(0x3f);
    desk.write("Hall.u", bytes);
    let output = desk.command("inspect Hall.u --json").output().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), column(&report["undecoded"], "name")), (Some(1), vec![json!("Flare")]));
    desk.text("inspect Hall.u Flare -o flare.bin");
    assert_eq!(desk.read("flare.bin"), vec![0x3f; export.size]);
}

#[test]
fn no_damage_makes_inspect_panic() {
    let desk = desk_with_lamp();
    let whole = desk.read("Hall.u");
    for at in (0..whole.len()).step_by(37) {
        let mut bytes = whole.clone();
        bytes[at] ^= 1 << (at % 7);
        desk.write("Bad.u", bytes);
        let view = ["", "Lamp", "Flare", "--uses Count"][at % 4];
        let output = desk.command(&format!("inspect Bad.u {view} --game demo")).output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "byte {at}: {output:?}");
    }
}

#[test]
fn a_closed_pipe_ends_inspect_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let desk = Desk::new();
    let output =
        desk.command("inspect Engine --game demo --list").stdout(writer).stderr(Stdio::piped()).output();
    let output = output.unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn a_mesh_lists_its_notifies_and_is_saved_as_gltf() {
    let desk = Desk::new();
    let report = desk.json("inspect Folk Apprentice --game demo --notifies");
    assert_eq!(column(&report["notifies"], "function"), ["Step", "Step", "Step", "Step", "Cast"]);
    assert_eq!(report["notifies"][4], json!({ "sequence": "Cast", "time": 0.1, "function": "Cast" }));

    desk.text("inspect Folk Apprentice --game demo -o Apprentice.glb");
    let bytes = desk.read("Apprentice.glb");
    let word = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
    assert_eq!((&bytes[..4], word(8)), (&b"glTF"[..], bytes.len()));
    let gltf: serde_json::Value = serde_json::from_slice(&bytes[20..20 + word(12)]).unwrap();
    let times = &gltf["accessors"]
        [row(&gltf["animations"], "Cast")["samplers"][0]["input"].as_u64().unwrap() as usize];
    assert_eq!((&times["count"], times["max"][0].as_f64().unwrap() as f32), (&json!(40), 39.0 / 40.0));
    // A model that faces +Z, with Y up, has its right hand toward -X.
    assert!(row(&gltf["nodes"], "RightArm")["translation"][0].as_f64().unwrap() < 0.0);
    assert!(row(&gltf["nodes"], "Head")["translation"][1].as_f64().unwrap() > 0.0);
}

#[test]
fn calls_that_only_the_stored_source_makes_are_listed() {
    let desk = desk_with_lamp();
    assert_eq!(desk.json("inspect Hall.u --game demo --stale")["stale_calls"], json!([]));
    let mut bytes = desk.read("Hall.u");
    let at = bytes.windows(8).position(|text| text == b"Flare();").unwrap();
    bytes[at..at + 5].copy_from_slice(b"Smoke");
    desk.write("Hall.u", bytes);
    let expected = json!([{ "name": "Lamp.Burning.Timer", "line": 9, "call": "Smoke" }]);
    assert_eq!(desk.json("inspect Hall.u --game demo --stale")["stale_calls"], expected);
}
