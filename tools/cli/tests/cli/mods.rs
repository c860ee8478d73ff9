//! Mods that hold sources, settings or nothing of use.

use std::io::Write;

use crate::corpus;
use crate::support::{Desk, succeeded};

const IMP: &str = "class Imp extends Actor; var int Horns; defaultproperties { Horns=2 }";
const SUMMON: &str = "simulate demo --map Castle --input summon.txt --seconds 0.1";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("summon.txt", "0 summon Imp");
    desk
}

/// The last value of a field in a run that summons an imp.
#[track_caller]
fn watched(desk: &Desk, flags: &str, field: &str) -> String {
    let rows = desk.text(&format!("{SUMMON} --strict --csv --watch {field} {flags}"));
    rows.trim_end().rsplit(',').next().unwrap().to_owned()
}

#[test]
fn sources_are_found_in_every_wrapping_and_the_mod_is_not_written_to() {
    let desk = desk();
    let layouts = [
        ("Beasts", "Beasts/Classes"),
        ("a", "a/Beasts/CLASSES"),
        ("b", "b/Release 1.0/Beasts/Classes"),
        ("c", "c/Outer/Inner/Beasts/classes"),
    ];
    for (root, classes) in layouts {
        desk.write(&format!("{root}/Read me.txt"), "Have fun");
        desk.write(&format!("{classes}/Imp.uc"), IMP);
        for litter in [".#Imp.uc", "Imp.uc~", "._Imp.uc"] {
            desk.write(&format!("{classes}/{litter}"), "not a class");
        }
        assert_eq!(watched(&desk, &format!("--mod {root}"), "Imp.Class"), "Class'Beasts.Imp'", "{classes}");
    }
    assert_eq!(desk.path("Beasts").read_dir().unwrap().count(), 2);
    for (name, inside) in [("Beasts.zip", "Classes"), ("Download.zip", "Mod/Beasts/Classes")] {
        let mut zip = zip::ZipWriter::new(std::fs::File::create(desk.path(name)).unwrap());
        for (path, text) in [(&*format!("{inside}/Imp.uc"), IMP), ("README", "")] {
            zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
        assert_eq!(watched(&desk, &format!("--mod {name}"), "Imp.Class"), "Class'Beasts.Imp'", "{name}");
    }
}

#[test]
fn packages_are_compiled_in_the_order_that_they_need_and_again_when_what_they_use_changes() {
    let desk = desk();
    desk.write("low/Base/Classes/Beast.uc", "class Beast extends Actor; const Count = 3;");
    desk.write("high/A/Classes/Imp.uc", "class Imp extends Horned; event BeginPlay() { Horns = Count; }");
    desk.write(
        "high/B/Classes/Horned.uc",
        "// The parent of an imp.\nclass Horned extends Beast; var int Horns;",
    );
    assert_eq!(watched(&desk, "--mod low --mod high", "Imp.Horns"), "3");
    desk.write("low/Base/Classes/Beast.uc", "class Beast extends Actor; const Count = 4;");
    assert_eq!(watched(&desk, "--mod low --mod high", "Imp.Horns"), "4");

    assert!(desk.error("compile high/B", 1).contains("`Beast`"));
    desk.text("compile high/B --mod low");
    assert_eq!(desk.json("inspect B.u Horned")["parent"], "Base.Beast");
}

#[test]
fn the_cache_is_used_until_an_imported_file_changes_or_it_is_damaged() {
    let desk = desk();
    desk.text("demo export game");
    desk.write("Beasts/Classes/Imp.uc", format!("#exec TEXTURE IMPORT FILE=art\\SKIN.png\n{IMP}"));
    desk.write("Beasts/Art/Skin.png", include_bytes!("../../../demo/scripts/Engine/Textures/Flag.png"));
    let run = || {
        desk.command("doctor game --mod Beasts").env("WANDWORK_CACHE", desk.path("cache")).output().unwrap()
    };
    let cached = || desk.path("cache/mods").read_dir().unwrap().next().unwrap().unwrap().path();
    succeeded(run());
    let (bytes, written) =
        (std::fs::read(cached()).unwrap(), cached().metadata().unwrap().modified().unwrap());
    succeeded(run());
    assert_eq!(cached().metadata().unwrap().modified().unwrap(), written);
    std::fs::write(cached(), &bytes[..bytes.len() - 9]).unwrap();
    succeeded(run());
    assert!(std::fs::read(cached()).unwrap() == bytes);
    desk.write("Beasts/Art/Skin.png", "no picture");
    assert!(String::from_utf8(run().stderr).unwrap().contains("Imp.uc:1:1: "));
}

#[test]
fn a_replay_and_a_snapshot_are_the_same_with_the_sources_or_their_package() {
    let desk = desk();
    desk.write("sources/Beasts/Classes/Imp.uc", IMP);
    desk.text("compile sources/Beasts -o built/Beasts.u");
    for name in ["sources", "built"] {
        desk.text(&format!("{SUMMON} --mod {name} --record {name}.replay --snapshot {name}.snapshot"));
    }
    assert!(desk.read("sources.replay") == desk.read("built.replay"));
    assert!(desk.read("sources.snapshot") == desk.read("built.snapshot"));
    desk.text("simulate demo --mod sources --replay built.replay");
    desk.write("sources/Beasts/Classes/Imp.uc", IMP.replace("var int", "var int Tail,"));
    assert!(desk.error("simulate demo --mod sources --replay built.replay", 1).contains("Beasts"));
}

#[test]
fn replacing_classes_and_assets_with_their_own_sources_leaves_the_playthrough_as_it_was() {
    let desk = desk();
    desk.write("same/Engine/Classes/Pawn.uc", include_str!("../../../demo/scripts/Engine/Classes/Pawn.uc"));
    desk.write("same/School/Classes/Spell.uc", include_str!("../../../demo/scripts/School/Classes/Spell.uc"));
    for package in ["Menus", "Props"] {
        desk.text(&format!("unpack {package} --game demo -o same/{package}"));
    }
    desk.write("input", wandwork_demo::PLAYTHROUGH);
    let hash =
        |flags| desk.json(&format!("simulate demo --input input --strict {flags}"))["state_hash"].clone();
    assert_eq!(hash("--mod same"), hash(""));
}

#[test]
fn a_mistake_stops_the_start_unless_the_mod_has_its_package_too() {
    let desk = desk();
    desk.write("Beasts/Classes/Imp.uc", IMP);
    desk.text("compile Beasts");
    desk.write("Beasts/Classes/Imp.uc", "class Imp extends Actor;\nvar Nothing Horns;");
    let errors = desk.error("simulate demo --mod Beasts", 1);
    assert!(errors.contains("Imp.uc:2:5: ") && errors.contains("error: Beasts: not compiled"), "{errors}");
    desk.write("Beasts/System/Beasts.u", desk.read("Beasts.u"));
    assert!(desk.error(&format!("{SUMMON} --mod Beasts"), 0).contains("The mod's own Beasts.u is used"));
    assert_eq!(watched(&desk, "--mod Beasts", "Imp.Horns"), "2");
}

#[test]
fn settings_and_each_language_s_texts_merge_with_the_game_s() {
    let desk = Desk::new();
    desk.write("words/Readme.txt", "");
    desk.write("words/Wrapper/Default.ini", "[URL]\nLocalMap=Castle.unr");
    desk.write("words/Wrapper/School.fre", "[PushSpell]\nSpellName=Tempête");
    desk.write(
        "input",
        "0 command get School.PushSpell SpellName\n0 command get School.UnlockSpell SpellName",
    );
    let said = |flags| {
        desk.error(&format!("simulate demo --language fre --input input --seconds 0.1 --strict {flags}"), 0)
    };
    let (plain, modded) = (said(""), said("--mod words --watch Tutor.Name"));
    assert!(modded.contains("Tempête") && !plain.contains("Tempête"), "{modded}");
    assert_eq!(modded.lines().last(), plain.lines().last());
}

#[test]
fn a_mod_that_would_do_nothing_says_why() {
    let desk = Desk::new();
    for (file, text, reason) in [
        ("a/Readme.txt", "", "a game has no use for Readme.txt"),
        ("b/Imp.uc", IMP, "Imp.uc belongs in Package/Classes"),
        ("c/Beasts/Classes/Imp.txt", IMP, "Beasts has no .uc file in Classes"),
        ("d/School.int", "SpellName=Gale", "School.int changes no key of any [Section]"),
        ("e/User.ini", "[Engine.Input]\nQ=Jump", "nothing reads User.ini"),
    ] {
        desk.write(file, text);
        let notes = desk.error(&format!("simulate demo --seconds 0 --mod {}", &file[..1]), 0);
        assert!(notes.contains(&format!("note: the mod {} does nothing: {reason}", &file[..1])), "{notes}");
    }
    desk.write("f/DefUser.ini", "[Engine.Input]\nQ=Jump");
    assert_eq!(desk.error("simulate demo --seconds 0 --mod f", 0), "");
}

#[test]
fn summon_says_why_nothing_came() {
    let desk = Desk::new();
    for (line, answer) in [
        ("summon School.Wisp", "Wisp"),
        ("summon Whisp", "there is no class of actor Whisp; did you mean Wisp?"),
        ("summon Canvas", "there is no class of actor Canvas"),
        ("summon Spell", "School.Spell is abstract"),
        ("summon Light", "Engine.Light has bStatic or bNoDelete"),
        ("summon", "expected the name of a class"),
        ("command help summon", "summon CLASS: Spawns"),
    ] {
        desk.write("input", format!("0 {line}"));
        let notes = desk.error("simulate demo --map Castle --input input --seconds 0.1", 0);
        assert!(notes.contains(answer), "{line}: {notes}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn corpus_engine_runs_a_real_map_with_one_of_its_classes_replaced() {
    let (desk, game) = (Desk::new(), corpus::folder());
    let engine = wandwork_package::Package::open(&game.join("System/Engine.u")).unwrap();
    let class = engine.find(&["Info"], |index| engine.exports()[index].is_class()).unwrap();
    let text = wandwork_script_format::source_text(&engine, wandwork_package::ObjectRef::from_export(class))
        .unwrap();
    let added = "var int Beats; event Tick(float DeltaTime) { Beats++; } defaultproperties { bHidden=True }";
    desk.write("Engine/Classes/Info.uc", format!("{text}\n{added}"));
    let mut command =
        desk.command("simulate --map SCR-CityStreet --seconds 1 --mod Engine --watch GameInfo.Beats --csv");
    let rows = succeeded(command.arg(&game).output().unwrap());
    assert!(rows.trim_end().ends_with(",60"), "{rows}");
}
