//! `wandwork profile`, and the map that `wandwork demo stress` writes.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::support::{Desk, column, failed, row};

const SLOTH: &str = "class Sloth extends Actor;
var int Sum;
function Dawdle() { local int i; for (i = 0; i < 100000; i++) Sum += i; }
event Tick(float DeltaTime) { Dawdle(); }";

fn desk_with(sloth: &str) -> Desk {
    let desk = Desk::new();
    desk.write("Slow/Classes/Sloth.uc", sloth);
    desk.text("compile Slow");
    desk.write("spawn", "0 call Player.Spawn Slow.Sloth");
    desk
}

const RUN: &str = "demo --map Castle --package Slow.u --input spawn --seconds 2";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn sum(rows: &Value, key: &str) -> f64 {
    column(rows, key).iter().map(number).sum()
}

#[test]
fn a_slow_function_tops_the_list_and_the_parts_sum_to_the_tick() {
    let desk = desk_with(SLOTH);
    let report = desk.json(&format!("profile {RUN}"));
    assert_eq!(report["state_hash"], desk.json(&format!("simulate {RUN}"))["state_hash"]);
    let tops = ["functions", "classes", "actors", "systems"].map(|list| &report[list][0]["name"]);
    assert_eq!(tops, ["Slow.Sloth.Dawdle", "Slow.Sloth", "Sloth0", "tick_events"]);
    let (slow, caller) = (&report["functions"][0], row(&report["functions"], "Slow.Sloth.Tick"));
    assert_eq!([&slow["calls"], &caller["calls"]], [120; 2]);
    assert!(
        (number(&caller["total_ms"]) - number(&caller["self_ms"]) - number(&slow["total_ms"])).abs() < 0.001
    );
    let parts: f64 = sum(&report["systems"], "self_ms");
    assert!(
        (parts / number(&report["tick_ms"]["total"]) - 1.0).abs() < 0.05,
        "{parts} of {}",
        report["tick_ms"]
    );

    assert_eq!([&slow["line"], &caller["line"]], [3, 4]);
    // The player and the caretaker each look for the floor once a tick, at the least.
    assert!(number(&report["collision_queries"]["sweeps"]) >= 240.0);
    assert!(number(&report["draws"]["level_calls"]) > 0.0 && number(&report["peak_memory_mb"]) > 1.0);
}

#[test]
fn the_trace_nests_and_the_page_keeps_names_as_text() {
    let desk = desk_with(SLOTH);
    // A name in a package may hold any characters. This name has the same length as the name that it replaces.
    let mut package = desk.read("Slow.u");
    let at = package.windows(7).position(|bytes| bytes == b"Dawdle\0").unwrap();
    package[at..at + 6].copy_from_slice(b"<u>&\"x");
    desk.write("Slow.u", package);
    desk.text(&format!("profile {RUN} --trace out/trace.json --html out/page.html"));

    let page = String::from_utf8(desk.read("out/page.html")).unwrap();
    assert!(!page.contains("<u>") && !page.contains("://"));
    let data = page.split_once(r#"type="application/json">"#).unwrap().1.split_once("</script>").unwrap().0;
    let data: Value = serde_json::from_str(data).unwrap();
    assert_eq!(data["whole"]["functions"][0]["name"], "Slow.Sloth.<u>&\"x");
    let worst = &data["worst"][0];
    assert_eq!(data["timeline"][number(&worst["tick"]) as usize - 1], json!([worst["tick"], worst["ms"]]));
    assert_eq!(data["worst"].as_array().unwrap().len(), 100, "of 120 ticks");

    let trace: Value = serde_json::from_slice(&desk.read("out/trace.json")).unwrap();
    let (events, mut ends) = (trace["traceEvents"].as_array().unwrap(), Vec::new());
    for event in events {
        let (start, end) = (number(&event["ts"]), number(&event["ts"]) + number(&event["dur"]));
        ends.retain(|&open| open > start + 0.002);
        assert!(ends.iter().all(|&open| end <= open + 0.002), "{event}");
        ends.push(end);
    }
    assert_eq!(events.iter().filter(|event| event["name"] == "tick").count(), 120);
}

/// Slow in its 2,900th tick, by far more than a busy machine delays any other.
const SPIKE: &str = "class Sloth extends Actor;
var int Ticks, Sum;
function Dawdle() { local int i; for (i = 0; i < 9000000; i++) Sum = Sum * 3 + i / 7 + i % 5; }
event Tick(float DeltaTime) { if (++Ticks == 2900) Dawdle(); }";

#[test]
fn a_function_that_is_slow_once_is_found_in_its_tick_and_can_be_traced_there() {
    let desk = desk_with(SPIKE);
    let run = "profile demo --map Castle --package Slow.u --input spawn";
    let report = desk.json(&format!("{run} --ticks ..3000"));
    let worst = report["worst_ticks"].as_array().unwrap();
    assert_eq!((&report["ticks"], worst.len()), (&json!(3000), 20));
    assert!(worst.is_sorted_by(|a, b| number(&a["ms"]) >= number(&b["ms"])));
    let dawdles = |tick: &&Value| column(&tick["functions"], "name").contains(&json!("Slow.Sloth.Dawdle"));
    let [spike] = worst.iter().filter(dawdles).collect::<Vec<_>>()[..] else { panic!("{worst:?}") };
    assert_eq!(spike["tick"], 2900);
    assert_eq!(
        [&spike["systems"][0]["name"], &spike["functions"][0]["name"]],
        ["tick_events", "Slow.Sloth.Dawdle"]
    );
    assert_eq!(row(&spike["functions"], "Slow.Sloth.Tick")["calls"], 1);
    assert!((sum(&spike["systems"], "self_ms") / number(&spike["ms"]) - 1.0).abs() < 0.01);

    let text = desk.text(&format!("{run} --ticks 2899..2901 --trace trace.json"));
    assert!(
        text.lines().any(|line| line.trim().starts_with("2900 ") && line.contains("Slow.Sloth.Dawdle")),
        "{text}"
    );
    let trace: Value = serde_json::from_slice(&desk.read("trace.json")).unwrap();
    let arguments = |name: &str| -> Value {
        let events = trace["traceEvents"].as_array().unwrap().iter();
        events.filter(|event| event["name"] == name).map(|event| event["args"].clone()).collect()
    };
    assert_eq!(arguments("tick"), json!([{ "tick": 2899 }, { "tick": 2900 }, { "tick": 2901 }]));
    assert_eq!(arguments("Slow.Sloth.Dawdle"), json!([{ "tick": 2900, "actor": "Sloth0" }]));
    assert_eq!(column(&arguments("tick_events Slow.Sloth"), "actor"), ["Sloth0"; 3]);
}

#[test]
fn the_counts_of_two_ranges_sum_to_those_of_both() {
    let desk = Desk::new();
    desk.text("demo stress --actors 300 --rooms 5 big");
    let [first, second, both] =
        ["..40", "41..", "1..60"].map(|ticks| desk.json(&format!("profile big --seconds 1 --ticks {ticks}")));
    for key in ["ticks", "instructions", "sweeps", "nodes"] {
        let [first, second, both] = [&first, &second, &both].map(|report| number(&report["counts"][key]));
        assert!(second > 0.0 && first + second == both, "{key}: {first} + {second} is not {both}");
    }
    assert_eq!(second["state_hash"], both["state_hash"]);
    assert!(desk.error("profile big --seconds 1 --ticks 61", 1).contains("ends after tick 60"));
    assert!(desk.error("profile big --ticks 9..3", 2).contains("ends before it begins"));
    assert!(desk.error("profile big --ticks 0..3", 2).contains("from 1 to"));
}

#[test]
fn instructions_are_counted_for_the_function_that_runs_them() {
    let instructions = |rounds: &str| {
        let report = desk_with(&SLOTH.replace("100000", rounds)).json(&format!("profile {RUN}"));
        ["Slow.Sloth.Dawdle", "Slow.Sloth.Tick"]
            .map(|name| number(&row(&report["functions"], name)["instructions"]))
    };
    let ([fewer, caller], [more, same_caller]) = (instructions("10"), instructions("110"));
    // A round of the loop reads `Sum`, adds, writes it back, and counts up and tests in one instruction.
    assert_eq!(more - fewer, 120.0 * 100.0 * 4.0);
    assert!(caller > 0.0 && caller == same_caller);
}

#[test]
fn physics_is_broken_down_by_mode_query_and_place() {
    let desk = Desk::new();
    desk.text("demo stress --actors 90 --rooms 2 --crowd walkers,spinners,projectiles big");
    let report = desk.json("profile big --seconds 1");
    let (physics, system) = (&report["physics"], row(&report["systems"], "physics"));
    for (mode, class) in [("PHYS_Rotating", "Swarm.Spinner"), ("PHYS_Projectile", "Swarm.Shuttle")] {
        assert_eq!(row(&physics["modes"], mode)["runs"], row(&report["classes"], class)["turns"]);
    }
    assert_eq!(sum(&physics["modes"], "runs"), number(&system["runs"]));
    for parts in [sum(&physics["modes"], "self_ms"), sum(&physics["places"], "ms")] {
        assert!((parts / number(&system["self_ms"]) - 1.0).abs() < 0.01, "{parts} of {system}");
    }
    let sweeps = row(&physics["queries"], "sweeps");
    assert_eq!(sweeps["count"], report["collision_queries"]["sweeps"]);
    assert!(number(&sweeps["ms"]) > 0.0 && number(&sweeps["nodes"]) > 0.0);

    let batched = desk.json("profile big --seconds 1 --scheduler batched");
    assert_eq!(row(&batched["physics"]["modes"], "in_columns")["runs"], 60);
}

#[test]
fn equal_runs_have_equal_counts_and_a_tenth_more_work_is_over_budget() {
    let desk = Desk::new();
    desk.text("demo stress --actors 300 --rooms 5 --crowd walkers usual");
    desk.text("demo stress --actors 330 --rooms 5 --crowd walkers fuller");
    let baseline = desk.json("profile usual --seconds 2");
    desk.write("base.json", baseline.to_string());
    for threads in 1..5 {
        let again = desk
            .json(&format!("profile usual --seconds 2 --threads {threads} --baseline base.json --budget 0%"));
        assert_eq!(again["counts"], baseline["counts"]);
        assert_eq!(column(&again["budget"], "over"), [false; 4]);
    }

    let fuller = "profile fuller --seconds 2 --baseline base.json";
    let (report, errors) = failed(&desk, fuller);
    let nodes = row(&report["budget"], "nodes");
    assert_eq!((&nodes["over"], &nodes["baseline"]), (&json!(true), &baseline["counts"]["nodes"]));
    assert!(
        errors.contains("over budget") && errors.contains(&format!("{} nodes (+", nodes["count"])),
        "{errors}"
    );
    desk.text(&format!("{fuller} --budget 90%"));
    let errors = desk.error(&format!("{fuller} --budget 90%,nodes=1%"), 1);
    assert!(errors.contains(" nodes") && !errors.contains(" sweeps"), "{errors}");

    let sweeps = baseline["counts"]["sweeps"].as_u64().unwrap();
    desk.text(&format!("profile usual --seconds 2 --budget sweeps={sweeps}"));
    desk.error(&format!("profile usual --seconds 2 --budget sweeps={}", sweeps - 1), 1);
}

#[test]
fn a_baseline_of_version_1_is_read_and_a_bad_one_is_refused() {
    let (desk, sample) = (Desk::new(), include_str!("samples/baseline-1.json"));
    let run = "profile demo --map Castle --seconds 0.5 --baseline base.json";
    desk.write("base.json", sample);
    let counts = &serde_json::from_str::<Value>(sample).unwrap()["counts"];
    let budget = &desk.json(&format!("{run} --budget 10000%"))["budget"];
    assert_eq!(
        column(budget, "baseline"),
        ["instructions", "sweeps", "nodes", "draws"].map(|name| counts[name].clone())
    );

    assert!(desk.error(&run.replace("0.5", "1"), 1).contains("has 30 ticks and this run has 60"));
    for (text, cause) in [
        ("", "not a baseline"),
        ("[]", "no `counts`"),
        (r#"{"counts": {"version": 2}}"#, "of version 2"),
        (r#"{"counts": {"version": 1, "instructions": -1}}"#, "no whole number for `instructions`"),
    ] {
        desk.write("base.json", text);
        assert!(desk.error(run, 1).contains(cause), "{text}");
    }
    assert!(desk.error("profile demo --budget 5%", 1).contains("needs a --baseline"));
    assert!(desk.error("profile demo --budget frames=5", 2).contains("no count `frames`"));
    assert!(desk.error("profile demo --budget NaN%", 2).contains("expected a limit"));
}

#[test]
fn a_tick_that_changes_the_level_has_the_work_of_both() {
    let desk = Desk::new();
    desk.write("keys", "0.1 command open Castle");
    let run = "profile demo --map Castle --input keys --ticks";
    // A range of no more than twenty ticks has them all among its worst.
    let reports = ["1..20", "21..40"].map(|ticks| desk.json(&format!("{run} {ticks}")));
    let travelled =
        reports.iter().find(|report| column(&report["systems"], "name").contains(&json!("travel"))).unwrap();
    let ticks = travelled["worst_ticks"].as_array().unwrap();
    for (list, counted) in [("systems", "runs"), ("functions", "calls")] {
        for whole in travelled[list].as_array().unwrap() {
            let parts = ticks.iter().flat_map(|tick| tick[list].as_array().unwrap());
            let parts = parts.filter(|part| part["name"] == whole["name"]).map(|part| number(&part[counted]));
            assert_eq!(parts.sum::<f64>(), number(&whole[counted]), "{whole}");
        }
    }
}

#[test]
fn a_profile_of_the_whole_game_accounts_for_every_level() {
    let desk = Desk::new();
    desk.write("keys", wandwork_demo::PLAYTHROUGH);
    let report = desk.json("profile demo --input keys");
    let distinct = |values: Vec<Value>| values.iter().collect::<HashSet<_>>().len() == values.len();

    // A class is charged with the events in which it draws.
    let drawing = row(&report["functions"], "School.SchoolHud.PostRender");
    assert!(number(&row(&report["classes"], "School.SchoolHud")["total_ms"]) >= number(&drawing["total_ms"]));

    // Each living actor is in one archetype, and no two of those have one name.
    let actors = number(&report["awake_actors"]) + number(&report["dormant_actors"]);
    assert_eq!(sum(&report["archetypes"], "actors"), actors);
    assert!(distinct(column(&report["archetypes"], "components")));

    // The title names every level, and each actor's row names its own.
    let maps: HashSet<Value> = column(&report["levels"], "map").into_iter().collect();
    assert!(maps.len() > 1 && maps == report["map"].as_str().unwrap().split(", ").map(Value::from).collect());
    assert_eq!(sum(&report["levels"], "ticks"), number(&report["ticks"]));
    assert_eq!(maps, column(&report["actors"], "map").into_iter().collect());
    assert!(distinct(
        report["actors"].as_array().unwrap().iter().map(|row| json!([row["name"], row["map"]])).collect()
    ));

    // Only functions have calls. A class's turns are those of its actors.
    for (list, counted) in
        [("functions", "calls"), ("systems", "runs"), ("classes", "turns"), ("actors", "turns")]
    {
        let keys = ["calls", "runs", "turns"].into_iter().filter(|&key| report[list][0].get(key).is_some());
        assert_eq!(keys.collect::<Vec<_>>(), [counted]);
    }
    assert_eq!(sum(&report["classes"], "turns"), sum(&report["actors"], "turns"));
}

#[test]
fn a_tenth_of_the_stress_map_s_actors_move() {
    let desk = Desk::new();
    desk.text("demo stress --actors 300 --rooms 5 big");
    let report = desk.json("simulate big --seconds 0.5 --strict --watch Actor.Location");
    let [first, last] = [&report["watch"][0], &report["watch"][30]].map(|row| row.as_object().unwrap());
    let places = || first.iter().filter(|(name, _)| name.contains('.') && !name.starts_with("PlayerPawn"));
    assert_eq!(places().filter(|&(name, place)| last[name] != *place).count(), 30);
    // The game adds a few actors of its own.
    assert!((300..310).contains(&places().count()));
}
