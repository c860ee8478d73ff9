//! `Game.ini`, as the game writes it and as a person types it.

use wandwork_engine::Game;

use super::{House, install, options};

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
fn a_misspelt_file_section_or_key_gets_a_note() {
    for (line, note) in [
        ("defualt.ini|Sky|Colour=1", "there is no such file; did you mean default.ini?"),
        (
            "default.ini|WinDrv.WindowsCleint|Brightness=1",
            "there is no such section; did you mean windrv.windowsclient?",
        ),
        ("default.ini|WinDrv.WindowsClient|Brigthness=1", "there is no such key; did you mean Brightness?"),
        ("default.ini|Engine.Input|Q=Jump", "that section is in defuser.ini"),
        ("defuser.ini|Engine.Input|Spcae=Jump", "there is no such key; did you mean Space?"),
        (
            "defuser.ini|Engine.PlayerPawn|MouseSensitivty=9",
            "the class has no such setting; did you mean MouseSensitivity?",
        ),
        ("default.ini|Engine.PlayerPawn|MouseSensitivity=9", "that setting is in defuser.ini"),
    ] {
        let said = house_with(format!("[Settings]\n{line}").as_bytes()).1.said();
        assert!(said.ends_with(&format!("{note}\n")) && said.lines().count() == 1, "{line}: {said}");
    }
}

#[test]
fn a_word_in_place_of_a_number_gets_a_note_and_fails_a_strict_game() {
    for (line, note) in [
        ("default.ini|WinDrv.WindowsClient|Brightness=bright", "it cannot be bright; the game has 0.4"),
        ("defuser.ini|Engine.PlayerPawn|MouseSensitivity=high", "it cannot be high"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("Game.ini"), format!("[Settings]\n{line}")).unwrap();
        let mut options = options(Some(folder.path()));
        let refusal = Game::start(install(), &options).err().unwrap().to_string();
        assert!(refusal.contains("cannot be read whole"), "{line}: {refusal}");
        options.strict = false;
        let said = Game::start(install(), &options).unwrap().take_messages();
        assert!(said.iter().any(|message| message.text.ends_with(note)), "{line}");
    }
}

#[test]
fn what_the_game_itself_writes_gets_no_note() {
    let (folder, mut house) = house_with(b"");
    for line in ["set Input Joy1 Jump", "setres 800x600x16", "set Engine.PlayerPawn MouseSensitivity 4"] {
        house.run(line);
    }
    let mut house = House::with(&options(Some(folder.path())));
    assert_eq!([house.run("getcurrentres"), house.said()], ["800x600", ""]);
}

#[test]
fn settings_are_set_read_and_kept_for_the_next_run() {
    let folder = tempfile::tempdir().unwrap();
    let mut house = House::with(&options(Some(folder.path())));
    assert_eq!(house.run("get ini:Engine.Engine.AudioDevice MusicVolume"), "128");
    assert_eq!(house.run("get Core.System savepath"), "../Save");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0, "nothing has changed yet");
    house.call("Run set ini:Engine.Engine.AudioDevice MusicVolume 64.000000");
    house.call("Run set WinDrv.WindowsClient Brightness 0.7");
    house.call("Run set Engine.PlayerPawn MouseSensitivity 9");
    house.run("call Dozer.Keep 2");
    assert_eq!(house.call("Knows Flush"), "True");
    for mut house in [house, House::with(&options(Some(folder.path())))] {
        assert_eq!(house.run("get ini:Engine.Engine.AudioDevice MusicVolume"), "64");
        assert_eq!(house.0.frame().brightness, 0.7);
        assert_eq!(house.show("Player.MouseSensitivity Dozer.Unlocked"), "9 2");
    }
}

#[test]
fn a_later_release_s_settings_are_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (file, text) = (folder.path().join("Game.ini"), "[Wandwork]\nVersion=2\n");
    std::fs::write(&file, text).unwrap();
    let mut house = House::with(&options(Some(folder.path())));
    house.run("call Dozer.Keep 2");
    assert!(house.said().contains("Game.ini: its format is version 2"));
    assert_eq!(std::fs::read_to_string(file).unwrap(), text);
}

#[test]
fn resuming_tells_of_settings_that_cannot_be_read() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("Game.ini"), "[Wandwork]\nVersion=2\n").unwrap();
    let snapshot = House::new().0.snapshot().unwrap();
    let mut house = House(Game::resume(install(), &options(Some(folder.path())), "Quick", snapshot).unwrap());
    assert!(house.said().contains("Game.ini: its format is version 2"));
}
