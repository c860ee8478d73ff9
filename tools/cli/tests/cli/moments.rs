//! The timeline, as the window writes it and `saves` lists it.

use serde_json::Value;

use crate::desktop::{Display, wait_for_log, wait_for_text, wait_until};
use crate::support::{Desk, column};

/// A small game with no profile.
fn desk_with_game() -> Desk {
    let desk = Desk::new();
    desk.text("demo stress --actors 10 --rooms 1 g");
    desk
}

pub(crate) fn value(desk: &Desk, flags: &str, field: &str) -> String {
    let table = desk.text(&format!("simulate {flags} --seconds 0 --csv --watch {field}"));
    table.trim_end().rsplit(',').next().unwrap().to_owned()
}

pub(crate) fn in_moment(desk: &Desk, game: &str, moment: &Value, field: &str) -> String {
    value(desk, &format!("{game} --resume {}", moment["file"].as_str().unwrap()), field)
}

pub(crate) fn moments(desk: &Desk, game: &str) -> Vec<Value> {
    desk.json(&format!("saves {game}"))["moments"].as_array().unwrap().clone()
}

#[test]
#[ignore = "needs Xvfb, and a GPU or lavapipe"]
fn a_moment_is_small_has_a_picture_and_opens_away_from_its_folder() {
    let (desk, display) = (Desk::new(), Display::start());
    desk.write("keys", "0 set Player.Embers 5");
    display.play(&desk, "play demo --map Beacon --input keys --seconds 0.2");
    let last = moments(&desk, "demo").pop().unwrap();
    assert_eq!(
        [&last["kind"], &last["map"], &last["progress"]],
        [&Value::from("left"), &"Beacon".into(), &false.into()]
    );
    let [file, picture] = ["file", "picture"].map(|key| desk.read(last[key].as_str().unwrap()));
    assert!(file.len() < 20_000 && picture.len() > 10_000, "{} and {} bytes", file.len(), picture.len());
    desk.write("elsewhere/copy", file);
    assert_eq!(value(&desk, "demo --resume elsewhere/copy", "Player.Embers"), "5");

    // Where the game's map has changed, the timeline's own copy of it is used.
    desk.write("patch/Beacon.unr", "gone");
    assert_eq!(in_moment(&desk, "demo --mod patch", &last, "Player.Embers"), "5");
    assert!(
        desk.error("simulate demo --mod patch --resume elsewhere/copy", 1).contains("its map cannot be had")
    );
}

#[test]
#[ignore = "needs Xvfb, and a GPU or lavapipe"]
fn every_signal_that_ends_the_window_leaves_a_moment() {
    let (desk, display) = (desk_with_game(), Display::start());
    for (signal, health) in [("INT", "11"), ("TERM", "12"), ("HUP", "13")] {
        desk.write("keys", format!("0.2 set Player.Health {health}\n0.3 command Mark{signal}"));
        let mut game = display.open(&desk, "play g --input keys");
        wait_for_log(&desk, &format!("Mark{signal}"));
        game.signal(signal);
        assert!(game.0.wait().unwrap().success());
        assert_eq!(in_moment(&desk, "g", &moments(&desk, "g").pop().unwrap(), "Player.Health"), health);
    }
}

#[test]
#[ignore = "needs Xvfb, and a GPU or lavapipe"]
fn a_display_that_goes_away_leaves_a_moment() {
    let (desk, display) = (desk_with_game(), Display::start());
    desk.write("keys", "0.2 set Player.Health 14\n2.5 command Mark");
    let mut game = display.open(&desk, "play g --input keys");
    wait_for_log(&desk, "Mark");
    drop(display);
    game.0.wait().unwrap();
    assert_eq!(in_moment(&desk, "g", &moments(&desk, "g").pop().unwrap(), "Player.Health"), "14");
}

#[test]
#[ignore = "needs Xvfb, and a GPU or lavapipe"]
fn a_game_that_is_moved_and_renamed_keeps_its_saves_and_its_line() {
    let (desk, display) = (desk_with_game(), Display::start());
    desk.write("keys", "0 set Player.Health 7\n0 command SaveGame 0");
    display.play(&desk, "play g --input keys --seconds 0.1");
    std::fs::create_dir(desk.path("disk"))
        .and_then(|()| std::fs::rename(desk.path("g"), desk.path("disk/h")))
        .unwrap();
    assert!(display.play(&desk, "play disk/h --continue --seconds 0").contains("Continuing from "));
    display.play(&desk, "play disk/h --map save0.usa --seconds 0");
    assert_eq!(in_moment(&desk, "disk/h", &moments(&desk, "disk/h").pop().unwrap(), "Player.Health"), "7");

    desk.text("demo stress --actors 20 --rooms 1 another");
    assert_eq!(moments(&desk, "another"), [(); 0].map(|()| Value::Null));
}

#[test]
#[ignore = "needs Xvfb, and a GPU or lavapipe"]
fn two_copies_each_keep_their_log_and_a_typed_file_keeps_its_lines() {
    let (desk, display) = (desk_with_game(), Display::start());
    let typed = "# my settings\n[display]\nfov = 110\n";
    desk.write("home/settings.toml", typed);
    let _first = display.open(&desk, "play g");
    wait_for_log(&desk, "drawing with");
    display.xdotool("key F11");
    wait_for_text(&desk, "home/settings.toml", &format!("{typed}full_screen = true"));

    let notes = display.play(&desk, "play demo --seconds 0");
    assert!(notes.contains("settings.toml: display.fov does nothing"), "{notes}");
    wait_for_text(&desk, "home/wandwork-2.log", "playing demo");
    wait_for_log(&desk, "playing g");
}

#[test]
#[ignore = "needs Xvfb, and a GPU or lavapipe"]
fn the_rewind_key_goes_back_and_the_undo_key_forward_again() {
    let (desk, display) = (desk_with_game(), Display::start());
    desk.write("keys", "3 set Player.Health 7\n3.1 command Mark");
    let mut game = display.open(&desk, "play g --input keys");
    wait_for_log(&desk, "Mark");
    display.xdotool("keydown F7 sleep 4 keyup F7");
    wait_for_log(&desk, "Went back");
    display.xdotool("key F2");
    wait_for_log(&desk, "Undone");
    game.signal("TERM");
    wait_until("the game's end", || game.0.try_wait().unwrap().is_some());
    let mut kept = moments(&desk, "g");
    kept.retain(|moment| moment["kind"] != "entry" && moment["kind"] != "timed");
    assert_eq!(column(&kept.clone().into(), "kind"), ["before", "before", "left"]);
    let health: Vec<_> = kept.iter().map(|moment| in_moment(&desk, "g", moment, "Player.Health")).collect();
    assert_eq!(health, ["7", "100", "7"]);
}

#[test]
fn in_an_input_file_a_rewind_turns_back_the_game_and_not_the_file_s_times() {
    let desk = desk_with_game();
    desk.write("keys", "1.5 set Player.Health 7\n2 rewind 1");
    let [rewound, straight] = ["--input keys --seconds 3 --record run", "--seconds 2"]
        .map(|flags| desk.json(&format!("simulate g {flags}")));
    assert_eq!([&rewound["ticks"], &rewound["state_hash"]], [&180.into(), &straight["state_hash"]]);
    assert_eq!(desk.json("simulate g --replay run")["state_hash"], straight["state_hash"]);
}

/// The sample is a moment and its map's part, as the first release with a timeline wrote them.
#[test]
fn a_moment_of_version_1_opens() {
    let desk = desk_with_game();
    desk.unzip(include_bytes!("samples/moments-1.zip"), "kept");
    let last = moments(&desk, "g --user-folder kept").pop().unwrap();
    assert_eq!([&last["slot"], &last["progress"]], [&Value::from(3), &true.into()]);
    assert_eq!(in_moment(&desk, "g", &last, "Player.Health"), "7");
}
