//! What a player of the first release stored of the built-in game, whose scripts, meshes and maps have changed since.
//!
//! The sample is that release's bug report. Its snapshot is of the glide down to the beacon, and its save is of the
//! castle while the last gate opens. The expected values are those that the release itself gives.

use std::io::{Cursor, Read};

use serde_json::Value;

use crate::support::Desk;

const REPORT: &[u8] = include_bytes!("samples/report-1.zip");

fn desk_with(file: &str) -> Desk {
    let (desk, mut bytes) = (Desk::new(), Vec::new());
    zip::ZipArchive::new(Cursor::new(REPORT))
        .unwrap()
        .by_name(file)
        .unwrap()
        .read_to_end(&mut bytes)
        .unwrap();
    desk.write(file, bytes);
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
fn its_save_opens_whole_and_the_gate_goes_on_opening() {
    let fields =
        ["Pupil.Points", "Pupil.Embers", "Block.Location.Y", "LockedGate.Location.Z", "LockedGate.Latent"];
    let [first, last] = watch(&desk_with("Save/Save0.usa"), "--map Save/Save0.usa --seconds 3", &fields);
    assert_eq!(first[..4], ["110", "1", "1375.000000", "436.800049"]);
    assert_eq!(last, ["110", "1", "1375.000000", "534.000000", "None"]);
}

#[test]
fn its_snapshot_opens_whole_and_the_glide_lands() {
    let fields = ["Pupil.Points", "Pupil.State", "Pupil.Location.X", "Pupil.Physics"];
    let [first, last] = watch(&desk_with("moment.snapshot"), "--resume moment.snapshot --seconds 8", &fields);
    assert_eq!(first[..2], ["123", "Gliding"]);
    assert_eq!([&last[0], &last[1], &last[3]], ["123", "PlayerWalking", "PHYS_Walking"]);
    assert!((last[2].parse::<f32>().unwrap() - 329.0).abs() < 3.0, "{last:?}");
}

#[test]
fn its_bug_report_plays_its_input_with_a_note() {
    let desk = Desk::new();
    desk.write("report.zip", REPORT);
    assert!(desk.error("simulate demo --resume report.zip", 0).contains("the rules have changed"));
    let [first, last] = watch(&desk, "--resume report.zip", &["Pupil.Embers"]);
    assert_eq!([first, last], [["0"], ["5"]]);
}
