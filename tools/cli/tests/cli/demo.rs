//! `wandwork demo export`, and the cache of the built-in game.

use std::process::Stdio;

use crate::support::{Desk, succeeded};

#[test]
fn first_runs_at_once_and_a_damaged_cache_all_give_the_same_game() {
    let desk = Desk::new();
    let export = |folder: &str| {
        let mut command = desk.command(&format!("demo export {folder}"));
        command.env("WANDWORK_CACHE", desk.path("cache")).stdout(Stdio::null()).spawn().unwrap()
    };
    for run in ["a", "b"].map(export) {
        succeeded(run.wait_with_output().unwrap());
    }
    let engine = desk.read("cache/demo/System/Engine.u");
    desk.write("cache/demo/System/Engine.u", &engine[..1000]);
    succeeded(export("c").wait_with_output().unwrap());
    for folder in ["a", "b", "c", "cache/demo"] {
        assert!(desk.read(&format!("{folder}/System/Engine.u")) == engine, "{folder}");
    }
    assert_eq!(desk.json("inspect c/System/Engine.u")["version"], 76);
}

#[test]
fn export_spares_another_game() {
    let desk = Desk::new();
    desk.write("game/System/Engine.u", "retail");
    assert!(desk.error("demo export game", 1).contains("Engine.u: a different file is there already"));
    assert!(!desk.path("game/System/Core.u").exists());
    desk.text("demo export game --force");
    assert_ne!(desk.read("game/System/Engine.u"), b"retail");
    desk.text("demo export game");
}

#[test]
fn quiet_crowds_keep_moving_and_do_not_depend_on_the_order_of_actors() {
    let desk = Desk::new();
    desk.text("demo stress --actors 42 --rooms 2 --crowd spinners,projectiles=2,props,timers big");
    let fields = ["Spinner0.Rotation", "Shuttle0.Location", "Puppet0.AnimFrame", "Metronome0.Beats"];
    let watches = fields.map(|field| format!("--watch {field}")).join(" ");
    let run =
        desk.json(&format!("simulate big --strict --seconds 120 --hz 10 {watches} --watch Shuttle.Physics"));
    let (earlier, last) = (&run["watch"][1089], &run["watch"][1200]);
    for field in fields {
        assert!(last[field].is_string() && earlier[field] != last[field], "{field}: {last}");
    }
    // Two fifths of the 40 are projectiles, and none has left the world.
    assert_eq!(last.as_object().unwrap().keys().filter(|key| key.ends_with(".Physics")).count(), 16);
    let shuffled = desk.json("simulate big --seconds 120 --hz 10 --scheduler shuffled");
    assert_eq!(shuffled["state_hash"], run["state_hash"]);
    assert!(desk.error("demo stress --crowd dragons big", 2).contains("there is no crowd `dragons`"));
}
