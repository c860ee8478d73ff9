//! What a player of the first release stored of the built-in game, whose scripts, meshes and maps have changed since.
//!
//! One sample is a player's whole folder. The other is that release's bug report, whose snapshot is of the glide down
//! to the beacon, and whose save is of the castle while the last gate opens. The expected values are those that the
//! release itself gives.

use serde_json::Value;

use crate::desktop::{Display, wait_for_log};
use crate::moments::{in_moment, moments, value};
use crate::support::Desk;

const REPORT: &[u8] = include_bytes!("samples/report-1.zip");

/// The player's folder. The player saved with 3 embers, quick-saved with 4 and left with 6, and also bound a key and
/// turned the sound down.
const HOME: &[u8] = include_bytes!("samples/home-1.zip");

fn desk_with(archive: &[u8], folder: &str) -> Desk {
    let desk = Desk::new();
    desk.unzip(archive, folder);
    desk
}

/// The watched values at the start and at the end of a run, which must have no fault.
fn watch(desk: &Desk, flags: &str, fields: &[&str]) -> [Vec<String>; 2] {
    let watches: String = fields.iter().map(|field| format!(" --watch {field}")).collect();
    let report = desk.json(&format!("simulate demo --strict {flags}{watches}"));
    let rows = report["watch"].as_array().unwrap();
    let values = |row: &Value| fields.iter().map(|field| row[field].as_str().unwrap().to_owned()).collect();
    [values(&rows[0]), values(rows.last().unwrap())]
}

#[test]
fn an_old_save_opens_whole_and_the_gate_goes_on_opening() {
    let fields =
        ["Pupil.Points", "Pupil.Embers", "Block.Location.Y", "LockedGate.Location.Z", "LockedGate.Latent"];
    let [first, last] = watch(&desk_with(REPORT, ""), "--map Save/Save0.usa --seconds 3", &fields);
    assert_eq!(first[..4], ["110", "1", "1375.000000", "436.800049"]);
    assert_eq!(last, ["110", "1", "1375.000000", "534.000000", "None"]);
}

#[test]
fn an_old_snapshot_opens_whole_and_the_glide_lands() {
    let fields = ["Pupil.Points", "Pupil.State", "Pupil.Location.X", "Pupil.Physics"];
    let [first, last] = watch(&desk_with(REPORT, ""), "--resume moment.snapshot --seconds 8", &fields);
    assert_eq!(first[..2], ["123", "Gliding"]);
    assert_eq!([&last[0], &last[1], &last[3]], ["123", "PlayerWalking", "PHYS_Walking"]);
    assert!((last[2].parse::<f32>().unwrap() - 329.0).abs() < 3.0, "{last:?}");
}

#[test]
fn an_old_bug_report_plays_its_input_with_a_note() {
    let desk = Desk::new();
    desk.write("report.zip", REPORT);
    assert!(desk.error("simulate demo --resume report.zip", 0).contains("the rules have changed"));
    let [first, last] = watch(&desk, "--resume report.zip", &["Pupil.Embers"]);
    assert_eq!([first, last], [["0"], ["5"]]);
}

#[test]
fn an_old_user_folder_lists_whole() {
    let desk = desk_with(HOME, "home");
    let embers: Vec<_> =
        moments(&desk, "demo").iter().map(|it| in_moment(&desk, "demo", it, "Player.Embers")).collect();
    assert_eq!(embers, ["4", "6"]);
    assert!(desk.json("saves demo")["continue"].as_str().unwrap().ends_with("left.snapshot"));
    assert_eq!(value(&desk, "demo --user-folder home/games/demo --map save0.usa", "Player.Embers"), "3");
    desk.write("keys", "0 command keybinding Q");
    assert_eq!(
        desk.error("simulate demo --user-folder home/games/demo --input keys --seconds 0.1", 0),
        "note: Jump\n"
    );
}

/// The first release took no snapshot of a game that was quit from its title screen, so only the snapshot from entering
/// the level remains.
#[test]
fn an_old_save_is_preferred_to_the_snapshot_of_entering_its_level() {
    let desk = desk_with(HOME, "home");
    std::fs::rename(desk.path("home/games/demo/left.snapshot"), desk.path("home/games/demo/auto.snapshot"))
        .unwrap();
    assert!(desk.json("saves demo")["continue"].as_str().unwrap().ends_with("Save0.usa"));
}

#[test]
#[ignore = "needs Xvfb, and a GPU or lavapipe"]
fn an_old_user_folder_continues_and_quick_loads_and_loses_nothing() {
    let (desk, display) = (desk_with(HOME, "home"), Display::start());
    let settings = || String::from_utf8(desk.read("home/settings.toml")).unwrap();
    let old_settings = settings();
    let files = ["games/demo/left.snapshot", "games/demo/quick.snapshot", "games/demo/Game.ini"];
    let contents = || files.map(|file| desk.read(&format!("home/{file}")));
    let (before, mut game) = (contents(), display.open(&desk, "play demo --continue"));
    wait_for_log(&desk, "drawing with");
    display.xdotool("key F9");
    wait_for_log(&desk, "Quick save loaded");
    game.signal("TERM");
    game.0.wait().unwrap();
    let kept = moments(&desk, "demo");
    assert_eq!(
        kept.last_chunk().unwrap().each_ref().map(|it| in_moment(&desk, "demo", it, "Player.Embers")),
        ["6", "4"]
    );
    assert!(
        contents() == before
            && !String::from_utf8(desk.read("home/wandwork.log")).unwrap().contains("does nothing")
    );
    // The settings gain the window's place and the game that was played.
    let new_settings = settings();
    let mut lines = new_settings.lines();
    let mut kept = old_settings.lines().filter(|&line| line != "games = []");
    assert!(kept.all(|old| lines.any(|new| new == old)), "{new_settings}");
}
