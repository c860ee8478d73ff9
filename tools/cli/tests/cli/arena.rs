//! `wandwork arena-report`

use serde_json::json;

use crate::support::{Desk, column};

#[test]
fn the_report_has_every_case_and_is_the_same_each_time() {
    let desk = Desk::new();
    for line in ["arena-report", "arena-report --json"] {
        assert_eq!(desk.text(line), desk.text(line));
    }
    let report = desk.json("arena-report");
    assert_eq!(["fixtures", "tilted_fixtures"].map(|key| column(&report[key], "route").len()), [24; 2]);
    assert_eq!(column(&report["chains"], "routine"), [43683, 42838, 41768, 41768]);
    assert!(desk.text("arena-report").contains("stamina 4000 > 400"));
}

#[test]
fn a_researcher_s_own_fixtures_are_run() {
    let desk = Desk::new();
    let fixture = json!({ "state": { "water_level": 3 }, "command": { "forward": [0, 0, 0.1], "up": 10 } });
    desk.write("mine.json", json!({ "fixtures": [fixture] }).to_string());
    let report = desk.json("arena-report mine.json");
    let found = &report["fixtures"][0];
    assert_eq!((&found["routine"], &found["jump_check_ran"]), (&json!(41848), &json!(false)));
    assert_eq!((&found["input"]["forward"], &report["chains"]), (&json!([0.0, 0.0, 0.1]), &json!([])));

    desk.write("bad.json", r#"{ "fixtures": [{ "state": { "level": 3 } }] }"#);
    assert!(desk.error("arena-report bad.json", 1).starts_with("error: bad.json: unknown field `level`"));
}
