//! `--look`, its key, and photo mode.

use crate::desktop::{Display, wait_for_log, wait_for_text, wait_until};
use crate::frames::{desk_with_hall, pixels};
use crate::support::{Desk, json};

const HALL: &str = "demo --map Hall.unr";

#[test]
fn an_unknown_look_or_preset_is_refused_with_the_choices() {
    let desk = Desk::new();
    assert!(desk.error("simulate demo --look shiny", 2).contains("original, enhanced"));
    assert!(desk.error("play demo --quality ultra", 2).contains("low, medium, high"));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_look_changes_the_picture_and_never_the_game() {
    let desk = desk_with_hall(true);
    let run = |flags: &str| {
        let line =
            format!("simulate {HALL} --seconds 1 --screenshot shot.png --snapshot end.snapshot {flags}");
        let report = json(desk.command(&line).env("WANDWORK_CACHE", desk.path("cache")));
        let cached = desk.path("cache/light").read_dir().into_iter().flatten().count();
        ((report["state_hash"].clone(), desk.read("end.snapshot")), desk.read("shot.png"), cached)
    };
    let [usual, original, enhanced, again, low] =
        ["", "--look original", "--look enhanced", "--look enhanced", "--look enhanced --quality low"]
            .map(run);
    assert!([&original, &enhanced, &again, &low].iter().all(|other| other.0 == usual.0));
    assert!(original.1 == usual.1 && enhanced.1 != usual.1 && again.1 == enhanced.1 && low.1 != enhanced.1);
    assert_eq!([original.2, enhanced.2, again.2], [0, 1, 1]);
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_profile_measures_either_look_and_does_the_same_work_in_both() {
    let desk = desk_with_hall(true);
    let [original, enhanced] = ["original", "enhanced"].map(|look| {
        let report = desk.json(&format!("profile {HALL} --seconds 0.1 --draw --size 96x72 --look {look}"));
        assert_eq!(
            (report["frames"]["look"].as_str(), report["frames"]["count"].as_u64()),
            (Some(look), Some(6))
        );
        report
    });
    assert!(original["state_hash"].is_string() && original["state_hash"] == enhanced["state_hash"]);
}

#[test]
#[ignore = "needs Xvfb, and a GPU or lavapipe"]
fn the_key_s_choice_is_kept_for_the_next_start_and_a_flag_s_is_not() {
    let (desk, display) = (desk_with_hall(true), Display::start());
    let _game = display.open(&desk, &format!("play {HALL} --quality low"));
    wait_for_log(&desk, "drawing with");
    for look in ["enhanced", "original"] {
        display.xdotool("key F4");
        wait_for_text(&desk, "home/settings.toml", &format!("look = \"{look}\""));
    }
    assert!(!String::from_utf8(desk.read("home/settings.toml")).unwrap().contains("quality"));
}

#[test]
#[ignore = "needs Xvfb, and a GPU or lavapipe"]
fn a_screenshot_in_the_window_is_in_the_look_shown_and_fully_relit() {
    let (desk, display) = (desk_with_hall(true), Display::start());
    // The camera faces away from the braziers, so nothing in the picture moves.
    let view = format!("view {HALL} --camera 5000,0,60,0,16384 --quality low");
    let _window = display.open(&desk, &view);
    let pictures = [(1, "enhanced"), (2, "original")].map(|(number, look)| {
        display.xdotool("key F4 F12");
        let file = format!("home/screenshots/shot-{number:04}.png");
        wait_until(&file, || desk.path(&file).metadata().is_ok_and(|found| found.len() > 0));
        desk.text(&format!("{view} --look {look} --size 480x360 --screenshot expected.png"));
        assert!(desk.read(&file) == desk.read("expected.png"), "{look}");
        desk.read(&file)
    });
    assert!(pictures[0] != pictures[1]);
}

#[test]
#[ignore = "needs Xvfb, and a GPU or lavapipe"]
fn photo_mode_saves_a_large_picture_and_a_recording_shows_no_trace_of_it() {
    let (desk, display) = (desk_with_hall(true), Display::start());
    let mut running = display.open(&desk, &format!("play {HALL} --record run"));
    wait_for_text(&desk, "run", " step ");
    display.xdotool("key j");
    wait_for_text(&desk, "run", "release J");
    display.xdotool("key Insert");
    wait_for_log(&desk, "photo mode begins");
    // A careless player also tries the keys that would change the game.
    display.xdotool("keydown w sleep 0.3 keyup w mousemove_relative 90 20 click 1 click 4 key F9 F7 F2 grave F4 F4 Return");
    wait_for_log(&desk, "photo-0001.png");
    assert_eq!(pixels(&desk.read("home/screenshots/photo-0001.png")).len(), 3840 * 2880 * 4);
    display.xdotool("key Escape");
    wait_for_log(&desk, "photo mode ends");
    display.xdotool("key k");
    wait_for_text(&desk, "run", "release K");
    running.signal("INT");
    running.0.wait().unwrap();

    let text = String::from_utf8(desk.read("run")).unwrap();
    let between = text.split_once("release J\n").unwrap().1.split_once(" press K").unwrap().0;
    let is_input = |line: &&str| line.split(' ').nth(1).is_some_and(|word| word != "hash");
    assert_eq!(between.lines().filter(is_input).collect::<Vec<_>>(), [""; 0]);
    let hash = text.lines().rev().find_map(|line| Some(line.split_once(" hash ")?.1)).unwrap();
    assert_eq!(desk.json("simulate demo --replay run")["state_hash"], hash);
}
