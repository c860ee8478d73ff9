//! Differences are planted in a run under `exhaustive`, which otherwise plays exactly as `retail` does.

use std::sync::LazyLock;

use serde_json::{Value, json};
use wandwork_builder::{Brush, Map};
use wandwork_compiler::{Compiler, Source};
use wandwork_engine::InputScript;
use wandwork_package::Install;

use super::*;

static DEMO: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(wandwork_demo::files);
const LESSON: &str = "0 teleport Player 1560 0 236.5\n0.5 trigger FirstLesson\n";

/// Returns the report on the second scheduler. Only that one gets the lines of input in `planted`.
fn compared(files: &[(String, Vec<u8>)], flags: &Flags, other: &str, [input, planted]: [&str; 2]) -> Value {
    let install = Arc::new(Install::from_files(files.to_vec()));
    let start = |flags: &Flags| {
        let mut session = Session::start(install.clone(), flags)?;
        let planted = if flags.scheduler.as_deref() == Some(other) { planted } else { "" };
        session.script = InputScript::parse("the test", format!("{input}{planted}").as_bytes())?;
        Ok(session)
    };
    let schedulers = &["retail", other].map(str::to_owned);
    let plan =
        Plan { start: &start, schedulers, seeds: &[], tolerance: Tolerance::default(), only: &[], flags };
    plan.compare().unwrap().to_json()["runs"][1].take()
}

fn flags(map: &str, seconds: f64) -> Flags {
    Flags { map: Some(map.to_owned()), seconds: Some(seconds), ..Flags::default() }
}

fn lesson_with(planted: &str) -> Value {
    compared(&DEMO, &flags("Castle", 8.0), "exhaustive", [LESSON, planted])
}

fn count(report: &Value, standing: &str) -> u64 {
    report["milestones"].as_array().unwrap().iter().map(|kind| kind[standing].as_u64().unwrap()).sum()
}

#[test]
fn a_harmless_difference_is_told_from_one_that_stops_a_cutscene() {
    assert_eq!(lesson_with("")["verdict"], "identical");

    let harmless = lesson_with("0.6 set FirstLesson.SoundPitch 70");
    let stopping = lesson_with("0.6 command dropevent FirstLesson.Tick");
    let divergence =
        json!({ "tick": 37, "actor": "FirstLesson", "field": "SoundPitch", "values": ["64", "70"] });
    assert_eq!(harmless["first_divergence"], divergence);
    assert_eq!((&harmless["verdict"], &harmless["first_that_matters"]), (&json!("equivalent"), &Value::Null));
    assert!(count(&harmless, "on_time") > 5 && count(&harmless, "missed") == 0, "{harmless:#}");

    // The pupil is never led out of the door's trigger, the tutor gets no cue, and the scene is never over.
    assert_eq!(stopping["verdict"], "different");
    let missed = stopping["differences"].as_array().unwrap();
    assert_eq!((&stopping["first_that_matters"], &missed[0]["difference"]), (&missed[0], &json!("missed")));
    for what in ["Door is untriggered", "Tutor is triggered", "FirstLesson enters state Over"] {
        assert!(
            missed.iter().any(|it| it["what"] == what && it["seconds"].is_null()),
            "{what}: {stopping:#}"
        );
    }
    assert!(stopping["summary"].as_str().unwrap().contains("It never finishes"), "{stopping:#}");
    assert!(stopping["drift"]["player_strays"].is_object(), "{stopping:#}");
}

#[test]
fn a_cutscene_that_starts_a_second_early_has_only_drifted() {
    let input = "0 teleport Player 1560 0 236.5\n1.5 trigger FirstLesson\n";
    let report = compared(&DEMO, &flags("Castle", 9.0), "exhaustive", [input, "0.5 trigger FirstLesson"]);
    let first = &report["first_that_matters"];
    assert_eq!(
        (&report["verdict"], &first["difference"]),
        (&json!("drifted"), &json!("shifted")),
        "{report:#}"
    );
    assert_eq!((&first["reference_seconds"], &first["seconds"]), (&json!(1.52), &json!(0.52)));
}

#[test]
fn a_value_of_any_type_is_found_though_it_differs_for_only_one_tick() {
    for (field, [other, usual]) in [
        ("Group", ["Odd", "None"]),
        ("Commands[12]", ["WAIT", "\"\""]),
        ("Target", ["Tutor", "None"]),
        ("PrePivot", ["(Z=1)", "(Z=0)"]),
        ("AnimSequence", ["Odd", "None"]),
    ] {
        let planted = format!("0.1 set FirstLesson.{field} {other}\n0.11 set FirstLesson.{field} {usual}");
        let report = compared(&DEMO, &flags("Castle", 0.3), "exhaustive", ["", &planted]);
        let found = &report["first_divergence"];
        assert_eq!((&found["tick"], &found["field"]), (&json!(7), &json!(field)), "{report:#}");
    }
}

#[test]
fn in_a_large_level_the_tick_between_two_checkpoints_is_found() {
    let files = wandwork_demo::stress_with(5200, 1, &"timers".parse().unwrap()).unwrap();
    let report =
        compared(&files, &flags("Stress", 2.1), "exhaustive", ["", "1.05 set Metronome4000.Beats 9"]);
    let expected = json!({ "tick": 64, "actor": "Metronome4000", "field": "Beats", "values": ["0", "9"] });
    assert_eq!(report["first_divergence"], expected);
}

#[test]
fn spawned_actors_are_matched_by_their_spawner_and_not_by_their_name() {
    const CLASSES: [(&str, &str); 2] = [
        (
            "Gun.uc",
            "class Gun extends Actor; event Tick(float DeltaTime) { Spawn(class'Shot').Velocity.Z = 50; }",
        ),
        ("Shot.uc", "class Shot extends Actor; defaultproperties\n{\nPhysics=PHYS_Projectile\nLifeSpan=2\n}"),
    ];
    let mut files = wandwork_demo::base();
    let sources = CLASSES.map(|(file, text)| Source::new(file.to_owned(), text.as_bytes()));
    let base = Install::from_files(files.clone());
    files.push(("System/Guns.u".into(), Compiler::new("Guns", &base).compile(&sources).unwrap().finish()));
    let mut map = Map::new("Range");
    map.subtract(Brush::cuboid([-2048.0, -256.0, 0.0], [2048.0, 256.0, 512.0]));
    map.place("PlayerStart", [0.0, 0.0, 80.0]);
    for x in [-1000.0, -500.0, 500.0, 1000.0] {
        map.place("Guns.Gun", [x, 0.0, 80.0]);
    }
    files.push(("Maps/Range.unr".into(), map.build(&Install::from_files(files.clone())).unwrap()));

    let report = compared(&files, &flags("Range", 3.0), "shuffled", ["", ""]);
    // By name, the same shot is at another gun. By spawner, it is at most a tick's flight off.
    assert_eq!((&report["verdict"], &report["first_divergence"]["tick"]), (&json!("equivalent"), &json!(1)));
    assert!(report["drift"]["moving_actors"].as_u64() > Some(400), "{report:#}");
    assert!(report["drift"]["max"].as_f64() <= Some(5.1), "{report:#}");
}
