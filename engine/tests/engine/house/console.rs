//! The console's input and commands, and the settings that they keep.

use wandwork_engine::{Game, InputEvent, Key, Request};

use super::{House, install, options};

fn press(name: &str) -> InputEvent {
    InputEvent::Press(Key::from_name(name).unwrap())
}

#[test]
fn p54_the_console_sees_keys_characters_and_the_wheel_first() {
    let mut house = House::new();
    for event in [press("Escape"), InputEvent::Typed('é'), InputEvent::Typed('x'), press("MouseWheelDown")] {
        house.0.input(event);
    }
    assert_eq!([house.ticks(1).desk("Typed"), house.desk("Wheel")], ["éx", "-120"]);
    assert!(!house.0.wants_exit());
    house.run("quit");
    assert!(house.0.wants_exit());
}

#[test]
fn p17_a_mode_is_listed_set_and_read_back() {
    let mut house = House::new();
    let answers = |house: &mut House| {
        ["GetCurrentRes", "getcurrentcolordepth"].map(|line| house.call(&format!("Run {line}")))
    };
    assert_eq!(
        [house.call("Run GetRes"), house.call("Run GetColorDepths")],
        ["640x480 800x600 1024x768", "32 16"]
    );
    assert_eq!(answers(&mut house), ["640x480", "32"]);
    assert_eq!([house.call("Knows SetRes 800x600x16"), house.call("Knows Nonsense")], ["True", "False"]);
    assert_eq!(answers(&mut house), ["800x600", "16"]);
    assert_eq!([house.ticks(1).call("Get SizeX"), house.desk("VideoChanges")], ["800", "1"]);
    assert!(house.0.command("SetRes 0x0").is_err());
    assert_eq!([house.call("Knows GetCurrentRes"), house.desk("Said")], ["True", "800x600"]);
}

#[test]
fn p18_settings_are_set_read_and_kept_for_the_next_run() {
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
fn p19_a_key_is_bound_to_the_rest_of_the_line_and_then_to_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let start = || House::with(&options(Some(folder.path())));
    assert_eq!(start().run("KEYNAME 38"), "Up");
    start().call("Run SET Input Up Button bFire | Button bDuck");
    let mut house = start();
    assert_eq!(house.run("KEYBINDING Up"), "Button bFire | Button bDuck");
    house.0.input(press("Up"));
    assert_eq!(house.ticks(1).show("Player.bFire Player.bDuck"), "1 1");
    house.call("Run SET Input Up");
    assert_eq!(start().run("KEYBINDING Up"), "");
}

#[test]
fn p20_opening_the_book_writes_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut house = House::with(&options(Some(folder.path())));
    for line in ["Snap 3", "start http://example.invalid/", "Shot", "Shot"] {
        assert_eq!(house.call(&format!("Knows {line}")), "True");
    }
    assert_eq!([house.ticks(2).call("Run GETPING"), house.map(), house.said()], ["0", "Room_A", ""]);
    assert_eq!(house.0.take_requests(), [Request::Screenshot]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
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

#[test]
fn maps_are_listed_by_the_ini_s_extension() {
    let mut files = super::FILES.clone();
    for (path, bytes) in &mut files {
        if path == "System/Default.ini" {
            bytes.extend(b"[URL]\nMapExt=room\n");
        }
    }
    files.extend(["Maps/Attic.room", "Maps/Attic2.room"].map(|path| (path.to_owned(), Vec::new())));
    let mut options = options(None);
    options.map = Some("Room_A".into());
    let mut house = House(Game::start(wandwork_package::Install::from_files(files), &options).unwrap());
    assert_eq!(house.call("GetMapName Attic Attic 1"), "Attic2.room");
}
