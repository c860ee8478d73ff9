//! `Game.ini`, as a person types it.

use super::{House, options};

fn house_with(typed: &[u8]) -> (tempfile::TempDir, House) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("Game.ini"), typed).unwrap();
    let house = House::with(&options(Some(folder.path())));
    (folder, house)
}

#[test]
fn typed_lines_survive_the_next_write() {
    let typed = "[Wandwork]\nVersion=1\n; faster\n[Engine.PlayerPawn]\nMouseSensitivity=9\n";
    let (folder, mut house) = house_with(typed.as_bytes());
    assert!(
        house.said().contains("Game.ini: line 5 does nothing: a setting goes under [Settings], as FILE.ini|")
    );
    let file = folder.path().join("Game.ini");
    std::fs::write(&file, format!("{typed}; typed while it runs\n")).unwrap();
    house.run("set Input Q Jump");
    let added = "; typed while it runs\n\n[Settings]\ndefuser.ini|Engine.Input|Q=Jump\n";
    assert_eq!(std::fs::read_to_string(file).unwrap(), format!("\u{feff}{typed}{added}"));
}

#[test]
fn a_misspelt_file_section_key_or_value_gets_a_note() {
    for (line, note) in [
        ("defualt.ini|Sky|Colour=1", "there is no such file; did you mean default.ini?"),
        (
            "default.ini|WinDrv.WindowsCleint|Brightness=1",
            "there is no such section; did you mean windrv.windowsclient?",
        ),
        ("default.ini|WinDrv.WindowsClient|Brigthness=1", "there is no such key; did you mean Brightness?"),
        ("default.ini|WinDrv.WindowsClient|Brightness=bright", "it cannot be bright; the game has 0.4"),
        ("default.ini|Engine.Input|Q=Jump", "that section is in defuser.ini"),
        ("defuser.ini|Engine.Input|Spcae=Jump", "there is no such key; did you mean Space?"),
        (
            "defuser.ini|Engine.PlayerPawn|MouseSensitivty=9",
            "the class has no such setting; did you mean MouseSensitivity?",
        ),
        ("defuser.ini|Engine.PlayerPawn|MouseSensitivity=high", "it cannot be high"),
        ("default.ini|Engine.PlayerPawn|MouseSensitivity=9", "that setting is in defuser.ini"),
    ] {
        let said = house_with(format!("[Settings]\n{line}").as_bytes()).1.said();
        assert!(said.ends_with(&format!("{note}\n")) && said.lines().count() == 1, "{line}: {said}");
    }
}

#[test]
fn what_the_game_itself_writes_gets_none() {
    let (folder, mut house) = house_with(b"");
    for line in ["set Input Joy1 Jump", "setres 800x600x16", "set Engine.PlayerPawn MouseSensitivity 4"] {
        house.run(line);
    }
    let mut house = House::with(&options(Some(folder.path())));
    assert_eq!([house.run("getcurrentres"), house.said()], ["800x600", ""]);
}
