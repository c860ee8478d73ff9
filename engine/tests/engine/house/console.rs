//! The console's input and commands.

use wandwork_engine::{Cursor, Game, InputEvent, Key, Request};

use super::{House, install, options};

fn press(name: &str) -> InputEvent {
    InputEvent::Press(Key::from_name(name).unwrap())
}

#[test]
fn the_console_sees_keys_characters_and_the_wheel_first() {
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
fn a_mode_is_listed_set_and_read_back() {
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
fn a_key_is_bound_to_the_rest_of_the_line_and_then_to_nothing() {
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
fn snap_shot_and_web_commands_are_accepted_and_write_no_file() {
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
fn script_names_the_systems_cursor_or_else_draws_its_own() {
    let mut house = House::new();
    house.0.input(InputEvent::Pointer { x: 5.0, y: 6.0 });
    house.ticks(1).call("PickCursor 5");
    assert_eq!((house.call("Pointer").as_str(), house.0.cursor()), ("True 5 6", Cursor::SizeWe));
    house.0.input(InputEvent::NoPointer);
    assert!(house.ticks(1).call("Pointer").starts_with("False"));
}

#[test]
fn a_dropped_event_stays_dropped_in_later_levels_and_snapshots() {
    let mut house = House::new();
    assert!(house.0.command("dropevent Desk.Tick DeltaTime about 1").is_err());
    house.run("dropevent Desk.Tick DeltaTime < 0.05");
    house.call("Leave Room_B False");
    let snapshot = house.ticks(3).0.snapshot().unwrap();
    let mut house = House(Game::resume(install(), &options(None), "it", snapshot).unwrap());
    assert_eq!(house.ticks(3).desk("Ticks"), "1");
    house.0.tick(0.1);
    assert_eq!(house.desk("Ticks"), "2");
}
