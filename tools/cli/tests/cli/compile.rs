//! `wandwork compile`

use crate::support::{Desk, column};

#[test]
fn files_are_found_in_any_case_and_the_output_names_the_package() {
    let desk = Desk::new();
    desk.write("src/classes/Lamp.UC", "class Lamp extends Actor;");
    desk.write("src/classes/Torch.uc", "class Torch extends Lamp;");
    desk.write("src/classes/notes.txt", "not a class");
    desk.text("demo export game");
    desk.text("compile src --game game -o game/System/Lights.u");
    assert_eq!(
        column(&desk.json("inspect game/System/Lights.u --list Class")["objects"], "name"),
        ["Lamp", "Torch"]
    );
    assert_eq!(desk.json("inspect game/System/Lights.u Torch")["parent"], "Lights.Lamp");
}

#[test]
fn mistakes_are_shown_in_place_and_nothing_is_written() {
    let desk = Desk::new();
    desk.write(
        "Hall/Classes/Lamp.uc",
        "class Lamp extends Actor;\nfunction F()\n{\n  Glow();\n  Tag = 3;\n}",
    );
    desk.write("Hall.u", "the last good build");
    let errors = desk.error("compile Hall", 1);
    assert!(
        errors.contains("Lamp.uc:4:3: Lamp has no function `Glow`\n    4 |   Glow();\n      |   ^^^^\n"),
        "{errors}"
    );
    assert!(errors.contains("Lamp.uc:5:9: "), "{errors}");
    assert_eq!(desk.read("Hall.u"), b"the last good build");
    assert!(desk.error("compile Nowhere", 1).starts_with("error: Nowhere"));
    assert!(desk.error("compile Hall --game Hall", 1).contains("Hall: not a game's folder"));
}
