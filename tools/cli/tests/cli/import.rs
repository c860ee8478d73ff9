//! `wandwork import`

use serde_json::json;

use crate::support::Desk;

const YARD: &str = include_str!("../../../builder/tests/builder/import/yard.t3d");

#[test]
fn the_player_walks_through_an_imported_level_up_to_its_gate() {
    let desk = Desk::new();
    desk.write("Yard.t3d", YARD);
    let report = desk.json("import Yard.t3d --game demo -o Maps/Yard.unr");
    assert_eq!([&report["brushes"], &report["actors"]], [3, 6]);
    assert_eq!(report["absent_classes"], json!(["Gargoyle"]));
    assert!(desk.error("import Yard.t3d", 0).contains("note: absent: Absent.Group.Veil\n"));
    assert!(desk.path("Yard.unr").exists());

    let x_after = |input: &str| {
        desk.write("input", input);
        let report = desk.json("simulate demo --map Maps/Yard.unr --input input --seconds 5 --strict");
        report["player"]["location"][0].as_f64().unwrap()
    };
    // The gate's face is at 592 and the far wall at 768. The player stops short of each by his radius of 15, plus 2.5.
    let (shut, open) = (x_after("0 press Up"), x_after("0 trigger Gate\n0 press Up"));
    assert!((shut - 574.5).abs() < 1.0 && (open - 750.5).abs() < 1.0, "{shut}, {open}");
}

#[test]
fn a_damaged_text_writes_nothing() {
    let desk = Desk::new();
    desk.write("Yard.t3d", YARD);
    desk.text("import Yard.t3d -o Old.unr");
    let last_good_build = desk.read("Old.unr");
    desk.write("Yard.t3d", YARD.replace("Title=\"The yard\"", "Title=\"The ya"));
    let error = "error: Yard.t3d: line 3: Title lacks its closing quote\n";
    assert_eq!(desk.error("import Yard.t3d -o Old.unr", 1), error);
    assert_eq!(desk.error("import Yard.t3d -o New.unr", 1), error);
    assert!(desk.read("Old.unr") == last_good_build);
    assert!(!desk.path("New.unr").exists());
    assert!(desk.error("import Nowhere.t3d", 1).starts_with("error: Nowhere.t3d: "));
    assert!(
        desk.error("import Yard.t3d -o ./Yard.t3d", 1)
            .contains("would replace a file that this command reads")
    );
}

#[test]
fn arrays_and_structs_of_the_game_s_own_classes_are_filled_in() {
    let desk = Desk::new();
    desk.write(
        "Talk/Classes/Gargoyle.uc",
        "class Gargoyle extends Actor;
        struct Line { var Actor Speaker; var string Text; var name Mood; var int Beats[3]; };
        var Line Lines[2];
        var array<int> Counts;
        defaultproperties { Lines(1)=(Mood=Grim,Text=\"Halt\") }",
    );
    desk.text("demo export game");
    desk.text("compile Talk --game game -o game/System/Talk.u");
    let more = "Lines(1)=(Beats(2)=7)\nCounts(0)=4\nCounts(1)=5\nLines(0)";
    desk.write("Yard.t3d", YARD.replace("Lines(0)", more));
    assert_eq!(desk.json("import Yard.t3d --game game -o game/Maps/Yard.unr")["absent_classes"], json!([]));

    let expected = [
        ("Lines[0].Speaker", "Light'Yard.Light0'"),
        ("Lines[0].Text", "Who goes there?"),
        ("Lines[1].Mood", "Grim"),
        ("Lines[1].Text", "Halt"),
        ("Lines[1].Beats[2]", "7"),
        ("Counts", "(4,5)"),
    ];
    let watches = expected.each_ref().map(|(field, _)| format!("--watch Gargoyle0.{field}")).join(" ");
    let report = desk.json(&format!("simulate game --map Yard --seconds 0.1 --strict {watches}"));
    for (field, value) in expected {
        assert_eq!(report["watch"][0][format!("Gargoyle0.{field}")], value, "{field}");
    }
}
