//! `wandwork profile`, and the map that `wandwork demo stress` writes.

use serde_json::Value;

use crate::support::{Desk, column, row};

const SLOTH: &str = "class Sloth extends Actor;
var int Sum;
function Dawdle() { local int i; for (i = 0; i < 200000; i++) Sum += i; }
event Tick(float DeltaTime) { Dawdle(); }";

fn desk_with_sloth() -> Desk {
    let desk = Desk::new();
    desk.write("Slow/Classes/Sloth.uc", SLOTH);
    desk.text("compile Slow");
    desk.write("spawn", "0 call Player.Spawn Slow.Sloth");
    desk
}

const RUN: &str = "demo --map Castle --package Slow.u --input spawn --seconds 2";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_slow_function_tops_the_list_and_the_parts_sum_to_the_tick() {
    let desk = desk_with_sloth();
    let report = desk.json(&format!("profile {RUN}"));
    assert_eq!(report["state_hash"], desk.json(&format!("simulate {RUN}"))["state_hash"]);
    let tops = ["functions", "classes", "actors", "systems"].map(|list| &report[list][0]["name"]);
    assert_eq!(tops, ["Slow.Sloth.Dawdle", "Slow.Sloth", "Sloth0", "tick_events"]);
    let (slow, caller) = (&report["functions"][0], row(&report["functions"], "Slow.Sloth.Tick"));
    assert_eq!([&slow["calls"], &caller["calls"]], [120; 2]);
    assert!(
        (number(&caller["total_ms"]) - number(&caller["self_ms"]) - number(&slow["total_ms"])).abs() < 0.001
    );
    let parts: f64 = column(&report["systems"], "self_ms").iter().map(number).sum();
    assert!(
        (parts / number(&report["tick_ms"]["total"]) - 1.0).abs() < 0.05,
        "{parts} of {}",
        report["tick_ms"]
    );

    let actors = number(&report["awake_actors"]) + number(&report["dormant_actors"]);
    // The opening hint has destroyed itself, and keeps its entity until references to it are cleared.
    assert_eq!(column(&report["archetypes"], "actors").iter().map(number).sum::<f64>(), actors + 1.0);
    // The player and the caretaker each look for the floor once a tick, at the least.
    assert!(number(&report["collision_queries"]["sweeps"]) >= 240.0);
    assert!(number(&report["draws"]["level_calls"]) > 0.0 && number(&report["peak_memory_mb"]) > 1.0);
}

#[test]
fn the_trace_nests_and_the_page_keeps_names_as_text() {
    let desk = desk_with_sloth();
    // A name in a package may hold any characters. This name has the same length as the name that it replaces.
    let mut package = desk.read("Slow.u");
    let at = package.windows(7).position(|bytes| bytes == b"Dawdle\0").unwrap();
    package[at..at + 6].copy_from_slice(b"<u>&\"x");
    desk.write("Slow.u", package);
    desk.text(&format!("profile {RUN} --trace out/trace.json --html out/page.html"));

    let page = String::from_utf8(desk.read("out/page.html")).unwrap();
    assert!(
        page.contains("Slow.Sloth.&lt;u&gt;&amp;&quot;x") && !page.contains("<u>") && !page.contains("://")
    );
    assert_eq!(page.matches("<svg").count(), 3);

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
