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
    desk.error("compare demo --schedulers a,b,c", 2);
}
