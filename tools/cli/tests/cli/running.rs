//! The commands that run a game.

use serde_json::json;

use crate::support::{Desk, column};

#[test]
fn a_run_depends_on_its_input_and_not_on_threads() {
    let desk = Desk::new();
    desk.write("walk", "0 press Up");
    // The test has a cache of its own, so that the first run also builds the game on its one thread.
    let run = |more: &str| {
        let mut command = desk.command(&format!("simulate demo --map Castle --seconds 2 --strict {more}"));
        crate::support::json(command.env("WANDWORK_CACHE", desk.path("cache")))
    };
    let (one, two, idle) = (run("--input walk --threads 1"), run("--input walk --threads 2"), run(""));
    assert_eq!(
        (&one["ticks"], &one["script_errors"], &one["missing_natives"]),
        (&json!(120), &json!(0), &json!([]))
    );
    assert!(one["state_hash"] == two["state_hash"] && one["state_hash"] != idle["state_hash"]);
    let x = |report: &serde_json::Value| report["player"]["location"][0].as_f64().unwrap();
    // The player runs for two seconds at 256 units a second, less the time that it takes to speed up.
    assert!((300.0..=600.0).contains(&(x(&one) - x(&idle))), "{one}");
    assert_eq!(run("--hz 30")["ticks"], 60);
}

#[test]
fn a_watched_field_has_a_row_for_the_start_and_for_each_tick() {
    let desk = Desk::new();
    let line = "simulate demo --map Castle --seconds 0.2 --hz 10 --watch Door.Tag";
    assert_eq!(desk.text(&format!("{line} --csv")), "tick,time,Door.Tag\n0,0,Door\n1,0.1,Door\n2,0.2,Door\n");
    assert_eq!(column(&desk.json(line)["watch"], "Door.Tag"), ["Door"; 3]);
    assert!(desk.error("simulate demo --map Castle --watch Nobody.Tag", 1).contains("Nobody"));
}

#[test]
fn bad_input_and_usage_are_told_apart() {
    let desk = Desk::new();
    desk.write("walk", "0 press Up\n1 press Upp");
    assert!(desk.error("simulate demo --map Castle --input walk", 1).starts_with("error: walk:2: no key"));
    assert!(desk.error("simulate demo --map Attic", 1).contains("Attic"));
    for flags in ["--hz 0", "--seconds nan", "--threads 0", "--csv"] {
        desk.error(&format!("simulate demo {flags}"), 2);
    }
}

#[test]
fn a_commandlet_gets_its_arguments_and_its_log_is_printed() {
    let desk = Desk::new();
    let source = "class Echo extends Commandlet; event int Main(string Text) { Log(Caps(Text)); return 0; }";
    desk.write("Tools/Classes/Echo.uc", source);
    desk.text("compile Tools");
    assert_eq!(desk.text("call demo Tools.Echo good day --package Tools.u"), "GOOD DAY\n");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_tour_reaches_the_classroom() {
    let desk = Desk::new();
    assert!(desk.error("", 0).starts_with("note: there is no display"));
    assert!(desk.error("play demo --map Castle", 1).contains("`wandwork simulate` plays without one"));
    let tour = desk.json("tour");
    assert_eq!(tour["compare"]["first_divergence"]["actor"], "FirstLesson");
    assert_eq!(tour["profile"]["ticks"], tour["ticks"]);
    let places = column(&tour["stops"], "player");
    // The classroom's door is at X 1520, on the floor that is 192 up.
    let end = places.last().unwrap();
    assert!(end[0].as_f64() > Some(1520.0) && end[2].as_f64() > Some(192.0), "{end}");
}

#[test]
fn a_schedulers_parameters_are_taken_and_its_counters_reported() {
    let desk = Desk::new();
    desk.text("demo stress --actors 42 --rooms 1 --crowd spinners big");
    for command in ["simulate", "profile"] {
        let report = desk.json(&format!("{command} big --seconds 1 --scheduler batched"));
        assert_eq!(report["counters"]["finished_in_columns"], 40 * 60, "{command}");
    }
    assert!(desk.error("simulate big --scheduler budgeted:nea=1", 1).contains("it has near, far"));
}
