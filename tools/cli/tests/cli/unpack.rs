//! `wandwork unpack`, and the defaults of any class that is written out.

use serde_json::{Value, json};
use wandwork_package::{ObjectRef, Package, PackageWriter};

use crate::support::{self, Desk, column, failed};

const LAMP: &str = r#"class Lamp extends Light;
#exec OBJ NEW CLASS=Engine.Gesture NAME=Wave GROUP=Signs (Points=((X=0.25),(Y=1)))
struct Step { var name Cue; var float Waits[2]; var class<Actor> Kind; var bool bLoud; };
var array<Step> Steps;
var Step Last;
var string Label;
var float Big;
var Gesture Sign;
defaultproperties
{
    Steps=((Cue=Go,Waits(1)=0.1,Kind=class'Lamp'),(bLoud=True))
    Last=(Cue="Two words",Waits(0)=-3)
    Label="a \"quote\", a \\ and // é"
    Big=30000000000.0
    Sign=Gesture'Wave'
    LightEffect=LE_TorchWaver
    bHidden=False
    MultiSkins(3)=Texture'S_Flag'
}"#;

fn desk_with_lamp() -> Desk {
    let desk = Desk::new();
    desk.write("src/Classes/Lamp.uc", LAMP);
    desk.text("compile src -o Hall.u");
    desk
}

/// What `inspect` shows of an export, without the keys that depend on where it lies in its file.
fn contents(desk: &Desk, file: &str, object: &str, game: &std::path::Path) -> Value {
    let mut shown = support::json(desk.command(&format!("inspect {file} {object} --game")).arg(game));
    for key in ["defaults", "properties"] {
        let rows = shown.get_mut(key).and_then(Value::as_array_mut);
        rows.into_iter().for_each(|rows| rows.sort_by_key(|row| row["name"].to_string().to_lowercase()));
    }
    json!([shown["defaults"], shown["properties"], shown["data"]])
}

#[test]
fn defaults_and_properties_of_every_type_come_back() {
    let desk = desk_with_lamp();
    let report = desk.json("unpack Hall.u --game demo");
    assert_eq!(
        (&report["written"], &report["not_written"]),
        (&json!({ "Class": 1, "Gesture": 1 }), &json!([]))
    );
    desk.text("compile Hall -o again/Hall.u");
    for (object, mark) in [("Lamp", "Two words"), ("Signs.Wave", "0.25")] {
        let [old, new] =
            ["Hall.u", "again/Hall.u"].map(|file| contents(&desk, file, object, "demo".as_ref()));
        assert!(old.to_string().contains(mark));
        assert_eq!(old, new);
    }
    assert!(desk.error("unpack Hall.u --game demo", 1).contains("Hall: something is there already"));
}

#[test]
fn a_class_is_never_written_without_its_defaults_in_silence() {
    let desk = desk_with_lamp();
    desk.text("inspect Hall.u Lamp --game demo -o Lamp.uc");
    let saved = String::from_utf8(desk.read("Lamp.uc")).unwrap();
    for text in [saved, desk.text("inspect Hall.u Lamp --game demo --source")] {
        assert!(
            text.contains("\tLightEffect=LE_TorchWaver")
                && text.contains("MultiSkins(3)=Texture'Engine.S_Flag'")
        );
    }
    // Without the game, nothing says what the members of its structs are.
    desk.write("far/Classes/Far.uc", "class Far extends Actor;\ndefaultproperties\n{\nPrePivot=(Z=2)\n}");
    desk.text("compile far -o Far.u");
    assert!(desk.error("inspect Far.u Far -o Far.uc", 1).contains("defaults are missing: PrePivot"));
    let (report, _) = failed(&desk, "unpack Far.u -o out");
    assert!(report["not_written"][0]["cause"].as_str().unwrap().starts_with("the default PrePivot"));
}

#[test]
fn a_stripped_package_is_sound_and_its_classes_are_named() {
    let desk = desk_with_lamp();
    let package = Package::parse("Hall.u", desk.read("Hall.u")).unwrap();
    let mut writer = PackageWriter::adding_to(&package, package.size());
    writer.set_body(ObjectRef::from_export(package.exports_named("ScriptText")[0]), writer.body());
    desk.write("Hall.u", writer.finish_addition().after(package.bytes()));
    let summary = desk.json("inspect Hall.u --game demo");
    assert_eq!((&summary["undecoded"], &summary["classes"]["TextBuffer"]), (&json!([]), &json!(1)));
    assert!(desk.error("inspect Hall.u Lamp --source", 1).contains("it was stripped"));
    let (report, error) = failed(&desk, "unpack Hall.u --game demo");
    assert_eq!(column(&report["not_written"], "name"), ["Lamp"]);
    assert!(error.contains("Hall is incomplete"), "{error}");
}

#[test]
fn the_built_in_game_plays_the_same_from_its_unpacked_packages() {
    let desk = Desk::new();
    desk.write("play", wandwork_demo::PLAYTHROUGH);
    desk.text("demo export game");
    let hash = || desk.json("simulate game --input play --strict")["state_hash"].clone();
    let before = hash();
    let scripts =
        ["Core", "Engine", "Fire", "Folk", "Props", "School", "Menus"].map(|name| format!("System/{name}.u"));
    let others = ["Textures/CastleArt.utx", "Textures/Lettering.utx", "Sounds/Noises.uax", "Music/Tunes.umx"];
    let is_script = |file: &std::fs::DirEntry| file.path().extension().is_some_and(|end| end == "u");
    assert_eq!(
        desk.path("game/System").read_dir().unwrap().flatten().filter(is_script).count(),
        scripts.len()
    );
    for file in scripts.iter().map(String::as_str).chain(others) {
        let name = file.split(['/', '.']).nth(1).unwrap();
        assert_eq!(desk.json(&format!("unpack {name} --game game"))["changed"], json!([]));
        desk.text(&format!("compile {name} --game game"));
        let (old, new) = (format!("game/{file}"), format!("{name}.u"));
        let samples = [("Folk", "Animation"), ("Props", "Texture"), ("CastleArt", "FireTexture")];
        for (_, class) in samples.into_iter().filter(|(package, _)| *package == name) {
            let object = desk.json(&format!("inspect {old} --list {class}"))["objects"][0]["name"].clone();
            let [old, new] =
                [&old, &new].map(|file| contents(&desk, file, object.as_str().unwrap(), "game".as_ref()));
            assert_eq!(old[2], new[2], "{object}");
        }
        desk.write(&old, desk.read(&new));
    }
    assert_eq!(hash(), before);
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_uwindow_comes_back_with_equal_defaults_and_pictures() {
    let (desk, game) = (Desk::new(), crate::corpus::folder());
    desk.write("old/UWindow.u", std::fs::read(game.join("System/UWindow.u")).unwrap());
    for line in ["unpack old/UWindow.u --game", "compile UWindow -o new/UWindow.u --game"] {
        support::succeeded(desk.command(line).arg(&game).output().unwrap());
    }
    let names = |class: &str| {
        let names = column(&desk.json(&format!("inspect old/UWindow.u --list {class}"))["objects"], "name");
        names.iter().map(|name| name.as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    let (classes, textures) = (names("Class"), names("Texture"));
    assert_eq!((classes.len(), textures.len()), (78, 39));
    for class in classes {
        let [old, new] =
            ["old", "new"].map(|age| contents(&desk, &format!("{age}/UWindow.u"), &class, &game));
        assert!(old[0].is_array());
        // A name has one spelling in a package, which need not be the one in the source.
        assert_eq!(old.to_string().to_lowercase(), new.to_string().to_lowercase(), "{class}");
    }
    for texture in textures {
        let [old, new] = ["old", "new"].map(|age| {
            desk.text(&format!("inspect {age}/UWindow.u {texture} -o {age}.png"));
            desk.read(&format!("{age}.png"))
        });
        assert!(old == new, "{texture}");
    }
}
