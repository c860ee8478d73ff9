//! `wandwork compare`

use serde_json::{Value, json};

use crate::support::{Desk, column};

const LESSON: &str = "0 teleport Player 1560 0 236.5\n0.5 trigger FirstLesson";

#[test]
fn compare_finds_the_tick_of_the_first_cue() {
    let desk = Desk::new();
    desk.write("lesson", LESSON);
    let run = "demo --map Castle --input lesson --seconds 2";
    // Under retail, the scene answers the cue at once, by choosing the second mark.
    let marks = column(&desk.json(&format!("simulate {run} --watch Pupil.Mark"))["watch"], "Pupil.Mark");
    let cue = marks.iter().position(|mark| mark.as_str().unwrap().contains("AisleFront")).unwrap();

    let report =
        desk.json(&format!("compare {run} --schedulers retail,phased --only FirstLesson.NextCommand"));
    let expected =
        json!({ "tick": cue, "actor": "FirstLesson", "field": "NextCommand", "values": ["4", "3"] });
    assert_eq!(report["first_divergence"], expected);
    for (scheduler, tick) in [("retail", cue), ("phased", cue + 1)] {
        for event in [
            format!("tick {cue}: Pupil enters state CutIdle"),
            format!("tick {tick}: log: FirstLesson MOVETO AisleFront"),
        ] {
            let row = json!({ "scheduler": scheduler, "event": event });
            assert!(report["events"].as_array().unwrap().contains(&row), "{row} is not in {report:#}");
        }
    }
    assert!(column(&report["costs"], "tick_ms").iter().all(|cost| cost["total"].as_f64() > Some(0.0)));

    let any = &desk.json(&format!("compare {run} --schedulers retail,phased"))["first_divergence"];
    assert!(any["tick"].as_u64().unwrap() <= cue as u64 && any["values"][0] != any["values"][1], "{any}");
}

#[test]
fn a_scheduler_agrees_with_itself() {
    let desk = Desk::new();
    desk.write("lesson", LESSON);
    for pair in ["shuffled", "budgeted", "retail,exhaustive"] {
        let report =
            desk.json(&format!("compare demo --map Castle --input lesson --seconds 1 --schedulers {pair}"));
        assert_eq!((&report["ticks"], &report["first_divergence"]), (&json!(60), &Value::Null), "{pair}");
    }
    assert!(
        desk.error("compare demo --schedulers retail,fast", 1)
            .contains("there are retail, exhaustive, phased")
    );
    assert!(
        desk.error("compare demo --map Castle --schedulers retail --only Nobody.Tag", 1).contains("Nobody")
    );
    for wrong in
        ["a,,c", "a --seeds 3..1", "a --seeds 1..99999", "a --seeds 1 --seed 2", "a --tolerance soon"]
    {
        desk.error(&format!("compare demo --schedulers {wrong}"), 2);
    }
}

#[test]
fn every_scheduler_is_judged_under_every_seed() {
    let desk = Desk::new();
    desk.text("demo stress --actors 100 --rooms 1 g");
    let line = "compare g --seconds 4 --schedulers retail,exhaustive,shuffled --seeds 1..2";
    let report = desk.json(&format!("{line} --html page.html"));
    // Under `shuffled` the walkers draw each other's random turns.
    assert_eq!(column(&report["runs"], "verdict"), ["reference", "identical", "drifted"].repeat(2));
    assert_eq!(column(&report["runs"], "seed"), [1, 1, 1, 2, 2, 2]);
    // Recording the outcomes has changed nothing.
    let alone = desk.json("simulate g --seconds 4 --scheduler shuffled --seed 2");
    assert_eq!(report["runs"][5]["state_hash"], alone["state_hash"]);
    let page = String::from_utf8(desk.read("page.html")).unwrap();
    assert_eq!(page.matches("<article").count(), 4);
    assert!(page.contains(report["runs"][5]["drift"]["farthest"][0]["actor"].as_str().unwrap()));

    let lenient = desk.json(&format!("{line} --tolerance 1,2000"));
    assert_eq!(column(&lenient["runs"], "verdict"), ["reference", "identical", "equivalent"].repeat(2));
}

#[test]
fn events_are_traced_for_each_scheduler_and_a_wrong_name_is_noted() {
    let desk = Desk::new();
    desk.write("lesson", LESSON);
    let run = "demo --map Castle --input lesson --seconds 1 --events FirstLesson --events Nosuch";
    let output = desk.command(&format!("compare {run} --schedulers retail,phased --json")).output().unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(
        notes.matches("--events Nosuch: no actor").count() == 1 && !notes.contains("FirstLesson"),
        "{notes}"
    );
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    let alone = desk.json(&format!("simulate {run} --scheduler phased"));
    assert_eq!(report["runs"][1]["traced"], alone["events"]);
    assert!(
        alone["events"].as_array().unwrap().contains(&json!("tick 31: FirstLesson enters state Playing"))
    );
}

#[test]
fn the_runs_do_not_see_each_others_saves() {
    let desk = Desk::new();
    desk.write("keys", "0.1 command SaveGame 3");
    desk.write("user/Game.ini", "");
    desk.text("compare demo --map Castle --input keys --seconds 0.5 --schedulers retail --user-folder user");
    assert!(!desk.path("user/Save").exists());
}

#[test]
fn a_scheduler_s_counters_are_reported() {
    let desk = Desk::new();
    desk.text("demo stress --actors 42 --rooms 1 --crowd spinners g");
    let report = desk.json("compare g --seconds 1 --schedulers retail,batched --html page.html");
    assert_eq!(column(&report["runs"], "verdict"), ["reference", "identical"]);
    // Each of the 40 spinners is advanced in each of the 60 ticks.
    let counters = report["runs"][1]["counters"].as_object().unwrap();
    assert!(counters.values().any(|count| count.as_u64() >= Some(40 * 60)), "{counters:?}");
    assert!(String::from_utf8(desk.read("page.html")).unwrap().contains("The scheduler's counters"));
}
