//! `wandwork profile --draw` and `--tour`

use serde_json::{Value, json};
use wandwork_builder::{Brush, Map};
use wandwork_package::Install;

use crate::support::{Desk, column};

/// Writes a lit hall with a crowd along its -Y wall, which the player start does not face.
pub(crate) fn desk_with_hall(has_start: bool) -> Desk {
    // The hall is far from the origin, where a camera is if nothing places it.
    let at = |[x, y, z]: [f32; 3]| [x + 5000.0, y, z];
    let mut map = Map::new("Hall");
    map.subtract(Brush::cuboid(at([-600.0, -1000.0, 0.0]), at([600.0, 600.0, 300.0])));
    map.place("Light", at([0.0, -300.0, 200.0]));
    if has_start {
        map.place("PlayerStart", at([0.0, 0.0, 60.0])).named("Door");
    }
    for place in 0..8_u8 {
        map.place("School.Brazier", at([f32::from(place) * 40.0 - 140.0, -900.0, 40.0]));
    }
    let desk = Desk::new();
    desk.write("Hall.unr", map.build(&Install::from_files(wandwork_demo::files())).unwrap());
    desk
}

const HALL: &str = "demo --map Hall.unr --size 96x72";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn sum(times: &Value) -> f64 {
    times.as_object().unwrap().values().map(number).sum()
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn the_tour_finds_the_view_of_the_crowd_and_its_flags_show_it_again() {
    let desk = desk_with_hall(true);
    let line = format!("profile {HALL} --seconds 0 --tour --places 1 --rank triangles");
    let tour = desk.json(&format!("{line} --html page.html"))["tour"].take();
    let worst = &tour["worst"][0];
    assert_eq!(
        [&tour["count"], &worst["at"], &worst["rotation"]],
        [&json!(4), &json!("Door"), &json!([0, 49_152, 0])]
    );
    assert_eq!(worst["view_flags"], "--map Hall.unr --camera 5000,0,60,0,49152");
    // The hall is a box of six squares, and only one of the four views has any actor in it.
    assert_eq!(column(&tour["worst"], "level_triangles"), [12; 4]);
    assert_eq!(column(&tour["worst"], "actor_triangles")[1..], [0; 3]);
    assert!(number(&worst["actor_triangles"]) >= 8.0 * 4.0);
    assert!(sum(&worst["cpu_ms"]) <= number(&worst["total_ms"]) + 0.001);
    assert_eq!(worst["gpu_ms"].is_object(), tour["timestamps"] == true);

    let page = String::from_utf8(desk.read("page.html")).unwrap();
    let pictures: Vec<_> =
        page.split("data:image/png;base64,").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert!(pictures.len() == 4 && page.contains("img-src data:"));
    let shown = base64::Engine::decode(&base64::prelude::BASE64_STANDARD, pictures[0]).unwrap();
    let unlike = |flags: &Value| {
        desk.text(&format!("view demo {} --size 96x72 --screenshot again.png", flags.as_str().unwrap()));
        pixels(&shown).iter().zip(pixels(&desk.read("again.png"))).filter(|&(a, b)| a.abs_diff(b) > 8).count()
    };
    let [same, other] = [0, 1].map(|rank| unlike(&tour["worst"][rank]["view_flags"]));
    assert!(same * 20 < other, "{same} and {other} values differ");

    let text = desk.text(&line);
    assert!(text.contains("--camera 5000,0,60,0,49152") && text.contains("CULLING"), "{text}");
}

pub(crate) fn pixels(png: &[u8]) -> Vec<u8> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn two_tours_visit_the_same_views_and_count_the_same() {
    let desk = Desk::new();
    let tours = [(); 2].map(|()| {
        let line = "profile demo --map Castle --seconds 0 --size 64x36 --tour --places 5 --rank draws";
        let rows = desk.json(line)["tour"]["worst"].take();
        ["view_flags", "draws", "triangles"].map(|key| column(&rows, key))
    });
    assert_eq!(tours[0], tours[1]);
    assert!(tours[0][1].len() == 20 && tours[0][1].is_sorted_by(|a, b| number(a) >= number(b)));
}

#[test]
#[ignore = "needs a GPU or lavapipe"]
fn a_run_s_worst_frame_is_when_the_player_looks_at_the_crowd() {
    let desk = desk_with_hall(true);
    desk.write("turn", "1.25 set Player.ViewRotation 0,49152,0\n1.5 set Player.ViewRotation 0,16384,0");
    let run = "demo --map Hall.unr?Class=Engine.PlayerPawn --input turn --seconds 3";
    let report = desk.json(&format!("profile {run} --draw --size 96x72 --rank triangles"));
    assert_eq!(report["state_hash"], desk.json(&format!("simulate {run}"))["state_hash"]);
    assert_eq!(report["counts"], desk.json(&format!("profile {run}"))["counts"]);
    let (frames, worst) = (&report["frames"], &report["frames"]["worst"]);
    assert_eq!(frames["count"], 180);
    // Each of the three seconds gives one row, and the crowd is in sight from tick 76 to tick 90.
    assert!(
        column(worst, "tick").len() == 3 && (76.0..=90.0).contains(&number(&worst[0]["tick"])),
        "{worst:#}"
    );
    assert!(number(&worst[0]["actor_triangles"]) > number(&worst[1]["actor_triangles"]));
    assert!(sum(&frames["mean_cpu_ms"]) * 180.0 <= number(&frames["total_ms"]["total"]) + 0.1);
}

#[test]
fn only_drawing_needs_an_adapter() {
    let desk = Desk::new();
    let without_adapter = |flags: &str| {
        let mut command = desk.command(&format!("profile demo --map Castle --seconds 0.1 {flags}"));
        command.env("WGPU_BACKEND", "none").output().unwrap()
    };
    assert!(without_adapter("").status.success());
    let refused = without_adapter("--tour");
    assert_eq!(refused.status.code(), Some(1));
    assert!(String::from_utf8(refused.stderr).unwrap().contains("cannot be measured: no graphics adapter"));
    for wrong in ["--places 3", "--rank draws", "--size 8x8", "--tour --places 0", "--draw --size big"] {
        desk.error(&format!("profile demo {wrong}"), 2);
    }
}
