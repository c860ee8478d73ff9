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
